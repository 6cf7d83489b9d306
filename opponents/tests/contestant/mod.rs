//! A contestant in this process, with a fault that a test chooses.

use orak_games::eggs::{Position, Referee, Turn};
use orak_opponents::Opponent;

/// What it does wrong, given the position before a move and the move's basket.
#[derive(Clone, Copy)]
pub(crate) enum Defect {
    /// It plays on after this unsafe move.
    Misses(fn(&Position, usize) -> bool),
    /// It shouts after this safe move.
    Fears(fn(&Position, usize) -> bool),
    /// It never takes this basket, and shouts if no other is safe.
    Overlooks(fn(&Position, usize) -> bool),
}

/// The parity of the safe baskets that it takes first, lowest first.
#[derive(Clone, Copy)]
pub(crate) enum Prefers {
    Odd,
    Even,
}

fn choose(position: &Position, prefers: Prefers, defect: Defect) -> Option<usize> {
    let starts = match prefers {
        Prefers::Odd => [3, 2],
        Prefers::Even => [2, 3],
    };
    let mut baskets = starts.into_iter().flat_map(|start| (start..=position.n()).step_by(2));
    let is_hidden = |basket| matches!(defect, Defect::Overlooks(hides) if hides(position, basket));
    baskets.find(|&basket| position.stays_safe(basket) && !is_hidden(basket))
}

pub(crate) fn play(n: usize, prefers: Prefers, defect: Defect, jooyoung: &mut dyn Opponent) -> Referee {
    let mut game = Referee::new(n).unwrap();
    game.hyeonje_says("late");
    let mut shouts = n % 2 == 1;
    loop {
        let position = game.position();
        match game.turn() {
            Turn::Hyeonje => {
                let basket = match position.flaw() {
                    _ if shouts => None,
                    Some(_) => position.empty_baskets().next(),
                    None => choose(position, prefers, defect),
                };
                game.hyeonje_says(&basket.map_or("orakGo".into(), |basket| basket.to_string()));
            }
            Turn::Jooyoung => {
                let play = jooyoung.pick(&game);
                if let orak_games::eggs::Move::Basket(basket) = play {
                    shouts = match (defect, position.stays_safe(basket)) {
                        (Defect::Misses(misses), false) => !misses(position, basket),
                        (Defect::Fears(fears), true) => fears(position, basket),
                        (_, is_safe) => !is_safe,
                    };
                }
                game.jooyoung_plays(play).unwrap();
            }
            _ => return game,
        }
    }
}

/// The number of even baskets that are safe and still empty.
pub(crate) fn backlog(position: &Position) -> usize {
    (2..=position.n()).step_by(2).filter(|&basket| position.stays_safe(basket)).count()
}

/// The number of runs with more than one waiting place.
pub(crate) fn long_runs(position: &Position) -> usize {
    (3..position.n()).step_by(2).filter(|&odd| position.is_empty(odd) && !position.is_empty(odd - 2)).count()
}

/// Whether every other basket within `reach` of this one is full.
pub(crate) fn is_buried(position: &Position, basket: usize, reach: usize) -> bool {
    let n = position.n();
    (1..=reach)
        .flat_map(|step| [basket + step, basket + n - step % n])
        .all(|side| !position.is_empty((side - 1) % n + 1))
}
