//! Two scripted programs and an arbiter, joined in memory on a simulated clock. Whenever more than
//! one thing could happen next, every choice is followed.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use orak_sandbox::Waits;

use super::super::*;
use crate::meter::{Activity, TICK};

pub(super) const LIMITS: Limits = Limits { time_ms: 100, memory_mib: 1, output_mib: 256 };
pub(super) const JUDGE_LIMITS: Limits = Limits { time_ms: 3000, ..LIMITS };
const LARGEST_BACKLOG: u64 = 8 << 20;
/// How many looks may come between two steps that take no time.
const STRAY_LOOKS: u8 = 2;
const JUDGE: usize = 0;
const CONTESTANT: usize = 1;

/// One step of a program. One that runs out of steps exits cleanly, which for a judge accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op {
    Print(u64),
    /// Prints without flushing.
    Buffer,
    /// Takes one byte. At the end of input a judge rejects, and a contestant crashes.
    Read,
    /// Like `Read`, in an event loop that has timers too.
    Poll,
    /// Like `Read`, but goes on at the end of input.
    ReadEnd,
    Compute(u32),
    Sleep(u32),
    /// Sleeps while another thread reads.
    SleepReading(u32),
    Hang,
    CloseOutput,
    Reject,
    Crash,
    /// Takes a tick of CPU time.
    Restart,
}

/// What the back end can see of a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sight {
    Full,
    CpuTimeOnly,
}

#[derive(Clone, Debug, Default)]
struct OpList {
    ops: Vec<Op>,
    at: usize,
    /// Ticks spent in the current step.
    ticks: u32,
    cpu: Duration,
    runs: u64,
    has_buffered: bool,
    is_input_closed: bool,
    /// Closed, and the arbiter has yet to hear of it.
    has_unheard_close: bool,
    /// `Some(None)` for a clean exit.
    exit: Option<Option<Op>>,
    stop: Option<Stop>,
    is_reported: bool,
}

#[derive(Clone, Debug)]
pub(super) struct World {
    arbiter: Arbiter,
    sight: Sight,
    scripts: [OpList; 2],
    /// By who writes them.
    streams: [Stream; 2],
    now: Duration,
    stray_looks: u8,
    judge_said: String,
}

impl World {
    /// Every way in which the case can end, and the latest time at which it does.
    pub(super) fn all_endings(judge: &[Op], contestant: &[Op], sight: Sight) -> (BTreeSet<String>, Duration) {
        let start = Self {
            arbiter: Arbiter::new(1, LIMITS, JUDGE_LIMITS),
            sight,
            scripts: [judge, contestant].map(|ops| OpList { ops: ops.into(), ..OpList::default() }),
            streams: Default::default(),
            now: Duration::ZERO,
            stray_looks: STRAY_LOOKS,
            judge_said: String::new(),
        };
        let mut open = vec![start];
        let mut seen = HashSet::new();
        let mut endings = BTreeSet::new();
        let mut latest = Duration::ZERO;
        while let Some(world) = open.pop() {
            assert!(world.now < Duration::from_secs(10), "it never ends: {world:#?}");
            if let Some(decider) = world.arbiter.decider() {
                endings.insert(world.describe(decider));
                latest = latest.max(world.now);
                continue;
            }
            let next = world.successors();
            let has_choice = next.len() > 1;
            open.extend(next.into_iter().filter(|world| !has_choice || seen.insert(format!("{world:?}"))));
        }
        (endings, latest)
    }

    fn describe(&self, decider: Decider) -> String {
        let contestant = &self.scripts[CONTESTANT];
        match (decider, contestant.stop) {
            (Decider::Judge, _) => format!("judge {}", self.judge_said),
            (_, None) => "contestant crashed".into(),
            (_, Some(_)) if contestant.has_buffered => "contestant did not flush".into(),
            (_, Some(stop)) => format!("contestant {stop:?}"),
        }
    }

    fn successors(&self) -> Vec<Self> {
        let after = |change: &dyn Fn(&mut Self)| {
            let mut world = self.clone();
            change(&mut world);
            world
        };
        let mut next = Vec::new();
        for (side, script) in self.scripts.iter().enumerate() {
            if self.can_step(side) {
                next.push(after(&|world| world.step(side)));
            }
            if script.has_unheard_close && !script.is_reported {
                next.push(after(&|world| world.report_close(side)));
            }
            if script.exit.is_some() && !script.is_reported {
                next.push(after(&|world| world.report_end(side)));
            }
        }
        if next.is_empty() {
            next.push(after(&Self::tick));
        } else if self.stray_looks > 0 && self.now < TICK * 3 {
            next.push(after(&|world| {
                world.stray_looks -= 1;
                world.look();
            }));
        }
        next
    }

    fn op(&self, side: usize) -> Option<Op> {
        self.scripts[side].ops.get(self.scripts[side].at).copied()
    }

    fn can_step(&self, side: usize) -> bool {
        let script = &self.scripts[side];
        script.exit.is_none()
            && match self.op(side) {
                Some(Op::Read | Op::Poll | Op::ReadEnd) => {
                    self.streams[1 - side].unread() > 0 || script.is_input_closed
                }
                Some(Op::Compute(ticks) | Op::Sleep(ticks) | Op::SleepReading(ticks)) => {
                    script.ticks >= ticks
                }
                Some(Op::Print(_)) => !self.is_full(side),
                Some(Op::Restart) => script.ticks >= 1,
                Some(Op::Hang) => false,
                _ => true,
            }
    }

