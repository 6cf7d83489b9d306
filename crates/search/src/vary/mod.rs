//! Makes a new game out of an earlier one, whose draws tell the lengths and the ranges of its lists.
//!
//! A *mutation* is a small change to a game that set a record. A *crafted* game has one of the inputs with which
//! people break contest solutions.

mod coincidences;
mod graphs;
mod numbers;
mod shapes;

use std::collections::HashMap;

use dashu_int::ops::{BitTest, UnsignedAbs};
use fastrand::Rng;

pub use self::numbers::constants_in;
use crate::search::{Survey, below, pick, uniform, with_habits};
use crate::{Draw, DrawKind, DrawPlan, Int};

/// The positions of some draws of one site.
type List = Vec<usize>;

/// How long a site keeps to a habit once its given values have run out.
const PATIENCE: usize = 200;
/// A game with more draws is played too seldom to be spent on anything but a worst case.
const MANY_DRAWS: usize = 1000;

pub(crate) struct Variation<'a> {
    draws: Vec<Draw>,
    /// Each site's lists. There are several where the game has several cases.
    sites: Vec<Vec<List>>,
    /// Whether the first draw must stay, since a larger one could make the game slow.
    keeps_size: bool,
    constants: &'a [Int],
    random: &'a mut Rng,
}

impl<'a> Variation<'a> {
    /// `None` if there are no draws.
    pub(crate) fn new(
        draws: Vec<Draw>,
        survey: &Survey,
        constants: &'a [Int],
        random: &'a mut Rng,
    ) -> Option<Self> {
        let keeps_size = survey.is_slow() && random.usize(..8) > 0;
        if draws.is_empty() {
            return None;
        }
        Some(Self { sites: lists_by_site(&draws), draws, keeps_size, constants, random })
    }

    pub(crate) fn into_plan(self) -> DrawPlan {
        let plan = with_habits(vec![self.draws[0].value.clone()], PATIENCE, self.random);
        DrawPlan { at: DrawPlan::by_site(&self.draws[1..]).at, ..plan }
    }

    /// `beaten` are the draws of the game that held the record before.
    pub(crate) fn mutate(&mut self, beaten: &[Draw]) {
        // A game with lists has many other ways to change.
        let strides_in_three = if self.draws.len() <= 2 * self.sites.len() { 2 } else { 1 };
        if self.random.usize(..3) < strides_in_three && self.stride(beaten) {
            return;
        }
        let site = self.pick_site();
        let list = self.pick_list(site);
        if list.len() > 2 && self.random.usize(..12) == 0 {
            let span = if self.random.bool() { &list[..] } else { self.pick_span(&list) };
            let shape = self.random.usize(..);
            return self.reshape(span, shape);
        }
        for _ in 0..pick(&[1, 1, 1, 2, 2, 4], self.random) {
            let first = &self.draws[list[0]];
            let is_permutation = first.is_distinct() && !first.has_more_values_than(list.len());
            if list.len() > 1 && (is_permutation || self.random.usize(..3) == 0) {
                self.reorder(&list);
            } else {
                self.change_values(&list);
            }
        }
        // Some records move only if two sites change together.
        if self.random.usize(..5) == 0 {
            let site = self.pick_site();
            let list = self.pick_list(site);
            self.change_values(&list);
        }
    }

    /// Moves a value by a step whose size is guided by the step that set the record. It may be larger as well
    /// as smaller: a short step succeeds anywhere on a slope, so steps that could only shrink would soon crawl.
    fn stride(&mut self, beaten: &[Draw]) -> bool {
        let pairs = self.draws.iter().zip(beaten).take_while(|(own, other)| own.site == other.site);
        let gains: Vec<Int> = pairs.map(|(own, other)| &own.value - &other.value).collect();
        let position = self.random.usize(..self.draws.len());
        if gains.is_empty() || self.draws[position].is_distinct() {
            return false;
        }
        if self.random.usize(..4) == 0 {
            // Further the same way.
            let times = pick(&[1, 2, 4, 8], self.random);
            for (position, gain) in gains.iter().enumerate() {
                if !self.draws[position].is_distinct() {
                    self.set(position, &self.draws[position].value + gain * times);
                }
            }
            return true;
        }
        let last_bits = gains.iter().map(|gain| gain.unsigned_abs().bit_len()).max().unwrap_or(0);
        let bits = if self.random.usize(..4) == 0 {
            self.random.usize(..self.draws[position].width().bit_len())
        } else {
            (last_bits + 2).saturating_sub(self.random.usize(..6))
        };
        let step = (below(&(Int::ONE << bits), self.random) + 1) * pick(&[1, -1], self.random);
        self.set(position, &self.draws[position].value + step);
        true
    }

