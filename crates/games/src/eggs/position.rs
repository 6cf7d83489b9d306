//! A stage-2 position and the linear rule for whether the adjuster can still win it.
//! `docs/28697.md` has the proof.

use std::fmt;
use std::ops::RangeInclusive;

/// The numbers of baskets that the problem allows.
pub const SIZES: RangeInclusive<usize> = 3..=10_000;

/// A number of baskets outside [`SIZES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("n = {0} is out of range: 28697 has 3 ≤ n ≤ 10000")]
pub struct SizeError(pub usize);

/// A move that the rules forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// The number is not from 1 to n.
    #[error("there is no basket {basket}: they are numbered 1 to {n}")]
    NoSuchBasket {
        /// The number that was named.
        basket: usize,
        /// The number of baskets.
        n: usize,
    },
    /// The basket already holds an egg.
    #[error("basket {basket} already holds egg {egg}")]
    Full {
        /// The basket that was named.
        basket: usize,
        /// The egg that it holds.
        egg: usize,
    },
    /// Egg 1 went into this basket, and not basket 1.
    #[error("egg 1 must go into basket 1, not basket {0}")]
    FirstEggElsewhere(usize),
    /// A shout came before egg 1.
    #[error("nobody may shout before egg 1 is down")]
    EarlyShout,
}

/// Why a position is unsafe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// No ring of odd size survives stage 3.
    OddRing {
        /// The number of baskets.
        n: usize,
    },
    /// `egg` went into an even basket whose content, now at `place`, lacked a placed neighbour.
    EarlyEgg {
        /// The egg that made the position unsafe.
        egg: usize,
        /// The basket that it went into.
        basket: usize,
        /// Where the swaps of stage 3 carry it before its own step.
        place: usize,
        /// The earlier egg to the left of that place, if there is one.
        left: Option<usize>,
        /// The earlier egg to the right of that place, if there is one.
        right: Option<usize>,
    },
}

impl Flaw {
    /// The egg that made the position unsafe.
    pub fn egg(self) -> usize {
        match self {
            Self::OddRing { .. } => 1,
            Self::EarlyEgg { egg, .. } => egg,
        }
    }

    pub(super) fn headline(self) -> String {
        match self {
            Self::OddRing { n } => format!("n = {n} is odd, so the position was unsafe from egg 1 on"),
            Self::EarlyEgg { egg, basket, .. } => {
                format!("egg {egg} in basket {basket} made the position unsafe")
            }
        }
    }

    pub(super) fn reason(self) -> String {
        match self {
            Self::OddRing { .. } => "no ring of odd size survives stage 3".into(),
            Self::EarlyEgg { egg, basket, place, left, right } => {
                let found = if place == basket {
                    format!("stage 3 finds egg {egg} still at place {place}")
                } else {
                    format!("the swaps of stage 3 carry egg {egg} to place {place}")
                };
                match left.or(right) {
                    Some(smaller) => {
                        format!("{found}, between egg {smaller} and a later egg: an ordered triple")
                    }
                    None => format!(
                        "{found}, between two later eggs; that leaves runs of even length to fill, \
                         which forces an ordered triple"
                    ),
                }
            }
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.headline(), self.reason())
    }
}

/// The eggs placed so far, with their stage-3 steps already taken.
///
/// Each step swaps two *contents*: a basket's egg, or the egg that it has yet to get. A *place* is
/// where the swaps have carried a content. Places stop moving once the position is unsafe.
#[derive(Clone, Debug)]
pub struct Position {
    baskets: Vec<usize>,
    /// Entry `i` describes both basket `i` and place `i`; entry 0 is unused.
    slots: Vec<Slot>,
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    egg: u16,
    place_of_content: u16,
    swaps_of_content: u16,
    basket_at_place: u16,
}

impl Position {
    /// A ring of `n` empty baskets.
    pub fn new(n: usize) -> Result<Self, SizeError> {
        if !SIZES.contains(&n) {
            return Err(SizeError(n));
        }
        let slot = |home| Slot { egg: 0, place_of_content: home, swaps_of_content: 0, basket_at_place: home };
        Ok(Self { baskets: Vec::with_capacity(n), slots: (0..=n as u16).map(slot).collect(), flaw: None })
    }

    /// The number of baskets, which is also the number of eggs.
    pub fn n(&self) -> usize {
        self.slots.len() - 1
    }

