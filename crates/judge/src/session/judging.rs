//! From a submission to its outcome: reads it, builds it, and has it play.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use orak_build::{
    BuildError, BuildKind, Program, Recipe, Source, command_program, prefer_pypy, read_submission,
    try_toolchain,
};
use orak_exec::interrupt::Interrupted;
use orak_exec::{CannotRun, Worker};
use orak_model::results::{Assignment, Findings, Outcome, Rule};
use orak_model::text::printable;
use orak_model::{Limits, MIB, Verdict, millis};

use super::example_checks::check_example;
use super::hints::with_build_hint;
use super::play::SubmissionRun;
use super::submission::{Purpose, Submission};
use super::time_limit::MEASURING_LIMIT;
use crate::problem::{Contestant, Facilities, Options, Plan, Statements, adapt_own, include_in};

/// The stack that contest programs may count on.
const USUAL_STACK: u64 = 128 * MIB;

/// A contestant whose files have been read, but not built.
enum Unbuilt<'a> {
    Reference,
    Source(Box<Source<'a>>),
    Command(Box<Program>),
}

/// A submission, and what it is judged with.
pub(super) struct Judging<'a> {
    pub(super) facilities: &'a Facilities,
    pub(super) submission: &'a Submission,
}

impl<'a> Judging<'a> {
    /// `Err` means no verdict, for a reason that the user must put right.
    pub(super) fn judge(&self, worker: &mut Worker) -> Result<Outcome> {
        let unbuilt = self.read()?;
        let mut assignment = self.assignment();
        let (verdict, message) = match self.build(unbuilt, worker) {
            Ok(program) => {
                assignment.language = self.allowance(&program).map(|recipe| recipe.name.clone());
                assignment.compiler_warnings.clone_from(&program.warnings);
                let run = SubmissionRun::new(self, program);
                assignment.limits = Some(run.limits);
                match self.play_built(&run, assignment.clone(), worker) {
                    Ok(outcome) => return self.unless_toolchain_is_broken(outcome, &run.program, worker),
                    Err(error) => (Verdict::Je, judge_error(self.submission, error)?),
                }
            }
            Err(BuildError::Source(complaint)) => (Verdict::Ce, with_build_hint(self, complaint)),
            Err(BuildError::Toolchain(reason)) => return Err(anyhow!(reason)),
            Err(BuildError::Other(error)) => (Verdict::Je, judge_error(self.submission, error)?),
        };
        if verdict == Verdict::Je {
            worker.reset();
        }
        self.facilities.progress.advance(self.submission.plan.share(self.facilities.options.shard));
        // No choice of cases would have changed this verdict.
        assignment.is_narrowed = false;
        Ok(Outcome::new(assignment, Findings::unplayed(verdict, printable(message))))
    }

