//! A game's draws as the judge's author knows them: by the names of its variables, and as the values it got.

use std::collections::HashMap;

use crate::{Draw, DrawKind, Site};

/// A list shows this many items.
const LISTED_ITEMS: usize = 12;

/// The variable that takes what one call draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub holding: Holding,
}

/// How a variable comes from a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Value,
    /// The draw is one of its items.
    Item,
    /// It is worked out from the draw.
    Derived,
}

/// What a judge said about its draws.
#[derive(Default)]
pub(crate) struct Legend {
    /// A site with several, such as a line of C++ that draws twice, takes them in turn.
    pub(crate) variables: HashMap<Site, Vec<Variable>>,
    /// By the position of a call's first draw: how many draws it made, and its result.
    pub(crate) results: HashMap<usize, (usize, String)>,
}

/// All the draws of one variable, or of one site that has none.
#[derive(Debug, PartialEq, Eq)]
pub struct NamedDraws {
    pub variable: Option<Variable>,
    /// A long list is cut.
    pub value: String,
}

struct Group<'a> {
    variable: Option<&'a Variable>,
    shown: Vec<String>,
    calls: usize,
}

impl Legend {
    /// In the order of their first draws.
    pub(crate) fn describe(&self, draws: &[Draw]) -> Vec<NamedDraws> {
        let mut groups: Vec<Group<'_>> = Vec::new();
        let mut places = HashMap::new();
        // For each site, its calls so far and whether it has told a result.
        let mut sites: HashMap<&Site, (usize, bool)> = HashMap::new();
        let mut position = 0;
        while let Some(draw) = draws.get(position) {
            let (calls, tells_results) = sites.entry(&draw.site).or_default();
            let variables = self.variables.get(&draw.site).map_or(&[][..], Vec::as_slice);
            let variable = variables.get(*calls % variables.len().max(1));
            *calls += 1;
            let key = (variable.is_some(), variable.map_or(&*draw.site, |variable| &variable.name));
            let place = *places.entry(key).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group { variable, shown: Vec::new(), calls: 0 });
            }
            let group = &mut groups[place];
            let result = self.results.get(&position);
            let count = result.map_or_else(|| length_of_call(&draws[position..]), |(count, _)| *count);
            if group.shown.len() == group.calls && group.calls < LISTED_ITEMS {
                match result {
                    Some((_, text)) => group.shown.push(text.clone()),
                    // The judge no longer logs results, and the index that it drew would be mistaken for one.
                    None if *tells_results && variables.len() < 2 => {}
                    None => group.shown.push(plain(&draws[position..position + count])),
                }
            }
            *tells_results |= result.is_some();
            group.calls += 1;
            position += count;
        }
        groups.into_iter().map(Group::finish).collect()
    }
}

impl Group<'_> {
    fn finish(mut self) -> NamedDraws {
        let is_list =
            self.calls > 1 || self.variable.is_some_and(|variable| variable.holding == Holding::Item);
        let value = if is_list { list(self.shown, self.calls) } else { self.shown.pop().unwrap_or_default() };
        NamedDraws { variable: self.variable.cloned(), value }
    }
}

fn length_of_call(draws: &[Draw]) -> usize {
    let goes_on = |draw: &&Draw| matches!(draw.kind, DrawKind::Distinct { earlier: 1.. });
    1 + draws[1..].iter().take_while(goes_on).count()
}

fn plain(call: &[Draw]) -> String {
    if !call[0].is_distinct() {
        return call[0].to_string();
    }
    list(call.iter().take(LISTED_ITEMS).map(Draw::to_string).collect(), call.len())
}

fn list(mut shown: Vec<String>, length: usize) -> String {
    if length > shown.len() {
        shown.push(format!("… {} more", length - shown.len()));
    }
    format!("[{}]", shown.join(", "))
}
