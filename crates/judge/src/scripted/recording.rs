//! A game's draws in its transcript: how they are written, and the plan that follows from them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use orak_model::results::NamedDraw;
use orak_model::text::snippet;
use orak_model::transcript::{Damage, Header};
use orak_model::{Ruling, Verdict};
use orak_search::{Draw, DrawLog, DrawPlan, Holding, Int, NamedDraws};

use super::games::GameDetail;
use crate::problem::Played;

/// A report lists the draws of this many variables.
const LISTED_VARIABLES: usize = 16;
const LONGEST_NAME: usize = 40;
const LONGEST_VALUE: usize = 200;
/// A longer list of places would not fit in a transcript's header.
const LONGEST_PLACES: usize = 1 << 18;

/// Gives a played game its size and, where it will be saved, its draws. `game` has its name, its seed and whether
/// it is uniform. `records` is set if it is saved even if it passes.
pub(super) fn with_draws(mut played: Played, mut detail: GameDetail, game: &Header, records: bool) -> Played {
    let log = &detail.log;
    let may_be_shown = played.ruling.fails() || played.mark.is_some_and(|mark| mark.partial);
    let header = &mut played.transcript.header;
    match log.first_draws(if records || may_be_shown { usize::MAX } else { 1 }) {
        Ok(draws) => {
            played.n = log.size(&draws).and_then(|size| u64::try_from(size).ok());
            let values: Vec<String> = draws.iter().map(|draw| draw.value.to_string()).collect();
            header.draws = Some(values.join(" "));
            header.chance = Some(places_of_chance(&draws)).filter(|places| places.len() <= LONGEST_PLACES);
            if may_be_shown {
                detail.named = named(log, &draws);
            }
            if played.ruling.fails() && !draws.is_empty() {
                played.ruling = played.ruling.and(format!("draws: {}", NamedDraw::listed(&detail.named)));
            }
        }
        Err(error) => played.ruling = Ruling::new(Verdict::Je, snippet(format!("{error:#}"), 300)),
    }
    header.external = true;
    header.case = game.case.clone();
    header.seed = game.seed;
    header.uniform = game.uniform;
    played.detail = Some(Box::new(detail));
    played
}

fn named(log: &DrawLog, draws: &[Draw]) -> Vec<NamedDraw> {
    let fit_for_report = |NamedDraws { variable, value }| NamedDraw {
        name: variable.as_ref().map(|variable| snippet(&variable.name, LONGEST_NAME)),
        value: snippet(value, LONGEST_VALUE),
        derived: variable.is_some_and(|variable| variable.holding == Holding::Derived),
    };
    log.describe(draws).into_iter().take(LISTED_VARIABLES).map(fit_for_report).collect()
}

/// Which of the draws are chance, counted from 1, as in `2-301 305`.
fn places_of_chance(draws: &[Draw]) -> String {
    let mut places = Vec::new();
    let mut start = 1;
    for run in draws.chunk_by(|draw, next| draw.is_chance == next.is_chance) {
        match (run[0].is_chance, run.len()) {
            (false, _) => {}
            (true, 1) => places.push(start.to_string()),
            (true, length) => places.push(format!("{start}-{}", start + length - 1)),
        }
        start += run.len();
    }
    places.join(" ")
}

/// The plan that plays a transcript's game again.
pub(super) fn recorded_plan(header: &Header) -> Result<DrawPlan> {
    let draws = header.draws.as_ref().context("it holds no draws, so it was not recorded with --judge")?;
    let value = |word: &str| {
        word.parse::<Int>()
            .map_err(|_| Damage::at(1, format!("the draw `{}` is not an integer", snippet(word, 40))))
    };
    let values: Vec<Int> = draws.split_ascii_whitespace().map(value).collect::<Result<_, _>>()?;
    let plan = match &header.chance {
        None => DrawPlan::replaying_in_order(values),
        Some(places) => {
            let mut is_chance = vec![false; values.len()];
            for word in places.split_ascii_whitespace() {
                let run = parse_run(word).and_then(|run| is_chance.get_mut(run));
                let cause = || format!("`{}` in `chance` names no draws", snippet(word, 40));
                run.ok_or_else(|| Damage::at(1, cause()))?.fill(true);
            }
            DrawPlan::replaying_apart(values.into_iter().zip(is_chance))
        }
    };
    let plan = plan.with_luck(header.seed);
    Ok(if header.uniform { plan.then_uniform() } else { plan })
}

/// The indices, from 0, that a word of [`places_of_chance`] stands for.
fn parse_run(word: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    let index = |place: &str| place.parse::<usize>().ok()?.checked_sub(1);
    Some(index(first)?..=index(last)?)
}
