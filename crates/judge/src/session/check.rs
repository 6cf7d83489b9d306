//! `orak check`: a suite or a package, held to its expected verdicts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_exec::interrupt::unless_interrupted;
use orak_files::{
    Root, entries, extension_of, is_known_as_no_source, is_named_like_a_transcript, name_of, normalised,
    shown, walk,
};
use orak_formats::{Supplied, is_package, is_zip, unknown_layout};
use orak_model::Verdict;
use orak_model::results::{
    Assignment, CommandKind, Expectation, Expected, Findings, Outcome, Report, Skipped, VERDICT_FOLDERS,
};
use orak_model::text::{counted, printable};

use super::Session;
use super::attacks::{OwnProblem, examine};
use super::discover::Finder;
use super::plan::planned_if_fitting;
use super::replay::{KnownProblems, SavedTranscript};
use super::saved_failures::add_saved_failures;
use super::submission::Submission;
use super::time_limit::{TimedProblem, with_time_limit};
use super::work::{WorkItem, work_and_then};
use crate::problem::{Audit, Contestant, Facilities, FileFlaw, Plan, Problem};
use crate::scripted::judge_in;

/// So many bad files get a line each. One mistake in a validator can condemn thousands.
const MOST_FLAWS: usize = 20;

fn expectation_of(folder: &Path) -> Option<Expectation> {
    Expected::of_folder(&name_of(folder)).map(Expectation::of)
}

/// The verdict folder that this name is a slip of the keys away from.
fn near_miss(folder: &Path) -> Option<&'static str> {
    let name = name_of(folder).to_lowercase();
    VERDICT_FOLDERS.into_iter().map(|(known, _)| known).find(|known| strsim::levenshtein(known, &name) <= 3)
}

/// What a suite's folder holds.
#[derive(Default)]
pub(super) struct Suite {
    root: Root,
    packages: Vec<PathBuf>,
    pub(super) verdict_folders: Vec<VerdictFolder>,
    pub(super) transcripts: Vec<PathBuf>,
    /// Sources outside every verdict folder.
    strays: Vec<PathBuf>,
    /// Each short judge, with what its own folder holds.
    judges: Vec<(Arc<dyn Problem>, Suite)>,
}

/// `PROBLEM/EXPECTED/`, for a built-in problem or a short judge.
pub(super) struct VerdictFolder {
    problem: String,
    pub(super) path: PathBuf,
    pub(super) expectation: Expectation,
}

pub fn check(session: &Session, folder: &Path) -> Result<Report> {
    let folder = normalised(folder);
    let mut report = Report::new(CommandKind::Check, session.options().seed);
    let metadata = folder.metadata().with_context(|| format!("cannot read {}", shown(&folder)))?;
    ensure!(metadata.is_dir() || is_zip(&folder), "{} is not a folder or a zip", shown(&folder));
    let root = session.facilities.root.at(&folder);
    let mut suite = Suite { root: root.clone(), ..Suite::default() };
    let problem = builtin_named_like(session, root.real());
    survey(session, &folder, problem.as_deref(), &mut suite, &mut report)?;
    refuse_strays(session, &folder, &suite)?;
    let Supplied { processes, wiring } = session.options().supplied;
    let is_for_package = processes.is_some() || wiring.is_some();
    ensure!(
        !is_for_package || !suite.packages.is_empty(),
        "--processes or --user-io is for a package, and {} has none",
        shown(&folder)
    );

    let has_generator = session.options().generator.is_some();
    ensure!(
        !has_generator || suite.packages.len() == 1,
        "--generator makes tests for one package, and {} has {}",
        shown(&folder),
        counted(suite.packages.len(), "package")
    );

    let mut items = Vec::new();
    for problem in session.catalog.builtins() {
        add_verdict_folders(&session.facilities, problem, &suite, &root, &mut items, &mut report)?;
    }
    let packages = suite.packages.iter().map(|root| open_package(session, root));
    let mut own_problems: Vec<OwnProblem> = packages.collect::<Result<_>>()?;
    for package in &own_problems {
        add_examples(&session.facilities, package.problem.clone(), &mut items, &mut report)?;
    }
    let listed = KnownProblems::Listed(own_problems.iter().map(|own| own.problem.clone()).collect());
    let mut transcripts: Vec<_> = suite.transcripts.into_iter().map(|path| (path, listed.clone())).collect();
    for (judge, own) in suite.judges {
        own_problems.push(OwnProblem { problem: judge.clone(), generated: None });
        add_verdict_folders(&session.facilities, judge.clone(), &own, &root, &mut items, &mut report)?;
        transcripts
            .extend(own.transcripts.into_iter().map(|path| (path, KnownProblems::Named(judge.clone()))));
    }
    for (path, known) in transcripts {
        let in_folder = path.ancestors().take_while(|above| *above != folder).find_map(expectation_of);
        // The search for sources in a verdict folder has counted it as some other file.
        if in_folder.is_some() {
            report.passed_over = report.passed_over.saturating_sub(1);
        }
        let fallback = in_folder.or(Some(Expectation::of(Verdict::Ac)));
        items.push(WorkItem::Recorded(SavedTranscript { path, root: root.clone(), known, fallback }.into()));
    }
    ensure!(
        !items.is_empty() || !report.results.is_empty(),
        "{}\n  it is also an empty suite, with no PROBLEM/EXPECTED/submission files and no transcripts",
        unknown_layout(&Root::default().at(&folder))
    );
    add_saved_failures(session, &mut items, &folder);
    report.folder = Some(shown(&folder));
    work_and_then(session, report, &items, |submissions, report| {
        own_problems.iter().try_for_each(|own| examine(&session.facilities, own, submissions, report))
    })
}

