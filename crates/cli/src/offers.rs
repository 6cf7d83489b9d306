//! The commands that a report offers for a failure.
//!
//! They repeat each flag that the user gave and that the offered command takes, so a new flag needs no code here
//! unless it belongs in [`NOT_REPEATED`].

use std::ffi::OsStr;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, CommandFactory, ValueHint};
use orak_files::path_word;
use orak_judge::problem::{Contestant, FailedCase, Failure, ProblemSource};
use orak_model::globs;
use orak_model::results::Commands;
use orak_model::text::shell_word;

use crate::args::Cli;
use crate::flags::{InteractorFlags, OmittedFlags, ReportFlags, SuiteFlags};

/// Flags that do not change how one case goes, or that an offer words by itself. So are all the flags of
/// [`ReportFlags`] and [`SuiteFlags`].
const NOT_REPEATED: &[&str] =
    &["against", "jobs", "keep-going", "no-shrink", "problem", "record", "seed", "verbose"];

pub(crate) struct Offers {
    pub(crate) given: ArgMatches,
    pub(crate) seed: u64,
}

/// The user's flags as shell words.
#[derive(Default)]
struct RepeatedFlags {
    /// Those that make up a problem, or add to a package.
    problem: Vec<String>,
    others: Vec<String>,
}

impl Offers {
    pub(crate) fn for_failure(&self, failure: &Failure<'_>) -> Commands {
        let selecting = match &failure.case {
            FailedCase::Saved(transcript) => return self.for_transcript(failure, &path_word(transcript)),
            FailedCase::Named(name) => vec![flag("case", OsStr::new(&globs::escape(name)))],
            FailedCase::Selected(flags) => vec![flags.clone()],
            FailedCase::Unnamed => Vec::new(),
        };
        let flags = self.flags_for("run");
        let mut words = vec!["orak run".into()];
        if failure.problem.source() == ProblemSource::Builtin {
            words.push(failure.problem.name().into());
        }
        words.extend(problem_words(failure, "", flags.problem));
        words.extend(flags.others);
        words.push(format!("--seed {}", self.seed));
        words.extend(selecting);
        words.extend(contestant_words(failure, ""));
        Commands { show: None, replay: None, repeat: words.join(" ") }
    }

    fn for_transcript(&self, failure: &Failure<'_>, file: &str) -> Commands {
        let flags = self.flags_for("replay");
        let mut replay = vec![format!("orak replay {file}")];
        replay.extend(problem_words(failure, "--problem ", flags.problem));
        let mut repeat = [&replay[..], &flags.others].concat();
        repeat.extend(contestant_words(failure, "--against "));
        if matches!(failure.contestant, Contestant::Reference) {
            repeat.push(format!("-- orak solve {}", failure.problem.name()));
        }
        // Refereeing again runs a program only if the problem brings one.
        if failure.problem.source().is_external() {
            replay.extend(flags.others);
        }
        Commands {
            show: Some(format!("orak show {file}")),
            replay: Some(replay.join(" ")),
            repeat: repeat.join(" "),
        }
    }

    fn flags_for(&self, offered: &str) -> RepeatedFlags {
        let mut flags = RepeatedFlags::default();
        let cli = Cli::command();
        let (Some(offered), Some((_, given))) = (cli.find_subcommand(offered), self.given.subcommand())
        else {
            return flags;
        };
        for id in given.ids().filter(|id| given.value_source(id.as_str()) == Some(ValueSource::CommandLine)) {
            let Some(argument) = offered.get_arguments().find(|own| own.get_id() == id) else { continue };
            if is_among::<InteractorFlags>(argument) || is_among::<OmittedFlags>(argument) {
                flags.problem.extend(as_given(argument, given));
            } else if !is_among::<ReportFlags>(argument) && !is_among::<SuiteFlags>(argument) {
                flags.others.extend(as_given(argument, given));
            }
        }
        flags
    }
}

fn is_among<Group: Args>(argument: &Arg) -> bool {
    Group::augment_args(Command::new("group")).get_arguments().any(|own| own.get_id() == argument.get_id())
}

/// The flag, once for each of its values. Empty for a positional argument.
fn as_given(argument: &Arg, given: &ArgMatches) -> Vec<String> {
    let Some(name) = argument.get_long().filter(|name| !NOT_REPEATED.contains(name)) else {
        return Vec::new();
    };
    if !argument.get_action().takes_values() {
        return vec![format!("--{name}")];
    }
    let values: Vec<&OsStr> = given.get_raw(argument.get_id().as_str()).into_iter().flatten().collect();
    if argument.get_value_hint() == ValueHint::AnyPath {
        values.iter().map(|path| format!("--{name} {}", path_word(Path::new(path)))).collect()
    } else if let Some(delimiter) = argument.get_value_delimiter() {
        vec![flag(name, &values.join(OsStr::new(&delimiter.to_string())))]
    } else {
        values.iter().map(|value| flag(name, value)).collect()
    }
}

fn flag(name: &str, value: &OsStr) -> String {
    let separator = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!("--{name}{separator}{}", shell_word(value))
}

/// Empty for a built-in problem. `before_package` is the flag that takes a package, if one does.
fn problem_words(failure: &Failure<'_>, before_package: &str, flags: Vec<String>) -> Vec<String> {
    match failure.problem.source() {
        ProblemSource::Builtin => Vec::new(),
        ProblemSource::Judge(script) => vec![format!("--judge {}", path_word(script))],
        ProblemSource::Flags => flags,
        ProblemSource::Package(root) => {
            let word = path_word(root);
            // A bare number may be taken for the id of a built-in problem.
            let here = if word.bytes().all(|byte| byte.is_ascii_digit()) { "./" } else { "" };
            [vec![format!("{before_package}{here}{word}")], flags].concat()
        }
    }
}

/// Empty for the reference solver. `before_source` is the flag that takes a source, if one does.
fn contestant_words(failure: &Failure<'_>, before_source: &str) -> Vec<String> {
    match failure.contestant {
        Contestant::Reference => Vec::new(),
        Contestant::File(path) => {
            let language = failure.language.map(|name| flag("lang", OsStr::new(name)));
            language.into_iter().chain([format!("{before_source}{}", path_word(path))]).collect()
        }
        Contestant::Command(words) => ["--".into()].into_iter().chain(words.iter().map(shell_word)).collect(),
    }
}
