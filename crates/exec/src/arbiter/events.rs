//! What the arbiter is told, and what it asks for.

use orak_model::Stop;

use crate::meter::Activity;

/// A dialogue has one judge and, nearly always, one contestant process. Each contestant process has
/// a channel to the judge, with the same index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Party {
    Judge,
    Contestant(usize),
}

/// The bytes of one direction of a channel, so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stream {
    pub(crate) written: u64,
    pub(crate) read: u64,
    /// The writer has written more, which we have yet to pass on.
    pub(crate) is_in_transit: bool,
    /// So much waits for the reader that we take no more from the writer.
    pub(crate) is_full: bool,
}

impl Stream {
    pub(crate) fn unread(self) -> u64 {
        self.written.saturating_sub(self.read)
    }

    pub(crate) fn is_drained(self) -> bool {
        self.unread() == 0 && !self.is_in_transit
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traffic {
    pub(crate) to_judge: Stream,
    pub(crate) to_contestant: Stream,
}

impl Traffic {
    /// Whether a side has written something that we could pass on, and have not yet.
    pub(crate) fn waits_for_us(self) -> bool {
        [self.to_judge, self.to_contestant].iter().any(|stream| stream.is_in_transit && !stream.is_full)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// One look at every party that is still running.
    Looked(Vec<(Party, Activity)>),
    /// Nothing has happened but what the traffic shows.
    Flowed,
    ContestantClosedOutput(usize),
    JudgeClosedOutput(usize),
    /// All that it wrote has been passed on.
    ContestantEnded(usize, ContestantExit),
    JudgeEnded(JudgeExit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ContestantExit {
    Clean,
    /// It crashed or passed a limit.
    Failed,
    /// We gave up on it while it was reading its input.
    Waiting {
        had_unflushed: bool,
    },
    /// The case was decided without it.
    Dismissed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JudgeExit {
    Accepted,
    Rejected,
    /// It crashed, or owned up to a fault.
    Failed,
    OutOfTime,
    /// We gave up on it while nothing could wake it.
    Idle {
        had_unflushed: bool,
    },
    /// The case was decided without it.
    Dismissed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// End the judge's input on this channel, once it has been given all that came before.
    CloseJudgeInput(usize),
    CloseContestantInput(usize),
    /// End the party, and tell the arbiter that it has ended. For `Idle` and `Wall`, first look for
    /// output that it did not flush.
    Stop(Party, Stop),
}

/// What decides a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    /// The way in which this contestant process ended.
    Contestant(usize),
    /// The judge's opinion, which may be that it failed itself.
    Judge,
}
