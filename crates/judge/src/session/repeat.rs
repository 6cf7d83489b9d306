//! `orak replay --against`: the cases of transcripts, played again by live contestants.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_files::{open_transcript, shown};
use orak_model::Verdict;
use orak_model::results::{Report, Skipped};
use orak_model::scoring::Worth;
use orak_model::text::printable;
use orak_model::transcript::{Pass, Replayer, describe_unsteady_play};

use super::Session;
use super::discover::{Finder, FoundSource};
use super::replay::{KnownProblems, problem_of};
use super::run::{gather_submissions, submissions_of};
use super::submission::Purpose;
use super::time_limit::with_time_limit;
use super::work::WorkItem;
use crate::problem::{Attempt, Case, Contestants, Plan, Played, Problem, Shrinkable, Shrunk, StepCheck};
use crate::sample::WrittenSample;

/// For each problem, each of its contestants against all of its transcripts.
pub(super) fn live_replays(
    session: &Session,
    files: &[PathBuf],
    known: &KnownProblems,
    contestants: &Contestants,
    report: &mut Report,
) -> Result<Vec<WorkItem>> {
    let mut by_problem: BTreeMap<String, (Arc<dyn Problem>, Vec<RepeatedCase>)> = BTreeMap::new();
    for path in files {
        match open_to_repeat(session, path, known) {
            Ok((problem, case)) => {
                by_problem.entry(problem.name().into()).or_insert((problem, Vec::new())).1.push(case);
            }
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => {
                let reason = printable(format!("{error:#}"));
                report.skipped.push(Skipped { submission: shown(path), reason, is_error: true });
            }
        }
    }
    let problems: Vec<&str> = by_problem.keys().map(String::as_str).collect();
    let mut sources = match contestants {
        Contestants::Paths(paths) => Some(sources_by_problem(session, paths, &problems, report)?),
        _ => None,
    };
    let mut items = Vec::new();
    for (name, (problem, cases)) in by_problem {
        let timed = with_time_limit(&session.facilities, problem)?;
        let plan = plan_for(&cases, None);
        let submissions = match &mut sources {
            Some(all) => submissions_of(all.remove(&name).unwrap_or_default(), &timed, &plan, report),
            None => gather_submissions(&session.facilities, &timed, contestants, &plan, report)?,
        };
        if submissions.is_empty() {
            session
                .facilities
                .warnings
                .add(format!("no source is for {name}, so its transcripts were not played"));
        }
        for mut submission in submissions {
            submission.purpose = Purpose::Replaying;
            submission.plan = plan_for(&cases, submission.source_digest());
            items.push(submission.into());
        }
    }
    Ok(items)
}

fn open_to_repeat(
    session: &Session,
    path: &Path,
    known: &KnownProblems,
) -> Result<(Arc<dyn Problem>, RepeatedCase)> {
    let transcript = open_transcript(path)?;
    let is_typed_alone = transcript.recorded.is_none() && !matches!(known, KnownProblems::Named(_));
    if is_typed_alone && session.catalog.of_transcript(&transcript, path)?.is_none() {
        let sample = Arc::new(WrittenSample::new(&transcript, path));
        let case = sample.clone().recorded_case(transcript, path)?;
        return Ok((sample, RepeatedCase::plain(case)));
    }
    let problem = problem_of(session, &transcript, path, known).with_context(|| shown(path))?;
    let case = RepeatedCase {
        recorded: transcript.passes.clone().into(),
        judge_may_differ: problem.kind().is_external(),
        recorded_source: transcript.header.source_sha256.clone(),
        ..RepeatedCase::plain(problem.clone().recorded_case(transcript, path).with_context(|| shown(path))?)
    };
    Ok((problem, case))
}

