//! Joins the reports of shards into what one run would have given.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::score::score_shards;
use super::{Assignment, Findings, Outcome, Report, Shard};
use crate::{Limits, Verdict};

/// Joins the reports of all shards of one run. Each comes with the name of its file.
pub fn merge(reports: Vec<(String, Report)>) -> Result<Report> {
    let mut shards = Vec::new();
    let is_alone = reports.len() == 1;
    for (name, report) in reports {
        match report.shard {
            Some(shard) => shards.push((shard, name, report)),
            // One whole report merges to itself, which turns it into another format.
            None if is_alone => return Ok(report),
            None => bail!("{name} is not the report of a shard"),
        }
    }
    shards.sort_by_key(|(shard, ..)| shard.index);
    check_same_run(&shards)?;
    check_all_present(&shards)?;

    let mut reports = shards.into_iter().map(|(.., report)| report);
    let mut merged = reports.next().context("there is no report to merge")?;
    let mut parts: Vec<Vec<Outcome>> = merged.results.drain(..).map(|outcome| vec![outcome]).collect();
    let mut shard_count = 1;
    for report in reports {
        shard_count += 1;
        add_new(&mut merged.warnings, report.warnings);
        merged.guesses.extend(report.guesses);
        add_new(&mut merged.errors, report.errors);
        add_new(&mut merged.skipped, report.skipped);
        if report.sandbox.as_ref().is_some_and(|sandbox| !sandbox.confined) {
            merged.sandbox = report.sandbox;
        }
        let mut next = 0;
        for outcome in report.results {
            // Every shard lists the submissions in one order, but may have skipped different ones.
            if let Some(offset) = parts[next..].iter().position(|part| {
                (&part[0].problem, &part[0].submission) == (&outcome.problem, &outcome.submission)
            }) {
                next += offset;
                parts[next].push(outcome);
            }
        }
    }
    // A submission that some shard skipped has no verdict, and is among the skipped.
    merged.results = parts
        .into_iter()
        .filter(|part| part.len() == shard_count)
        .map(|part| join(part, merged.narrowed))
        .collect();
    merged.shard = None;
    merged.baseline = None;
    merged.complete = !merged.narrowed;
    merged.complete &= !merged.results.iter().any(Outcome::never_started);
    merged.basis = None;
    merged.baseline_details = Default::default();
    Ok(merged)
}

/// A shard, the name of its file, and its report.
type ShardReport = (Shard, String, Report);

fn check_same_run(shards: &[ShardReport]) -> Result<()> {
    let (first_shard, first_name, first) = shards.first().context("there is no report to merge")?;
    for (shard, name, report) in shards {
        ensure!(!report.interrupted, "{name}: shard {shard} was interrupted");
        ensure!(
            shard.count == first_shard.count,
            "{name} is shard {shard}, but {first_name} is shard {first_shard}"
        );
        ensure!(
            report.seed == first.seed,
            "{name} has seed {}, but {first_name} has seed {}",
            report.seed,
            first.seed
        );
        if let Some(difference) = difference_of_runs(first, report) {
            bail!("{name} and {first_name} are from different runs: {difference}");
        }
    }
    Ok(())
}

fn difference_of_runs(one: &Report, other: &Report) -> Option<String> {
    if one.plan != other.plan {
        return Some("the submissions, cases, options or orak's version differ".into());
    }
    if let (Some(one), Some(other)) = (&one.basis, &other.basis) {
        if one.tests != other.tests {
            return Some("the tests, or the programs and rules that judge them, differ".into());
        }
        if one.recipes != other.recipes {
            return Some("the recipes differ; give each shard the same orak.toml".into());
        }
    }
    let limits: HashMap<_, _> =
        one.results.iter().filter_map(|own| Some(((&own.problem, &own.submission), own.limits?))).collect();
    for outcome in &other.results {
        if let (Some(&own), Some(theirs)) =
            (limits.get(&(&outcome.problem, &outcome.submission)), outcome.limits)
            && own != theirs
        {
            let [own, theirs] = [own, theirs].map(|Limits { time_ms, memory_mib, output_mib }| {
                format!("{time_ms} ms, {memory_mib} MiB and {output_mib} MiB of output")
            });
            return Some(format!(
                "the limits differ: {} had {theirs}, against {own}. If the problem states no time limit, \
                 give each shard the same --time-limit",
                outcome.submission
            ));
        }
    }
    None
}

/// `shards` are in order.
fn check_all_present(shards: &[ShardReport]) -> Result<()> {
    if let Some([(shard, one, _), (_, other, _)]) = shards.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        bail!("shard {shard} is repeated: {one} and {other}");
    }
    let count = shards.first().map_or(0, |(shard, ..)| shard.count);
    let is_missing = |&index: &usize| shards.get(index - 1).is_none_or(|(shard, ..)| shard.index != index);
    match (1..=count).find(is_missing) {
        Some(missing) => bail!("shard {missing}/{count} is missing"),
        None => Ok(()),
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// The place of the shard that has the first game with the lowest score.
fn worst_game_holder(parts: &[Outcome]) -> usize {
    let games = parts.iter().enumerate().flat_map(|(place, part)| {
        part.cases.iter().filter_map(move |case| Some((case.score?, case.index, place)))
    });
    games
        .min_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)))
        .map_or(0, |(.., place)| place)
}

fn join(mut parts: Vec<Outcome>, is_narrowed: bool) -> Outcome {
    let standing = score_shards(&parts);
    let plays_on = standing.is_some() || parts[0].keep_going;
    // The shard with the deciding failure speaks for all. One with no case behind it comes first.
    parts.sort_by_key(|part| {
        let told = part.cases.iter().find(|case| case.verdict == part.verdict);
        let rank = told.map(|case| if plays_on { case.rank() } else { (true, case.index) });
        (part.verdict == Verdict::Ac, rank)
    });
    let scores_worst_game = standing.is_none() && parts.iter().any(|part| part.max_score.is_some());
    if scores_worst_game && parts[0].verdict == Verdict::Ac {
        let worst = worst_game_holder(&parts);
        parts.swap(0, worst);
    }
    let mut cases: Vec<_> = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.cases)).collect();
    cases.sort_by_key(|case| case.index);
    let (assignment, explanation) = parts.swap_remove(0).into_parts(is_narrowed);
    // The shards have played cases that one run would not have reached.
    match &standing {
        _ if assignment.keep_going => {}
        Some((_, standing)) => {
            let told = cases.iter().find(|case| case.verdict == explanation.verdict).map(|case| case.index);
            cases.retain(|case| standing.reached.contains(&case.name) || Some(case.index) == told);
        }
        None => {
            let failure = cases.iter().position(|case| case.verdict != Verdict::Ac);
            cases.truncate(failure.map_or(cases.len(), |place| place + 1));
        }
    }
    let findings = Findings { cases, explanation: Some(explanation), standing, exploration: None };
    let mut joined = Outcome::new(Assignment { scores_worst_game, ..assignment }, findings);
    joined.limit_evidence();
    joined.drop_repeated_evidence();
    joined
}
