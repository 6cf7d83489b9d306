//! What a submission's path says: which problem it is for, and whose it is.
//!
//! Paths are text here, relative to the class's folder, with `/` between their parts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// Words that go with a problem's name or a week's number, and are nobody's name.
const FILLERS: [&str; 14] = [
    "boj", "baekjoon", "백준", "problem", "prob", "task", "문제", "번", "week", "주차", "hw", "homework",
    "과제", "round",
];
/// What people call a source when its folder says the rest.
const GENERIC_NAMES: [&str; 8] = ["main", "solution", "sol", "solve", "src", "code", "answer", "program"];

/// The problems that a class works on.
pub struct ProblemNames(Vec<ProblemName>);

struct ProblemName {
    /// For `A. Two Sum` these are the whole, `a` and `twosum`, each as [`squeezed`] words.
    spellings: Vec<String>,
}

/// The problem that a path names, by its place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    One(usize),
    None,
    Either(usize, usize),
}

/// Where one part of a path names a problem.
struct Mention {
    problem: usize,
    /// A second problem that fits as well.
    rival: Option<usize>,
    /// Whether the part says nothing else.
    is_whole: bool,
    is_label: bool,
    /// The part without the problem's name.
    rest: String,
}

/// A run of letters or of digits: its place, and its text in lower case without leading zeros.
struct Word {
    place: Range<usize>,
    text: String,
}

/// Hangul in its composed form. macOS writes file names decomposed.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

fn words(text: &str) -> Vec<Word> {
    let mut places: Vec<Range<usize>> = Vec::new();
    for (start, letter) in text.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
        let end = start + letter.len_utf8();
        let continues = |last: &Range<usize>| {
            last.end == start && text[last.clone()].ends_with(char::is_numeric) == letter.is_numeric()
        };
        match places.last_mut() {
            Some(last) if continues(last) => last.end = end,
            _ => places.push(start..end),
        }
    }
    let word = |place: Range<usize>| {
        let plain = text[place.clone()].trim_start_matches('0');
        Word { text: if plain.is_empty() { "0".into() } else { plain.to_lowercase() }, place }
    };
    places.into_iter().map(word).collect()
}

/// The words run together, so that `two_sum` is `TwoSum`. Two numbers stay apart.
fn squeezed(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words {
        if text.ends_with(char::is_numeric) && word.text.starts_with(char::is_numeric) {
            text.push('-');
        }
        text += &word.text;
    }
    text
}

/// Whether a name is only such words as `boj` or `week 3`, or is empty.
fn is_filler(name: &str) -> bool {
    let words = words(name);
    let is_listed = |word: &Word| FILLERS.contains(&&*word.text);
    let is_count = |word: &Word| word.text.len() <= 2 && word.text.starts_with(char::is_numeric);
    words.is_empty()
        || (words.iter().any(is_listed) && words.iter().all(|word| is_listed(word) || is_count(word)))
}

/// The names in a path, without the extensions of its file and of any zip.
fn parts_of(path: &str) -> Vec<String> {
    let path = composed(path);
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", &path));
    let without_zip = |folder: &str| match folder.rsplit_once('.') {
        Some((name, extension)) if extension.eq_ignore_ascii_case("zip") => name.to_owned(),
        _ => folder.to_owned(),
    };
    // `a.py.txt` has two, and `kim.minsu.py` has one.
    let file = file.strip_suffix(".txt").unwrap_or(file);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    folders.split('/').map(without_zip).chain([stem.into()]).filter(|part| !part.is_empty()).collect()
}

impl ProblemName {
    fn new(name: &str) -> Self {
        let name = composed(name);
        let mut spellings = vec![squeezed(&words(&name))];
        if let Some((label, title)) = name.split_once(['.', '_', '-', ' '])
            && label.chars().skip(1).all(|letter| letter.is_ascii_digit())
            && title.contains(char::is_alphabetic)
        {
            spellings.extend([label, title].map(|piece| squeezed(&words(piece))));
        }
        Self { spellings }
    }
}