/// Under `--generator` too, the solutions are first held to the package's own tests.
fn open_package(session: &Session, root: &Path) -> Result<OwnProblem> {
    let opened = session.catalog.open_package(root, &session.facilities)?;
    Ok(match opened.clone().package() {
        Some(own) if session.options().generator.is_some() => {
            OwnProblem { problem: own, generated: Some(opened) }
        }
        _ => OwnProblem { problem: opened, generated: None },
    })
}

/// The folder's name, if it is that of a built-in problem.
fn builtin_named_like(session: &Session, folder: &Path) -> Option<String> {
    let name = name_of(folder);
    session.catalog.builtins().iter().any(|problem| problem.name() == name).then_some(name)
}

/// Sorts out what is in a folder of the suite. `problem` is the one that the folder is named after.
fn survey(
    session: &Session,
    folder: &Path,
    problem: Option<&str>,
    suite: &mut Suite,
    report: &mut Report,
) -> Result<()> {
    if folder.is_file() || is_package(folder) {
        suite.packages.push(folder.into());
        return Ok(());
    }
    if let Some(script) = judge_in(folder) {
        let judge = session.catalog.open_judge(&script, &suite.root, &session.facilities)?;
        let own = contents_of_judge(&session.facilities, folder, judge.name())?;
        suite.judges.push((judge, own));
        return Ok(());
    }
    for path in entries(folder)?.iter().map(|path| normalised(path)) {
        if !path.is_dir() || path.is_symlink() {
            survey_loose_file(session, path, suite, report);
            continue;
        }
        let Some(problem) = problem else {
            survey(session, &path, builtin_named_like(session, &path).as_deref(), suite, report)?;
            continue;
        };
        if !survey_verdict_folder(&session.facilities, &path, problem, suite)? {
            survey(session, &path, None, suite, report)?;
        }
    }
    Ok(())
}

/// A short judge's folder. What lies outside its verdict folders is a transcript, or the judge's own.
pub(super) fn contents_of_judge(facilities: &Facilities, folder: &Path, problem: &str) -> Result<Suite> {
    let mut own = Suite::default();
    for path in entries(folder)?.iter().map(|path| normalised(path)).filter(|path| !path.is_symlink()) {
        if !path.is_dir() {
            own.transcripts.extend(is_named_like_a_transcript(&path).then_some(path));
        } else if !survey_verdict_folder(facilities, &path, problem, &mut own)? {
            own.transcripts.extend(walk(&path)?.into_iter().filter(|file| is_named_like_a_transcript(file)));
        }
    }
    Ok(own)
}

/// A file outside every verdict folder.
fn survey_loose_file(session: &Session, path: PathBuf, suite: &mut Suite, report: &mut Report) {
    if session.facilities.builder.languages.by_extension(&path).is_some() {
        suite.strays.push(path);
    } else if is_named_like_a_transcript(&path) {
        suite.transcripts.push(path);
    } else if !path.is_symlink() && is_package(&path) {
        suite.packages.push(path);
    } else {
        report.passed_over += 1;
    }
}

/// No source may lie where it would not be checked. With no sign of a suite, the folder is taken for a problem.
fn refuse_strays(session: &Session, folder: &Path, suite: &Suite) -> Result<()> {
    let Some(stray) = suite.strays.first() else { return Ok(()) };
    let has_nothing_else = suite.packages.is_empty()
        && suite.verdict_folders.is_empty()
        && suite.transcripts.is_empty()
        && suite.judges.is_empty();
    if has_nothing_else && session.catalog.named_in(stray).is_none() {
        bail!(
            "{}\n  if it is a suite, {} would not be checked: a submission goes in PROBLEM/EXPECTED/",
            unknown_layout(&Root::default().at(folder)),
            shown(stray)
        );
    }
    bail!(
        "{} would not be checked: a submission goes in PROBLEM/EXPECTED/, where PROBLEM is {} or a folder with a judge.py, and \
         EXPECTED one of {}",
        shown(stray),
        session.builtin_names(),
        VERDICT_FOLDERS.map(|(name, _)| name).join(", ")
    )
}

