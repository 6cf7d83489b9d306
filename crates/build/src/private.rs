//! What must stay closed to submissions: no hint advises opening it, and no wrapper script gains it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use orak_files::extension_of;
use orak_model::sync::locked;
use walkdir::WalkDir;

use super::tool::resolved;

/// Such files are likely to be tests or transcripts, if not of this problem then of another.
const TEST_EXTENSIONS: [&str; 6] = ["in", "ans", "out", "ok", "interaction", "jsonl"];
/// A folder with more entries is not searched to its end, and so may hold anything.
const MOST_SEARCHED: usize = 20_000;

/// The real paths of a run's problems, their programs and the submissions.
#[derive(Default)]
pub struct PrivatePaths(Mutex<Vec<PathBuf>>);

impl PrivatePaths {
    pub fn add(&self, path: &Path) {
        locked(&self.0).push(resolved(path));
    }

    /// Whether this very file is private, not only a folder that holds it.
    pub(super) fn lists(&self, file: &Path) -> bool {
        locked(&self.0).contains(&resolved(file))
    }

    /// Whether `--allow-read path` would open something private to the program whose source is `own`.
    pub(super) fn are_opened_by(&self, path: &Path, own: Option<&Path>) -> bool {
        let real = resolved(path);
        let own = own.map(resolved);
        let overlaps = |private: &PathBuf| real.starts_with(private) || private.starts_with(&real);
        let is_known =
            locked(&self.0).iter().any(|private| overlaps(private) && Some(private) != own.as_ref());
        is_known || may_hold_tests(&real)
    }
}

fn may_hold_tests(path: &Path) -> bool {
    let is_test = |file: &Path| TEST_EXTENSIONS.contains(&&*extension_of(file)) && !file.ends_with("a.out");
    let mut entries = WalkDir::new(path).into_iter().flatten().enumerate();
    entries.any(|(count, entry)| count == MOST_SEARCHED || is_test(entry.path()))
}
