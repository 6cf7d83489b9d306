//! The values that all other modules speak in: verdicts, limits, and how a process ended. No I/O.

mod award;
mod ending;
mod guess;
mod limits;
mod progress;
mod role;
mod signals;
mod verdict;

pub(crate) use self::award::Award;
#[cfg(test)]
pub(crate) use self::ending::MOST_TASKS;
pub(crate) use self::ending::{ProcessEnd, Stop};
pub use self::guess::Guess;
pub use self::limits::Limits;
pub(crate) use self::limits::{MIB, millis};
pub(crate) use self::progress::InputProgress;
pub(crate) use self::role::Role;
#[cfg(test)]
pub(crate) use self::signals::signal_name;
pub use self::verdict::Verdict;
pub(crate) use self::verdict::{Opinion, Ruling};
