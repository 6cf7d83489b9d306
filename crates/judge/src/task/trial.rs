//! The trial of a judge that comes with no package: its behaviour towards the controls shows which
//! convention it follows, and whether its exit code of 0 can be believed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use orak_build::Program;
use orak_exec::Worker;
use orak_files::{read_at_most, shown};
use orak_formats::convention::{Basis, Finding, JudgeRole};
use orak_formats::{Convention, Test, TesterCall, Trial};
use orak_model::text::excerpt;
use orak_model::transcript::Pass;
use orak_model::{Guess, Opinion};

use super::TaskRunner;
use super::controls::{Control, Showing, pass_of, play_controls};
use super::fresh::test_folder;
use super::test_case::{LARGEST_TEST_MIB, TestCase};
use super::validator::Validator;
use crate::problem::{Attempt, Facilities};

/// An interactor that is called as a tester may read the end of its input for ever.
const TIME_AS_TESTER: Duration = Duration::from_secs(3);

struct TrialRunner<'a> {
    runner: &'a Arc<TaskRunner>,
    judge: &'a Validator,
    facilities: &'a Facilities,
    worker: &'a mut Worker,
}

impl TaskRunner {
    /// Holds the judge's trial on the task's own tests, if it needs one.
    pub fn try_judge(self: &Arc<Self>, facilities: &Facilities) -> Result<()> {
        if !self.awaits_trial() {
            return Ok(());
        }
        facilities.workers.at_one(|worker| self.hold_trial(&self.task.tests.all_tests(), facilities, worker))
    }

    pub(super) fn awaits_trial(&self) -> bool {
        let awaits = |judge: &Validator| judge.source.trial.is_some() && judge.settled.get().is_none();
        self.defect.is_none() && self.validator.as_ref().is_some_and(awaits)
    }

