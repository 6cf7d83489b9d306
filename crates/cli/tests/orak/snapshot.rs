//! Holds orak's text, JSON and JUnit reports to the files in `snapshots/`.
//!
//! What differs between runs or machines is masked first. After a deliberate change of the output, rewrite the
//! files with `ORAK_UPDATE_SNAPSHOTS=1 cargo test -p orak --test orak fixtures::`, and read their diff.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Desk, MEASUREMENTS, Ran, list, text, without_measurements};

/// Patterns of what varies, each with its replacement.
const MASKS: [(&str, &str); 9] = [
    // The scoreboard's two columns of measurements, with the padding that depends on them.
    (r"  +(\d+ ms +[\d.]+ MiB|- +-)  ", "  [time and memory]  "),
    (r" \(close to the time limit\)", ""),
    (r#" time="[\d.]+""#, r#" time="[time]""#),
    (r"-[0-9a-f]{12}/", "-[hash]/"),
    // The wording of compilers and of Python changes with their versions. orak quotes it after a `|`.
    (r#"(?m)\w+\.c:\d+:\d+: error: .*?(" type=|$)"#, "[compiler's error]$1"),
    (r#"ZeroDivisionError: [a-z ]+"#, "ZeroDivisionError: [Python's words]"),
    (r"(?m)^( *)\|([^<\n]|<[^/]|\n *\|)*", "$1| [quoted output]"),
    // One right program moves at random, so any of its long games may be the longest.
    (r"at most \d{4} exchanges \(case [^)]+\)", "[the longest game]"),
    // A guess that is sent while the interactor exits may or may not be recorded.
    (r"(out of guesses\n\n *last exchanges .*:)(\n +[<>&.].*)+", "$1 [depends on timing]"),
];

/// It counts up to n, so the first case that it fails depends on the machine's speed.
const FAILS_BY_SPEED: &str = "fixtures/9660/time_limit_exceeded/counts_up.c";
/// Its moves, and so the lengths of its games, differ from run to run.
const MOVES_AT_RANDOM: &str = "fixtures/28697/accepted/at_random.c";

/// Runs `orak ARGUMENTS` once for all three reports, and compares them with the snapshots called `name`.
/// Returns the JSON report as orak wrote it.
pub(crate) fn assert_reports(desk: &Desk, name: &str, arguments: &str, exit_code: i32) -> Value {
    let ran = desk.sh(&format!("orak {arguments} --json report.json --junit report.xml")).exits(exit_code);
    let report: Value = serde_json::from_str(&desk.read("report.json")).unwrap();
    let differences = [
        difference(&format!("{name}.txt"), &masked(&ran.out)),
        difference(&format!("{name}.json"), &json_snapshot(report.clone())),
        difference(&format!("{name}.xml"), &masked(&desk.read("report.xml"))),
    ];
    assert!(differences.iter().all(String::is_empty), "the output has changed:\n{}", differences.concat());
    report
}

/// The start of the diff from the stored snapshot to `actual`. Empty if they are equal.
fn difference(file: &str, actual: &str) -> String {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/orak/snapshots").join(file);
    if env::var_os("ORAK_UPDATE_SNAPSHOTS").is_some() {
        fs::write(&stored, actual).unwrap();
    }
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    fs::write(&fresh, actual).unwrap();
    let diff = Ran::of(Command::new("diff").arg("-u").arg(stored).arg(fresh));
    format!("{:.8000}{}", diff.out, diff.err)
}

fn masked(output: &str) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); MASKS.len()]> =
        LazyLock::new(|| MASKS.map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask)));
    let mut output = output.to_owned();
    for (pattern, mask) in PATTERNS.iter() {
        output = pattern.replace_all(&output, *mask).into_owned();
    }
    output
}

fn json_snapshot(mut report: Value) -> String {
    // These tell of the host: its protections, and warnings about those that it lacks.
    for protection in report["sandbox"].as_object_mut().unwrap().values_mut() {
        *protection = json!("[host]");
    }
    report["warnings"].as_array_mut().unwrap().retain(|warning| !text(warning).starts_with("this host"));
    report["plan"] = json!("[hash]");
    for result in report["results"].as_array_mut().unwrap() {
        result["cases"] = fold_passed_cases(list(&result["cases"]));
        mask_late_lines(result);
        if result["submission"] == MOVES_AT_RANDOM {
            for field in ["cases", "message"] {
                result[field] = json!("[depends on chance]");
            }
        }
        if result["submission"] == FAILS_BY_SPEED {
            for field in ["cases", "commands", "counterexample"] {
                result[field] = json!("[depends on speed]");
            }
        }
    }
    mask_values(&mut report);
    laid_out(&report, 0) + "\n"
}

/// How far a program gets before it is stopped is a race. So is a line that it sends to a judge that is exiting.
fn mask_late_lines(result: &mut Value) {
    let is_built_in = ["28697", "31541", "9660"].contains(&text(&result["problem"]));
    if is_built_in && result["verdict"] == "WA" {
        return;
    }
    let mask = |holder: &mut Value, name: &str| {
        if let Some(field) = holder.get_mut(name) {
            *field = json!("[depends on timing]");
        }
    };
    mask(result, "evidence");
    for case in result["cases"].as_array_mut().unwrap() {
        mask(case, "evidence");
        mask(case, "exchanges");
    }
}

/// Replaces each run of passed cases by their count and a hash of all but their measurements.
fn fold_passed_cases(cases: &[Value]) -> Value {
    let has_passed = |case: &Value| text(&case["verdict"]) == "AC";
    let mut folded = Vec::new();
    for run in cases.chunk_by(|one, next| has_passed(one) && has_passed(next)) {
        if has_passed(&run[0]) {
            let hash = short_hash(&without_measurements(json!(run)).to_string());
            folded.push(json!({"passed": run.len(), "hash": hash}));
        } else {
            folded.push(run[0].clone());
        }
    }
    folded.into()
}

fn short_hash(contents: &str) -> String {
    Sha256::digest(contents)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Masks every string, and every measurement. The fields stay, so that the loss of one shows.
fn mask_values(value: &mut Value) {
    match value {
        Value::String(words) => {
            *words = masked(words);
            // The moves of a large game.
            if words.len() > 500 {
                *words = format!("{words:.40}... [hash {}]", short_hash(words));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_values),
        Value::Object(fields) => {
            for (name, field) in fields {
                if MEASUREMENTS.contains(&name.as_str()) {
                    *field = json!("*");
                }
                mask_values(field);
            }
        }
        _ => {}
    }
}

/// JSON with a line for each field of a result and for each case, which keeps diffs readable.
fn laid_out(value: &Value, depth: usize) -> String {
    let indent = " ".repeat(depth);
    let (open, lines, close): (_, Vec<String>, _) = match value {
        Value::Object(fields) if depth < 3 => {
            let line = |(name, field)| format!("{}: {}", json!(name), laid_out(field, depth + 1));
            ('{', fields.iter().map(line).collect(), '}')
        }
        Value::Array(items) if depth < 4 && !items.is_empty() => {
            ('[', items.iter().map(|item| laid_out(item, depth + 1)).collect(), ']')
        }
        _ => return value.to_string(),
    };
    format!("{open}\n {indent}{}\n{indent}{close}", lines.join(&format!(",\n {indent}")))
}
