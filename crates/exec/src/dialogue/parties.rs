//! The two sides of a dialogue, as the driver holds them.

use std::fs::File;
use std::time::Instant;

use anyhow::Result;
use orak_model::transcript::{Listener, Pass, Side, StderrLine};
use orak_model::{InputProgress, Opinion, ProcessEnd, Stop, Wiring};
use orak_sandbox::{StderrReader, Streams, null_file};

use super::Typist;
use crate::arbiter::{Stream, Traffic};
use crate::in_process::{GameState, InProcessJudge};
use crate::pipes::{FifoPaths, Inlet, Outlet, PipePair};
use crate::recorder::Recorder;
use crate::running::{EndingNotes, Launch, RunningProgram};
use crate::stderr_log::StderrLog;

/// A process in a dialogue.
pub(crate) struct Participant<'a> {
    pub(super) program: RunningProgram<'a>,
    pub(super) stderr: StderrReader,
    pub(super) stderr_log: StderrLog,
}

impl<'a> Participant<'a> {
    fn start(launch: Launch<'a>, stdin: &File, stdout: &File) -> Result<Self> {
        let (stderr, writer) = StderrReader::new()?;
        let streams = Streams { stdin, stdout, stderr: Some(&writer) };
        Ok(Self { program: launch.start(streams)?, stderr, stderr_log: StderrLog::default() })
    }

    pub(crate) fn on_stdio(launch: Launch<'a>) -> Result<(Self, PipePair)> {
        let (pipes, [stdin, stdout]) = PipePair::anonymous()?;
        Ok((Self::start(launch, &stdin, &stdout)?, pipes))
    }

    /// With `count` channels of named pipes in its scratch folder.
    pub(crate) fn on_fifos(
        launch: Launch<'a>,
        count: usize,
        stdin: &File,
        stdout: &File,
    ) -> Result<(Self, Vec<PipePair>)> {
        let scratch = launch.launcher.scratch().ours();
        let abilities = launch.launcher.abilities();
        let make = |index| PipePair::named(&FifoPaths::of_channel(scratch, index), abilities);
        let pipes = (0..count).map(make).collect::<Result<_, _>>()?;
        Ok((Self::start(launch, stdin, stdout)?, pipes))
    }

    /// Records what it has written to stderr since the last call.
    pub(super) fn pass_on_stderr(&mut self, record: &mut StderrRecord<'_, '_>) -> bool {
        self.stderr.drain_some(|bytes| record.add(&mut self.stderr_log, bytes))
    }

    /// Ends it, and records the rest of its stderr. If it was idle, its `pipes` are searched for what
    /// it did not flush, and are of no more use.
    pub(super) fn finish(
        mut self,
        stop: Option<Stop>,
        pipes: &mut [&mut PipePair],
        mut record: StderrRecord<'_, '_>,
    ) -> Result<ProcessEnd> {
        let mut unflushed = None;
        if matches!(stop, Some(Stop::Idle | Stop::Wall)) {
            self.pass_on_stderr(&mut record);
            unflushed = self.program.find_unflushed(pipes, &mut self.stderr)?;
            self.program.kill()?;
            self.stderr.discard_pending();
            pipes.iter_mut().for_each(|pair| pair.outlet = Outlet::default());
        }
        self.program.kill()?;
        let stderr = self.stderr.finish(|bytes| record.add(&mut self.stderr_log, bytes));
        let lines = self.stderr_log.into_lines().into_iter();
        record.recorder.dialogue.add_stderr(lines.map(|(at, line)| {
            StderrLine::new(record.side, at, self.program.stderr_text(line.trim_ascii_end()))
        }));
        self.program.finish(EndingNotes { stop, unflushed, stderr: Some(stderr) })
    }
}

/// Where a participant's stderr is recorded.
pub(super) struct StderrRecord<'r, 'a> {
    pub(super) side: Side,
    pub(super) recorder: &'r mut Recorder<'a>,
    /// The start of the dialogue.
    pub(super) started: Instant,
}

impl StderrRecord<'_, '_> {
    fn add(&mut self, log: &mut StderrLog, bytes: &[u8]) {
        log.add(self.started.elapsed(), bytes);
        self.recorder.note_stderr(self.side, bytes);
    }
}

