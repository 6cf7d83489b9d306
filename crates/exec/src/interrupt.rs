//! Ctrl-C. Everything that waits looks here at least once a tick.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Ends every running program, and makes the work under way return what it has so far.
pub fn interrupt() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn check() -> Result<(), Interrupted> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Turns an interruption into `None`, and leaves other errors as they are.
pub fn unless_interrupted<T>(result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    match result {
        Err(error) if error.is::<Interrupted>() => Ok(None),
        other => other.map(Some),
    }
}
