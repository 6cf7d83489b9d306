//! The groups of flags that commands share, and the options that they stand for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use orak_build::PythonVersion;
use orak_builtin::eggs::EggSelection;
use orak_formats::Supplied;
use orak_judge::problem::{Options, Selection, Statements};
use orak_model::Wiring;
use orak_model::results::Shard;

use crate::output::LiveDialogue;
use crate::problem_file::{MEBIBYTES, SECONDS};

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| SECONDS.contains(seconds));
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
        options.selection.case_globs = self.case;
        options.shard = self.shard;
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
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(MEBIBYTES))]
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
        Options {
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
            supplied: self.omitted.into(),
            ..self.setup.options()
        }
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

impl From<OmittedFlags> for Supplied {
    fn from(flags: OmittedFlags) -> Self {
        let wiring = flags.user_io.map(|name| match name {
            UserIoName::StdIo => Wiring::Stdio,
            UserIoName::FifoIo => Wiring::Fifos,
        });
        Self { processes: flags.processes, wiring }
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
