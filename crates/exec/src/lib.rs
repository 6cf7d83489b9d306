//! Runs programs: the workers, the clocks of a running program, the drivers for a batch run and for a
//! dialogue, and the arbiter that says who is to blame.
//!
//! A [`WorkerPool`] lends a [`Worker`], at which [`run_batch`], [`Relay::run`] or [`play_in_process`] runs an
//! [`Invocation`].

mod arbiter;
mod batch;
mod dialogue;
mod fresh_start;
mod host;
mod in_process;
pub mod interrupt;
mod invocation;
mod meter;
mod out_of_memory;
mod pipes;
mod recorder;
mod relay;
mod running;
mod stderr_log;
mod stub_wiring;
mod unflushed;
mod workers;

pub use self::batch::run_batch;
pub use self::dialogue::{OpinionOf, Overheard};
pub use self::host::{host_limit_behind_build, host_limit_in_force};
pub use self::in_process::{GameState, InProcessJudge, play_in_process, play_with_typed_judge};
pub use self::invocation::{Invocation, replace_file_name};
pub use self::out_of_memory::{Heap, jvm_mark_option};
pub use self::pipes::{BLOCK, FifoPaths};
pub use self::relay::{Contender, FifoLayout, MOST_STARTS, Relay, Relayed};
pub use self::running::CannotRun;
pub use self::stub_wiring::observe_wiring;
pub use self::workers::{Next, Worker, WorkerPool};
