//! How a process ended, and the verdict that follows from that alone.

use serde::{Deserialize, Serialize};

use super::signals::signal_name;
use super::{Limits, MIB, Role, Ruling, Verdict};
use crate::text::{excerpt, snippet};

/// The most processes and threads that a program may have at once.
pub const MOST_TASKS: usize = 128;

/// The words that decided MLE when transcripts did not yet record [`ProcessEnd::refused_memory`].
const OUT_OF_MEMORY: [&str; 7] = [
    "java.lang.OutOfMemoryError",
    "JavaScript heap out of memory",
    "Array buffer allocation failed",
    "\nMemoryError",
    "std::bad_alloc",
    "memory allocation of ",
    "runtime: out of memory",
];

/// Words by which the line of a crash report that names the cause can be told.
const CAUSES: [&str; 5] = ["Error", "Exception", "Assertion", "panic", "what():"];

/// Why the judge ended a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Memory,
    Output,
    /// It printed on and on, and left the other side's lines unread.
    Flood,
    Scratch,
    Time,
    /// It was still talking when the interactor's time ran out.
    Deadline,
    /// It waited for input, or for nothing, when it was its turn.
    Idle,
    Wall,
    Tasks,
    /// The case was decided without it.
    Judged,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProcessEnd {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub stopped: Option<Stop>,
    pub cpu_ms: f64,
    /// For a forked interpreter: the CPU time that a fresh start would have added.
    #[serde(skip)]
    pub skipped_start_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Whether it was reading its input when it was declared idle.
    pub was_reading: bool,
    /// Output that lay in its buffer when it was declared idle.
    pub unflushed: Option<String>,
    /// Whether it ran out of time without reading any of what the judge had sent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub never_read: bool,
    pub stderr: String,
    /// Whether it died of a refused allocation. `None` if it did not die, and in old transcripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused_memory: Option<bool>,
}

impl ProcessEnd {
    /// For a dialogue that was typed, with no process behind it.
    pub fn clean() -> Self {
        Self { exit_code: Some(0), ..Self::default() }
    }

    pub fn is_clean(&self, limits: Limits) -> bool {
        self.stopped.is_none() && self.failure(limits).is_none()
    }

    /// MLE, OLE, TLE, ILE or RE, in that order. `None` for a clean exit, or if we had no more need of it.
    pub fn failure(&self, limits: Limits) -> Option<Ruling> {
        self.passed_limit(limits).or_else(|| {
            let mut crash = self.crash()?;
            let names_the_cause =
                |line: &&str| !line.starts_with([' ', '\t']) && CAUSES.iter().any(|word| line.contains(word));
            if let Some(line) = self.stderr.lines().rfind(names_the_cause) {
                crash = format!("{crash}: {}", snippet(line, 120));
            }
            Some(Ruling::new(Verdict::Re, crash).and(self.quoted_stderr()))
        })
    }

    /// The type of the exception that its crash report names, such as `KeyError` or `std::out_of_range`.
    pub fn exception_type(&self) -> Option<&str> {
        if let Some((_, thrown)) = self.stderr.rsplit_once("after throwing an instance of '") {
            return thrown.split('\'').next();
        }
        let is_type = |word: &&str| {
            let ends_in = |ending: &&str| word.strip_suffix(*ending).is_some_and(|start| !start.is_empty());
            ["Error", "Exception", "Iteration"].iter().any(ends_in)
        };
        let mut unindented = self.stderr.lines().rev().filter(|line| !line.starts_with([' ', '\t']));
        unindented.find_map(|line| line.split(|letter: char| !letter.is_alphanumeric()).find(is_type))
    }

    /// For a message. Empty if it wrote nothing there.
    pub fn quoted_stderr(&self) -> String {
        let quoted = excerpt(&self.stderr, 2, 8);
        if quoted.is_empty() { quoted } else { format!("its stderr:\n{quoted}") }
    }

    /// Whether it crashed. Java and Python exit with 0 after the thread that did the work has died.
    pub fn died(&self) -> bool {
        self.crash().is_some() || (self.stopped.is_none() && self.stderr.contains("Exception in thread"))
    }

    pub fn was_refused_memory(&self) -> bool {
        self.refused_memory
            .unwrap_or_else(|| self.died() && OUT_OF_MEMORY.iter().any(|sign| self.stderr.contains(sign)))
    }

    /// As measured.
    pub fn was_over_memory_limit(&self, limits: Limits) -> bool {
        self.stopped == Some(Stop::Memory) || self.memory_kib > limits.memory_bytes() / 1024
    }

