//! One failure on the page: its message, its dialogue, its game, its input and both sides' stderr.

use askama::Template;
use orak_model::Verdict;
use orak_model::results::{CaseResult, DialogueView, Evidence, LineView, Outcome, Speaker, Weakness};
use orak_model::text::{printable, shortened};
use serde_json::{Value, json};

use super::budget::{PageBudget, fair_share};
use super::data_attribute;
use crate::game_view::GameView;
use crate::{excerpt, wording};

/// A longer input or stderr starts folded.
const LONGEST_OPEN_TEXT: usize = 12;

/// All that a report holds about one failing case.
pub(super) struct Failure<'a> {
    message: String,
    game: Option<GameView>,
    dialogue: DialogueView,
    evidence: Option<&'a Evidence>,
    /// Why it was rejected. It is empty for a transcript that was accepted.
    fault: &'a str,
}

/// A failure that is cut to its part of the page.
#[derive(Template)]
#[template(path = "failure.html")]
pub(super) struct FittedFailure<'a> {
    failure: Failure<'a>,
    game: Option<String>,
    has_room_for_game: bool,
    /// For the message, the dialogue and each text.
    bytes_per_part: usize,
}

impl<'a> Failure<'a> {
    pub(super) fn of_outcome(outcome: &'a Outcome) -> Self {
        let evidence = outcome.evidence.as_deref();
        let game = outcome.game.as_ref().and_then(GameView::of);
        Self {
            message: wording::message(outcome),
            dialogue: excerpt::dialogue_of(game.as_ref(), evidence),
            game,
            evidence,
            fault: if outcome.verdict == Verdict::Ac { "" } else { outcome.headline() },
        }
    }

    pub(super) fn of_case(case: &'a CaseResult) -> Self {
        let evidence = case.evidence.as_deref();
        let game = evidence.and_then(|evidence| GameView::of(evidence.game.as_ref()?));
        Self {
            message: case.message.to_string(),
            dialogue: excerpt::dialogue_of(game.as_ref(), evidence),
            game,
            evidence,
            fault: case.message.lines().next().unwrap_or(""),
        }
    }

    pub(super) fn of_weakness(found: &'a Weakness) -> Self {
        let evidence = found.evidence.as_deref();
        Self {
            message: found.message.clone(),
            game: None,
            dialogue: evidence.map(Evidence::dialogue).unwrap_or_default(),
            evidence,
            fault: found.headline(),
        }
    }

    /// About how many bytes it takes on the page if nothing is cut.
    pub(super) fn size(&self) -> usize {
        self.sizes_of_parts().iter().sum::<usize>() + self.game_data().map_or(0, |data| data.len())
    }

    /// The parts that can be cut, which a game cannot.
    fn sizes_of_parts(&self) -> Vec<usize> {
        let mut sizes = vec![size_on_page(&self.message), self.dialogue.size(size_on_page)];
        sizes.extend(self.texts().iter().map(|(_, text)| size_on_page(text)));
        sizes
    }

    /// The inputs and both sides' stderr, with their headings.
    fn texts(&self) -> Vec<(String, &'a str)> {
        let Some(evidence) = self.evidence else { return Vec::new() };
        let is_later_pass = |line: &LineView| line.pass > 1 && line.process.is_none();
        let has_passes = evidence.later_pass.is_some() || self.dialogue.lines.iter().any(is_later_pass);
        let mut texts = vec![(if has_passes { "Input of pass 1" } else { "Input" }.into(), &*evidence.input)];
        texts.extend(
            evidence.later_pass.map(|pass| (format!("Input of pass {pass}"), &*evidence.later_input)),
        );
        texts.push(("Your stderr".into(), &evidence.stderr));
        texts.push(("Judge's stderr".into(), &evidence.judge_stderr));
        texts.retain(|(_, text)| !text.is_empty());
        texts
    }

    /// What `viewer.js` reads.
    fn game_data(&self) -> Option<String> {
        let game = self.game.as_ref().filter(|game| !game.steps.is_empty())?;
        Some(data_attribute(&json!({
            "n": game.n,
            "words": game.steps.iter().map(|step| printable(&step.word)).collect::<Vec<_>>().join(" "),
            "losing_step": game.losing_step,
            "winning_move": game.winning_move,
            "unsafe_egg": game.unsafe_egg,
            "ring": game.ring,
            "triple": game.triple,
            "fault": printable(self.fault),
        })))
    }

    /// Whatever does not fit is marked as cut.
    pub(super) fn fitted(self, budget: &PageBudget) -> FittedFailure<'a> {
        let mut bytes = budget.bytes_per_failure;
        let game = self.game_data();
        let game_size = game.as_ref().map_or(0, String::len);
        let has_room_for_game = self.size() <= bytes || game_size <= bytes / 2;
        if has_room_for_game {
            bytes -= game_size;
        }
        let bytes_per_part = fair_share(self.sizes_of_parts(), bytes);
        FittedFailure { failure: self, game, has_room_for_game, bytes_per_part }
    }
}

impl FittedFailure<'_> {
    fn cut(&self, text: &str) -> String {
        let size = size_on_page(text);
        if size <= self.bytes_per_part {
            return text.into();
        }
        shortened(text, text.len() * self.bytes_per_part / size)
    }

    fn rows(&self) -> String {
        data_attribute(
            &dialogue_rows(&self.failure.dialogue.within(self.bytes_per_part, size_on_page)).into(),
        )
    }
}

/// Markup and quotes take several bytes each once they are escaped.
fn size_on_page(text: &str) -> usize {
    text.len() + 5 * text.bytes().filter(|byte| b"&<>'\"\\".contains(byte)).count()
}

fn is_short(text: &str) -> bool {
    text.lines().count() <= LONGEST_OPEN_TEXT && text.len() <= 100 * LONGEST_OPEN_TEXT
}

/// The rows that `dialogue.js` reads.
fn dialogue_rows(dialogue: &DialogueView) -> Vec<Value> {
    let has_passes = dialogue.lines.iter().any(|line| line.pass > 1 || line.process.is_some());
    let mut rows = Vec::new();
    let mut pass = 0;
    for line in &dialogue.lines {
        if line.left_out_before > 0 {
            rows.push(json!(["cut", line.left_out_before.to_string()]));
        }
        if has_passes && line.pass != pass {
            pass = line.pass;
            rows.push(json!(["note", line.part()]));
        }
        let kind = match line.speaker {
            Speaker::Judge => "judge",
            Speaker::Contestant => "you",
            Speaker::JudgeStderr => "judge-stderr",
            _ => "your-stderr",
        };
        let text = printable(&line.text);
        let remark = printable(&line.remark);
        rows.push(match (line.failed, remark.is_empty()) {
            (true, _) => match line.around_failed_word() {
                Some(parts) => json!([kind, parts.map(printable), remark, true]),
                None => json!([kind, text, remark, true]),
            },
            (false, false) => json!([kind, text, remark]),
            (false, true) => json!([kind, text]),
        });
    }
    if dialogue.left_out_after > 0 {
        rows.push(json!(["cut", dialogue.left_out_after.to_string()]));
    }
    if dialogue.is_cut_short {
        rows.push(json!(["note", "the dialogue went on, but was too long to be recorded"]));
    }
    rows
}
