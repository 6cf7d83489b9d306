//! How a package's groups are scored, in the legacy style and in that of 2025-09.

use anyhow::{Result, bail};
use orak_model::scoring::{Aggregate, GroupScoring, GroupVerdict, OnReject, Worth};
use orak_model::text::snippet;

use super::config::PackageConfig;
use super::settings::GroupSettings;
use crate::yaml::Yaml;

/// Keys that only the legacy style has. Early 2023-07-draft packages still use them.
pub(super) const LEGACY_KEYS: &[&str] =
    &["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const IGNORE_SAMPLE: &str = "ignore_sample";
/// The default grader prints each group's score with this many, and the next group up reads that.
const GRADER_DECIMALS: u8 = 6;

/// A pass-fail problem's verdict is that of its first failing test, so it may ask for no other.
pub(super) fn refuse_in_pass_fail(settings: &GroupSettings) -> Result<()> {
    if let Some(grading) = settings.own(&["grading"])
        && grading.text()? == "custom"
    {
        return Err(grading.error("custom graders are not supported in a pass-fail problem"));
    }
    if let Some(flags) = settings.own(&["grader_flags"]) {
        let changes_verdicts =
            |flag: &String| ["always_accept", "accept_if_any_accepted", IGNORE_SAMPLE].contains(&&**flag);
        if let Some(flag) = flags.words()?.into_iter().find(changes_verdicts) {
            return Err(
                flags.error(format!("the grader flag `{flag}` is not supported in a pass-fail problem"))
            );
        }
    }
    match settings.own(&["max_score", "score_aggregation", "require_pass"]) {
        Some(value) => {
            Err(value.error("this is for scoring problems, and problem.yaml has no `type: scoring`"))
        }
        None => Ok(()),
    }
}

/// With `on_reject: continue`, problemtools names a pass-fail submission's worst failure, and we its first.
pub(super) fn note_worst_error(settings: &GroupSettings, warnings: &mut Vec<String>) -> Result<()> {
    let flags = settings.words("grader_flags")?;
    if let Some(on_reject) = settings.own(&["on_reject"])
        && on_reject.text()? == "continue"
        && !flags.iter().any(|flag| flag == "first_error")
    {
        let effect = "a rejected submission gets the verdict of its first failure, not of its worst";
        warnings.push(format!(
            "{}: `on_reject` is not followed in a pass-fail problem: {effect}",
            on_reject.place()
        ));
    }
    Ok(())
}

/// A group's settings in the legacy style, where every key is inherited.
pub(super) struct LegacyGrading<'a> {
    pub(super) settings: &'a GroupSettings,
    pub(super) config: &'a PackageConfig,
}

impl LegacyGrading<'_> {
    /// As in problemtools, a value in `problem.yaml` overrides those of the groups.
    fn value(&self, key: &str) -> Result<Option<&Yaml>> {
        let overriding = self.config.grading.as_ref().map(|grading| grading.get(key)).transpose()?.flatten();
        Ok(overriding.or(self.settings.nearest(&[key])))
    }

    fn flags(&self) -> Result<Vec<String>> {
        self.settings.words("grader_flags")
    }

    /// Whether this, the root group, leaves the samples out of its result.
    pub(super) fn ignores_sample(&self) -> Result<bool> {
        Ok(!self.is_custom()? && self.flags()?.iter().any(|flag| flag == IGNORE_SAMPLE))
    }

    fn is_custom(&self) -> Result<bool> {
        let grading = self.settings.nearest(&["grading"]);
        grading.map_or(Ok(false), |value| value.choice(&[("default", false), ("custom", true)]))
    }

    pub(super) fn scoring(&self, warnings: &mut Vec<String>) -> Result<GroupScoring> {
        use OnReject::{Continue, Stop};
        let choices = [("break", Stop), ("continue", Continue), ("first_error", Stop), ("grade", Continue)];
        let on_reject = self.value("on_reject")?.map_or(Ok(Stop), |value| value.choice(&choices))?;
        let [min_score, max_score] = self.value("range")?.map_or(Ok([None; 2]), range)?;
        let mut scoring = GroupScoring {
            verdict: GroupVerdict::WorstError,
            on_reject,
            min_score,
            decimals: Some(GRADER_DECIMALS),
            ..GroupScoring::sum(max_score)
        };
        if self.is_custom()? {
            return Ok(GroupScoring { aggregate: Aggregate::Custom(self.flags()?), ..scoring });
        }
        for flag in self.flags()? {
            match flag.as_str() {
                "sum" => scoring.aggregate = Aggregate::Sum,
                "min" => scoring.aggregate = Aggregate::Min,
                "max" => scoring.aggregate = Aggregate::Max,
                "avg" => scoring.aggregate = Aggregate::Average,
                "worst_error" | "no_errors" => scoring.verdict = GroupVerdict::WorstError,
                "first_error" => scoring.verdict = GroupVerdict::FirstError,
                "always_accept" => scoring.verdict = GroupVerdict::AlwaysAccept,
                "accept_if_any_accepted" => scoring.accept_if_any = true,
                IGNORE_SAMPLE => {}
                _ => warnings.extend(self.settings.own(&["grader_flags"]).map(|flags| {
                    format!("{}: the default grader has no flag `{}`", flags.place(), snippet(&flag, 40))
                })),
            }
        }
        Ok(scoring)
    }

    /// What each test directly in the group is worth.
    pub(super) fn worth(&self) -> Result<Worth> {
        let accepted = self.value("accept_score")?.map_or(Ok(1.0), Yaml::number)?;
        let rejected = self.value("reject_score")?.map_or(Ok(0.0), Yaml::number)?;
        Ok(if self.config.validator_scores {
            Worth::FromJudge { least: f64::MIN, rejected }
        } else {
            Worth::Usually { accepted, rejected }
        })
    }
}

