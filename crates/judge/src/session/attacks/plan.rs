//! Which changes to try, the most telling first. It depends on the lines alone, so it is the same in every run.

use std::ops::Range;

use super::change::{Change, Doubt, Edit};
use super::speech::{Line, Monologue, Place, number_in};

const JUNK: &str = "banana";
/// A monologue with more kinds of line than this is free text.
const MOST_KINDS: usize = 8;
/// It overflows the usual buffer for a word.
const LONG_WORD: usize = 5000;
/// A number is out of range only if it is this many times any that the jury's files have.
const FAR_BEYOND: f64 = 1000.0;
const OPPOSITES: [(&str, &str); 5] =
    [("YES", "NO"), ("Yes", "No"), ("yes", "no"), ("POSSIBLE", "IMPOSSIBLE"), ("possible", "impossible")];
/// How an output says that there is no solution.
const DENIALS: [&str; 4] = ["-1", "NO", "impossible", "IMPOSSIBLE"];

/// The numbers in the jury's own inputs and dialogues.
#[derive(Clone, Copy, Default)]
pub(super) struct UsualNumbers {
    largest: f64,
    has_negative: bool,
}

impl UsualNumbers {
    pub(super) fn note(&mut self, text: &[u8]) {
        for number in String::from_utf8_lossy(text).split_ascii_whitespace().filter_map(number_in) {
            self.largest = self.largest.max(number.abs());
            self.has_negative |= number < 0.0;
        }
    }

    fn rule_out(self, number: f64) -> bool {
        (number < 0.0 && !self.has_negative) || number.abs() > FAR_BEYOND * self.largest.max(1.0)
    }
}

/// A monologue to be changed.
pub(super) struct Original<'a> {
    pub(super) said: &'a Monologue,
    /// The first number of its test, which is usually the bound of an index.
    pub(super) size: Option<i64>,
}

/// What tells kinds of line apart.
#[derive(PartialEq)]
struct LineKind {
    part: usize,
    is_last: bool,
    /// A keyword at its start, and a sign for each of its first few other words.
    shape: String,
}

fn is_keyword(word: &str) -> bool {
    word.len() <= 12 && !word.contains(|letter: char| letter.is_ascii_digit())
}

fn shape_of(line: &Line) -> String {
    let words = line.words();
    let mut signs: Vec<&str> = Vec::new();
    for (index, (_, word)) in words.iter().enumerate().take(4) {
        signs.push(match number_in(word) {
            Some(_) => "#",
            None if index == 0 && is_keyword(word) => word,
            None => "_",
        });
    }
    // Lists of different lengths are of one kind.
    if signs.len() > 2 {
        signs[1..].sort_unstable();
        signs.dedup();
        signs.push("...");
    }
    signs.join(" ")
}

