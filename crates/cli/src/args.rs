//! The commands and their arguments.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use orak_builtin::Builtin;

use crate::again::AgainArguments;
use crate::export::ExportArguments;
use crate::flags::{CaseFlags, ReportFlags, RunFlags, SetupFlags, SuiteFlags};
use crate::interactor_flags::{InteractorFlags, ProtocolName};
use crate::listen::ListenArguments;
use crate::new::NewArguments;
use crate::play::PlayArguments;

const EXAMPLES: &str = "\
Examples:
  orak run                          judge the three reference solvers
  orak run --watch a.cpp            judge every save, against the problem beside it
  orak run 28697 kim.cpp            judge one source
  orak run 28697 class/             judge a folder of them, sandboxed
  orak run 28697 -- ./solver        judge any command
  orak run --judge coins.py kim.cpp judge any problem from a short script
  orak explore 28697 kim.cpp        play every game up to n = 12
  orak check suite/ --junit r.xml   hold a suite to its expected verdicts

Exit status: 0 accepted, 1 rejected, 2 wrong usage or input, 3 judge error, 130 interrupted.";

/// A local judge for interactive programming problems
#[derive(Parser)]
#[command(name = "orak", version, after_help = EXAMPLES, args_override_self = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Judge files, folders or any command
    #[command(after_help = "\
Examples:
  orak run a.cpp                    judge.py or tests/ lies beside it
  orak run 28697 kim.cpp --html report.html
  orak run my-solutions/            each source's problem is read from its path
  orak run 28697 a.py --n 6 --moves 4,orakGo -v
  orak run --judge coins.py a.cpp   coins.py makes up each game
  orak run guess/ a.cpp             guess/ is an ICPC package
  orak run --interactor judge.cpp --tests tests/ a.cpp")]
    Run(Box<Run>),
    /// Play the last failure in this folder against its source as it is now
    #[command(after_help = "Examples:\n  orak again\n  orak again --sanitize\n  orak again b.cpp --debug")]
    Again(Box<AgainArguments>),
    /// Receive problems from the browser extension Competitive Companion
    #[command(after_help = "Example:\n  orak listen round-1/")]
    Listen(ListenArguments),
    /// Play every game that Jooyoung or a short judge can
    #[command(
        after_help = "Examples:\n  orak explore 28697 kim.cpp --max-n 14\n  orak explore --judge coins.py kim.cpp --max-n 8"
    )]
    Explore(Box<Explore>),
    /// Referee transcripts again, or play them against a contestant
    #[command(after_help = "Examples:\n  orak replay game.jsonl\n  orak replay game.jsonl --against \
         fixed.cpp\n  orak replay game.jsonl --problem guess/")]
    Replay(Box<Replay>),
    /// Open gdb or pdb on a submission that is fed a transcript's judge lines; it is not confined
    #[command(after_help = "Example:\n  orak debug game.jsonl kim.cpp")]
    Debug(Box<crate::debug::DebugArguments>),
    /// Print a transcript
    #[command(after_help = "Examples:\n  orak show game.jsonl\n  orak show game.jsonl --format interaction \
         > game.interaction")]
    Show {
        transcript: PathBuf,
        #[arg(long, value_enum, default_value = "text")]
        format: ShowFormat,
        /// The problem of a typed dialogue, where that cannot be told
        #[arg(long)]
        problem: Option<PathBuf>,
    },
    /// Hold a suite or a package to its expected verdicts
    #[command(after_help = "Examples:\n  orak check suite/ --junit report.xml\n  orak check suite/ --shard \
         2/3 --json shard-2.json")]
    Check(Box<Check>),
    /// Join the JSON reports of shards
    #[command(after_help = "Example:\n  orak merge shard-*.json --junit report.xml")]
    Merge {
        #[arg(required = true, value_name = "REPORT")]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        output: ReportFlags,
    },
    /// Decide stage 3, given the baskets of eggs 1, 2, ...
    #[command(after_help = "Example:\n  orak adjust 6 1 3 6")]
    Adjust {
        n: usize,
        #[arg(required = true, value_name = "BASKET")]
        baskets: Vec<usize>,
        /// Insist on the exhaustive search, which takes up to 24 eggs left
        #[arg(long)]
        exhaustive: bool,
        /// Write the decision as JSON; `-` is stdout
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
    },
    /// Play Hyeonje by hand, or type the judge's side against a program
    #[command(
        after_help = "Examples:\n  orak play 28697 --n 8\n  orak play --against mine.cpp --save try.interaction"
    )]
    Play(Box<PlayArguments>),
    /// List the problems, or show one's rules, limits and opponents
    #[command(after_help = "Example:\n  orak problems 28697")]
    Problems { problem: Option<Builtin> },
    /// Run the reference solver on stdin and stdout
    #[command(after_help = "Example:\n  echo 6 | orak solve 9660")]
    Solve { problem: String },
    /// Act as another judge's interactor or output validator
    #[command(after_help = "\
The input file of 28697 is `n [opponent [seed]]`.

