//! Reading a Python command line, and the imports at the top level of its script.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Spec;

/// Options that leave the import of `sitecustomize`, and the way that a script ends, as they are.
const HARMLESS_OPTIONS: [&str; 6] = ["-u", "-O", "-OO", "-B", "-s", "-b"];
/// Variables that need the same care are all named like this.
const SETTING_PREFIX: &str = "PYTHON";
const HARMLESS_SETTINGS: [&str; 5] =
    ["PYTHONHASHSEED=", "PYTHONUNBUFFERED=", "PYTHONDONTWRITEBYTECODE=", "PYTHONIOENCODING=", "PYTHONUTF8="];

/// Standard modules whose import keeps nothing that should differ from one start to the next.
/// `random` seeds itself again after a fork.
#[rustfmt::skip]
const PRELOADABLE: &[&str] = &[
    "argparse", "array", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions",
    "functools", "heapq", "itertools", "json", "math", "operator", "pathlib", "queue", "random", "re", "signal",
    "statistics", "string", "struct", "threading", "traceback", "types", "typing", "__future__",
];
/// Imports further down than this are left to the script.
const SCANNED_BYTES: u64 = 1 << 16;

/// The index of the script among the arguments. `None` if the command must start afresh.
pub(super) fn script_index(spec: &Spec) -> Option<usize> {
    if spec.environment.iter().any(changes_the_start) {
        return None;
    }
    let mut index = 1;
    loop {
        let word = spec.arguments.get(index)?.to_string_lossy();
        if !word.starts_with('-') {
            return Some(index);
        } else if word == "-W" {
            index += 2;
        } else if word.starts_with("-W") || HARMLESS_OPTIONS.contains(&&*word) {
            index += 1;
        } else {
            return None;
        }
    }
}

fn changes_the_start(variable: &OsString) -> bool {
    let variable = variable.to_string_lossy();
    variable.starts_with(SETTING_PREFIX) && !HARMLESS_SETTINGS.iter().any(|name| variable.starts_with(name))
}

/// The modules that this command is sure to import, and that are safe to import for it.
/// Its last argument is the script.
pub(super) fn preloadable_imports(spec: &Spec) -> Vec<String> {
    let Some((script, options)) = spec.arguments.split_last() else { return Vec::new() };
    let script = Path::new(&spec.directory).join(script);
    let mut text = Vec::new();
    // Opening a pipe could block. A script that cannot be read is the interpreter's to report.
    if script.is_file() {
        let _ = File::open(script).and_then(|file| file.take(SCANNED_BYTES).read_to_end(&mut text));
    }
    let mut modules = imports_in(&String::from_utf8_lossy(&text));
    if options.iter().any(|option| option.as_encoded_bytes().starts_with(b"-W")) {
        modules.push("warnings".into());
    }
    modules
}

fn imports_in(text: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for line in text.lines() {
        let statement = line.split(['#', ';']).next().unwrap_or_default();
        if let Some(list) = statement.strip_prefix("import ") {
            modules.extend(list.split(',').filter_map(|item| item.split_whitespace().next()));
        } else if let Some(rest) = statement.strip_prefix("from ") {
            modules.extend(rest.split_whitespace().next());
        }
    }
    modules.into_iter().filter(|module| PRELOADABLE.contains(module)).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index_of(line: &str, environment: &[&str]) -> Option<usize> {
        script_index(&Spec {
            executable: "python3".into(),
            arguments: line.split(' ').map(Into::into).collect(),
            environment: environment.iter().map(Into::into).collect(),
            ..Spec::default()
        })
    }

    #[test]
    fn only_a_script_with_harmless_options_is_forked() {
        assert_eq!(index_of("python3 a.py -S", &[]), Some(1));
        assert_eq!(index_of("python3 -W ignore -u -Werror a.py b.py", &["PYTHONHASHSEED=0"]), Some(5));
        for line in ["python3", "python3 -", "python3 -W", "python3 -S a.py", "python3 -m a", "python3 -c a"]
        {
            assert_eq!(index_of(line, &[]), None, "{line}");
        }
        assert_eq!(index_of("python3 a.py", &["PYTHONPATH=lib"]), None);
    }

    #[test]
    fn only_known_modules_at_the_top_level_are_preloaded() {
        let text = "import sys, heapq as h, mine # , json\nfrom random import *\nif x:\n    import re\nfrom . import math";
        assert_eq!(imports_in(text), ["heapq", "random"]);
    }
}