/// The first line of each kind, in the earliest monologue that has one.
fn lines_to_change(originals: &[Original<'_>]) -> Vec<(usize, Place)> {
    let mut kinds = Vec::new();
    let mut chosen = Vec::new();
    for (specimen, original) in originals.iter().enumerate() {
        for (index, part) in original.said.parts.iter().enumerate() {
            let Some(last) = part.last_said() else { continue };
            // The last line is the answer, and must not be crowded out.
            for line in [last].into_iter().chain(0..last).filter(|&line| !part.lines[line].is_blank()) {
                let kind =
                    LineKind { part: index, is_last: line == last, shape: shape_of(&part.lines[line]) };
                if (kinds.len() < MOST_KINDS || (kind.is_last && specimen == 0)) && !kinds.contains(&kind) {
                    kinds.push(kind);
                    chosen.push((specimen, Place { part: index, line }));
                }
            }
        }
    }
    chosen
}

/// Changes, each with a rank. The lower that is, the likelier it is to find something new.
struct Ranked {
    changes: Vec<(usize, Change)>,
    usual: UsualNumbers,
}

impl Ranked {
    fn add(&mut self, rank: usize, (specimen, place): (usize, Place), edit: Edit, doubt: Option<Doubt>) {
        let is_known =
            |(_, own): &(usize, Change)| (own.specimen, own.place, &own.edit) == (specimen, place, &edit);
        if !self.changes.iter().any(is_known) {
            self.changes.push((rank, Change { specimen, place, edit, doubt }));
        }
    }

    fn change_line(&mut self, rank: usize, at: (usize, Place), original: &Original<'_>) {
        let said = original.said;
        let place = at.1;
        if place.line > 0 || said.parts.len() > 1 {
            self.add(rank + 2, at, Edit::EndEarly, Some(Doubt::Incomplete));
        }
        let is_the_end = said.parts[place.part].last_said() == Some(place.line);
        if is_the_end {
            self.add(rank + 2, at, Edit::Append(JUNK), Some(Doubt::TextAfterEnd));
        }
        let words = said.line(place).words();
        let Some((last_word, _)) = words.last() else { return };
        // A judge that reads words takes the next line's first in its place.
        let doubt = is_the_end.then_some(Doubt::Incomplete);
        // Its space goes too, which a strict judge would object to by itself.
        let start = words.iter().rev().nth(1).map_or(last_word.start, |(before, _)| before.end);
        self.add(rank + 4, at, Edit::Replace(start..last_word.end, String::new()), doubt);
        let (numbers, others): (Vec<_>, Vec<_>) =
            words.iter().partition(|(_, word)| number_in(word).is_some());
        for (turn, index) in [numbers.len().saturating_sub(1), 0, 1].into_iter().enumerate() {
            if let Some((bytes, word)) = numbers.get(index) {
                self.change_number(rank + 3 * turn, at, bytes, word, original.size);
            }
        }
        for (turn, (bytes, word)) in others.first().into_iter().chain(others.last()).enumerate() {
            let mut replace = |own_rank: usize, with: String, doubt| {
                self.add(rank + 3 * turn + own_rank, at, Edit::Replace(bytes.clone(), with), doubt);
            };
            let is_sign = !word.contains(char::is_alphanumeric);
            let is_command = bytes.start == 0 && is_keyword(word) && (is_sign || !numbers.is_empty());
            let opposite = opposite_of(word);
            replace(3, JUNK.into(), (is_command || opposite.is_some()).then_some(Doubt::UnknownWord));
            replace(6, "x".repeat(LONG_WORD), None);
            if let Some(opposite) = opposite {
                replace(2, opposite.into(), Some(Doubt::OtherAnswer));
            }
            if let Some((last @ 1.., _)) = word.char_indices().last() {
                replace(7, word[..last].into(), None);
                replace(7, format!("{word}{}", &word[last..]), None);
            }
        }
    }

    fn change_number(
        &mut self,
        rank: usize,
        at: (usize, Place),
        bytes: &Range<usize>,
        word: &str,
        size: Option<i64>,
    ) {
        let is_real = word.contains('.');
        let beyond_64_bits = (1_i128 << 64) + word.parse::<i64>().map_or(0, i128::from);
        let mut numbers = vec![
            (1, i128::from(i32::MAX)),
            (2, -1),
            (3, beyond_64_bits),
            (6, i32::MIN.into()),
            (7, 9 * 10_i128.pow(18)),
        ];
        if !is_real {
            numbers.push((5, 0));
            numbers.extend(size.iter().flat_map(|&size| [(6, i128::from(size) + 1), (7, size.into())]));
        }
        let usual = self.usual;
        let mut replace = |own_rank: usize, with: String, doubt| {
            if with != word {
                self.add(rank + own_rank, at, Edit::Replace(bytes.clone(), with), doubt);
            }
        };
        replace(0, JUNK.into(), Some(Doubt::NotANumber));
        replace(if is_real { 0 } else { 4 }, "nan".into(), Some(Doubt::NotANumber));
        replace(if is_real { 4 } else { 12 }, "inf".into(), Some(Doubt::NotANumber));
        for (own_rank, number) in numbers {
            replace(own_rank, number.to_string(), usual.rule_out(number as f64).then_some(Doubt::OutOfRange));
        }
    }

    fn in_order(mut self) -> Vec<Change> {
        self.changes.sort_by_key(|(rank, _)| *rank);
        self.changes.into_iter().map(|(_, change)| change).collect()
    }

    /// The changes that a dialogue and an input have in common.
    fn of(originals: &[Original<'_>], usual: UsualNumbers) -> Self {
        let mut ranked = Self { changes: Vec::new(), usual };
        for (turn, at) in lines_to_change(originals).into_iter().enumerate() {
            ranked.change_line(turn / 2, at, &originals[at.0]);
        }
        ranked
    }
}

fn opposite_of(word: &str) -> Option<&'static str> {
    let mut both_ways = OPPOSITES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|(own, _)| *own == word).map(|(_, opposite)| opposite)
}

/// The place and the bytes of the last word that is said, with its value if that is an integer.
fn final_integer(said: &Monologue) -> Option<(Place, Range<usize>, i64)> {
    let part = said.parts.len().checked_sub(1)?;
    let place = Place { part, line: said.parts[part].last_said()? };
    let (bytes, word) = said.line(place).words().pop()?;
    Some((place, bytes, word.parse().ok()?))
}

