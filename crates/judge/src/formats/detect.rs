//! Tells from a judge's source which convention it follows. It goes only by signs that leave no
//! doubt, because exit code 0 means AC in one convention and JE in another.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files::{entries, extension_of, name_of, read_at_most, read_text, shown, walk};
use crate::program::Languages;
use crate::task::{TesterCall, TesterStyle};

const LARGEST_BINARY_MIB: u64 = 64;

/// The text of a judge's sources and of the headers beside them that they include, or the bytes of its binary.
pub(super) struct JudgeText {
    text: String,
    is_binary: bool,
}

impl JudgeText {
    /// `is_source` says that the user has named the language of a file, whatever it is called.
    pub(super) fn read(path: &Path, languages: &Languages, is_source: bool) -> Result<Self> {
        ensure!(
            !path.join("Cargo.toml").exists(),
            "{} is a Cargo project, which orak does not build: run `cargo build --release` there, and name \
             the binary, such as target/release/tester",
            shown(path)
        );
        let path = std::path::absolute(path)?;
        if !path.is_dir() && !is_source && languages.by_extension(&path).is_none() {
            let bytes = read_at_most(&path, LARGEST_BINARY_MIB).unwrap_or_default();
            return Ok(Self { is_binary: bytes.contains(&0), text: String::from_utf8_lossy(&bytes).into() });
        }
        let mut sources = vec![path.clone()];
        if path.is_dir() {
            sources = walk(&path)?;
            sources.retain(|file| languages.by_extension(file).is_some());
        }
        let mut judge = Self { text: String::new(), is_binary: false };
        for source in sources {
            judge.text += &read_text(&source, 1)?;
        }
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        for header in entries(folder)?.iter().filter(|file| extension_of(file).starts_with('h')) {
            if !judge.uses_testlib() && judge.includes(&name_of(header)) {
                judge.text += &read_text(header, 1)?;
            }
        }
        Ok(judge)
    }

    fn includes(&self, name: &str) -> bool {
        let is_include = |line: &&str| line.trim_start().starts_with('#') && line.contains("include");
        self.text.lines().filter(is_include).any(|line| line.contains(name))
    }

    pub(super) fn uses_testlib(&self) -> bool {
        self.includes("testlib.h")
    }

    /// Whether both of Kattis's exit codes stand in lines that are about exiting.
    pub(super) fn has_kattis_codes(&self) -> bool {
        let is_about_exits = |line: &&str| {
            ["exit", "return", "ac", "wa"].iter().any(|word| line.to_lowercase().contains(word))
        };
        let mentions = |code: &str| {
            let mut lines = self.text.lines().filter(is_about_exits);
            lines.any(|line| line.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == code))
        };
        !self.is_binary && mentions("42") && mentions("43")
    }

    /// Whether it starts a command that it is given, and talks to that.
    pub(super) fn starts_the_solution(&self) -> bool {
        let has = |sign: &str| self.text.contains(sign);
        let in_python = has("Popen") && has("PIPE") && (has("argv") || has("argparse"));
        let in_rust = has("Command::new") && has("Stdio::piped") && has("args()");
        let by_hand = has("fork()") && has("dup2(") && has("execv") && has("argv");
        has("<command> [<args>...]") || (!self.is_binary && (in_python || in_rust || by_hand))
    }

    pub(super) fn tester_style(&self) -> TesterStyle {
        let has = |sign: &str| self.text.contains(sign);
        let call = if !self.is_binary && (has("\"-f\"") || has("'-f'")) {
            TesterCall::FileFlag
        } else if has("<input> <command>") {
            TesterCall::FileFirst
        } else {
            TesterCall::Stdin
        };
        TesterStyle { call, gives_score: has("Score = ") }
    }
}
