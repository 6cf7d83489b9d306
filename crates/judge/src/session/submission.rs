//! One submission to one problem: from its source to its outcome.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use orak_build::{BuildError, BuildKind, Program, Recipe, Source};
use orak_exec::interrupt::Interrupted;
use orak_exec::{CannotRun, Worker};
use orak_files::{fingerprint, name_of};
use orak_formats::Example;
use orak_model::results::{Assignment, Expectation, Findings, Outcome, Rule};
use orak_model::text::{printable, shell_word};
use orak_model::{LARGEST_SOURCE_MIB, Limits, MIB, Verdict, millis};

use super::Session;
use super::play::SubmissionRun;
use super::time_limit::{MEASURING_LIMIT, TimedProblem};
use crate::problem::{Contestant, Options, Plan, Problem, Statements, adapt_own, include_in};

/// The stack that contest programs may count on.
const USUAL_STACK: u64 = 128 * MIB;

/// Why a submission is being played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Judging,
    /// Its cases are transcripts, all of which are to be played.
    Replaying,
    /// To derive a time limit: all cases, under a generous limit, with nothing saved or shown.
    Timing,
}

pub(super) struct Submission {
    pub(super) problem: Arc<dyn Problem>,
    problem_limits: Limits,
    /// Why the problem has no time limit, if it has none.
    timing_fault: Option<String>,
    pub(super) contestant: Contestant,
    /// As reports call it.
    pub(super) name: String,
    pub(super) plan: Plan,
    pub(super) purpose: Purpose,
    pub(super) expectation: Option<Expectation>,
    /// Set for one of the problem's own submissions.
    pub(super) example: Option<Example>,
    identity: OnceLock<String>,
    source_digest: OnceLock<Option<String>>,
}

impl Submission {
    pub(super) fn new(timed: &TimedProblem, contestant: Contestant, plan: &Plan) -> Self {
        let name = match &contestant {
            Contestant::Reference => "reference".into(),
            Contestant::File(path) => timed.problem.terms().root.shown(path),
            Contestant::Command(words) => words.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        };
        Self {
            problem: timed.problem.clone(),
            problem_limits: timed.limits,
            timing_fault: timed.fault.clone(),
            contestant,
            name,
            plan: plan.clone(),
            purpose: Purpose::Judging,
            expectation: None,
            example: None,
            identity: OnceLock::new(),
            source_digest: OnceLock::new(),
        }
    }

    /// It is held to the example's expectation only if the caller sets that too.
    pub(super) fn of_example(timed: &TimedProblem, example: &Example, plan: &Plan) -> Self {
        Self {
            example: Some(example.clone()),
            ..Self::new(timed, Contestant::File(example.path.clone()), plan)
        }
    }

    pub(super) fn is_reference(&self) -> bool {
        matches!(self.contestant, Contestant::Reference)
    }

    /// The language that its problem states for it.
    pub(super) fn stated_language(&self) -> Option<&str> {
        self.example.as_ref()?.language.as_deref()
    }

    /// A hash of its name and its source.
    pub(super) fn identity(&self) -> &str {
        self.identity.get_or_init(|| {
            let root = &self.problem.terms().root;
            let files = match &self.contestant {
                Contestant::File(path) if path.is_dir() => root.walk(path).unwrap_or_default(),
                Contestant::File(path) => vec![path.clone()],
                _ => Vec::new(),
            };
            let contents = files
                .iter()
                .filter(|file| file.is_file())
                .filter_map(|file| root.read_at_most(file, LARGEST_SOURCE_MIB).ok());
            fingerprint(contents.chain([self.name.clone().into_bytes()]))
        })
    }

    /// A hash of its source alone. `None` for a contestant whose source we do not see.
    pub(super) fn source_digest(&self) -> Option<&str> {
        let digest = self.source_digest.get_or_init(|| match &self.contestant {
            Contestant::File(path) if path.is_file() || path.is_dir() => {
                self.problem.terms().root.fingerprint_of_contents(path).ok()
            }
            _ => None,
        });
        digest.as_deref()
    }

