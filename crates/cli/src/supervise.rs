//! Runs the judge's work on other threads while this one shows progress and waits for Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use orak_judge::problem::Facilities;
use orak_judge::session::Session;
use orak_model::results::Report;
use orak_sandbox::StopRequests;

use crate::output::{note, tell};

pub(crate) const INTERRUPTED: u8 = 130;
const REDRAW: Duration = Duration::from_millis(100);
const LOG_EVERY: Duration = Duration::from_secs(10);
/// Work stops within a tick of a signal, unless it is blocked on something like a pipe given as a file.
const WORK_PATIENCE: Duration = Duration::from_secs(10);
/// Enough to finish the file that is being written, but not to wait for a reader that has stopped.
const REPORT_PATIENCE: Duration = Duration::from_secs(1);

/// Does the `work`, and then has `deliver` write its report. Returns the exit code.
pub(crate) fn supervise(
    session: Session,
    work: impl FnOnce(&Session) -> Result<Report> + Send + 'static,
    deliver: impl FnOnce(Report) -> u8 + Send + 'static,
) -> Result<u8> {
    runtime()?.block_on(async {
        let mut signals = StopSignals::listen()?;
        let report = {
            let session = Arc::new(session);
            let mut progress = Progress { bar: None, logged: Instant::now() };
            let shared = session.clone();
            let mut show_progress = || progress.show(&session.facilities);
            let report = signals.wait_for(move || work(&shared), WORK_PATIENCE, &mut show_progress).await?;
            show_progress();
            report
        };
        match report {
            Err(_) if signals.deadline.is_some() => Ok(INTERRUPTED),
            Err(error) => Err(error),
            Ok(report) => {
                let code = signals.wait_for(move || deliver(report), REPORT_PATIENCE, || ()).await?;
                Ok(if signals.deadline.is_some() { INTERRUPTED } else { code })
            }
        }
    })
}

/// Does work that has no report and no progress to show. `None` if a signal came meanwhile.
pub(crate) fn until_signal<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Option<T>> {
    runtime()?.block_on(async {
        let mut signals = StopSignals::listen()?;
        let result = signals.wait_for(work, WORK_PATIENCE, || ()).await?;
        Ok(signals.deadline.is_none().then_some(result))
    })
}

/// Has `start` set threads to work, and returns at the first signal.
pub(crate) fn wait_for_signal(start: impl FnOnce() -> Result<()>) -> Result<()> {
    runtime()?.block_on(async {
        let mut signals = StopSignals::listen()?;
        start()?;
        signals.requests.receive().await;
        Ok(())
    })
}

pub(crate) fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().context("cannot start")
}

/// Catches Ctrl-C and the like. They then no longer end the process by themselves, so this has to.
struct StopSignals {
    requests: StopRequests,
    /// Set by the first signal: when to exit, whatever is still under way.
    deadline: Option<Instant>,
}

impl StopSignals {
    fn listen() -> io::Result<Self> {
        Ok(Self { requests: StopRequests::listen()?, deadline: None })
    }

    /// Runs `job` on a thread, and calls `tick` now and then. A signal leaves it `patience` to finish.
    async fn wait_for<T: Send + 'static>(
        &mut self,
        job: impl FnOnce() -> T + Send + 'static,
        patience: Duration,
        mut tick: impl FnMut(),
    ) -> Result<T> {
        // Tokio's own threads would panic on a host that allows no more.
        let (finished, mut result) = tokio::sync::oneshot::channel();
        let thread = std::thread::Builder::new()
            .spawn(move || finished.send(job()).is_ok())
            .context("cannot start a thread; see ulimit -u and ulimit -v")?;
        loop {
            tokio::select! {
                result = &mut result => {
                    drop(thread.join());
                    return result.context("orak itself failed");
                }
                () = self.requests.receive() => self.stop_within(patience),
                () = tokio::time::sleep(REDRAW) => tick(),
            }
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                std::process::exit(INTERRUPTED.into());
            }
        }
    }

    fn stop_within(&mut self, patience: Duration) {
        orak_exec::interrupt::interrupt();
        let latest = Instant::now() + patience;
        self.deadline = Some(self.deadline.map_or(latest, |earlier| earlier.min(latest)));
    }
}

/// A bar on a terminal; a plain line now and then anywhere else.
struct Progress {
    bar: Option<ProgressBar>,
    logged: Instant,
}

impl Progress {
    fn show(&mut self, facilities: &Facilities) {
        // Under `--verbose`, stderr is for the dialogues.
        if facilities.options.listener.is_some() {
            return;
        }
        for text in facilities.announcements.take() {
            match &self.bar {
                Some(bar) => bar.suspend(|| note(&text)),
                None => note(&text),
            }
        }
        let (done, planned) = facilities.progress.read();
        let also = match facilities.progress.shrinking() {
            0 => String::new(),
            games => format!(", shrinking {}", orak_model::text::counted(games, "game")),
        };
        if io::stderr().is_terminal() {
            let template = if planned.is_some() {
                "{wide_bar:.cyan/blue} {pos}/{len} cases{msg}, {elapsed}"
            } else {
                "{spinner} {pos} cases{msg}, {elapsed}"
            };
            let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
            bar.set_style(
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            bar.set_length(planned.unwrap_or(0).max(done) as u64);
            bar.set_position(done as u64);
            bar.set_message(also);
            bar.tick();
        } else if self.logged.elapsed() >= LOG_EVERY {
            self.logged = Instant::now();
            let of = planned.map_or(String::new(), |planned| format!(" of {planned}"));
            tell(|console| console.lines("", &format!("progress: {done}{of} cases{also}")));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
