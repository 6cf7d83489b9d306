//! The opponent that plays a style until the moment for her ending comes.
//!
//! In a safe position an empty odd basket is always a safe move, and there is an unsafe move
//! exactly as long as an odd basket is empty. So she times her ending by the empty odd baskets.

use orak_games::Random;
use orak_games::eggs::{Move, Position, Referee};

use crate::Opponent;
use crate::pool::Pool;
use crate::strategy::{GameEnding, Moment, Style};

/// Plays safely in a [`Style`] until the [`Moment`] comes, and then makes her [`GameEnding`].
pub(crate) struct Composed {
    style: Style,
    ending: Option<(GameEnding, Moment)>,
    random: Random,
    /// The empty odd baskets.
    odds: Pool,
    /// The empty even baskets that are safe.
    safe_evens: Pool,
    /// The moves that make her ending.
    targets: Option<Pool>,
    eggs_seen: usize,
    odds_left: usize,
    safe_evens_left: usize,
    /// The ending is due once `odds_left` is down to this.
    due_at: usize,
    /// The basket whose content her style carries along the ring.
    carried: Option<usize>,
    /// The basket whose content the `carried` ending carries.
    traveller: Option<usize>,
}

impl Opponent for Composed {
    fn pick(&mut self, game: &Referee) -> Move {
        let position = game.position();
        if position.flaw().is_some() {
            return Move::Shout;
        }
        if game.hyeonje_started() {
            // Safe play now wins, and any ending would throw that away.
            self.ending = None;
        }
        self.catch_up(position);
        self.end(position).unwrap_or_else(|| Move::Basket(self.safe_basket(position)))
    }
}

fn is_odd(_: &Position, basket: usize) -> bool {
    basket % 2 == 1
}

fn is_unsafe(position: &Position, basket: usize) -> bool {
    !position.stays_safe(basket)
}

/// Whether both baskets beside this one are full, which is the rule if the swaps are ignored.
fn looks_safe(position: &Position, basket: usize) -> bool {
    position.beside(basket).iter().all(|&side| !position.is_empty(side))
}

fn has_neighbours(position: &Position, basket: usize, sides: [bool; 2]) -> bool {
    !is_odd(position, basket) && position.neighbours_of(basket).map(|egg| egg.is_some()) == sides
}

fn targets(ending: GameEnding) -> Option<Pool> {
    let test: fn(&Position, usize) -> bool = match ending {
        GameEnding::Shout => return None,
        GameEnding::Travelled => return Some(Pool::new(is_unsafe, Some(Position::swaps_of))),
        GameEnding::Unsafe | GameEnding::Carried => is_unsafe,
        GameEnding::Opposite => {
            |at, basket| is_unsafe(at, basket) && at.place_of(basket) == (at.n() / 2).next_multiple_of(2)
        }
        GameEnding::Lonely => |at, basket| has_neighbours(at, basket, [false, false]),
        GameEnding::Left => |at, basket| has_neighbours(at, basket, [true, false]),
        GameEnding::Right => |at, basket| has_neighbours(at, basket, [false, true]),
        GameEnding::SeamLow => |at, basket| is_unsafe(at, basket) && at.place_of(basket) == 2,
        GameEnding::SeamHigh => |at, basket| is_unsafe(at, basket) && at.place_of(basket) == at.n(),
        GameEnding::Rim => |at, basket| is_unsafe(at, basket) && (basket == 2 || basket == at.n()),
        GameEnding::Disguised => |at, basket| is_unsafe(at, basket) && looks_safe(at, basket),
        GameEnding::Decoy => |at, basket| has_neighbours(at, basket, [true, true]) && !looks_safe(at, basket),
    };
    Some(Pool::new(test, None))
}

impl Composed {
    pub(crate) fn new(style: Style, ending: Option<(GameEnding, Moment)>, random: Random) -> Self {
        let rank: Option<fn(&Position, usize) -> usize> = match style {
            Style::Low => Some(|position, basket| position.n() - basket),
            Style::High => Some(|_, basket| basket),
            _ => None,
        };
        Self {
            style,
            ending,
            random,
            odds: Pool::new(is_odd, rank),
            safe_evens: Pool::new(|at, basket| has_neighbours(at, basket, [true, true]), rank),
            targets: ending.and_then(|(ending, _)| targets(ending)),
            eggs_seen: 0,
            odds_left: 0,
            safe_evens_left: 0,
            due_at: 0,
            carried: None,
            traveller: None,
        }
    }

    /// Updates her pools and counts with the eggs placed since her last move.
    fn catch_up(&mut self, position: &Position) {
        if self.eggs_seen == 0 {
            self.start(position);
        }
        let fresh = &position.baskets()[self.eggs_seen..];
        for (&basket, egg) in fresh.iter().zip(self.eggs_seen + 1..) {
            if !is_odd(position, basket) {
                self.safe_evens_left -= 1;
                continue;
            }
            self.odds_left -= 1;
            // An odd egg's step happens at its own basket and changes only the places beside it.
            for (side, place) in position.beside(basket).into_iter().enumerate() {
                let beyond = position.egg_in(position.beside(place)[side]);
                self.safe_evens_left += usize::from(beyond.is_some_and(|earlier| earlier < egg));
                self.safe_evens.offer(position, position.basket_at(place));
                if let Some(targets) = &mut self.targets {
                    targets.offer(position, position.basket_at(place));
                    targets.offer(position, place);
                }
            }
        }
        self.eggs_seen += fresh.len();
    }

