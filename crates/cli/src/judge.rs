//! Opens the problem that the user names, and hands it to a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use orak_builtin::Builtin;
use orak_judge::problem::{Contestants, Options, Problem};
use orak_judge::session::{self, Debugger, ExportRequest, Session};
use orak_model::Verdict;
use orak_model::results::{Diagnosis, Report};

use crate::catalog::{AllProblems, ProblemChoice, short_judge, supplied};
use crate::plain_flags::refuse_misfits;
use crate::week::Week;

/// Carries out the commands that judge. Each yields one [`Report`], and only one may be under way at a time.
///
/// The running binary must call [`orak_sandbox::serve_if_warden`] first thing in `main`.
pub(crate) struct Judge {
    session: Session,
}

impl Judge {
    /// `strangers` are the paths that hold other people's files. No `orak.toml` is read from inside them.
    pub(crate) fn new(options: Options, strangers: &[PathBuf]) -> Result<Self> {
        Ok(Self { session: Session::new(options, strangers, &AllProblems)? })
    }

    /// Cases done, and cases planned if that can be known. Any thread may ask while a command runs.
    pub(crate) fn progress(&self) -> (usize, Option<usize>) {
        self.session.facilities.progress.read()
    }

    /// How many games are being shrunk.
    pub(crate) fn shrinking(&self) -> usize {
        self.session.facilities.progress.shrinking()
    }

    /// What there is to tell the user since the last call. Any thread may ask while a command runs.
    pub(crate) fn take_announcements(&self) -> Vec<String> {
        self.session.facilities.announcements.take()
    }

    fn open(&self, problem: Option<&ProblemChoice>) -> Result<Option<Arc<dyn Problem>>> {
        refuse_misfits(&self.session.facilities.options, problem)?;
        let Options { statements, generator, test_sets, .. } = &self.session.facilities.options;
        ensure!(
            test_sets.is_empty() || (problem.is_some() && generator.is_none()),
            "--test-set goes with --interactor, or with a folder of the Code Jam archive"
        );
        let mut programs = problem.map(own_programs).unwrap_or_default();
        programs.extend(generator.as_deref());
        programs.extend(self.session.facilities.options.reference.as_deref());
        statements.check_against(&programs)?;
        if problem.is_none() {
            supplied(&self.session.facilities.options).refuse()?;
        }
        problem.map(|problem| problem.open(&self.session.facilities)).transpose()
    }

    /// `orak run`. With no problem, each source's is read from its path, and the reference solvers
    /// take all three.
    pub(crate) fn run(&self, problem: Option<&ProblemChoice>, contestants: &Contestants) -> Result<Report> {
        // Before a package is built and timed.
        contestants.check_readable()?;
        let options = &self.session.facilities.options;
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
        session::run(&self.session, self.open(problem)?, contestants)
    }

    /// `orak run --problems`.
    pub(crate) fn run_week(&self, week: &Week, class: &[PathBuf]) -> Result<Report> {
        let facilities = &self.session.facilities;
        refuse_misfits(&facilities.options, None)?;
        facilities.options.statements.check_against(&[&week.folder])?;
        session::run_week(&self.session, &week.folder, &week.set_problems(facilities), class)
    }

    /// `orak explore`: plays every game up to the size `max_n`.
    pub(crate) fn explore(
        &self,
        problem: &ProblemChoice,
        contestants: &Contestants,
        max_n: usize,
    ) -> Result<Report> {
        self.session.facilities.options.statements.check_against(&own_programs(problem))?;
        session::explore(&self.session, problem.open(&self.session.facilities)?, contestants, max_n)
    }

    /// `orak replay`: referees transcripts, or folders of them, again. With `against`, plays their
    /// cases against live contestants instead. A problem that is not built in must be named.
    pub(crate) fn replay(
        &self,
        paths: &[PathBuf],
        problem: Option<&ProblemChoice>,
        against: Option<&Contestants>,
    ) -> Result<Report> {
        let transcripts = session::find_transcripts(&self.session.facilities, paths)?;
        session::replay(&self.session, transcripts, self.open(problem)?, against)
    }

    /// `orak check`: holds a suite or a package to its expected verdicts.
    pub(crate) fn check(&self, folder: &Path) -> Result<Report> {
        self.session.facilities.options.statements.check_against(&[folder])?;
        session::check(&self.session, folder)
    }

    /// `orak export`, for the short judge at `script`.
    pub(crate) fn export(&self, script: &Path, request: &ExportRequest) -> Result<Report> {
        let facilities = &self.session.facilities;
        let judge = short_judge(script, &facilities.root.at(&request.folder), facilities)?;
        session::export(&self.session, Arc::new(judge), request)
    }

    /// `orak debug`: builds a source for its language's debugger, to be fed the judge's lines of one pass.
    /// `problem` is needed only where the transcript names a batch test in place of holding it.
    pub(crate) fn debug(
        &self,
        transcript: &Path,
        submission: &Path,
        problem: Option<&ProblemChoice>,
        pass: Option<usize>,
    ) -> Result<Debugger> {
        session::debug(&self.session, transcript, submission, self.open(problem)?, pass)
    }

    /// `orak play --against`: runs one contestant, with the lines of our stdin as the judge's side.
    /// The dialogue goes to the listener of the [`Options`], and to the file `save` as a typed one.
    /// Returns the verdict and the message of a program that did not build or end well.
    pub(crate) fn play_by_hand(
        &self,
        contestant: &Contestants,
        save: Option<&Path>,
    ) -> Result<Option<(Verdict, String)>> {
        session::play_by_hand(&self.session.facilities, contestant, save)
    }

    /// The warnings so far, for a command that makes no [`Report`] to hold them.
    pub(crate) fn take_warnings(&self) -> Vec<String> {
        self.session.facilities.warnings.take()
    }

    /// `orak doctor`: the toolchains and the protections that this machine has.
    pub(crate) fn doctor(&self) -> Result<Diagnosis> {
        session::doctor(&self.session.facilities, Builtin::Eggs.limits())
    }
}

/// The files and folders that may hold a problem's own programs.
fn own_programs(problem: &ProblemChoice) -> Vec<&Path> {
    match problem {
        ProblemChoice::Package(path) => vec![path],
        _ => problem.programs().into_iter().map(PathBuf::as_path).collect(),
    }
}
