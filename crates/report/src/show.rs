//! A transcript for people.

use std::io;

use orak_model::results::{LineView, Speaker, TranscriptView};

use crate::console::{Console, FAINT, PLAIN, verdict_style};
use crate::excerpt::line_text;
use crate::game_view::GameView;

impl Console<'_> {
    /// Writes what `orak show` prints: the facts of the case, its dialogue and its verdict.
    pub fn transcript(&mut self, view: &TranscriptView) -> io::Result<()> {
        for (name, value) in view.facts() {
            self.line(&[(FAINT, &format!("{name:<11}")), (PLAIN, &value)])?;
        }
        self.blank()?;
        if let Some(game) = view.game.as_ref().and_then(GameView::of) {
            game_lines(view, &game).iter().try_for_each(|line| self.lines("  ", &line_text(line)))?;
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

/// A line for each word of the game, with the contestant's stderr between them.
fn game_lines(view: &TranscriptView, game: &GameView) -> Vec<LineView> {
    let mut words = game.dialogue().lines.into_iter();
    let mut lines = Vec::new();
    view.for_each_line(|_, speaker, line| match speaker {
        Speaker::Judge | Speaker::Contestant => {
            lines.extend(words.by_ref().take(line.split_whitespace().count()))
        }
        _ => lines.push(LineView::new(speaker, line)),
    });
    lines.extend(words);
    lines
}
