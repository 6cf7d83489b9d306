//! Files, pipes and signals on Linux and macOS.

pub(crate) mod files;
pub(crate) mod host;
pub(crate) mod limits;
pub(crate) mod pipes;
pub(crate) mod signals;
