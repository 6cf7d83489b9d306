//! Orak Go, the egg game. Live play, replay, shrinking, exploration, play by hand and the standalone
//! interactor all put their moves through one `Table`.

mod adjust;
mod by_hand;
mod cases;
mod exploration;
mod explore;
mod live;
mod problem;
mod review;
mod shrink;
mod table;

pub use self::adjust::{Adjustment, adjust};
pub use self::by_hand::{HandGame, Reply};
pub(super) use self::live::EggJudge;
pub(super) use self::problem::EggProblem;
pub use self::problem::EggSelection;
pub(super) use self::review::review;
pub(super) use self::table::Table;
