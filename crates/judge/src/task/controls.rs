//! Controls: contestants that are certainly wrong. A judge that rejects none of them proves nothing by accepting.

use orak_formats::convention::{Basis, Finding};
use orak_model::transcript::{Dialogue, Pass, Side};
use orak_model::{Opinion, ProcessEnd};

/// A contestant that prints a fixed text, and exits. It needs no process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Control {
    line: &'static str,
    times: usize,
}

impl Control {
    pub(super) const SILENT: Self = Self { line: "", times: 0 };

    /// Those with a number get past a judge that only trips over the first two.
    pub(super) const ALL: [Self; 6] = [
        Self { line: "banana", times: 1 },
        Self::SILENT,
        Self { line: "-918273645", times: 1 },
        Self { line: "! -918273645", times: 1 },
        Self { line: "-918273645 -918273645", times: 1 },
        Self { line: "-918273645", times: 1000 },
    ];

    /// Its run, to stand in for a live contestant's.
    pub(super) fn pass(self) -> Pass {
        pass_of(self.output().as_bytes())
    }

    pub(super) fn output(self) -> String {
        format!("{}\n", self.line).repeat(self.times)
    }

    /// As in "a contestant that ...".
    pub(super) fn conduct(self) -> String {
        if self == Self::SILENT { "prints nothing".into() } else { format!("only prints `{}`", self.line) }
    }
}

/// The run of a contestant that printed this, and ended well.
pub(super) fn pass_of(output: &[u8]) -> Pass {
    let mut dialogue = Dialogue::default();
    dialogue.record(Side::Contestant, std::time::Duration::ZERO, output);
    Pass::new(dialogue, ProcessEnd::clean())
}

/// What the controls have shown of a judge.
pub(super) enum Showing {
    /// It has rejected one by a sign of its convention.
    Rejects,
    /// It has failed or tripped on all that print anything, so it does not accept blindly.
    AcceptsNone,
    /// It has explicitly rejected none, and ended as if this one were right.
    Accepts(Control, Finding),
}

/// Plays controls until they have shown something. `play` gives the judge's finding on one.
pub(super) fn play_controls(
    mut play: impl FnMut(Control) -> anyhow::Result<Finding>,
) -> anyhow::Result<Showing> {
    let mut showing = Showing::AcceptsNone;
    for control in Control::ALL {
        let finding = play(control)?;
        match finding.basis {
            Basis::Statement => return Ok(Showing::Rejects),
            // Perhaps it has used up its time, as it would with each of the others.
            Basis::Nothing if matches!(finding.opinion, Opinion::Fault(_)) => break,
            // Silence is the right answer to some tests.
            Basis::CleanExit if control != Control::SILENT && matches!(showing, Showing::AcceptsNone) => {
                showing = Showing::Accepts(control, finding);
            }
            _ => {}
        }
    }
    Ok(showing)
}