    /// Holds the trial on the first, the last and a middle one of `tests`, since a single test may accept any output.
    pub(super) fn hold_trial(
        self: &Arc<Self>,
        tests: &[&Arc<Test>],
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<()> {
        let Some(judge) = &self.validator else { return Ok(()) };
        let (Some(trial), Some(last)) = (&judge.source.trial, tests.len().checked_sub(1)) else {
            return Ok(());
        };
        let mut places = vec![0, tests.len() / 2, last];
        places.dedup();
        let made: Vec<_> =
            places.into_iter().map(|place| self.made(tests[place], worker)).collect::<Result<_>>()?;
        let first = &made[0].test;
        let mut trial_runner = TrialRunner { runner: self, judge, facilities, worker };
        let convention = trial_runner.find_convention(trial, first)?;
        let convention = trial_runner.find_scoring(convention, first)?;
        if trial.has_controls && convention != Convention::Kattis {
            trial_runner.require_rejection(convention, made.iter().map(|made| &made.test))?;
        }
        judge.settled.get_or_init(|| convention);
        Ok(())
    }

    /// The way in which a testing tool is told its test, or else why none works.
    pub(super) fn find_tester_call(
        self: &Arc<Self>,
        tool: &Validator,
        test: &Arc<Test>,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Result<Convention, String>> {
        let mut trial_runner = TrialRunner { runner: self, judge: tool, facilities, worker };
        let mut first_words = None;
        for call in [TesterCall::FileFlag, TesterCall::FileFirst, TesterCall::Stdin] {
            let candidate = Convention::Tester { call: Some(call), gives_score: false };
            let findings = trial_runner.try_as(candidate, test)?;
            if sign_of(candidate, tool.role, &findings).is_some() {
                return Ok(Ok(candidate));
            }
            first_words = first_words.or(findings.into_iter().next().map(|finding| finding.said));
        }
        Ok(Err(format!(
            "it starts no solution on `{}` when called with `-f INPUT COMMAND`, `INPUT COMMAND` or `COMMAND < INPUT`{}",
            test.name,
            quoted("Called in the first way, it printed", &first_words.unwrap_or_default())
        )))
    }
}

impl TrialRunner<'_> {
    fn play(
        &mut self,
        convention: Convention,
        test: &Arc<Test>,
        pass: Pass,
        time: Option<Duration>,
    ) -> Result<Finding> {
        let task = &self.runner.task;
        let nobody = Program::default();
        let mut attempt = Attempt::new(self.worker, &nobody, task.terms.limits_with_time(1000));
        attempt.judge_time_limit = self.facilities.options.interactor_time_limit.or(time);
        let passes = vec![pass; task.most_passes];
        let case = TestCase::new(self.runner.clone(), test.clone());
        let judged = case.judge_with(&self.judge.as_if(convention), &mut attempt, Some(&passes))?;
        judged.finding.context("the judge was not run")
    }

    fn find_convention(&mut self, trial: &Trial, test: &Arc<Test>) -> Result<Convention> {
        if let [only] = trial.candidates[..] {
            return Ok(only);
        }
        let mut has_only_crashed = false;
        let mut last_words = String::new();
        // Only through named pipes can a tester start the solution.
        let has_named_pipes = self.worker.validator()?.abilities().has_named_pipes;
        for &candidate in
            trial.candidates.iter().filter(|candidate| has_named_pipes || !candidate.is_tester())
        {
            let findings = self.try_as(candidate, test)?;
            if let Some(evidence) = sign_of(candidate, self.judge.role, &findings) {
                return Ok(self.guessed(candidate, evidence, trial));
            }
            if candidate == Convention::Kattis {
                has_only_crashed = findings.iter().all(|finding| finding.basis == Basis::Crash);
            } else if candidate.is_testlib() {
                last_words = findings.into_iter().next().map(|finding| finding.said).unwrap_or_default();
            }
        }
        match trial.fallback {
            Some(fallback) => Ok(self.guessed(fallback, "it showed no sign of another", trial)),
            // If this guess is wrong, the judge's exit code will mean nothing, and give no verdict.
            None if has_only_crashed => {
                Ok(self.guessed(Convention::Kattis, "it crashed on every control", trial))
            }
            None => bail!(
                "cannot tell which convention {} follows: set --protocol to testlib, kattis, codejam, cms, sio2, \
                 tlx or tester{}",
                self.judge.name,
                quoted("Called as by testlib, it printed", &last_words)
            ),
        }
    }

    /// Plays controls until one shows the convention, or shows that it is another.
    fn try_as(&mut self, candidate: Convention, test: &Arc<Test>) -> Result<Vec<Finding>> {
        let folder = test_folder()?;
        let copy = Arc::new(copied(test, folder.path())?);
        let mut passes: Vec<Pass> = Control::ALL.map(Control::pass).into();
        if let Some(answer) = &test.answer
            && self.judge.role == JudgeRole::Checker
        {
            passes.push(pass_of(&read_at_most(answer, LARGEST_TEST_MIB)?));
        }
        let time = candidate.is_tester().then_some(TIME_AS_TESTER);
        let mut findings = Vec::new();
        for pass in passes {
            let finding = self.play(candidate, &copy, pass, time)?;
            let is_final =
                candidate.is_tester() || matches!(finding.basis, Basis::Statement | Basis::Nothing);
            findings.push(finding);
            if is_final {
                break;
            }
        }
        Ok(findings)
    }

    /// The usual convention of a checker and of a Code Jam tool is no news, and is not reported.
    fn guessed(&self, convention: Convention, evidence: &str, trial: &Trial) -> Convention {
        if trial.fallback != Some(convention) {
            self.facilities.builder.guesses.add(Guess {
                about: self.judge.name.clone(),
                guess: format!("its protocol is {}", convention.name()),
                evidence: evidence.into(),
                flag: "--protocol".into(),
            });
        }
        convention
    }

    /// Finds out whether a tester gives scores. One that scores a control must later print a score to accept.
    fn find_scoring(&mut self, convention: Convention, test: &Arc<Test>) -> Result<Convention> {
        let Convention::Tester { call, .. } = convention else { return Ok(convention) };
        for control in &Control::ALL[..3] {
            let finding = self.play(convention, test, control.pass(), None)?;
            if finding.award.is_some() || finding.basis == Basis::Nothing {
                return Ok(Convention::Tester { call, gives_score: finding.award.is_some() });
            }
        }
        Ok(convention)
    }

    fn require_rejection<'t>(
        &mut self,
        convention: Convention,
        tests: impl Iterator<Item = &'t Arc<Test>>,
    ) -> Result<()> {
        let mut refusal = None;
        for test in tests {
            match play_controls(|control| self.play(convention, test, control.pass(), None))? {
                Showing::Rejects => return Ok(()),
                Showing::AcceptsNone if refusal.is_none() => return Ok(()),
                Showing::AcceptsNone => {}
                Showing::Accepts(control, finding) => {
                    refusal.get_or_insert_with(|| self.refusal(convention, test, control, &finding));
                }
            }
        }
        refusal.map_or(Ok(()), |refusal| bail!(refusal))
    }

