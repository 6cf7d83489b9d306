//! One contestant's fresh games, each planned from the games before it.
//!
//! A game learns only from those that are a fixed number of places earlier, and from all of those. So games can
//! be played side by side, and the plans do not depend on how many are, or on which ones the user asked for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use orak_model::sync::locked;

use anyhow::Result;

use crate::records::{Observation, Records};
use crate::search::{GameSearch, Survey, opening_before};
use crate::{DrawPlan, Int};

/// How many games lie between a game and the last that it learns from. More can be played at once, but a
/// record is then improved in fewer steps.
const LAG: usize = 16;
/// For a judge with long games, one of which would otherwise hold up every worker.
const SLOW_LAG: usize = 96;
/// An endless campaign keeps the records of this many of its latest games, and can replay only those.
const REMEMBERED_GAMES: usize = 2000;

/// Plays a game that a later one learns from, and that nobody else has played.
type CatchUp<'a> = dyn FnMut(usize, &DrawPlan) -> Result<Observation> + 'a;

pub struct Campaign {
    search: GameSearch,
    /// The numbers in the contestant's source.
    constants: Vec<Int>,
    is_endless: bool,
    /// The games that have been started, and not yet learned from.
    pending: Mutex<BTreeMap<usize, Slot>>,
    /// The records after each number of games.
    history: Mutex<BTreeMap<usize, Arc<Records>>>,
}

/// Locked while its game is being played.
type Slot = Arc<Mutex<Option<Observation>>>;

impl Campaign {
    pub fn new(survey: Survey, seed: u64, constants: Vec<Int>, is_endless: bool) -> Self {
        let history = Mutex::new(BTreeMap::from([(0, Arc::default())]));
        Self {
            search: GameSearch { survey, seed },
            constants,
            is_endless,
            pending: Mutex::default(),
            history,
        }
    }

    /// Plays game `number`, from 1, and learns from it. `play` is given a game's number and its plan. It is first
    /// called for any earlier games that this one depends on, if nobody has played them.
    pub fn play<Played>(
        &self,
        number: usize,
        mut play: impl FnMut(usize, &DrawPlan) -> Result<(Played, Observation)>,
    ) -> Result<Played> {
        let slot = self.slot(number);
        // A game waits only for earlier ones, so holding this cannot deadlock.
        let mut observed = locked(&slot);
        let plan = self.plan(number, &mut |earlier, plan| Ok(play(earlier, plan)?.1))?;
        let (played, observation) = play(number, &plan)?;
        observed.get_or_insert(observation);
        Ok(played)
    }

    fn slot(&self, number: usize) -> Slot {
        let (learned, records) = self.latest();
        if number <= learned || records.is_final {
            return Slot::default();
        }
        locked(&self.pending).entry(number).or_default().clone()
    }

    fn latest(&self) -> (usize, Arc<Records>) {
        let history = locked(&self.history);
        history.last_key_value().map(|(&games, records)| (games, records.clone())).unwrap_or_default()
    }

    fn plan(&self, number: usize, catch_up: &mut CatchUp<'_>) -> Result<DrawPlan> {
        let search = &self.search;
        let lag = if search.survey.is_slow() { SLOW_LAG } else { LAG };
        // Were nothing ever learned, an endless campaign would keep every observation.
        if !search.learns_in(number) && !self.is_endless {
            return Ok(search.plan(number));
        }
        let records = self.records_after(number.saturating_sub(lag).max(opening_before(number)), catch_up)?;
        if search.learns_in(number)
            && let Some(plan) =
                records.plan(number, &search.survey, &self.constants, &mut search.random(number))
        {
            return Ok(plan);
        }
        Ok(search.plan(number))
    }

    fn records_after(&self, games: usize, catch_up: &mut CatchUp<'_>) -> Result<Arc<Records>> {
        loop {
            let (learned, records) = self.latest();
            if learned >= games {
                return Ok(locked(&self.history).get(&games).cloned().unwrap_or(records));
            }
            if records.is_final {
                return Ok(records);
            }
            let number = learned + 1;
            let slot = self.slot(number);
            let mut observed = locked(&slot);
            if self.latest().0 != learned {
                continue;
            }
            let observation = match observed.take() {
                Some(observation) => observation,
                None => {
                    let plan = self.plan(number, catch_up)?;
                    catch_up(number, &plan)?
                }
            };
            let mut history = locked(&self.history);
            history.insert(number, Arc::new(records.with(number, observation)));
            if self.is_endless && history.len() > REMEMBERED_GAMES {
                history.pop_first();
            }
            locked(&self.pending).remove(&number);
        }
    }
}
