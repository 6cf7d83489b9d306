//! A sandbox of any back end, and the program that runs in it.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::{Abilities, Ending, Sample, Sandbox, Scratch, Spec, Streams, Waitable};

/// Runs programs one at a time. Its methods, and those of [`Process`], are described at [`Sandbox`].
pub struct Launcher(Box<dyn Sandbox>);

#[expect(missing_docs, reason = "`Sandbox` has them")]
impl Launcher {
    pub fn new(sandbox: impl Sandbox + 'static) -> Self {
        Self(Box::new(sandbox))
    }

    pub fn abilities(&self) -> &Abilities {
        self.0.abilities()
    }

    pub fn scratch(&self) -> &Scratch {
        self.0.scratch()
    }

    pub fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<Process<'_>> {
        self.0.start(spec, streams)?;
        Ok(Process(&mut *self.0))
    }

    pub fn open_for_script(&self, stem: &Path) -> io::Result<Self> {
        self.0.open_for_script(stem)
    }

    pub fn dismiss(&mut self) {
        self.0.dismiss();
    }
}

/// A started program. Dropping it ends the program and all its children.
pub struct Process<'a>(&'a mut dyn Sandbox);

#[expect(missing_docs, reason = "`Sandbox` has them")]
impl Process<'_> {
    pub fn abilities(&self) -> &Abilities {
        self.0.abilities()
    }

    pub fn scratch(&self) -> &Scratch {
        self.0.scratch()
    }

    pub fn has_ended(&self) -> bool {
        self.0.ending().is_some()
    }

    pub fn end_signal(&self) -> Waitable<'_> {
        self.0.end_signal()
    }

    pub fn wait(&mut self) -> io::Result<()> {
        self.0.wait()
    }

    pub fn sample(&mut self, horizon: Duration) -> io::Result<Option<Sample>> {
        self.0.sample(horizon)
    }

    pub fn buffered_lines(&mut self) -> io::Result<Vec<Vec<u8>>> {
        self.0.buffered_lines()
    }

    pub fn interrupt(&mut self) -> io::Result<()> {
        self.0.interrupt()
    }

    pub fn stop(&mut self) -> io::Result<Ending> {
        self.0.stop()?;
        self.0.ending().cloned().ok_or_else(|| io::Error::other("the program did not start"))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // If the sandbox is broken, the next start reports it.
        let _ = self.0.stop();
    }
}
