//! Runs the judge's work on other threads while this one shows progress and waits for Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use orak_judge::{Judge, Report};
use tokio::signal::unix::{SignalKind, signal};

use crate::output::tell;

pub(crate) const INTERRUPTED: u8 = 130;
const REDRAW: Duration = Duration::from_millis(100);
const LOG_EVERY: Duration = Duration::from_secs(10);
/// Work stops within a tick of a signal, unless it is blocked on something like a pipe given as a file.
const PATIENCE: Duration = Duration::from_secs(10);

/// `None` if it was interrupted before there was anything to report.
pub(crate) fn supervise(
    judge: Judge,
    is_quiet: bool,
    work: impl FnOnce(&Judge) -> Result<Report> + Send + 'static,
) -> Result<Option<Report>> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().context("cannot start")?;
    runtime.block_on(async {
        let (mut sigint, mut sigterm) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let judge = Arc::new(judge);
        // Tokio's own threads would panic on a host that allows no more.
        let (finished, mut working) = tokio::sync::oneshot::channel();
        let shared = judge.clone();
        std::thread::Builder::new()
            .spawn(move || {
                let report = work(&shared);
                // The last owner cleans up, and that must not be a thread that `main` does not wait for.
                drop(shared);
                finished.send(report).is_ok()
            })
            .context("cannot start a thread; see ulimit -u and ulimit -v")?;
        let (mut progress, mut signalled) = (Progress { bar: None, logged: Instant::now() }, None::<Instant>);
        loop {
            tokio::select! {
                finished = &mut working => return match finished.context("orak itself failed")? {
                    Err(_) if signalled.is_some() => Ok(None),
                    report => report.map(Some),
                },
                _ = sigint.recv() => signalled = signalled.or(Some(Instant::now())),
                _ = sigterm.recv() => signalled = signalled.or(Some(Instant::now())),
                () = tokio::time::sleep(REDRAW) => if !is_quiet {
                    progress.show(judge.progress());
                },
            }
            if let Some(since) = signalled {
                orak_judge::interrupt();
                if since.elapsed() > PATIENCE {
                    std::process::exit(INTERRUPTED.into());
                }
            }
        }
    })
}

/// A bar on a terminal; a plain line now and then anywhere else.
struct Progress {
    bar: Option<ProgressBar>,
    logged: Instant,
}

impl Progress {
    fn show(&mut self, (done, planned): (usize, Option<usize>)) {
        if io::stderr().is_terminal() {
            let template = if planned.is_some() {
                "{wide_bar:.cyan/blue} {pos}/{len} cases, {elapsed}"
            } else {
                "{spinner} {pos} cases, {elapsed}"
            };
            let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
            bar.set_style(
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            bar.set_length(planned.unwrap_or(0).max(done) as u64);
            bar.set_position(done as u64);
            bar.tick();
        } else if self.logged.elapsed() >= LOG_EVERY {
            self.logged = Instant::now();
            let of = planned.map_or(String::new(), |planned| format!(" of {planned}"));
            tell(|console| console.lines("", &format!("progress: {done}{of} cases")));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
