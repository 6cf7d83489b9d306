//! A short judge's part of a package: tests that are picked from its games, and programs that need no orak.

mod draws;
mod picking;
mod programs;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use orak_build::Program;
use orak_exec::{MOST_STARTS, Worker};
use orak_files::shown;
use orak_model::sync::locked;
use orak_model::transcript::{Pass, Transcript};
use orak_model::{Limits, Verdict};
use orak_search::DrawPlan;

use self::draws::{LaterRanges, TestDraws};
pub(crate) use self::picking::Player;
use self::picking::{Pick, Picks, Reason, WatchedCase};
use self::programs::{HostedJudge, check_hostable};
use super::games::DrawnCase;
use super::recording::recorded_plan;
use super::referee::ScriptReferee;
use crate::export::{PackageFormat, PackageWriter, plain_name};
use crate::problem::{Attempt, CaseList, Facilities, Plan};

const SAMPLE: &str = "sample/1";
const TESTING_TOOL: &str = "attachments/testing_tool.py";

/// Gathers a judge's tests while its solutions play.
pub(crate) struct TestPicker {
    referee: Arc<ScriptReferee>,
    limits: Limits,
    picks: Arc<Mutex<Picks>>,
}

/// A judge with its tests, ready to be written.
pub(crate) struct PickedTests {
    picker: TestPicker,
    /// By their names, the sample first.
    tests: Vec<(String, TestDraws)>,
    sample_dialogue: Vec<u8>,
    later_ranges: LaterRanges,
    pub(crate) is_scored: bool,
    pub(crate) most_passes: usize,
}

impl TestPicker {
    pub(super) fn new(referee: Arc<ScriptReferee>, limits: Limits) -> Result<Self> {
        check_hostable(&referee.script)?;
        Ok(Self { referee, limits, picks: Arc::default() })
    }

    /// The same games, each of which is considered for a test when this solution has played it.
    pub(crate) fn watching(&self, cases: &CaseList, player: &Player) -> Plan {
        Plan::of(cases.iter().enumerate().map(|(place, case)| WatchedCase {
            case: case.clone(),
            place,
            player: player.clone(),
            picks: self.picks.clone(),
        }))
    }

    /// Makes a saved game a test.
    pub(crate) fn keep(&self, name: String, transcript: &Transcript, worker: &mut Worker) -> Result<()> {
        let plan = recorded_plan(&transcript.header)?;
        let pick = self.play(&plan, &transcript.passes, worker)?;
        locked(&self.picks).offer(Reason::Saved(name), 0, pick);
        Ok(())
    }

    fn play(&self, plan: &DrawPlan, recorded: &[Pass], worker: &mut Worker) -> Result<Pick> {
        let nobody = Program::default();
        let (played, log) =
            self.referee.run(plan, Some(recorded), &mut Attempt::new(worker, &nobody, self.limits))?;
        ensure!(played.ruling.verdict != Verdict::Je, "{}", played.ruling.message());
        Pick::new(log, 0)
    }

    /// Called once every solution has played.
    pub(crate) fn finish(self, facilities: &Facilities) -> Result<PickedTests> {
        ensure!(
            !self.referee.varies(),
            "{} cannot be exported: it is random in a way that orak does not control, so no test would fix its game",
            shown(&self.referee.script.path)
        );
        let watched = std::mem::take(&mut *locked(&self.picks));
        let picks = watched.kept();
        let Picks { pass_counts, has_scores, .. } = watched;
        let openings = facilities.workers.map(&picks, |(_, pick), worker| -> Result<_> {
            let draws = TestDraws::new(pick.log.draws()?);
            let silent = self.play(&draws.plan(), &[], worker);
            let opening = silent.context("against a solution that prints nothing")?.log.draws()?;
            Ok((draws, TestDraws::new(opening)))
        })?;
        let mut later_ranges = LaterRanges::new();
        let mut seen = HashSet::new();
        let mut secret = Vec::new();
        let mut samples = Vec::new();
        for ((reason, pick), opening) in picks.into_iter().zip(openings) {
            let (mut draws, opening) = opening?;
            draws.complete(opening, &mut later_ranges);
            if reason == Reason::Sample {
                samples.push((pick.dialogue, draws));
            } else if seen.insert(draws.text()) {
                secret.push(((pick.size, pick.place), reason, draws));
            }
        }
        // A sample is one of the secret tests only if the judge has hardly any other games.
        let (sample_dialogue, sample) = samples
            .into_iter()
            .min_by_key(|(_, draws)| seen.contains(&draws.text()))
            .context("no right solution has played")?;
        secret.sort_by_key(|(order, ..)| *order);
        let named = secret.into_iter().zip(1..).map(|((_, reason, draws), number)| {
            (format!("secret/{number:03}-{}", plain_name(&reason.label()).replace('.', "_")), draws)
        });
        Ok(PickedTests {
            tests: [(SAMPLE.into(), sample)].into_iter().chain(named).collect(),
            sample_dialogue,
            later_ranges,
            is_scored: has_scores || self.referee.script.mentions_score,
            // Where the number differs between games, it may be up to the solution.
            most_passes: if pass_counts.len() > 1 {
                MOST_STARTS
            } else {
                pass_counts.first().map_or(1, |only| *only)
            },
            picker: self,
        })
    }
}

impl PickedTests {
    /// The tests as the package will play them, against the judge itself.
    pub(crate) fn plan(&self) -> Plan {
        Plan::of(self.tests.iter().map(|(name, draws)| {
            DrawnCase::planned(self.picker.referee.clone(), name.clone(), draws.seed(), draws.plan())
        }))
    }

    pub(crate) fn count(&self) -> usize {
        self.tests.len()
    }

    /// Writes the tests, the validators and the testing tool. Returns what the user should know about the tool.
    pub(crate) fn write(&self, package: &PackageWriter<'_>, format: PackageFormat) -> Result<String> {
        for (name, draws) in &self.tests {
            package.test(name, draws.text(), "")?;
            if name == SAMPLE {
                // The testing tool takes this input.
                package.sample_dialogue(name, &self.sample_dialogue, [&draws.text(), ""])?;
            }
        }
        let TestPicker { referee, limits, .. } = &self.picker;
        let score_file = self.is_scored.then(|| format.score_file());
        let hosted = HostedJudge::new(&referee.script, limits.output_mib, score_file, &self.later_ranges);
        hosted.write_validators(package)?;
        match hosted.testing_tool() {
            Ok(tool) => {
                package.put_executable(TESTING_TOOL, tool)?;
                Ok(format!("{TESTING_TOOL} holds no test, but it shows contestants the judge's source"))
            }
            Err(reason) => Ok(format!("there is no testing tool: {reason}")),
        }
    }
}
