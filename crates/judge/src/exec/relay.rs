//! A contestant and someone else's interactor on one core, with us passing the bytes between them.
//!
//! Which of the two exits first is a race, so the verdict never asks. Instead we hold back the end
//! of the contestant's output until the interactor has read everything and waits for more. A
//! rejection before that is about what the contestant printed, and is WA. After it, the way the
//! contestant ended comes first.

use std::time::{Duration, Instant};

use anyhow::Result;
use orak_sandbox::{Launcher, TICK, wait_for_io};

use super::pipes::{BLOCK, Inlet, Outlet, start_piped};
use super::recorder::Recorder;
use super::watch::Watched;
use super::{Invocation, Worker};
use crate::model::{Limits, Opinion, ProcessEnd, Role, Ruling, Stop, Verdict};
use crate::text::snippet;
use crate::transcript::{Listener, Pass, Side};

/// We stop reading from one side while this much waits for the other.
const LARGEST_BACKLOG: usize = 8 << 20;
/// Looks after which an interactor that reads, but has other threads on timers, counts as waiting.
const DOUBTFUL_LOOKS: u32 = 50;

pub(crate) enum Contender<'a> {
    Live(&'a Invocation),
    /// No process: the interactor is fed this pass's contestant side.
    Recorded(&'a Pass),
}

pub(crate) struct Relayed {
    pub(crate) pass: Pass,
    pub(crate) interactor: ProcessEnd,
    pub(crate) opinion: Opinion,
    /// The contestant's own failure, if that is what decides. Otherwise the interactor's opinion does.
    pub(crate) contestant_failure: Option<Ruling>,
}

#[derive(Default)]
struct Party<'a> {
    watched: Option<Watched<'a>>,
    inlet: Inlet,
    outlet: Outlet,
    end: Option<ProcessEnd>,
    /// The interactor's own time when this side last spoke.
    spoke_at: Duration,
}

impl<'a> Party<'a> {
    fn start(
        launcher: &'a mut Launcher,
        program: &'a Invocation,
        role: Role,
        limits: Limits,
    ) -> Result<Self> {
        let (watched, inlet, outlet) = start_piped(launcher, program, role, limits)?;
        Ok(Self { watched: Some(watched), inlet, outlet, ..Self::default() })
    }

    fn running(&mut self) -> Option<&mut Watched<'a>> {
        self.watched.as_mut().filter(|watched| watched.is_running())
    }

    fn stop(&mut self, reason: Stop) {
        if let Some(watched) = self.running() {
            watched.stop(reason);
        }
    }

    fn is(&self, test: impl Fn(&Watched<'_>) -> bool) -> bool {
        self.watched.as_ref().is_some_and(|watched| watched.is_running() && test(watched))
    }

    /// Notes its ending once there is one.
    fn settle(&mut self) -> Result<()> {
        let Some(watched) =
            self.watched.as_mut().filter(|watched| !watched.is_running() && self.end.is_none())
        else {
            return Ok(());
        };
        if matches!(watched.stopped_for(), Some(Stop::Idle | Stop::Wall)) {
            watched.look_for_unflushed(&mut self.inlet, &mut self.outlet)?;
            self.outlet = Outlet::default();
        }
        self.end = Some(watched.finish()?);
        Ok(())
    }
}

pub(crate) struct Relay<'a> {
    pub(crate) interactor: &'a Invocation,
    pub(crate) interactor_limits: Limits,
    /// What the interactor's ending means, given whether it had been shown the end of the contestant's output.
    pub(crate) opinion: &'a dyn Fn(&ProcessEnd, bool) -> Opinion,
    pub(crate) limits: Limits,
    pub(crate) listener: Option<&'a Listener>,
}

