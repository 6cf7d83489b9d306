//! Lines for a terminal or a log. Everything that people read goes through here.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use orak_model::Verdict;
use orak_model::text::printable;
use unicode_width::UnicodeWidthStr;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// How a [`Console`] dresses its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// Verdicts also show their Korean names.
    pub korean: bool,
}

/// Writes text for people. It escapes control characters, and anything that a CI runner would
/// take for a command.
pub struct Console<'a> {
    out: &'a mut dyn Write,
    look: Look,
}

impl<'a> Console<'a> {
    /// A console that writes to `out`.
    pub fn new(out: &'a mut dyn Write, look: Look) -> Self {
        Self { out, look }
    }

    /// Writes each line of `text` after `indent`.
    pub fn lines(&mut self, indent: &str, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(&[(PLAIN, indent), (PLAIN, line)]))
    }

    /// Writes one line, made of parts that each have a style.
    pub(crate) fn line(&mut self, parts: &[(Style, &str)]) -> io::Result<()> {
        let mut line = String::new();
        let mut is_blank = true;
        for (style, text) in parts {
            // CI runners obey `##[` anywhere in a line, and `::` at its start.
            let mut text =
                printable(text).replace('\n', " ").replace("##[", r"##\[").replace("##vso[", r"##vso\[");
            if is_blank && text.trim_start().starts_with("::") {
                text = text.replacen("::", r"\::", 1);
            }
            is_blank &= text.trim().is_empty();
            line += &if self.look.colour { format!("{style}{text}{style:#}") } else { text };
        }
        writeln!(self.out, "{}", line.trim_end())
    }

    pub(crate) fn blank(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }

    /// The verdict's code, with its Korean name if that is wanted.
    pub(crate) fn label(&self, verdict: Verdict) -> String {
        if self.look.korean { format!("{verdict} {}", verdict.korean()) } else { verdict.to_string() }
    }
}

pub(crate) fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa | Verdict::Re => BAD,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        _ => CAUTION,
    }
}

/// Pads to a width on screen, where a Hangul syllable takes two cells.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
