//! The flags that make a problem out of a judge, an interactor or a generator with no package.

use std::num::NonZeroU8;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use orak_formats::{BareInteractor, Convention, PlainTests, TesterCall, VerdictFlags};
use orak_judge::problem::Options;

use crate::catalog::ProblemChoice;
use crate::plain_flags::PlainFlags;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ProtocolName {
    /// `input tout [answer]`; 0 accepts
    Testlib,
    /// `input answer feedback_dir`; 42 accepts and 43 rejects
    #[value(alias = "icpc")]
    Kattis,
    /// 0 accepts and any other code rejects, as with plain pipe runners too
    #[value(aliases = ["code-jam", "gcj", "plain", "oj"])]
    Codejam,
    /// Code Jam's, with the verdict in a file that is its last argument
    CodejamResult,
    /// A score from 0 to 1 on stdout; a checker gets `input answer output`, a manager two named pipes
    Cms,
    /// `OK` or another word on stdout, then a comment and a percentage
    Sio2,
    /// `AC`, `WA`, or `OK` and a score, as tcframe reads them
    Tlx,
    /// AtCoder's `vis input output`, which prints `Score = N`
    Scorer,
    /// It starts the solution itself, as testing_tool.py and AtCoder's testers do
    Tester,
    /// A tester that is called as `-f INPUT COMMAND`
    TesterF,
    /// A tester that is called as `INPUT COMMAND`
    TesterFile,
    /// A tester that is called as `COMMAND < INPUT`
    TesterStdin,
}

