//! Polygon's groups: their points, their policies and their dependencies.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use orak_model::scoring::{GroupScoring, Objective, Worth};
use orak_model::text::snippet;

use super::xml::XmlElement;
use crate::{Group, Member, Test};

/// The time to put groups in order grows with the square of their number.
const MOST_GROUPS: usize = 1000;

/// A test with what its `<test>` says about scores.
pub(super) struct ListedTest<'a> {
    pub(super) test: Test,
    pub(super) group: Option<&'a str>,
    pub(super) points: f64,
}

/// The tests that name one group.
struct ListedGroup<'a> {
    name: &'a str,
    /// `None` for a group that only its tests mention.
    element: Option<XmlElement<'a>>,
    tests: Vec<ListedTest<'a>>,
}

/// The tree of a testset, and whether it has scores.
pub(super) fn arrange<'a>(testset: XmlElement<'a>, tests: Vec<ListedTest<'a>>) -> Result<(Group, Objective)> {
    let declared = testset.all("groups/group");
    let mut has_points = tests.iter().any(|listed| listed.points > 0.0);
    for group in &declared {
        has_points |= group.points()?.is_some_and(|points| points > 0.0);
    }
    let (loose, groups) = gather(testset, &declared, tests)?;
    let mut root = Group::default();
    let mut total = loose.iter().map(|listed| listed.points).sum::<f64>();
    root.members
        .extend(loose.into_iter().map(|listed| member(listed.test, has_points.then_some(listed.points))));
    let names: HashSet<&str> = groups.iter().map(|group| group.name).collect();
    let mut playable = Vec::new();
    for group in groups {
        let requires = group.dependencies(&declared, &names)?;
        let mut group = if has_points { group.scored()? } else { group.unscored() };
        group.scoring.requires = requires;
        total += group.scoring.max_score.unwrap_or(0.0);
        playable.push(group);
    }
    root.members.extend(in_order_of_play(playable, testset)?.into_iter().map(Member::Group));
    if !has_points {
        return Ok((root, Objective::Unstated));
    }
    root.scoring = GroupScoring::sum(Some(rounded(total)));
    Ok((root, Objective::Max))
}

/// Points have two decimals, and a sum of many gathers floating-point error.
fn rounded(sum: f64) -> f64 {
    (sum * 1e6).round() / 1e6
}

/// The tests that are in no group, and the groups in the order of their first tests.
fn gather<'a>(
    testset: XmlElement<'a>,
    declared: &[XmlElement<'a>],
    tests: Vec<ListedTest<'a>>,
) -> Result<(Vec<ListedTest<'a>>, Vec<ListedGroup<'a>>)> {
    let mut loose = Vec::new();
    let mut groups = Vec::new();
    let mut places = HashMap::new();
    for listed in tests {
        let Some(name) = listed.group else {
            loose.push(listed);
            continue;
        };
        let place = *places.entry(name).or_insert(groups.len());
        if place == MOST_GROUPS {
            return Err(testset.error(format!("there are more than the limit of {MOST_GROUPS} groups")));
        }
        if place == groups.len() {
            let element = declared.iter().find(|group| group.attribute("name") == Some(name)).copied();
            groups.push(ListedGroup { name, element, tests: Vec::new() });
        }
        groups[place].tests.push(listed);
    }
    Ok((loose, groups))
}

/// `points` is `None` in a problem that states none, where the checker may still give some.
fn member(test: Test, points: Option<f64>) -> Member {
    let worth = match points {
        None => Worth::Unstated,
        Some(0.0) => Worth::Ignored,
        Some(points) => Worth::UpTo(points),
    };
    Member::Test(Test { worth, ..test }.into())
}

impl ListedGroup<'_> {
    fn unscored(self) -> Group {
        let members = self.tests.into_iter().map(|listed| member(listed.test, None)).collect();
        Group { name: self.name.into(), members, ..Group::default() }
    }

    fn scored(self) -> Result<Group> {
        let sum = rounded(self.tests.iter().map(|listed| listed.points).sum());
        let policy = self.element.and_then(|element| element.attribute("points-policy"));
        let (members, scoring) = match (self.element, policy) {
            (Some(element), Some("complete-group")) => {
                // Its points may all be booked on one test. Each is worth them all, and the worst counts.
                let points = element.points()?.unwrap_or(sum);
                let members = self.tests.into_iter().map(|listed| member(listed.test, Some(points)));
                (members.collect(), GroupScoring::min(Some(points)))
            }
            (Some(element), Some(other)) if other != "each-test" => {
                return Err(
                    element.error(format!("the points policy `{}` is not supported", snippet(other, 60)))
                );
            }
            _ => {
                let members = self.tests.into_iter().map(|listed| member(listed.test, Some(listed.points)));
                (members.collect(), GroupScoring::sum(Some(sum)))
            }
        };
        Ok(Group { name: self.name.into(), members, scoring })
    }

    /// A declared group that has no tests cannot fail, so it is left out.
    fn dependencies(&self, declared: &[XmlElement<'_>], with_tests: &HashSet<&str>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for dependency in self.element.iter().flat_map(|element| element.all("dependencies/dependency")) {
            let name = dependency.required_attribute("group")?;
            if with_tests.contains(name) {
                names.push(name.into());
            } else if !declared.iter().any(|group| group.attribute("name") == Some(name)) {
                return Err(dependency.error(format!("there is no group `{}`", snippet(name, 60))));
            }
        }
        names.retain(|name| name != self.name);
        Ok(names)
    }
}

/// Keeps the order, except that each group comes after those that it depends on.
fn in_order_of_play(mut waiting: Vec<Group>, testset: XmlElement<'_>) -> Result<Vec<Group>> {
    let mut ordered = Vec::new();
    let mut placed = HashSet::new();
    while let Some(first) = waiting.first() {
        let is_ready = |group: &Group| group.scoring.requires.iter().all(|name| placed.contains(name));
        let Some(next) = waiting.iter().position(is_ready) else {
            return Err(testset.error(format!(
                "the dependencies of the group `{}` go in a circle",
                snippet(&first.name, 60)
            )));
        };
        let group = waiting.remove(next);
        placed.insert(group.name.clone());
        ordered.push(group);
    }
    Ok(ordered)
}
