//! Finds out whether a stuck program holds output that it did not flush.

use std::time::{Duration, Instant};

use anyhow::Result;
use orak_sandbox::{TICK, wait_for_io};

use super::pipes::{Inlet, Outlet};
use super::watch::Watched;
use crate::text::snippet;
use crate::words::is_space;

/// How much CPU time, and how many ticks asleep, it gets to let its output go.
const CPU_TO_EXIT: Duration = Duration::from_millis(80);
const TICKS_ASLEEP: u32 = 5;
const PATIENCE: Duration = Duration::from_secs(5);

impl Watched<'_> {
    /// Makes a program that we have given up on exit, and keeps what comes out if it was there before.
    pub(crate) fn look_for_unflushed(&mut self, inlet: &mut Inlet, outlet: &mut Outlet) -> Result<()> {
        if !self.sample.reads_input {
            return Ok(());
        }
        // Python holds its pending output as objects that we cannot recognise. But on SIGINT it
        // flushes and exits without running on, so whatever comes out was printed before.
        let mut buffered = None;
        if self.sample.is_python {
            self.process.interrupt()?;
        } else {
            buffered = Some(self.process.buffered_lines()?);
            inlet.close();
        }
        let (started, mut asleep) = (Instant::now(), 0);
        let mut block = [0; 256];
        while outlet.open().is_some() && asleep < TICKS_ASLEEP && started.elapsed() < PATIENCE {
            if wait_for_io([outlet.open()], &[], Some(TICK))? == [true] {
                let late = outlet.read(&mut block)?;
                let first_line = late.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
                let was_there = |line: &Vec<u8>| line == first_line;
                if !first_line.iter().copied().all(is_space)
                    && buffered.is_none_or(|lines| lines.iter().any(was_there))
                {
                    self.unflushed = Some(snippet(first_line.trim_ascii(), 40));
                }
                break;
            }
            match self.process.sample(PATIENCE)? {
                Some(sample) if sample.cpu > self.sample.cpu + CPU_TO_EXIT => break,
                Some(sample) if sample.runnable => {}
                _ => asleep += 1,
            }
        }
        Ok(())
    }
}
