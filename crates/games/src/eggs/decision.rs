//! Who wins stage 3, with every claim checked a second way.

use super::position::{Flaw, Position};
use super::search::surviving_ring;
use super::stage3::first_triple;

/// The most eggs left that the exhaustive search takes on.
pub const SEARCH_LIMIT: usize = 24;
/// With at most this many eggs left, the search always checks the rule.
const ALWAYS_SEARCHED: usize = 14;

/// Who wins stage 3 with perfect play, and the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The position is safe. This full ring, given as the egg in each basket, survives stage 3.
    Adjuster(Vec<usize>),
    /// The position is unsafe, for this reason.
    Seeker(Flaw),
}

/// Why [`decide`] named no winner.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecisionError {
    /// The exhaustive search was asked for with this many eggs left, more than [`SEARCH_LIMIT`].
    #[error("{0} eggs are left, and the exhaustive search takes at most {SEARCH_LIMIT}")]
    TooManyEggs(usize),
    /// The named cross-check contradicts the linear rule, which is a bug in orak.
    #[error("the linear rule and {0} disagree about who wins stage 3")]
    Disagreement(&'static str),
}

/// Decides a position in which egg 1 is down, by the linear rule of [`Position`].
///
/// An exhaustive search checks the answer when few eggs are left, and always if `exhaustive` is set.
pub fn decide(position: &Position, exhaustive: bool) -> Result<Winner, DecisionError> {
    let left = position.eggs_left();
    if exhaustive && left > SEARCH_LIMIT {
        return Err(DecisionError::TooManyEggs(left));
    }
    let safe = position.flaw().is_none();
    let mut ring = position.completion();
    if exhaustive || left <= ALWAYS_SEARCHED {
        let found = surviving_ring(position.n(), position.baskets());
        if found.is_some() != safe {
            return Err(DecisionError::Disagreement("the exhaustive search"));
        }
        ring = found.unwrap_or(ring);
    }
    if first_triple(&ring).is_none() != safe {
        return Err(DecisionError::Disagreement("the literal rules"));
    }
    Ok(position.flaw().map_or(Winner::Adjuster(ring), Winner::Seeker))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Random;

    /// Plain enumeration: visits every position below this one, holds the search and the rule
    /// against it, and counts the safe ones by the number of eggs placed.
    fn enumerate(position: &Position, safe_counts: &mut [usize]) -> bool {
        let mut safe = position.eggs_left() == 0 && first_triple(&position.completion()).is_none();
        for basket in position.empty_baskets() {
            let mut next = position.clone();
            next.place(basket).unwrap();
            safe |= enumerate(&next, safe_counts);
        }
        let baskets = position.baskets();
        assert_eq!(position.flaw().is_none(), safe, "rule, {baskets:?}");
        assert_eq!(surviving_ring(position.n(), baskets).is_some(), safe, "search, {baskets:?}");
        if let Winner::Adjuster(ring) = decide(position, true).unwrap() {
            assert!(baskets.iter().zip(1..).all(|(basket, egg)| ring[basket - 1] == egg));
            assert_eq!(ring.iter().collect::<HashSet<_>>().len(), position.n());
        }
        safe_counts[baskets.len()] += usize::from(safe);
        safe
    }

    fn opened(n: usize) -> Position {
        let mut position = Position::new(n).unwrap();
        position.place(1).unwrap();
        position
    }

    #[test]
    fn search_rule_and_enumeration_agree_and_give_the_check_values() {
        let even = [(4, 2, 6), (6, 16, 47), (8, 272, 770), (10, 7936, 22083)];
        for (n, rings, positions) in even.into_iter().chain([3, 5, 7, 9].map(|n| (n, 0, 0))) {
            let mut counts = vec![0; n + 1];
            enumerate(&opened(n), &mut counts);
            assert_eq!((counts[n], counts.iter().sum()), (rings, positions), "n = {n}");
        }
    }

    #[test]
    fn the_search_takes_24_eggs_and_refuses_25() {
        assert_eq!(decide(&opened(25), true), Ok(Winner::Seeker(Flaw::OddRing { n: 25 })));
        assert_eq!(decide(&opened(26), true), Err(DecisionError::TooManyEggs(25)));
    }

    #[test]
    fn search_and_rule_agree_late_in_larger_games() {
        let mut random = Random::new(1, "late");
        let mut seeker_wins = 0;
        for _ in 0..300 {
            let mut position = opened(20 + 2 * random.index(40));
            let left = 10 + random.index(SEARCH_LIMIT - 9);
            while position.eggs_left() > left {
                let careless = position.eggs_left() <= left + 2;
                let choices: Vec<_> =
                    position.empty_baskets().filter(|&b| careless || position.stays_safe(b)).collect();
                position.place(choices[random.index(choices.len())]).unwrap();
            }
            seeker_wins += usize::from(matches!(decide(&position, true).unwrap(), Winner::Seeker(_)));
        }
        assert!((30..270).contains(&seeker_wins), "{seeker_wins}");
    }
}
