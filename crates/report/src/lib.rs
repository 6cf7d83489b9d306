//! Writes an [`orak_model::results::Report`] for people and for other programs.
//!
//! The entry point for a terminal is [`Console::report`], with [`Look`] to choose colour and
//! language. Each file format has one function: [`write_json`], [`write_junit`], [`write_html`],
//! [`write_csv`] and [`write_markdown`], and for GitHub Actions [`write_annotations`] and
//! [`write_step_summary`].
//!
//! A report or a transcript may come from a stranger, so each writer makes all text harmless for
//! its own format, whatever was done to it before.

#![warn(missing_docs)]

mod attacks;
mod changes;
mod console;
mod doctor;
mod excerpt;
mod game_view;
mod github;
mod html;
mod junit;
mod markdown;
mod ring;
mod scoreboard;
mod scores;
mod show;
mod spreadsheet;
mod tally;
mod text;
mod wording;

use std::io::{self, Write};

pub use self::console::{Console, Look};
pub use self::game_view::{GameView, Step};
pub use self::github::{write_annotations, write_step_summary};
pub use self::html::write_html;
pub use self::junit::write_junit;
pub use self::markdown::write_markdown;
pub use self::spreadsheet::write_csv;

/// Writes a report, or any other answer, as indented JSON with a newline at the end.
pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