    /// A short name for the folder of its transcripts.
    pub(super) fn file_name(&self) -> String {
        match &self.contestant {
            Contestant::Reference => self.name.clone(),
            Contestant::File(path) => name_of(path),
            Contestant::Command(_) => "command".into(),
        }
    }
}

/// A contestant whose files have been read, but not built.
enum Unbuilt<'a> {
    Reference,
    Source(Source<'a>),
    Command(Box<Program>),
}

/// A contestant that can be started.
struct Built {
    program: Program,
    /// The language whose allowance it gets.
    allowance: Option<Recipe>,
}

impl Session {
    /// `Err` means no verdict, for a reason that the user must put right.
    pub(super) fn judge(&self, submission: &Submission, worker: &mut Worker) -> Result<Outcome> {
        let unbuilt = self.read(submission)?;
        let mut assignment = self.assignment(submission);
        let (verdict, message) = match self.build(submission, unbuilt, worker) {
            Ok(mut built) => {
                built.program.invocation.ignores_crash_reports =
                    self.options().statements.ignores_crash_reports;
                assignment.language = built.allowance.as_ref().map(|recipe| recipe.name.clone());
                let limits = self.limits(submission, built.allowance.as_ref());
                assignment.limits = Some(limits);
                match self.play_built(submission, &built.program, limits, assignment.clone(), worker) {
                    Ok(outcome) => return self.unless_toolchain_is_broken(outcome, &built, worker),
                    Err(error) => (Verdict::Je, judge_error(submission, error)?),
                }
            }
            Err(BuildError::Source(complaint)) => (Verdict::Ce, self.with_build_hint(complaint, submission)),
            Err(BuildError::Toolchain(reason)) => return Err(anyhow!(reason)),
            Err(BuildError::Other(error)) => (Verdict::Je, judge_error(submission, error)?),
        };
        if verdict == Verdict::Je {
            worker.reset();
        }
        self.facilities.progress.advance(submission.plan.share(self.options().shard));
        // No choice of cases would have changed this verdict.
        assignment.is_narrowed = false;
        Ok(Outcome::new(assignment, Findings::unplayed(verdict, printable(message))))
    }

    /// A runtime that cannot start crashes in every case, and that is not the submission's fault.
    fn unless_toolchain_is_broken(
        &self,
        outcome: Outcome,
        built: &Built,
        worker: &mut Worker,
    ) -> Result<Outcome> {
        let always_crashed =
            outcome.verdict == Verdict::Re && outcome.cases.iter().all(|case| case.verdict == Verdict::Re);
        if let Some(recipe) =
            built.program.language.as_ref().filter(|_| built.program.invocation.folder.is_some())
            && always_crashed
            && let Err(BuildError::Toolchain(reason)) =
                self.facilities.builder.try_toolchain(recipe, worker.contestant()?)
        {
            return Err(anyhow!(reason));
        }
        Ok(outcome)
    }

    fn assignment(&self, submission: &Submission) -> Assignment {
        let options = self.options();
        let plain =
            Assignment::new(submission.problem.name(), &submission.name, submission.expectation.clone());
        Assignment {
            planned_cases: submission.plan.share(None),
            keep_going: options.keep_going
                || plain.rules.iter().any(Rule::needs_every_case)
                || submission.purpose != Purpose::Judging,
            is_narrowed: options.selection.is_narrowed(),
            is_shard: options.shard.is_some(),
            ..plain
        }
    }

    pub(super) fn language_of<'a>(&'a self, submission: &'a Submission) -> Option<&'a str> {
        let asked_for = self.options().language.as_deref().filter(|_| submission.purpose != Purpose::Timing);
        asked_for.or(submission.stated_language())
    }

