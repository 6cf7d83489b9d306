//! What the system gives whichever back end runs the programs: pipes, timers, folders and limits.

pub(crate) mod files;
pub(crate) mod host;
pub(crate) mod host_limits;
pub(crate) mod pipes;
pub(crate) mod scratch;
pub(crate) mod signals;
pub(crate) mod ticker;
