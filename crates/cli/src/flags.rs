//! The groups of flags that commands share, and the options that they stand for.

use std::num::NonZeroU8;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use orak_build::PythonVersion;
use orak_builtin::eggs::EggSelection;
use orak_formats::{BareInteractor, Convention, PlainTests, TesterCall, VerdictFlags};
use orak_judge::problem::{Options, Selection, Statements};
use orak_model::results::Shard;

use crate::catalog::ProblemChoice;
use crate::output::LiveDialogue;
use crate::plain_flags::PlainFlags;

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 1000000")
}

pub(crate) fn count_up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub(crate) struct CaseFlags {
    /// Play only games with this many baskets
    #[arg(long, value_delimiter = ',')]
    n: Vec<usize>,
    /// Play only this opponent; `orak problems 28697` lists them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    opponent: Vec<String>,
    /// Play K of each game; with --judge or --generator, K games [default: 1000]
    #[arg(long, value_name = "K", value_parser = count_up_to(1_000_000))]
    games: Option<usize>,
    /// Play one game with these moves for Jooyoung, such as 2,5,orakGo
    #[arg(long, value_delimiter = ',', requires = "n", conflicts_with_all = ["opponent", "games", "stress"])]
    moves: Option<Vec<String>>,
    /// Play one input of your own, in place of the tests
    #[arg(long, value_name = "FILE", conflicts_with_all = ["n", "opponent", "games", "stress"])]
    input: Option<PathBuf>,
    /// Draw fresh cases until one fails or the time is up
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["games", "shard", "case"])]
    stress: Option<Duration>,
    /// Make every draw of a judge or generator plain random, for a statement that promises random tests
    #[arg(long)]
    uniform: bool,
}

impl CaseFlags {
    pub(crate) fn apply(self, options: &mut Options) {
        let Self { n: sizes, opponent: opponents, games, moves, input, stress, uniform } = self;
        let eggs = EggSelection { sizes, opponents, moves };
        let own = (eggs != EggSelection::default()).then(|| Arc::new(eggs) as _);
        options.selection = Selection { own, games, input, stress, uniform, ..options.selection.clone() };
    }
}

#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub(crate) struct SuiteFlags {
    /// Only the cases with these names
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
    /// Only part I of N, from 1; `orak merge` joins the reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl SuiteFlags {
    pub(crate) fn apply(self, options: &mut Options) {
        (options.selection.case_globs, options.shard) = (self.case, self.shard);
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Args)]
pub(crate) struct SetupFlags {
    /// Confine builds and contestants [default: on, or as your own orak.toml says]
    #[arg(long, value_enum)]
    sandbox: Option<Switch>,
    /// Language recipes to use in place of ./orak.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Follow links that lead to this file or folder, without opening it to submissions
    #[arg(long, value_name = "PATH")]
    trust_link: Vec<PathBuf>,
}

