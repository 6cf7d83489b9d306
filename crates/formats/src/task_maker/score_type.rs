//! `score_type` and `score_type_parameters`, with which a `task.yaml` gives CMS its subtasks.

use std::collections::HashMap;

use anyhow::Result;
use orak_model::scoring::Worth;
use orak_model::text::snippet;
use regex_lite::Regex;

use super::listing::CaseListing;
use crate::cms::{self, MOST_SUBTASKS, MOST_TESTS, Subtask, SubtaskShare};
use crate::yaml::Yaml;

/// The subtasks that count, and how their tests give their scores. task-maker writes no parameters into a
/// `task.yaml.orig`, and reads none from there.
pub(super) fn subtasks(
    settings: &Yaml,
    is_original: bool,
    listing: &mut CaseListing,
) -> Result<(Vec<Subtask>, SubtaskShare)> {
    let listed = listing.resolve_subtasks()?;
    let stated_share = settings.read_key("score_type", share)?;
    if matches!(stated_share, Some(SubtaskShare::Thresholds(_))) {
        return with_thresholds(settings, is_original, listed, listing);
    }
    let has_type = stated_share.is_some();
    let share =
        stated_share.unwrap_or(if listed.len() == 1 { SubtaskShare::Average } else { SubtaskShare::Lowest });
    if is_original {
        return Ok((listed, share));
    }
    let count = settings.read_key("n_input", |stated| test_count(stated, listing))?;
    let Some(parameters) = settings.get("score_type_parameters")? else { return Ok((listed, share)) };
    if has_type && let Some(count) = count {
        return Ok((stated_subtasks(parameters, count, listed, listing)?, share));
    }
    let warning = "`score_type_parameters` has no effect without `score_type` and `n_input`";
    listing.warnings.push(parameters.error(warning).to_string());
    Ok((listed, share))
}

/// CMS's `GroupThreshold`, where a test's outcome is a measure, such as a number of queries.
fn with_thresholds(
    settings: &Yaml,
    is_original: bool,
    listed: Vec<Subtask>,
    listing: &mut CaseListing,
) -> Result<(Vec<Subtask>, SubtaskShare)> {
    let parameters = cms::required(settings, &["score_type_parameters"])?;
    if is_original || !parameters.is_list() {
        return Err(parameters.error("GroupThreshold needs a list of subtasks, in a task.yaml"));
    }
    let count = test_count(cms::required(settings, &["n_input"])?, listing)?;
    let threshold_of = |group: &Yaml| match group.items() {
        _ if group.is_map() => cms::required(group, &["threshold"])?.number(),
        [_, _, threshold, ..] => threshold.number(),
        _ => Err(group.error("expected a subtask's points, its tests and its threshold")),
    };
    let thresholds: Vec<f64> = parameters.items().iter().map(threshold_of).collect::<Result<_>>()?;
    for test in &mut listing.tests {
        test.worth = Worth::Usually { accepted: 1.0, rejected: 0.0 };
    }
    let subtasks = stated_subtasks(parameters, count, listed, listing)?;
    for (subtask, &threshold) in subtasks.iter().zip(&thresholds) {
        for &place in &subtask.tests {
            let loosest = listing.tests[place].threshold.get_or_insert(threshold);
            *loosest = loosest.max(threshold);
        }
    }
    Ok((subtasks, SubtaskShare::Thresholds(thresholds)))
}

fn stated_subtasks(
    parameters: &Yaml,
    count: usize,
    listed: Vec<Subtask>,
    listing: &mut CaseListing,
) -> Result<Vec<Subtask>> {
    let mut stated = if parameters.is_list() {
        groups(parameters, count)?
    } else {
        let points = cms::points(parameters)? * count as f64;
        vec![Subtask { name: "subtask1".into(), points, tests: (0..count).collect() }]
    };
    if stated.len() == listed.len() {
        for (own, listed) in stated.iter_mut().zip(listed) {
            own.name = listed.name;
        }
    }
    rename_tests(&stated, listing);
    Ok(stated)
}

/// The thresholds are still to be read.
fn share(score_type: &Yaml) -> Result<SubtaskShare> {
    score_type.choice(&[
        ("min", SubtaskShare::Lowest),
        ("GroupMin", SubtaskShare::Lowest),
        ("Sum", SubtaskShare::Average),
        ("GroupMul", SubtaskShare::Product),
        ("GroupThreshold", SubtaskShare::Thresholds(Vec::new())),
    ])
}