impl ProblemNames {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(ProblemName::new).collect())
    }

    /// The longest run of a part's words that spells a problem.
    fn mention_in(&self, part: &str) -> Option<Mention> {
        let words = words(part);
        let longest = self.0.iter().flat_map(|name| &name.spellings).map(String::len).max()?;
        let mut found = Vec::new();
        for start in 0..words.len() {
            for end in start + 1..=words.len() {
                let text = squeezed(&words[start..end]);
                if text.len() > longest {
                    break;
                }
                for (problem, name) in
                    self.0.iter().enumerate().filter(|(_, name)| name.spellings.contains(&text))
                {
                    // A problem's whole name goes before another's label.
                    let rank = (text.len(), name.spellings[0] == text);
                    found.push((rank, problem, words[start].place.start..words[end - 1].place.end));
                }
            }
        }
        let (rank, problem, place) = found.iter().max_by_key(|(rank, ..)| *rank)?.clone();
        // `a_and_b`, or `10_2` where both are problems.
        let is_rival = |(other_rank, other, other_place): &&(_, usize, Range<usize>)| {
            let is_apart = other_place.end <= place.start || place.end <= other_place.start;
            let is_alike = is_label(&part[other_place.clone()]) == is_label(&part[place.clone()]);
            *other != problem && (*other_rank == rank || (is_apart && is_alike))
        };
        let rival = found.iter().find(is_rival).map(|(_, other, _)| *other);
        let pieces = [&part[..place.start], &part[place.end..]];
        let pieces = pieces.map(|piece| piece.trim_matches(|letter: char| !letter.is_alphanumeric()));
        let rest = pieces.into_iter().filter(|piece| !is_filler(piece)).collect::<Vec<_>>().join("_");
        // A judge's own way to write it, as in `9660. 돌 게임 6`.
        let is_titled = place.start == 0 && part[place.end..].starts_with(". ");
        Some(Mention {
            problem,
            rival,
            is_whole: rest.is_empty() || is_titled,
            is_label: is_label(&part[place]),
            rest,
        })
    }

    /// The problem of a source. The top folder may be a person's name, so it counts last.
    pub fn problem_of(&self, path: &str) -> Named {
        let mut parts = parts_of(path);
        parts.retain(|part| {
            !is_filler(part) || self.mention_in(part).is_some_and(|own| own.is_whole && !is_week(part))
        });
        let mut mentions: Vec<Option<Mention>> = parts.iter().map(|part| self.mention_in(part)).collect();
        let top = if mentions.is_empty() { None } else { mentions.remove(0) };
        let below: Vec<Mention> = mentions.into_iter().flatten().collect();
        // In `kim/b/a.cpp` the folder decides, since `a.cpp` is what many call any source.
        let whole = below.iter().chain(&top).find(|mention| mention.is_whole);
        match whole.or(below.last()).or(top.as_ref()) {
            Some(&Mention { problem, rival: Some(rival), .. }) => {
                Named::Either(problem.min(rival), problem.max(rival))
            }
            Some(mention) => Named::One(mention.problem),
            None => Named::None,
        }
    }

    /// Whether a folder's name is a problem's or a week's, and so no person's.
    pub fn is_nobodys(&self, name: &str) -> bool {
        let name = composed(name);
        is_filler(&name) || self.mention_in(&name).is_some_and(|mention| mention.is_whole)
    }

    /// The author of each path, or `None` if it names nobody. A folder's path ends with `/`.
    ///
    /// Where a path can be read in two ways, it is read in the one that keeps people apart.
    pub fn people_of(&self, paths: &[&str]) -> Vec<Option<String>> {
        let all: Vec<Vec<String>> = paths.iter().map(|path| self.parts_from_person(path)).collect();
        // `kim_a/` is a whole name if its sources name their own problems.
        let mut whole_names = HashSet::new();
        let mut members: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut folders_of_problem: HashMap<usize, HashSet<&str>> = HashMap::new();
        for parts in &all {
            let Some((top, below)) = parts.split_first() else { continue };
            let Some(own) = self.mention_in(top) else { continue };
            folders_of_problem.entry(own.problem).or_default().insert(top);
            if below
                .iter()
                .filter_map(|part| self.mention_in(part))
                .any(|other| own.is_label || other.problem != own.problem)
            {
                whole_names.insert(&**top);
            }
            if let Some(next) = below.first().filter(|next| !GENERIC_NAMES.contains(&&*next.to_lowercase())) {
                members.entry(top).or_default().insert(next);
            }
        }
        let person = |parts: &Vec<String>| {
            let top = parts.first()?;
            let Some(own) = self.mention_in(top) else { return Some(top.clone()) };
            // One `kim_a` that is a whole name makes `kim_b` one too.
            let is_alike = |name: &&str| self.mention_in(name).is_some_and(|other| other.rest == own.rest);
            if own.is_whole || whole_names.iter().any(is_alike) {
                return Some(top.clone());
            }
            // A problem's only folder, as `9660_stones/`, may hold everyone's sources.
            let has_several = members.get(&**top).is_some_and(|names| names.len() > 1);
            match parts.get(1) {
                Some(next) if has_several && folders_of_problem[&own.problem].len() == 1 => {
                    Some(format!("{top}/{next}"))
                }
                _ => Some(own.rest),
            }
        };
        all.iter().map(person).collect()
    }

    /// A path's parts from the one that holds the person's name. Empty if none does.
    fn parts_from_person(&self, path: &str) -> Vec<String> {
        let mut parts = parts_of(path);
        let problem_in = |part: &str| self.mention_in(part).filter(|own| own.is_whole).map(|own| own.problem);
        while parts.first().is_some_and(|top| self.is_nobodys(top)) {
            // In `b/a.py`, someone is called `b`.
            let next = parts.get(1).and_then(|next| problem_in(next));
            if !is_filler(&parts[0]) && next.is_some() && next != problem_in(&parts[0]) {
                break;
            }
            parts.remove(0);
        }
        let is_lone_file = parts.len() == 1 && !path.ends_with('/');
        if is_lone_file && GENERIC_NAMES.contains(&&*parts[0].to_lowercase()) {
            parts.clear();
        }
        parts
    }
}