    pub fn passed_limit(&self, limits: Limits) -> Option<Ruling> {
        let was = |stop| self.stopped == Some(stop);
        let (verdict, message) = if self.was_over_memory_limit(limits) || self.was_refused_memory() {
            (Verdict::Mle, format!("it needed more than the memory limit of {} MiB", limits.memory_mib))
        } else if was(Stop::Output) {
            (Verdict::Ole, format!("it printed more than the output limit of {} MiB", limits.output_mib))
        } else if was(Stop::Flood) {
            (Verdict::Ole, "it flooded the judge: it kept printing, and did not read the replies".into())
        } else if was(Stop::Scratch) {
            (
                Verdict::Ole,
                format!(
                    "it filled its scratch folder, which for a contestant holds {} MiB",
                    Role::Contestant.scratch_limit() / MIB
                ),
            )
        } else if was(Stop::Time) || self.cpu_ms > limits.time_ms as f64 {
            (Verdict::Tle, format!("it used more than the time limit of {} s", limits.time().as_secs_f64()))
        } else if was(Stop::Deadline) {
            (Verdict::Tle, "it was still asking when the interactor's time ran out".into())
        } else if was(Stop::Idle) || was(Stop::Wall) {
            (Verdict::Ile, self.idleness(limits))
        } else if was(Stop::Tasks) {
            (Verdict::Re, format!("it started more than the limit of {MOST_TASKS} processes and threads"))
        } else {
            return None;
        };
        let remark = if self.never_read { "it never read what the judge had sent" } else { "" };
        Some(Ruling::new(verdict, message).and(remark))
    }

    /// For a judge's own program: the limit that it passed, or the way in which it was stuck.
    pub fn judges_limit_fault(&self, limits: Limits) -> Option<String> {
        Some(match (self.stopped, &self.unflushed) {
            (Some(Stop::Idle), Some(text)) => format!("it did not flush `{text}`"),
            (Some(Stop::Idle), None) if self.was_reading => {
                "it waited for more than was ever said to it".into()
            }
            (Some(Stop::Idle), None) => "it hung".into(),
            (Some(Stop::Flood), _) => "it kept printing, and never read the contestant's output".into(),
            (Some(Stop::Time | Stop::Wall), _) => {
                let seconds = limits.time().as_secs_f64();
                format!("it did not finish within its own {seconds} s (--interactor-time-limit)")
            }
            _ => self.passed_limit(limits)?.message(),
        })
    }

    /// What a wrong answer's report says about the rest of the run: a crash, and what is on stderr.
    pub fn aftermath(&self) -> String {
        let crash = self.crash().map(|crash| format!("afterwards {crash}\n")).unwrap_or_default();
        (crash + &self.quoted_stderr()).trim_end().into()
    }

    fn idleness(&self, limits: Limits) -> String {
        match (&self.unflushed, self.was_reading) {
            (Some(text), _) => format!(
                "you did not flush: `{text}` was still in your output buffer while you waited for input"
            ),
            (None, true) => "it waited for input, and no more was coming".into(),
            (None, false) if self.stopped == Some(Stop::Idle) => {
                "it went to sleep, with nothing to wake it in time".into()
            }
            (None, false) => format!("it was asleep at the wall limit of {} s", limits.wall().as_secs_f64()),
        }
    }

    /// How it died by itself, if not with exit code 0.
    pub fn crash(&self) -> Option<String> {
        match (self.stopped, self.signal, self.exit_code) {
            (Some(_), ..) | (_, None, Some(0)) => None,
            (_, Some(signal), _) => Some(format!("it was killed by {}", signal_name(signal))),
            (_, None, code) => Some(format!("it exited with code {}", code.unwrap_or(-1))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_of_an_exception_is_found_without_its_message() {
        for (stderr, expected) in [
            ("Traceback:\n    raise OtherError\nKeyError: 'NoError'\n", Some("KeyError")),
            (
                "Exception in thread \"main\" java.lang.ArithmeticException: 1\n\tat Main",
                Some("ArithmeticException"),
            ),
            (
                "terminate called after throwing an instance of 'std::bad_cast'\n  what(): 7",
                Some("std::bad_cast"),
            ),
            ("Error 5", None),
        ] {
            assert_eq!(
                ProcessEnd { stderr: stderr.into(), ..ProcessEnd::default() }.exception_type(),
                expected
            );
        }
    }

    #[test]
    fn the_process_decides_in_the_stated_order() {
        let limits = Limits { time_ms: 1000, memory_mib: 1, output_mib: 1 };
        let verdict = |end: &ProcessEnd| end.failure(limits).map(|ruling| ruling.verdict);
        let mut end = ProcessEnd { cpu_ms: 1000.0, memory_kib: 1024, ..ProcessEnd::clean() };
        assert_eq!(verdict(&end), None);
        end.exit_code = Some(3);
        assert_eq!(verdict(&end), Some(Verdict::Re));
        end.stopped = Some(Stop::Wall);
        assert_eq!(verdict(&end), Some(Verdict::Ile));
        end.cpu_ms = 1000.1;
        assert_eq!(verdict(&end), Some(Verdict::Tle));
        end.stopped = Some(Stop::Output);
        assert_eq!(verdict(&end), Some(Verdict::Ole));
        end.memory_kib = 1025;
        assert_eq!(verdict(&end), Some(Verdict::Mle));
    }
}
