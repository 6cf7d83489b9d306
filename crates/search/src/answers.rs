//! The sorts of answer that a contestant has given, and games that led to the rare ones.
//!
//! Most random games of a problem end alike, in `NO` or in a huge number. One that does not has reached a special
//! case, and the faults in that case lie near it.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use crate::Observation;

/// A sort is rare if at most one game in this many has it.
const RARITY: usize = 4;
/// Keeps a sort that has only just come up from taking all the tries.
const HEAD_START: usize = 8;

/// What matters of one word that the contestant printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AnswerSort {
    /// By its first byte.
    Text(u8),
    Negative,
    /// 0, 1, and then up to 2, 4, 8 and more bits.
    Number(u8),
}

impl AnswerSort {
    /// `number` is the word's value, if it has one.
    pub(crate) fn of(word: &[u8], number: Option<f64>) -> Self {
        const STARTS: [f64; 7] = [1.0, 2.0, 4.0, 16.0, 256.0, 65_536.0, 4_294_967_296.0];
        match number {
            None => Self::Text(word.first().copied().unwrap_or_default()),
            Some(number) if number < 0.0 => Self::Negative,
            Some(number) => Self::Number(STARTS.partition_point(|&start| start <= number) as u8),
        }
    }
}

#[derive(Clone)]
struct Examples {
    count: usize,
    /// Each variation of the latest may be further from the special case, so the first is kept too.
    first: Arc<Observation>,
    latest: Arc<Observation>,
}

#[derive(Clone, Default)]
pub(crate) struct Answers {
    games: usize,
    by_sort: BTreeMap<AnswerSort, Examples>,
}

impl Answers {
    pub(crate) fn add(&mut self, game: &Arc<Observation>) {
        self.games += 1;
        for &sort in &game.answers {
            let new = || Examples { count: 0, first: game.clone(), latest: game.clone() };
            let examples = self.by_sort.entry(sort).or_insert_with(new);
            examples.count += 1;
            examples.latest = game.clone();
        }
    }

    /// The rarer its answer, the likelier a game is.
    pub(crate) fn pick_rare(&self, random: &mut Rng) -> Option<&Arc<Observation>> {
        let rare = self.by_sort.values().filter(|examples| RARITY * examples.count <= self.games);
        let weighted = rare.map(|examples| (1.0 / (examples.count + HEAD_START) as f64, examples));
        let examples = crate::search::pick_weighted(weighted.collect(), random)?;
        Some(if random.usize(..4) == 0 { &examples.first } else { &examples.latest })
    }
}
