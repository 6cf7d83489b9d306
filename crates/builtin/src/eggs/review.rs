//! Referees a recorded game again.

use anyhow::{Result, bail};
use orak_games::eggs::Move;
use orak_judge::problem::Played;
use orak_model::Limits;
use orak_model::text::snippet;
use orak_model::transcript::{Damage, Side, Transcript};
use orak_model::words::is_space;

use super::table::Table;

pub(crate) fn review(transcript: Transcript, limits: Limits) -> Result<Played> {
    let Ok([pass]) = <[_; 1]>::try_from(transcript.passes) else {
        bail!(Damage::at(0, "28697 is played in a single pass"))
    };
    let last_heard = pass
        .dialogue
        .speeches()
        .enumerate()
        .filter(|(_, speech)| speech.side == Side::Contestant)
        .map(|(index, _)| index)
        .last();
    let mut table = None::<Table>;
    let mut line = 0;
    for (index, speech) in pass.dialogue.speeches().enumerate() {
        line = speech.line;
        if speech.side == Side::Judge {
            for word in speech.bytes.split(|&byte| is_space(byte)).filter(|word| !word.is_empty()) {
                take_her_word(&mut table, &snippet(word, 40)).map_err(|cause| Damage::at(line, cause))?;
            }
            continue;
        }
        let Some(table) = &mut table else {
            bail!(Damage::at(line, "the judge must send n before the contestant speaks"))
        };
        table.hear(speech.bytes);
        if Some(index) == last_heard && pass.end.is_clean(limits) {
            table.hear_clean_exit();
        }
    }
    let Some(table) = table else { bail!(Damage::at(line, "the judge never sends n")) };
    if table.awaits_jooyoung() {
        bail!(Damage::at(line, "the dialogue is cut off: it is Jooyoung's turn"));
    }
    Ok(table.into_played(transcript.header, pass, limits))
}

fn take_her_word(table: &mut Option<Table>, word: &str) -> Result<(), String> {
    let Some(table) = table else {
        let n = word.parse().map_err(|_| format!("the judge must open with n, not `{word}`"))?;
        *table = Some(Table::new(n).map_err(|error| error.to_string())?);
        return Ok(());
    };
    if table.is_decided() {
        // Another judge may have played on where ours stops.
        return Ok(());
    }
    if !table.awaits_jooyoung() {
        let when = if table.is_won() { "after the game has ended" } else { "on the contestant's turn" };
        return Err(format!("Jooyoung says `{word}` {when}"));
    }
    let play = Move::parse(word)
        .ok_or_else(|| format!("Jooyoung says `{word}`, which is neither a basket nor `orakGo`"))?;
    table.jooyoung_plays(play).map_err(|rule| format!("Jooyoung's move is illegal: {rule}"))
}
