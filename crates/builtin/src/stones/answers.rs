//! Compares a contestant's answers with the oracle's, as they stream by.

use std::io::{self, Read};

use orak_exec::BLOCK;
use orak_files::sha256;
use orak_games::stones::StoneGame;
use orak_model::text::{counted, snippet};
use orak_model::transcript::StoredAnswers;
use orak_model::words::Words;
use orak_model::{Limits, ProcessEnd, Ruling};

pub(crate) struct Answers {
    agreed: usize,
    /// The word after the agreed answers: a wrong one, or one too many.
    next: Option<String>,
}

/// The right answers to these queries, a line each.
pub(crate) fn answer_text(game: StoneGame, queries: &[u64]) -> Vec<u8> {
    let mut text = Vec::new();
    for &n in queries {
        text.extend_from_slice(game.answer(n).as_bytes());
        text.push(b'\n');
    }
    text
}

impl Answers {
    pub(crate) fn compare(game: StoneGame, queries: &[u64], output: impl Read) -> io::Result<Self> {
        let mut output = output.chain(&b"\n"[..]);
        let mut block = vec![0; BLOCK];
        let mut words = Words::default();
        let mut agreed = 0;
        loop {
            let size = output.read(&mut block)?;
            if size == 0 {
                return Ok(Self { agreed, next: None });
            }
            let mut rest = &block[..size];
            while let Some(word) = words.next(&mut rest) {
                if queries.get(agreed).is_none_or(|&n| game.answer(n).as_bytes() != word) {
                    return Ok(Self { agreed, next: Some(snippet(word, 40)) });
                }
                agreed += 1;
            }
        }
    }

    pub(super) fn failing_query(&self, queries: &[u64]) -> Option<u64> {
        queries.get(self.agreed).copied()
    }

    /// The process decides first, then the answers.
    pub(crate) fn rule(&self, game: StoneGame, queries: &[u64], end: &ProcessEnd, limits: Limits) -> Ruling {
        if let Some(failure) = end.failure(limits) {
            return failure;
        }
        let query = |n| format!("query {}, n = {n}: expected `{}`", self.agreed + 1, game.answer(n));
        match (self.failing_query(queries), &self.next) {
            (None, None) => Ruling::accepted(),
            (Some(n), Some(given)) => {
                Ruling::wrong("wrong answer", format!("{}, but you printed `{given}`", query(n)))
            }
            (Some(n), None) => {
                Ruling::wrong("missing answer", format!("{}, but your output had ended", query(n)))
            }
            (None, Some(extra)) => Ruling::wrong(
                "extra output",
                format!("you printed `{extra}` after the {} due", counted(queries.len(), "answer")),
            ),
        }
    }

    pub(super) fn stored(&self, game: StoneGame, queries: &[u64]) -> StoredAnswers {
        StoredAnswers {
            agreed: self.agreed,
            sha256: sha256(&answer_text(game, &queries[..self.agreed])),
            next_query: self.failing_query(queries),
            next_answer: self.next.clone(),
            line: 0,
        }
    }
}