    /// For a game with a rare answer: makes one that just misses its special case, or reaches it in another way.
    pub(crate) fn disturb(&mut self, number: usize) {
        match self.random.usize(..4) {
            0 => self.mutate(&[]),
            1 => self.craft(number),
            _ => {
                for _ in 0..pick(&[1, 1, 2], self.random) {
                    let site = self.pick_site();
                    let position = pick(&self.pick_list(site), self.random);
                    let step = pick(&[1, -1], self.random);
                    let own = &self.draws[position];
                    let moved = &own.value + step;
                    self.set(position, if own.allows(&moved) { moved } else { &own.value - step });
                }
            }
        }
    }

    /// Games take the shapes in turn by their `number`, so that few games try them all.
    pub(crate) fn craft(&mut self, number: usize) {
        let site = self.pick_site();
        let has_lists = self.sites[site].iter().any(|list| list.len() > 2);
        if self.draws.len() <= MANY_DRAWS && self.random.bool() {
            self.scatter_constant_lists();
        }
        if let Some(ends) = self.edge_ends(site)
            && self.random.bool()
        {
            let may_be_points =
                self.is_wide(site) && self.draws[ends[0][0]].has_more_values_than(4 * ends[0].len());
            return if may_be_points { self.plot(&ends) } else { self.connect(&ends) };
        }
        if self.draws.len() <= MANY_DRAWS && self.is_wide(site) && self.random.usize(..4) == 0 {
            let list = self.pick_list(site);
            return if list.len() > 2 && self.random.bool() {
                self.make_sum(&list)
            } else {
                self.coarsen(site)
            };
        }
        if has_lists && self.random.usize(..4) < if self.draws.len() > MANY_DRAWS { 4 } else { 2 } {
            for list in self.sites[site].clone() {
                self.reshape(&list, number);
            }
            return;
        }
        if let Some(source) = self.site_alike(site)
            && self.random.usize(..3) > 0
        {
            return self.copy_from(source, site);
        }
        match self.random.usize(..5) {
            0 | 1 => self.relate(site),
            _ => self.plant_special_numbers(site),
        }
    }

    /// Longer lists are likelier, but not so much that a lone draw is left out.
    fn pick_site(&mut self) -> usize {
        let weight = |lists: &Vec<List>| lists.iter().map(Vec::len).sum::<usize>().min(400).isqrt();
        let mut point = self.random.usize(..self.sites.iter().map(weight).sum::<usize>());
        for (site, lists) in self.sites.iter().enumerate() {
            let Some(rest) = point.checked_sub(weight(lists)) else { return site };
            point = rest;
        }
        0
    }

    fn pick_list(&mut self, site: usize) -> List {
        self.sites[site][self.random.usize(..self.sites[site].len())].clone()
    }

