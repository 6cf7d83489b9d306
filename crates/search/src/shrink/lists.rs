//! Finds the lists in a game: the turns of each loop of the judge, and the draw that said how many there are.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::ops::Range;

use crate::{Draw, DrawKind, Int, as_count};

/// One run of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Loop {
    /// Where each turn starts, and where the last ends.
    bounds: Vec<usize>,
    /// Draws before it that could be its length, the nearest first.
    counts: Vec<usize>,
}

/// How the turns of a loop make up the items of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ItemLayout {
    /// Each item is this many turns in a row.
    Rows(usize),
    /// The turns fill a grid this wide, and each item is a column.
    Columns(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct ListPart {
    bounds: Vec<usize>,
    layout: ItemLayout,
}

/// Items that can be deleted. An item may lie in several loops, as with parallel arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct List {
    /// The position of the draw that must go down as items are deleted.
    pub(super) count: Option<usize>,
    pub(super) length: usize,
    members: Vec<ListPart>,
}

/// What becomes of the numbers that may name items, such as an edge's ends, when items are deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indices {
    Keep,
    Renumber,
}

impl ListPart {
    fn length(&self) -> usize {
        match self.layout {
            ItemLayout::Rows(turns) => (self.bounds.len() - 1) / turns,
            ItemLayout::Columns(width) => width,
        }
    }

    fn spans(&self, items: Range<usize>) -> Vec<Range<usize>> {
        let span = |start: usize, end: usize| self.bounds[start]..self.bounds[end];
        match self.layout {
            ItemLayout::Rows(turns) => vec![span(items.start * turns, items.end * turns)],
            ItemLayout::Columns(width) => {
                let rows = (0..self.bounds.len() - 1).step_by(width);
                rows.map(|row| span(row + items.start, row + items.end)).collect()
            }
        }
    }
}

impl List {
    fn new(count: Option<usize>, members: Vec<ListPart>) -> Self {
        Self { count, length: members.iter().map(ListPart::length).min().unwrap_or(0), members }
    }

    /// The positions of the draws in `items`. Loops of different lengths are lined up at their ends, as `n`
    /// weights are with `n - 1` parents.
    pub(super) fn positions(&self, items: Range<usize>) -> Vec<usize> {
        let spans = self.members.iter().flat_map(|member| {
            let extra = member.length() - self.length;
            member.spans(items.start + extra..items.end + extra)
        });
        spans.flatten().collect()
    }

    /// How many items can go.
    pub(super) fn spare(&self, draws: &[Draw]) -> usize {
        let room = self.count.and_then(|count| as_count(&draws[count].distance()));
        room.map_or(self.length, |room| room.min(self.length))
    }

    /// The game with `items` deleted.
    pub(super) fn without(&self, draws: &[Draw], items: Range<usize>, indices: Indices) -> Vec<Draw> {
        let mut edited = draws.to_vec();
        if let Some(count) = self.count {
            edited[count].value -= items.len();
            if indices == Indices::Renumber {
                self.renumber(&draws[count].value, &mut edited[count + 1..], &items);
            }
        }
        remove(draws, edited, &self.positions(items))
    }

    /// The game with two items deleted, which may lie apart.
    pub(super) fn without_both(&self, draws: &[Draw], items: [usize; 2]) -> Vec<Draw> {
        let mut edited = draws.to_vec();
        if let Some(count) = self.count {
            edited[count].value -= 2;
        }
        remove(draws, edited, &items.map(|item| self.positions(item..item + 1)).concat())
    }

    fn renumber(&self, size: &Int, draws: &mut [Draw], deleted: &Range<usize>) {
        let mut lowest_high: HashMap<_, Int> = HashMap::new();
        let start = size - self.length + deleted.start;
        for draw in draws {
            // A range that grows, as with a tree's parents, is also one of indices.
            let grows = *lowest_high.entry(draw.site.clone()).or_insert(draw.high.clone()) < draw.high;
            if draw.depends_on(size) || (grows && draw.high <= *size) {
                let base = draw.low.clone().clamp(Int::ZERO, Int::ONE);
                draw.value -= (&draw.value - base - &start).clamp(Int::ZERO, deleted.len().into());
            }
        }
    }
}

/// Takes some positions out of `edited`, which is `draws` with other values.
fn remove(draws: &[Draw], mut edited: Vec<Draw>, positions: &[usize]) -> Vec<Draw> {
    let mut is_kept = vec![true; draws.len()];
    for &position in positions {
        is_kept[position] = false;
    }
    close_permutations(draws, &mut edited, &is_kept);
    edited.into_iter().zip(is_kept).filter_map(|(draw, is_kept)| is_kept.then_some(draw)).collect()
}

/// Where a whole permutation loses some of its values, gives the rest the lowest values in the same order.
fn close_permutations(draws: &[Draw], edited: &mut [Draw], is_kept: &[bool]) {
    for (last, draw) in draws.iter().enumerate() {
        let DrawKind::Distinct { earlier } = draw.kind else { continue };
        if draw.width() != Int::from(earlier + 1) {
            continue;
        }
        let mut kept: Vec<usize> = (last - earlier..=last).filter(|&position| is_kept[position]).collect();
        kept.sort_by_key(|&position| &draws[position].value);
        for (rank, position) in kept.into_iter().enumerate() {
            edited[position].value = &draw.low + rank;
        }
    }
}

