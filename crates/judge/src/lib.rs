//! The judge: builds submissions, plays cases, gives verdicts, and records, replays, shrinks and
//! explores games. Each command of [`Judge`] yields one [`Report`].

mod case;
mod eggs;
mod files;
mod interrupt;
mod limits;
mod outward;
mod package;
mod problem;
mod process;
mod program;
mod results;
mod session;
mod station;
mod stones;
mod text;
mod transcript;
mod verdict;
mod viewing;
mod words;

pub use orak_sandbox::{serve_if_warden, stdout_was_closed};

pub use self::eggs::{Adjustment, GameView, HandGame, Reply, adjust};
pub use self::files::{check_writable, write_whole};
pub use self::interrupt::interrupt;
pub use self::outward::{PackageFormat, Referee, export};
pub use self::package::{BareInteractor, Protocol};
pub use self::problem::{Builtin, ProblemSource};
pub use self::results::{Change, Comparison, Outcome, Report, Shard, merge};
pub use self::session::{Contestants, Diagnosis, Judge, Options, Selection};
pub use self::text::{counted, printable, snippet};
pub use self::transcript::{Listen, Side};
pub use self::verdict::Verdict;
pub use self::viewing::Viewing;