/// The two ends of a `range`. An infinite one is `None`.
fn range(value: &Yaml) -> Result<[Option<f64>; 2]> {
    let ends: Option<Vec<f64>> = value.words()?.iter().map(|word| word.parse().ok()).collect();
    match ends.as_deref() {
        Some(&[least, most]) if least <= most => {
            Ok([least, most].map(|end| Some(end).filter(|end| end.is_finite())))
        }
        _ => Err(value.error("a range is two numbers, the lower one first")),
    }
}

/// A group's rules in the style of 2025-09, where no key is inherited. `secret` has other defaults than its subgroups.
pub(super) fn current_scoring(settings: &GroupSettings, is_secret: bool) -> Result<GroupScoring> {
    if let Some(value) = settings.own(&["static_validation_score", "static_validation"]) {
        return Err(value.error("scores from a static validator are not supported"));
    }
    // Drafts kept the same keys in a map, under shorter names.
    let own = |key: &str, draft_key: &str| match (settings.own(&[key]), settings.own(&["scoring"])) {
        (None, Some(draft)) => draft.get(draft_key),
        (value, _) => Ok(value),
    };
    let max_score = match own("max_score", "score")? {
        Some(value) if value.text()?.eq_ignore_ascii_case("unbounded") => None,
        Some(value) if value.number()? < 0.0 => return Err(value.error("a maximum score cannot be negative")),
        Some(value) => Some(value.number()?),
        None => is_secret.then_some(100.0),
    };
    let choices = [("pass-fail", Aggregate::AllOrNothing), ("sum", Aggregate::Sum), ("min", Aggregate::Min)];
    let aggregate = match own("score_aggregation", "aggregation")? {
        Some(value) => value.choice(&choices)?,
        None if is_secret => Aggregate::Sum,
        None => Aggregate::AllOrNothing,
    };
    let scoring = match (aggregate, max_score) {
        (Aggregate::Sum, _) => GroupScoring::sum(max_score),
        (Aggregate::Min, _) => GroupScoring::min(max_score),
        (_, Some(points)) => GroupScoring::all_or_nothing(points),
        (_, None) => bail!("a group with pass-fail aggregation needs a `max_score`"),
    };
    let requires = own("require_pass", "require_pass")?.map_or(Ok(Vec::new()), Yaml::words)?;
    Ok(GroupScoring { requires, ..scoring })
}

/// What each of the `count` tests in a 2025-09 group is worth.
pub(super) fn current_worth(scoring: &GroupScoring, count: usize) -> Worth {
    match (&scoring.aggregate, scoring.max_score) {
        (Aggregate::AllOrNothing, _) => Worth::PassFail,
        (_, None) => Worth::UNBOUNDED,
        (Aggregate::Sum, Some(most)) => Worth::UpTo(most / count.max(1) as f64),
        (_, Some(most)) => Worth::UpTo(most),
    }
}