impl From<ProtocolName> for Convention {
    fn from(name: ProtocolName) -> Self {
        let tester = |call| Self::Tester { call: Some(call), gives_score: false };
        match name {
            ProtocolName::Testlib => Self::Testlib,
            ProtocolName::Kattis => Self::Kattis,
            ProtocolName::Codejam => Self::CodeJam,
            ProtocolName::CodejamResult => Self::ResultFile,
            ProtocolName::Cms => Self::Cms,
            ProtocolName::Sio2 => Self::Sio2,
            ProtocolName::Tlx => Self::Tlx,
            ProtocolName::Scorer => Self::Scorer,
            ProtocolName::Tester => Self::TESTER,
            ProtocolName::TesterF => tester(TesterCall::FileFlag),
            ProtocolName::TesterFile => tester(TesterCall::FileFirst),
            ProtocolName::TesterStdin => tester(TesterCall::Stdin),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Your own judge or interactor")]
pub(crate) struct InteractorFlags {
    /// A short judge whose random draws orak makes, in place of PROBLEM
    #[arg(long, value_name = "FILE", conflicts_with = "interactor")]
    judge: Option<PathBuf>,
    /// A program that prints fresh tests, in place of the problem's own
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The solution that gives the answers, for --generator or for inputs that have none
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Build each submission with this source, and with the headers beside it
    #[arg(long, value_name = "FILE")]
    grader: Vec<PathBuf>,
    /// A lower score is better
    #[arg(long)]
    minimize: bool,
    /// Judge against this interactor, in place of PROBLEM
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// Its tests, in a folder or a zip. With no --interactor, inputs and answers in place of PROBLEM
    #[arg(long, value_name = "DIR", conflicts_with = "judge")]
    tests: Option<PathBuf>,
    /// A case that is this one argument, for a Code Jam tool or a folder of its archive
    #[arg(long, value_name = "ARG", conflicts_with = "judge", value_delimiter = ',')]
    test_set: Vec<String>,
    /// A checker to run afterwards, called as `input output answer`
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Its convention, in place of the one that its behaviour shows
    #[arg(long, value_enum)]
    protocol: Option<ProtocolName>,
    /// Exit code 0 accepts only if its own output matches this
    #[arg(long, value_name = "REGEX")]
    accept_if: Option<String>,
    /// Believe it even if it accepts a silent contestant and one that prints junk
    #[arg(long)]
    no_controls: bool,
    /// Its language, if its extension does not show it
    #[arg(long, value_name = "NAME")]
    interactor_lang: Option<String>,
    /// Run the submission up to N times on each test, as a multi-pass problem does
    #[arg(long, value_name = "N")]
    passes: Option<NonZeroU8>,
    #[command(flatten)]
    plain: PlainFlags,
}

impl InteractorFlags {
    /// Refuses a flag that has no program to apply to. clap drops a requirement that conflicts with another flag.
    fn refuse_misfits(&self, is_named: bool) -> Result<()> {
        let has_interactor = self.interactor.is_some();
        let has_program = has_interactor || self.checker.is_some();
        let has_grader = !self.grader.is_empty();
        let with_program = "--interactor, or with --tests and --checker";
        for (flag, is_given, applies, place) in [
            (
                "--checker",
                self.checker.is_some(),
                has_interactor || self.tests.is_some() || !is_named,
                "--interactor or --tests",
            ),
            ("--protocol", self.protocol.is_some(), has_program, with_program),
            (
                "--accept-if",
                self.accept_if.is_some(),
                has_program || has_grader,
                "--interactor, --checker or --grader",
            ),
            ("--no-controls", self.no_controls, has_program || self.accept_if.is_some(), with_program),
            ("--interactor-lang", self.interactor_lang.is_some(), has_interactor, "--interactor"),
            ("--passes", self.passes.is_some(), has_interactor, "--interactor"),
        ] {
            ensure!(!is_given || applies, "{flag} does not apply here: it goes with {place}");
        }
        Ok(())
    }

    /// Returns the problem that the command line names, by `named` or by these flags. The flags that any problem
    /// may take go into `options`.
    pub(crate) fn apply(
        self,
        named: Option<ProblemChoice>,
        options: &mut Options,
    ) -> Result<Option<ProblemChoice>> {
        options.generator.clone_from(&self.generator);
        options.reference.clone_from(&self.reference);
        options.graders.clone_from(&self.grader);
        options.minimize = self.minimize;
        if self.interactor.is_none() {
            options.test_sets.clone_from(&self.test_set);
        }
        let rules = self.plain.rules();
        let is_named = named.is_some() || self.judge.is_some();
        self.refuse_misfits(is_named)?;
        ensure!(
            self.reference.is_none() || self.accept_if.is_none() || self.checker.is_some(),
            "--reference does not apply here: with --accept-if, nothing reads an answer"
        );
        let own = self.own_problem(is_named);
        ensure!(
            named.is_none() || own.is_none(),
            "--judge, --interactor or --tests stands in place of PROBLEM; give only one of them"
        );
        let mut problem = named.or(own);
        if let Some(ProblemChoice::PlainTests(plain)) = &mut problem {
            if let Some(flag) = rules.comparison_words().first() {
                let compares = plain.checker.is_none() && plain.verdicts.accept_if.is_none();
                ensure!(compares, "{flag} does not apply here: --checker or --accept-if decides");
            }
            plain.rules = rules.or(plain.rules.clone());
        } else if let Some(flag) = rules.words().first() {
            bail!("{flag} does not apply here: it goes with plain tests");
        }
        Ok(problem)
    }

    fn own_problem(self, is_named: bool) -> Option<ProblemChoice> {
        if let Some(script) = self.judge {
            return Some(ProblemChoice::Judge(script));
        }
        let verdicts = VerdictFlags {
            convention: self.protocol.map(Into::into),
            accept_if: self.accept_if,
            no_controls: self.no_controls,
        };
        let Some(interactor) = self.interactor else {
            // Then the tests come from --generator or --input.
            let implies_plain = self.reference.is_some()
                || self.checker.is_some()
                || !self.grader.is_empty()
                || !self.plain.rules().words().is_empty();
            if self.tests.is_none() && (is_named || !implies_plain) {
                return None;
            }
            let plain =
                PlainTests { folder: self.tests, checker: self.checker, verdicts, ..PlainTests::default() };
            return Some(ProblemChoice::PlainTests(plain));
        };
        Some(ProblemChoice::Interactor(BareInteractor {
            interactor,
            tests: self.tests,
            test_sets: self.test_set,
            checker: self.checker,
            verdicts,
            language: self.interactor_lang,
            passes: self.passes,
        }))
    }
}
