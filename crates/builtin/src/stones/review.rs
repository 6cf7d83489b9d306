//! Judges a recorded stone case again.

use anyhow::{Result, bail};
use orak_files::sha256;
use orak_games::stones::{Generator, StoneGame};
use orak_judge::problem::Played;
use orak_model::Limits;
use orak_model::transcript::{Damage, Dialogue, Side, Speech, StoredInput, Transcript};

use super::answers::{Answers, answer_text};
use super::input_text;

/// The recorded input, made again if the transcript only names it.
pub(super) fn queries(game: StoneGame, transcript: &Transcript) -> Result<(Vec<u64>, Option<Generator>)> {
    let [pass] = &transcript.passes[..] else {
        bail!(Damage::at(0, "this problem is judged in a single pass"))
    };
    if let Some(StoredInput { generator: Some(id), sha256: digest }) = &transcript.header.input {
        let Some(generator) = game.generator(id) else {
            bail!(Damage::at(1, format!("this orak has no generator `{id}`; a newer one may")))
        };
        let queries = generator.queries(transcript.header.seed);
        if sha256(&input_text(game, &queries)) != *digest {
            bail!(Damage::at(
                1,
                format!("the generator `{id}` does not give the input whose hash is recorded")
            ));
        }
        return Ok((queries, Some(generator)));
    }
    match game.parse_input(&String::from_utf8_lossy(&pass.dialogue.all_of(Side::Judge))) {
        Ok(queries) => Ok((queries, None)),
        Err(error) => {
            let mut lines_left = error.line;
            let holds_it = |speech: &Speech<'_>| {
                lines_left =
                    lines_left.saturating_sub(speech.bytes.iter().filter(|&&byte| byte == b'\n').count());
                lines_left == 0
            };
            let line = pass
                .dialogue
                .speeches()
                .filter(|speech| speech.side == Side::Judge)
                .find(holds_it)
                .map_or(0, |speech| speech.line);
            bail!(Damage::at(line, format!("the judge's input is not valid: {}", error.cause)))
        }
    }
}

/// The recorded output, made again up to the first wrong word if the transcript only sums it up.
fn output(game: StoneGame, queries: &[u64], transcript: &Transcript) -> Result<Vec<u8>> {
    let pass = transcript.last_pass();
    let Some(stored) = &pass.answers else { return Ok(pass.dialogue.all_of(Side::Contestant)) };
    let mut text = answer_text(game, &queries[..stored.agreed.min(queries.len())]);
    if sha256(&text) != stored.sha256 {
        bail!(Damage::at(stored.line, "the hash of the recorded answers is not that of the right ones"));
    }
    text.extend(stored.next_answer.iter().flat_map(|word| word.bytes().chain([b'\n'])));
    Ok(text)
}

pub(crate) fn review(game: StoneGame, transcript: Transcript, limits: Limits) -> Result<Played> {
    let (queries, _) = queries(game, &transcript)?;
    let answers = Answers::compare(game, &queries, &output(game, &queries, &transcript)?[..])?;
    let ruling = answers.rule(game, &queries, &transcript.last_pass().end, limits);
    let played = Played::new(ruling, transcript.header, transcript.passes);
    Ok(Played { n: answers.failing_query(&queries), ..played })
}

/// Puts the whole input and output in place of their summaries.
pub fn expand(game: StoneGame, transcript: &mut Transcript) -> Result<()> {
    let (queries, _) = queries(game, transcript)?;
    let mut dialogue = Dialogue::default();
    for (side, bytes) in
        [(Side::Judge, input_text(game, &queries)), (Side::Contestant, output(game, &queries, transcript)?)]
    {
        dialogue.push(Speech { side, bytes: &bytes, micros: 0, line: 0 });
    }
    transcript.passes[0].dialogue = dialogue;
    Ok(())
}
