//! A transcript for people.

use std::io;

use orak_judge::Viewing;

use crate::console::{Console, FAINT, PLAIN, verdict_style};
use crate::excerpt::line_text;

impl Console<'_> {
    /// Writes what `orak show` prints: the facts of the case, its dialogue and its verdict.
    pub fn transcript(&mut self, viewing: &Viewing) -> io::Result<()> {
        for (name, value) in viewing.facts() {
            self.line(&[(FAINT, &format!("{name:<11}")), (PLAIN, &value)])?;
        }
        self.blank()?;
        let game = viewing.game.as_ref().and_then(|game| game.view());
        if let Some((game, dialogue)) = game.zip(viewing.game_dialogue()) {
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
            let (mut result, mut current) =
                (Ok(()), if viewing.process_of(0).is_some() { usize::MAX } else { 0 });
            viewing.for_each_line_with_stderr(|pass, speaker, line| {
                let divider = if std::mem::replace(&mut current, pass) == pass {
                    String::new()
                } else if let Some(process) = viewing.process_of(pass) {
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
        let Some((verdict, message)) = &viewing.ruling else { return Ok(()) };
        self.blank()?;
        self.line(&[
            (verdict_style(*verdict), &self.label(*verdict)),
            (PLAIN, &format!(" ({})", verdict.english())),
        ])?;
        self.lines("  ", message)
    }
}
