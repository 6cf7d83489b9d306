//! A submission's exchanges and time against the size of a script's games.

use std::collections::BTreeMap;

use orak_model::Verdict;
use orak_model::results::{CaseResult, Outcome};
use orak_model::text::{counted, snippet};

use super::plot::{LONGEST_NAME, Plot, PlotPoint, across, up};
use crate::changes::Trend;

/// These two keep the plots under 4 MiB.
pub(super) const MOST_PLOTTED_SUBMISSIONS: usize = 50;
const COLUMNS: f64 = 100.0;
/// Shorter times are mostly noise.
const TELLING_MS: f32 = 20.0;

#[derive(Clone, Copy)]
pub(super) enum Effort {
    Exchanges,
    Time,
}

impl Effort {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Exchanges => "Exchanges",
            Self::Time => "CPU time",
        }
    }

    fn of(self, case: &CaseResult) -> f64 {
        match self {
            Self::Exchanges => case.exchanges.unwrap_or(0).into(),
            Self::Time => case.cpu_ms.into(),
        }
    }

    fn text(self, amount: f64) -> String {
        match self {
            Self::Exchanges => counted(amount as usize, "exchange"),
            Self::Time => format!("{amount:.1} ms"),
        }
    }
}

pub(super) struct SizePlot {
    pub(super) effort: Effort,
    pub(super) plot: Plot,
}

impl SizePlot {
    /// Exchanges where they vary, and time where they do not or where it tells something too.
    pub(super) fn all_of(outcome: &Outcome) -> Vec<Self> {
        let games: Vec<(u64, &CaseResult)> =
            outcome.cases.iter().filter_map(|case| Some((case.n?, case))).collect();
        let exchanges_vary = games.windows(2).any(|pair| pair[0].1.exchanges != pair[1].1.exchanges);
        let mut efforts = Vec::new();
        if exchanges_vary {
            efforts.push(Effort::Exchanges);
        }
        if !exchanges_vary || games.iter().any(|(_, case)| case.cpu_ms >= TELLING_MS) {
            efforts.push(Effort::Time);
        }
        efforts.into_iter().filter_map(|effort| Self::new(&games, effort)).collect()
    }

    /// `None` unless the games have several sizes.
    fn new(games: &[(u64, &CaseResult)], effort: Effort) -> Option<Self> {
        let smallest = games.iter().map(|(size, _)| *size).min()?;
        let largest = games.iter().map(|(size, _)| *size).max()?;
        let highest = games.iter().map(|(_, case)| effort.of(case)).reduce(f64::max)?;
        if smallest == largest || highest <= 0.0 {
            return None;
        }
        let share = |size: u64| (size - smallest) as f64 / (largest - smallest) as f64;
        // Each column keeps its worst won game and its worst lost one. The lost ones come last, to be drawn on top.
        let mut worst = BTreeMap::new();
        for &(size, case) in games {
            let column = (share(size) * COLUMNS) as usize;
            let kept = worst.entry((case.verdict != Verdict::Ac, column)).or_insert((size, case));
            if effort.of(case) > effort.of(kept.1) {
                *kept = (size, case);
            }
        }
        let points = worst.into_iter().map(|((is_lost, _), (size, case))| PlotPoint {
            x: across(share(size)),
            y: up(effort.of(case) / highest),
            earlier_y: None,
            trend: if is_lost { Trend::Worse } else { Trend::Same },
            label: format!(
                "{}: {}, size {size}, {}",
                snippet(&*case.name, LONGEST_NAME),
                case.verdict,
                effort.text(effort.of(case))
            ),
        });
        // The axis has no room for the word.
        let top = match effort {
            Effort::Exchanges => highest.to_string(),
            Effort::Time => effort.text(highest),
        };
        let plot = Plot {
            description: format!("{} against size", effort.name()),
            points: points.collect(),
            levels: [(up(0.0), "0".into()), (up(1.0), top)],
            ends: [smallest, largest].map(|size| format!("size {size}")),
        };
        Some(Self { effort, plot })
    }
}
