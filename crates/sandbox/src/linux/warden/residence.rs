//! Keeps a program between runs, as even a fork of Python takes longer than a small game.
//! [`crate::Spec::may_stay`] describes the program's side.
//!
//! A resident is in a tracer's stop between its runs, and is ended before any other program starts.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::net::{RecvFlags, recv};

use super::tracee::Tracee;
use super::tree::Tree;
use super::usage::own_cpu;
use crate::Spec;
use crate::remote::channel::Channel;

const REFUSAL: &[u8] = b"never";

/// A program that has stopped after a run. Dropping it ends it.
struct Resident(Option<Tracee>);

impl Drop for Resident {
    fn drop(&mut self) {
        if let Some(process) = &self.0 {
            process.end();
        }
    }
}

/// The place for one resident.
pub(super) struct Residence {
    /// The latest program that was invited, and our end of its socket.
    guest: Option<(Spec, Channel)>,
    resident: Resident,
    /// A program that has said that it will never stay.
    refuser: Option<Spec>,
}

impl Residence {
    pub(super) fn new() -> Self {
        Self { guest: None, resident: Resident(None), refuser: None }
    }

    /// Starts the resident's next run, if it is the `wanted` program, and otherwise ends it. Returns its
    /// process, and the CPU time of its earlier runs.
    pub(super) fn wake(&mut self, wanted: Option<&Spec>, streams: &[OwnedFd]) -> Option<(i32, Duration)> {
        let mut resident = std::mem::replace(&mut self.resident, Resident(None));
        let (spec, channel) = self.guest.take().filter(|(spec, _)| wanted == Some(spec))?;
        let process = resident.0.as_ref().filter(|process| !process.has_news())?;
        let earlier_cpu = own_cpu(process.0)?;
        channel.send_bytes(b"run", &streams.iter().map(AsFd::as_fd).collect::<Vec<_>>()).ok()?;
        process.resume().ok()?;
        self.guest = Some((spec, channel));
        resident.0.take().map(|process| (process.0, earlier_cpu))
    }

    /// The socket for a program that is about to start, unless it has refused before.
    pub(super) fn invite(&mut self, spec: &Spec) -> io::Result<Option<OwnedFd>> {
        if self.refuser.as_ref() == Some(spec) {
            return Ok(None);
        }
        let (channel, far_end) = Channel::pair()?;
        self.guest = Some((spec.clone(), channel));
        Ok(Some(far_end))
    }

    pub(super) fn has_guest(&self) -> bool {
        self.guest.is_some()
    }

    /// After a run: keeps the program if it has asked to stay, and otherwise ends it.
    pub(super) fn keep_or_end(&mut self, tree: &mut Tree<'_>) {
        let mut buffer = [0; REFUSAL.len()];
        let heard = self.guest.as_ref().and_then(|(_, own)| recv(own, &mut buffer, RecvFlags::DONTWAIT).ok());
        let message = &buffer[..heard.map_or(0, |(size, _)| size)];
        if let [exit_code] = *message
            && let Some(process) = tree.release_paused(exit_code.into())
        {
            self.resident = Resident(Some(Tracee(process)));
            return;
        }
        tree.end_all();
        if let Some((spec, _)) = self.guest.take()
            && message == REFUSAL
        {
            self.refuser = Some(spec);
        }
    }
}