    /// As likely to have one number of digits in its length as another.
    fn pick_span<'l>(&mut self, list: &'l [usize]) -> &'l [usize] {
        let longest = 2usize << self.random.u32(..=list.len().ilog2());
        let length = self.random.usize(2..=longest).min(list.len());
        let start = self.random.usize(..=list.len() - length);
        &list[start..start + length]
    }

    fn set(&mut self, position: usize, value: Int) {
        if position > 0 || !self.keeps_size {
            self.draws[position].value = self.draws[position].clamp(value);
        }
    }

    fn set_all(&mut self, list: &[usize], values: impl IntoIterator<Item = Int>) {
        for (&position, value) in list.iter().zip(values) {
            self.set(position, value);
        }
    }

    fn values(&self, list: &[usize]) -> Vec<Int> {
        list.iter().map(|&position| self.draws[position].value.clone()).collect()
    }

    fn uniform(&mut self, position: usize) -> Int {
        uniform(&self.draws[position], self.random)
    }

    fn reorder(&mut self, list: &[usize]) {
        let span = self.pick_span(list);
        let mut values = self.values(span);
        match self.random.usize(..8) {
            0..3 => values.swap(0, span.len() - 1),
            3 => values.rotate_left(1),
            4 => values.rotate_right(1),
            5 => values.reverse(),
            6 => values.sort(),
            _ => values.sort_by(|left, right| right.cmp(left)),
        }
        self.set_all(span, values);
    }

    /// Changes one value, or all in a span in the same way.
    fn change_values(&mut self, list: &[usize]) {
        let one = [pick(list, self.random)];
        let span = if self.random.usize(..3) == 0 { self.pick_span(list) } else { &one };
        let draw = self.draws[span[0]].clone();
        let bits = self.random.u64(..draw.width().bit_len() as u64) as usize;
        let sign = pick(&[1, -1], self.random);
        let step = match self.random.usize(..3) {
            0 => Int::from(sign),
            1 => (Int::ONE << bits) * sign,
            _ => (below(&(Int::ONE << bits), self.random) + 1) * sign,
        };
        let other = self.draws[pick(list, self.random)].value.clone();
        let way = self.random.usize(..10);
        for &position in span {
            let own = &self.draws[position];
            let value = match way {
                0..5 => &own.value + &step,
                5 => own.low.clone(),
                6 => own.high.clone(),
                7 if list.len() > 1 => other.clone(),
                _ => self.uniform(position),
            };
            self.set(position, value);
        }
    }

    fn plant_special_numbers(&mut self, site: usize) {
        let positions = self.sites[site].concat();
        let count = pick(&[1, 2, 50, 50], self.random).min(positions.len());
        let start = self.random.usize(..=positions.len() - count);
        for &position in &positions[start..start + count] {
            let value = numbers::special(&self.draws[position], self.constants, self.random);
            self.set(position, value);
        }
    }

    /// Makes one draw depend on others, as a target that is the sum of two items does.
    fn relate(&mut self, site: usize) {
        let list = self.pick_list(site);
        let position = pick(&list, self.random);
        for _ in 0..10 {
            let [left, right] = [(); 2].map(|()| &self.draws[self.random.usize(..self.draws.len())].value);
            let value = numbers::related(&self.draws[position], left, right, self.constants, self.random);
            if self.draws[position].allows(&value) && value != self.draws[position].value {
                return self.set(position, value);
            }
        }
        self.plant_special_numbers(site);
    }

    /// The longest game often has every draw at its highest, and equal values would hide what a shape does.
    fn scatter_constant_lists(&mut self) {
        for list in self.sites.concat() {
            let first = &self.draws[list[0]].value;
            if list.len() > 2 && list.iter().all(|&position| self.draws[position].value == *first) {
                let values: Vec<Int> = list.iter().map(|&position| self.uniform(position)).collect();
                self.set_all(&list, values);
            }
        }
    }

    /// A site with another list in the same range as this one's.
    fn site_alike(&mut self, site: usize) -> Option<usize> {
        let range = |site: usize| {
            let list = self.sites[site].iter().find(|list| list.len() > 2)?;
            Some((&self.draws[list[0]].low, &self.draws[list[0]].high))
        };
        let own = range(site)?;
        let is_alike =
            |&other: &usize| range(other) == Some(own) && (other != site || self.sites[site].len() > 1);
        let alike: Vec<usize> = (0..self.sites.len()).filter(is_alike).collect();
        self.random.choice(alike)
    }

    /// Makes the longer of two lists out of the shorter.
    fn copy_from(&mut self, source_site: usize, site: usize) {
        let mut lists = [self.pick_list(source_site), self.pick_list(site)];
        lists.sort_by_key(Vec::len);
        let [source, copy] = lists;
        let first = self.draws[source[0]].clone();
        // Few letters make a word that overlaps itself.
        if first.kind == DrawKind::Integer && self.random.bool() {
            let letters: Vec<Int> = source.iter().map(|_| &first.low + self.random.u8(..3) / 2).collect();
            self.set_all(&source, letters);
        }
        let mut values = self.values(&source);
        match self.random.usize(..6) {
            0 => values.reverse(),
            1 => values.rotate_left(self.random.usize(..source.len())),
            2 => {}
            _ => {
                let word = std::mem::take(&mut values);
                while values.len() < copy.len() {
                    let cut = self.random.usize(..word.len());
                    values.extend_from_slice(pick(&[&word[..], &word[..cut], &word[cut..]], self.random));
                }
            }
        }
        self.set_all(&copy, values.into_iter().cycle());
    }
}

/// A site that mostly draws several times in a row has a list for each such run. One that takes turns with
/// other sites, as the two ends of an edge do, has a single list.
fn lists_by_site(draws: &[Draw]) -> Vec<Vec<List>> {
    let mut places = HashMap::new();
    let mut sites: Vec<Vec<List>> = Vec::new();
    for (position, draw) in draws.iter().enumerate() {
        let place = *places.entry(&draw.site).or_insert(sites.len());
        if place == sites.len() {
            sites.push(Vec::new());
        }
        let starts_sample = draw.kind == DrawKind::Distinct { earlier: 0 };
        match sites[place].last_mut() {
            Some(list) if list.last() == Some(&(position - 1)) && !starts_sample => list.push(position),
            _ => sites[place].push(vec![position]),
        }
    }
    for lists in &mut sites {
        if lists.iter().all(|list| list.len() == 1) {
            *lists = vec![lists.concat()];
        }
    }
    sites
}