/// Adds a problem's subfolder to the suite if it is named after a verdict, and returns whether it is.
fn survey_verdict_folder(
    facilities: &Facilities,
    folder: &Path,
    problem: &str,
    suite: &mut Suite,
) -> Result<bool> {
    let Some(expectation) = expectation_of(folder) else {
        if let Some(meant) = near_miss(folder) {
            bail!("{}: no such verdict; did you mean `{meant}`?", shown(folder));
        }
        return Ok(false);
    };
    for file in walk(folder)? {
        if is_named_like_a_transcript(&file) {
            suite.transcripts.push(file);
            continue;
        }
        let is_source = facilities.builder.languages.by_extension(&file).is_some();
        ensure!(
            is_source || is_known_as_no_source(&file) || extension_of(&file).is_empty(),
            "{} would not be checked: orak has no recipe for its language; add one in orak.toml",
            shown(&file)
        );
    }
    suite.verdict_folders.push(VerdictFolder { problem: problem.into(), path: folder.into(), expectation });
    Ok(true)
}

fn add_verdict_folders(
    facilities: &Facilities,
    problem: Arc<dyn Problem>,
    suite: &Suite,
    root: &Root,
    items: &mut Vec<WorkItem>,
    report: &mut Report,
) -> Result<()> {
    let folders: Vec<_> = suite.verdict_folders.iter().filter(|own| own.problem == problem.name()).collect();
    if folders.is_empty() {
        return Ok(());
    }
    let Ok(plan) = planned_if_fitting(facilities, &problem)? else { return Ok(()) };
    let timed = with_time_limit(facilities, problem)?;
    for folder in folders {
        let sources = Finder::new(facilities, report).in_folder(&folder.path, root);
        for source in sources {
            let mut submission = Submission::new(&timed, Contestant::File(source.path), &plan);
            submission.expectation = Some(folder.expectation.clone());
            items.push(submission.into());
        }
    }
    Ok(())
}

fn add_examples(
    facilities: &Facilities,
    problem: Arc<dyn Problem>,
    items: &mut Vec<WorkItem>,
    report: &mut Report,
) -> Result<()> {
    let Ok(plan) = planned_if_fitting(facilities, &problem)? else { return Ok(()) };
    add_file_flaws(facilities, &problem, &plan, report)?;
    let timed = with_time_limit(facilities, problem)?;
    for example in timed.examples()?.unwrap_or_default() {
        if example.expectation.is_none() {
            let submission = timed.problem.terms().root.shown(&example.path);
            let reason = "its package does not say what verdict it should get".into();
            report.skipped.push(Skipped { submission, reason, is_error: false });
            continue;
        }
        let mut submission = Submission::of_example(&timed, example, &plan);
        submission.expectation.clone_from(&example.expectation);
        items.push(submission.into());
    }
    Ok(())
}

/// Adds a JE for each of the problem's files that is at fault.
fn add_file_flaws(
    facilities: &Facilities,
    problem: &Arc<dyn Problem>,
    plan: &Plan,
    report: &mut Report,
) -> Result<()> {
    let Plan::Cases(cases) = plan else { return Ok(()) };
    let Some(package) = problem.clone().package() else { return Ok(()) };
    let audit = Audit {
        facilities,
        cases: cases.iter().map(|case| &**case.name()).collect(),
        limits: TimedProblem::unmeasured(problem.clone()).limits,
    };
    let flaws = unless_interrupted(package.audit(&audit))?.unwrap_or_default();
    let name = problem.name();
    if flaws.len() > MOST_FLAWS {
        let more = counted(flaws.len() - MOST_FLAWS, "more file");
        facilities.warnings.add(format!("{name} has {more} at fault, besides the {MOST_FLAWS} listed"));
    }
    for FileFlaw { path, message } in flaws.into_iter().take(MOST_FLAWS) {
        let file = Assignment::new(name, &problem.terms().root.shown(from_here(&path)), None);
        report.results.push(Outcome::new(file, Findings::unplayed(Verdict::Je, printable(message))));
    }
    Ok(())
}

/// Tests are known by their full paths, and a report should not depend on where the checkout is.
fn from_here(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}
