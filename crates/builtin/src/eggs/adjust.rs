//! Stage 3 on a position of the user's own.

use anyhow::{Context, Result, ensure};
use orak_games::eggs::{DecisionError, Position, Winner, decide};
use serde::Serialize;

/// Who wins stage 3.
#[derive(Debug, Serialize)]
#[serde(tag = "winner", rename_all = "lowercase")]
pub enum Adjustment {
    /// This ring survives.
    Adjuster {
        /// The egg in each basket.
        ring: Vec<usize>,
    },
    /// No way of filling the baskets survives.
    Seeker {
        /// Why not.
        message: String,
    },
    /// Our own checks disagree, which is a judge error.
    #[serde(skip)]
    Undecided(String),
}

/// Decides stage 3, given the baskets of eggs 1, 2, ...
pub fn adjust(n: usize, baskets: &[usize], exhaustive: bool) -> Result<Adjustment> {
    let mut position = Position::new(n)?;
    ensure!(!baskets.is_empty(), "give at least the basket of egg 1, which is basket 1");
    ensure!(baskets.len() <= n, "{} baskets are given, but there are only {n} eggs", baskets.len());
    for (&basket, egg) in baskets.iter().zip(1..) {
        position.place(basket).with_context(|| format!("egg {egg} cannot be placed"))?;
    }
    match decide(&position, exhaustive) {
        Ok(Winner::Adjuster(ring)) => Ok(Adjustment::Adjuster { ring }),
        Ok(Winner::Seeker(flaw)) => Ok(Adjustment::Seeker { message: flaw.to_string() }),
        Err(error @ DecisionError::Disagreement(_)) => Ok(Adjustment::Undecided(error.to_string())),
        Err(error) => Err(error).context("drop --exhaustive to use the linear rule"),
    }
}
