//! What a report shows of a failing stone case.

use orak_games::stones::StoneGame;
use orak_judge::problem::{Clues, Played};
use orak_model::Verdict;
use orak_model::results::{FailedLine, INPUT_BYTES};
use orak_model::text::shortened;
use orak_model::transcript::Side;
use orak_model::words::is_space;

use super::{expand, input_text, review};

pub(super) fn clues(game: StoneGame, played: &Played) -> Clues {
    let mut whole = played.transcript.clone();
    let (Ok((queries, _)), Ok(())) = (review::queries(game, &played.transcript), expand(game, &mut whole))
    else {
        return Clues::default();
    };
    let output = whole.last_pass().dialogue.all_of(Side::Contestant);
    let mut wrong_line = None;
    if played.ruling.verdict == Verdict::Wa {
        let offset = first_wrong_word(game, &queries, &output);
        wrong_line = offset.map(|offset| FailedLine::at_word(offset, "the first wrong answer"));
    }
    // Of a long output, the transcript keeps nothing after the first wrong answer.
    whole.passes[0].dialogue.truncated = whole.passes[0].answers.is_some() && wrong_line.is_some();
    Clues {
        input: shortened(&String::from_utf8_lossy(&input_text(game, &queries)), INPUT_BYTES),
        passes: Some(whole.passes),
        is_batch: true,
        wrong_line,
        suspect_line: None,
    }
}

/// The offset of the first word that is not the answer to its query.
fn first_wrong_word(game: StoneGame, queries: &[u64], output: &[u8]) -> Option<usize> {
    let mut queries = queries.iter();
    let mut offset = 0;
    for word in output.split(|&byte| is_space(byte)) {
        if !word.is_empty() && queries.next().is_none_or(|&n| game.answer(n).as_bytes() != word) {
            return Some(offset);
        }
        offset += word.len() + 1;
    }
    None
}
