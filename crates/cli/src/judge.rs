//! Opens the problem that the user names, unless the other flags do not fit it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use orak_judge::problem::{Contestants, Facilities, Options, Problem};

use crate::catalog::ProblemChoice;
use crate::plain_flags::refuse_misfits;

pub(crate) fn open_problem(
    problem: Option<&ProblemChoice>,
    facilities: &Facilities,
) -> Result<Option<Arc<dyn Problem>>> {
    refuse_misfits(&facilities.options, problem)?;
    let Options { statements, generator, reference, test_sets, supplied, .. } = &facilities.options;
    ensure!(
        test_sets.is_empty() || (problem.is_some() && generator.is_none()),
        "--test-set goes with --interactor, or with a folder of the Code Jam archive"
    );
    let mut programs = problem.map(own_programs).unwrap_or_default();
    programs.extend(generator.as_deref());
    programs.extend(reference.as_deref());
    statements.check_against(&programs)?;
    if problem.is_none() {
        supplied.refuse()?;
    }
    problem.map(|problem| problem.open(facilities)).transpose()
}

/// What `orak run` refuses before a package is built and timed.
pub(crate) fn check_run(
    options: &Options,
    problem: Option<&ProblemChoice>,
    contestants: &Contestants,
) -> Result<()> {
    contestants.check_readable()?;
    ensure!(
        options.graders.is_empty() || !matches!(contestants, Contestants::Command(_)),
        "--grader is built with a source, and cannot be added to `-- COMMAND`"
    );
    if options.generator.is_none() && options.selection.input.is_none() {
        ensure!(
            options.reference.is_none() || matches!(problem, Some(ProblemChoice::PlainTests(_))),
            "--reference does not apply here: it goes with --generator, --input or plain tests"
        );
        ensure!(
            !problem.is_some_and(ProblemChoice::lacks_tests),
            "there is no test: give --tests DIR, --generator FILE, --input FILE or, for a Code Jam tool, --test-set"
        );
    }
    Ok(())
}

/// The files and folders that may hold a problem's own programs.
pub(crate) fn own_programs(problem: &ProblemChoice) -> Vec<&Path> {
    match problem {
        ProblemChoice::Package(path) => vec![path],
        _ => problem.programs().into_iter().map(PathBuf::as_path).collect(),
    }
}
