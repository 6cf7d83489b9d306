//! The shape of the source: the order of the judge's modules, and the names of the workspace's types.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A module may use only those in earlier rows, so no import can form a cycle.
const LAYERS: &[&[&str]] = &[
    &["text", "words", "interrupt", "sync", "globs"],
    &["model"],
    &["files", "choices"],
    &["scoring"],
    &["transcript"],
    &["results"],
    &["exec"],
    &["program"],
    &["problem"],
    // The session stands beside the tasks and before every kind of problem, so it cannot know one.
    &["session", "task"],
    &["formats", "builtin", "scripted", "sample"],
    &["catalog"],
    &["judge", "viewing"],
    &["lib"],
];

/// The other crates of ours, and the only modules that may name each.
const CRATE_USERS: [(&str, &[&str]); 4] = [
    ("orak_sandbox", &["exec", "lib"]),
    ("orak_games", &["results", "builtin"]),
    ("orak_opponents", &["builtin"]),
    ("orak_solvers", &["builtin"]),
];

/// Each source below a folder with its text, leaving out comments and unit tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            found.push((path.strip_prefix(folder).unwrap().into(), lines.join("\n")));
        }
    }
    assert!(!found.is_empty(), "no source in {}", folder.display());
    found
}

fn judge_sources() -> Vec<(PathBuf, String)> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

fn module_of(path: &Path) -> &str {
    path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// The modules that a file reaches: by `crate::`, or by as many `super::` as lead to the crate's root.
fn modules_used<'a>(path: &Path, code: &'a str) -> Vec<&'a str> {
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    roots
        .iter()
        .flat_map(|root| code.split(root.as_str()).skip(1).map(first_word).collect::<Vec<_>>())
        .collect()
}

#[test]
fn a_module_uses_only_earlier_layers() {
    let mut faults = Vec::new();
    for (path, code) in judge_sources() {
        let module = module_of(&path);
        let own = layer_of(module).unwrap_or_else(|| panic!("`{module}` has no row in LAYERS"));
        for used in modules_used(&path, &code) {
            if used != module && layer_of(used).is_none_or(|layer| layer >= own) {
                faults.push(format!("{} uses `{used}`", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_sandbox_and_the_games_are_named_in_one_place_each() {
    for (path, code) in judge_sources() {
        for (name, users) in CRATE_USERS {
            assert!(
                !code.contains(name) || users.contains(&module_of(&path)),
                "{} names {name}",
                path.display()
            );
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let crates = fs::read_dir(workspace.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut places: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for folder in crates.chain([workspace.join("opponents")]) {
        for (path, code) in sources(&folder.join("src")) {
            for line in code.lines() {
                let mut words = line.split_whitespace().skip_while(|word| word.starts_with("pub"));
                if let (Some("struct" | "enum" | "trait"), Some(name)) = (words.next(), words.next()) {
                    let place = Path::new(folder.file_name().unwrap()).join(&path);
                    places.entry(first_word(name).into()).or_default().push(place);
                }
            }
        }
    }
    places.retain(|_, found| found.len() > 1);
    assert!(places.is_empty(), "{places:#?}");
}
