//! Google's archive of Code Jam and Kick Start. Its folders look like ICPC packages, but their judges
//! follow Google's own conventions. An interactive problem has no `data/`: a test is the number of a set.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use orak_files::{Root, name_of};
use orak_model::Limits;
use orak_model::text::snippet;

use super::yaml::Yaml;
use crate::{
    Convention, DIALOGUE_LIMIT_MIB, Task, TaskKind, Terms, Trial, ValidatorSource, guessed_sets,
    test_set_group,
};

/// The archive's folders state no limits. Its statements allow 1 GB, and from 10 s to 90 s for a set.
const LIMITS: Limits = Limits { time_ms: 90_000, memory_mib: 1024, output_mib: DIALOGUE_LIMIT_MIB };
const STATEMENT: &str = "problem_statement/problem.html";
/// Where each of the archive's problems keeps its judge, which is one file.
const JUDGES_FOLDER: &str = "output_validators/validator";

/// Empty if it is not there. A damaged file is for the ICPC loader to report.
fn setting(root: &Root, key: &str) -> String {
    let read =
        || Some(Yaml::read(root, &root.join("problem.yaml")).ok()?.get(key).ok()??.text().ok()?.to_owned());
    read().unwrap_or_default()
}

fn is_googles(root: &Root) -> bool {
    setting(root, "author") == "Google" && root.join(STATEMENT).is_file()
}

/// Whether it lacks all that a jury would use to make and try its tests.
fn is_bare(root: &Root) -> bool {
    ["generators", "submissions"].iter().all(|name| !root.join(name).exists())
}

pub(super) fn is_interactive_problem(root: &Root) -> bool {
    root.join("output_validators").is_dir()
        && !root.join("data").exists()
        && setting(root, "validation").contains("interactive")
        && (is_bare(root) || is_googles(root))
}

/// With no `test_sets` and no statement, only running its judge can tell which there are.
pub(super) fn load_interactive(root: &Root, test_sets: &[String]) -> Result<Task> {
    let terms = Terms { has_allowances: false, ..Terms::plain(LIMITS) };
    let name = snippet(name_of(root.real()), 100);
    let mut sets = test_sets.to_vec();
    let mut guesses = Vec::new();
    if sets.is_empty() {
        let count = sets_in(&root.read_text(&root.join(STATEMENT), 4).unwrap_or_default());
        sets = (0..count).map(|set| set.to_string()).collect();
        guesses
            .extend((count > 0).then(|| guessed_sets(&name, count, "its statement has a heading for each")));
    }
    let tests = test_set_group(&sets);
    let trial = Trial {
        candidates: vec![Convention::ResultFile, Convention::CodeJam],
        fallback: Some(Convention::CodeJam),
        has_controls: true,
    };
    Ok(Task {
        validator: Some(ValidatorSource {
            trial: Some(trial),
            ..ValidatorSource::new(only_judge(root)?, Convention::CodeJam)
        }),
        guesses,
        must_find_test_sets: sets.is_empty(),
        ..Task::new(name, terms, TaskKind::Interactive, tests)
    })
}

/// The statement has a heading for each set, from "Test set 1" on. That is more reliable than probing the
/// judge, which may accept a number that no set has, or start every set with the same words.
fn sets_in(statement: &str) -> usize {
    let statement = statement.to_lowercase().replace("&nbsp;", " ");
    let mut pieces = statement.split("<!--");
    let before_comments = pieces.next().unwrap_or_default();
    let after_each = pieces.filter_map(|piece| Some(piece.split_once("-->")?.1));
    let visible: String = [before_comments].into_iter().chain(after_each).collect();
    let number_in = |after_h: &str| {
        let (_, heading) = after_h.strip_prefix(['1', '2', '3', '4', '5', '6'])?.split_once('>')?;
        let rest = heading.trim_start().strip_prefix("test")?.trim_start().strip_prefix("set")?.trim_start();
        rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    };
    let numbers: Vec<usize> = visible.split("<h").filter_map(number_in).collect();
    (1..).take_while(|number| numbers.contains(number)).count()
}

/// If a batch problem is laid out like the archive's, its judge is tried in Google's conventions too.
pub(super) fn adapt_batch(root: &Root, mut task: Task) -> Task {
    let is_googles = is_googles(root);
    let has_input =
        task.tests.all_tests().first().is_some_and(|test| test.input.as_deref().is_some_and(Path::is_file));
    if let Some(validator) = &mut task.validator
        && task.kind == TaskKind::Batch
        && has_input
        && (is_googles || is_bare(root))
        && let Ok([judge]) = root.entries(&root.join(JUDGES_FOLDER)).as_deref()
    {
        let mut candidates = vec![Convention::Kattis, Convention::ResultFile];
        // Any other package's validator that exits with 0 or 1 is broken.
        if is_googles {
            candidates.push(Convention::CodeJam);
            validator.path.clone_from(judge);
        }
        validator.trial =
            Some(Trial { candidates, fallback: Some(Convention::Kattis), has_controls: is_googles });
    }
    task
}

fn only_judge(root: &Root) -> Result<PathBuf> {
    let folder = root.join("output_validators");
    match (&root.walk(&folder)?[..], &root.entries(&folder)?[..]) {
        ([source], _) | (_, [source]) => Ok(source.clone()),
        _ => bail!("{}: expected one judge here", root.shown(&folder)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_headings_that_a_reader_sees_count_as_sets() {
        for (statement, sets) in [
            ("<p>As in Test Set 1.</p>", 0),
            ("<h4>Test set 1 (Visible)</h4><h3 class='a'>\n Test&nbsp;Set 2</h3>", 2),
            ("<h4>Test Set 1</h4><!-- <h4>Test Set 2</h4> --><h4>Test Set 20</h4>", 1),
        ] {
            assert_eq!(super::sets_in(statement), sets, "{statement}");
        }
    }
}
