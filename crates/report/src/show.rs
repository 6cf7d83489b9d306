//! A transcript for people.

use std::io;

use orak_model::results::TranscriptView;

use crate::console::{Console, FAINT, PLAIN, verdict_style};
use crate::excerpt::line_text;

impl Console<'_> {
    /// Writes what `orak show` prints: the facts of the case, its dialogue and its verdict.
    pub fn transcript(&mut self, view: &TranscriptView) -> io::Result<()> {
        for (name, value) in view.facts() {
            self.line(&[(FAINT, &format!("{name:<11}")), (PLAIN, &value)])?;
        }
        self.blank()?;
        let game = view.game.as_ref().and_then(|game| game.view());
        if let Some((game, dialogue)) = game.zip(view.game_dialogue()) {
            dialogue.lines.iter().try_for_each(|line| self.lines("  ", &line_text(line)))?;
            self.blank()?;
            self.ring(&game)?;
            if let Some([left, egg, right]) = game.triple {
                self.lines(
                    "  ",
                    &format!("stage 3 stops at egg {egg}: {left}, {egg}, {right} are in order"),
                )?;
            }
        } else {
            let mut result = Ok(());
            let mut current = if view.process_of(0).is_some() { usize::MAX } else { 0 };
            view.for_each_line(|pass, speaker, line| {
                let divider = if std::mem::replace(&mut current, pass) == pass {
                    String::new()
                } else if let Some(process) = view.process_of(pass) {
                    format!("--- process {process}\n")
                } else {
                    format!("--- pass {}\n", pass + 1)
                };
                if result.is_ok() {
                    result = self.lines("  ", &format!("{divider}{} {line}", speaker.marker()));
                }
            });
            result?;
        }
        let Some((verdict, message)) = &view.ruling else { return Ok(()) };
        self.blank()?;
        self.line(&[
            (verdict_style(*verdict), &self.label(*verdict)),
            (PLAIN, &format!(" ({})", verdict.english())),
        ])?;
        self.lines("  ", message)
    }
}
