//! Orak Go, the egg game. Live play, replay, shrinking, exploration, play by hand and the outward interactor
//! all put their moves through one [`Table`].

mod adjust;
mod by_hand;
mod cases;
mod explore;
mod live;
mod review;
mod shrink;
mod table;
mod view;

pub use self::adjust::{Adjustment, adjust};
pub use self::by_hand::{HandGame, Reply};
pub(crate) use self::cases::{EggCase, strategies};
pub(crate) use self::explore::{Explorer, Findings};
pub(crate) use self::review::review;
pub(crate) use self::table::Table;
pub(crate) use self::view::Game;
pub use self::view::GameView;
