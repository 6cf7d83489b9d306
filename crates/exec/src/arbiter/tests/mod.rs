//! The rows of "Who gets the blame" in the manual, each in every order that its events can come.

mod world;

use std::time::Duration;

use orak_sandbox::Waits;

use self::world::Op::{self, *};
use self::world::{JUDGE_LIMITS, LIMITS, Sight, World};
use super::{Action, Arbiter, ContestantExit, Event, InputProgress, Party, Stream, Traffic};
use crate::meter::{Activity, TICK};

const LINE: Op = Print(1);
const FOR_EVER: u32 = 10_000;
/// Sends a question, and accepts any answer.
const ASKS: &[Op] = &[LINE, Read];
const ANSWERS: &[Op] = &[Read, LINE];
const BUSY: Activity = Activity {
    waits: Some(Waits { runnable: true, reads_input: false, writes_output: false, settled: None }),
    ..Activity::BLOCKED_READING
};

/// However the events are ordered, the case ends in this one way, within so many milliseconds.
#[track_caller]
fn ends_in_full_sight(judge: &[Op], contestant: &[Op], expected: &str, within_ms: u64) {
    let (endings, latest) = World::all_endings(judge, contestant, Sight::Full);
    assert_eq!(Vec::from_iter(endings), [expected], "{judge:?} against {contestant:?}");
    assert!(latest <= Duration::from_millis(within_ms), "{judge:?} against {contestant:?} took {latest:?}");
}

/// The same, and a back end that sees no waits blames the same side, if later.
#[track_caller]
fn ends(judge: &[Op], contestant: &[Op], expected: &str, within_ms: u64) {
    ends_in_full_sight(judge, contestant, expected, within_ms);
    for ending in World::all_endings(judge, contestant, Sight::CpuTimeOnly).0 {
        assert_eq!(blame(&ending), blame(expected), "{judge:?} against {contestant:?}: {ending}");
    }
}

/// What matters of an ending, whatever the back end can see.
fn blame(ending: &str) -> &'static str {
    if ending == "judge Accepted" {
        "nobody"
    } else if ending.starts_with("contestant")
        || (ending.starts_with("judge Rejected") && !ending.ends_with("Untouched"))
    {
        "the contestant"
    } else {
        "the judge"
    }
}

#[test]
fn a_right_contestant_is_accepted_however_the_judge_ends() {
    ends(ASKS, ANSWERS, "judge Accepted", 0);
    ends(&[LINE, Read, ReadEnd], ANSWERS, "judge Accepted", 10);
    ends(ASKS, &[Read, LINE, ReadEnd], "judge Accepted", 0);
    ends(&[LINE, CloseOutput, Read], &[Read, ReadEnd, LINE], "judge Accepted", 10);
    ends(&[LINE, Read, ReadEnd], &[Read, LINE, CloseOutput, ReadEnd], "judge Accepted", 10);
}

#[test]
fn a_rejection_stands_whatever_the_contestant_does_next() {
    for next in [Crash, Compute(FOR_EVER), Read, Hang, Sleep(FOR_EVER), CloseOutput] {
        ends(&[LINE, Read, Reject], &[Read, LINE, next], "judge Rejected with input Open", 50);
    }
    ends(&[LINE, Read, Compute(100), Reject], &[Read, LINE, Crash], "judge Rejected with input Open", 1100);
    ends(&[LINE, Read, Sleep(100), Reject], &[Read, LINE, Crash], "judge Rejected with input Open", 1100);
}

#[test]
fn a_contestant_that_stops_early_is_rejected_by_the_judge() {
    ends(ASKS, &[], "judge Rejected with input EndReached", 10);
    ends(&[Poll], &[], "judge Rejected with input EndReached", 10);
    ends(&[Compute(100), Read], &[], "judge Rejected with input EndReached", 1100);
    for work in [Compute(40), Sleep(40)] {
        ends(&[LINE, work, Read], &[Read], "judge Rejected with input EndReached", 450);
    }
}

#[test]
fn what_a_judge_did_before_its_last_line_is_not_silence_however_late_we_look() {
    let mut arbiter = Arbiter::new(1, LIMITS, JUDGE_LIMITS);
    let line = Stream { written: 1, read: 1, ..Stream::default() };
    let traffic = [Traffic { to_contestant: line, ..Traffic::default() }];
    let cpu = Duration::from_secs(1);
    let look = |activity| Event::Looked(vec![(Party::Judge, Activity { cpu, threads: 1, ..activity })]);
    arbiter.handle(cpu, &traffic, Event::ContestantEnded(0, ContestantExit::Clean));
    arbiter.handle(cpu, &traffic, look(BUSY));
    assert_eq!(arbiter.next_action(), None);
    arbiter.handle(cpu + TICK, &traffic, look(Activity::BLOCKED_READING));
    assert_eq!(arbiter.judge_progress(), InputProgress::EndReached);
}

#[test]
fn a_contestants_failure_stands_if_the_judge_wants_more_or_has_accepted() {
    ends(ASKS, &[Crash], "contestant crashed", 10);
    ends(ASKS, &[Read, LINE, Crash], "contestant crashed", 0);
    ends(ASKS, &[CloseOutput, ReadEnd, ReadEnd, Crash], "contestant crashed", 10);
    ends(&[LINE, Poll], &[Crash], "contestant crashed", 550);
    ends(ASKS, &[Compute(FOR_EVER)], "contestant Time", 130);
    ends(ASKS, &[Hang], "contestant Idle", 50);
    ends(ASKS, &[Sleep(FOR_EVER)], "contestant Wall", 2250);
    ends(&[LINE, Poll], &[Sleep(FOR_EVER)], "contestant Wall", 2800);
}