    fn read(&self, submission: &Submission) -> Result<Unbuilt<'_>> {
        let Statements { standard, main_class, .. } = &self.options().statements;
        ensure!(
            matches!(submission.contestant, Contestant::File(_))
                || (standard.is_none() && main_class.is_none()),
            "--std and --main-class are for a source that orak builds"
        );
        Ok(match &submission.contestant {
            Contestant::Reference => Unbuilt::Reference,
            Contestant::File(path) => {
                Unbuilt::Source(self.read_source(submission, path, self.language_of(submission))?)
            }
            Contestant::Command(words) => Unbuilt::Command(
                self.facilities.builder.command(words, &submission.problem.terms().root)?.into(),
            ),
        })
    }

    pub(super) fn read_source(
        &self,
        submission: &Submission,
        path: &Path,
        language: Option<&str>,
    ) -> Result<Source<'_>> {
        submission.problem.keep_tests_from(path)?;
        let mut source =
            self.facilities.builder.read_submission(path, &submission.problem.terms().root, language)?;
        if let Some(example) = &submission.example {
            if submission.problem.terms().prefers_pypy && language.is_none() {
                self.facilities.builder.prefer_pypy(&mut source);
            }
            if let Some(entry_point) = &example.entry_point {
                source.enter_at(entry_point);
            }
            adapt_own(submission.problem.terms(), &mut source)?;
        }
        include_in(submission.problem.terms(), &mut source)?;
        // A time limit is derived from plain builds, whatever this run is for.
        if submission.purpose == Purpose::Timing {
            return Ok(source);
        }
        let Options { sanitize, statements, .. } = self.options();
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

    fn build(
        &self,
        submission: &Submission,
        unbuilt: Unbuilt<'_>,
        worker: &mut Worker,
    ) -> Result<Built, BuildError> {
        let (builder, problem) = (&self.facilities.builder, &submission.problem);
        if let Some(defect) = problem.defect().or(submission.timing_fault.as_deref()) {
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
                Ok(Built { allowance: program.language.clone(), program })
            }
            Unbuilt::Command(mut program) => {
                if !problem.terms().included.is_empty() {
                    let warning =
                        "has files to be built with each submission, and they cannot be added to a command";
                    self.facilities.warnings.add(format!("{} {warning}", problem.name()));
                }
                let mut allowance = None;
                if let Some(name) = self.language_of(submission) {
                    allowance = Some(builder.languages.named(name)?.clone());
                    program.language.clone_from(&allowance);
                }
                Ok(Built { program: *program, allowance })
            }
            Unbuilt::Reference => {
                let invocation =
                    problem.reference_solver()?.context("the problem has no reference solver")?;
                Ok(Built { program: Program { invocation, ..Program::default() }, allowance: None })
            }
        }
    }

    fn play_built(
        &self,
        submission: &Submission,
        program: &Program,
        limits: Limits,
        mut assignment: Assignment,
        worker: &mut Worker,
    ) -> Result<Outcome> {
        self.warn_of_small_stack(limits);
        self.warn_if_unchecked(program);
        if let Some(limit) = orak_exec::host_limit_in_force() {
            self.facilities.warnings.add(format!("{limit} also binds the programs that are judged"));
        }
        let run = SubmissionRun::new(self, submission, program, limits);
        let findings = run.play_plan(&assignment, worker)?;
        if let Plan::Stress(..) = submission.plan {
            assignment.planned_cases = findings.cases.len();
        }
        let outcome = Outcome::new(assignment, findings);
        run.warn_of_near_misses(&outcome, worker)?;
        Ok(outcome)
    }

    pub(super) fn limits(&self, submission: &Submission, language: Option<&Recipe>) -> Limits {
        let mut limits = submission.problem_limits;
        if let Some(language) = language
            && submission.problem.terms().has_allowances
        {
            limits = language.allow(limits);
        }
        limits = language.map_or(limits, |language| language.allow_for_kind(limits));
        if submission.purpose == Purpose::Timing {
            return Limits { time_ms: millis(MEASURING_LIMIT.as_secs_f64()), ..limits };
        }
        if let Some(time) = self.options().time_limit {
            limits.time_ms = millis(time.as_secs_f64());
        }
        limits.memory_mib = self.options().memory_limit_mib.unwrap_or(limits.memory_mib);
        limits
    }

    fn warn_if_unchecked(&self, program: &Program) {
        if !self.options().sanitize {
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
