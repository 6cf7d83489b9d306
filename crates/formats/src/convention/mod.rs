//! How a judging program is called, and what its ending means. All of it is pure: it runs and opens nothing.

mod call;
mod crash;
mod exit_code;
mod grader;
mod printed;
mod tester;
mod testlib;
#[cfg(test)]
mod tests;
mod words;

use orak_model::{Award, InputProgress, Limits, Opinion, ProcessEnd, Stop};
use regex_lite::Regex;

pub use self::call::CallFiles;
pub use self::crash::PythonError;
use self::crash::UncaughtError;
pub use self::grader::read_grader;
use self::words::Quotes;

/// How an interactor, a checker or a tester is called, and how it gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// `input answer feedback_dir/`; 42 accepts and 43 rejects.
    Kattis,
    /// `input tout [answer]`; 0 accepts, and 1, 2, 4 and 8 reject.
    Testlib,
    /// Like testlib's, where points are a percentage of what the test is worth.
    TestlibPercent,
    /// 0 accepts and any other code rejects, as in Code Jam and with plain pipe runners.
    CodeJam,
    /// Code Jam's, with the verdict in a file that is its last argument.
    ResultFile,
    /// A score from 0 to 1 on stdout.
    Cms,
    /// The same with any number from 0 up, which a subtask holds to its threshold.
    CmsMeasure,
    /// A CMS manager whose stdout is for a checker. It accepts by ending well.
    CmsUnscored,
    /// `OK` or another word on stdout, then a comment and a percentage.
    Sio2,
    /// `AC`, `WA`, or `OK` and a score: on an interactor's stderr, or a checker's stdout.
    Tlx,
    /// AtCoder's `vis input output`, which prints `Score = N`.
    Scorer,
    /// It starts the solution itself, and gives its verdict by its exit code or in words.
    Tester {
        /// `None` until orak has found it out.
        call: Option<TesterCall>,
        /// Whether it is known to print `Score = N`, so that the lack of a score is a rejection.
        gives_score: bool,
    },
    /// A short judge, which reports a rejection or a crash to orak itself.
    Script {
        /// Whether exit code 1 rejects too, as `return 1` does in C++.
        rejects_with_1: bool,
    },
}

/// How a tester is told its test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TesterCall {
    /// `tester -f INPUT COMMAND...`
    FileFlag,
    /// `tester INPUT COMMAND...`
    FileFirst,
    /// `tester COMMAND... < INPUT`
    Stdin,
}

/// What a judging program is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgeRole {
    Interactor,
    /// Reads a batch contestant's output, and may trip over a malformed one.
    Checker,
    /// A package's output validator, whose format counts any crash as its own fault.
    Validator,
    /// Talks with one or more processes of the contestant's through named pipes.
    Manager,
}

/// All that can be known about a judging program once it has ended.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub role: JudgeRole,
    pub process: &'a ProcessEnd,
    pub limits: Limits,
    pub progress: InputProgress,
    /// Empty if its stdout was the dialogue.
    pub stdout: &'a str,
    pub stderr: &'a str,
    pub files: &'a LeftFiles,
    /// What the contestant printed, which the program may quote.
    pub heard: &'a [u8],
    /// What its own output must match, for exit code 0 to accept.
    pub accept_if: Option<&'a Regex>,
    /// Whether its exit code counts even after its runtime's report of an uncaught error.
    pub ignores_crash_reports: bool,
}

/// What a judging program has told orak through files.
#[derive(Clone, Debug, Default)]
pub struct LeftFiles {
    /// Kattis's messages, one after another.
    pub messages: String,
    pub score: Option<String>,
    pub score_multiplier: Option<String>,
    pub result: Option<String>,
    /// Whether a tester has started the solution.
    pub has_started: bool,
    /// Whether a short judge has logged a rejection.
    pub has_rejection: bool,
    /// The crash that a short judge has logged.
    pub crash: Option<String>,
}

/// What an ending means.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub opinion: Opinion,
    pub basis: Basis,
    pub award: Option<Award>,
    /// The program's own message.
    pub said: String,
    /// What its run took.
    pub cpu_ms: f64,
    /// Why orak ended it, if it did.
    pub stopped: Option<Stop>,
}

/// What an opinion rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A sign that the convention defines, and that no program gives by accident.
    Statement,
    /// Exit code 0, which a program also gives if it was called wrongly.
    CleanExit,
    /// It died of an error or a signal.
    Crash,
    /// Nothing that the convention knows.
    Nothing,
}

impl JudgeRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Interactor => "interactor",
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Manager => "manager",
        }
    }
}

impl Finding {
    fn new(opinion: Opinion, basis: Basis, said: &str) -> Self {
        Self { opinion, basis, award: None, said: said.into(), cpu_ms: 0.0, stopped: None }
    }

    pub fn fault(what: impl Into<String>, basis: Basis, said: &str) -> Self {
        Self::new(Opinion::Fault(what.into()), basis, said)
    }

    fn rejection(said: &str) -> Self {
        Self::new(Opinion::Rejects, Basis::Statement, said)
    }

    fn own_failure(said: &str) -> Self {
        Self::fault("it reported a failure of its own", Basis::Nothing, said)
    }

    /// A score of 0 or less is a rejection.
    fn scored(score: f64, unit: fn(f64) -> Award, said: &str) -> Self {
        let opinion = if score > 0.0 { Opinion::Accepts } else { Opinion::Rejects };
        Self { award: Some(unit(score)), ..Self::new(opinion, Basis::Statement, said) }
    }
}

