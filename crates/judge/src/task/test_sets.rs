//! Code Jam's tests: each is a number that its judge takes as an argument.

use anyhow::{Context, Result, ensure};
use orak_exec::{Overheard, Worker, run_batch};
use orak_formats::{Convention, guessed_sets, test_set_group};
use orak_model::text::excerpt;
use orak_model::{InputProgress, Limits, Opinion, Role};
use orak_sandbox::{contents_of, memory_file, null_file};

use super::TaskRunner;
use super::feedback::FeedbackFolder;
use super::runner::tests_by_name;
use super::validator::Validator;
use crate::problem::Facilities;

/// No round had as many sets as this, so a judge that takes them all does not check its argument.
const SETS_TO_TRY: usize = 5;
const PROBE_LIMITS: Limits = Limits { time_ms: 60_000, memory_mib: 2048, output_mib: 64 };

impl TaskRunner {
    /// Starts the judge on sets 0, 1, ... with no contestant, and makes tests of those that it knows.
    pub fn find_test_sets(&mut self, facilities: &Facilities) -> Result<()> {
        let name = &self.task.name;
        let Some(judge) = &self.validator else {
            // It did not build, and this test is where that is reported.
            self.make_test_sets(1);
            return Ok(());
        };
        let mut openings = Vec::new();
        let mut complaint = String::new();
        facilities.workers.at_one(|worker| {
            // Its trial needs a test, so it is not yet known whether it wants a result file.
            let mut judge = judge.as_if(Convention::ResultFile);
            if opening(&judge, 0, worker)?.is_err() {
                judge = judge.as_if(Convention::CodeJam);
            }
            while openings.len() < SETS_TO_TRY && complaint.is_empty() {
                match opening(&judge, openings.len(), worker)? {
                    Ok(opening) => openings.push(opening),
                    Err(said) => complaint = said,
                }
            }
            Ok(())
        })?;
        ensure!(
            !openings.is_empty(),
            "cannot find the test sets of {name}: name them, as in --test-set 0,1. For set 0 its judge {complaint}"
        );
        let mut evidence = "its judge refuses the next number";
        if openings.len() == SETS_TO_TRY {
            // Such a judge treats every number past its last set alike. Two sets may open alike and differ later.
            while openings.len() > 2 && openings[openings.len() - 1] == openings[openings.len() - 2] {
                openings.pop();
            }
            evidence = "its judge takes any number, and opens all later ones alike";
        }
        facilities.builder.guesses.add(guessed_sets(name, openings.len(), evidence));
        self.make_test_sets(openings.len());
        Ok(())
    }

    fn make_test_sets(&mut self, count: usize) {
        self.task.tests = test_set_group(&(0..count).map(|set| set.to_string()).collect::<Vec<_>>());
        self.tests_by_name = tests_by_name(&self.task);
    }
}

/// What the judge says before it needs a contestant, or else how it refuses the set.
fn opening(judge: &Validator, set: usize, worker: &mut Worker) -> Result<Result<Vec<u8>, String>> {
    let launcher = worker.validator()?;
    let folder = FeedbackFolder::create(launcher)?;
    let stdout = memory_file()?;
    let call = judge.call(None, None, None, &folder, &[set.to_string()]);
    let end = run_batch(launcher, &call, Role::Validator, PROBE_LIMITS, &null_file()?, &stdout)?;
    let printed = contents_of(&stdout).context("cannot read the judge's output")?;
    // A judge prints -1 when it gives up, also if that is its own fault.
    let has_begun = !matches!(printed.trim_ascii(), b"" | b"-1");
    let overheard = Overheard { progress: InputProgress::EndReached, heard: Vec::new(), stderr: &[] };
    let finding = judge.read(&end, &overheard, &folder, None, PROBE_LIMITS);
    let said = excerpt(&finding.said, 2, 8);
    Ok(match finding.opinion {
        Opinion::Fault(fault) => Err(format!("failed: {fault}\n{said}")),
        _ if !has_begun => Err(format!("said nothing\n{said}")),
        Opinion::Accepts | Opinion::Rejects => Ok(printed),
    })
}
