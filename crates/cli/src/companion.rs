//! A problem as Competitive Companion sends it, and as CPH keeps it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::{read_text, shown};
use orak_formats::Layout;
use serde::Deserialize;

use crate::problem_file::{MEBIBYTES, ProblemFile, SECONDS};

pub(crate) const LARGEST_MIB: u64 = 32;
const MOST_TESTS: usize = 1000;
/// Some pages state less than any process needs before it has done anything.
const LEAST_MEMORY_MIB: u64 = 4;
pub(crate) const BAEKJOON: &str = "acmicpc.net";
/// The sites whose usual checker ignores how words are laid out. Any other gets the stricter default.
const COMPARING_WORDS: [&str; 9] = [
    "acm.timus.ru",
    "atcoder.jp",
    "codechef.com",
    "codeforces.com",
    "cses.fi",
    "judge.yosupo.jp",
    "kattis.com",
    "spoj.com",
    "yukicoder.me",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Received {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) url: String,
    #[serde(default)]
    pub(crate) interactive: bool,
    /// In milliseconds. It is null where a page's number could not be read.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    pub(crate) tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub(crate) batch: Option<Batch>,
    /// CPH's: where the source was when this was saved.
    pub(crate) src_path: Option<PathBuf>,
    /// CPH's: a script that judges in place of the comparison.
    pub(crate) custom_checker_path: Option<String>,
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct Sample {
    pub(crate) input: String,
    pub(crate) output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// The problems of one contest share this.
#[derive(Deserialize)]
pub(crate) struct Batch {
    pub(crate) id: String,
    pub(crate) size: usize,
}

/// Whether a URL's host is `site`, or a name below it.
pub(crate) fn is_from(url: &str, site: &str) -> bool {
    let host = url.split('/').nth(2).unwrap_or_default();
    host.strip_suffix(site).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

impl Received {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let mut problem: Self = serde_json::from_slice(json)?;
        // CPH starts a problem with one blank test.
        problem.tests.retain(|test| !test.input.trim().is_empty() || !test.output.trim().is_empty());
        ensure!(problem.tests.len() <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
        Ok(problem)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(read_text(path, LARGEST_MIB)?.as_bytes()).with_context(|| shown(path))
    }

    /// What it states, without any value that cannot be meant.
    pub(crate) fn settings(&self) -> ProblemFile {
        let seconds = self.time_limit.map(|ms| ms / 1000.0);
        let mib = self.memory_limit.map(|megabytes| megabytes as u64);
        let mut file = ProblemFile {
            name: Some(self.name.clone()),
            url: Some(self.url.clone()),
            time_limit: seconds.filter(|seconds| SECONDS.contains(seconds)),
            memory_limit: mib.filter(|mib| MEBIBYTES.contains(mib)).map(|mib| mib.max(LEAST_MEMORY_MIB)),
            ..ProblemFile::default()
        };
        if self.interactive {
            return file;
        }
        let compares_words = COMPARING_WORDS.iter().any(|site| is_from(&self.url, site));
        file.compare = Some(if compares_words { Layout::Words } else { Layout::Lines }.name().into());
        // Hacker Cup gives a pattern for a download, and its solutions are run on stdin and stdout.
        if self.input.as_ref().is_none_or(|input| input.r#type != "regex") {
            file.input_file = self.input.as_ref().and_then(Stream::file);
            file.output_file = self.output.as_ref().and_then(Stream::file);
        }
        if file.rules().is_err() {
            file.input_file = None;
            file.output_file = None;
        }
        file
    }

    /// Makes the folder. A blank output is one that nobody has filled in, so that test gets no answer.
    pub(crate) fn write_tests(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        for (number, test) in (1..).zip(&self.tests) {
            write_new(&folder.join(format!("{number}.in")), &test.input)?;
            if !test.output.trim().is_empty() {
                write_new(&folder.join(format!("{number}.out")), &test.output)?;
            }
        }
        Ok(())
    }
}

pub(crate) fn write_new(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes())
}

impl Stream {
    /// A name with a space is a phrase, such as "standard input or input.txt".
    fn file(&self) -> Option<String> {
        let name = self.file_name.as_deref()?.trim();
        if self.r#type == "file" && !name.contains(char::is_whitespace) { Some(name.into()) } else { None }
    }
}
