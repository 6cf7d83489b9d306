//! The words of orak's own command lines, for the commands that it offers or runs.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, CommandFactory, ValueHint};
use orak_files::normalised;
use orak_model::text::shell_word;

use crate::args::Cli;

/// The arguments that the user gave to the subcommand of `given`, in the order given.
pub(crate) fn given_arguments(given: &ArgMatches) -> Vec<Arg> {
    let cli = Cli::command();
    let Some((name, own)) = given.subcommand() else { return Vec::new() };
    let Some(command) = cli.find_subcommand(name) else { return Vec::new() };
    let typed = own.ids().filter(|id| own.value_source(id.as_str()) == Some(ValueSource::CommandLine));
    typed.filter_map(|id| command.get_arguments().find(|argument| argument.get_id() == id)).cloned().collect()
}

pub(crate) fn is_given(given: &ArgMatches, flag: &str) -> bool {
    given_arguments(given).iter().any(|argument| argument.get_long() == Some(flag))
}

pub(crate) fn values_of<'a>(argument: &Arg, given: &'a ArgMatches) -> Vec<&'a OsStr> {
    let values = given.subcommand().and_then(|(_, own)| own.get_raw(argument.get_id().as_str()));
    values.into_iter().flatten().collect()
}

/// The wanted ones among the user's flags, each once for each of its values.
pub(crate) fn given_flags(given: &ArgMatches, is_wanted: impl Fn(&Arg) -> bool) -> Vec<OsString> {
    let mut words = Vec::new();
    for argument in given_arguments(given).iter().filter(|argument| is_wanted(argument)) {
        let Some(name) = argument.get_long() else { continue };
        let values = values_of(argument, given);
        if !argument.get_action().takes_values() {
            words.push(format!("--{name}").into());
        } else if argument.get_value_hint() == ValueHint::AnyPath {
            words.extend(values.iter().flat_map(|path| path_flag(name, Path::new(path))));
        } else if let Some(delimiter) = argument.get_value_delimiter() {
            words.extend(flag(name, values.join(OsStr::new(&delimiter.to_string()))));
        } else {
            words.extend(values.iter().flat_map(|value| flag(name, value)));
        }
    }
    words
}

pub(crate) fn is_among<Group: Args>(argument: &Arg) -> bool {
    Group::augment_args(Command::new("group")).get_arguments().any(|own| own.get_id() == argument.get_id())
}

pub(crate) fn is_one_of(argument: &Arg, flags: &[&str]) -> bool {
    argument.get_long().is_some_and(|name| flags.contains(&name))
}

pub(crate) fn is_taken_by(command: &str, argument: &Arg) -> bool {
    let takes_it = |command: &Command| command.get_arguments().any(|own| own.get_id() == argument.get_id());
    Cli::command().find_subcommand(command).is_some_and(takes_it)
}

pub(crate) fn flag(name: &str, value: impl AsRef<OsStr>) -> Vec<OsString> {
    let value = value.as_ref();
    if !value.as_encoded_bytes().starts_with(b"-") {
        return vec![format!("--{name}").into(), value.into()];
    }
    let mut joined = OsString::from(format!("--{name}="));
    joined.push(value);
    vec![joined]
}

/// `-` stays, since it stands for stdout.
pub(crate) fn path_flag(name: &str, path: &Path) -> Vec<OsString> {
    if path == Path::new("-") { flag(name, path) } else { flag(name, path_argument(path)) }
}

/// A path that cannot be taken for an option.
pub(crate) fn path_argument(path: &Path) -> OsString {
    let path = normalised(path);
    let looks_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if looks_like_option { Path::new(".").join(path).into() } else { path.into() }
}

/// A path that cannot be taken for an option, or for the id of a built-in problem.
pub(crate) fn package_argument(root: &Path) -> OsString {
    let word = path_argument(root);
    let looks_like_id = word.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    if looks_like_id { Path::new(".").join(word).into() } else { word }
}

/// The words as a shell needs them.
pub(crate) fn quoted(words: &[OsString]) -> String {
    words.iter().map(shell_word).collect::<Vec<_>>().join(" ")
}

/// Parses the words that follow `orak`.
pub(crate) fn parse(words: &[OsString]) -> Result<ArgMatches, clap::Error> {
    Cli::command().try_get_matches_from([&["orak".into()], words].concat())
}
