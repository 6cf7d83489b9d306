//! The ring in text: baskets clockwise around a box, each as `basket[egg]`.

use std::io;

use crate::console::Console;
use crate::game_view::GameView;

const LARGEST_DRAWN: usize = 32;

impl Console<'_> {
    /// Draws the game's last position, or nothing if the ring is too large for a terminal.
    pub fn ring(&mut self, game: &GameView) -> io::Result<()> {
        let n = game.n;
        if n > LARGEST_DRAWN {
            return Ok(());
        }
        let digits = n.to_string().len();
        let winning = game.winning_move.as_ref().and_then(|word| word.parse::<usize>().ok());
        let lost_by_an_egg = game.losing_step.is_some_and(|step| game.steps[step].egg.is_some());
        let losing = if lost_by_an_egg { game.losing_egg } else { None };
        let cell = |basket: usize| {
            let egg = game.baskets.iter().position(|&own| own == basket).map(|index| index + 1);
            let mark = if egg.is_some() && egg == losing {
                '!'
            } else if winning == Some(basket) {
                '*'
            } else {
                ' '
            };
            format!("{basket:>digits$}[{:>digits$}]{mark} ", egg.map_or(String::new(), |egg| egg.to_string()))
        };
        let across = (n / 4 + 1).max(2);
        let down = n.saturating_sub(2 * across) / 2;
        let top = n - across - 2 * down;
        let gap = " ".repeat(cell(1).len());
        let row = |baskets: Vec<usize>| {
            let (last, others) =
                baskets.split_last().map_or((String::new(), &[][..]), |(last, others)| (cell(*last), others));
            others.iter().map(|&basket| cell(basket)).collect::<String>()
                + &gap.repeat(top.max(across) - baskets.len())
                + &last
        };
        self.lines("  ", &row((1..=top).collect()))?;
        for step in 0..down {
            self.lines("  ", &row(vec![n - step, top + 1 + step]))?;
        }
        self.lines("  ", &row((top + down + 1..=n - down).rev().collect()))?;
        let keys = [
            Some("basket[egg], clockwise"),
            losing.map(|_| "! the move that lost"),
            winning.map(|_| "* would have won"),
        ];
        self.lines("  ", &keys.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}