impl Convention {
    /// A tester of which nothing more is known.
    pub const TESTER: Self = Self::Tester { call: None, gives_score: false };

    /// As `--protocol` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::Testlib | Self::TestlibPercent => "testlib",
            Self::CodeJam => "codejam",
            Self::ResultFile => "codejam-result",
            Self::Cms | Self::CmsMeasure | Self::CmsUnscored => "cms",
            Self::Sio2 => "sio2",
            Self::Tlx => "tlx",
            Self::Scorer => "scorer",
            Self::Tester { call: None, .. } => "tester",
            Self::Tester { call: Some(TesterCall::FileFlag), .. } => "tester-f",
            Self::Tester { call: Some(TesterCall::FileFirst), .. } => "tester-file",
            Self::Tester { call: Some(TesterCall::Stdin), .. } => "tester-stdin",
            Self::Script { .. } => "short judge",
        }
    }

    /// The exit codes that accept, reject, and report a fault of its own, where exit codes give the verdict.
    pub fn codes(self) -> [u8; 3] {
        if self == Self::Kattis { [42, 43, 3] } else { [0, 1, 3] }
    }

    pub fn is_testlib(self) -> bool {
        matches!(self, Self::Testlib | Self::TestlibPercent)
    }

    pub fn is_tester(self) -> bool {
        matches!(self, Self::Tester { .. })
    }

    /// What the ending of a program in this convention means.
    pub fn read(self, ending: &Ending<'_>) -> Finding {
        Finding { cpu_ms: ending.process.cpu_ms, stopped: ending.process.stopped, ..self.meaning_of(ending) }
    }

    fn meaning_of(self, ending: &Ending<'_>) -> Finding {
        let quotes = Quotes::of(ending.heard);
        if self.is_tester() && !ending.files.has_started {
            return Finding::fault("it never started the solution", Basis::Nothing, &ending.printed());
        }
        let finding = match self {
            Self::Kattis => exit_code::kattis(ending, &quotes),
            Self::Testlib => testlib::read(ending, &quotes, Award::Points),
            Self::TestlibPercent => testlib::read(ending, &quotes, |points| Award::Fraction(points / 100.0)),
            Self::CodeJam => exit_code::code_jam(ending, &quotes),
            Self::ResultFile => exit_code::result_file(ending, &quotes),
            Self::Cms | Self::CmsMeasure | Self::CmsUnscored | Self::Tlx
                if ending.process.exit_code != Some(0) =>
            {
                printed::abnormal_end(ending, &quotes)
            }
            Self::Cms => printed::cms(ending, &quotes, 1.0, Award::Fraction),
            Self::CmsMeasure => printed::cms(ending, &quotes, f64::INFINITY, Award::Points),
            Self::CmsUnscored => Finding::new(Opinion::Accepts, Basis::CleanExit, ending.stderr),
            Self::Sio2 => printed::sio2(ending, &quotes),
            Self::Tlx => printed::tlx(ending),
            Self::Scorer => tester::scorer(ending, &quotes),
            Self::Tester { gives_score, .. } => tester::read(ending, &quotes, gives_score),
            Self::Script { rejects_with_1 } => exit_code::script(ending, &quotes, rejects_with_1),
        };
        // A tester that has found a fault may wait for the solution to exit, until we stop it.
        let has_waited = self.is_tester() && ending.process.stopped == Some(Stop::Idle);
        if has_waited && finding.opinion == Opinion::Rejects {
            return finding;
        }
        if let Some(fault) = ending.process.judges_limit_fault(ending.limits) {
            return Finding::fault(fault, Basis::Nothing, &finding.said);
        }
        match ending.accept_if {
            Some(pattern) if finding.opinion == Opinion::Accepts && ending.process.exit_code == Some(0) => {
                words::held_to(pattern, finding, ending, &quotes)
            }
            _ => finding,
        }
    }
}

impl Ending<'_> {
    /// Its stdout, and then its stderr.
    fn printed(&self) -> String {
        match self.stdout.trim_end() {
            "" => self.stderr.into(),
            stdout => format!("{stdout}\n{}", self.stderr),
        }
    }

    /// For a program that died of an uncaught error. Many runtimes then exit with a code that would reject.
    fn uncaught_error(&self, quotes: &Quotes<'_>, rejects_by_assert: bool) -> Option<Finding> {
        let error = UncaughtError::of(self.process.exit_code?, self.stderr)?;
        if self.ignores_crash_reports || error.is_quoted(quotes) {
            return None;
        }
        let is_checker = self.role == JudgeRole::Checker;
        if error.is_assertion() && (rejects_by_assert || is_checker) {
            return Some(Finding::rejection(self.stderr));
        }
        if error.is_about_end_of_input(self.progress) || (is_checker && error.is_about_output(quotes)) {
            return Some(Finding::new(Opinion::Rejects, Basis::Crash, self.stderr));
        }
        Some(Finding::fault("it died of an exception", Basis::Crash, self.stderr))
    }

    /// For a program that a signal or orak has ended, or whose exit code shows a crash.
    fn crash_fault(&self) -> Finding {
        Finding::fault(self.process.crash().unwrap_or("it was stopped".into()), Basis::Crash, self.stderr)
    }

    /// For an ending that means nothing in the convention.
    fn unknown(&self, convention: Convention) -> Finding {
        let Some(code) = self.process.exit_code else { return self.crash_fault() };
        let name = convention.name();
        let fault = format!("it exited with code {code}, which means nothing in the {name} protocol");
        Finding::fault(fault, Basis::Nothing, self.stderr)
    }
}
