//! A suite's failing transcripts become cases for its accepted sources, so that an old bug stays a test.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use orak_files::shown;
use orak_model::Verdict;
use orak_model::results::{Expectation, Expected};

use super::Session;
use super::replay::{SavedTranscript, problem_of};
use super::work::WorkItem;
use crate::problem::{Attempt, Case, CaseList, Plan, Played, Shrinkable};

/// A recorded case, named by its path within the suite so that every checkout calls it the same.
struct SavedFailure {
    name: Arc<str>,
    case: Arc<dyn Case>,
}

impl Case for SavedFailure {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        self.case.play(attempt)
    }

    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        self.case.shrinkable()
    }

    fn file_stem(&self) -> String {
        format!("saved/{}", shown(&Path::new(&*self.name).with_extension("")))
    }
}

fn expects_acceptance(expectation: Option<&Expectation>) -> bool {
    expectation.is_some_and(|expectation| expectation.expected == Expected::Verdict(Verdict::Ac))
}

/// Appends the failures among `items` to the plan of each accepted source of their problem.
pub(super) fn add_saved_failures(session: &Session, items: &mut [WorkItem], suite: &Path) {
    if !session.options().selection.is_everything() {
        return;
    }
    let mut by_problem: HashMap<String, Vec<Arc<SavedFailure>>> = HashMap::new();
    for item in items.iter() {
        // A transcript that cannot be read is reported when it is refereed.
        if let WorkItem::Recorded(saved) = item
            && let Ok(Some((problem, failure))) = saved_failure(session, saved, suite)
        {
            by_problem.entry(problem).or_default().push(Arc::new(failure));
        }
    }
    for item in items {
        if let WorkItem::Live(submission) = item
            && expects_acceptance(submission.expectation.as_ref())
            && let Some(failures) = by_problem.get(submission.problem.name())
            && let Plan::Cases(cases) = &mut submission.plan
        {
            // The transcript of a package's own test only names that test.
            let is_new =
                |failure: &&Arc<SavedFailure>| cases.iter().all(|case| case.name() != failure.case.name());
            let new: CaseList = failures.iter().filter(is_new).map(|failure| failure.clone() as _).collect();
            if new.is_empty() {
                continue;
            }
            if submission.problem.scoring().is_none() {
                Arc::make_mut(cases).extend(new);
            } else {
                session.facilities.warnings.add(format!(
                    "{} has scores, so a saved failure that is none of its tests was not played; add its input to a group",
                    submission.problem.name()
                ));
            }
        }
    }
}

/// The problem's name and the case, or `None` if the transcript is of no failure.
fn saved_failure(
    session: &Session,
    saved: &SavedTranscript,
    suite: &Path,
) -> Result<Option<(String, SavedFailure)>> {
    let transcript = saved.open()?;
    let was_accepted = match &transcript.recorded {
        Some((verdict, _)) => *verdict == Verdict::Ac,
        None => expects_acceptance(saved.fallback.as_ref()),
    };
    if was_accepted {
        return Ok(None);
    }
    let problem = problem_of(session, &transcript, &saved.path, &saved.known)?;
    let name = shown(saved.path.strip_prefix(suite).unwrap_or(&saved.path)).into();
    let case = problem.clone().recorded_case(transcript, &saved.path)?;
    Ok(Some((problem.name().into(), SavedFailure { name, case })))
}
