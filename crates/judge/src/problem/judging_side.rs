//! A problem's own programs, as `orak check` attacks them.

use std::path::Path;

use anyhow::Result;
use orak_exec::{Invocation, Worker};
use orak_files::name_of;
use orak_model::transcript::{Header, Pass};

use super::{Attempt, Played};

/// What judges a contestant: an interactor with any checker behind it, a short judge or a testing tool.
pub trait JudgingSide: Send + Sync {
    fn profile(&self) -> JudgeProfile;

    /// Judges the case that `header` was recorded on. `recorded` stands in for the attempt's contestant.
    /// Unlike a review, the result holds what the judge said this time.
    fn hear(&self, header: &Header, recorded: Option<&[Pass]>, attempt: &mut Attempt<'_>) -> Result<Played>;
}

/// What an attack must know about a judge in order to be fair to it.
#[derive(Default)]
pub struct JudgeProfile {
    pub file: String,
    pub role: &'static str,
    /// See `usual_start_ms`.
    pub start_ms: f64,
    /// The jury's own grader writes what the judge reads, so a contestant cannot say just anything.
    pub is_behind_grader: bool,
    /// A contest's system takes an uncaught error for a failure of the judge's, even where orak can tell that
    /// the contestant caused it.
    pub must_never_trip: bool,
    /// Its convention leaves alone what is printed after the dialogue.
    pub ignores_the_rest: bool,
    /// It is a short judge, which need not refuse a harmless question.
    pub is_informal: bool,
}

/// All of a package's input validators. An input is valid if each accepts it.
pub trait InputJudge: Send + Sync {
    /// The path of the only one, or of their folder.
    fn file(&self) -> String;

    /// See `usual_start_ms`.
    fn start_ms(&self) -> f64;

    /// How many runs of a validator this test has.
    fn runs_for(&self, test: &str) -> usize;

    /// Validates a file in place of the input of `test`. Each validator has `time_ms` for it.
    fn hear(&self, input: &Path, test: &str, time_ms: u64, worker: &mut Worker) -> Result<InputRuling>;
}

pub struct InputRuling {
    /// Why the first validator that does not accept the input does not.
    pub objection: Option<String>,
    pub has_timed_out: bool,
    pub cpu_ms: f64,
}

/// Roughly what a short run of a program costs, going only by its runtime. A number of runs that follows from this
/// is the same however busy the machine is, as one that follows from a measurement is not.
pub(crate) fn usual_start_ms(program: &Invocation) -> f64 {
    const BY_RUNTIME: [(&str, f64); 7] = [
        ("python", 15.0),
        ("pypy", 40.0),
        ("node", 50.0),
        ("mono", 50.0),
        ("ruby", 60.0),
        ("dotnet", 70.0),
        ("java", 70.0),
    ];
    const NATIVE: f64 = 5.0;
    let name = name_of(&program.executable);
    BY_RUNTIME.iter().find(|(runtime, _)| name.starts_with(runtime)).map_or(NATIVE, |(_, ms)| *ms)
}
