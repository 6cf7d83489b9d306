//! What `orak check` found when it fed a problem's own programs changed dialogues, outputs and tests.

use serde::{Deserialize, Serialize};

use super::{Evidence, Report};

/// The attack on one program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attack {
    pub problem: String,
    /// The program's path.
    pub file: String,
    /// Such as `interactor` or `input validator`.
    pub role: String,
    /// How many changes it was fed.
    pub changes: usize,
    /// How many more there were, for which there was no time.
    #[serde(default)]
    pub changes_left_out: usize,
    pub findings: Vec<Weakness>,
}

/// One thing that is wrong with such a program, or may be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weakness {
    pub kind: WeaknessKind,
    /// Whether it fails the check. Otherwise it is a warning.
    pub is_fault: bool,
    /// Its first line stands alone.
    pub message: String,
    /// The case that shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The shortest dialogue that was found to show it, or the damaged input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// Where that was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    /// The command that feeds the problem's judge the saved dialogue again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WeaknessKind {
    Crash,
    Hang,
    AcceptsSilence,
    AcceptsChange,
    AcceptsEverything,
    /// A testing tool that does not build, or cannot be started.
    DoesNotRun,
    /// A testing tool and the interactor give different verdicts.
    Disagrees,
    /// In the report of a later release.
    #[serde(other)]
    Other,
}

impl Weakness {
    pub fn warning(kind: WeaknessKind, message: String) -> Self {
        Self { kind, is_fault: false, message, case: None, evidence: None, saved: None, replay: None }
    }

    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or("")
    }
}

impl Report {
    /// Each finding of each attack.
    pub fn weaknesses(&self) -> impl Iterator<Item = (&Attack, &Weakness)> {
        self.attacks.iter().flat_map(|attack| attack.findings.iter().map(move |found| (attack, found)))
    }

    /// How many of those fail the check.
    pub fn fault_count(&self) -> usize {
        self.weaknesses().filter(|(_, found)| found.is_fault).count()
    }
}