Examples:
  orak interactor 28697 1.in 1.ans feedback/     Kattis: exits with 42 or 43
  orak interactor 28697 1.in tout                testlib: exits with 0 or 1
  oj t/r -c ./a.out 'orak interactor 28697 --n 100'")]
    Interactor(Interactor),
    /// Start a problem: a short judge, a right and a wrong solution, and a statement
    #[command(after_help = "Example:\n  orak new guess/")]
    New(NewArguments),
    /// Write a short judge's folder, or a built-in problem, as an ICPC package
    #[command(after_help = "Examples:\n  orak export guess/ package/\n  orak export 28697 orakgo/")]
    Export(ExportArguments),
    /// Show the toolchains found and the protections in force
    Doctor {
        /// Write the findings as JSON; `-` is stdout
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        #[command(flatten)]
        setup: SetupFlags,
    },
    /// Print orak.h, the header for C++ judges and generators
    #[command(
        after_help = "A build finds it by itself. To let an editor find it too:\n  orak header > orak.h"
    )]
    Header,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  orak completions bash > ~/.local/share/bash-completion/completions/orak"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct Run {
    /// PROBLEM (28697, 31541, 9660, or a folder or a zip) unless it lies beside the source, then sources or folders of them
    #[arg(value_name = "PROBLEM|SUBMISSION")]
    pub(crate) targets: Vec<PathBuf>,
    /// Any command as the contestant
    #[arg(last = true)]
    pub(crate) command: Vec<OsString>,
    /// A folder of problems in any format, in place of PROBLEM. Each source is for the one that its path names
    #[arg(long, value_name = "DIR", conflicts_with_all = ["judge", "interactor", "tests", "generator", "command", "watch"])]
    pub(crate) problems: Option<PathBuf>,
    /// Judge again whenever a source or the problem is saved, the last failure first
    #[arg(long)]
    pub(crate) watch: bool,
    #[command(flatten)]
    pub(crate) cases: CaseFlags,
    #[command(flatten)]
    pub(crate) suite: SuiteFlags,
    #[command(flatten)]
    pub(crate) running: RunFlags,
    #[command(flatten)]
    pub(crate) interactor: InteractorFlags,
    #[command(flatten)]
    pub(crate) output: ReportFlags,
}

#[derive(Args)]
pub(crate) struct Explore {
    /// PROBLEM (28697), unless there is a --judge, then sources or folders of them
    #[arg(value_name = "PROBLEM|SUBMISSION", required_unless_present = "judge")]
    pub(crate) targets: Vec<PathBuf>,
    /// Play every sequence of this judge's draws, in place of PROBLEM
    #[arg(long, value_name = "FILE")]
    pub(crate) judge: Option<PathBuf>,
    /// Any command as the contestant
    #[arg(last = true)]
    pub(crate) command: Vec<OsString>,
    /// The largest ring; with --judge, how many of its simplest values each draw takes
    #[arg(long, value_name = "N", default_value_t = 12)]
    pub(crate) max_n: usize,
    #[command(flatten)]
    pub(crate) running: RunFlags,
    #[command(flatten)]
    pub(crate) output: ReportFlags,
}

#[derive(Args)]
pub(crate) struct Replay {
    /// orak's transcripts, ICPC `.interaction` files, or folders of them
    #[arg(required = true, value_name = "TRANSCRIPT")]
    pub(crate) transcripts: Vec<PathBuf>,
    /// Play the recorded cases against this source
    #[arg(long, value_name = "SUBMISSION")]
    pub(crate) against: Vec<PathBuf>,
    /// Or against any command
    #[arg(last = true)]
    pub(crate) command: Vec<OsString>,
    /// The package that judges them, or the problem of a typed dialogue [default: 28697]
    #[arg(long, conflicts_with_all = ["interactor", "judge"])]
    pub(crate) problem: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) running: RunFlags,
    #[command(flatten)]
    pub(crate) interactor: InteractorFlags,
    #[command(flatten)]
    pub(crate) output: ReportFlags,
}

#[derive(Args)]
pub(crate) struct Check {
    /// A folder of PROBLEM/EXPECTED/submission files, transcripts and packages, or one package or its zip
    #[arg(default_value = "fixtures")]
    pub(crate) dir: PathBuf,
    /// Leave out the attacks on the judge, the testing tool and the input validators
    #[arg(long)]
    pub(crate) no_attacks: bool,
    /// Search this program's tests for one that beats each wrong solution that passes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["case", "shard"])]
    pub(crate) generator: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) suite: SuiteFlags,
    #[command(flatten)]
    pub(crate) running: RunFlags,
    #[command(flatten)]
    pub(crate) output: ReportFlags,
}

#[derive(Args)]
pub(crate) struct Interactor {
    pub(crate) problem: Builtin,
    /// What the other judge passes: the test's input, then its own files
    #[arg(value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// The calling convention, if the files do not show it
    #[arg(long, value_enum)]
    pub(crate) protocol: Option<ProtocolName>,
    /// The number of baskets, in place of an input file
    #[arg(long)]
    pub(crate) n: Option<usize>,
    /// How Jooyoung plays, unless the input file says [default: patient]
    #[arg(long, value_name = "NAME")]
    pub(crate) opponent: Option<String>,
    /// Seeds her random choices, unless the input file does
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Check the test input on stdin instead, as a package's input validator
    #[arg(long)]
    pub(crate) validate_input: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ShowFormat {
    Text,
    Interaction,
}
