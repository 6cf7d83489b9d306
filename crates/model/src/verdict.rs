//! Verdicts, and the ruling on one case.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Award;

/// The result of a case, or of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// A wrong answer, an illegal move or a lost game.
    Wa,
    /// Too much CPU time.
    Tle,
    /// Idle: stuck or asleep.
    Ile,
    /// Too much memory.
    Mle,
    /// Too much output.
    Ole,
    /// A crash, or an exit code other than 0.
    Re,
    /// It does not build.
    Ce,
    /// A fault of orak's or of the problem's, never of the contestant's.
    Je,
}

impl Verdict {
    /// Its code, its English name and its Korean name.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Ac => ["AC", "accepted", "맞았습니다!!"],
            Self::Wa => ["WA", "wrong answer", "틀렸습니다"],
            Self::Tle => ["TLE", "time limit exceeded", "시간 초과"],
            Self::Ile => ["ILE", "idleness limit exceeded", "대기 시간 초과"],
            Self::Mle => ["MLE", "memory limit exceeded", "메모리 초과"],
            Self::Ole => ["OLE", "output limit exceeded", "출력 초과"],
            Self::Re => ["RE", "run-time error", "런타임 에러"],
            Self::Ce => ["CE", "compile error", "컴파일 에러"],
            Self::Je => ["JE", "judge error", "채점 오류"],
        }
    }

    /// Its name in words, such as "wrong answer".
    pub fn english(self) -> &'static str {
        self.names()[1]
    }

    /// Its name on Korean judges.
    pub fn korean(self) -> &'static str {
        self.names()[2]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.names()[0])
    }
}

/// The verdict on one case, with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// With the verdict, what shrinking must keep the same.
    pub kind: &'static str,
    /// Which of a solution's passes failed by itself, where the driver could tell.
    pub culprit: Option<usize>,
    /// One line, which stands alone in a scoreboard. Like the notes, it holds no measurement, so runs compare equal.
    pub reason: String,
    /// What else happened.
    pub notes: Vec<String>,
    /// What the user can do about it.
    pub help: Vec<String>,
    /// The score that the judge gave, if any.
    pub award: Option<Award>,
}

impl Ruling {
    /// The kind of an ILE whose last word was flushed, but never ended.
    pub const NO_NEWLINE: &str = "no newline";

    /// `said` may be another program's words. Any lines after its first are a note.
    pub fn new(verdict: Verdict, said: impl AsRef<str>) -> Self {
        let mut parts = said.as_ref().splitn(2, '\n').map(String::from);
        let reason = parts.next().unwrap_or_default();
        Self {
            verdict,
            kind: "",
            culprit: None,
            reason,
            notes: parts.collect(),
            help: Vec::new(),
            award: None,
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Ac, "")
    }

    pub fn wrong(kind: &'static str, said: impl AsRef<str>) -> Self {
        Self { kind, ..Self::new(Verdict::Wa, said) }
    }

    pub fn fails(&self) -> bool {
        self.verdict != Verdict::Ac
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.verdict, self.kind) == (other.verdict, other.kind)
    }

    /// Adds a note, unless it is empty.
    pub fn and(mut self, note: impl AsRef<str>) -> Self {
        if !note.as_ref().is_empty() {
            self.notes.push(note.as_ref().into());
        }
        self
    }

    /// The reason, the notes and the help, as reports and transcripts store them.
    pub fn message(&self) -> String {
        let parts = [&self.reason].into_iter().chain(&self.notes).chain(&self.help);
        parts.skip_while(|part| part.is_empty()).map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

/// What an interactor, a validator or a checker made of a contestant, going by how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opinion {
    Accepts,
    Rejects,
    /// What went wrong with the validator itself.
    Fault(String),
}
