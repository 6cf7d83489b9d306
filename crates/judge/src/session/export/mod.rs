//! `orak export` for a short judge's folder.
//!
//! The solutions play the search, and then the tests that were picked from it. Only if both go as expected is the
//! package written, and then it is checked like any other.

mod solutions;
mod statement;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_files::{check_unused, fingerprint, normalised, real_path, shown, stem_of};
use orak_model::results::{CommandKind, Expectation, Expected, Outcome, Report};
use orak_model::text::counted;
use orak_model::{LARGEST_SOURCE_MIB, Verdict};

use self::statement::Statement;
use super::Session;
use super::check::{check, contents_of_judge};
use super::discover::Finder;
use super::submission::{Purpose, Submission};
use super::time_limit::TimedProblem;
use super::work::{WorkItem, work};
use crate::export::{Metadata, PackageFormat, write_package};
use crate::problem::{Contestant, Plan, Problem, Selection};
use crate::scripted::{PickedTests, Player, ScriptedJudge, TestPicker};

pub struct ExportRequest {
    /// The short judge's folder.
    pub folder: PathBuf,
    pub out: PathBuf,
    pub format: PackageFormat,
    /// The problem's name for people, if it has one.
    pub title: Option<String>,
    /// The games that the tests are picked from.
    pub selection: Selection,
}

struct Solution {
    path: PathBuf,
    expected: Expected,
}

impl Solution {
    fn is_right(&self) -> bool {
        self.expected == Verdict::Ac.into()
    }
}

struct Export<'a> {
    session: &'a Session,
    request: &'a ExportRequest,
    timed: TimedProblem,
    /// The right ones first.
    solutions: Vec<Solution>,
}

/// Returns the report of the package's check, or that of the step that kept the package from being written.
pub fn export(session: &Session, judge: Arc<ScriptedJudge>, request: &ExportRequest) -> Result<Report> {
    let facilities = &session.facilities;
    let folder = normalised(&request.folder);
    check_place(&folder, &request.out)?;
    let root = &judge.terms().root;
    let statement = Statement::find(&folder, root, request.format)?;
    let timed = TimedProblem::unmeasured(judge.clone());
    let picker = judge.test_picker(timed.limits)?;
    let contents = contents_of_judge(facilities, &folder, judge.name())?;
    let mut report = Report::new(CommandKind::Check, facilities.options.seed);
    let mut solutions = Vec::new();
    for own in contents.verdict_folders {
        let sources = Finder::new(facilities, &mut report).in_folder(&own.path, root);
        let expected = own.expectation.expected;
        solutions.extend(
            sources.into_iter().map(|source| Solution { path: source.path, expected: expected.clone() }),
        );
    }
    solutions.sort_by_key(|solution| !solution.is_right());
    ensure!(solutions.iter().any(Solution::is_right), "{} has no solution in accepted/", shown(&folder));

    let export = Export { session, request, timed, solutions };
    let searched = work(session, report, &export.searching(&picker)?)?;
    if !export.goes_on_after(&searched) {
        return Ok(searched);
    }
    for path in contents.transcripts {
        root.check(&path).with_context(|| shown(&path))?;
        let name = stem_of(&path);
        let transcript = orak_files::open_transcript(&path)?;
        facilities
            .workers
            .at_one(|worker| picker.keep(name, &transcript, worker))
            .with_context(|| shown(&path))?;
    }
    let tests = picker.finish(facilities)?;
    let report = Report::new(CommandKind::Check, facilities.options.seed);
    let tested = work(session, report, &export.testing(&tests.plan()))?;
    if !export.goes_on_after(&tested) {
        return Ok(tested);
    }
    export.write(&tests, &statement, &tested.results)?;
    searched.warnings.iter().for_each(|warning| facilities.warnings.add(warning));
    check(session, &request.out)
}

fn check_place(folder: &Path, out: &Path) -> Result<()> {
    check_unused(out)?;
    let absolute = std::path::absolute(normalised(out))?;
    let nearest = absolute.ancestors().find_map(|above| real_path(above).ok()).unwrap_or_default();
    ensure!(
        !nearest.starts_with(real_path(folder)?),
        "{} lies inside {}, where `orak check` would take it for the judge's own; write it elsewhere",
        shown(out),
        shown(folder)
    );
    Ok(())
}

