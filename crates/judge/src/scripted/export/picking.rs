//! Watches the solutions' games, and keeps those that are worth a test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use orak_model::sync::locked;
use orak_search::DrawLog;

use crate::problem::{Attempt, Case, Played};
use crate::scripted::games::log_of;

/// The search starts with the tiny games and the largest, and goes on with all sorts.
const OPENING_GAMES: usize = 30;
const LARGEST_GAMES: usize = 10;
const GAMES_OF_A_RECORD: usize = 2;
const POSSIBLE_SAMPLES: usize = 20;
/// A sample should be about this many lines, and no line should be long.
const SAMPLE_LINES: usize = 8;
const BYTES_AS_BAD_AS_A_LINE: f64 = 40.0;

/// Why a game is kept. One that is kept for several reasons is named after the first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// The wrong solution of this name loses it.
    Beats(String),
    /// It is the folder's transcript of this name.
    Saved(String),
    /// A right solution came nearest to losing it, by this measure.
    Record(&'static str),
    Largest,
    Opening,
    Sample,
}

impl Reason {
    pub(super) fn label(&self) -> String {
        match self {
            Self::Beats(solution) => format!("beats-{solution}"),
            Self::Saved(transcript) => format!("saved-{transcript}"),
            Self::Record(measure) => (*measure).into(),
            Self::Largest => "large".into(),
            Self::Opening | Self::Sample => "game".into(),
        }
    }

    fn room(&self) -> usize {
        match self {
            Self::Beats(_) | Self::Saved(_) => 1,
            Self::Record(_) => GAMES_OF_A_RECORD,
            Self::Largest => LARGEST_GAMES,
            Self::Opening => OPENING_GAMES,
            Self::Sample => POSSIBLE_SAMPLES,
        }
    }
}

#[derive(Clone)]
pub(super) struct Pick {
    /// Higher is better. Of two that are equal, the earlier game wins, whichever ended first.
    merit: f64,
    pub(super) place: usize,
    pub(super) size: Option<u64>,
    pub(super) log: DrawLog,
    /// Only for a sample.
    pub(super) dialogue: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Picks {
    /// The best games for each reason and each solution, the best first.
    best: BTreeMap<(Reason, usize), Vec<Pick>>,
    /// Those for which some games were better than others.
    contested: BTreeSet<(Reason, usize)>,
    /// How often a right solution was started in one game.
    pub(super) pass_counts: BTreeSet<usize>,
    pub(super) has_scores: bool,
}

/// A solution whose games are watched.
#[derive(Clone)]
pub(crate) struct Player {
    /// The right solutions come first, from 0.
    pub(crate) number: usize,
    /// Only for a wrong one.
    pub(crate) wrong_name: Option<String>,
}

impl Picks {
    pub(super) fn offer(&mut self, reason: Reason, solution: usize, pick: Pick) {
        let room = reason.room();
        let best = self.best.entry((reason.clone(), solution)).or_default();
        if best.first().is_some_and(|leader| leader.merit != pick.merit) {
            self.contested.insert((reason, solution));
        }
        best.push(pick);
        best.sort_by(|left, right| right.merit.total_cmp(&left.merit).then(left.place.cmp(&right.place)));
        best.truncate(room);
    }

    /// All that were kept, but for the records of a measure that never varied.
    pub(super) fn kept(&self) -> Vec<(Reason, Pick)> {
        let mut kept = Vec::new();
        for (key @ (reason, _), picks) in &self.best {
            if self.contested.contains(key) || !matches!(reason, Reason::Record(_) | Reason::Largest) {
                kept.extend(picks.iter().map(|pick| (reason.clone(), pick.clone())));
            }
        }
        kept
    }

    fn watch(&mut self, player: &Player, place: usize, played: &Played) -> Result<()> {
        let log = log_of(played)?;
        let game = Pick::new(log.clone(), place)?;
        if let Some(name) = &player.wrong_name {
            if played.is_lost() {
                self.offer(Reason::Beats(name.clone()), player.number, game);
            }
            return Ok(());
        }
        self.pass_counts.insert(played.transcript.passes.len());
        self.has_scores |= log.score.is_some();
        let measures = [
            ("highest-target", log.target),
            ("lowest-score", log.score.map(|score| -score)),
            ("nearest-limit", log.near.as_ref().map(|near| near.used / near.limit)),
            ("most-exchanges", played.exchanges().map(|lines| lines as f64)),
            ("most-draws", Some(log.draw_count as f64)),
        ];
        for (name, value) in measures {
            if let Some(merit) = value {
                self.offer(Reason::Record(name), player.number, Pick { merit, ..game.clone() });
            }
        }
        if player.number == 0 {
            self.offer(Reason::Largest, 0, Pick { merit: played.n.unwrap_or(0) as f64, ..game.clone() });
            self.offer(Reason::Opening, 0, game.clone());
            let mut dialogue = Vec::new();
            played.transcript.write_interaction(&mut dialogue)?;
            let lines = dialogue.iter().filter(|&&byte| byte == b'\n').count();
            let merit = -(lines.abs_diff(SAMPLE_LINES) as f64)
                - (dialogue.len() as f64 / BYTES_AS_BAD_AS_A_LINE).floor();
            self.offer(Reason::Sample, 0, Pick { merit, dialogue, ..game });
        }
        Ok(())
    }
}

impl Pick {
    pub(super) fn new(log: DrawLog, place: usize) -> Result<Self> {
        let size = log.size(&log.first_draws(1)?).and_then(|size| u64::try_from(size).ok());
        Ok(Self { merit: 0.0, place, size, log, dialogue: Vec::new() })
    }
}

/// A game that is offered as a test once it has been played.
pub(super) struct WatchedCase {
    pub(super) case: Arc<dyn Case>,
    pub(super) place: usize,
    pub(super) player: Player,
    pub(super) picks: Arc<Mutex<Picks>>,
}

impl Case for WatchedCase {
    fn name(&self) -> &Arc<str> {
        self.case.name()
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let played = self.case.play(attempt)?;
        locked(&self.picks).watch(&self.player, self.place, &played)?;
        Ok(played)
    }
}
