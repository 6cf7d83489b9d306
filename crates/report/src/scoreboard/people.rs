//! A class's scoreboard: people by problem.

use std::collections::BTreeMap;

use orak_model::Verdict;
use orak_model::results::{CommandKind, Outcome, ProblemNames, Report, Skipped};
use orak_model::scoring::format_score;

use crate::wording;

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
    pub(crate) name: String,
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
    /// `None` unless the report is of `--problems`, or a run of several people on several problems.
    pub(crate) fn of(report: &'a Report) -> Option<Self> {
        let mut problems: Vec<&str> =
            report.class.iter().flat_map(|class| &class.problems).map(String::as_str).collect();
        for outcome in &report.results {
            if !problems.contains(&&*outcome.problem) {
                problems.push(&outcome.problem);
            }
        }
        if report.command != CommandKind::Run || (report.class.is_none() && problems.len() < 2) {
            return None;
        }
        let mut people = gather_people(report, &problems);
        if report.class.is_none() && people.iter().filter(|person| person.name != NOBODY).count() < 2 {
            return None;
        }
        for attempts in people.iter_mut().flat_map(|person| &mut person.attempts) {
            let merit = |outcome: &Outcome| {
                let is_accepted = outcome.verdict == Verdict::Ac;
                match outcome.score {
                    Some(score) if outcome.lower_is_better && is_accepted => (-score, true),
                    Some(score) if !outcome.lower_is_better => (score, is_accepted),
                    _ => (f64::NEG_INFINITY, is_accepted),
                }
            };
            attempts.sort_by(|(_, one), (_, other)| {
                let one = merit(one);
                let other = merit(other);
                other.0.total_cmp(&one.0).then(other.1.cmp(&one.1))
            });
        }
        let score = |person: &PersonRow<'_>| person.score().unwrap_or(0.0);
        people.sort_by(|one, other| {
            other.solved().cmp(&one.solved()).then(score(other).total_cmp(&score(one)))
        });
        Some(Self { problems, people })
    }

    /// The board in words, the headings first. `spell` makes a name safe for the format.
    pub(crate) fn table(&self, spell: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut headings = vec!["Person".to_owned(), "Solved".into()];
        if self.is_scored() {
            headings.push("Score".into());
        }
        headings.extend(self.problems.iter().map(|problem| spell(problem)));
        let mut rows = vec![headings];
        for person in &self.people {
            let mut cells = vec![spell(&person.name), person.solved().to_string()];
            if self.is_scored() {
                cells.push(person.score().map(format_score).unwrap_or_default());
            }
            for attempts in &person.attempts {
                cells.push(attempts.first().map(|(_, best)| wording::result(best)).unwrap_or_default());
            }
            rows.push(cells);
        }
        rows
    }

    pub(crate) fn has_unjudged(&self) -> bool {
        self.people.iter().any(|person| !person.not_judged.is_empty())
    }

    pub(crate) fn is_scored(&self) -> bool {
        self.people.iter().any(|person| person.score().is_some())
    }
}

fn gather_people<'a>(report: &'a Report, problems: &[&str]) -> Vec<PersonRow<'a>> {
    let judged = report.results.iter().map(|outcome| &*outcome.submission);
    let paths: Vec<&str> = judged.chain(report.skipped.iter().map(|skipped| &*skipped.submission)).collect();
    let root = match &report.class {
        Some(class) => &class.folder,
        None => shared_folder(paths.iter().copied()),
    };
    let inner: Vec<&str> = paths.iter().map(|path| path.strip_prefix(root).unwrap_or(path)).collect();
    let names = ProblemNames::new(problems.iter().copied()).people_of(&inner);

    let mut people: BTreeMap<String, PersonRow<'a>> = BTreeMap::new();
    for (index, name) in names.into_iter().enumerate() {
        let row = people.entry(name.unwrap_or_else(|| NOBODY.into())).or_insert_with_key(|name| PersonRow {
            name: name.clone(),
            attempts: vec![Vec::new(); problems.len()],
            not_judged: Vec::new(),
        });
        match report.results.get(index) {
            Some(outcome) => {
                if let Some(column) = problems.iter().position(|problem| *problem == outcome.problem) {
                    row.attempts[column].push((index, outcome));
                }
            }
            None => row.not_judged.push(&report.skipped[index - report.results.len()]),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_folder_ends_at_a_slash() {
        assert_eq!(shared_folder(["/a/kim/1.c", "/a/kimi/1.c"].into_iter()), "/a/");
        assert_eq!(shared_folder(["a/1.c", "1.c"].into_iter()), "");
    }
}
