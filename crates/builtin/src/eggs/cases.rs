//! A game as a case: who Jooyoung is in it.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_games::eggs::{Move, Position, Referee};
use orak_judge::problem::{Attempt, Case, Played, Shrinkable, Shrunk, StepCheck};
use orak_model::text::snippet;
use orak_model::transcript::Header;
use orak_opponents::{Echo, Game, Script};

use super::{Table, live, shrink};

pub(crate) struct EggCase {
    name: Arc<str>,
    seed: u64,
    jooyoung: Jooyoung,
}

enum Jooyoung {
    Strategy(Game),
    Script { n: usize, moves: Vec<Move> },
    Echo(Box<Referee>),
}

impl EggCase {
    pub(crate) fn new(game: Game, seed: u64) -> Self {
        Self { name: game.name().into(), seed, jooyoung: Jooyoung::Strategy(game) }
    }

    /// Jooyoung repeats her side of a recorded game.
    pub(crate) fn echo(name: &str, record: Referee, seed: u64) -> Self {
        Self { name: name.into(), seed, jooyoung: Jooyoung::Echo(record.into()) }
    }

    /// The user's own moves for Jooyoung, checked as far as they can be without the contestant's.
    pub(crate) fn scripted(n: usize, words: &[String], seed: u64) -> Result<Self> {
        let mut position = Position::new(n)?;
        position.place(1)?;
        let mut moves = Vec::new();
        for (word, number) in words.iter().zip(1..) {
            let context = || format!("--moves: move {number}, `{}`", snippet(word, 40));
            ensure!(moves.last() != Some(&Move::Shout), "{}, comes after a shout", context());
            ensure!(number <= n / 2, "{}, is one more than Jooyoung can make at n = {n}", context());
            let Some(play) = Move::parse(word.trim()) else {
                bail!("{}, is neither a basket nor `orakGo`", context())
            };
            if let Move::Basket(basket) = play {
                ensure!(
                    basket > n || basket == 0 || position.is_empty(basket),
                    "{}, names a basket that is full by then",
                    context()
                );
                position.place(basket).with_context(context)?;
            }
            moves.push(play);
        }
        Ok(Self { name: format!("n{n}/moves").into(), seed, jooyoung: Jooyoung::Script { n, moves } })
    }
}

/// The first round in which two lists of moves differ, and the moves in it.
fn first_difference<'a>(planned: &'a [Move], made: &'a [Move]) -> Option<(usize, &'a Move, &'a Move)> {
    planned
        .iter()
        .zip(made)
        .zip(1..)
        .find(|((planned, made), _)| planned != made)
        .map(|((planned, made), round)| (round, planned, made))
}

impl Case for EggCase {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let header = |opponent: String| Header {
            case: self.name.to_string(),
            seed: self.seed,
            opponent: Some(opponent),
            ..Header::default()
        };
        match &self.jooyoung {
            Jooyoung::Strategy(game) => {
                live::play(attempt, game.n, &mut *game.opponent(self.seed), header(game.strategy.to_string()))
            }
            Jooyoung::Script { n, moves } => {
                let played =
                    live::play(attempt, *n, &mut Script::new(moves.clone()), header("moves".into()))?;
                Ok(with_note(played, |game| substitution(moves, game)))
            }
            Jooyoung::Echo(record) => {
                let n = record.position().n();
                let played = live::play(attempt, n, &mut Echo::new(record), header("replay".into()))?;
                Ok(with_note(played, |game| departure(record, game)))
            }
        }
    }

    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        match self.jooyoung {
            Jooyoung::Strategy(_) | Jooyoung::Script { .. } => Some(self),
            // A replay is asked for in order to see that very game.
            Jooyoung::Echo(_) => None,
        }
    }

    /// An opponent's name has colons, which would cost the file's name a hash.
    fn file_stem(&self) -> String {
        self.name.replace(':', "/")
    }

    fn selecting_flags(&self) -> Option<Vec<String>> {
        let Jooyoung::Strategy(game) = &self.jooyoung else { return None };
        Some(vec!["--n".into(), game.n.to_string(), "--opponent".into(), game.strategy.to_string()])
    }
}

impl Shrinkable for EggCase {
    fn shrink(
        &self,
        failed: &Played,
        check: &mut StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Shrunk>> {
        let origin = if let Jooyoung::Strategy(game) = &self.jooyoung { Some(game) } else { None };
        let smallest = shrink::shrink(failed, origin, self.seed, check, attempt)?;
        Ok(smallest.and_then(|played| {
            let case = Self::echo(&self.name, Table::of(&played)?.referee().clone(), self.seed);
            Some(Shrunk { case: Box::new(case), played })
        }))
    }
}

fn with_note(played: Played, note_on: impl Fn(&Referee) -> Option<String>) -> Played {
    let note = Table::of(&played).and_then(|table| note_on(table.referee()));
    Played { ruling: played.ruling.and(note.unwrap_or_default()), ..played }
}

fn substitution(script: &[Move], game: &Referee) -> Option<String> {
    let (round, planned, made) = first_difference(script, game.jooyoung_moves())?;
    Some(format!("basket {planned} was full by Jooyoung's move {round}, so she played {made}"))
}

fn departure(record: &Referee, game: &Referee) -> Option<String> {
    let opening = |referee: &Referee| match (referee.hyeonje_started(), referee.position().baskets()) {
        (true, _) => Some("first"),
        (false, []) => None,
        (false, _) => Some("late"),
    };
    let place = match (opening(record)?, opening(game)?) {
        (recorded, made) if recorded != made => format!("at the opening: `{made}`, not `{recorded}`"),
        _ => {
            let (round, recorded, made) = first_difference(record.hyeonje_moves(), game.hyeonje_moves())?;
            format!("at its move {round}: `{made}`, not `{recorded}`")
        }
    };
    Some(format!("it played differently from the transcript {place}"))
}
