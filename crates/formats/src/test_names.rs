//! Which files of a folder are inputs, and which is the answer of each. It goes by their names alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use orak_files::{extension_of, name_of, stem_of};

/// Of a test's answers, the one with the earliest extension is taken.
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "a", "out", "ok"];
const NOT_TESTS: [&str; 7] = ["md", "yaml", "toml", "desc", "interaction", "jsonl", "h"];
/// Words in the name of a file or a folder that tell what it holds.
const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// Of a test's answers, the one with the earliest word is taken: an `output` may be the user's own.
const ANSWER_WORDS: [&str; 8] = ["ans", "answer", "answers", "expected", "sol", "out", "output", "outputs"];
/// These extensions say nothing about a file.
const TEXT_EXTENSIONS: [&str; 2] = ["txt", "dat"];

/// The files of one test.
pub(super) struct TestPaths<'a> {
    /// The input's path, without any `.in`.
    pub(super) name: PathBuf,
    pub(super) input: &'a Path,
    pub(super) answer: Option<&'a Path>,
}

pub(super) fn may_be_test(file: &Path) -> bool {
    !NOT_TESTS.contains(&&*extension_of(file))
}

/// The tests among a folder's files, in the order of play. The paths are relative to that folder.
pub(super) fn tests_among<'a>(files: &'a [PathBuf], is_source: &dyn Fn(&Path) -> bool) -> Vec<TestPaths<'a>> {
    let texts: Vec<&Path> = files.iter().map(PathBuf::as_path).filter(|file| may_be_test(file)).collect();
    // In reverse, so that `1.out` replaces `1.out.txt`.
    let by_stem: BTreeMap<_, &Path> =
        texts.iter().rev().map(|&file| (stem_and_extension(file), file)).collect();
    let answer_by_extension = |stem: &Path| {
        ANSWER_EXTENSIONS.iter().find_map(|&extension| by_stem.get(&(stem.into(), extension.into()))).copied()
    };
    let by_word = pairs_by_word(texts.iter().copied().filter(|file| !is_source(file)));
    let answers: BTreeSet<&Path> = by_word.values().copied().collect();
    let has_in_files = texts.iter().any(|file| stem_and_extension(file).1 == "in");
    let mut tests = Vec::new();
    for &input in &texts {
        let (stem, extension) = stem_and_extension(input);
        if ANSWER_EXTENSIONS.contains(&&*extension) || answers.contains(input) {
            continue;
        }
        let name = if extension == "in" { stem } else { input.into() };
        let mut answer = answer_by_extension(&name);
        if extension != "in" {
            // The test `1.txt` may have the answer `1.ans`, but `1.2.in` may not.
            answer = answer.or_else(|| answer_by_extension(&input.with_extension("")));
        }
        let answer = answer.or(by_word.get(input).copied());
        let is_input = if extension == "in" || by_word.contains_key(input) {
            true
        } else if has_in_files {
            false
        } else if by_word.is_empty() {
            true
        } else {
            answer.is_some() || (matches!(read_name(input), Some((Role::Input, _))) && !is_source(input))
        };
        if is_input {
            tests.push(TestPaths { name, input, answer });
        }
    }
    // So that test 2 comes before test 10.
    tests.sort_by_cached_key(|test| (test.name.parent().map(Path::to_owned), name_of(&test.name).len()));
    tests
}

/// A path without its extension, and that extension in lower case. Notepad saves `1.in` as `1.in.txt`.
fn stem_and_extension(file: &Path) -> (PathBuf, String) {
    let stem = file.with_extension("");
    let inner = extension_of(&stem);
    if extension_of(file) == "txt" && (inner == "in" || ANSWER_EXTENSIONS.contains(&&*inner)) {
        return (stem.with_extension(""), inner);
    }
    (stem, extension_of(file))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With the place of its word in [`ANSWER_WORDS`].
    Answer(usize),
}

impl Role {
    fn of(word: &str) -> Option<Self> {
        if INPUT_WORDS.contains(&word) {
            return Some(Self::Input);
        }
        ANSWER_WORDS.iter().position(|&known| known == word).map(Self::Answer)
    }
}

