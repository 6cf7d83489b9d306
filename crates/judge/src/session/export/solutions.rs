//! Which folder of a package each solution goes in. That depends on its verdicts on all tests, not only the first.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use orak_files::name_of;
use orak_model::Verdict;
use orak_model::results::{Outcome, PackageVerdict};

use crate::export::{PackageFormat, plain_name};

/// The folder for a solution that has played all the tests. `Err` says why the format has none.
pub(super) fn folder_for(outcome: &Outcome, format: PackageFormat) -> Result<&'static str, String> {
    if outcome.verdict == Verdict::Ce {
        return Err("a package has no folder for a solution that does not build".into());
    }
    let got = |kind| outcome.cases.iter().any(|case| PackageVerdict::of(case.verdict) == Some(kind));
    let folders = [
        (PackageVerdict::Wa, "wrong_answer"),
        (PackageVerdict::Tle, "time_limit_exceeded"),
        (PackageVerdict::Rte, "run_time_error"),
    ];
    let fitting: Vec<_> = folders.into_iter().filter(|(kind, _)| got(*kind)).collect();
    match (&fitting[..], format) {
        ([], PackageFormat::Legacy) if outcome.score < outcome.max_score => Ok("partially_accepted"),
        ([], _) => Ok("accepted"),
        ([(_, only)], _) => Ok(only),
        (_, PackageFormat::V2025) => Ok("rejected"),
        ([(first, _), (second, _), ..], PackageFormat::Legacy) => {
            Err(format!("it gets both {first} and {second}, and the legacy format has no folder for that"))
        }
    }
}

/// A name that the format allows, and that is not `taken`.
pub(super) fn free_name(folder: &str, source: &Path, taken: &mut HashSet<PathBuf>) -> PathBuf {
    let mut name = plain_name(&name_of(source));
    loop {
        let path = Path::new("submissions").join(folder).join(&name);
        if taken.insert(path.clone()) {
            return path;
        }
        name.insert(0, '_');
    }
}
