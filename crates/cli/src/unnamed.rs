//! `orak run` with no problem named: completes the command line with the problem that is found.
//!
//! The completed line is then run like one that the user typed, so the problem is guarded in the same ways, and
//! the commands for a failure name it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgMatches;
use orak_builtin::Builtin;
use orak_files::{path_word, shown, walk};

use crate::args::Run;
use crate::beside::{builtin_for, naming_words, problem_beside, problem_in};
use crate::catalog::ProblemChoice;
use crate::command_line::{given_flags, is_given, path_argument, quoted};

const NAMING_FLAGS: [&str; 4] = ["judge", "interactor", "tests", "problems"];

#[derive(Default)]
pub(crate) struct Completion {
    /// The whole command line after `orak`. `None` if it stays as it is.
    pub(crate) words: Option<Vec<OsString>>,
    /// What the user must be told of the choice.
    pub(crate) note: Option<String>,
}

pub(crate) fn has_naming_flag(given: &ArgMatches) -> bool {
    NAMING_FLAGS.iter().any(|flag| is_given(given, flag))
}

pub(crate) fn complete(run: &Run, given: &ArgMatches) -> Result<Completion> {
    let is_named = match run.targets.first() {
        Some(first) => ProblemChoice::recognise(first)?.is_some(),
        // The reference solvers play the built-in problems.
        None => run.command.is_empty(),
    };
    if is_named || has_naming_flag(given) {
        return Ok(Completion::default());
    }
    let mut submissions = &run.targets[..];
    let found = match submissions {
        [] => problem_in(Path::new("."))?,
        [first, ..] if first.is_dir() && submissions.iter().any(|path| holds_builtin_name(path)) => None,
        [only] if only.is_dir() => return refuse_problem_alone(only),
        [first, rest @ ..] if first.is_dir() => {
            submissions = rest;
            problem_in(first)?
        }
        sources if sources.iter().all(|source| source.is_file()) => {
            for source in sources {
                if let Some(builtin) = builtin_for(source)? {
                    return Ok(Completion { words: None, note: note_passed_over(source, builtin) });
                }
            }
            shared_problem(sources)?
        }
        _ => None,
    };
    // A generator makes tests, and a short judge has no use for those.
    let fits = |problem: &ProblemChoice| problem.has_tests() || !is_given(given, "generator");
    let Some(problem) = found.filter(fits) else { return Ok(Completion::default()) };
    let naming = naming_words(&problem);
    let mut words = vec!["run".into()];
    words.extend(naming.clone());
    words.extend(given_flags(given, |_| true));
    words.extend(submissions.iter().map(|path| path_argument(path)));
    if !run.command.is_empty() {
        words.push("--".into());
        words.extend(run.command.clone());
    }
    Ok(Completion { words: Some(words), note: Some(format!("found the problem: {}", quoted(&naming))) })
}

/// Whether the path, or one below it, names a built-in problem. Such sources are judged by their paths.
fn holds_builtin_name(path: &Path) -> bool {
    let inner = walk(path).unwrap_or_default();
    inner.iter().map(PathBuf::as_path).chain([path]).any(|path| Builtin::named_in(path).is_some())
}

/// The folder's programs may be solutions, generators or judges, and nothing tells which.
fn refuse_problem_alone(folder: &Path) -> Result<Completion> {
    if let Ok(Some(_)) = problem_in(folder) {
        bail!(
            "{} holds a problem; name the sources to judge, as in `orak run {} mine.cpp`",
            shown(folder),
            path_word(folder)
        );
    }
    Ok(Completion::default())
}

fn note_passed_over(source: &Path, builtin: Builtin) -> Option<String> {
    let other = problem_beside(source).ok()??;
    Some(format!(
        "the path names {}, so that is the problem; for the one beside the source, add {}",
        builtin.id(),
        quoted(&naming_words(&other))
    ))
}

/// The one problem that lies beside each of the sources.
fn shared_problem(sources: &[PathBuf]) -> Result<Option<ProblemChoice>> {
    let mut found = sources.iter().map(|source| problem_beside(source)).collect::<Result<Vec<_>>>()?;
    let names: Vec<_> = found.iter().map(|problem| problem.as_ref().map(naming_words)).collect();
    if let Some(other) = names.iter().position(|name| *name != names[0]) {
        bail!(
            "{} and {} do not lie beside the same problem; name the problem, or judge them one at a time",
            shown(&sources[0]),
            shown(&sources[other])
        );
    }
    Ok(found.pop().flatten())
}