/// For right solutions' dialogues or outputs, the shortest first. Silence and repeated questions are tried apart.
pub(super) fn changes_to_dialogues(originals: &[Original<'_>], usual: UsualNumbers) -> Vec<Change> {
    let mut ranked = Ranked::of(originals, usual);
    for (specimen, original) in originals.iter().enumerate().rev().take(3) {
        let Some((place, bytes, answer)) = final_integer(original.said) else { continue };
        for near in [answer.saturating_add(1), answer.saturating_sub(1)] {
            let edit = Edit::Replace(bytes.clone(), near.to_string());
            // The same edit may be there already with no doubt, only to see whether it crashes the judge.
            ranked
                .changes
                .retain(|(_, own)| (own.specimen, own.place, &own.edit) != (specimen, place, &edit));
            ranked.add(5, (specimen, place), edit, Some(Doubt::NearAnswer));
        }
    }
    let has_solution = |original: &Original<'_>| match &original.said.parts[..] {
        [only] => only.is_batch && original.said.lines().flat_map(Line::words).nth(1).is_some(),
        _ => false,
    };
    if let Some(specimen) = originals.iter().position(has_solution) {
        let says = |word: &str| {
            let mut words = originals[specimen].said.lines().flat_map(Line::words);
            words.any(|(_, own)| own.eq_ignore_ascii_case(word))
        };
        for denial in DENIALS.into_iter().filter(|denial| !says(denial)) {
            ranked.add(4, (specimen, Place::default()), Edit::Only(denial), Some(Doubt::OtherAnswer));
        }
    }
    ranked.in_order()
}

/// For a valid input.
pub(super) fn changes_to_input(input: &Monologue, usual: UsualNumbers) -> Vec<Change> {
    let mut changes = Ranked::of(&[Original { said: input, size: None }], usual).in_order();
    // A validator rejects by crashing too, so only what it must not accept is worth a run.
    changes.retain(|change| !matches!(change.doubt, None | Some(Doubt::OtherAnswer | Doubt::UnknownWord)));
    let junk = Change { edit: Edit::Only(JUNK), doubt: None, ..Change::silence() };
    [Change::silence(), junk].into_iter().chain(changes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conducts(output: &str, jurys_text: &str) -> Vec<(String, Option<Doubt>)> {
        let said = Monologue::of_file(output.as_bytes());
        let mut usual = UsualNumbers::default();
        usual.note(jurys_text.as_bytes());
        let changes = changes_to_dialogues(&[Original { said: &said, size: Some(9) }], usual);
        changes.iter().map(|change| (change.conduct(&said), change.doubt)).collect()
    }

    #[test]
    fn a_number_is_suspicious_only_if_the_jury_has_none_like_it() {
        let doubt = |jurys_text, conduct: &str| {
            conducts("7\n", jurys_text).into_iter().find(|(own, _)| own == conduct).unwrap().1
        };
        assert_eq!(doubt("7 100", "prints `-1` for `7`"), Some(Doubt::OutOfRange));
        assert_eq!(doubt("7 -5", "prints `-1` for `7`"), None);
        assert_eq!(doubt("7 100", "prints `2147483647` for `7`"), Some(Doubt::OutOfRange));
        assert_eq!(doubt("1000000000", "prints `2147483647` for `7`"), None);
        assert_eq!(doubt("7", "prints `10` for `7`"), None);
    }

    #[test]
    fn more_lines_of_one_kind_add_no_change() {
        let short = conducts("? 1 2\n! 3\n", "");
        assert_eq!(conducts(&("? 1 2\n".repeat(500) + "! 3\n"), "").len(), short.len());
        assert!(conducts("? 1 2\nswap 4\n! 3\n", "").len() > short.len());
    }

    #[test]
    fn every_change_applies_to_any_bytes() {
        for bytes in [&b"\n\n"[..], b"\xFF\x00\n1", "é ü\r\n-9223372036854775808".as_bytes(), b"1e999 -\n"]
        {
            let said = Monologue::of_file(bytes);
            let original = Original { said: &said, size: Some(i64::MAX) };
            let changes = changes_to_dialogues(&[original], UsualNumbers::default());
            for change in changes.into_iter().chain(changes_to_input(&said, UsualNumbers::default())) {
                assert!(!change.conduct(&said).is_empty() && !change.damage(&said).is_empty());
                let is_extreme = change.doubt == Some(Doubt::NearAnswer);
                assert!(is_extreme || change.applied_to(&said).bytes() != bytes);
            }
        }
    }
}