#[test]
fn when_each_waits_for_the_other_the_unflushed_output_decides() {
    ends(ASKS, &[Read, Read], "contestant Idle", 40);
    ends(ASKS, &[Read, Buffer, Read], "contestant did not flush", 40);
    // Only a search of the judge's memory tells this from a contestant that should have spoken first.
    ends_in_full_sight(&[Buffer, Read], ANSWERS, "judge Idle { had_unflushed: true }", 40);
    ends(&[Buffer, Read], &[Buffer, Read], "contestant did not flush", 40);
    // A judge with timers might yet speak, so these take its whole time.
    ends(&[LINE, Poll], &[Read, Buffer, Read], "contestant did not flush", 3050);
    ends(&[LINE, Poll], &[Read, Read], "contestant Idle", 3050);
}

#[test]
fn a_judges_own_fault_is_its_own_whoever_exits_first() {
    for contestant in [ANSWERS, &[LINE], &[LINE, Crash], &[LINE, Compute(FOR_EVER)]] {
        ends(&[LINE, Read, Crash], contestant, "judge Failed", 0);
        ends(&[LINE, Read, Hang], contestant, "judge Idle { had_unflushed: false }", 50);
    }
    for contestant in [ANSWERS, &[LINE], &[LINE, Crash]] {
        ends(&[Read, Compute(FOR_EVER)], &[&[LINE], contestant].concat(), "judge OutOfTime", 3050);
    }
    ends(&[Sleep(FOR_EVER)], ANSWERS, "judge OutOfTime", 3050);
    ends(&[SleepReading(FOR_EVER)], ANSWERS, "judge OutOfTime", 3300);
}

#[test]
fn a_judge_that_gives_up_before_it_has_begun_is_known_for_that() {
    for contestant in [ANSWERS, &[], &[LINE], &[Crash]] {
        ends(&[Reject], contestant, "judge Rejected with input Untouched", 20);
        ends(&[Compute(50), Reject], contestant, "judge Rejected with input Untouched", 550);
    }
}

#[test]
fn time_spent_waiting_for_the_judge_is_never_the_contestants() {
    for wait in [Compute(280), Sleep(280), SleepReading(280)] {
        ends(&[wait, LINE, Read], ANSWERS, "judge Accepted", 2850);
        ends(&[wait, LINE, Read], &[Poll, LINE], "judge Accepted", 2850);
    }
}

#[test]
fn a_contestant_that_is_still_asking_when_the_judges_time_ends_is_too_slow() {
    for work in [Sleep(50), Compute(50)] {
        ends(&[Read, work, LINE, Restart], &[LINE, Read, Restart], "contestant Deadline", 3100);
    }
}

#[test]
fn a_flood_is_the_fault_of_the_side_that_does_not_read() {
    let flood = Print(8 << 20);
    let reply = Print(1 << 20);
    ends(&[Read, Sleep(1), Print(8 << 20), Restart], &[flood, Restart], "contestant Flood", 100);
    ends(&[Read, reply, Compute(FOR_EVER)], &[flood, Restart], "contestant Flood", 1100);
    ends(&[flood, Restart], &[Read, flood, Restart], "judge Failed", 30);
    ends(&[flood, flood, Read], &[Compute(FOR_EVER)], "contestant Time", 200);
    // A judge that prints without end is broken, whatever the contestant does.
    ends(&[flood, Restart], &[Compute(FOR_EVER)], "judge OutOfTime", 3200);
}

#[test]
fn a_judge_that_is_shown_one_processs_end_is_not_in_a_deadlock_with_another() {
    let mut arbiter = Arbiter::new(2, LIMITS, JUDGE_LIMITS);
    let traffic = [Traffic::default(); 2];
    let waiting = [Party::Judge, Party::Contestant(1)].map(|party| (party, Activity::BLOCKED_READING));
    for tick in 0..10 {
        let looks = [&waiting[..], &[(Party::Contestant(0), BUSY)]].concat();
        arbiter.handle(TICK * tick, &traffic, Event::Looked(looks));
    }
    arbiter.handle(TICK * 10, &traffic, Event::ContestantEnded(0, ContestantExit::Clean));
    assert_eq!(arbiter.next_action(), Some(Action::CloseJudgeInput(0)));
    assert_eq!(arbiter.next_action(), None);
}

#[test]
fn nobody_is_stuck_or_charged_while_a_line_waits_for_us() {
    let mut arbiter = Arbiter::new(1, LIMITS, JUDGE_LIMITS);
    let traffic =
        Traffic { to_judge: Stream { is_in_transit: true, ..Stream::default() }, ..Traffic::default() };
    for tick in 0..1000 {
        let looks = [Party::Judge, Party::Contestant(0)].map(|party| (party, Activity::BLOCKED_READING));
        arbiter.handle(TICK * tick, &[traffic], Event::Looked(looks.into()));
        assert_eq!(arbiter.next_action(), None);
    }
}
