//! The driver of every dialogue. It passes the bytes between a judge and its contestant, tells the
//! arbiter what happens, and does what the arbiter says. It decides nothing itself.

mod bytes;
mod endings;
mod parties;
mod rhythm;
mod typist;

use std::time::{Duration, Instant};

use anyhow::Result;
use orak_model::transcript::{Pass, Side};
use orak_model::{InputProgress, Limits, Opinion, ProcessEnd, Stop};
use orak_sandbox::Ticker;

pub(super) use self::parties::{ContestantLink, JudgeSide, NextContestant, Participant};
pub use self::parties::{OpinionOf, Overheard};
use self::rhythm::Rhythm;
pub(super) use self::typist::Typist;
use super::arbiter::{Action, Arbiter, Decider, Event, JudgeExit, Party, Traffic};
use super::in_process::GameState;
use super::meter::{Activity, TICK};
use super::pipes::{BLOCK, PipePair};
use crate::interrupt;

/// While bytes flow, nobody can be stuck, so one look in this many ticks will do.
const TICKS_A_LOOK_WHILE_FLOWING: u32 = 4;
/// The wait before a look that the arbiter wants early. It doubles with each such look.
const FIRST_EARLY_WAIT: Duration = Duration::from_micros(200);

pub(super) struct DialogueDriver<'a> {
    judge: JudgeSide<'a>,
    channels: Vec<ContestantLink<'a>>,
    /// The contestants that ended before the one channel's present one was started.
    earlier: Vec<ContestantLink<'a>>,
    next_contestant: Option<NextContestant<'a>>,
    arbiter: Arbiter,
    limits: Limits,
    judge_limits: Limits,
    block: Vec<u8>,
    rhythm: Rhythm,
    /// Named pipes are read without blocking, as they may have no writer yet.
    has_blocking_pipes: bool,
    is_following: bool,
    ticker: Ticker,
    /// The ticks are counted from here, and so are the times below.
    started: Instant,
    spoken_at: Duration,
    looked_at: Duration,
    /// The latest tick that we have dealt with.
    tick: u32,
    early_look_at: Option<Duration>,
    early_wait: Duration,
}

/// A dialogue that is over.
pub(super) struct EndedDialogue {
    /// One for each contestant process.
    pub(super) passes: Vec<Pass>,
    /// Those of the processes that ended before the last one was started.
    pub(super) earlier: Vec<Pass>,
    /// `None` for a judge that is no program.
    pub(super) judge: Option<(ProcessEnd, Opinion)>,
    pub(super) decider: Decider,
}

impl<'a> DialogueDriver<'a> {
    pub(super) fn new(
        judge: JudgeSide<'a>,
        channels: Vec<ContestantLink<'a>>,
        limits: Limits,
        judge_limits: Limits,
    ) -> Result<Self> {
        Ok(Self {
            arbiter: Arbiter::new(channels.len(), limits, judge_limits),
            judge,
            channels,
            earlier: Vec::new(),
            next_contestant: None,
            limits,
            judge_limits,
            block: vec![0; BLOCK],
            rhythm: Rhythm::new(),
            has_blocking_pipes: true,
            is_following: false,
            started: Instant::now(),
            ticker: Ticker::start()?,
            spoken_at: Duration::ZERO,
            looked_at: Duration::ZERO,
            tick: 0,
            early_look_at: None,
            early_wait: FIRST_EARLY_WAIT,
        })
    }

    pub(super) fn with_named_pipes(self) -> Self {
        Self { has_blocking_pipes: false, ..self }
    }

    /// For one channel, whose contestant may be started again once it has ended well.
    pub(super) fn with_restarts(self, next_contestant: NextContestant<'a>) -> Self {
        Self { next_contestant: Some(next_contestant), ..self }
    }

