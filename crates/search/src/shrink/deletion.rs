//! Passes that make a game shorter.

use std::ops::Range;

use super::lists::{self, Indices, List};
use super::{Advance, DrawShrinker, Halt, changed};
use crate::plan::values_of;
use crate::{Draw, DrawPlan, Int, as_count};

/// A pass gives up on a list after this many attempts in a row, so that a long one that cannot be shortened
/// leaves some of the budget.
const MOST_MISSES: usize = 40;
/// Passes that try every position are for games of at most this many draws.
const SMALL_GAME: usize = 40;
const SHORT_LIST: usize = 16;

impl DrawShrinker<'_> {
    /// Does `step` on each list in turn, finding the lists afresh whenever the game has changed.
    fn for_each_list(&mut self, step: impl Fn(&mut Self, &List) -> Advance) -> Result<(), Halt> {
        let mut lists = lists::find(&self.best);
        let mut index = 0;
        while let Some(list) = lists.get(index) {
            if list.spare(&self.best) > 0 && step(self, list)? {
                lists = lists::find(&self.best);
            }
            index += 1;
        }
        Ok(())
    }

    /// If the first draw counts cases, tries each alone. The last comes first, since most judges stop at a failure.
    pub(super) fn isolate_case(&mut self) -> Result<(), Halt> {
        let Some(count) = self.best.first().filter(|count| !count.is_simplest()).cloned() else {
            return Ok(());
        };
        for case in lists::cases(&self.best).into_iter().rev().take(MOST_MISSES / 2) {
            let one = Draw { value: count.clamp(Int::ONE), ..count.clone() };
            if self.try_draws(&[&[one], &self.best[case]].concat())? {
                break;
            }
        }
        Ok(())
    }

    /// Cuts as much as possible off the end of each list, and then off its start.
    pub(super) fn trim_lists(&mut self) -> Result<(), Halt> {
        for (from_start, indices) in
            [(false, Indices::Keep), (true, Indices::Renumber), (true, Indices::Keep)]
        {
            self.for_each_list(|shrinker, list| {
                let base = shrinker.best.clone();
                shrinker.stretch(&list.spare(&base).into(), |step| {
                    let step = as_count(step).unwrap_or(0);
                    let items = if from_start { 0..step } else { list.length - step..list.length };
                    list.without(&base, items, indices)
                })
            })?;
        }
        Ok(())
    }

    /// Deletes stretches of each list, from halves down to single items.
    pub(super) fn delete_items(&mut self) -> Result<(), Halt> {
        let mut lists = lists::find(&self.best);
        let mut index = 0;
        while let Some(list) = lists.get(index) {
            let mut size = list.length.div_ceil(2);
            let mut misses = 0;
            while size > 0 && misses < MOST_MISSES {
                let mut start = 0;
                while let Some(list) = lists.get(index).filter(|list| start + size <= list.length) {
                    if size > list.spare(&self.best) || misses >= MOST_MISSES {
                        break;
                    }
                    if self.try_deleting(list, start..start + size)? {
                        lists = lists::find(&self.best);
                        misses = 0;
                    } else {
                        // Pairs are tried at every place, for brackets and the like.
                        start += if size == 2 { 1 } else { size };
                        misses += 1;
                    }
                }
                size = if size == 3 { 2 } else { size / 2 };
            }
            index += 1;
        }
        Ok(())
    }

    fn try_deleting(&mut self, list: &List, items: Range<usize>) -> Advance {
        for indices in [Indices::Renumber, Indices::Keep] {
            if self.try_draws(&list.without(&self.best, items.clone(), indices))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Deletes any two items of a short list, for those that belong together: brackets, or a push and its pop.
    pub(super) fn delete_pairs(&mut self) -> Result<(), Halt> {
        self.for_each_list(|shrinker, list| {
            if list.length > SHORT_LIST || list.spare(&shrinker.best) < 2 {
                return Ok(false);
            }
            for first in 0..list.length {
                for second in first + 2..list.length {
                    if shrinker.try_draws(&list.without_both(&shrinker.best, [first, second]))? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    /// Shortens lists whose failure lies in a total, by making the remaining items larger.
    pub(super) fn concentrate_lists(&mut self) -> Result<(), Halt> {
        for end in [|draw: &Draw| draw.high.clone(), |draw: &Draw| draw.low.clone()] {
            self.for_each_list(|shrinker, list| {
                let movable = |&position: &usize| !shrinker.best[position].is_real();
                let positions = list.positions(0..list.length).into_iter().filter(movable);
                let base = changed(&shrinker.best, positions.map(|at| (at, end(&shrinker.best[at]))));
                shrinker.stretch(&list.spare(&base).into(), |step| {
                    list.without(&base, list.length - as_count(step).unwrap_or(0)..list.length, Indices::Keep)
                })
            })?;
        }
        loop {
            let improvements = self.improvements;
            self.for_each_list(Self::merge_an_item)?;
            if self.improvements == improvements {
                return Ok(());
            }
        }
    }

    /// Deletes one item and hands what it held to the others, which keeps their sum.
    fn merge_an_item(&mut self, list: &List) -> Advance {
        for item in (0..list.length).rev().take(MOST_MISSES / 4) {
            let mut merged = self.best.clone();
            let gone = list.positions(item..item + 1);
            let nearest_first = (0..item).rev().chain(item + 1..list.length);
            let others: Vec<usize> =
                nearest_first.take(200).flat_map(|other| list.positions(other..other + 1)).collect();
            for &position in &gone {
                let mut rest = self.best[position].value.clone();
                for &other in
                    others.iter().filter(|&&other| self.best[other].site == self.best[position].site)
                {
                    let total = &merged[other].value + rest;
                    merged[other].value = merged[other].clamp(total.clone());
                    rest = total - &merged[other].value;
                }
            }
            if self.try_draws(&list.without(&merged, item..item + 1, Indices::Keep))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For shapes that [`lists`] does not see: deletes a few draws anywhere, and lowers an early draw by one.
    pub(super) fn delete_anywhere(&mut self) -> Result<(), Halt> {
        for size in [1, 2, 3] {
            let mut start = 1;
            while self.best.len() <= SMALL_GAME && start + size <= self.best.len() {
                if !self.try_deleting_span(start..start + size)? {
                    start += 1;
                }
            }
        }
        Ok(())
    }

    fn try_deleting_span(&mut self, span: Range<usize>) -> Advance {
        let length = Int::from(self.best.len());
        let could_count = |&at: &usize| !self.best[at].is_simplest() && self.best[at].value <= length;
        let counts: Vec<Option<usize>> = (0..span.start.min(3)).filter(could_count).map(Some).collect();
        for count in counts.into_iter().chain([None]) {
            let mut values = values_of(&self.best);
            values.drain(span.clone());
            if let Some(count) = count {
                values[count] = self.best[count].lowered(&Int::ONE);
            }
            if self.try_plan(&DrawPlan::replaying(values))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
