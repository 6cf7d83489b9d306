//! The values that all other crates speak in. It opens no file and starts no process.
//!
//! Start at [`Ruling`], the verdict on one case. A [`transcript::Transcript`] records that case, [`scoring`]
//! adds cases up, and a [`results::Report`] is what every command yields.

mod award;
mod ending;
pub mod globs;
mod guess;
mod limits;
mod progress;
pub mod results;
mod role;
pub mod scoring;
mod signals;
pub mod sync;
pub mod text;
pub mod transcript;
mod verdict;
mod wiring;
pub mod words;

pub use self::award::Award;
pub use self::ending::{MOST_TASKS, ProcessEnd, Stop};
pub use self::guess::Guess;
pub use self::limits::{LARGEST_SOURCE_MIB, Limits, MIB, millis};
pub use self::progress::InputProgress;
pub use self::role::Role;
pub use self::signals::{SIGABRT, signal_name};
pub use self::verdict::{Opinion, Ruling, Verdict};
pub use self::wiring::{NamedFiles, Wiring};
