//! A dialogue, or the part of it around the line that failed, as plain text.

use orak_model::Verdict;
use orak_model::results::{DialogueView, Evidence, LineView, Outcome, Speaker};
use orak_model::text::snippet;
use orak_model::transcript::Side;
use unicode_width::UnicodeWidthStr;

use crate::game_view::GameView;

const EXCERPT_LINES: usize = 8;
const LONGEST_LINE: usize = 100;
/// How many characters are shown on each side of a wrong word.
const AROUND_WORD: usize = 30;
const CUT: &str = "...";

/// The dialogue that a failure's message is about.
pub(crate) fn dialogue_of(game: Option<&GameView>, evidence: Option<&Evidence>) -> DialogueView {
    match game {
        Some(game) => game.dialogue(),
        None => evidence.map(Evidence::dialogue).unwrap_or_default(),
    }
}

/// A line with its speaker's marker, and its remark in a column. A wrong word has `^` under it.
pub(crate) fn line_text(line: &LineView) -> String {
    let marker = line.speaker.marker();
    let Some([before, word, after]) = line.around_failed_word() else {
        let said = format!("{marker} {}", snippet(&line.text, LONGEST_LINE));
        return format!("{said:<9} {}", line.remark).trim_end().into();
    };
    let start = before.char_indices().rev().nth(AROUND_WORD - 1).map_or(0, |(start, _)| start);
    let cut = if start > 0 { "…" } else { "" };
    let lead = format!("{marker} {cut}{}", snippet(&before[start..], LONGEST_LINE));
    let word = snippet(word, AROUND_WORD);
    let said = format!("{lead}{word}{}", snippet(after, AROUND_WORD));
    format!("{said:<9} {}\n{}{}", line.remark, " ".repeat(lead.width()), "^".repeat(word.width()))
}

/// The start of the input that got a wrong answer, unless the judge's own lines show it.
pub(crate) fn input_paragraph(outcome: &Outcome) -> Option<String> {
    if outcome.verdict != Verdict::Wa {
        return None;
    }
    input_of(outcome.evidence.as_ref()?)
}

/// The same for any verdict.
pub(crate) fn input_of(evidence: &Evidence) -> Option<String> {
    let has_judge_spoken = evidence.dialogue().lines.iter().any(|line| line.speaker == Speaker::Judge);
    let (heading, input) = match evidence.later_pass {
        Some(pass) => (format!("the input of pass {pass}:"), &evidence.later_input),
        None => ("the test's input:".into(), &evidence.input),
    };
    if has_judge_spoken || input.trim().is_empty() {
        return None;
    }
    let mut input = input.lines();
    let mut lines = vec![heading];
    lines.extend(input.by_ref().take(EXCERPT_LINES).map(|line| format!("| {}", snippet(line, LONGEST_LINE))));
    lines.extend(input.next().map(|_| CUT.into()));
    Some(lines.join("\n  "))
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
        lines.extend(line_text(line).lines().map(String::from));
    }
    if goes_on {
        lines.push(CUT.into());
    }
    Some(lines.join("\n  "))
}
