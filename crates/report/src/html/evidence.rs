//! One failure on the page: its message, its dialogue, its game, its input and both sides' stderr.

use std::io::{self, Write};

use orak_judge::{
    CaseResult, DialogueView, Evidence, GameView, Outcome, Speaker, Verdict, printable, shortened,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::budget::fair_share;
use super::{data_attribute, escaped};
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

/// What `viewer.js` reads.
#[derive(Serialize)]
struct GameData<'a> {
    n: usize,
    words: String,
    losing_step: Option<usize>,
    winning_move: Option<&'a str>,
    unsafe_egg: Option<usize>,
    ring: Option<&'a [usize]>,
    triple: Option<[usize; 3]>,
    fault: String,
}

impl<'a> Failure<'a> {
    pub(super) fn of_outcome(outcome: &'a Outcome) -> Self {
        Self {
            message: wording::message(outcome),
            game: outcome.game.as_ref().and_then(|game| game.view()),
            dialogue: excerpt::dialogue_of(outcome),
            evidence: outcome.evidence.as_deref(),
            fault: if outcome.verdict == Verdict::Ac { "" } else { outcome.headline() },
        }
    }

    pub(super) fn of_case(case: &'a CaseResult) -> Self {
        let evidence = case.evidence.as_deref();
        let game = evidence.and_then(|evidence| evidence.game.as_ref()?.view());
        let dialogue = match &game {
            Some(game) => game.dialogue(),
            None => evidence.map(Evidence::dialogue).unwrap_or_default(),
        };
        Self {
            message: case.message.to_string(),
            game,
            dialogue,
            evidence,
            fault: case.message.lines().next().unwrap_or(""),
        }
    }

    /// About how many bytes it takes on the page if nothing is cut.
    pub(super) fn size(&self) -> usize {
        self.sizes_of_parts().iter().sum::<usize>() + self.game_data().map_or(0, |data| data.len())
    }

    /// The parts that can be cut, which a game cannot.
    fn sizes_of_parts(&self) -> Vec<usize> {
        let mut sizes = vec![size_on_page(&self.message), self.dialogue.size(size_on_page)];
        sizes.extend(self.texts().map(|(_, text)| size_on_page(text)));
        sizes
    }

    /// The input and both sides' stderr, with their headings.
    fn texts(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let texts = self.evidence.map(|evidence| {
            [
                ("Input", &*evidence.input),
                ("Your stderr", &evidence.stderr),
                ("Judge's stderr", &evidence.judge_stderr),
            ]
        });
        texts.into_iter().flatten().filter(|(_, text)| !text.is_empty())
    }

    fn game_data(&self) -> Option<String> {
        let game = self.game.as_ref().filter(|game| !game.steps.is_empty())?;
        let data = GameData {
            n: game.n,
            words: game.steps.iter().map(|step| printable(&step.word)).collect::<Vec<_>>().join(" "),
            losing_step: game.losing_step,
            winning_move: game.winning_move.as_deref(),
            unsafe_egg: game.unsafe_egg,
            ring: game.ring.as_deref(),
            triple: game.triple,
            fault: printable(self.fault),
        };
        data_attribute(&data).ok()
    }

    /// Writes it in about `budget` bytes. Whatever does not fit is marked as cut.
    pub(super) fn write(&self, budget: usize, out: &mut dyn Write) -> io::Result<()> {
        let game = self.game_data();
        let game_size = game.as_ref().map_or(0, String::len);
        let has_room_for_game = self.size() <= budget || game_size <= budget / 2;
        let share =
            fair_share(self.sizes_of_parts(), if has_room_for_game { budget - game_size } else { budget });
        writeln!(out, "<pre>{}</pre>", escaped_within(&self.message, share))?;
        write!(out, r#"<div class="evidence">"#)?;
        match game {
            Some(data) if has_room_for_game => write!(out, r#"<div class="viewer" data-game={data}></div>"#)?,
            Some(_) => write!(
                out,
                r#"<div class="cut">This game is too large to draw in a report of this size. The <code>replay</code> command draws it if you add <code>--html FILE</code>.</div>"#
            )?,
            None => {}
        }
        if !self.dialogue.lines.is_empty() {
            let rows = data_attribute(&dialogue_rows(&self.dialogue.within(share, size_on_page)))?;
            let judge = if self.game.is_some() { "Jooyoung" } else { "Judge" };
            let excerpt = escaped(&excerpt::paragraph(&self.dialogue).unwrap_or_default());
            write!(out, r#"<div class="dialogue" tabindex="0" data-judge="{judge}" data-rows={rows}>"#)?;
            write!(out, "<noscript><pre>{excerpt}</pre></noscript></div>")?;
        }
        writeln!(out, "</div>")?;
        self.texts().try_for_each(|(heading, text)| write_text(heading, text, share, out))
    }
}

/// Markup and quotes take several bytes each once they are escaped.
fn size_on_page(text: &str) -> usize {
    text.len() + 5 * text.bytes().filter(|byte| b"&<>'\"\\".contains(byte)).count()
}

fn escaped_within(text: &str, budget: usize) -> String {
    let size = size_on_page(text);
    escaped(&shortened(text, if size <= budget { text.len() } else { text.len() * budget / size }))
}

fn write_text(heading: &str, text: &str, budget: usize, out: &mut dyn Write) -> io::Result<()> {
    let is_short = text.lines().count() <= LONGEST_OPEN_TEXT && text.len() <= 100 * LONGEST_OPEN_TEXT;
    let open = if is_short { " open" } else { "" };
    // The parser drops a newline that follows the tag, so the text's own first one stays.
    writeln!(
        out,
        "<details{open}><summary>{heading}</summary><pre>\n{}</pre></details>",
        escaped_within(text.trim_end(), budget)
    )
}

/// The rows that `dialogue.js` reads.
fn dialogue_rows(dialogue: &DialogueView) -> Vec<Value> {
    let has_passes = dialogue.lines.iter().any(|line| line.pass > 1 || line.process.is_some());
    let (mut rows, mut pass) = (Vec::new(), 0);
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
        let (text, remark) = (printable(&line.text), printable(&line.remark));
        rows.push(match (line.failed, remark.is_empty()) {
            (true, _) => json!([kind, text, remark, true]),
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
