//! One game against a real process.

use anyhow::Result;
use orak_exec::{GameState, InProcessJudge, play_in_process};
use orak_judge::problem::{Attempt, Played};
use orak_model::transcript::Header;
use orak_opponents::Opponent;

use super::table::Table;

/// The referee and Jooyoung, as one side of a dialogue.
pub(crate) struct EggJudge<'a> {
    pub(crate) table: Table,
    pub(crate) jooyoung: &'a mut dyn Opponent,
}

impl InProcessJudge for EggJudge<'_> {
    fn open(&mut self, reply: &mut Vec<u8>) {
        reply.extend_from_slice(format!("{}\n", self.table.n()).as_bytes());
    }

    fn hear(&mut self, bytes: &[u8], reply: &mut Vec<u8>) -> Result<()> {
        self.table.hear(bytes);
        self.table.answer(self.jooyoung, reply)
    }

    fn hear_clean_exit(&mut self, reply: &mut Vec<u8>) -> Result<()> {
        self.table.hear_clean_exit();
        self.table.answer(self.jooyoung, reply)
    }

    fn state(&self) -> GameState {
        if self.table.is_decided() {
            GameState::Decided
        } else if self.table.is_won() {
            GameState::Won
        } else {
            GameState::Open
        }
    }
}

pub(super) fn play(
    attempt: &mut Attempt<'_>,
    n: usize,
    jooyoung: &mut dyn Opponent,
    header: Header,
) -> Result<Played> {
    let mut judge = EggJudge { table: Table::new(n)?, jooyoung };
    let launcher = attempt.worker.contestant()?;
    let contestant = &attempt.program.invocation;
    let pass = play_in_process(launcher, contestant, attempt.limits, &mut judge, attempt.listener)?;
    Ok(judge.table.into_played(header, pass, attempt.limits))
}
