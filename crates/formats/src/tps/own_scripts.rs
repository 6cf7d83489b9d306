//! A task's copy of TPS's scripts. They are never run, but they tell how TPS would treat the task.

use orak_files::{Root, sha256};

/// The [`digest`] of each `check_test.sh` that TPS has shipped.
#[rustfmt::skip]
const STOCK_CHECKS: [&str; 13] = [
    "0a2b9b5c25", "1102bc34e1", "3016357866", "4a97d6a0d2", "5a6fec94e5", "69ba865b36", "86516a7f81",
    "a09e500adf", "a1461750b1", "d669052a71", "e0fcea9af7", "e833927fbb", "f7205082f0",
];
/// The same for its Makefiles, which build each source by itself.
const STOCK_MAKEFILES: [&str; 6] =
    ["1500f75de6", "72e88dbff9", "88800f0675", "b16a7a68c0", "b647e077b4", "ebcaa75e57"];

/// Before there was a `has_checker`, TPS ran a checker behind a manager too.
pub(super) fn always_run_a_checker(root: &Root) -> bool {
    root.read_text(&root.join("scripts/internal/problem_data.sh"), 1)
        .is_ok_and(|text| !text.contains("has_checker"))
}

/// A hash that ignores comments, white space, headers, and flags that change no result.
fn digest(script: &str) -> String {
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let is_harmless = |word: &str| {
        word.ends_with(".h") || ["-std=", "-W", "-O", "-static"].iter().any(|flag| word.starts_with(flag))
    };
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).filter(|word| !is_harmless(word)).collect();
    sha256(words.join(" ").as_bytes())[..10].into()
}

/// One for each script with which the task changes how programs are built, or how outputs are checked.
pub(super) fn hook_warnings(root: &Root) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn_if_changed = |name: &str, stock: &[&str], instead: &str| {
        let path = root.join(name);
        if root.read_text(&path, 1).is_ok_and(|text| !stock.contains(&&*digest(&text))) {
            warnings.push(format!("{} is not as TPS ships it, and is not run: {instead}", root.shown(&path)));
        }
    };
    warn_if_changed(
        "scripts/templates/check_test.sh",
        &STOCK_CHECKS,
        "outputs are checked in TPS's usual way",
    );
    for folder in ["gen", "validator", "checker", "grader"] {
        let instead = "each source there is built by itself, with orak's flags";
        warn_if_changed(&format!("{folder}/Makefile"), &STOCK_MAKEFILES, instead);
    }
    for name in ["pre_compile.sh", "post_compile.sh"] {
        let path = root.join("scripts/templates").join(name);
        let text = root.read_text(&path, 1).unwrap_or_default();
        let is_command = |line: &str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("set ");
        // Older tasks build their manager there, which orak does anyway.
        if text.lines().map(str::trim).any(is_command) && !text.contains("manager.exe") {
            warnings.push(format!("{} is not run, so solutions are built without it", root.shown(&path)));
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn only_a_change_that_may_bear_on_a_result_counts() {
        let plain = digest("a: a.cpp\n\tg++ $<");
        assert_eq!(digest("# Mine\r\na: a.cpp  lib.h\r\n\tg++ -std=c++20 -O3 $<\r\n"), plain);
        assert_ne!(digest("a: a.cpp\n\tg++ -DLENIENT $<"), plain);
    }
}
