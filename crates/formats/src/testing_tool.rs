//! The testing tool that a package hands out.

use std::path::PathBuf;

use orak_files::{Root, is_known_as_no_source, name_of};

use crate::{Task, TaskKind};

/// Where the formats keep what contestants get.
const FOLDERS: [&str; 5] = ["attachments", "attachments/testing_tool", "att", "public", "files"];

/// Python is preferred, where it comes in several languages.
pub(crate) fn find(root: &Root, task: &Task) -> Option<PathBuf> {
    let has_dialogues =
        task.kind == TaskKind::Interactive || (task.kind == TaskKind::Batch && task.most_passes > 1);
    if !has_dialogues {
        return None;
    }
    let is_tool = |path: &PathBuf| {
        let name = name_of(path).to_lowercase().replace(['_', '-'], "");
        name.starts_with("testingtool") && path.is_file() && !is_known_as_no_source(path)
    };
    let files = FOLDERS.iter().flat_map(|folder| root.entries(&root.join(folder)).unwrap_or_default());
    files.filter(is_tool).min_by_key(|path| path.extension().is_none_or(|extension| extension != "py"))
}
