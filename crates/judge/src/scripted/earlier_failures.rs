//! The generated tests that failed in earlier runs against a reference, which the next run plays first.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use orak_files::{Store, open_transcript, read_at_most, sha256};
use orak_model::Verdict;

use crate::problem::{Case, CaseList, Plan, Problem};
use crate::task::{FreshTests, GivenCase};

const MOST_PLAYED: usize = 5;
/// Only so many of the latest transcripts are opened.
const MOST_OPENED: usize = 50;
const LARGEST_INPUT_MIB: u64 = 64;

/// The latest failure of each source, the newest first. A user may reuse a folder for another problem, so only
/// the tests of this very generator count, and their answers are made again.
pub(super) fn earlier_failures(tests: &Arc<FreshTests>, generator: &str) -> CaseList {
    let mut folders = HashSet::new();
    let mut inputs = Vec::new();
    for path in Store::latest_failures(tests.runner.name()).iter().take(MOST_OPENED) {
        if inputs.len() < MOST_PLAYED
            && let Some(input) = failed_input(path, generator)
            && folders.insert(path.parent().map(Path::to_owned))
            && !inputs.contains(&input)
        {
            inputs.push(input);
        }
    }
    let case =
        |(input, number)| Arc::new(GivenCase::earlier_failure(tests.clone(), number, input)) as Arc<dyn Case>;
    inputs.into_iter().zip(1..).map(case).collect()
}

/// The input beside a transcript, if the generator made it and a contestant failed on it.
fn failed_input(path: &Path, generator: &str) -> Option<Vec<u8>> {
    let transcript = open_transcript(path).ok()?;
    let stored = transcript.header.input?;
    if stored.generator? != generator || matches!(transcript.recorded?.0, Verdict::Ac | Verdict::Je) {
        return None;
    }
    let input = read_at_most(&path.with_extension("in"), LARGEST_INPUT_MIB).ok()?;
    (sha256(&input) == stored.sha256).then_some(input)
}

/// The plan, after these cases.
pub(super) fn after(first: CaseList, plan: Plan) -> Plan {
    match plan {
        Plan::Cases(cases) => Plan::Cases(Arc::new([&first[..], &cases[..]].concat())),
        Plan::Stress(fresh, time) => {
            let case = move |number: usize| match first.get(number - 1) {
                Some(earlier) => earlier.clone(),
                None => fresh(number - first.len()),
            };
            Plan::Stress(Arc::new(case), time)
        }
        Plan::Explore(_) => plan,
    }
}
