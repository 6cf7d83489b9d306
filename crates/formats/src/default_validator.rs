//! The comparison of an output with its answer, for a problem that has no validator of its own.

use anyhow::{Context, Result, bail};
use orak_model::Ruling;
use orak_model::text::snippet;
use orak_model::words::is_space;

/// Which of the white space in an output must be as in the answer.
#[derive(Clone, Copy, Default, PartialEq)]
enum Spacing {
    #[default]
    Words,
    /// Each word is on the same line as in the answer. This is CMS's comparison.
    Lines,
    /// The same, where blank lines do not count.
    FilledLines,
    Exact,
}

#[derive(Default)]
pub struct CompareFlags {
    case_sensitive: bool,
    spacing: Spacing,
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// A number in the format's grammar, which has no `inf`, `nan` or hexadecimal. One too large for a double is
/// only a word, since anything is within a relative tolerance of infinity.
fn number(word: &[u8]) -> Option<f64> {
    let is_decimal = word.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte));
    std::str::from_utf8(word)
        .ok()
        .filter(|_| is_decimal)?
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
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
}

/// The first place where an output is not the answer. `None` stands for the end of either.
struct Mismatch<'a> {
    expected: Option<Piece<'a>>,
    given: Option<Piece<'a>>,
}

impl CompareFlags {
    /// Flags of orak's own, beside those of the ICPC format.
    pub(crate) const BY_LINES: &str = "line_change_sensitive";
    pub(crate) const BY_FILLED_LINES: &str = "filled_line_change_sensitive";

    pub fn parse(arguments: &[String]) -> Result<Self> {
        let (mut flags, mut words) = (Self::default(), arguments.iter());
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
                Self::BY_FILLED_LINES => flags.spacing = Spacing::FilledLines,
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
        match number(expected).filter(|_| self.absolute.or(self.relative).is_some()) {
            Some(expected) => number(given).is_some_and(|given| {
                let error = (given - expected).abs();
                given == expected
                    || self.absolute.is_some_and(|most| error <= most)
                    || self.relative.is_some_and(|most| error <= most * expected.abs())
            }),
            None if self.case_sensitive => expected == given,
            None => expected.eq_ignore_ascii_case(given),
        }
    }

    fn pieces<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = Piece<'a>> {
        let spacing = self.spacing;
        let mut end = 0;
        let mut line = 1;
        let mut line_of_last = None;
        text.chunk_by(|&one, &other| is_space(one) == is_space(other)).filter_map(move |text| {
            let mut piece = Piece { text, offset: end, line, breaks_before: 0 };
            end += text.len();
            if is_space(text[0]) {
                line += text.iter().filter(|&&byte| byte == b'\n').count();
                return (spacing == Spacing::Exact).then_some(piece);
            }
            piece.breaks_before = match spacing {
                Spacing::Words | Spacing::Exact => 0,
                Spacing::Lines => line - line_of_last.unwrap_or(1),
                Spacing::FilledLines => usize::from(line_of_last.is_some_and(|last| last < line)),
            };
            line_of_last = Some(line);
            Some(piece)
        })
    }

    fn mismatch<'a>(&self, answer: &'a [u8], output: &'a [u8]) -> Option<Mismatch<'a>> {
        let mut printed = self.pieces(output);
        for expected in self.pieces(answer) {
            let given = printed.next();
            let is_right = given.is_some_and(|given| {
                given.breaks_before == expected.breaks_before && self.accepts(expected.text, given.text)
            });
            if !is_right {
                return Some(Mismatch { expected: Some(expected), given });
            }
        }
        printed.next().map(|extra| Mismatch { expected: None, given: Some(extra) })
    }

    /// The offset of the first word of `output` that is not the answer's. `None` if it only ends too soon.
    pub fn first_difference(&self, answer: &[u8], output: &[u8]) -> Option<usize> {
        Some(self.mismatch(answer, output)?.given?.offset)
    }

    pub fn compare(&self, answer: &[u8], output: &[u8]) -> Ruling {
        let Some(Mismatch { expected, given }) = self.mismatch(answer, output) else {
            return Ruling::accepted();
        };
        let printed = snippet(given.map_or(&[][..], |given| given.text), 40);
        let Some(expected) = expected else {
            return Ruling::wrong("", format!("you printed `{printed}` after the whole answer"));
        };
        let instead = match given {
            None => "your output had ended".into(),
            Some(given) if self.accepts(expected.text, given.text) => {
                format!("you printed it on line {}, and line breaks count", given.line)
            }
            Some(_) => format!("you printed `{printed}`"),
        };
        let wanted = snippet(expected.text, 40);
        Ruling::wrong("", format!("line {} of the answer: expected `{wanted}`, but {instead}", expected.line))
    }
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
            ("filled_line_change_sensitive", "1\n\n2\n", "\n1\n2\n", true),
            ("filled_line_change_sensitive", "1\n\n2\n", "1 2\n", false),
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
}
