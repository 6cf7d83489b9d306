//! One [`orak_judge::Report`] as text, JSON, JUnit, HTML and GitHub's annotations.
//!
//! A report or a transcript may come from a stranger, so each writer makes all text harmless for
//! its own format, whatever was done to it before.

mod console;
mod doctor;
mod github;
mod html;
mod junit;
mod ring;
mod show;
mod story;
mod text;

use std::io::{self, Write};

pub use self::console::{Console, Look};
pub use self::github::{write_annotations, write_step_summary};
pub use self::html::write_html;
pub use self::junit::write_junit;

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
