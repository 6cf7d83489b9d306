//! Has either tool play one contestant against one judge.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// As in a default run.
pub(crate) const GAMES: usize = 1000;
/// What [`build`] makes.
pub(crate) const BUILT: &str = "./contestant";

/// What one tool made of one contestant.
pub(crate) struct Finding {
    /// The first draw of the smallest failing game.
    pub(crate) least: Option<String>,
    pub(crate) games: usize,
    pub(crate) seconds: f64,
}

pub(crate) struct Contest<'a> {
    pub(crate) judge: &'a Path,
    pub(crate) games: usize,
    pub(crate) seed: &'a str,
    /// Where the tools run.
    pub(crate) folder: &'a Path,
}

impl Contest<'_> {
    /// The result of `orak run`, and its whole time. `words` name the contestant.
    pub(crate) fn orak_result(&self, words: &[&str]) -> Result<(Value, f64)> {
        let binary = std::env::var_os("ORAK_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_orak").into());
        let mut command = Command::new(binary);
        command.args(["run", "--games", &self.games.to_string(), "--seed", self.seed, "--json", "-"]);
        let (json, seconds) = run(command.arg("--judge").arg(self.judge).args(words), self.folder)?;
        let result = serde_json::from_slice::<Value>(&json)?["results"][0].take();
        let is_judged = result["verdict"] != "JE" && result["verdict"] != "CE";
        ensure!(is_judged, "{}: {}", self.judge.display(), result["message"]);
        Ok((result, seconds))
    }

    pub(crate) fn orak(&self, words: &[&str]) -> Result<Finding> {
        let (result, seconds) = self.orak_result(words)?;
        let transcript = result["counterexample"]["transcript"].as_str();
        let least = transcript.map(|path| first_draw(&self.folder.join(path))).transpose()?;
        ensure!(
            least.is_some() == (result["verdict"] != "AC"),
            "no lost game goes with {}",
            result["verdict"]
        );
        Ok(Finding { least, games: result["cases"].as_array().map_or(0, Vec::len), seconds })
    }

    /// Its time leaves out its start and its imports.
    pub(crate) fn hypothesis(&self, command: &[&str], shrinks: bool) -> Result<Finding> {
        let mut driver = python();
        driver.arg(own_file("driver.py")).arg(self.judge).args([&self.games.to_string(), self.seed]);
        let (json, _) = run(driver.arg(if shrinks { "shrink" } else { "find" }).args(command), self.folder)?;
        let result: Value = serde_json::from_slice(&json)?;
        Ok(Finding {
            least: result["least"].as_str().map(Into::into),
            games: serde_json::from_value(result["games"].clone())?,
            seconds: serde_json::from_value(result["seconds"].clone())?,
        })
    }

    /// Gives orak and Hypothesis the same command.
    pub(crate) fn both(&self, command: &[&str]) -> Result<[Finding; 2]> {
        Ok([self.orak(&[&["--"], command].concat())?, self.hypothesis(command, true)?])
    }
}

/// A path from this benchmark's folder.
pub(crate) fn own_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hypothesis").join(path)
}

/// Runs a command in `folder`, and returns its output and the seconds that it took.
pub(crate) fn run(command: &mut Command, folder: &Path) -> Result<(Vec<u8>, f64)> {
    command.current_dir(folder).env_remove("LD_LIBRARY_PATH").env("ORAK_CACHE_DIR", folder.join("cache"));
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = started.elapsed().as_secs_f64();
    let is_verdict = output.status.code() == Some(1) && !output.stdout.is_empty();
    ensure!(
        output.status.success() || is_verdict,
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((output.stdout, seconds))
}

pub(crate) fn python() -> Command {
    Command::new(std::env::var_os("ORAK_BENCH_PYTHON").unwrap_or("python3".into()))
}

/// Writes `contestant.c`, and builds it as orak would.
pub(crate) fn build(source: &str, folder: &Path) -> Result<()> {
    fs::write(folder.join("contestant.c"), source)?;
    run(Command::new("gcc").args("-O2 -static -w contestant.c -o contestant -lm".split(' ')), folder)
        .map(drop)
}

fn first_draw(transcript: &Path) -> Result<String> {
    let header: Value =
        serde_json::from_str(fs::read_to_string(transcript)?.lines().next().unwrap_or_default())?;
    let draws = header["draws"].as_str().context("the transcript has no draws")?;
    Ok(draws.split(' ').next().unwrap_or_default().into())
}
