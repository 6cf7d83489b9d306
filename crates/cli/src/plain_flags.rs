//! The flags that state the rules of plain tests, and those that need a kind of problem.

use anyhow::{Result, ensure};
use clap::Args;
use orak_formats::{Layout, PlainRules};
use orak_judge::problem::Options;
use orak_model::NamedFiles;

use crate::catalog::ProblemChoice;

#[derive(Args)]
#[command(next_help_heading = "Plain tests")]
pub(crate) struct PlainFlags {
    /// `lines` ignores white space at the ends of lines, `words` all of it, and `exact` none [default: lines]
    #[arg(long, value_name = "WAY")]
    compare: Option<Layout>,
    /// Accept a number whose absolute or relative error is at most this
    #[arg(long, value_name = "EPS")]
    tolerance: Option<f64>,
    /// Take `Yes` for `YES`
    #[arg(long)]
    ignore_case: bool,
    /// Solutions read this file in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// Solutions write this file in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
}

impl PlainFlags {
    pub(crate) fn rules(&self) -> PlainRules {
        PlainRules {
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            files: NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() },
        }
    }
}

/// Refuses `--generator`, `--reference`, `--grader` and `--minimize` where the problem has no use for them.
pub(crate) fn refuse_misfits(options: &Options, problem: Option<&ProblemChoice>) -> Result<()> {
    let has_tests = problem.is_some_and(ProblemChoice::has_tests);
    let is_loose = matches!(problem, Some(ProblemChoice::PlainTests(_) | ProblemChoice::Interactor(_)));
    let has_own_judge = is_loose && problem.is_some_and(|problem| !problem.programs().is_empty());
    ensure!(
        options.generator.is_none() || has_tests,
        "--generator is for a package or an --interactor, or goes with --reference or --checker"
    );
    ensure!(
        options.generator.is_none() || options.selection.input.is_none(),
        "--generator and --input both replace the tests; give only one of them"
    );
    ensure!(
        options.reference.is_none() || has_tests,
        "--reference does not apply here: the problem needs no answers"
    );
    ensure!(
        options.graders.is_empty() || is_loose,
        "--grader does not apply here: it goes with plain tests or --interactor"
    );
    ensure!(
        !options.minimize || has_own_judge,
        "--minimize does not apply here: it goes with --checker or --interactor"
    );
    Ok(())
}