    /// Builds it again, which the cache makes quick, for cases beyond its plan. `None` if it does not build.
    pub(super) fn built(&self, worker: &mut Worker) -> Result<Option<SubmissionRun<'a>>> {
        let program = self.build(self.read()?, worker);
        orak_exec::interrupt::check()?;
        Ok(program.ok().map(|program| SubmissionRun::new(self, program)))
    }

    /// A runtime that cannot start crashes in every case, and that is not the submission's fault.
    fn unless_toolchain_is_broken(
        &self,
        outcome: Outcome,
        program: &Program,
        worker: &mut Worker,
    ) -> Result<Outcome> {
        let always_crashed =
            outcome.verdict == Verdict::Re && outcome.cases.iter().all(|case| case.verdict == Verdict::Re);
        if always_crashed
            && program.invocation.folder.is_some()
            && let Some(recipe) = &program.language
            && let Err(BuildError::Toolchain(reason)) =
                try_toolchain(&self.facilities.builder, recipe, worker.contestant()?)
        {
            return Err(anyhow!(reason));
        }
        Ok(outcome)
    }

    fn assignment(&self) -> Assignment {
        let options = &self.facilities.options;
        let plain = Assignment::new(
            &self.submission.problem_name,
            &self.submission.name,
            self.submission.expectation.clone(),
        );
        Assignment {
            planned_cases: self.submission.plan.share(None),
            keep_going: options.keep_going
                || plain.rules.iter().any(Rule::needs_every_case)
                || self.submission.purpose != Purpose::Judging,
            is_narrowed: options.selection.is_narrowed(),
            is_shard: options.shard.is_some(),
            scores_worst_game: self.submission.problem.kind().scores_worst_game(),
            ..plain
        }
    }

    pub(super) fn language(&self) -> Option<&'a str> {
        match &self.facilities.options.language {
            Some(name) if self.submission.purpose != Purpose::Timing => Some(name),
            _ => self.submission.stated_language(),
        }
    }

    /// The language whose allowance it gets. A command gets one only if the user has named its language.
    fn allowance<'p>(&self, program: &'p Program) -> Option<&'p Recipe> {
        let is_known = self.submission.source().is_some() || self.language().is_some();
        if is_known { program.language.as_ref() } else { None }
    }

    fn read(&self) -> Result<Unbuilt<'a>> {
        let Statements { standard, main_class, .. } = &self.facilities.options.statements;
        ensure!(
            self.submission.source().is_some() || (standard.is_none() && main_class.is_none()),
            "--std and --main-class are for a source that orak builds"
        );
        let root = &self.submission.problem.terms().root;
        Ok(match &self.submission.contestant {
            Contestant::Reference => Unbuilt::Reference,
            Contestant::File(path) => Unbuilt::Source(self.read_source(path, self.language())?.into()),
            Contestant::Command(words) => {
                Unbuilt::Command(command_program(&self.facilities.builder, words, root)?.into())
            }
        })
    }

    pub(super) fn read_source(&self, path: &Path, language: Option<&str>) -> Result<Source<'a>> {
        if let Some(package) = self.submission.problem.clone().package() {
            package.keep_tests_from(path)?;
        }
        let terms = self.submission.problem.terms();
        let mut source = read_submission(&self.facilities.builder, path, &terms.root, language)?;
        if let Some(example) = &self.submission.example {
            if terms.prefers_pypy && language.is_none() {
                prefer_pypy(&self.facilities.builder, &mut source);
            }
            if let Some(entry_point) = &example.entry_point {
                source.enter_at(entry_point);
            }
            adapt_own(terms, &mut source)?;
        }
        include_in(terms, path, &mut source)?;
        // A time limit is derived from plain builds, whatever this run is for.
        if self.submission.purpose == Purpose::Timing {
            return Ok(source);
        }
        let Options { sanitize, statements, .. } = &self.facilities.options;
        if *sanitize {
            source.build_as(BuildKind::Sanitized);
        }
        if let Some(standard) = &statements.standard {
            source.choose_standard(standard)?;
        }
        if let Some(class) = &statements.main_class {
            source.choose_class(class)?;
        }
        Ok(source)
    }

    fn build(&self, unbuilt: Unbuilt<'_>, worker: &mut Worker) -> Result<Program, BuildError> {
        let builder = &self.facilities.builder;
        let problem = &self.submission.problem;
        if let Some(defect) = problem.defect().or(self.submission.timing_fault.as_deref()) {
            return Err(anyhow!("{defect}").into());
        }
        match unbuilt {
            Unbuilt::Source(source) => {
                if let Some(most) = problem.terms().code_limit_kib
                    && source.size() > most * 1024
                {
                    let complaint =
                        format!("the source is larger than the package's code limit of {most} KiB");
                    return Err(BuildError::Source(complaint));
                }
                let mut program =
                    builder.build(&source, problem.terms().build_limits, worker.contestant()?)?;
                // It can only read its build. Without a sandbox it could write there, and spoil the cache.
                if problem.terms().forbids_writing
                    && self.facilities.sandbox().is_some_and(|sandbox| sandbox.confined)
                {
                    program.invocation = program.invocation.in_own_folder();
                }
                Ok(program)
            }
            Unbuilt::Command(mut program) => {
                if !problem.terms().included.is_empty() {
                    let warning =
                        "has files to be built with each submission, and they cannot be added to a command";
                    self.facilities.warnings.add(format!("{} {warning}", problem.name()));
                }
                if let Some(name) = self.language() {
                    program.language = Some(builder.languages.named(name)?.clone());
                }
                Ok(*program)
            }
            Unbuilt::Reference => {
                let invocation =
                    problem.reference_solver()?.context("the problem has no reference solver")?;
                Ok(Program { invocation, ..Program::default() })
            }
        }
    }

    fn play_built(
        &self,
        run: &SubmissionRun<'_>,
        mut assignment: Assignment,
        worker: &mut Worker,
    ) -> Result<Outcome> {
        self.warn_of_small_stack(run.limits);
        self.warn_if_unchecked(&run.program);
        if let Some(limit) = orak_exec::host_limit_in_force() {
            self.facilities.warnings.add(format!("{limit} also binds the programs that are judged"));
        }
        let findings = run.play_plan(&assignment, worker)?;
        if let Plan::Stress(..) = self.submission.plan {
            assignment.planned_cases = findings.cases.len();
        }
        let outcome = Outcome::new(assignment, findings);
        check_example(run, &outcome, worker)?;
        Ok(outcome)
    }

    pub(super) fn limits(&self, program: &Program) -> Limits {
        let mut limits = self.submission.problem_limits;
        if let Some(language) = self.allowance(program) {
            if self.submission.problem.terms().has_allowances {
                limits = language.allow(limits);
            }
            limits = language.allow_for_kind(limits);
        }
        if self.submission.purpose == Purpose::Timing {
            return Limits { time_ms: millis(MEASURING_LIMIT.as_secs_f64()), ..limits };
        }
        if let Some(time) = self.facilities.options.time_limit {
            limits.time_ms = millis(time.as_secs_f64());
        }
        limits.memory_mib = self.facilities.options.memory_limit_mib.unwrap_or(limits.memory_mib);
        limits
    }

    fn warn_if_unchecked(&self, program: &Program) {
        if !self.facilities.options.sanitize {
            return;
        }
        let unchecked = match &program.language {
            Some(language) if program.invocation.folder.is_some() => {
                if language.offers(BuildKind::Sanitized) {
                    return;
                }
                &language.title
            }
            _ => "a program that orak does not build",
        };
        self.facilities.warnings.add(format!("--sanitize changes nothing for {unchecked}"));
    }

    fn warn_of_small_stack(&self, limits: Limits) {
        if let Some(hard) = orak_sandbox::hard_stack_limit()
            && hard < limits.memory_bytes().min(USUAL_STACK)
        {
            self.facilities.warnings.add(format!(
                "this host limits the stack to {} MiB (ulimit -Hs), so deep recursion may be RE here and \
                 pass elsewhere",
                hard / MIB
            ));
        }
    }
}

/// The message of a JE, or the error itself if the submission is to get no verdict at all.
fn judge_error(submission: &Submission, error: anyhow::Error) -> Result<String> {
    let is_users_command = matches!(submission.contestant, Contestant::Command(_));
    if error.is::<Interrupted>() || (is_users_command && error.is::<CannotRun>()) {
        return Err(error);
    }
    Ok(format!("{error:#}"))
}
