//! A game as a package's test. `python/orak_host/draws.py` reads it.

use std::collections::BTreeMap;

use orak_files::sha256;
use orak_search::{Draw, DrawPlan, Int};

const KINDS: [&str; 2] = ["chosen", "chance"];

/// The draws of each of the [`KINDS`].
#[derive(Clone, Default)]
pub(super) struct TestDraws([Vec<Draw>; 2]);

/// For each kind of draw that a judge makes in mid-game, the ends of all its ranges.
pub(super) type LaterRanges = BTreeMap<&'static str, [Int; 2]>;

impl TestDraws {
    pub(super) fn new(draws: Vec<Draw>) -> Self {
        let (chance, chosen) = draws.into_iter().partition(|draw| draw.is_chance);
        Self([chosen, chance])
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for (kind, draws) in KINDS.into_iter().zip(&self.0) {
            if kind == KINDS[0] || !draws.is_empty() {
                text += kind;
                text.extend(draws.iter().map(|draw| format!(" {}", draw.value)));
                text += "\n";
            }
        }
        text
    }

    /// The seed of any draws that a game makes beyond these.
    pub(super) fn seed(&self) -> u64 {
        u64::from_str_radix(&sha256(self.text().as_bytes())[..15], 16).unwrap_or_default()
    }

    pub(super) fn plan(&self) -> DrawPlan {
        let values = self.0.iter().flatten().map(|draw| (draw.value.clone(), draw.is_chance));
        DrawPlan::replaying_apart(values).with_luck(self.seed()).then_uniform()
    }

    /// `opening` is what the judge draws for a solution that says nothing. A game that was cut short lacks some of it.
    pub(super) fn complete(&mut self, opening: Self, later: &mut LaterRanges) {
        for ((kind, own), opening) in KINDS.into_iter().zip(&mut self.0).zip(opening.0) {
            for Draw { low, high, .. } in own.iter().skip(opening.len()) {
                let [least, most] = later.entry(kind).or_insert_with(|| [low.clone(), high.clone()]);
                *least = low.min(least).clone();
                *most = high.max(most).clone();
            }
            if opening.len() > own.len() {
                *own = opening;
            }
        }
    }
}
