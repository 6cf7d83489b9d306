//! A class's scoreboard: people by problem, where each person has a folder.

use std::collections::BTreeMap;

use orak_model::Verdict;
use orak_model::results::{CommandKind, Outcome, Report, Skipped};

/// Stands for the person where a path names none.
const NOBODY: &str = "(no folder)";

/// People by problem.
pub(crate) struct ClassBoard<'a> {
    pub(crate) problems: Vec<&'a str>,
    /// The most problems solved first, then the highest score.
    pub(crate) people: Vec<PersonRow<'a>>,
}

/// One person on a [`ClassBoard`].
pub(crate) struct PersonRow<'a> {
    pub(crate) name: &'a str,
    /// For each problem, their submissions and those submissions' places in the report, best first.
    pub(crate) attempts: Vec<Vec<(usize, &'a Outcome)>>,
    pub(crate) not_judged: Vec<&'a Skipped>,
}

impl<'a> PersonRow<'a> {
    /// Their submissions to all problems, each with its place in the report.
    pub(crate) fn all_attempts(&self) -> impl Iterator<Item = (usize, &'a Outcome)> {
        self.attempts.iter().flatten().copied()
    }

    fn best_attempts(&self) -> impl Iterator<Item = &Outcome> {
        self.attempts.iter().filter_map(|attempts| Some(attempts.first()?.1))
    }

    pub(crate) fn solved(&self) -> usize {
        self.best_attempts().filter(|best| best.verdict == Verdict::Ac && !best.is_partial()).count()
    }

    /// The sum of their best scores, if they tried a scored problem.
    pub(crate) fn score(&self) -> Option<f64> {
        self.best_attempts().filter_map(|best| best.score).reduce(|sum, score| sum + score)
    }
}

impl<'a> ClassBoard<'a> {
    /// `None` unless the report is a run of several people on several problems.
    pub(crate) fn of(report: &'a Report) -> Option<Self> {
        let mut problems: Vec<&str> = Vec::new();
        for outcome in &report.results {
            if !problems.contains(&&*outcome.problem) {
                problems.push(&outcome.problem);
            }
        }
        if report.kind() != CommandKind::Run || problems.len() < 2 {
            return None;
        }
        let mut people = gather_people(report, &problems);
        if people.iter().filter(|person| person.name != NOBODY).count() < 2 {
            return None;
        }
        for attempts in people.iter_mut().flat_map(|person| &mut person.attempts) {
            let merit = |outcome: &Outcome| (outcome.score.unwrap_or(0.0), outcome.verdict == Verdict::Ac);
            attempts.sort_by(|(_, one), (_, other)| {
                let (one, other) = (merit(one), merit(other));
                other.0.total_cmp(&one.0).then(other.1.cmp(&one.1))
            });
        }
        let score = |person: &PersonRow<'_>| person.score().unwrap_or(0.0);
        people.sort_by(|one, other| {
            other.solved().cmp(&one.solved()).then(score(other).total_cmp(&score(one)))
        });
        Some(Self { problems, people })
    }

    pub(crate) fn has_unjudged(&self) -> bool {
        self.people.iter().any(|person| !person.not_judged.is_empty())
    }

    pub(crate) fn is_scored(&self) -> bool {
        self.people.iter().any(|person| person.score().is_some())
    }
}

fn gather_people<'a>(report: &'a Report, problems: &[&str]) -> Vec<PersonRow<'a>> {
    let root = shared_folder(report.results.iter().map(|outcome| &*outcome.submission));
    let mut people: BTreeMap<&str, PersonRow<'a>> = BTreeMap::new();
    let new_row =
        |name| PersonRow { name, attempts: vec![Vec::new(); problems.len()], not_judged: Vec::new() };
    for (index, outcome) in report.results.iter().enumerate() {
        let name = person_of(&outcome.submission[root.len()..], problems);
        let row = people.entry(name).or_insert_with(|| new_row(name));
        if let Some(column) = problems.iter().position(|problem| *problem == outcome.problem) {
            row.attempts[column].push((index, outcome));
        }
    }
    for skipped in &report.skipped {
        let name = skipped.submission.strip_prefix(root).map_or(NOBODY, |path| person_of(path, problems));
        people.entry(name).or_insert_with(|| new_row(name)).not_judged.push(skipped);
    }
    people.into_values().collect()
}

/// The deepest folder that holds all these paths, with its closing slash.
fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let parent = |path: &'a str| &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut folder = parent(paths.next().unwrap_or(""));
    for path in paths {
        while !path.starts_with(folder) {
            folder = parent(&folder[..folder.len() - 1]);
        }
    }
    folder
}

/// The top folder of `kim/9660.c`. Where the problem comes first, as in `9660/kim.c`, the next name.
fn person_of<'a>(path: &'a str, problems: &[&str]) -> &'a str {
    let Some((top, rest)) = path.split_once('/') else { return NOBODY };
    let names_a_problem =
        top.split(|letter: char| !letter.is_ascii_digit()).any(|number| problems.contains(&number));
    if !names_a_problem {
        return top;
    }
    rest.split_once('/').or(rest.rsplit_once('.')).map_or(rest, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_its_person() {
        for (path, person) in [
            ("김철수/week1/9660.c", "김철수"),
            ("2024296601/9660.c", "2024296601"),
            ("boj9660/kim.c", "kim"),
            ("9660/kim/main.c", "kim"),
            ("9660.c", NOBODY),
        ] {
            assert_eq!(person_of(path, &["9660", "28697"]), person);
        }
        assert_eq!(shared_folder(["/a/kim/1.c", "/a/kimi/1.c"].into_iter()), "/a/");
        assert_eq!(shared_folder(["a/1.c", "1.c"].into_iter()), "");
    }
}
