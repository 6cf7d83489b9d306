//! Graphs that random edges never make.

use super::{List, Variation};
use crate::as_count;
use crate::search::pick;

/// From an edge's number and the count of nodes, its ends.
type Graph = fn(usize, usize) -> (usize, usize);

/// A path, a cycle, a star, a binary tree, and a clique.
const GRAPHS: [Graph; 6] = [
    path,
    path,
    |edge, nodes| (edge % nodes, (edge + 1) % nodes),
    |edge, nodes| (0, edge % (nodes - 1) + 1),
    |edge, nodes| (edge % (nodes - 1) / 2, edge % (nodes - 1) + 1),
    clique,
];

fn path(edge: usize, nodes: usize) -> (usize, usize) {
    (edge % (nodes - 1), edge % (nodes - 1) + 1)
}

fn clique(edge: usize, nodes: usize) -> (usize, usize) {
    let later = (8 * edge + 1).isqrt().div_ceil(2);
    ((edge - later * (later - 1) / 2) % nodes, later % nodes)
}

impl Variation<'_> {
    /// The two ends of some edges, one of which this site draws: two sites that take turns, in one range.
    pub(super) fn edge_ends(&self, site: usize) -> Option<[List; 2]> {
        [site, site.checked_sub(1)?].into_iter().find_map(|first| {
            let tails = self.sites[first].concat();
            let heads = self.sites.get(first + 1)?.concat();
            let range = |position: usize| (&self.draws[position].low, &self.draws[position].high);
            let is_edge = |(&tail, &head)| head == tail + 1 && range(tail) == range(head);
            let are_edges =
                tails.len() > 2 && tails.len() == heads.len() && tails.iter().zip(&heads).all(is_edge);
            are_edges.then_some([tails, heads])
        })
    }

    pub(super) fn connect(&mut self, [tails, heads]: &[List; 2]) {
        let graph = pick(&GRAPHS, self.random);
        let mut order: Vec<usize> = (0..tails.len()).collect();
        match self.random.usize(..3) {
            0 => order.reverse(),
            1 => self.random.shuffle(&mut order),
            _ => {}
        }
        let is_turned = self.random.usize(..4) == 0;
        for ((&tail, &head), edge) in tails.iter().zip(heads).zip(order) {
            let nodes = as_count(&self.draws[tail].width()).unwrap_or(usize::MAX).max(2);
            let (from, to) = graph(edge, nodes);
            let low = self.draws[tail].low.clone();
            self.set(tail, &low + if is_turned { to } else { from });
            self.set(head, &low + if is_turned { from } else { to });
        }
    }
}