/// How many tests CMS takes.
fn test_count(n_input: &Yaml, listing: &mut CaseListing) -> Result<usize> {
    let stated = cms::whole_number(n_input, 0.0, MOST_TESTS as f64)? as usize;
    let found = listing.tests.len();
    if stated == found {
        return Ok(found);
    }
    let mismatch = n_input
        .error(format!("`n_input` is {stated}, and {} has {found}", listing.root.shown(&listing.path)));
    // task-maker goes by its list, but a folder with too few inputs has lost some.
    if stated > found && listing.path.is_dir() {
        return Err(mismatch);
    }
    listing.warnings.push(mismatch.to_string());
    Ok(stated.min(found))
}

/// Each is `[points, tests]` or a map. Its tests are a count, a regular expression or a list, and CMS calls
/// a test by its number in three digits.
fn groups(parameters: &Yaml, count: usize) -> Result<Vec<Subtask>> {
    if parameters.items().len() > MOST_SUBTASKS {
        return Err(parameters.error(format!("there are more than {MOST_SUBTASKS} subtasks")));
    }
    let names: Vec<String> = (0..count).map(|number| format!("{number:03}")).collect();
    let stated: Vec<[&Yaml; 2]> = parameters.items().iter().map(points_and_tests).collect::<Result<_>>()?;
    let are_counts = stated.iter().all(|[_, tests]| tests.text().is_ok_and(is_count));
    let mut subtasks = Vec::new();
    let mut next = 0;
    for [points, tests] in stated {
        let places = if are_counts {
            let first = next;
            next = count.min(first + cms::whole_number(tests, 0.0, MOST_TESTS as f64)? as usize);
            (first..next).collect()
        } else {
            tests_named_by(tests, &names)?
        };
        if places.is_empty() {
            return Err(tests.error("this subtask has no test"));
        }
        let points = cms::points(points)?;
        subtasks.push(Subtask { name: format!("subtask{}", subtasks.len() + 1), points, tests: places });
    }
    Ok(subtasks)
}

/// A number with a leading zero, such as `007`, is the name of a test and no count.
fn is_count(text: &str) -> bool {
    !text.starts_with('0') && text.parse::<usize>().is_ok()
}

fn points_and_tests(group: &Yaml) -> Result<[&Yaml; 2]> {
    if group.is_map() {
        return Ok([cms::required(group, &["max_score"])?, cms::required(group, &["testcases"])?]);
    }
    match group.items() {
        [points, tests, ..] => Ok([points, tests]),
        _ => Err(group.error("expected a subtask's points and its tests")),
    }
}

fn tests_named_by(stated: &Yaml, names: &[String]) -> Result<Vec<usize>> {
    if stated.is_list() {
        let place_of = |test: &Yaml| {
            let name = test.text()?;
            let place = names.iter().position(|known| known == name);
            place.ok_or_else(|| test.error(format!("there is no test `{}`", snippet(name, 60))))
        };
        return stated.items().iter().map(place_of).collect();
    }
    // Like Python's `re.match`, it must match from the start of a name, and need not reach its end.
    let Ok(pattern) = Regex::new(&format!("^(?:{})", stated.text()?)) else {
        return Err(stated.error("orak cannot read this regular expression"));
    };
    Ok((0..names.len()).filter(|&place| pattern.is_match(&names[place])).collect())
}

/// A test's name starts with that of a subtask which has it.
fn rename_tests(subtasks: &[Subtask], listing: &mut CaseListing) {
    let mut owners = HashMap::new();
    for subtask in subtasks {
        for &place in &subtask.tests {
            owners.entry(place).or_insert(&subtask.name);
        }
    }
    let mut unplayed = Vec::new();
    for (place, test) in listing.tests.iter_mut().enumerate() {
        match owners.get(&place) {
            Some(owner) => test.name = format!("{owner}/{place:03}").into(),
            None => unplayed.push(format!("{place:03}")),
        }
    }
    if !unplayed.is_empty() {
        let file = listing.root.shown(&listing.path);
        let names = snippet(unplayed.join(", "), 200);
        listing.warnings.push(format!("{file}: these tests are in no subtask, and are not played: {names}"));
    }
}
