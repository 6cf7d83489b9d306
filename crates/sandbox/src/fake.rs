//! A back end that starts no process, for the tests of the crates above.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use crate::{
    Abilities, Backend, Ending, Launcher, Opening, Sample, Sandbox, Scratch, Spec, Streams, Waitable,
    null_file,
};

type Behaviour = dyn Fn(&Spec, Streams<'_>) -> io::Result<Ending> + Send + Sync;

/// Each of its programs is one call of a function, and has ended when `start` returns. It has no optional ability.
#[derive(Clone)]
pub struct FakeBackend(Arc<Behaviour>);

impl FakeBackend {
    /// `run` plays the part of every program.
    pub fn new(run: impl Fn(&Spec, Streams<'_>) -> io::Result<Ending> + Send + Sync + 'static) -> Self {
        Self(Arc::new(run))
    }

    fn launcher_in(&self, folder: TempDir) -> io::Result<Launcher> {
        Ok(Launcher::new(FakeSandbox {
            backend: self.clone(),
            abilities: Abilities::default(),
            scratch: Scratch::at(folder.path()),
            always_ready: null_file()?,
            ending: None,
            _folder: folder,
        }))
    }
}

impl Backend for FakeBackend {
    fn cores(&self) -> io::Result<Vec<usize>> {
        Ok(vec![0])
    }

    fn open(&self, _core: usize) -> io::Result<Opening> {
        let launcher = self.launcher_in(Scratch::make_folder()?);
        Ok(Box::new(|| launcher))
    }
}

struct FakeSandbox {
    backend: FakeBackend,
    abilities: Abilities,
    scratch: Scratch,
    always_ready: File,
    ending: Option<Ending>,
    _folder: TempDir,
}

impl Sandbox for FakeSandbox {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<()> {
        self.ending = Some(self.backend.0(&spec, streams)?);
        Ok(())
    }

    fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    fn end_signal(&self) -> Waitable<'_> {
        Waitable::of(&self.always_ready)
    }

    fn wait(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn sample(&mut self, _horizon: Duration) -> io::Result<Option<Sample>> {
        Ok(None)
    }

    fn stop(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher> {
        self.backend.launcher_in(Scratch::make_folder_like(stem)?)
    }
}
