//! The comparison of an output with its answer, for a problem that has no validator of its own.

use anyhow::{Context, Result, bail};
use orak_model::Ruling;
use orak_model::text::{counted, snippet};
use orak_model::words::is_space;

/// A message quotes this many characters of a word.
const QUOTED: usize = 40;
const FEW_WORDS: usize = 8;

/// Which of the white space in an output must be as in the answer.
#[derive(Clone, Copy, Default, PartialEq)]
enum Spacing {
    #[default]
    Words,
    /// Each word is on the same line as in the answer. This is CMS's comparison.
    Lines,
    /// All but the white space at the end of a line, or of the output.
    TrimmedLines,
    Exact,
}

#[derive(Default)]
pub struct CompareFlags {
    case_sensitive: bool,
    spacing: Spacing,
    /// As for `diff -b`, it matters whether a line starts with white space.
    indent_counts: bool,
    /// As for `diff` without `-B`, blank lines at the end matter.
    last_lines_count: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// A number in the format's grammar, which has no `inf`, `nan` or hexadecimal. One too large for a double is
/// only a word, since anything is within a relative tolerance of infinity.
fn number(word: &[u8]) -> Option<f64> {
    if !word.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)) {
        return None;
    }
    std::str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A word or, where its exact form matters, a stretch of white space.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a [u8],
    offset: usize,
    /// From 1.
    line: usize,
    /// The line breaks that count between the piece before it and this one.
    breaks_before: usize,
    /// The white space that counts before it on its line.
    gap: &'a [u8],
    /// Which word of its line it is, from 1.
    place: usize,
}

impl Piece<'_> {
    /// Its line and, where that is too long to be searched by eye, its place there.
    fn position(&self) -> String {
        if self.place > FEW_WORDS {
            return format!("word {} in line {}", self.place, self.line);
        }
        format!("line {}", self.line)
    }
}

/// The first place where an output is not the answer. `None` stands for the end of either.
struct Mismatch<'a> {
    expected: Option<Piece<'a>>,
    given: Option<Piece<'a>>,
}