/// Whether it is as short as `a` or `12`, which turn up in names by chance.
fn is_label(spelling: &str) -> bool {
    spelling.len() <= 2
}

/// Whether a filler counts weeks, so that its number is no problem's.
fn is_week(name: &str) -> bool {
    words(name).iter().any(|word| ["week", "주차", "round"].contains(&&*word.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROBLEMS: [&str; 8] = ["a", "b", "b2", "9660", "C. Two Sum", "28697", "3", "동전"];

    #[test]
    fn a_path_names_its_problem() {
        let names = ProblemNames::new(PROBLEMS);
        for (path, expected) in [
            ("kim/A.py", "a"),
            ("kim/a_v2.py", "a"),
            ("kim/b2.py", "b2"),
            ("kim/b/a.cpp", "b"),
            ("kim/week3/b.py", "b"),
            ("kim/problem3.py", "3"),
            ("kim_a/b.py", "b"),
            ("b/kim_a.py", "b"),
            ("kim_9660/main.c", "9660"),
            ("kim.zip/boj09660.c", "9660"),
            ("kim/c.py", "C. Two Sum"),
            ("kim/TwoSum.java", "C. Two Sum"),
            ("kim/\u{1103}\u{1169}\u{11BC}\u{110C}\u{1165}\u{11AB}.py", "동전"),
            ("kim/9660_a.py", "9660"),
            ("kim/19660.py", "none"),
            ("kim/week3/main.c", "none"),
            ("kim/a_or_b.c", "either"),
            ("kim/9660_28697.c", "either"),
        ] {
            let found = match names.problem_of(path) {
                Named::One(problem) => PROBLEMS[problem],
                Named::None => "none",
                Named::Either(..) => "either",
            };
            assert_eq!(found, expected, "{path}");
        }
    }

    #[test]
    fn two_people_are_never_merged() {
        let names = ProblemNames::new(PROBLEMS);
        for (paths, people) in [
            ("김철수/week1/9660.c|2024296601/9660.c|9660.c|park/", "김철수|2024296601|-|park"),
            ("boj9660/kim.c|9660/kim/main.c|9660. 돌 게임 6/lee.c|a/main.c", "kim|kim|lee|-"),
            ("kim_9660/main.c|lee_9660/main.c|kim_28697/main.c", "kim|lee|kim"),
            ("kim_9660.c|9660_lee.c|kim-a.py|kim.minsu_a.py", "kim|lee|kim|kim.minsu"),
            ("kim_a/a.py|kim_a/b.py|kim_b/b.py", "kim_a|kim_a|kim_b"),
            ("kim_a/a.py|kim_b/b.py", "kim_a|kim_b"),
            ("week1/kim/a.c|week1/lee/a.c|2주차/kim/b.c", "kim|lee|kim"),
            ("9660_stones/kim.c|9660_stones/lee.c", "9660_stones/kim|9660_stones/lee"),
            ("kim.zip/a.py|b/a.py|Kim/a.py", "kim|b|Kim"),
            ("가/a.py|\u{1100}\u{1161}/b.py", "가|가"),
        ] {
            let found = names.people_of(&paths.split('|').collect::<Vec<_>>());
            let found: Vec<_> = found.iter().map(|name| name.as_deref().unwrap_or("-")).collect();
            assert_eq!(found.join("|"), people);
        }
    }
}