    /// The baskets of eggs 1, 2, ...
    pub fn baskets(&self) -> &[usize] {
        &self.baskets
    }

    /// How many eggs are still to be placed.
    pub fn eggs_left(&self) -> usize {
        self.n() - self.baskets.len()
    }

    /// Why the position is unsafe, or `None` while it is safe.
    pub fn flaw(&self) -> Option<Flaw> {
        self.flaw
    }

    /// The egg in this basket. `None` if it is empty or does not exist.
    pub fn egg_in(&self, basket: usize) -> Option<usize> {
        self.slots.get(basket).map(|slot| usize::from(slot.egg)).filter(|&egg| egg != 0)
    }

    /// Whether this basket exists and has no egg.
    pub fn is_empty(&self, basket: usize) -> bool {
        basket != 0 && self.slots.get(basket).is_some_and(|slot| slot.egg == 0)
    }

    /// The empty baskets, lowest first.
    pub fn empty_baskets(&self) -> impl Iterator<Item = usize> {
        (1..=self.n()).filter(|&basket| self.is_empty(basket))
    }

    /// Where the swaps have carried this basket's content.
    pub fn place_of(&self, basket: usize) -> usize {
        self.slots[basket].place_of_content.into()
    }

    /// The basket whose content is now at this place.
    pub fn basket_at(&self, place: usize) -> usize {
        self.slots[place].basket_at_place.into()
    }

    /// How many swaps have moved this basket's content.
    pub fn swaps_of(&self, basket: usize) -> usize {
        self.slots[basket].swaps_of_content.into()
    }

    /// The places to the left and to the right of `place`.
    pub fn beside(&self, place: usize) -> [usize; 2] {
        let (before, after) = super::stage3::sides(place - 1, self.n());
        [before + 1, after + 1]
    }

    /// The eggs to the left and to the right of where this basket's content now is.
    pub fn neighbours_of(&self, basket: usize) -> [Option<usize>; 2] {
        self.beside(self.place_of(basket)).map(|place| self.egg_in(self.basket_at(place)))
    }

    /// Whether the next egg can go into `basket` and leave the position safe.
    pub fn stays_safe(&self, basket: usize) -> bool {
        self.is_empty(basket)
            && self.flaw.is_none()
            && self.n().is_multiple_of(2)
            && (basket % 2 == 1 || self.neighbours_of(basket).iter().all(Option::is_some))
    }

    /// Puts the next egg into `basket`, safe or not. An illegal move changes nothing.
    pub fn place(&mut self, basket: usize) -> Result<(), IllegalMove> {
        let n = self.n();
        let egg = self.baskets.len() + 1;
        if !(1..=n).contains(&basket) {
            return Err(IllegalMove::NoSuchBasket { basket, n });
        }
        if let Some(egg) = self.egg_in(basket) {
            return Err(IllegalMove::Full { basket, egg });
        }
        if egg == 1 && basket != 1 {
            return Err(IllegalMove::FirstEggElsewhere(basket));
        }
        let place = self.place_of(basket);
        if self.stays_safe(basket) {
            self.swap_beside(place);
        } else if n % 2 == 1 {
            self.flaw = Some(Flaw::OddRing { n });
        } else if self.flaw.is_none() {
            let [left, right] = self.neighbours_of(basket);
            self.flaw = Some(Flaw::EarlyEgg { egg, basket, place, left, right });
        }
        self.slots[basket].egg = egg as u16;
        self.baskets.push(basket);
        Ok(())
    }

    fn swap_beside(&mut self, place: usize) {
        let [left, right] = self.beside(place);
        for (basket, to) in [(self.basket_at(left), right), (self.basket_at(right), left)] {
            self.slots[to].basket_at_place = basket as u16;
            self.slots[basket].place_of_content = to as u16;
            self.slots[basket].swaps_of_content += 1;
        }
    }

    /// The adjuster's best full ring: odd baskets first. It survives if the position is safe.
    pub fn completion(&self) -> Vec<usize> {
        let mut ring: Vec<usize> = self.slots[1..].iter().map(|slot| slot.egg.into()).collect();
        let mut egg = self.baskets.len();
        for start in [0, 1] {
            for content in ring.iter_mut().skip(start).step_by(2).filter(|content| **content == 0) {
                egg += 1;
                *content = egg;
            }
        }
        ring
    }
}