impl CompareFlags {
    /// Flags of orak's own, beside those of the ICPC format.
    pub(crate) const BY_LINES: &str = "line_change_sensitive";
    pub(crate) const BY_INDENT: &str = "indent_sensitive";
    pub(crate) const BY_LAST_LINES: &str = "last_lines_sensitive";
    pub(crate) const BY_TRIMMED_LINES: &str = "trimmed_line_change_sensitive";

    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut flags = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let value =
                    words.next().and_then(|value| number(value.as_bytes())).filter(|&value| value >= 0.0);
                value.map(Some).with_context(|| format!("`{word}` must be followed by a number"))
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.spacing = Spacing::Exact,
                Self::BY_LINES => flags.spacing = Spacing::Lines,
                Self::BY_INDENT => flags.indent_counts = true,
                Self::BY_LAST_LINES => flags.last_lines_count = true,
                Self::BY_TRIMMED_LINES => flags.spacing = Spacing::TrimmedLines,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => {
                    flags.absolute = tolerance()?;
                    flags.relative = flags.absolute;
                }
                _ => bail!("the default validator has no flag `{word}`"),
            }
        }
        Ok(flags)
    }

    fn accepts(&self, expected: &[u8], given: &[u8]) -> bool {
        let has_tolerance = self.absolute.or(self.relative).is_some();
        match number(expected) {
            Some(expected) if has_tolerance => number(given).is_some_and(|given| {
                let error = (given - expected).abs();
                given == expected
                    || self.absolute.is_some_and(|most| error <= most)
                    || self.relative.is_some_and(|most| error <= most * expected.abs())
            }),
            _ if self.case_sensitive => expected == given,
            _ => expected.eq_ignore_ascii_case(given),
        }
    }

    fn pieces<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = Piece<'a>> {
        let spacing = self.spacing;
        let mut end = 0;
        let mut line = 1;
        let mut line_of_last = None;
        let mut gap: &[u8] = &[];
        let mut place = 0;
        text.chunk_by(|&one, &other| is_space(one) == is_space(other)).filter_map(move |text| {
            let mut piece = Piece { text, offset: end, line, breaks_before: 0, gap, place };
            end += text.len();
            if is_space(text[0]) {
                line += text.iter().filter(|&&byte| byte == b'\n').count();
                if spacing == Spacing::TrimmedLines {
                    gap = text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                }
                return (spacing == Spacing::Exact).then_some(piece);
            }
            piece.breaks_before = match spacing {
                Spacing::Words | Spacing::Exact => 0,
                Spacing::Lines | Spacing::TrimmedLines => line - line_of_last.unwrap_or(1),
            };
            place = if line_of_last == Some(line) { place + 1 } else { 1 };
            piece.place = place;
            line_of_last = Some(line);
            Some(piece)
        })
    }

    fn mismatch<'a>(&self, answer: &'a [u8], output: &'a [u8]) -> Option<Mismatch<'a>> {
        let mut printed = self.pieces(output);
        for expected in self.pieces(answer) {
            let given = printed.next();
            let is_right = given.is_some_and(|given| {
                given.breaks_before == expected.breaks_before
                    && given.gap == expected.gap
                    && self.accepts(expected.text, given.text)
            });
            if !is_right {
                return Some(Mismatch { expected: Some(expected), given });
            }
        }
        printed.next().map(|extra| Mismatch { expected: None, given: Some(extra) })
    }

    pub(crate) fn accepts_output(&self, answer: &[u8], output: &[u8]) -> bool {
        self.mismatch(answer, output).is_none()
    }

    /// The offset of the first word of `output` that is not the answer's. `None` if it only ends too soon.
    pub fn first_difference(&self, answer: &[u8], output: &[u8]) -> Option<usize> {
        Some(self.mismatch(answer, output)?.given?.offset)
    }

    /// What a task's own `diff` objects to in an output that has the right words on the right lines.
    fn objection_of_diff(&self, answer: &[u8], output: &[u8]) -> Option<String> {
        let is_indented = |line: &[u8]| is_space(line[0]) && !line.iter().all(|&byte| is_space(byte));
        if self.indent_counts {
            let mut pairs = lines_of(answer).zip(lines_of(output));
            if let Some(index) = pairs.position(|(wanted, given)| is_indented(wanted) != is_indented(given)) {
                return Some(format!(
                    "line {} differs from the answer's in the white space at its start",
                    index + 1
                ));
            }
        }
        if self.last_lines_count && lines_of(answer).count() != lines_of(output).count() {
            return Some("your output differs from the answer in the blank lines at its end".into());
        }
        None
    }

    pub fn compare(&self, answer: &[u8], output: &[u8]) -> Ruling {
        let Some(Mismatch { expected, given }) = self.mismatch(answer, output) else {
            return match self.objection_of_diff(answer, output) {
                Some(objection) => Ruling::wrong("", objection)
                    .and("CMS would allow that, but the `diff` of the task's own tools does not"),
                None => Ruling::accepted(),
            };
        };
        let printed = given.map_or(&[][..], |given| given.text);
        let Some(expected) = expected else {
            return Ruling::wrong(
                "",
                format!("you printed `{}` after the whole answer", snippet(printed, QUOTED)),
            );
        };
        let wanted = snippet(expected.text, QUOTED);
        let instead = match given {
            None => "your output had ended".into(),
            Some(_) if !self.accepts(expected.text, printed) => return self.wrong_word(expected, printed),
            Some(given) if given.breaks_before != expected.breaks_before => {
                format!("you printed it on line {}, and line breaks count", given.line)
            }
            Some(given) => {
                format!(
                    "you printed it after {} in place of {}",
                    gap_in_words(given.gap),
                    gap_in_words(expected.gap)
                )
            }
        };
        Ruling::wrong(
            "",
            format!("{} of the answer: expected `{wanted}`, but {instead}", expected.position()),
        )
    }

    /// Two long words are quoted from shortly before their first difference.
    fn wrong_word(&self, expected: Piece<'_>, printed: &[u8]) -> Ruling {
        let is_same = |(one, other): &(char, char)| {
            one == other || (!self.case_sensitive && one.eq_ignore_ascii_case(other))
        };
        let texts = [expected.text, printed].map(String::from_utf8_lossy);
        let alike = texts[0].chars().zip(texts[1].chars()).take_while(is_same).count();
        let mut position = format!("{} of the answer", expected.position());
        let mut quotes = [expected.text, printed].map(|word| snippet(word, QUOTED));
        if alike >= QUOTED - 1 {
            position += &format!(", at character {} of the word", alike + 1);
            quotes = texts.map(|text| {
                let rest: String = text.chars().skip(alike - QUOTED / 4).take(QUOTED + 1).collect();
                format!("…{}", snippet(rest, QUOTED))
            });
        }
        let [wanted, printed] = quotes;
        Ruling::wrong("", format!("{position}: expected `{wanted}`, but you printed `{printed}`"))
    }
}

