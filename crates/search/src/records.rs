//! The games that came nearest to breaking a contestant, and which of them to vary next.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use crate::answers::{AnswerSort, Answers};
use crate::search::{Survey, pick_weighted};
use crate::vary::Variation;
use crate::{DrawLog, DrawPlan, Int};

/// How many of the latest blind games are kept, for crafted games to start from.
const TEMPLATES: usize = 8;
/// A game that takes more work than this is varied less often, in proportion. A draw is one unit.
const CHEAP_WORK: f64 = 4000.0;
const WORK_OF_A_LINE: usize = 4;
const BYTES_IN_A_UNIT: usize = 16;
/// Even the slowest game, once it is picked, is varied with this probability.
const LEAST_SHARE: f64 = 0.1;
/// Most crafted inputs do their harm only at the largest size.
const LEAST_CRAFTED_SHARE: f64 = 0.5;
/// A record that has stood for this many games gets half as many tries.
const PATIENCE: f64 = 150.0;
/// A limit often grows with the size, so the games up to this size have records of their own.
const SMALL_SIZE: usize = 20;

/// What the search may know of a game.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub log: DrawLog,
    pub is_lost: bool,
    /// The lines that the contestant sent.
    lines: usize,
    words: usize,
    largest_number: f64,
    pub(crate) answers: BTreeSet<AnswerSort>,
    /// What both sides sent.
    bytes: usize,
    /// These differ from run to run, so only a run that need not repeat may give them.
    pub cpu_ms: Option<f64>,
    pub memory_kib: Option<u64>,
}

impl Observation {
    pub fn new(log: DrawLog) -> Self {
        Self { log, ..Self::default() }
    }

    /// Takes in one process's dialogue.
    pub fn hear(&mut self, contestants_output: &[u8], judges_bytes: usize) {
        self.bytes += contestants_output.len() + judges_bytes;
        self.lines += contestants_output.iter().filter(|&&byte| byte == b'\n').count();
        for word in contestants_output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            self.words += 1;
            let number = std::str::from_utf8(word).ok().and_then(|word| word.parse::<f64>().ok());
            // The word `INF` would set a record that no game can beat.
            let finite = number.filter(|number| number.is_finite());
            self.largest_number = self.largest_number.max(finite.map_or(0.0, f64::abs));
            self.answers.insert(AnswerSort::of(word, number));
        }
    }

    /// The probability that it is varied once it is picked.
    fn affordability(&self) -> f64 {
        let work = self.log.draw_count + WORK_OF_A_LINE * self.lines + self.bytes / BYTES_IN_A_UNIT;
        (CHEAP_WORK / work.max(1) as f64).min(1.0)
    }

    fn is_small(&self) -> bool {
        let first = self.log.first_draws(1).unwrap_or_default();
        self.log.size(&first).is_some_and(|size| (Int::ZERO..=Int::from(SMALL_SIZE)).contains(size))
    }
}

/// Something that the search tries to make larger.
struct Measure {
    /// Its share of the tries.
    weight: f64,
    of: fn(&Observation) -> Option<f64>,
}

const MEASURES: [Measure; 8] = [
    Measure { weight: 4.0, of: |game| game.log.target },
    Measure { weight: 3.0, of: |game| game.log.score.map(|score| -score) },
    Measure { weight: 2.0, of: |game| game.log.near.as_ref().map(|near| near.used / near.limit) },
    Measure { weight: 1.0, of: |game| Some(game.lines as f64) },
    Measure { weight: 0.2, of: |game| Some(game.words as f64) },
    Measure { weight: 0.4, of: |game| Some(game.largest_number) },
    Measure { weight: 1.0, of: |game| game.cpu_ms },
    Measure { weight: 0.3, of: |game| game.memory_kib.map(|kib| kib as f64) },
];
const WEIGHT_OF_SMALL: f64 = 0.15;

