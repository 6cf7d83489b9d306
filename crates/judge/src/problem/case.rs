//! One case of any problem, and what comes of playing it.

use std::any::Any;
use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use orak_build::Program;
use orak_exec::{Invocation, Worker};
use orak_formats::convention::Finding;
use orak_model::results::{FailedLine, GameRecord, NamedDraw, NearLimit};
use orak_model::scoring::{Mark, Worth};
use orak_model::text::{excerpt, snippet};
use orak_model::transcript::{Header, Listener, Pass, Replayer, Transcript, describe_difference};
use orak_model::{Limits, ProcessEnd, Role, Ruling, Stop, Verdict};
use orak_sandbox::memory_file;

use super::{ContestantSearch, Shrinkable};

pub trait Case: Send + Sync {
    fn name(&self) -> &Arc<str>;

    /// Runs the contestant once. Whatever it does wrong is told in the ruling. An `Err` means that
    /// orak itself failed, or was interrupted.
    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played>;

    /// Called for a submission's first failure. `None` if a failure of this case is reported as it is.
    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        None
    }

    /// What to tell someone whose first failure is this case.
    fn advice(&self, _verdict: Verdict) -> Option<&'static str> {
        None
    }

    /// Whether nothing can judge its output. Such cases come last, and one does not stop the others.
    fn only_shows_output(&self) -> bool {
        false
    }

    /// What it can earn.
    fn worth(&self) -> Worth {
        Worth::Ignored
    }

    /// The name of the first case that is the same test. Of all those, only one need be played.
    fn original(&self) -> &Arc<str> {
        self.name()
    }

    /// The whole input of a batch case, which its transcript may only name.
    fn batch_input(&self, _worker: &mut Worker) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// What its transcript's file is named after.
    fn file_stem(&self) -> String {
        self.name().to_string()
    }

    /// The flags of `orak run` that play this case, for one that is in no suite.
    fn selecting_flags(&self) -> Option<Vec<String>> {
        None
    }
}

pub type CaseList = Vec<Arc<dyn Case>>;

/// All that playing a case needs: a contestant, a worker to run it on, and the user's wishes.
pub struct Attempt<'a> {
    pub worker: &'a mut Worker,
    pub program: &'a Program,
    pub limits: Limits,
    /// The user's limit on an interactor's or a validator's own time.
    pub(crate) judge_time_limit: Option<Duration>,
    /// Whether a transcript is wanted even if the case passes.
    pub(crate) records: bool,
    /// Whether it has passed every earlier case of the default suite.
    pub passed_the_rest: bool,
    pub listener: Option<&'a Listener>,
    /// `None` outside a submission's own run.
    pub(crate) search: Option<&'a ContestantSearch>,
}

impl<'a> Attempt<'a> {
    /// One that is part of no submission's run, as when a judge is tried. Nobody listens to it or saves it.
    pub(crate) fn new(worker: &'a mut Worker, program: &'a Program, limits: Limits) -> Self {
        Self {
            worker,
            program,
            limits,
            judge_time_limit: None,
            records: false,
            passed_the_rest: false,
            search: None,
            listener: None,
        }
    }

    /// Plays a case for its verdict. A program that was forked from a running interpreter skips its start-up. If
    /// that time could make it TLE, the case is played again with a fresh start.
    pub fn play(&mut self, case: &dyn Case) -> Result<Played> {
        let played = case.play(self)?;
        let ends = || played.transcript.passes.iter().map(|pass| &pass.end);
        let was_forked = ends().any(|end| end.skipped_start_ms > 0.0);
        let fresh_ms: f64 = ends().map(|end| end.cpu_ms + end.skipped_start_ms).sum();
        if !was_forked || fresh_ms <= self.limits.time_ms as f64 || played.ruling.verdict == Verdict::Tle {
            return Ok(played);
        }
        let mut program = self.program.clone();
        program.invocation.starts_afresh = true;
        case.play(&mut Attempt { worker: self.worker, program: &program, ..*self })
    }

    /// The same attempt with no listener, for games that the user did not ask to see.
    pub(crate) fn unheard(&mut self) -> Attempt<'_> {
        Attempt { worker: self.worker, listener: None, ..*self }
    }

    /// The same attempt, neither shown nor recorded, for a run that only answers a question of ours.
    pub(crate) fn unseen(&mut self) -> Attempt<'_> {
        Attempt { records: false, ..self.unheard() }
    }

    /// Runs the contestant on a file. Returns how it ended, and its output from the start.
    pub fn run_batch(&mut self, contestant: &Invocation, stdin: &File) -> Result<(ProcessEnd, File)> {
        let mut stdout = memory_file()?;
        let launcher = self.worker.contestant()?;
        let end = orak_exec::run_batch(launcher, contestant, Role::Contestant, self.limits, stdin, &stdout)?;
        stdout.rewind()?;
        Ok((end, stdout))
    }

    /// Whether anyone will look at the dialogue of a case that got this ruling.
    pub fn needs_dialogue(&self, ruling: &Ruling) -> bool {
        ruling.fails() || self.records || self.listener.is_some()
    }
}

/// What a problem keeps about a played case for its own use, such as the state of its referee.
pub trait CaseDetail: Any + Send {
    /// The game, for a report that can draw it. It is asked for only if the report tells of this case.
    fn record(&self) -> Option<GameRecord> {
        None
    }

    /// How many moves the contestant made, for a referee that can tell them from what it printed
    /// after it had lost.
    fn moves_heard(&self) -> Option<usize> {
        None
    }

    /// What a script drew for it.
    fn draws(&self) -> Vec<NamedDraw> {
        Vec::new()
    }