/// What a file holds, and the rest of its path, which an input shares with its answer.
fn read_name(file: &Path) -> Option<(Role, Vec<String>)> {
    let mut role = None;
    let mut rest = Vec::new();
    for folder in file.parent()?.iter().map(|folder| folder.to_string_lossy().to_lowercase()) {
        match Role::of(&folder) {
            Some(stated) => role = Some(stated),
            None => rest.push(folder + "/"),
        }
    }
    let is_text = TEXT_EXTENSIONS.contains(&&*extension_of(file));
    let name = if is_text { stem_of(file) } else { name_of(file) };
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let mut words: Vec<String> = letters
        .chunk_by(|one, next| {
            one.is_alphabetic() == next.is_alphabetic() && one.is_numeric() == next.is_numeric()
        })
        .filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter)
        .collect();
    if let Some(place) = words.iter().rposition(|word| Role::of(word).is_some()) {
        role = Role::of(&words.remove(place));
    }
    rest.extend(words);
    Some((role?, rest))
}

/// The answer of each input whose path differs from it only in such words. Names that are ambiguous pair with none.
fn pairs_by_word<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeMap<&'a Path, &'a Path> {
    let mut alike: BTreeMap<Vec<String>, BTreeMap<Role, Vec<&Path>>> = BTreeMap::new();
    for file in files {
        if let Some((role, rest)) = read_name(file) {
            alike.entry(rest).or_default().entry(role).or_default().push(file);
        }
    }
    let mut pairs = BTreeMap::new();
    for mut by_role in alike.into_values() {
        let inputs = by_role.remove(&Role::Input).unwrap_or_default();
        let answers = by_role.into_values().next().unwrap_or_default();
        if let (&[input], &[answer]) = (&inputs[..], &answers[..]) {
            pairs.insert(input, answer);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_find_their_answers_under_the_usual_names() {
        for (files, expected) in [
            ("1.ans 1.in 1.out 10.in 2.in 2.out.txt", "1=1.ans 2=2.out.txt 10"),
            ("input1.txt input2.txt notes.txt output1.txt", "input1.txt=output1.txt input2.txt"),
            ("a_input0.txt a_output0.txt b_input0.txt", "a_input0.txt=a_output0.txt b_input0.txt"),
            ("expected_1.txt in_1.txt out_1.txt", "in_1.txt=expected_1.txt"),
            ("in/1.txt in/2.txt out/2.txt", "in/1.txt in/2.txt=out/2.txt"),
            ("big/in/a.in big/out/a.out in/a.in", "big/in/a=big/out/a.out in/a"),
            ("input/input00.txt output/output00.txt", "input/input00.txt=output/output00.txt"),
            ("sum.in.1 sum.in.1a sum.out.1 sum.out.1a", "sum.in.1=sum.out.1 sum.in.1a=sum.out.1a"),
            ("1.IN 1.OUT", "1=1.OUT"),
            ("t1/SUM.INP t1/SUM.OUT t2/SUM.INP", "t1/SUM.INP=t1/SUM.OUT t2/SUM.INP"),
            ("01 01.a 02 input.txt output.txt", "01=01.a input.txt=output.txt"),
            ("1.in 1.out input.py input2.txt output.py output2.txt", "1=1.out input2.txt=output2.txt"),
            ("0000.txt 0001.txt README.md", "0000.txt 0001.txt"),
            ("1.2.in 1.ans", "1.2"),
            (
                "in/1-1.txt in/1_1.txt in/2.txt out/1-1.txt out/2.txt",
                "in/2.txt=out/2.txt in/1-1.txt in/1_1.txt",
            ),
        ] {
            let files: Vec<PathBuf> = files.split(' ').map(PathBuf::from).collect();
            let describe = |test: &TestPaths<'_>| match test.answer {
                Some(answer) => format!("{}={}", test.name.display(), answer.display()),
                None => test.name.display().to_string(),
            };
            let tests = tests_among(&files, &|file| extension_of(file) == "py");
            assert_eq!(tests.iter().map(describe).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
