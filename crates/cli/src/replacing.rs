//! Which existing files a report may replace. A slip on the command line must cost nobody a source or a test.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_files::{read_head, real_path};

const REPORT_EXTENSIONS: [&str; 6] = ["json", "xml", "html", "htm", "csv", "md"];
/// How each kind of report starts, and what follows soon after, in every release.
const REPORT_MARKS: [(&str, &str); 6] = [
    ("{", "\"orak-report\""),
    ("<?xml", "<testsuites name=\"orak\""),
    ("<!doctype html>", "<title>orak report</title>"),
    ("\u{FEFF}Submission,Problem,", "Verdict,"),
    ("\u{FEFF}Person,", "Solved,"),
    ("# orak\n\n", "\n| --- |"),
];
const HEAD_BYTES: u64 = 1 << 16;

/// A report replaces an empty file or an earlier report. It replaces any other file only if that is
/// named like a report, and is neither one of the `inputs` nor inside one.
pub(crate) fn check_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if !has_contents || is_earlier_report(path) {
        return Ok(());
    }
    // A link is written through, so what counts is where it leads.
    let real = real_path(path)?;
    let extension = real.extension().unwrap_or_default();
    let is_named_like_report = REPORT_EXTENSIONS.iter().any(|own| extension.eq_ignore_ascii_case(own));
    let is_input = inputs.iter().any(|input| real_path(input).is_ok_and(|input| real.starts_with(input)));
    ensure!(
        is_named_like_report && !is_input,
        "a report would overwrite {}, which is not an earlier report; give it a file of its own",
        path.display()
    );
    Ok(())
}

fn is_earlier_report(path: &Path) -> bool {
    let head = read_head(path, HEAD_BYTES).unwrap_or_default();
    let head = String::from_utf8_lossy(&head);
    REPORT_MARKS.iter().any(|(start, mark)| head.starts_with(start) && head.contains(mark))
}