fn gap_in_words(gap: &[u8]) -> String {
    if gap.iter().all(|&byte| byte == b' ') {
        return counted(gap.len(), "space");
    }
    format!("\"{}\"", snippet(gap.escape_ascii().to_string(), QUOTED))
}

/// Each line keeps its line break, so none is empty.
fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_mean_what_the_format_says() {
        for (flags, answer, output, accepted) in [
            ("", "Yes 1\n", " yes\t1", true),
            ("", "1.0", "1.00", false),
            ("", "1", "1 1", false),
            ("", "1 1", "1", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a b\n", "a  b\n", false),
            ("", "1\n2\n", "1 2", true),
            ("line_change_sensitive", "1\n2\n", "1 2\n", false),
            ("line_change_sensitive", "1 2\n", "1\n2\n", false),
            ("line_change_sensitive", "1 2\n3\n", " 1\t 2 \r\n3\n \n\n", true),
            ("line_change_sensitive", "1\n\n\n", "1", true),
            ("line_change_sensitive", "1\n", "\n1\n", false),
            ("line_change_sensitive", "1\n\n2\n", "1\n2\n", false),
            ("line_change_sensitive", "1\n2\n", "1\r2\r", false),
            ("line_change_sensitive indent_sensitive", "1\n2\n", "1\n 2\n", false),
            ("line_change_sensitive indent_sensitive", " 1\n\n2\n", "\t\t1 \n \n2\n\n", true),
            ("line_change_sensitive last_lines_sensitive", "1\n", "1\n\n", false),
            ("line_change_sensitive last_lines_sensitive", "1\n", "1 ", true),
            ("float_absolute_tolerance 0.1", "1000 x", "1.00005e3 X", true),
            ("float_absolute_tolerance 0.1", "1000", "1001", false),
            ("float_relative_tolerance 0.1", "1000", "1099", true),
            ("float_relative_tolerance 0.1", "0", "0.01", false),
            ("float_tolerance 0.1", "0 1000", "0.01 1099", true),
            ("float_tolerance 0.1", "1", "nan", false),
            ("float_tolerance 0.1", "1e999", "2", false),
            ("float_tolerance 0.1", "1e999", "2e999", false),
            ("float_tolerance 0.1", "1e999", "1E999", true),
            ("float_relative_tolerance 10", "1e308", "1e999", false),
        ] {
            let flags =
                CompareFlags::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap();
            assert_eq!(
                !flags.compare(answer.as_bytes(), output.as_bytes()).fails(),
                accepted,
                "{answer:?} {output:?}"
            );
        }
        assert!(CompareFlags::parse(&["float_tolerance".into()]).is_err());
    }

    #[test]
    fn a_message_points_into_a_long_line_and_a_long_word() {
        let message = |answer: String, output: String| {
            CompareFlags::default().compare(answer.as_bytes(), output.as_bytes()).message()
        };
        let many = "1 ".repeat(500);
        assert!(message(format!("0\n{many}2"), format!("0\n{many}3")).starts_with("word 501 in line 2 of"));
        let long = "가".repeat(500);
        assert_eq!(
            message(format!("{long}각"), format!("{long}간")),
            "line 1 of the answer, at character 501 of the word: \
             expected `…가가가가가가가가가가각`, but you printed `…가가가가가가가가가가간`"
        );
    }
}
