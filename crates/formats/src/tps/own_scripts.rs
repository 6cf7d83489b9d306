//! A task's copy of TPS's scripts. They are never run, but they tell how TPS would treat the task.

use std::path::Path;

use orak_files::{read_text, shown};

/// Before there was a `has_checker`, TPS ran a checker behind a manager too.
pub(super) fn always_run_a_checker(root: &Path) -> bool {
    read_text(&root.join("scripts/internal/problem_data.sh"), 1)
        .is_ok_and(|text| !text.contains("has_checker"))
}

/// One for each hook with which the task changes how solutions are built.
pub(super) fn hook_warnings(root: &Path) -> Vec<String> {
    let mut warnings = Vec::new();
    for name in ["pre_compile.sh", "post_compile.sh"] {
        let path = root.join("scripts/templates").join(name);
        let text = read_text(&path, 1).unwrap_or_default();
        let is_command = |line: &str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("set ");
        // Older tasks build their manager there, which orak does anyway.
        if text.lines().map(str::trim).any(is_command) && !text.contains("manager.exe") {
            warnings.push(format!("{} is not run, so solutions are built without it", shown(&path)));
        }
    }
    warnings
}
