//! Finds each submission's result in an earlier report, wherever either run's folder lay.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::{Outcome, Report};

/// For each of `now`'s results, the place of the same submission among `earlier`'s.
///
/// Submissions are matched by their path within the folder that was judged. Whole paths are used
/// where they match more, as when one run named only a part of the other's folder.
pub(super) fn pair(now: &Report, earlier: &Report) -> Vec<Option<usize>> {
    let renamed = renamed_problem(now, earlier);
    let pair_within = |own_folder: &Path, earlier_folder: &Path| {
        let mut places = HashMap::new();
        for (place, outcome) in earlier.results.iter().enumerate() {
            let problem = match renamed {
                Some((from, to)) if from == outcome.problem => to,
                _ => &outcome.problem,
            };
            places.insert((problem, path_within(earlier_folder, outcome)), place);
        }
        let find =
            |outcome: &Outcome| places.get(&(&outcome.problem, path_within(own_folder, outcome))).copied();
        now.results.iter().map(find).collect::<Vec<_>>()
    };
    let count = |pairs: &[Option<usize>]| pairs.iter().flatten().count();
    let mut best = pair_within(Path::new(""), Path::new(""));
    for own_folder in possible_folders(now) {
        for earlier_folder in possible_folders(earlier) {
            let pairs = pair_within(&own_folder, &earlier_folder);
            if count(&pairs) > count(&best) {
                best = pairs;
            }
        }
    }
    best
}

fn path_within<'a>(folder: &Path, outcome: &'a Outcome) -> &'a Path {
    let path = Path::new(&outcome.submission);
    path.strip_prefix(folder).unwrap_or(path)
}

/// The folder that was judged. A report that does not say could be of any above its submissions.
fn possible_folders(report: &Report) -> Vec<PathBuf> {
    const MOST_LEVELS: usize = 16;
    if let Some(folder) = &report.folder {
        return vec![folder.into()];
    }
    let parents = report.results.iter().filter_map(|outcome| Path::new(&outcome.submission).parent());
    shared_folder(parents).ancestors().take(MOST_LEVELS).map(Into::into).collect()
}

/// The deepest folder that is, or holds, each of these. It is empty for the working folder.
pub fn shared_folder<'a>(mut folders: impl Iterator<Item = &'a Path>) -> PathBuf {
    let names = |folder: &'a Path| folder.components().filter(|name| *name != Component::CurDir);
    let mut shared: Vec<Component<'_>> = folders.next().into_iter().flat_map(names).collect();
    for folder in folders {
        let agreed = shared.iter().zip(names(folder)).take_while(|(one, other)| *one == other).count();
        shared.truncate(agreed);
    }
    shared.iter().collect()
}

/// A package is named after its folder, so a checkout that is itself the package changes its name.
/// Returns the earlier name and today's, if each run has one problem that the other lacks, and
/// the two have a test in common.
fn renamed_problem<'a>(now: &'a Report, earlier: &'a Report) -> Option<(&'a str, &'a str)> {
    let problems =
        |report: &'a Report| report.results.iter().map(|outcome| &*outcome.problem).collect::<HashSet<_>>();
    let own = problems(now);
    let theirs = problems(earlier);
    let lost: Vec<&str> = theirs.difference(&own).copied().collect();
    let gained: Vec<&str> = own.difference(&theirs).copied().collect();
    let [from] = lost[..] else { return None };
    let [to] = gained[..] else { return None };
    let tests = |report: &'a Report, problem: &str| {
        let outcomes = report.results.iter().filter(|outcome| outcome.problem == problem);
        outcomes.flat_map(|outcome| &outcome.cases).map(|case| &*case.name).collect::<HashSet<_>>()
    };
    let share_a_test = !tests(earlier, from).is_disjoint(&tests(now, to));
    share_a_test.then_some((from, to))
}
