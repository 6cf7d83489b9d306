//! What a system must give in order to run programs, and what it may give besides.

use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Ending, Launcher, Sample, Scratch, Spec, Streams, Waitable};

/// One way of running programs.
pub trait Backend: Send + Sync {
    /// The cores that programs may use, in the order in which to fill them.
    fn cores(&self) -> io::Result<Vec<usize>>;

    /// Keeps this thread on a core. A back end that cannot pin leaves it where it is.
    fn pin_to(&self, _core: usize) -> io::Result<()> {
        Ok(())
    }

    /// One of `others` that is free, if other work crowds this thread's core, `own`. The thread stays on `own`.
    fn freer_core(&self, _own: usize, _others: &[usize]) -> io::Result<Option<usize>> {
        Ok(None)
    }

    /// Begins to set up a sandbox on a core. It does not wait, so that the caller can get on meanwhile.
    fn open(&self, core: usize) -> io::Result<Opening>;
}

/// A sandbox that is being set up. Calling it waits until that is done.
pub type Opening = Box<dyn FnOnce() -> io::Result<Launcher> + Send>;

/// A place where one program runs at a time. [`Launcher`] is its public face, and sees to it that each
/// `start` is followed by a `stop`. Dropping it ends whatever runs there.
pub trait Sandbox: Send {
    /// What it can do beyond running programs within limits.
    fn abilities(&self) -> &Abilities;

    /// The folder that its programs may write to.
    fn scratch(&self) -> &Scratch;

    /// Need not wait for the start: if that fails, the pipes close and the next call says why.
    fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<()>;

    /// The latest program's ending, once a call here has learnt of it.
    fn ending(&self) -> Option<&Ending>;

    /// Becomes ready when the program ends.
    fn end_signal(&self) -> Waitable<'_>;

    /// Blocks until the program has ended or a [`crate::Ticker`] ticks.
    fn wait(&mut self) -> io::Result<()>;

    /// `None` once the program has ended. Waits that are longer than `horizon` count as endless.
    fn sample(&mut self, horizon: Duration) -> io::Result<Option<Sample>>;

    /// Ends the program and all its children, unless they have ended.
    fn stop(&mut self) -> io::Result<()>;

    /// A sandbox for a build script, whose programs can also make links and run the files that they make.
    /// Its scratch folder is `stem` with a random ending, a path that is free again once it is dropped.
    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher>;

    /// The short lines of text that lie at the start of a block of the program's memory, as unflushed
    /// output does. Called only with [`Abilities::finds_unflushed_text`].
    fn buffered_lines(&mut self) -> io::Result<Vec<Vec<u8>>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Does to the program what Ctrl-C would. Called only with [`Abilities::finds_unflushed_text`].
    fn interrupt(&mut self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Begins to close down, without waiting, so that several can close at once.
    fn dismiss(&mut self) {}
}

/// What a back end need not give. The default is none of it. Whether it sees a program's waits shows in
/// each [`Sample`], and a [`Spec`]'s wishes for a quicker start may always be ignored.
#[derive(Clone, Debug, Default)]
pub struct Abilities {
    /// What reports call the back end.
    pub backend: &'static str,
    /// Why programs are not confined, for a sandbox that was asked to confine them and does not.
    pub lack: Lack,
    /// How programs are confined.
    pub protections: Protections,
    /// It can search a stuck program for output that it did not flush.
    pub finds_unflushed_text: bool,
    /// Its programs can talk through named pipes in the scratch folder.
    pub has_named_pipes: bool,
}

/// What keeps a host from confining programs, in words for the user.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lack {
    /// Follows "it has no".
    pub missing: &'static str,
    /// A sentence on where else to judge other people's programs, if there is such a place.
    pub advice: Option<&'static str>,
}

/// What is in force for the programs of one launcher.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    /// Confinement was asked for.
    pub enabled: bool,
    /// The Landlock version in use; 0 if file access is not confined.
    pub landlock: u32,
    /// System calls are filtered.
    pub seccomp: bool,
    /// Its own user, PID and mount namespaces.
    pub namespaces: bool,
    /// Forks are traced, so the task cap is exact rather than polled.
    pub tracing: bool,
    /// Seatbelt confines files, sockets and signals, and has been seen to refuse.
    pub seatbelt: bool,
}

impl Protections {
    /// Whether both file access and system calls are confined.
    pub fn confines(&self) -> bool {
        (self.landlock > 0 && self.seccomp) || self.seatbelt
    }
}
