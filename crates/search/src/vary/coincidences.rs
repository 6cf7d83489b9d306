//! Ties, exact sums and points on one line, which random values from a wide range never have.

use super::{List, Variation};
use crate::search::{below, nudge, pick};
use crate::{Draw, DrawKind, Int};

impl Variation<'_> {
    /// Whether the site's values are too many to meet by chance.
    pub(super) fn is_wide(&self, site: usize) -> bool {
        let draw = &self.draws[self.sites[site][0][0]];
        draw.kind == DrawKind::Integer && draw.has_more_values_than(1000)
    }

    /// Puts every draw of this site's range on a few evenly spaced values. That is a tiny game, magnified.
    pub(super) fn coarsen(&mut self, site: usize) {
        let model = self.draws[self.sites[site][0][0]].clone();
        let steps = pick(&[2u8, 3, 4, 6, 12], self.random);
        let widest = (&model.high - &model.low) / steps;
        let unit = match self.random.usize(..4) {
            0 => Int::ONE,
            1 => below(&widest, self.random) + 1,
            _ => widest,
        };
        let start = if self.random.bool() { model.low.clone() } else { &model.high - &unit * steps };
        let is_shaken = self.random.usize(..3) == 0;
        for position in 0..self.draws.len() {
            if self.draws[position].low == model.low && self.draws[position].high == model.high {
                let shake = if is_shaken { nudge(self.random) } else { 0 };
                let value = &start + &unit * self.random.u8(..=steps) + shake;
                self.set(position, value);
            }
        }
    }

    /// Makes a stretch of a list add up to another draw, to zero or to a constant: exactly, or only in 32 bits.
    pub(super) fn make_sum(&mut self, list: &[usize]) {
        let span = if self.random.usize(..3) == 0 { list } else { self.pick_span(list) };
        let mut goals = vec![Int::ZERO];
        goals.extend(self.random.choice(self.constants).cloned());
        let others = (0..self.draws.len().min(4)).filter(|position| !list.contains(position));
        goals.extend(others.map(|position| self.draws[position].value.clone()));
        let wrap = Int::from(pick(&[0i64, 0, 1 << 32, -(1 << 32)], self.random));
        let goal = goals.swap_remove(self.random.usize(..goals.len())) + wrap;
        let mut lacking = self.values(span).into_iter().fold(goal, |rest, value| rest - value);
        for &position in span {
            let before = self.draws[position].value.clone();
            self.set(position, &before + &lacking);
            lacking -= &self.draws[position].value - before;
        }
    }

    /// Takes two lists as the coordinates of points.
    pub(super) fn plot(&mut self, [xs, ys]: &[List; 2]) {
        let Draw { low, high, .. } = self.draws[xs[0]].clone();
        let count = xs.len();
        let unit = (&high - &low) / (3 * count);
        let slope = pick(&[(1, 0), (0, 1), (1, 1), (2, 1), (1, 3)], self.random);
        let figure = self.random.usize(..4);
        for (&x, &y) in xs.iter().zip(ys) {
            let place = self.random.usize(..count);
            let point = match figure {
                0 => [slope.0, slope.1].map(|rise| &low + &unit * place * rise),
                // Every point is a corner of the hull.
                1 => [&low + &unit * place, &low + &unit / count * place * place],
                // Close to the ends of the diagonal, huge cross products differ by one.
                _ if self.random.bool() => [(); 2].map(|()| &low + self.random.u8(..2)),
                _ => [(); 2].map(|()| &high - self.random.u8(..3)),
            };
            self.set_all(&[x, y], point);
        }
    }
}