#[derive(Clone)]
struct Record {
    value: f64,
    game: Arc<Observation>,
    /// The game that held the last lower record.
    beaten: Option<Arc<Observation>>,
    /// The number of the game that first reached this value.
    set_in: usize,
    /// Whether any game has had another value.
    varies: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Records {
    /// For each measure.
    overall: [Option<Record>; MEASURES.len()],
    among_small: [Option<Record>; MEASURES.len()],
    /// The game with the most draws.
    longest: Option<Arc<Observation>>,
    templates: Vec<Arc<Observation>>,
    answers: Answers,
    /// A game has been lost, so there is no more to look for.
    pub(crate) is_final: bool,
}

impl Records {
    /// The records after one more game.
    pub(crate) fn with(&self, number: usize, game: Observation) -> Self {
        let mut records = Self { is_final: game.is_lost, ..self.clone() };
        if game.is_lost || !game.log.has_choices {
            return records;
        }
        let is_small = game.is_small();
        let game = Arc::new(game);
        for (place, measure) in MEASURES.iter().enumerate() {
            let Some(value) = (measure.of)(&game) else { continue };
            challenge(&mut records.overall[place], value, number, &game);
            if is_small {
                challenge(&mut records.among_small[place], value, number, &game);
            }
        }
        if records.longest.as_ref().is_none_or(|longest| game.log.draw_count > longest.log.draw_count) {
            records.longest = Some(game.clone());
        }
        if game.affordability() < 1.0 {
            return records;
        }
        records.answers.add(&game);
        if !crate::search::may_learn_in(number) {
            records.templates.insert(0, game);
            records.templates.truncate(TEMPLATES);
        }
        records
    }

    /// A variation of some earlier game. `None` if a blind game is the better use of the time.
    pub(crate) fn plan(
        &self,
        number: usize,
        survey: &Survey,
        constants: &[Int],
        random: &mut Rng,
    ) -> Option<DrawPlan> {
        let record = self.pick_record(number, random);
        if record.is_none()
            && random.usize(..5) < 2
            && let Some(parent) = self.answers.pick_rare(random)
        {
            let mut variation = Variation::new(parent.log.chosen_draws().ok()?, survey, constants, random)?;
            variation.disturb(number);
            return Some(variation.into_plan());
        }
        let parent = match record {
            Some(record) => &record.game,
            None if random.usize(..3) == 0 || self.templates.is_empty() => self.longest.as_ref()?,
            None => random.choice(&self.templates)?,
        };
        let share =
            parent.affordability().max(if record.is_some() { LEAST_SHARE } else { LEAST_CRAFTED_SHARE });
        if random.f64() > share {
            return None;
        }
        let mut variation = Variation::new(parent.log.chosen_draws().ok()?, survey, constants, random)?;
        if let Some(record) = record {
            let beaten = record.beaten.as_ref().and_then(|beaten| beaten.log.chosen_draws().ok());
            variation.mutate(&beaten.unwrap_or_default());
        } else {
            variation.craft(number);
        }
        Some(variation.into_plan())
    }

    /// Records that still rise get most of the tries. What is left over goes to crafted games.
    fn pick_record(&self, number: usize, random: &mut Rng) -> Option<&Record> {
        const WEIGHT_OF_CRAFTING: f64 = 1.3;
        let mut candidates = Vec::new();
        for (records, share) in [(&self.overall, 1.0), (&self.among_small, WEIGHT_OF_SMALL)] {
            for (record, measure) in records.iter().zip(&MEASURES) {
                if let Some(record) = record.as_ref().filter(|record| record.varies) {
                    let age = number.saturating_sub(record.set_in) as f64;
                    candidates.push((share * measure.weight / (1.0 + age / PATIENCE), Some(record)));
                }
            }
        }
        let total: f64 = candidates.iter().map(|(weight, _)| weight).sum();
        candidates.push((WEIGHT_OF_CRAFTING.max(total / 4.0), None));
        pick_weighted(candidates, random)?
    }
}

/// A tie takes the record too, so that the search can cross a plateau.
fn challenge(record: &mut Option<Record>, value: f64, number: usize, game: &Arc<Observation>) {
    let Some(record) = record else {
        *record = Some(Record { value, game: game.clone(), beaten: None, set_in: number, varies: false });
        return;
    };
    record.varies |= value != record.value;
    if value > record.value {
        record.beaten = Some(record.game.clone());
        record.value = value;
        record.set_in = number;
    }
    if value == record.value {
        record.game = game.clone();
    }
}