impl Export<'_> {
    fn submission(&self, solution: &Solution, plan: &Plan, expected: Expected) -> Submission {
        let mut submission = Submission::new(&self.timed, Contestant::File(solution.path.clone()), plan);
        submission.expectation = Some(Expectation::of(expected));
        submission
    }

    fn source_of(&self, solution: &Solution) -> Result<Vec<u8>> {
        self.timed.problem.terms().root.read_at_most(&solution.path, LARGEST_SOURCE_MIB)
    }

    /// A hash of the right solutions. Contestants may have the judge and orak, but without these cannot remake the tests.
    fn secret_seed(&self) -> Result<u64> {
        let mut parts = vec![self.session.options().seed.to_string().into_bytes()];
        for solution in self.solutions.iter().filter(|solution| solution.is_right()) {
            parts.push(self.source_of(solution)?);
        }
        Ok(u64::from_str_radix(&fingerprint(parts)[..16], 16)?)
    }

    fn searching(&self, picker: &TestPicker) -> Result<Vec<WorkItem>> {
        let secret_seed = self.secret_seed()?;
        let mut items = Vec::new();
        for (number, solution) in self.solutions.iter().enumerate() {
            // A wrong solution gets the games of `orak check`, so that it loses here if it does there.
            let (seed, wrong_name) = if solution.is_right() {
                (secret_seed, None)
            } else {
                (self.session.options().seed, Some(stem_of(&solution.path)))
            };
            let Plan::Cases(cases) = self.timed.problem.clone().plan(&self.request.selection, seed)? else {
                bail!("the judge has no games to pick tests from");
            };
            let plan = picker.watching(&cases, &Player { number, wrong_name });
            items.push(self.submission(solution, &plan, solution.expected.clone()).into());
        }
        Ok(items)
    }

    fn testing(&self, tests: &Plan) -> Vec<WorkItem> {
        let item = |solution: &Solution| {
            // In this order of tests, a wrong solution's first failure may be of another kind.
            let expected = match &solution.expected {
                Expected::Verdict(Verdict::Ac | Verdict::Ce) => solution.expected.clone(),
                _ => Expected::Rejected,
            };
            let mut submission = self.submission(solution, tests, expected);
            submission.purpose = Purpose::Replaying;
            submission.into()
        };
        self.solutions.iter().map(item).collect()
    }

    fn goes_on_after(&self, report: &Report) -> bool {
        let is_as_expected = report.exit_code() == 0;
        if !is_as_expected {
            self.session
                .facilities
                .announcements
                .add("nothing was written: the solutions must do as their folders say");
        }
        is_as_expected
    }

    /// `outcomes` are those of the solutions on the tests.
    fn write(&self, tests: &PickedTests, statement: &Statement, outcomes: &[Outcome]) -> Result<()> {
        let ExportRequest { out, format, title, .. } = self.request;
        let facilities = &self.session.facilities;
        let title = title.as_deref().unwrap_or(self.timed.problem.name());
        let mut titles = BTreeMap::new();
        for (language, own) in &statement.titles {
            titles.insert(language.clone(), own.as_deref().unwrap_or(title).into());
        }
        let metadata = Metadata {
            title: title.into(),
            titles,
            source: None,
            limits: self.timed.limits,
            is_interactive: true,
            is_scored: tests.is_scored,
            most_passes: tests.most_passes,
        };
        let mut about_tool = String::new();
        write_package(out, *format, &metadata, |package| {
            about_tool = tests.write(package, *format)?;
            let mut taken = HashSet::new();
            for (solution, outcome) in self.solutions.iter().zip(outcomes) {
                match solutions::folder_for(outcome, *format) {
                    Ok(folder) => package.put(
                        solutions::free_name(folder, &solution.path, &mut taken),
                        self.source_of(solution)?,
                    )?,
                    Err(reason) => {
                        facilities.warnings.add(format!("{} is left out: {reason}", outcome.submission))
                    }
                }
            }
            statement.files.iter().try_for_each(|(name, contents)| package.statement_file(name, contents))
        })?;
        if statement.titles.is_empty() {
            facilities
                .warnings
                .add("the package has no statement, which most hosts require: write statement.tex");
        }
        let wrote =
            format!("wrote {}, with {}. {}", shown(out), counted(tests.count(), "test"), format.caveat());
        facilities.announcements.add(wrote);
        facilities.announcements.add(about_tool);
        Ok(())
    }
}
