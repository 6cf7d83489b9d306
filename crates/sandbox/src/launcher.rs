//! A sandbox of any back end, and the program that runs in it. Both lend out their [`Sandbox`].

use std::io;
use std::ops::{Deref, DerefMut};

use crate::{Ending, Sandbox, Spec, Streams};

/// Runs programs one at a time.
pub struct Launcher(Box<dyn Sandbox>);

impl Launcher {
    pub(crate) fn new(sandbox: impl Sandbox + 'static) -> Self {
        Self(Box::new(sandbox))
    }

    /// As [`Sandbox::start`]. No other program can start while the [`Process`] lives.
    pub fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<Process<'_>> {
        self.0.start(spec, streams)?;
        Ok(Process(&mut *self.0))
    }

    /// As [`Sandbox::dismiss`].
    pub fn dismiss(&mut self) {
        self.0.dismiss();
    }
}

impl Deref for Launcher {
    type Target = dyn Sandbox;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// A started program. Dropping it ends the program and all its children.
pub struct Process<'a>(&'a mut (dyn Sandbox + 'static));

impl Process<'_> {
    /// Ends it and all its children, unless they have ended, and says how it ended.
    pub fn stop(&mut self) -> io::Result<Ending> {
        self.0.stop()?;
        self.0.ending().cloned().ok_or_else(|| io::Error::other("the program did not start"))
    }
}

impl Deref for Process<'_> {
    type Target = dyn Sandbox;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl DerefMut for Process<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // If the sandbox is broken, the next start reports it.
        let _ = self.0.stop();
    }
}