    fn is_full(&self, writer: usize) -> bool {
        self.streams[writer].unread() >= LARGEST_BACKLOG && self.scripts[1 - writer].exit.is_none()
    }

    fn step(&mut self, side: usize) {
        let op = self.op(side);
        let has_input = self.streams[1 - side].unread() > 0;
        let script = &mut self.scripts[side];
        script.at += 1;
        script.ticks = 0;
        script.runs += 1;
        match op {
            Some(Op::Print(bytes)) => self.streams[side].written += bytes,
            Some(Op::Buffer) => script.has_buffered = true,
            Some(Op::Read | Op::Poll | Op::ReadEnd) if has_input => self.streams[1 - side].read += 1,
            Some(Op::Read | Op::Poll) => script.exit = Some(Some([Op::Reject, Op::Crash][side])),
            Some(Op::CloseOutput) => script.has_unheard_close = true,
            Some(Op::Restart) => script.at = 0,
            Some(Op::Reject | Op::Crash) | None => script.exit = Some(op),
            Some(_) => {}
        }
        script.has_unheard_close |= script.exit.is_some();
    }

    fn tick(&mut self) {
        self.now += TICK;
        let waits = [JUDGE, CONTESTANT].map(|side| self.waits(side));
        self.look();
        for (side, limits) in [(JUDGE, JUDGE_LIMITS), (CONTESTANT, LIMITS)] {
            let script = &mut self.scripts[side];
            script.ticks += 1;
            script.cpu += if waits[side].runnable { TICK } else { Duration::ZERO };
            // The sandbox keeps this limit by itself.
            if script.exit.is_none() && script.cpu > limits.time() {
                script.exit = Some(None);
                script.stop = Some(Stop::Time);
            }
        }
    }

    fn activity(&self, side: usize) -> Activity {
        let waits = (self.sight == Sight::Full).then(|| self.waits(side));
        Activity { cpu: self.scripts[side].cpu, threads: 1, waits, ..Activity::default() }
    }

    fn waits(&self, side: usize) -> Waits {
        let op = self.op(side);
        let script = &self.scripts[side];
        let is_runnable = self.can_step(side) || matches!(op, Some(Op::Compute(_) | Op::Restart));
        let is_in = |ops: &[Op]| !is_runnable && op.is_some_and(|op| ops.contains(&op));
        Waits {
            runnable: is_runnable,
            reads_input: is_in(&[Op::Read, Op::ReadEnd, Op::Poll]) || matches!(op, Some(Op::SleepReading(_))),
            writes_output: !is_runnable && matches!(op, Some(Op::Print(_))),
            settled: is_in(&[Op::Read, Op::ReadEnd, Op::Hang]).then_some(script.runs),
        }
    }

    fn look(&mut self) {
        let parties = [Party::Judge, Party::Contestant(0)].into_iter().zip(0..);
        let alive = parties.filter(|&(_, side)| self.scripts[side].exit.is_none());
        self.tell(Event::Looked(alive.map(|(party, side)| (party, self.activity(side))).collect()));
    }

    fn report_close(&mut self, side: usize) {
        self.scripts[side].has_unheard_close = false;
        self.tell([Event::JudgeClosedOutput(0), Event::ContestantClosedOutput(0)][side].clone());
    }

    fn report_end(&mut self, side: usize) {
        self.scripts[side].is_reported = true;
        let OpList { exit, stop, has_buffered: had_unflushed, .. } = self.scripts[side];
        if side == CONTESTANT {
            let exit = match (stop, exit) {
                (Some(Stop::Idle), _) if self.op(side) != Some(Op::Hang) => {
                    ContestantExit::Waiting { had_unflushed }
                }
                (Some(Stop::Judged), _) => ContestantExit::Dismissed,
                (None, Some(None)) => ContestantExit::Clean,
                _ => ContestantExit::Failed,
            };
            return self.tell(Event::ContestantEnded(0, exit));
        }
        self.arbiter.note_traffic(&self.traffic());
        let exit = match (stop, exit) {
            (Some(Stop::Idle), _) => JudgeExit::Idle { had_unflushed },
            (Some(Stop::Judged), _) => JudgeExit::Dismissed,
            (Some(Stop::Time), _) => JudgeExit::OutOfTime,
            (None, Some(None)) => JudgeExit::Accepted,
            (None, Some(Some(Op::Reject))) => JudgeExit::Rejected,
            _ => JudgeExit::Failed,
        };
        self.judge_said = match exit {
            JudgeExit::Rejected => format!("{exit:?} with input {:?}", self.arbiter.judge_progress()),
            _ => format!("{exit:?}"),
        };
        self.tell(Event::JudgeEnded(exit));
    }

    fn traffic(&self) -> [Traffic; 1] {
        let [to_contestant, to_judge] =
            [JUDGE, CONTESTANT].map(|side| Stream { is_full: self.is_full(side), ..self.streams[side] });
        [Traffic { to_judge, to_contestant }]
    }

    fn tell(&mut self, event: Event) {
        self.arbiter.handle(self.now, &self.traffic(), event);
        while let Some(action) = self.arbiter.next_action() {
            match action {
                Action::CloseJudgeInput(_) => self.scripts[JUDGE].is_input_closed = true,
                Action::CloseContestantInput(_) => self.scripts[CONTESTANT].is_input_closed = true,
                Action::Stop(party, reason) => {
                    let script = &mut self.scripts[usize::from(party != Party::Judge)];
                    if script.exit.is_none() {
                        script.exit = Some(None);
                        script.stop = Some(reason);
                    }
                }
            }
        }
    }
}