/// Gives each source to the problem that its path names. One that names none is for all
/// `problems` if the user named the file itself, or if nothing here is sorted by problem.
fn sources_by_problem(
    session: &Session,
    paths: &[PathBuf],
    problems: &[&str],
    report: &mut Report,
) -> Result<HashMap<String, Vec<FoundSource>>> {
    let sources = Finder::new(&session.facilities, report).in_paths(paths)?.sources;
    let named: Vec<_> = sources.iter().map(|source| session.catalog.named_in(&source.path)).collect();
    // Only the built-in problems can be told from a path. Several samples count as one problem.
    let is_builtin = |name: &&str| session.catalog.builtins().iter().any(|problem| problem.name() == *name);
    let is_one_problem = problems.len() == 1 || !problems.iter().any(is_builtin);
    let is_all_for_one = is_one_problem && (sources.len() == 1 || named.iter().all(Option::is_none));
    let mut sorted: HashMap<String, Vec<FoundSource>> = HashMap::new();
    for (source, named) in sources.iter().zip(&named) {
        let own: Vec<&str> = match named.as_ref().map(|problem| problem.name()) {
            Some(name) if problems.contains(&name) => vec![name],
            Some(_) if source.is_named && is_all_for_one => problems.into(),
            None if source.is_named || is_all_for_one => problems.into(),
            Some(name) => {
                source.skip(format!("it is for {name}, and no transcript is"), report);
                continue;
            }
            None => {
                source.skip(format!("its path does not name {}", problems.join(" or ")), report);
                continue;
            }
        };
        for problem in own {
            sorted.entry(problem.into()).or_default().push(source.clone());
        }
    }
    Ok(sorted)
}

/// The cases as a contestant with this source plays them.
fn plan_for(cases: &[RepeatedCase], source_digest: Option<&str>) -> Plan {
    Plan::of(cases.iter().map(|case| {
        let is_same_source = source_digest.is_some() && case.recorded_source.as_deref() == source_digest;
        RepeatedCase { is_same_source, ..case.clone() }
    }))
}

/// A case that is played again, and says if either side departs from the record with no cause.
#[derive(Clone)]
struct RepeatedCase {
    case: Arc<dyn Case>,
    recorded: Arc<[Pass]>,
    /// Our own judges repeat their moves from the record. Anyone else's is run again, and may not say the same.
    judge_may_differ: bool,
    recorded_source: Option<String>,
    is_same_source: bool,
}

impl RepeatedCase {
    /// With no record to compare.
    fn plain(case: Arc<dyn Case>) -> Self {
        Self {
            case,
            recorded: [].into(),
            judge_may_differ: false,
            recorded_source: None,
            is_same_source: false,
        }
    }

    /// How an unchanged source departed from the record. Empty if it did not.
    fn unsteadiness(&self, played: &Played) -> String {
        if self.is_same_source {
            describe_unsteady_play(&self.recorded, &played.transcript.passes)
        } else {
            String::new()
        }
    }
}

impl Case for RepeatedCase {
    fn name(&self) -> &Arc<str> {
        self.case.name()
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        // A batch case that passes keeps its output only if it is to be recorded.
        let records = attempt.records || self.is_same_source;
        let mut played = self.case.play(&mut Attempt { records, worker: attempt.worker, ..*attempt })?;
        if self.judge_may_differ {
            played.note_difference(&self.recorded, Replayer::Program);
        }
        let unsteadiness = self.unsteadiness(&played);
        played.ruling = played.ruling.and(unsteadiness);
        Ok(played)
    }

    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        self.case.shrinkable().and(Some(self))
    }

    fn file_stem(&self) -> String {
        self.case.file_stem()
    }

    fn advice(&self, verdict: Verdict) -> Option<&'static str> {
        self.case.advice(verdict)
    }

    fn worth(&self) -> Worth {
        self.case.worth()
    }
}

impl Shrinkable for RepeatedCase {
    fn shrink(
        &self,
        failed: &Played,
        check: &mut StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Shrunk>> {
        match self.case.shrinkable() {
            // A smaller game would hide the departure from the record.
            Some(case) if self.unsteadiness(failed).is_empty() => case.shrink(failed, check, attempt),
            _ => Ok(None),
        }
    }
}