    pub(super) fn run(mut self) -> Result<EndedDialogue> {
        self.open();
        let mut has_just_looked = false;
        loop {
            self.notice_endings()?;
            if let Some(action) = self.arbiter.next_action() {
                self.carry_out(action)?;
                continue;
            }
            if let Some(decider) = self.arbiter.decider() {
                return Ok(self.close(decider));
            }
            // On a busy machine a look can outlast a tick, so the bytes get their turn between any two.
            if !std::mem::take(&mut has_just_looked) && self.is_look_due() {
                self.look()?;
                has_just_looked = true;
                continue;
            }
            let timeout = [self.time_to_early_look(), self.ticker.longest_wait(self.started)]
                .into_iter()
                .flatten()
                .min();
            self.wait_and_pass_on(timeout)?;
            if self.can_follow_rhythm() && !self.arbiter.wants_early_look() {
                self.follow_rhythm()?;
            }
            if self.channels.iter().any(|own| own.judge_pipes.inlet.offered() > self.limits.output_bytes()) {
                self.tell(Event::Flowed);
            }
        }
    }

    /// Says what is there to be said before any process has spoken.
    fn open(&mut self) {
        if let JudgeSide::InProcess { judge, reply, .. } = &mut self.judge {
            judge.open(reply);
            self.send_reply();
        }
        for index in 0..self.channels.len() {
            let channel = &mut self.channels[index];
            channel.judge_pipes.inlet.send(&channel.recorded_output);
            self.report_contestant_end(index);
        }
    }

    /// Begins a new dialogue with the same judge, if the last one is over and the judge wants another.
    fn restart_if_asked(&mut self) -> Result<()> {
        let Some(next_contestant) = &mut self.next_contestant else { return Ok(()) };
        let has_ended_well =
            self.channels[0].contestant_end.as_ref().is_some_and(|end| end.is_clean(self.limits));
        let has_seen_the_end = self.arbiter.judge_progress() >= InputProgress::Closed;
        if !has_ended_well || !has_seen_the_end || self.judge.speaker().is_none() {
            return Ok(());
        }
        let Some(next) = next_contestant()? else { return Ok(()) };
        let mut last = std::mem::replace(&mut self.channels[0], next);
        self.channels[0].recorder.judge_stderr = std::mem::take(&mut last.recorder.judge_stderr);
        last.judge_pipes.inlet.release_late_opener();
        last.judge_pipes = PipePair::default();
        last.contestant_pipes = PipePair::default();
        self.earlier.push(last);
        self.has_blocking_pipes = false;
        self.arbiter = Arbiter::new(1, self.limits, self.judge_limits);
        self.started = Instant::now();
        self.spoken_at = Duration::ZERO;
        self.early_look_at = None;
        self.open();
        Ok(())
    }

    fn traffic(&self) -> Vec<Traffic> {
        let mut traffic: Vec<Traffic> = self.channels.iter().map(ContestantLink::traffic).collect();
        if !self.judge.is_program() {
            traffic[0].to_judge.read = traffic[0].to_judge.written;
        }
        traffic
    }

    fn tell(&mut self, event: Event) {
        self.arbiter.handle(self.started.elapsed(), &self.traffic(), event);
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        match action {
            // Such a judge is never at fault, and rules by itself once the contestant has ended.
            Action::CloseJudgeInput(_) | Action::Stop(Party::Judge, _) if !self.judge.is_program() => {
                self.tell(Event::JudgeEnded(JudgeExit::Accepted));
            }
            Action::CloseJudgeInput(index) => self.channels[index].judge_pipes.inlet.close(),
            Action::CloseContestantInput(index) => self.channels[index].contestant_pipes.inlet.close(),
            Action::Stop(Party::Judge, reason) => self.end_judge(Some(reason))?,
            Action::Stop(Party::Contestant(index), reason) => self.end_contestant(index, Some(reason))?,
        }
        Ok(())
    }

    /// Plans a look before the next tick, if the arbiter wants one or a typed line may be due.
    fn time_to_early_look(&mut self) -> Option<Duration> {
        let now = self.started.elapsed();
        if matches!(self.judge, JudgeSide::Typed(_)) && now - self.spoken_at < TICK {
            self.early_wait = FIRST_EARLY_WAIT;
            self.early_look_at.get_or_insert(now + self.early_wait);
        } else if !self.arbiter.wants_early_look() {
            self.early_look_at = None;
            self.early_wait = FIRST_EARLY_WAIT;
        } else if self.early_wait < TICK {
            self.early_look_at.get_or_insert(now + self.early_wait);
        }
        self.early_look_at.map(|at| at.saturating_sub(now))
    }