/// One contestant process, and the pipes on both sides of us.
pub(crate) struct ContestantLink<'a> {
    /// `None` once it has ended.
    pub(super) contestant: Option<Participant<'a>>,
    pub(super) contestant_end: Option<ProcessEnd>,
    pub(super) contestant_pipes: PipePair,
    /// These lead nowhere if the judge is no program.
    pub(super) judge_pipes: PipePair,
    pub(super) recorder: Recorder<'a>,
    /// What a recorded contestant said.
    pub(super) recorded_output: Vec<u8>,
}

impl<'a> ContestantLink<'a> {
    fn without_contestant(listener: Option<&'a Listener>) -> Self {
        Self {
            contestant: None,
            contestant_end: None,
            contestant_pipes: PipePair::default(),
            judge_pipes: PipePair::default(),
            recorder: Recorder::new(listener),
            recorded_output: Vec::new(),
        }
    }

    pub(crate) fn live(launch: Launch<'a>, wiring: Wiring, listener: Option<&'a Listener>) -> Result<Self> {
        let (contestant, contestant_pipes) = match wiring {
            Wiring::Stdio => Participant::on_stdio(launch)?,
            Wiring::Fifos => {
                let nothing = null_file()?;
                let (contestant, mut pipes) = Participant::on_fifos(launch, 1, &nothing, &nothing)?;
                (contestant, pipes.remove(0))
            }
        };
        Ok(Self { contestant: Some(contestant), contestant_pipes, ..Self::without_contestant(listener) })
    }

    /// No process: the judge is fed this pass's contestant side.
    pub(crate) fn recorded(pass: &Pass) -> Self {
        Self {
            contestant_end: Some(pass.end.clone()),
            recorded_output: pass.dialogue.all_of(Side::Contestant),
            ..Self::without_contestant(None)
        }
    }

    pub(crate) fn joined_to(self, judge_pipes: PipePair) -> Self {
        Self { judge_pipes, ..self }
    }

    pub(super) fn outlet(&mut self, side: Side) -> &mut Outlet {
        match side {
            Side::Judge => &mut self.judge_pipes.outlet,
            Side::Contestant => &mut self.contestant_pipes.outlet,
        }
    }

    pub(super) fn traffic(&self) -> Traffic {
        let stream = |from: &Outlet, to: &Inlet| Stream {
            written: to.offered(),
            read: to.read_by_program(),
            is_in_transit: from.has_bytes(),
            is_full: to.is_full(),
        };
        Traffic {
            to_judge: stream(&self.contestant_pipes.outlet, &self.judge_pipes.inlet),
            to_contestant: stream(&self.judge_pipes.outlet, &self.contestant_pipes.inlet),
        }
    }
}

/// What only the driver knows about an interactor that has ended.
pub struct Overheard<'a> {
    pub progress: InputProgress,
    /// What the contestant has printed.
    pub heard: Vec<u8>,
    /// The interactor's, of which its ending keeps only a part.
    pub stderr: &'a [u8],
}

/// What an interactor's ending means.
pub type OpinionOf<'a> = &'a dyn Fn(&ProcessEnd, &Overheard<'_>) -> Opinion;

/// Starts the contestant anew, if the interactor has asked for that.
pub(crate) type NextContestant<'a> = Box<dyn FnMut() -> Result<Option<ContestantLink<'a>>> + 'a>;

pub(crate) enum JudgeSide<'a> {
    InProcess {
        judge: &'a mut dyn InProcessJudge,
        /// Its state when the arbiter was last told.
        reported: GameState,
        reply: Vec<u8>,
    },
    Typed(Typist),
    Running(Box<Participant<'a>>, OpinionOf<'a>),
    Ended(ProcessEnd, Opinion),
}

impl<'a> JudgeSide<'a> {
    pub(crate) fn in_process(judge: &'a mut dyn InProcessJudge) -> Self {
        Self::InProcess { judge, reported: GameState::Open, reply: Vec::new() }
    }

    pub(super) fn speaker(&mut self) -> Option<&mut Participant<'a>> {
        match self {
            Self::Running(speaker, _) => Some(speaker),
            Self::InProcess { .. } | Self::Typed(_) | Self::Ended(..) => None,
        }
    }

    pub(super) fn is_program(&self) -> bool {
        matches!(self, Self::Running(..) | Self::Ended(..))
    }
}
