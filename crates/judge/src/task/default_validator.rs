//! The package format's default output validator.

use anyhow::{Context, Result, bail};

use crate::model::Ruling;
use crate::text::snippet;
use crate::words::is_space;

#[derive(Default)]
pub(crate) struct CompareFlags {
    case_sensitive: bool,
    space_sensitive: bool,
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

impl CompareFlags {
    pub(crate) fn parse(arguments: &[String]) -> Result<Self> {
        let (mut flags, mut words) = (Self::default(), arguments.iter());
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let value =
                    words.next().and_then(|value| number(value.as_bytes())).filter(|&value| value >= 0.0);
                value.map(Some).with_context(|| format!("`{word}` must be followed by a number"))
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_sensitive = true,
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

    /// Words, and the stretches of white space between them if those matter.
    fn pieces<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        text.chunk_by(|&one, &other| is_space(one) == is_space(other))
            .filter(|piece| self.space_sensitive || !is_space(piece[0]))
    }

    /// The offset of the first word of `output` that is not the answer's. `None` if it only ends too soon.
    pub(super) fn first_difference(&self, answer: &[u8], output: &[u8]) -> Option<usize> {
        let mut expected = self.pieces(answer);
        let is_wrong = |given: &&[u8]| expected.next().is_none_or(|expected| !self.accepts(expected, given));
        let wrong = self.pieces(output).find(is_wrong)?;
        Some(wrong.as_ptr() as usize - output.as_ptr() as usize)
    }

    pub(super) fn compare(&self, answer: &[u8], output: &[u8]) -> Ruling {
        let mut given = self.pieces(output);
        for expected in self.pieces(answer) {
            let problem = match given.next() {
                Some(word) if self.accepts(expected, word) => continue,
                Some(word) => format!("you printed `{}`", snippet(word, 40)),
                None => "your output had ended".into(),
            };
            let before = &answer[..expected.as_ptr() as usize - answer.as_ptr() as usize];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            return Ruling::wrong(
                "",
                format!("line {line} of the answer: expected `{}`, but {problem}", snippet(expected, 40)),
            );
        }
        given.next().map_or_else(Ruling::accepted, |extra| {
            Ruling::wrong("", format!("you printed `{}` after the whole answer", snippet(extra, 40)))
        })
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