    /// Files to be saved beside its transcript, each under its own extension.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// What a problem knows about a failing case beyond its transcript, for the report.
#[derive(Default)]
pub struct Clues {
    /// The test's input, cut to `INPUT_BYTES`.
    pub input: String,
    /// To be shown in place of the transcript's passes, where those only sum up the dialogue.
    pub passes: Option<Vec<Pass>>,
    /// Whether the judge read the output only once the contestant had ended.
    pub is_batch: bool,
    /// The line that failed. Without it, the session tries shorter outputs on [`super::Problem::review`].
    pub wrong_line: Option<FailedLine>,
    /// The first word that differs from the answer, where other answers may be right too.
    pub suspect_line: Option<FailedLine>,
}

pub struct Played {
    pub ruling: Ruling,
    pub transcript: Transcript,
    /// The size of the case, or the query that was answered wrongly.
    pub n: Option<u64>,
    pub detail: Option<Box<dyn CaseDetail>>,
    /// A validator's `judgemessage.txt`.
    pub feedback: String,
    /// `None` for a case that has no worth.
    pub mark: Option<Mark>,
    /// All that the problem's own judge said about the case, also if it accepted.
    pub judge_message: String,
    /// How the last program that judged a task's test ended.
    pub finding: Option<Finding>,
    /// The input of its last pass, if that is not the first.
    pub later_input: Option<String>,
    pub near_limit: Option<NearLimit>,
}

impl Played {
    /// Adds to a failure's message whatever either side wrote to stderr, and a crash after a wrong answer.
    pub fn new(mut ruling: Ruling, header: Header, passes: Vec<Pass>) -> Self {
        if ruling.fails()
            && let Some(pass) = passes.last()
        {
            ruling = with_side_notes(ruling, pass);
        }
        Self {
            ruling,
            transcript: Transcript { header, passes, recorded: None },
            n: None,
            detail: None,
            feedback: String::new(),
            mark: None,
            judge_message: String::new(),
            finding: None,
            later_input: None,
            near_limit: None,
        }
    }

    /// Whether it failed by the contestant's fault.
    pub(crate) fn is_lost(&self) -> bool {
        self.ruling.fails() && self.ruling.verdict != Verdict::Je
    }

    /// The time that it took by itself, however busy the machine is.
    pub(crate) fn cost_ms(&self) -> f64 {
        let ends = self.transcript.passes.iter().flat_map(|pass| [Some(&pass.end), pass.judge_end.as_ref()]);
        let was_waited_out =
            |end: &ProcessEnd| matches!(end.stopped, Some(Stop::Idle | Stop::Wall | Stop::Deadline));
        ends.flatten().map(|end| if was_waited_out(end) { end.wall_ms } else { end.cpu_ms }).sum()
    }

    /// The number of lines that the contestant sent. `None` for a batch problem.
    pub(crate) fn exchanges(&self) -> Option<usize> {
        let was_cut_off = matches!(self.ruling.verdict, Verdict::Wa | Verdict::Je);
        if was_cut_off && let Some(moves) = self.detail.as_ref().and_then(|detail| detail.moves_heard()) {
            return Some(moves);
        }
        let dialogues = self.transcript.passes.iter().filter(|pass| pass.is_interactive());
        let lines = |pass: &Pass| pass.dialogue.contestant_lines(if was_cut_off { pass.unheard } else { 0 });
        dialogues.map(lines).reduce(|sum, lines| sum + lines)
    }

    /// How many bytes at the end of the contestant's output a report leaves out: those that came
    /// too late for a judge that had rejected it or failed.
    pub(crate) fn unheard(&self) -> usize {
        let was_cut_off = matches!(self.ruling.verdict, Verdict::Wa | Verdict::Je);
        if was_cut_off { self.transcript.last_pass().unheard } else { 0 }
    }

    /// After a judge was fed a record: puts that in place of the new dialogue, and says where the two differ.
    pub(crate) fn restore_record(&mut self, recorded: Vec<Pass>) {
        self.note_difference(&recorded, Replayer::Record);
        self.transcript.passes = recorded;
    }

    pub(crate) fn note_difference(&mut self, recorded: &[Pass], replayer: Replayer) {
        let difference = describe_difference(recorded, &self.transcript.passes, replayer);
        self.ruling = self.ruling.clone().and(difference);
    }

    /// The detail, for the problem that put it there.
    pub fn detail_as<T: CaseDetail>(&self) -> Option<&T> {
        let detail: &dyn Any = self.detail.as_deref()?;
        detail.downcast_ref()
    }
}

fn with_side_notes(mut ruling: Ruling, pass: &Pass) -> Ruling {
    // Where a program that passed a limit had got to differs from run to run, and a message must not.
    if !matches!(ruling.verdict, Verdict::Wa | Verdict::Re | Verdict::Ile) {
        return ruling;
    }
    if ruling.verdict == Verdict::Wa {
        ruling = ruling.and(pass.end.aftermath());
    } else if ruling.verdict == Verdict::Ile && pass.end.stopped == Some(Stop::Idle) {
        ruling = ruling.and(pass.end.quoted_stderr());
    }
    let judges = pass.judge_end.as_ref().map_or("", |end| end.stderr.trim());
    let Some(last) = judges.lines().next_back() else { return ruling };
    let start = snippet(last.trim(), 60);
    if ruling.notes.iter().chain([&ruling.reason]).any(|quote| quote.contains(start.trim_end_matches('…')))
    {
        return ruling;
    }
    ruling.and(format!("the judge's stderr:\n{}", excerpt(judges, 2, 8)))
}
