//! The commands that a report offers for a failure.
//!
//! They repeat each flag that the user gave and that the offered command takes, so a new flag needs no code here
//! unless it belongs in [`NOT_REPEATED`].

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;

use clap::{Arg, ArgMatches};
use orak_judge::problem::{Contestant, FailedCase, Failure, ProblemKind};
use orak_model::globs;
use orak_model::results::Commands;
use orak_model::sync::locked;

use crate::beside::naming_words;
use crate::command_line::{
    flag, given_flags, is_among, is_one_of, is_taken_by, package_argument, path_argument, path_flag, quoted,
};
use crate::flags::{OmittedFlags, ReportFlags, SuiteFlags};
use crate::interactor_flags::InteractorFlags;
use crate::week::choice_at;

/// Flags that do not change how one case goes, or that an offer words by itself. So are all the flags of
/// [`ReportFlags`] and [`SuiteFlags`].
const NOT_REPEATED: &[&str] =
    &["against", "jobs", "keep-going", "no-shrink", "problem", "problems", "record", "seed", "verbose"];

pub(crate) struct Offers {
    given: ArgMatches,
    seed: u64,
    /// Each `repeat` command that was offered, with its unquoted words after `orak`.
    repeats: Mutex<HashMap<String, Vec<OsString>>>,
}

struct RepeatedFlags {
    /// Those that make up a problem, or add to a package.
    problem: Vec<OsString>,
    others: Vec<OsString>,
}

impl Offers {
    pub(crate) fn new(given: &ArgMatches, seed: u64) -> Self {
        Self { given: given.clone(), seed, repeats: Mutex::default() }
    }

    /// The words after `orak` of an offered `repeat` command.
    pub(crate) fn repeat_words(&self, commands: &Commands) -> Option<Vec<OsString>> {
        locked(&self.repeats).get(&commands.repeat).cloned()
    }

    fn repeat_line(&self, words: Vec<OsString>) -> String {
        let line = line(&words);
        locked(&self.repeats).insert(line.clone(), words);
        line
    }

    pub(crate) fn for_failure(&self, failure: &Failure<'_>) -> Commands {
        let selecting = match &failure.case {
            FailedCase::Saved(transcript) => return self.for_transcript(failure, transcript),
            FailedCase::Named(name) => flag("case", globs::escape(name)),
            FailedCase::Selected(flags) => flags.iter().map(OsString::from).collect(),
            FailedCase::Unnamed => Vec::new(),
        };
        let flags = self.flags_for("run");
        let mut repeat = vec!["run".into()];
        if failure.problem.kind() == ProblemKind::Builtin {
            repeat.push(failure.problem.name().into());
        }
        repeat.extend(problem_words(failure, None, flags.problem));
        repeat.extend(flags.others);
        repeat.extend(flag("seed", self.seed.to_string()));
        repeat.extend(selecting);
        repeat.extend(contestant_words(failure, None));
        Commands { show: None, replay: None, repeat: self.repeat_line(repeat) }
    }

    fn for_transcript(&self, failure: &Failure<'_>, transcript: &Path) -> Commands {
        let flags = self.flags_for("replay");
        let mut replay = vec!["replay".into(), path_argument(transcript)];
        replay.extend(problem_words(failure, Some("--problem"), flags.problem));
        let mut repeat = [&replay[..], &flags.others].concat();
        repeat.extend(contestant_words(failure, Some("--against")));
        if matches!(failure.contestant, Contestant::Reference) {
            repeat.extend(["--", "orak", "solve", failure.problem.name()].map(OsString::from));
        }
        // Refereeing again runs a program only if the problem brings one.
        if failure.problem.kind().is_external() {
            replay.extend(flags.others);
        }
        Commands {
            show: Some(line(&["show".into(), path_argument(transcript)])),
            replay: Some(line(&replay)),
            repeat: self.repeat_line(repeat),
        }
    }

    fn flags_for(&self, offered: &str) -> RepeatedFlags {
        let is_repeated = |argument: &Arg| {
            is_taken_by(offered, argument)
                && !is_one_of(argument, NOT_REPEATED)
                && !is_among::<ReportFlags>(argument)
                && !is_among::<SuiteFlags>(argument)
        };
        let is_problems =
            |argument: &Arg| is_among::<InteractorFlags>(argument) || is_among::<OmittedFlags>(argument);
        RepeatedFlags {
            problem: given_flags(&self.given, |argument| is_repeated(argument) && is_problems(argument)),
            others: given_flags(&self.given, |argument| is_repeated(argument) && !is_problems(argument)),
        }
    }
}

fn line(words: &[OsString]) -> String {
    format!("orak {}", quoted(words))
}

/// Empty for a built-in problem. `package_flag` takes a package, if a flag does.
fn problem_words(failure: &Failure<'_>, package_flag: Option<&str>, flags: Vec<OsString>) -> Vec<OsString> {
    match failure.problem.kind() {
        ProblemKind::Builtin => Vec::new(),
        ProblemKind::Judge(script) => path_flag("judge", script),
        // Under `--problems`, no flag has named it.
        ProblemKind::Flags => match failure.problem_place.map(choice_at) {
            Some(Ok(Some(choice))) => [naming_words(&choice), flags].concat(),
            // After `--input` alone. Any flag for plain tests names such a problem.
            _ if flags.is_empty() => vec!["--compare".into(), "lines".into()],
            _ => flags,
        },
        ProblemKind::Package(root) => package_flag
            .map(OsString::from)
            .into_iter()
            .chain([package_argument(root)])
            .chain(flags)
            .collect(),
    }
}

/// Empty for the reference solver. `source_flag` takes a source, if a flag does.
fn contestant_words(failure: &Failure<'_>, source_flag: Option<&str>) -> Vec<OsString> {
    match failure.contestant {
        Contestant::Reference => Vec::new(),
        Contestant::File(path) => {
            let mut words = failure.language.map(|name| flag("lang", name)).unwrap_or_default();
            words.extend(source_flag.map(OsString::from));
            words.push(path_argument(path));
            words
        }
        Contestant::Command(words) => [&["--".into()], &words[..]].concat(),
    }
}