/// The lists of a game, those whose length is drawn first coming first.
pub(super) fn find(draws: &[Draw]) -> Vec<List> {
    let by_site = find_loops(draws, |draw| &draw.site);
    // A judge that draws through a helper function has one site, and only the ranges tell its loops apart.
    let by_range = find_loops(draws, |draw| (&draw.site, &draw.low, &draw.high));
    let mut lists = Vec::new();
    for loops in [by_site, by_range] {
        for list in lists_of(draws, loops) {
            if lists.len() > 200 || !lists.contains(&list) {
                lists.push(list);
            }
        }
    }
    lists.sort_by_key(|list| list.count.unwrap_or(list.members[0].bounds[0]));
    lists
}

/// The turns of the loop that starts at the second draw, if the first could count them and they are more than
/// single draws.
pub(super) fn cases(draws: &[Draw]) -> Vec<Range<usize>> {
    let Some(second) = draws.get(1) else { return Vec::new() };
    let mut bounds: Vec<usize> =
        (1..draws.len()).filter(|&position| draws[position].site == second.site).collect();
    if draws[0].value < Int::from(bounds.len()) || bounds.len() == draws.len() - 1 {
        return Vec::new();
    }
    bounds.push(draws.len());
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn lists_of(draws: &[Draw], loops: Vec<Loop>) -> Vec<List> {
    let mut lists = Vec::new();
    let mut by_count = BTreeMap::<usize, Vec<ListPart>>::new();
    for Loop { bounds, counts } in loops {
        let turns = bounds.len() - 1;
        let mut fitting: Vec<(usize, ItemLayout)> = Vec::new();
        for count in counts {
            fitting.extend(layouts(&draws[count], turns).into_iter().map(|layout| (count, layout)));
        }
        let is_exact = |&(count, _): &(usize, ItemLayout)| draws[count].value == Int::from(turns);
        if !fitting.iter().any(is_exact) && turns > 1 {
            lists.push(List::new(
                None,
                vec![ListPart { bounds: bounds.clone(), layout: ItemLayout::Rows(1) }],
            ));
        }
        fitting.sort_by_key(|fit| !is_exact(fit));
        for (count, layout) in fitting.into_iter().take(4) {
            let member = ListPart { bounds: bounds.clone(), layout };
            match layout {
                ItemLayout::Rows(_) => by_count.entry(count).or_default().push(member),
                ItemLayout::Columns(_) => lists.push(List::new(Some(count), vec![member])),
            }
        }
    }
    for (count, members) in by_count {
        let same_site = |member: &&ListPart| draws[member.bounds[0]].site == draws[members[0].bounds[0]].site;
        let first_site: Vec<ListPart> = members.iter().filter(same_site).cloned().collect();
        lists.push(List::new(Some(count), members.clone()));
        // Two loops may have the same length by chance.
        if first_site.len() < members.len() {
            lists.push(List::new(Some(count), first_site));
        }
    }
    lists
}

/// The ways in which `count` could have given a loop of this many turns.
fn layouts(count: &Draw, turns: usize) -> Vec<ItemLayout> {
    let Some(size) = as_count(&count.value).filter(|&size| size > 0 && count.kind == DrawKind::Integer)
    else {
        return Vec::new();
    };
    if size == turns || (turns > 1 && size.abs_diff(turns) == 1) {
        vec![ItemLayout::Rows(1)]
    } else if size > 1 && turns.is_multiple_of(size) {
        vec![ItemLayout::Rows(turns / size), ItemLayout::Columns(size)]
    } else if turns == 2 * (size - 1) {
        vec![ItemLayout::Rows(2)]
    } else {
        Vec::new()
    }
}

/// A loop that has not met a draw from outside it yet.
struct OpenLoop {
    rank: usize,
    starts: Vec<usize>,
    counts: Vec<usize>,
}

/// Labels are ranked by when they first appear, which follows the judge's code. A label that comes again starts
/// another turn of its loop, and ends the loops of all later labels, which are inside it.
fn find_loops<'a, Label: Hash + Eq>(draws: &'a [Draw], label: impl Fn(&'a Draw) -> Label) -> Vec<Loop> {
    const NEAREST_COUNTS: usize = 8;
    let mut known = HashMap::new();
    let rank_of = |draw| {
        let next = known.len();
        *known.entry(label(draw)).or_insert(next)
    };
    let ranks: Vec<usize> = draws.iter().map(rank_of).collect();
    let mut open = Vec::<OpenLoop>::new();
    let mut closed = Vec::new();
    // For each label, the last label that has been seen inside a turn of its loop.
    let mut body_end: Vec<usize> = (0..known.len()).collect();
    for (position, &rank) in ranks.iter().enumerate() {
        let mut deepest = rank;
        while let Some(inner) = open.pop_if(|inner| inner.rank > rank) {
            deepest = deepest.max(body_end[inner.rank]);
            closed.push(inner);
        }
        if let Some(same) = open.last_mut().filter(|outer| outer.rank == rank) {
            same.starts.push(position);
            body_end[rank] = body_end[rank].max(deepest);
            continue;
        }
        let nearest = open.iter().rev().take(NEAREST_COUNTS);
        let counts = nearest.filter(|outer| outer.starts.len() == 1 || body_end[outer.rank] > outer.rank);
        let counts = counts.filter_map(|outer| outer.starts.last().copied()).collect();
        open.push(OpenLoop { rank, starts: vec![position], counts });
    }
    closed.extend(open);
    closed.sort_by_key(|closed| closed.starts[0]);
    let finish = |OpenLoop { rank, starts: mut bounds, counts }| {
        let last = bounds[bounds.len() - 1];
        let inside = ranks[last + 1..].iter().take_while(|&&later| rank < later && later <= body_end[rank]);
        bounds.push(last + 1 + inside.count());
        Loop { bounds, counts }
    };
    closed.into_iter().map(finish).collect()
}
