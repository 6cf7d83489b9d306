//! What is asked of an example submission, and `submissions.yaml`, which can ask for more.

use std::path::Path;

use anyhow::{Result, ensure};
use orak_files::{Root, extension_of};
use orak_model::globs::PathPattern;
use orak_model::results::{Demand, PackageVerdict, Rule};
use orak_model::text::snippet;

use super::groups::GradingStyle;
use crate::Example;
use crate::yaml::Yaml;

#[rustfmt::skip]
const KEYS: &[&str] =
    &["language", "entrypoint", "authors", "model_solution", "permitted", "required", "score", "message", "use_for_time_limit"];
/// Each pattern becomes an automaton, which takes time and memory.
const MOST_PATTERNS: usize = 2000;

/// What a submission's times say about the time limit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum TimeBound {
    /// Whatever follows from the verdicts that it may or must get.
    #[default]
    Implied,
    None,
    /// It must not time out.
    Lower,
    /// It must time out.
    Upper,
}

/// One entry of `submissions.yaml`, or the meaning of a folder.
#[derive(Clone, Default)]
pub(super) struct Requirements {
    pub(super) rule: Rule,
    time_bound: TimeBound,
    language: Option<String>,
    entry_point: Option<String>,
    pub(super) is_model_solution: bool,
    /// Those on some of the tests or groups only.
    parts: Vec<Self>,
}

impl Requirements {
    pub(super) fn new(rule: Rule, time_bound: TimeBound) -> Self {
        Self { rule, time_bound, ..Self::default() }
    }

    /// These, with any verdicts that they leave out taken from `defaults`.
    pub(super) fn or(mut self, defaults: Self) -> Self {
        if self.rule.permitted.is_empty() {
            self.rule.permitted = defaults.rule.permitted;
        }
        if self.rule.required.is_empty() {
            self.rule.required = defaults.rule.required;
        }
        self
    }

    /// Adds them to what is known of the example, and their rules to `rules`.
    pub(super) fn apply(&self, example: &mut Example, rules: &mut Vec<Rule>) {
        use PackageVerdict::{Ac, Rte, Tle, Wa};
        let cases = self.rule.cases.clone();
        let bound = self.time_bound;
        let implied = match bound {
            TimeBound::Lower => Rule { cases, permitted: vec![Ac, Wa, Rte], ..Rule::default() },
            TimeBound::Upper => Rule { cases, required: vec![Tle], ..Rule::default() },
            TimeBound::Implied | TimeBound::None => Rule::default(),
        };
        for rule in [self.rule.clone(), implied].into_iter().filter(|rule| !rule.asks_for_nothing()) {
            if bound != TimeBound::None && !rule.permitted.is_empty() && !rule.permitted.contains(&Tle) {
                example.timed_by.push(rule.clone());
            }
            if bound != TimeBound::None && rule.required == [Tle] {
                example.too_slow_by.push(rule.clone());
            }
            rules.push(rule);
        }
        example.language = self.recipe_for(&example.path).or(example.language.take());
        example.entry_point = self.entry_point.clone().or(example.entry_point.take());
        self.parts.iter().for_each(|part| part.apply(example, rules));
    }

    /// `None` leaves it to the files' extensions. In the format `python3` is PyPy, as a `.py` file is anyway.
    fn recipe_for(&self, submission: &Path) -> Option<String> {
        match self.language.as_deref()? {
            "python3" if submission.is_dir() || extension_of(submission) == "py" => None,
            "cpython3" => Some("python".into()),
            "cpython2" => Some("python2".into()),
            language => Some(language.into()),
        }
    }
}

/// An entry of `submissions.yaml`.
pub(super) struct StatedRequirements {
    pub(super) submissions: PathPattern,
    /// The file and the line.
    pub(super) place: String,
    pub(super) requirements: Requirements,
}

pub(super) fn read(root: &Root, path: &Path, style: GradingStyle) -> Result<Vec<StatedRequirements>> {
    let yaml = Yaml::read(root, path)?;
    let mut reader = RequirementsReader { style, patterns: 0 };
    let entry = |(key, value): &(Yaml, Yaml)| {
        let submissions = reader.pattern(key)?;
        let requirements = reader.requirements(value, None)?;
        Ok(StatedRequirements { submissions, place: key.place(), requirements })
    };
    yaml.entries()?.iter().map(entry).collect()
}

struct RequirementsReader {
    style: GradingStyle,
    /// How many it has read.
    patterns: usize,
}

impl RequirementsReader {
    fn pattern(&mut self, key: &Yaml) -> Result<PathPattern> {
        self.patterns += 1;
        ensure!(
            self.patterns <= MOST_PATTERNS,
            key.error(format!("there may be at most {MOST_PATTERNS} patterns"))
        );
        PathPattern::new(key.text()?).map_err(|cause| key.error(cause))
    }

    fn requirements(&mut self, map: &Yaml, cases: Option<PathPattern>) -> Result<Requirements> {
        let text = |key| map.read_key(key, |value| Ok(value.text()?.to_owned()));
        let rule = Rule {
            cases,
            permitted: map.read_key("permitted", verdicts)?.unwrap_or_default(),
            required: map.read_key("required", verdicts)?.unwrap_or_default(),
            message: text("message")?,
            demand: map.read_key("score", |value| self.score(value))?,
            ..Rule::default()
        };
        let mut parts = Vec::new();
        for (key, value) in map.entries()? {
            if KEYS.contains(&key.text()?) {
                continue;
            }
            ensure!(
                value.is_map(),
                key.error(format!("the key `{}` is not supported", snippet(key.text()?, 60)))
            );
            let pattern = self.pattern(key)?;
            parts.push(self.requirements(value, Some(pattern))?);
        }
        Ok(Requirements {
            rule,
            time_bound: map.read_key("use_for_time_limit", time_bound)?.unwrap_or_default(),
            language: text("language")?,
            entry_point: text("entrypoint")?,
            is_model_solution: map.read_key("model_solution", Yaml::truth)?.unwrap_or(false),
            parts,
        })
    }

    fn score(&self, value: &Yaml) -> Result<Demand> {
        ensure!(
            self.style != GradingStyle::PassFail,
            value.error("the key `score` is only for scoring problems")
        );
        match value.items() {
            [score] => Ok(Demand::exactly(score.number()?)),
            [least, most] if least.number()? <= most.number()? => {
                Ok(Demand::Score { least: least.number()?, most: most.number()? })
            }
            _ => Err(value.error("a score is one number, or two with the lower one first")),
        }
    }
}

fn verdicts(list: &Yaml) -> Result<Vec<PackageVerdict>> {
    list.items().iter().map(|word| word.choice(&PackageVerdict::BY_NAME)).collect()
}

fn time_bound(value: &Yaml) -> Result<TimeBound> {
    use TimeBound::{Implied, Lower, None, Upper};
    value.choice(&[
        ("true", Implied),
        ("false", None),
        ("lower", Lower),
        ("upper", Upper),
        ("yes", Implied),
        ("no", None),
    ])
}
