//! Finds out whether a stuck program holds output that it did not flush.

use std::time::{Duration, Instant};

use anyhow::Result;
use orak_model::text::snippet;
use orak_model::words::is_space;
use orak_sandbox::{StderrReader, wait_for_any};

use super::meter::TICK;
use super::pipes::PipePair;
use super::running::RunningProgram;

/// How much CPU time, and how many ticks asleep, it gets to let its output go.
const CPU_TO_EXIT: Duration = Duration::from_millis(80);
const TICKS_ASLEEP: u32 = 5;
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_QUOTE: usize = 40;

impl RunningProgram<'_> {
    /// Makes a program that we have given up on exit. Returns the first line that comes out, if that
    /// was there before. What it writes to `stderr` meanwhile is about our doing, and is dropped.
    pub(super) fn find_unflushed(
        &mut self,
        pipes: &mut [&mut PipePair],
        stderr: &mut StderrReader,
    ) -> Result<Option<String>> {
        if !self.may_be_reading() || !self.process.abilities().finds_unflushed_text {
            return Ok(None);
        }
        // Python holds its pending output as objects that we cannot recognise. But on SIGINT it
        // flushes and exits without running on, so whatever comes out was printed before.
        let mut buffered = None;
        if self.sample.is_python {
            self.process.interrupt()?;
        } else {
            buffered = Some(self.process.buffered_lines()?);
            pipes.iter_mut().for_each(|pair| pair.inlet.close());
        }
        let late = self.first_late_output(pipes, stderr)?;
        let line = late.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let was_there = buffered.is_none_or(|lines| lines.iter().any(|own| own == line));
        let is_blank = line.iter().copied().all(is_space);
        Ok((was_there && !is_blank).then(|| snippet(line.trim_ascii(), LONGEST_QUOTE)))
    }

    fn first_late_output(
        &mut self,
        pipes: &mut [&mut PipePair],
        stderr: &mut StderrReader,
    ) -> Result<Vec<u8>> {
        let started = Instant::now();
        let mut asleep = 0;
        let mut block = [0; 256];
        while asleep < TICKS_ASLEEP && started.elapsed() < PATIENCE {
            stderr.discard_pending();
            let outlets: Vec<_> = pipes.iter().map(|pair| pair.outlet.pipe()).collect();
            if outlets.iter().all(Option::is_none) {
                break;
            }
            if let Some(ready) =
                wait_for_any(&outlets, &[], Some(TICK))?.iter().position(|&is_ready| is_ready)
            {
                let late = pipes[ready].outlet.read(&mut block)?;
                if !late.is_empty() {
                    return Ok(late.into());
                }
                continue;
            }
            match self.process.sample(PATIENCE)? {
                Some(sample) if sample.cpu > self.sample.cpu + CPU_TO_EXIT => break,
                Some(sample) if sample.waits.is_some_and(|waits| waits.runnable) => {}
                _ => asleep += 1,
            }
        }
        Ok(Vec::new())
    }
}