    /// Looks come when the timer says so, and not when a side has just spoken. Otherwise they would
    /// never find it in the short sleeps between its lines.
    fn is_look_due(&mut self) -> bool {
        let now = self.started.elapsed();
        if self.early_look_at.take_if(|at| now >= *at).is_some() {
            self.early_wait *= 2;
            return true;
        }
        let tick = (now.as_nanos() / TICK.as_nanos()) as u32;
        if tick == std::mem::replace(&mut self.tick, tick) {
            return false;
        }
        let is_flowing = now - self.spoken_at < TICK;
        !is_flowing || now - self.looked_at >= TICK * TICKS_A_LOOK_WHILE_FLOWING - TICK / 2
    }

    fn look(&mut self) -> Result<()> {
        if matches!(self.judge, JudgeSide::Typed(_)) && interrupt::check().is_err() {
            // That is how a person ends the dialogue, which is still to be saved.
            self.tell(Event::JudgeEnded(JudgeExit::Dismissed));
            return Ok(());
        }
        interrupt::check()?;
        self.restart_if_asked()?;
        self.looked_at = self.started.elapsed();
        // A look at a party counts only if no bytes have passed since, so the traffic before it comes first.
        self.tell(Event::Flowed);
        let mut looks = Vec::new();
        match &mut self.judge {
            JudgeSide::InProcess { reported: GameState::Open, .. } => {
                looks.push((Party::Judge, Activity::BLOCKED_READING));
            }
            JudgeSide::Typed(_) => looks.push((Party::Judge, Activity::thinking())),
            JudgeSide::Running(speaker, _) => {
                looks.extend(speaker.program.look()?.map(|seen| (Party::Judge, seen)))
            }
            JudgeSide::InProcess { .. } | JudgeSide::Ended(..) => {}
        }
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.contestant_pipes.inlet.release_late_opener();
            channel.judge_pipes.inlet.release_late_opener();
            if let Some(speaker) = &mut channel.contestant {
                looks.extend(speaker.program.look()?.map(|seen| (Party::Contestant(index), seen)));
            }
        }
        let latest = looks.last().copied();
        self.tell(Event::Looked(looks));
        match latest {
            Some((Party::Contestant(_), activity)) => self.pass_on_typed_line(activity),
            _ => Ok(()),
        }
    }

    fn close(self, decider: Decider) -> EndedDialogue {
        let judge = match self.judge {
            JudgeSide::Ended(end, opinion) => Some((end, opinion)),
            JudgeSide::InProcess { .. } | JudgeSide::Typed(_) | JudgeSide::Running(..) => None,
        };
        let pass = |channel: ContestantLink<'_>| {
            let traffic = channel.traffic();
            let mut pass = Pass::new(channel.recorder.dialogue, channel.contestant_end.unwrap_or_default());
            if let Some((end, _)) = &judge {
                // If the judge is at fault, a contestant that we found waiting was right to wait.
                if decider == Decider::Judge && pass.end.stopped == Some(Stop::Idle) && pass.end.was_reading {
                    pass.end.stopped = Some(Stop::Judged);
                }
                pass.unheard = traffic.to_judge.unread() as usize;
                pass.judge_end = Some(end.clone());
            }
            pass
        };
        let ended = |link: ContestantLink<'_>| {
            Pass::new(link.recorder.dialogue, link.contestant_end.unwrap_or_default())
        };
        let earlier = self.earlier.into_iter().map(ended).collect();
        EndedDialogue { passes: self.channels.into_iter().map(pass).collect(), earlier, judge, decider }
    }

    /// Passes on what a party wrote before it ended.
    fn drain(&mut self, index: usize, side: Side) -> Result<()> {
        while self.channels[index].outlet(side).has_bytes() {
            self.pass_on(index, side)?;
        }
        *self.channels[index].outlet(side) = Default::default();
        Ok(())
    }
}
