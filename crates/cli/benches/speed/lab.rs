//! Sets up the folder that the benchmark works in, and times commands in it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::{floor, inputs};

pub(crate) struct Lab {
    folder: TempDir,
    /// The binary that is measured: this checkout's, unless `ORAK_BENCH_BINARY` names another.
    orak: PathBuf,
    /// BAPCtools, if `ORAK_BENCH_PEER` names its `bt`.
    peer: Option<PathBuf>,
}

impl Lab {
    pub(crate) fn new() -> Result<Self> {
        let setting = |name| std::env::var_os(name).map(PathBuf::from);
        let lab = Self {
            folder: tempfile::tempdir()?,
            orak: setting("ORAK_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_orak").into()),
            peer: setting("ORAK_BENCH_PEER"),
        };
        for (name, text) in inputs::SOURCES {
            lab.put(name, text)?;
        }
        Ok(lab)
    }

    pub(crate) fn has(&self, program: &str) -> bool {
        if program == "bt" {
            return self.peer.is_some();
        }
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders).any(|folder| folder.join(program).is_file())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn put(&self, name: &str, text: &str) -> Result<()> {
        fs::create_dir_all(self.path(name).parent().context("no folder")?)?;
        Ok(fs::write(self.path(name), text)?)
    }

    /// A command line with no shell between us and it. A last word `<FILE` is its stdin.
    pub(crate) fn command(&self, line: &str) -> Result<Command> {
        let (line, input) =
            line.split_once(" <").map_or((line, "/dev/null".into()), |(line, file)| (line, self.path(file)));
        let mut words = line.split(' ');
        let program = words.next().unwrap_or_default();
        let mut command = Command::new(match program {
            "orak" => self.orak.clone(),
            "floor" => std::env::current_exe()?,
            "bt" => self.peer.clone().context("no peer")?,
            other => PathBuf::from(other),
        });
        if program == "floor" {
            command.arg(floor::FLAG);
        }
        command
            .args(words)
            .current_dir(self.path(""))
            .stdin(fs::File::open(input)?)
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        // Cargo's library path would slow down only those contestants whose environment is not cleaned.
        command
            .env_remove("LD_LIBRARY_PATH")
            .env("ORAK_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.path(""));
        Ok(command)
    }

    /// Runs a command that must succeed, and returns the milliseconds that it took.
    pub(crate) fn run(&self, line: &str) -> Result<f64> {
        self.run_to_status(line, 0)
    }

    fn run_to_status(&self, line: &str, status: i32) -> Result<f64> {
        let mut command = self.command(line)?;
        let started = Instant::now();
        let output = command.output().context(line.to_owned())?;
        let millis = started.elapsed().as_secs_f64() * 1000.0;
        ensure!(
            output.status.code() == Some(status),
            "{line}: {}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(millis)
    }

    /// The median times of two commands, run in turn after one round to warm up.
    pub(crate) fn race(&self, lines: [&str; 2], rounds: usize) -> Result<[f64; 2]> {
        medians(lines, rounds, |line, _| {
            let _ = fs::remove_dir_all(self.path("recorded"));
            self.run(line)
        })
    }

    /// The same, where `saved.cpp` is this text with a new comment in each round, and both end with `status`.
    pub(crate) fn race_after_saving(&self, lines: [&str; 2], text: &str, status: i32) -> Result<[f64; 2]> {
        medians(lines, 7, |line, round| {
            self.put("saved.cpp", &format!("{text}// {round}\n"))?;
            self.run_to_status(line, status)
        })
    }

    /// The judge's own peak resident memory in MiB, read from `/proc` until it exits.
    pub(crate) fn peak_memory(&self, line: &str) -> Result<f64> {
        let mut child = self.command(line)?.stderr(Stdio::null()).spawn()?;
        let mut peak = 0.0;
        while child.try_wait()?.is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kib = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
            peak = kib.map_or(peak, |kib| kib / 1024.0);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        ensure!(child.wait()?.success(), "{line} failed");
        Ok(peak)
    }
}

fn medians(lines: [&str; 2], rounds: usize, time: impl Fn(&str, usize) -> Result<f64>) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=rounds {
        for (line, times) in lines.iter().zip(&mut times) {
            times.push(time(line, round)?);
        }
    }
    Ok(times.map(|mut times| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + rounds / 2]
    }))
}