impl SetupFlags {
    pub(crate) fn options(self) -> Options {
        Options {
            no_sandbox: self
                .sandbox
                .map_or_else(orak_build::user_turns_sandbox_off, |stated| stated == Switch::Off),
            config: self.config,
            trust_link: self.trust_link,
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum PythonName {
    #[value(name = "2")]
    Two,
    #[value(name = "3")]
    Three,
}

#[derive(Args)]
#[command(next_help_heading = "In place of a guess")]
struct StatementFlags {
    /// Build submissions with this standard, edition or mode alone, such as c++17
    #[arg(long = "std", value_name = "NAME")]
    standard: Option<String>,
    /// The class of a Java or Kotlin submission to start
    #[arg(long, value_name = "NAME")]
    main_class: Option<String>,
    /// The version of the problem's own `.py` programs, where they name none
    #[arg(long, value_enum, value_name = "VERSION")]
    problem_python: Option<PythonName>,
    /// Go by a program's exit status alone, whatever its runtime prints as it dies
    #[arg(long)]
    no_crash_reports: bool,
}

impl From<StatementFlags> for Statements {
    fn from(flags: StatementFlags) -> Self {
        Self {
            standard: flags.standard,
            main_class: flags.main_class,
            problems_python: flags.problem_python.map(|name| match name {
                PythonName::Two => PythonVersion::Two,
                PythonName::Three => PythonVersion::Three,
            }),
            ignores_crash_reports: flags.no_crash_reports,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunFlags {
    /// The same seed and contestant give the same games
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Cases to run at once [default: the cores that we may use]
    #[arg(long, short, value_name = "J", value_parser = count_up_to(1024))]
    jobs: Option<usize>,
    /// Run every case, also after one has failed
    #[arg(long)]
    keep_going: bool,
    /// Replace the CPU time limit; no language allowance is added
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Replace the memory limit; no language allowance is added
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 22))]
    memory_limit: Option<u64>,
    /// An interactor's or validator's own time for one case [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    interactor_time_limit: Option<Duration>,
    /// Override the language; a command gets a language's allowance only this way
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Save every transcript here; without this, failing ones go to .orak/failures/
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Report the first failure as found
    #[arg(long)]
    no_shrink: bool,
    /// Build C, C++, Rust and Go with their run-time checks, under limits to suit
    #[arg(long)]
    sanitize: bool,
    /// Let builds and contestants read this file or folder too
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// Show each dialogue live on stderr, one case at a time
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    setup: SetupFlags,
    #[command(flatten)]
    statements: StatementFlags,
    #[command(flatten)]
    omitted: OmittedFlags,
}

impl RunFlags {
    pub(crate) fn options(self) -> Options {
        let mut options = Options {
            seed: self.seed,
            jobs: if self.verbose { Some(1) } else { self.jobs },
            keep_going: self.keep_going,
            time_limit: self.time_limit,
            memory_limit_mib: self.memory_limit,
            interactor_time_limit: self.interactor_time_limit,
            language: self.lang,
            record: self.record,
            no_shrink: self.no_shrink,
            sanitize: self.sanitize,
            allow_read: self.allow_read,
            listener: self.verbose.then(|| Box::new(LiveDialogue) as _),
            statements: self.statements.into(),
            ..self.setup.options()
        };
        self.omitted.apply(&mut options);
        options
    }
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum UserIoName {
    StdIo,
    FifoIo,
}

#[derive(Args)]
#[command(next_help_heading = "What an IOI-style communication task omits")]
pub(crate) struct OmittedFlags {
    /// How many processes of a solution talk to the manager of a CMS export
    #[arg(long, value_name = "N", value_parser = count_up_to(32))]
    processes: Option<usize>,
    /// Whether a stub uses stdin and stdout, or the named pipes in its arguments
    #[arg(long, value_enum, value_name = "WAY")]
    user_io: Option<UserIoName>,
}

impl OmittedFlags {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.processes = self.processes;
        options.uses_named_pipes = self.user_io.map(|name| matches!(name, UserIoName::FifoIo));
    }
}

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
    /// Adds the flags that are about a problem that is named in another way.
    pub(crate) fn apply(&self, options: &mut Options) {
        options.generator.clone_from(&self.generator);
        options.reference.clone_from(&self.reference);
        options.graders.clone_from(&self.grader);
        options.minimize = self.minimize;
        if self.interactor.is_none() {
            options.test_sets.clone_from(&self.test_set);
        }
    }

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

    /// The problem that the command line names, by `named` or by these flags.
    pub(crate) fn problem(self, named: Option<ProblemChoice>) -> Result<Option<ProblemChoice>> {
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

#[derive(Args, Default)]
#[command(next_help_heading = "Reports (`-` is stdout)")]
pub(crate) struct ReportFlags {
    /// Write the JSON report
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// Write one self-contained page: the scoreboard, each test and each failure
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    /// Write the scoreboard for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    /// Write the scoreboard as Markdown
    #[arg(long, value_name = "FILE")]
    pub(crate) markdown: Option<PathBuf>,
    /// Compare with an earlier JSON report, and fail only for what is newly wrong
    #[arg(long, value_name = "REPORT")]
    pub(crate) baseline: Option<PathBuf>,
    /// For a first run: if the baseline does not exist yet, take this run's failures as known
    #[arg(long, requires = "baseline")]
    pub(crate) allow_missing_baseline: bool,
}
