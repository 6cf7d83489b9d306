//! From the folders of tests to the tree of groups, by the kind of problem and the style of its settings.

use anyhow::{Context, Result, bail, ensure};
use orak_files::Root;
use orak_model::scoring::{Aggregate, GroupScoring, OnReject, Worth, format_score};
use orak_model::text::snippet;

use super::config::{PackageConfig, Version};
use super::data::{DataFolder, DataItem};
use super::grading::{self, LEGACY_KEYS, LegacyGrading};
use crate::{Group, Member, Test};

/// Which of the format's rules give the verdict and the score.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GradingStyle {
    PassFail,
    Legacy,
    Current,
}

impl GradingStyle {
    pub(super) fn of(config: &PackageConfig, data: &DataFolder) -> Self {
        if config.objective.is_none() {
            Self::PassFail
        } else if config.version == Version::Legacy || has_legacy_keys(data) {
            Self::Legacy
        } else {
            Self::Current
        }
    }
}

fn has_legacy_keys(folder: &DataFolder) -> bool {
    folder.settings.own(LEGACY_KEYS).is_some() || folder.subfolders().any(has_legacy_keys)
}

pub(super) fn tree(
    data: DataFolder,
    style: GradingStyle,
    config: &PackageConfig,
    warnings: &mut Vec<String>,
) -> Result<Group> {
    match style {
        GradingStyle::PassFail => pass_fail(data, warnings),
        GradingStyle::Legacy => legacy(data, config, warnings),
        GradingStyle::Current => current(data, &config.root, warnings),
    }
}

/// Every folder is a group.
fn legacy(folder: DataFolder, config: &PackageConfig, warnings: &mut Vec<String>) -> Result<Group> {
    let grading = LegacyGrading { settings: &folder.settings, config };
    let scoring = grading.scoring(warnings)?;
    let worth = grading.worth()?;
    let ignores_sample = folder.name.is_empty() && grading.ignores_sample()?;
    let mut members = Vec::new();
    for item in folder.items {
        members.push(match item {
            DataItem::Test(test) => Member::Test(Test { worth, ..*test }.into()),
            DataItem::Folder(inner) => {
                let mut group = legacy(inner, config, warnings)?;
                group.scoring.counts = !(ignores_sample && group.name == "sample");
                Member::Group(group)
            }
        });
    }
    Ok(Group { name: folder.name, members, scoring })
}

/// The score is that of `secret`. The samples are played, and earn nothing.
fn current(data: DataFolder, root: &Root, warnings: &mut Vec<String>) -> Result<Group> {
    let mut tree = Group::default();
    for item in data.items {
        let DataItem::Folder(folder) = item else { continue };
        let group = if folder.name == "sample" {
            let scoring = GroupScoring { counts: false, ..GroupScoring::sum(Some(0.0)) };
            leaf(folder, scoring, |_| Worth::Ignored)
        } else {
            let secret = secret(folder, root, warnings)?;
            tree.scoring.max_score = secret.scoring.max_score;
            secret
        };
        tree.members.push(Member::Group(group));
    }
    Ok(tree)
}

fn secret(folder: DataFolder, root: &Root, warnings: &mut Vec<String>) -> Result<Group> {
    let mut earlier = vec!["sample".to_owned()];
    let mut scoring = current_scoring(root, &folder, &earlier)?;
    if !folder.subfolders().any(|inner| inner.settings.has_own_file()) {
        return scored_leaf(folder, scoring);
    }
    // A rejected group may still have a score.
    scoring.on_reject = OnReject::Continue;
    let mut members = Vec::new();
    let mut total = 0.0;
    for item in folder.items {
        let inner = match item {
            DataItem::Folder(inner) if inner.settings.has_own_file() => inner,
            DataItem::Folder(inner) => {
                bail!("{}: beside groups, a folder needs a test_group.yaml", place(root, &inner.name))
            }
            DataItem::Test(test) => {
                bail!("{}: beside groups, a test must be in one of them", place(root, &test.name))
            }
        };
        let own = current_scoring(root, &inner, &earlier)?;
        ensure!(
            own.max_score.is_some() || scoring.max_score.is_none(),
            "{}: the group needs a `max_score`, since `secret` has one",
            place(root, &inner.name)
        );
        total += own.max_score.unwrap_or(0.0);
        earlier.push(inner.name.clone());
        members.push(Member::Group(scored_leaf(inner, own)?));
    }
    if let Some(most) = scoring.max_score
        && scoring.aggregate == Aggregate::Sum
        && (most - total).abs() > 1e-6
    {
        let place = place(root, &folder.name);
        let total = format_score(total);
        let most = format_score(most);
        warnings
            .push(format!("{place}: the groups are worth {total} together, and its `max_score` is {most}"));
    }
    Ok(Group { name: folder.name, members, scoring })
}

/// `earlier` are the groups that it may require.
fn current_scoring(root: &Root, folder: &DataFolder, earlier: &[String]) -> Result<GroupScoring> {
    let scoring = grading::current_scoring(&folder.settings, folder.name == "secret")
        .with_context(|| place(root, &folder.name))?;
    if let Some(name) = scoring.requires.iter().find(|name| !earlier.contains(name))
        && let Some(value) = folder.settings.own(&["require_pass", "scoring"])
    {
        return Err(value.error(format!("`{}` is not `sample` or an earlier group", snippet(name, 60))));
    }
    Ok(scoring)
}

fn place(root: &Root, name: &str) -> String {
    root.shown(&root.join("data").join(name))
}

fn pass_fail(folder: DataFolder, warnings: &mut Vec<String>) -> Result<Group> {
    grading::refuse_in_pass_fail(&folder.settings)?;
    grading::note_worst_error(&folder.settings, warnings)?;
    let member = |item| {
        Ok(match item {
            DataItem::Test(test) => Member::Test(test.into()),
            DataItem::Folder(inner) => Member::Group(pass_fail(inner, warnings)?),
        })
    };
    let members = folder.items.into_iter().map(member).collect::<Result<_>>()?;
    Ok(Group { name: folder.name, members, ..Group::default() })
}

/// A 2025-09 group of tests. Folders in it only keep them in order.
fn scored_leaf(folder: DataFolder, scoring: GroupScoring) -> Result<Group> {
    folder.subfolders().try_for_each(refuse_inner_groups)?;
    Ok(leaf(folder, scoring.clone(), |count| grading::current_worth(&scoring, count)))
}

fn refuse_inner_groups(folder: &DataFolder) -> Result<()> {
    if let Some(value) = folder.settings.own(&["max_score", "score_aggregation", "require_pass", "scoring"]) {
        return Err(value.error("a group cannot hold further groups"));
    }
    folder.subfolders().try_for_each(refuse_inner_groups)
}

/// `worth` is told how many tests there are.
fn leaf(folder: DataFolder, scoring: GroupScoring, worth: impl Fn(usize) -> Worth) -> Group {
    let name = folder.name.clone();
    let tests = folder.into_tests();
    let worth = worth(tests.len());
    let members = tests.into_iter().map(|test| Member::Test(Test { worth, ..test }.into())).collect();
    Group { name, members, scoring }
}
