//! The back end for Windows: each run is a job object, which the judge's own thread watches.
//!
//! It confines nothing, and cannot see what a program waits for. It needs no warden, because Windows ends
//! a job's processes when its last handle closes.

mod job;
pub(crate) mod line_ends;
mod spawn;

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};

use self::job::Job;
use self::line_ends::PrintedFile;
use crate::{
    Abilities, Backend, Ending, Lack, Launcher, Opening, Protections, Sample, Sandbox, Scratch, Spec,
    StderrReader, Streams, TICK, Waitable, null_file, wait_for_io,
};

const LACK: Lack = Lack {
    missing: "confinement for Windows programs",
    advice: Some("To judge other people's programs, use orak in WSL2"),
};

pub(crate) struct Windows {
    /// Whether confinement was asked for.
    pub(crate) confine: bool,
}

impl Backend for Windows {
    fn cores(&self) -> io::Result<Vec<usize>> {
        Ok((0..std::thread::available_parallelism()?.get()).collect())
    }

    fn open(&self, _core: usize) -> io::Result<Opening> {
        // Programs inherit this, so that a crash or a missing DLL does not wait for a click.
        // SAFETY: the call takes no pointer.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        let folder = Scratch::make_folder()?;
        let protections = Protections { enabled: self.confine, ..Protections::default() };
        let launcher = Launcher::new(JobSandbox {
            abilities: Abilities { backend: "windows", lack: LACK, protections, ..Abilities::default() },
            scratch: Scratch::at(folder.path()),
            run: None,
            outcome: Ok(None),
            always_ready: null_file()?,
            _folder: folder,
        });
        Ok(Box::new(|| Ok(launcher)))
    }
}

struct Run {
    job: Job,
    stderr: StderrReader,
    stdout: Option<PrintedFile>,
}

struct JobSandbox {
    abilities: Abilities,
    scratch: Scratch,
    run: Option<Run>,
    /// The latest program's ending, or a failure that is yet to be told.
    outcome: io::Result<Option<Ending>>,
    always_ready: File,
    _folder: TempDir,
}

impl Run {
    fn start(spec: Spec, streams: Streams<'_>, scratch: &Path) -> io::Result<Self> {
        let (stderr, writer) = match streams.stderr {
            Some(file) => (StderrReader::default(), file.try_clone()?),
            None => StderrReader::new()?,
        };
        let stdout = PrintedFile::of(streams.stdout)?;
        Ok(Self { job: Job::start(spec, [streams.stdin, streams.stdout, &writer], scratch)?, stderr, stdout })
    }

    fn end(mut self) -> io::Result<Ending> {
        let ending = self.job.end()?;
        self.stdout.map_or(Ok(()), PrintedFile::drop_returns)?;
        Ok(Ending { stderr: self.stderr.finish(|_| {}), ..ending })
    }
}

impl JobSandbox {
    /// Collects a program that has ended, or tells why it did not start.
    fn settle(&mut self) -> io::Result<()> {
        if self.run.as_ref().is_none_or(|run| run.job.has_ended()) { self.stop() } else { Ok(()) }
    }
}

impl Sandbox for JobSandbox {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// A virus scan of a new program passes within this call, and so on nobody's clock.
    fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<()> {
        (self.run, self.outcome) = match Run::start(spec, streams, self.scratch.path()) {
            Ok(run) => (Some(run), Ok(None)),
            Err(error) => (None, Err(error)),
        };
        Ok(())
    }

    fn ending(&self) -> Option<&Ending> {
        self.outcome.as_ref().ok()?.as_ref()
    }

    fn end_signal(&self) -> Waitable<'_> {
        self.run.as_ref().map_or(Waitable::of(&self.always_ready), |run| run.job.end_signal())
    }

    fn wait(&mut self) -> io::Result<()> {
        let began = Instant::now();
        while let Some(Run { job, stderr, .. }) = self.run.as_mut().filter(|run| !run.job.has_ended())
            && let Some(left) = TICK.checked_sub(began.elapsed())
        {
            let (pipe, pause) = stderr.interest();
            wait_for_io([Some(job.end_signal()), pipe], &[], pause.or(Some(left)))?;
            stderr.drain_some(|_| {});
        }
        self.settle()
    }

    fn sample(&mut self, _horizon: Duration) -> io::Result<Option<Sample>> {
        let sample = self.run.as_mut().map(|run| run.job.sample());
        self.settle()?;
        Ok(if self.run.is_some() { sample } else { None })
    }

    fn stop(&mut self) -> io::Result<()> {
        let ending = match self.run.take() {
            Some(run) => Some(run.end()?),
            None => std::mem::replace(&mut self.outcome, Ok(None))?,
        };
        self.outcome = Ok(ending);
        Ok(())
    }

    fn open_for_script(&self, _stem: &Path) -> io::Result<Launcher> {
        Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "the windows back end runs no build scripts; use WSL2",
        ))
    }
}
