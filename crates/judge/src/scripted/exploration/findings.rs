//! What an exploration has found: how many games there seem to be, and how much of that it has covered.

use std::sync::Arc;

use orak_model::results::{ExplorationStatus, Explored};
use orak_model::text::counted;
use orak_search::{Draw, estimate_games};

use crate::problem::{Case, Coverage, Played};

/// About a quarter of an hour on two cores.
pub(super) const MOST_GAMES: f64 = 500_000.0;
/// Where there are more, only the first rows are played, up to this many games.
pub(super) const CONSOLATION_GAMES: f64 = 2000.0;

/// The games that share their first draw.
pub(super) struct Row {
    pub(super) first: Option<Draw>,
    /// What the first draw stands for.
    pub(super) size: String,
    /// The draws of its random games.
    pub(super) samples: Vec<Vec<Draw>>,
    pub(super) games: u64,
    pub(super) status: ExplorationStatus,
}

impl Row {
    pub(super) fn new(first: Option<Draw>) -> Self {
        let size = first.as_ref().map_or("0".into(), Draw::to_string);
        Self { first, size, samples: Vec::new(), games: 0, status: ExplorationStatus::Unfinished }
    }

    pub(super) fn estimate(&self, max_n: usize) -> f64 {
        let total: f64 = self.samples.iter().map(|draws| estimate_games(draws, 1, max_n)).sum();
        total / self.samples.len().max(1) as f64
    }
}

/// What has been found so far.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) rows: Vec<Row>,
    /// The variable that takes the first draw.
    pub(super) first_name: Option<String>,
    pub(super) failure: Option<(Arc<dyn Case>, Played)>,
    /// Why the rows cannot all be finished.
    pub(super) obstacle: Option<String>,
    pub(super) contestant_varies: bool,
    pub(super) left_values_out: bool,
    pub(super) has_reals: bool,
}

impl Findings {
    /// The games in the first `rows` rows.
    pub(super) fn estimate(&self, rows: usize, max_n: usize) -> f64 {
        self.rows.iter().take(rows).map(|row| row.estimate(max_n)).sum()
    }

    /// How many rows to play. If that is not all that were sampled, it notes why.
    pub(super) fn affordable_rows(&mut self, max_n: usize) -> usize {
        let sampled = self.rows.iter().take_while(|row| !row.samples.is_empty()).count();
        let total = self.estimate(sampled, max_n);
        if total <= MOST_GAMES {
            return sampled;
        }
        let about = if total < 1e15 { format!("about {total:.0}") } else { "more than 10^15".into() };
        let fitting = (2..max_n).take_while(|&lower| lower < sampled || sampled == self.rows.len());
        let fitting = fitting.take_while(|&lower| self.estimate(lower, lower) <= MOST_GAMES / 10.0).last();
        let advice = fitting.map_or("a smaller --max-n or a judge with fewer draws".into(), |lower| {
            format!("--max-n {lower}")
        });
        self.obstacle = Some(format!(
            "the space is too large to finish, with {about} games up to n = {}, where orak plays at most \
             {MOST_GAMES}; try {advice}",
            self.rows[sampled - 1].size
        ));
        (1..=sampled).take_while(|&rows| self.estimate(rows, max_n) <= CONSOLATION_GAMES).count()
    }

    pub(super) fn coverage(self, max_n: usize, judge_varies: bool) -> Coverage {
        let varies = self.contestant_varies || judge_varies;
        let summary = self.summary(max_n, judge_varies);
        let Self { rows, first_name, failure, obstacle, .. } = self;
        let explored = |row: Row| {
            let is_doubtful = varies && row.status == ExplorationStatus::Complete;
            Explored::of_draw(
                first_name.clone(),
                &row.size,
                row.games,
                if is_doubtful { ExplorationStatus::Nondeterministic } else { row.status },
            )
        };
        let is_complete = failure.is_some() || obstacle.is_none();
        Coverage { rows: rows.into_iter().map(explored).collect(), is_complete, summary, failure }
    }

    /// Says what was covered, and no more.
    fn summary(&self, max_n: usize, judge_varies: bool) -> String {
        let games = counted(self.rows.iter().map(|row| row.games as usize).sum(), "game");
        if let Some(obstacle) = &self.obstacle {
            let done = self.rows.iter().filter(|row| row.status == ExplorationStatus::Complete).count();
            return format!(
                "unfinished: {obstacle}\nit won {games}, which complete {done} of {}",
                counted(self.rows.len(), "row")
            );
        }
        if judge_varies {
            return format!(
                "nondeterministic: the judge is random in another way, so the {games} won are only a sample"
            );
        }
        if self.contestant_varies {
            return format!(
                "nondeterministic: it answers one history in two ways, so its {games} won are only a sample"
            );
        }
        if !self.left_values_out {
            return format!(
                "won all {games} that the judge can play: a proof, as it played deterministically"
            );
        }
        let reals = if self.has_reals {
            "\na real number took the ends of its range, then its middle, its quarters and so on"
        } else {
            ""
        };
        format!(
            "won all {games} with each draw held to its {}: a proof for those games only, as it played \
             deterministically{reals}",
            counted(max_n, "simplest value")
        )
    }
}