impl Relay<'_> {
    pub(crate) fn run(&self, worker: &mut Worker, contender: &Contender<'_>) -> Result<Relayed> {
        let (contestants, interactors) = worker.launchers(2)?.split_at_mut(1);
        let mut recorder = Recorder::new(self.listener);
        let mut interactor =
            Party::start(&mut interactors[0], self.interactor, Role::Validator, self.interactor_limits)?;
        let mut contestant = match contender {
            Contender::Live(program) => {
                Party::start(&mut contestants[0], program, Role::Contestant, self.limits)?
            }
            Contender::Recorded(pass) => {
                interactor.inlet.send(&pass.dialogue.all_of(Side::Contestant));
                Party { end: Some(pass.end.clone()), ..Party::default() }
            }
        };
        let (mut block, mut input_ended, mut opinion) = (vec![0; BLOCK], false, None);
        loop {
            contestant.settle()?;
            interactor.settle()?;
            if let Some(end) = &interactor.end {
                let opinion = opinion.get_or_insert_with(|| (self.opinion)(end, input_ended));
                if !matches!(opinion, Opinion::Accepts) && (!input_ended || end.stopped.is_some()) {
                    contestant.stop(Stop::Judged);
                    contestant.settle()?;
                }
                if contestant.end.is_some() && interactor.outlet.open().is_none() {
                    break;
                }
            } else if !input_ended && contestant.outlet.open().is_none() {
                input_ended = self.end_input(&contestant, &mut interactor);
            }
            if interactor.outlet.open().is_none() {
                contestant.inlet.close();
            }
            let now = self.pass_bytes(&mut contestant, &mut interactor, &mut block, &mut recorder)?;
            if contestant.is(|watched| watched.is_due(now)) || interactor.is(|watched| watched.is_due(now)) {
                self.look(&mut contestant, &mut interactor)?;
            }
        }
        let (end, interactor) = (contestant.end.unwrap_or_default(), interactor.end.unwrap_or_default());
        let (pass, opinion) = (Pass::new(recorder.dialogue, end), opinion.unwrap_or(Opinion::Rejects));
        let spoke_first = !input_ended && opinion != Opinion::Accepts && interactor.stopped.is_none();
        let failure = if spoke_first { None } else { pass.end.failure(self.limits) };
        let contestant_failure = failure.map(|failure| explain(failure, &pass, self.interactor_limits));
        Ok(Relayed { pass, interactor, opinion, contestant_failure })
    }

    /// Shows the interactor the end of the contestant's output, if the time has come.
    fn end_input(&self, contestant: &Party<'_>, interactor: &mut Party<'_>) -> bool {
        let starved = interactor.inlet.backlog() == 0
            && interactor.is(|watched| {
                watched.sample.reads_input
                    && (watched.is_stuck() || watched.waiting_looks() >= DOUBTFUL_LOOKS)
            });
        match &contestant.end {
            // A rejection is WA either way, so there is no need to wait.
            Some(end) if end.is_clean(self.limits) => interactor.inlet.close(),
            _ if !starved => return false,
            Some(end) if end.failure(self.limits).is_some() => interactor.stop(Stop::Judged),
            _ => interactor.inlet.close(),
        }
        true
    }

    /// Waits for either side, for at most a tick, and hands on what there is.
    fn pass_bytes<'p>(
        &self,
        contestant: &mut Party<'p>,
        interactor: &mut Party<'p>,
        block: &mut [u8],
        recorder: &mut Recorder<'_>,
    ) -> Result<Instant> {
        let ready = wait_for_io(
            [
                contestant.outlet.open().filter(|_| interactor.inlet.backlog() < LARGEST_BACKLOG),
                interactor.outlet.open().filter(|_| contestant.inlet.backlog() < LARGEST_BACKLOG),
                // An ending closes the output first, so until then there is no need to watch for it.
                contestant
                    .watched
                    .as_ref()
                    .and_then(Watched::end_signal)
                    .filter(|_| contestant.outlet.open().is_none()),
                interactor
                    .watched
                    .as_ref()
                    .and_then(Watched::end_signal)
                    .filter(|_| interactor.outlet.open().is_none()),
            ],
            &[contestant.inlet.blocked(), interactor.inlet.blocked()],
            Some(TICK),
        )?;
        let now = Instant::now();
        let clock = interactor.watched.as_ref().map(Watched::own_time).unwrap_or_default();
        let mut hand_on = |from: &mut Party<'p>,
                           to: &mut Party<'p>,
                           side,
                           [has_bytes, has_ended]: [bool; 2]|
         -> Result<()> {
            let bytes = if has_bytes { from.outlet.read(block)? } else { &[] };
            let backlog = to.inlet.backlog();
            to.inlet.send(bytes);
            if !bytes.is_empty() || to.inlet.backlog() < backlog {
                recorder.note(side, now, bytes);
                from.spoke_at = clock;
                [from.running(), to.running()].into_iter().flatten().for_each(|watched| watched.served(now));
            }
            from.running().filter(|_| has_ended).map_or(Ok(()), Watched::wait)
        };
        hand_on(contestant, interactor, Side::Contestant, [ready[0], ready[2]])?;
        hand_on(interactor, contestant, Side::Judge, [ready[1], ready[3]])?;
        if contestant.outlet.total() > self.limits.output_bytes() {
            contestant.outlet = Outlet::default();
            contestant.watched.iter_mut().for_each(|watched| watched.stop(Stop::Output));
            contestant.end.iter_mut().for_each(|end| end.stopped = Some(Stop::Output));
        }
        Ok(now)
    }

    /// Keeps both clocks, and finds out who is holding up whom.
    fn look(&self, contestant: &mut Party<'_>, interactor: &mut Party<'_>) -> Result<()> {
        if let Some(watched) = interactor.running() {
            watched.look(false)?;
        }
        let has_gone = interactor.end.is_some();
        let its_turn = has_gone || interactor.is(|watched| watched.waiting_looks() > 1);
        if let Some(watched) = contestant.running() {
            watched.look(its_turn)?;
        }
        let starves = interactor.is(|watched| watched.is_stuck() && watched.sample.reads_input);
        // A contestant that has closed its output may be waiting for the interactor to notice.
        let can_still_talk = contestant.outlet.open().is_some() && contestant.inlet.is_open();
        if contestant
            .is(|watched| watched.is_stuck() && ((starves && can_still_talk) || !watched.sample.reads_input))
        {
            return self.blame_deadlock(contestant, interactor);
        }
        if interactor.is(|watched| watched.is_stuck() && !watched.sample.reads_input) {
            interactor.stop(Stop::Idle);
        }
        let limit = self.interactor_limits.time();
        let Some(clock) =
            interactor.watched.as_ref().map(Watched::own_time).filter(|&clock| clock > limit && !has_gone)
        else {
            return Ok(());
        };
        let is_recent = |party: &Party<'_>| clock.saturating_sub(party.spoke_at) < limit / 2;
        if is_recent(interactor) && (is_recent(contestant) || interactor.inlet.backlog() > 0) {
            contestant.stop(Stop::Deadline);
        }
        interactor.stop(Stop::Time);
        Ok(())
    }

    /// The contestant is idle, unless the evidence shows that only the interactor forgot to flush.
    fn blame_deadlock(&self, contestant: &mut Party<'_>, interactor: &mut Party<'_>) -> Result<()> {
        contestant.stop(Stop::Idle);
        contestant.settle()?;
        let Some(end) = contestant.end.as_mut().filter(|end| end.was_reading && end.unflushed.is_none())
        else {
            return Ok(());
        };
        if interactor.running().is_some() {
            interactor.stop(Stop::Idle);
            interactor.settle()?;
            if interactor.end.as_ref().is_some_and(|end| end.unflushed.is_some()) {
                end.stopped = Some(Stop::Judged);
            }
        }
        Ok(())
    }
}

/// Adds what only the dialogue can tell about a contestant that was stopped.
fn explain(failure: Ruling, pass: &Pass, interactor_limits: Limits) -> Ruling {
    if pass.end.stopped == Some(Stop::Deadline) {
        return failure.and(format!(
            "the interactor has {} s of its own; --interactor-time-limit changes that",
            interactor_limits.time().as_secs_f64()
        ));
    }
    let output = if failure.verdict == Verdict::Ile && pass.end.was_reading {
        pass.dialogue.all_of(Side::Contestant)
    } else {
        Vec::new()
    };
    match output.rsplit(|&byte| byte == b'\n').next().filter(|line| !line.trim_ascii().is_empty()) {
        Some(line) if pass.end.unflushed.is_none() => {
            failure.and(format!("your last output, `{}`, has no newline after it", snippet(line, 60)))
        }
        _ => failure,
    }
}
