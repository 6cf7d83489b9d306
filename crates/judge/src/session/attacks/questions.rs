//! One question too many. No format states the limit, so a question is repeated until the judge objects.

use anyhow::Result;
use orak_exec::Worker;
use orak_model::transcript::Side;

use super::change::{Change, Doubt, Edit};
use super::hearing::{Hearing, Listener, Reaction};
use super::specimens::Specimen;
use super::speech::{Place, lines_of};

/// No limit is believed to be this many times what a right solution needs, if it is above [`FEWEST_REPEATS`].
const FAR_BEYOND: usize = 20;
const FEWEST_REPEATS: usize = 2000;
const MOST_REPEATED_BYTES: usize = 256 << 10;

/// The first line that the judge answers, if the dialogue then goes on.
fn first_question(specimen: &Specimen) -> Option<Place> {
    specimen.said.parts.iter().enumerate().find_map(|(index, part)| {
        let is_question = |&line: &usize| part.replies_to(line) > 0 && !part.lines[line].is_blank();
        let line = (0..part.last_said()?).find(is_question)?;
        // A question of several lines cannot be repeated by its last one.
        (line == 0 || part.replies_to(line - 1) > 0).then_some(Place { part: index, line })
    })
}

fn repeating(specimen: usize, place: Place, times: usize) -> Change {
    Change { specimen, place, edit: Edit::Repeat(times), doubt: None }
}

/// Far more questions than any right solution asks, in the first specimen that has a question.
pub(super) fn flood(specimens: &[Specimen], most_exchanges: usize) -> Option<Change> {
    let (index, place) =
        specimens.iter().enumerate().find_map(|(index, own)| Some((index, first_question(own)?)))?;
    let wanted = (FAR_BEYOND * most_exchanges).max(FEWEST_REPEATS);
    let times = wanted.min(MOST_REPEATED_BYTES / specimens[index].said.line(place).bytes.len());
    let doubt = (times == wanted).then_some(Doubt::EndlessQuestions);
    (times > 0).then(|| Change { doubt, ..repeating(index, place, times) })
}

/// Asks as many questions as the judge answered of a flood, or one more, and never gives the answer. A judge
/// whose loop over the questions simply ends accepts that.
pub(super) fn using_up_questions(flooded: &Hearing<'_>) -> Option<[Change; 2]> {
    let Edit::Repeat(offered) = flooded.change.edit else { return None };
    let place = flooded.change.place;
    let part = &flooded.specimen.said.parts[place.part];
    let passes = &flooded.played.transcript.passes;
    let heard =
        passes.iter().find(|pass| pass.process == Some(place.part as u32)).or(passes.get(place.part))?;
    let replies = lines_of(&heard.dialogue.all_of(Side::Judge)).count();
    let times = replies.checked_sub(part.lines[place.line].after_replies)? / part.replies_to(place.line);
    // No more lines than the right solution's may well be another way to win.
    let is_telling = times < offered && place.line + times >= part.lines.len();
    let only = |times| Change {
        edit: Edit::OnlyRepeat(times),
        doubt: Some(Doubt::Incomplete),
        ..flooded.change.clone()
    };
    is_telling.then(|| [only(times), only(times + 1)])
}

/// Whether the judge answered each repeat. It may also have accepted at once, and never read them.
pub(super) fn were_all_answered(hearing: &Hearing<'_>) -> bool {
    let Edit::Repeat(times) = hearing.change.edit else { return true };
    let replies = hearing.played.transcript.passes.iter().map(|pass| pass.dialogue.all_of(Side::Judge));
    replies.map(|said| lines_of(&said).count()).sum::<usize>() >= times
}

impl Listener<'_> {
    /// The hearing with the fewest repeats, up to `most`, for which `holds`. That is taken to hold for any more.
    pub(super) fn fewest_repeats<'s>(
        &self,
        specimen: &'s Specimen,
        most: usize,
        holds: impl Fn(&Hearing<'_>) -> bool,
        worker: &mut Worker,
    ) -> Result<Option<Hearing<'s>>> {
        let Some(place) = first_question(specimen) else { return Ok(None) };
        let mut too_few: usize = 0;
        let mut enough: Option<(usize, Hearing<'s>)> = None;
        loop {
            let times = match &enough {
                Some((times, _)) => too_few.midpoint(*times),
                None => (4 * too_few).clamp(1, most.max(1)),
            };
            if times == too_few {
                return Ok(enough.map(|(_, hearing)| hearing));
            }
            match self.hear(specimen, &repeating(0, place, times), worker)? {
                Some(hearing) if holds(&hearing) => enough = Some((times, hearing)),
                Some(hearing) if hearing.reaction != Reaction::Hangs => too_few = times,
                _ => return Ok(None),
            }
        }
    }

    /// How many more questions the judge allows. `None` if there is no telling.
    pub(super) fn spare_questions(&self, specimen: &Specimen, worker: &mut Worker) -> Result<Option<usize>> {
        let Some(place) = first_question(specimen) else { return Ok(None) };
        let most = FEWEST_REPEATS.min(MOST_REPEATED_BYTES / specimen.said.line(place).bytes.len());
        let unchanged = self.feed(specimen, &specimen.said, worker)?;
        if !unchanged.is_some_and(|played| specimen.is_equalled_by(&played)) {
            return Ok(None);
        }
        let refused = self.fewest_repeats(specimen, most, |own| own.reaction != Reaction::Accepts, worker)?;
        Ok(match refused.map(|hearing| hearing.change.edit) {
            Some(Edit::Repeat(times)) => Some(times - 1),
            _ => None,
        })
    }
}