    fn start(&mut self, position: &Position) {
        self.odds_left = position.n() / 2;
        for basket in 2..=position.n() {
            match &mut self.targets {
                _ if is_odd(position, basket) => self.odds.offer(position, basket),
                Some(targets) => targets.offer(position, basket),
                None => {}
            }
        }
        self.due_at = match self.ending {
            Some((_, Moment::First)) => self.odds_left,
            Some((_, Moment::Middle)) => self.odds_left / 2,
            Some((_, Moment::Sometime)) => self.random.index(self.odds_left),
            // A lonely content needs two empty odd baskets, and a round may fill two more.
            Some((GameEnding::Lonely | GameEnding::Decoy, _)) => 3,
            _ => 0,
        };
    }

    /// The move that makes her ending, or leads up to it, if that is due.
    fn end(&mut self, position: &Position) -> Option<Move> {
        let (ending, moment) = self.ending?;
        let late = matches!(moment, Moment::Last | Moment::Brink);
        let Some(targets) = &mut self.targets else {
            let due = match moment {
                Moment::Brink => position.eggs_left() <= 2,
                Moment::Last => position.eggs_left() <= 4,
                _ => self.odds_left <= self.due_at,
            };
            return due.then_some(Move::Shout);
        };
        let must_fill_odd = self.safe_evens_left == 0;
        let last_chance = match moment {
            Moment::Brink => self.odds_left == 1 && (must_fill_odd || position.eggs_left() <= 4),
            // She may fill an odd basket now, and the contestant the next.
            _ => self.odds_left == 1 || (self.odds_left == 2 && (must_fill_odd || !late)),
        };
        if !last_chance && self.odds_left > self.due_at {
            return None;
        }
        let target = targets.pick(position, &mut self.random);
        if ending == GameEnding::Carried && !last_chance {
            return self.journey(position).map(Move::Basket);
        }
        let settle = last_chance && ending != GameEnding::Decoy;
        let any_unsafe = || position.empty_baskets().find(|&basket| is_unsafe(position, basket));
        self.loose_traveller(position).or(target).or_else(|| settle.then(any_unsafe)?).map(Move::Basket)
    }

    fn safe_basket(&mut self, position: &Position) -> usize {
        let moment = self.ending.map(|(_, moment)| moment);
        let carries = matches!(self.style, Style::CarryUp | Style::CarryDown);
        // Filling even baskets first keeps an odd one, and so an unsafe move, for the end.
        let steers = moment == Some(Moment::Brink)
            || (moment == Some(Moment::Last) && (!carries || self.odds_left <= 2));
        let wants_even = match self.style {
            _ if self.odds_left == 0 => true,
            _ if self.safe_evens_left == 0 => false,
            _ if steers => true,
            Style::EvensEarly => true,
            Style::EvensLate | Style::CarryUp | Style::CarryDown => false,
            Style::Patient => self.random.index(self.odds_left + self.safe_evens_left) >= self.odds_left,
            Style::Low | Style::High => {
                let even = self.safe_evens.pick(position, &mut self.random);
                (even < self.odds.pick(position, &mut self.random)) == (self.style == Style::Low)
            }
        };
        let basket = match (wants_even, carries) {
            (true, _) => self.safe_evens.pick(position, &mut self.random),
            (false, true) => self.carry(position),
            (false, false) => self.odds.pick(position, &mut self.random),
        };
        basket.expect("a safe position with an egg left has a safe move")
    }

    /// The carried basket, as long as taking it would be unsafe.
    fn loose_traveller(&self, position: &Position) -> Option<usize> {
        self.traveller.filter(|&basket| position.is_empty(basket) && is_unsafe(position, basket))
    }

    /// Carries a content that starts away from the seam, and takes its basket just before it
    /// would come to rest. A contestant that plays at random soon blocks any fixed plan.
    fn journey(&mut self, position: &Position) -> Option<usize> {
        let n = position.n();
        let ahead = usize::from(self.style != Style::CarryDown);
        let step = |place| position.beside(place)[ahead];
        if let Some(basket) = self.loose_traveller(position) {
            let next = step(position.place_of(basket));
            // The contestant may take the step after hers, and the content must still be loose then.
            let road = std::iter::successors(Some(next), |&odd| Some(step(step(odd))));
            return Some(if road.take(3).all(|odd| position.is_empty(odd)) { next } else { basket });
        }
        let margin = (n / 16 + self.random.index(n / 8 + 1) + 4) | 1;
        let start = [n.saturating_sub(margin), margin][ahead];
        let odd =
            if position.is_empty(start) { start } else { self.odds.pick(position, &mut self.random)? };
        self.traveller = Some(position.basket_at(position.beside(odd)[1 - ahead]));
        Some(odd)
    }

    /// The odd basket whose step moves the carried content on, or starts a new journey.
    fn carry(&mut self, position: &Position) -> Option<usize> {
        let ahead = usize::from(self.style == Style::CarryUp);
        let behind = |odd| position.basket_at(position.beside(odd)[1 - ahead]);
        let next = match self.carried {
            Some(basket) => position.beside(position.place_of(basket))[ahead],
            // The contents that egg 1 swapped have the whole ring before them.
            None => position.beside(position.place_of([2, position.n()][ahead]))[ahead],
        };
        let odd = if position.is_empty(next) { next } else { self.odds.pick(position, &mut self.random)? };
        self.carried = Some(behind(odd));
        Some(odd)
    }
}
