//! Google's archive of Code Jam and Kick Start. Its folders look like ICPC packages, but their judges
//! follow Google's own conventions. An interactive problem has no `data/`: a test is the number of a set.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::package_words;
use crate::files::{entries, extension_of, name_of, read_text, shown, walk};
use crate::model::Limits;
use crate::problem::Terms;
use crate::task::{Convention, DIALOGUE_LIMIT_MIB, Task, TaskKind, ValidatorSource, test_set_group};
use crate::text::snippet;

/// The archive's folders state no limits. Its statements allow 1 GB, and from 10 s to 90 s for a set.
const LIMITS: Limits = Limits { time_ms: 90_000, memory_mib: 1024, output_mib: DIALOGUE_LIMIT_MIB };
/// The comment by which the archive's `problem.yaml` warns of its judge.
const ARCHIVE_NOTE: &str = "judge does not follow problemtools";
const STATEMENT: &str = "problem_statement/problem.html";

fn settings(root: &Path) -> String {
    read_text(&root.join("problem.yaml"), 1).unwrap_or_default()
}

fn has_own_judge(root: &Path) -> bool {
    settings(root).contains(ARCHIVE_NOTE)
}

pub(super) fn is_interactive_problem(root: &Path) -> bool {
    let is_interactive =
        settings(root).lines().any(|line| line.starts_with("validation:") && line.contains("interactive"));
    // Without the note, the lack of anything that an ICPC package would have tells it too.
    let is_bare = ["data", "generators", "submissions"].iter().all(|name| !root.join(name).exists());
    is_interactive && root.join("output_validators").is_dir() && (has_own_judge(root) || is_bare)
}

/// With no `test_sets` and no statement, the task has no tests yet: only running its judge can tell which there are.
pub(super) fn load_interactive(root: &Path, test_sets: &[String]) -> Result<Task> {
    let terms = Terms { has_allowances: false, ..Terms::plain(LIMITS) };
    let sets = if test_sets.is_empty() { sets_in_statement(root) } else { test_sets.into() };
    let tests = test_set_group(&sets);
    Ok(Task {
        validator: Some(judge_at(only_judge(root)?)?),
        ..Task::new(
            snippet(name_of(&root.canonicalize()?), 100),
            package_words(root),
            terms,
            TaskKind::Interactive,
            tests,
        )
    })
}

/// The statement has a heading for each set, from "Test set 1" on. Its judge counts them from 0.
fn sets_in_statement(root: &Path) -> Vec<String> {
    let statement = read_text(&root.join(STATEMENT), 4).unwrap_or_default().to_lowercase();
    let has_heading = |number: u32| {
        ["<h3>", "<h4>"].iter().any(|tag| statement.contains(&format!("{tag}test set {number}")))
    };
    (0..9).take_while(|set| has_heading(set + 1)).map(|set| set.to_string()).collect()
}

/// Gives a batch problem of the archive its judge's real convention. Any other package stays as it is.
pub(super) fn adapt_batch(root: &Path, mut task: Task) -> Result<Task> {
    let Some(stated) = task.validator.as_mut().filter(|_| has_own_judge(root)) else { return Ok(task) };
    let judge = judge_at(only_judge(root)?)?;
    ensure!(
        judge.convention == Convention::ResultFile,
        "{}: this judge of Google's writes no result file, and such batch judges are not supported",
        shown(&judge.path)
    );
    *stated = ValidatorSource { time: stated.time, ..judge };
    Ok(task)
}

fn only_judge(root: &Path) -> Result<PathBuf> {
    let folder = root.join("output_validators");
    match (&walk(&folder)?[..], &entries(&folder)?[..]) {
        ([source], _) | (_, [source]) => Ok(source.clone()),
        _ => bail!("{}: expected one judge here", shown(&folder)),
    }
}

/// A judge in Code Jam's convention, with what only its source tells about it.
pub(super) fn judge_at(path: PathBuf) -> Result<ValidatorSource> {
    let mut judge = ValidatorSource::new(path, Convention::CodeJam);
    let files = if judge.path.is_dir() { walk(&judge.path)? } else { vec![judge.path.clone()] };
    for file in files {
        // A binary has no source to tell.
        let Ok(text) = read_text(&file, 1) else { continue };
        if text.contains("status_message") {
            judge.convention = Convention::ResultFile;
        }
        if extension_of(&file) == "py" && needs_python_2(&text) {
            judge.language = Some("python2".into());
        }
    }
    Ok(judge)
}

/// Python 3 compiles some of these judges, which then swallow a `NameError` and reject a legal move.
fn needs_python_2(source: &str) -> bool {
    let code = || source.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let is_used = |name: &str| code().any(|line| line.contains(&format!("{name}(")));
    let is_defined = |name: &str| {
        code().any(|line| line.starts_with(&format!("{name} =")) || line.starts_with(&format!("def {name}(")))
    };
    let has_print_statement = code().any(|line| {
        line.strip_prefix("print ")
            .is_some_and(|rest| rest.starts_with(['"', '\'', '>']) || rest.starts_with("\t"))
    });
    let names_python_3 =
        source.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains('3'));
    !names_python_3
        && (has_print_statement
            || ["raw_input", "xrange"].into_iter().any(|name| is_used(name) && !is_defined(name)))
}

#[cfg(test)]
mod tests {
    use super::needs_python_2;

    #[test]
    fn only_what_python_3_cannot_run_means_python_2() {
        for (source, expected) in [
            ("from __future__ import print_function\nprint(raw_input())", true),
            ("print >> sys.stderr, 'no'", true),
            ("for i in xrange(3): pass", true),
            ("try:\n  input = raw_input\nexcept NameError:\n  pass\nprint(input())", false),
            ("raw_input = input\nprint (raw_input())", false),
            ("# was raw_input()\nprint(input())", false),
        ] {
            assert_eq!(needs_python_2(source), expected, "{source}");
        }
    }
}