    fn refusal(&self, convention: Convention, test: &Test, control: Control, finding: &Finding) -> String {
        let role = self.judge.role;
        let mut text = format!(
            "no verdict: the {} {} does not reject a contestant that {} (test `{}`, {} protocol), so its exit \
             code of 0 proves nothing",
            role.name(),
            self.judge.name,
            control.conduct(),
            test.name,
            convention.name()
        );
        if let Opinion::Fault(fault) = &finding.opinion {
            text += &format!("\n{fault}");
        }
        text += &quoted("It printed", &finding.said);
        let others = if role == JudgeRole::Checker {
            "kattis, cms, sio2, tlx or scorer"
        } else {
            "cms, sio2, tlx or tester"
        };
        text += &format!(
            "\nOne of these may help:\n  --protocol NAME    if it follows another convention, such as {others}"
        );
        if role == JudgeRole::Interactor && convention.is_testlib() && self.runner.checker.is_none() {
            text += "\n  --checker FILE     if it leaves the decision to a checker";
        }
        text + "\n  --accept-if REGEX  if it gives its verdict in words of its own\n  \
                --no-controls      if it is right to accept this"
    }
}

/// What in its behaviour only a program of this convention would do.
fn sign_of(candidate: Convention, role: JudgeRole, findings: &[Finding]) -> Option<&'static str> {
    let last = findings.last()?;
    if candidate.is_tester() {
        return (last.basis != Basis::Nothing).then_some("it starts the command that it is given");
    }
    if last.basis == Basis::Statement {
        return Some(match candidate {
            Convention::Kattis => "it exits with 42 or 43",
            Convention::ResultFile => "it writes a result file",
            Convention::Tlx => "it prints `WA` first on stderr when given junk",
            _ => "it exits with a code that rejects when given junk",
        });
    }
    let crashes_differ = findings.iter().all(|own| own.basis == Basis::Crash)
        && findings.iter().any(|own| own.said != last.said);
    let reads_stdin = candidate == Convention::Kattis && role == JudgeRole::Checker && crashes_differ;
    reads_stdin.then_some("it reads the output from its stdin")
}

/// The test with copies of its files, since a program that is called in the wrong way may write to them.
fn copied(test: &Test, folder: &Path) -> Result<Test> {
    let copy = |file: &Option<PathBuf>, name: &str| -> Result<Option<PathBuf>> {
        let Some(file) = file else { return Ok(None) };
        let mut original = File::open(file).with_context(|| format!("cannot read {}", shown(file)))?;
        io::copy(&mut original, &mut File::create(folder.join(name))?)?;
        Ok(Some(folder.join(name)))
    };
    Ok(Test { input: copy(&test.input, "test.in")?, answer: copy(&test.answer, "test.ans")?, ..test.clone() })
}

fn quoted(introduction: &str, said: &str) -> String {
    if said.trim().is_empty() {
        return format!("\n{introduction} nothing.");
    }
    format!("\n{introduction}:\n{}", excerpt(said, 2, 8))
}
