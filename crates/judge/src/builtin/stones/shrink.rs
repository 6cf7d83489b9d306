//! Looks for the fewest queries that fail in the same way.

use anyhow::Result;

use super::StoneCase;
use crate::model::Verdict;
use crate::problem::{Attempt, Case, Played};

const BUDGET: usize = 80;

pub(super) fn shrink(case: &StoneCase, failed: &Played, attempt: &mut Attempt<'_>) -> Result<Option<Played>> {
    let all = case.queries();
    if all.len() == 1 {
        return Ok(None);
    }
    let (mut best, mut budget) = (None, BUDGET);
    let mut fails = |queries: &[u64]| -> Result<bool> {
        if budget == 0 {
            return Ok(false);
        }
        budget -= 1;
        let played = StoneCase::listed(case.game, "shrunk", queries.into(), case.seed).play(attempt)?;
        let is_like = played.ruling.is_like(&failed.ruling);
        if is_like {
            best = Some(played);
        }
        Ok(is_like)
    };
    let suspect = failed.n.or(all.iter().copied().max());
    // Cutting a slow run down to the very edge of a limit would give a case that fails only sometimes.
    if !fails(suspect.as_slice())?
        && !matches!(failed.ruling.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
    {
        // The failure needs other queries too: drop ever smaller stretches of them.
        let mut queries = all.to_vec();
        if let Some(index) =
            all.iter().position(|&n| Some(n) == failed.n).filter(|&index| index + 1 < all.len())
            && fails(&all[..=index])?
        {
            queries.truncate(index + 1);
        }
        let (mut stretch, mut start, mut attempts) = (queries.len().div_ceil(2), 0, 0);
        while queries.len() > 1 && stretch > 0 && attempts < BUDGET {
            attempts += 1;
            let rest = [&queries[..start], &queries[queries.len().min(start + stretch)..]].concat();
            if !rest.is_empty() && fails(&rest)? {
                queries = rest;
            } else {
                start += stretch;
            }
            if start >= queries.len() || stretch >= queries.len() {
                (stretch, start) = (stretch.min(queries.len()) / 2, 0);
            }
        }
    }
    // A long list would have to be stored whole, where the original is stored as its generator's name.
    let is_short = |played: &Played| {
        case.generator.is_none()
            || played.transcript.last_pass().dialogue.speeches().all(|speech| speech.bytes.len() < 1 << 18)
    };
    Ok(best.filter(is_short))
}
