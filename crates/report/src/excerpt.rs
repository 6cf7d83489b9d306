//! A dialogue, or the part of it around the line that failed, as plain text.

use orak_judge::{DialogueView, LineView, Outcome, Side, Speaker, snippet};

const EXCERPT_LINES: usize = 8;
const LONGEST_LINE: usize = 100;
const CUT: &str = "...";

/// The dialogue that an outcome's message is about.
pub(crate) fn dialogue_of(outcome: &Outcome) -> DialogueView {
    match outcome.game.as_ref().and_then(|game| game.view()) {
        Some(game) => game.dialogue(),
        None => outcome.evidence.as_ref().map(|evidence| evidence.dialogue()).unwrap_or_default(),
    }
}

/// A line with its speaker's marker, and its remark in a column.
pub(crate) fn line_text(line: &LineView) -> String {
    let said = format!("{} {}", line.speaker.marker(), snippet(&line.text, LONGEST_LINE));
    format!("{said:<9} {}", line.remark).trim_end().into()
}

/// A heading and a few lines, among them the one that failed. `None` if nothing was said.
pub(crate) fn paragraph(dialogue: &DialogueView) -> Option<String> {
    // The message quotes stderr, and a traceback would crowd out the exchanges.
    let mut dialogue = dialogue.clone();
    dialogue.lines.retain(|line| matches!(line.speaker, Speaker::Judge | Speaker::Contestant));
    let excerpt = dialogue.excerpt(EXCERPT_LINES);
    let first = excerpt.lines.first()?;
    // Every process gets a heading, and the first pass none.
    let mut pass = if first.process.is_some() { 0 } else { first.pass };
    let goes_on = excerpt.left_out_after > 0 || excerpt.is_cut_short;
    let what = if goes_on { "exchanges" } else { "last exchanges" };
    let mut lines =
        vec![format!("{what} ({} judge, {} contestant):", Side::Judge.marker(), Side::Contestant.marker())];
    for line in &excerpt.lines {
        if line.left_out_before > 0 {
            lines.push(CUT.into());
        }
        if line.pass != pass {
            pass = line.pass;
            lines.push(format!("--- {}", line.part()));
        }
        lines.push(line_text(line));
    }
    if goes_on {
        lines.push(CUT.into());
    }
    Some(lines.join("\n  "))
}
