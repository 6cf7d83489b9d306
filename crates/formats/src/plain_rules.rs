//! What a statement says about a problem that comes as plain tests.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use orak_model::NamedFiles;
use orak_model::text::{shell_word, snippet};

use crate::CompareFlags;

/// The tolerances that a hint may name, from the smallest.
const USUAL_TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-4, 1e-2];

/// How much of an output's white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// None of it.
    Words,
    /// All but that at the end of a line or of the output, as on Baekjoon.
    #[default]
    Lines,
    Exact,
}

impl Layout {
    /// As `--compare` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Lines => "lines",
            Self::Exact => "exact",
        }
    }
}

impl FromStr for Layout {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match [Self::Words, Self::Lines, Self::Exact].into_iter().find(|layout| layout.name() == name) {
            Some(layout) => Ok(layout),
            None => bail!("`{}` is no way to compare: give words, lines or exact", snippet(name, 40)),
        }
    }
}

/// How plain tests are run and compared. The default states nothing.
#[derive(Clone, Debug, Default)]
pub struct PlainRules {
    pub compare: Option<Layout>,
    /// The absolute or relative error that a number may have.
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub files: NamedFiles,
}

impl PlainRules {
    /// These rules, with those of `other` where these state nothing.
    pub fn or(self, other: Self) -> Self {
        Self {
            compare: self.compare.or(other.compare),
            tolerance: self.tolerance.or(other.tolerance),
            ignore_case: self.ignore_case || other.ignore_case,
            files: NamedFiles {
                input: self.files.input.or(other.files.input),
                output: self.files.output.or(other.files.output),
            },
        }
    }

    /// Fails for a value that cannot be meant.
    pub fn check(&self) -> Result<()> {
        if let Some(tolerance) = self.tolerance {
            ensure!((0.0..1.0).contains(&tolerance), "a tolerance is at least 0 and below 1, such as 1e-6");
        }
        for name in self.files.input.iter().chain(&self.files.output) {
            ensure!(
                Path::new(name).file_name() == Some(name.as_ref()) && !name.contains(['\\', '\0']),
                "`{}` is not the plain name of a file, such as sum.in",
                snippet(name, 60)
            );
        }
        ensure!(
            self.files.input.is_none() || self.files.input != self.files.output,
            "the input file and the output file need different names"
        );
        Ok(())
    }

    /// The flags that state how to compare, each with its value.
    pub fn comparison_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        words.extend(self.compare.map(|layout| format!("--compare {}", layout.name())));
        words.extend(self.tolerance.map(|tolerance| format!("--tolerance {tolerance:e}")));
        if self.ignore_case {
            words.push("--ignore-case".into());
        }
        words
    }

    /// The flags that state these rules, each with its value.
    pub fn words(&self) -> Vec<String> {
        let mut words = self.comparison_words();
        words.extend(self.files.input.iter().map(|name| format!("--input-file={}", shell_word(name))));
        words.extend(self.files.output.iter().map(|name| format!("--output-file={}", shell_word(name))));
        words
    }

    /// The same comparison, as arguments of the default validator.
    pub fn validator_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if !self.ignore_case {
            arguments.push("case_sensitive".into());
        }
        match self.compare.unwrap_or_default() {
            Layout::Words => {}
            Layout::Lines => arguments.push(CompareFlags::BY_TRIMMED_LINES.into()),
            Layout::Exact => arguments.push("space_change_sensitive".into()),
        }
        if let Some(tolerance) = self.tolerance {
            arguments.extend(["float_tolerance".into(), format!("{tolerance:e}")]);
        }
        arguments
    }

    /// Says so if a rejected output differs only in what flags can allow, and names the fewest that do.
    pub fn near_miss(&self, answer: &[u8], output: &[u8]) -> Option<String> {
        let accepts = |extra: &Self| {
            let flags = CompareFlags::parse(&extra.clone().or(self.clone()).validator_arguments());
            flags.is_ok_and(|flags| flags.accepts_output(answer, output))
        };
        let mut extra = Self { compare: Some(Layout::Words), ignore_case: true, ..Self::default() };
        if !accepts(&extra) {
            // A large integer that is off by one is within any tolerance, and is no near miss.
            if self.tolerance.is_some() || !differs_only_in_fractions(answer, output) {
                return None;
            }
            let is_enough = |tolerance: &f64| accepts(&Self { tolerance: Some(*tolerance), ..extra.clone() });
            extra.tolerance = Some(USUAL_TOLERANCES.into_iter().find(is_enough)?);
        }
        extra.ignore_case = !accepts(&Self { ignore_case: false, ..extra.clone() });
        if let Some(stricter) = [None, Some(Layout::Lines)]
            .into_iter()
            .find(|&compare| accepts(&Self { compare, ..extra.clone() }))
        {
            extra.compare = stricter;
        }
        let mut aspects = Vec::new();
        aspects.extend(extra.compare.map(|_| "spaces or line breaks"));
        aspects.extend(extra.tolerance.map(|_| "the last digits of numbers"));
        aspects.extend(extra.ignore_case.then_some("letter case"));
        if aspects.is_empty() {
            return None;
        }
        Some(format!(
            "it differs only in {}; if the statement allows that, give {}",
            aspects.join(" and in "),
            extra.comparison_words().join(" ")
        ))
    }
}

/// Whether, of each two words that differ by more than their case, one has a decimal point or an exponent.
fn differs_only_in_fractions(answer: &[u8], output: &[u8]) -> bool {
    fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }
    let is_fraction = |word: &[u8]| word.iter().any(|byte| b".eE".contains(byte));
    words(answer).zip(words(output)).all(|(expected, given)| {
        expected.eq_ignore_ascii_case(given) || is_fraction(expected) || is_fraction(given)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_names_the_fewest_flags_that_accept_it() {
        for (answer, output, flags) in [
            ("YES\n", "Yes\n", Some("--ignore-case")),
            ("  *\n **\n", "* **\n", Some("--compare words")),
            ("0.333333333333\n", "0.3333333333333333\n", Some("--tolerance 1e-9")),
            ("2\n", "2.000010\n", Some("--tolerance 1e-4")),
            ("YES\n0.5\n", "yes 0.5000001\n", Some("--compare words --tolerance 1e-6 --ignore-case")),
            ("0.5 1000000007\n", "0.50 1000000008\n", None),
            ("0.5\n", "0.6\n", None),
            ("YES\n", "NO\n", None),
            ("1 2\n", "1\n", None),
        ] {
            let hint = PlainRules::default().near_miss(answer.as_bytes(), output.as_bytes());
            assert_eq!(hint.as_deref().and_then(|hint| hint.split("give ").nth(1)), flags, "{output:?}");
        }
        let exact = PlainRules { compare: Some(Layout::Exact), ..PlainRules::default() };
        assert!(exact.near_miss(b"1\n", b"1 \n").unwrap().ends_with("give --compare lines"));
    }

    #[test]
    fn a_named_file_stays_in_the_working_folder() {
        for (name, is_plain) in
            [("sum.in", true), ("../x", false), ("/x", false), ("..", false), ("", false), ("x/", false)]
        {
            let files = NamedFiles { input: Some(name.into()), output: None };
            assert_eq!(PlainRules { files, ..PlainRules::default() }.check().is_ok(), is_plain, "{name}");
        }
    }
}
