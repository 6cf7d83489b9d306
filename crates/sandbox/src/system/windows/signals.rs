//! The user's requests to stop. Both items need a Tokio runtime.

use std::io;

use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

/// Ctrl-C and Ctrl-Break. Once they are listened for, they no longer end the process.
pub struct StopRequests(CtrlC, CtrlBreak);

impl StopRequests {
    /// Starts to listen.
    pub fn listen() -> io::Result<Self> {
        Ok(Self(ctrl_c()?, ctrl_break()?))
    }

    /// Waits for the next one.
    pub async fn receive(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}

/// From now on, Ctrl-C does not end this process. Its children still get it.
pub fn outlive_interrupts() -> io::Result<()> {
    // Windows gets the event back once nobody listens.
    ctrl_c().map(std::mem::forget)
}
