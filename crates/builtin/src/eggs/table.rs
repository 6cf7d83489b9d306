//! The referee with bytes on one side: it hears the contestant's output and gives the ruling.

use orak_games::eggs::{Fault, IllegalMove, Move, Referee, SizeError, Turn};
use orak_judge::problem::{CaseDetail, Played};
use orak_model::results::GameRecord;
use orak_model::text::snippet;
use orak_model::transcript::{Header, Pass};
use orak_model::words::Words;
use orak_model::{Limits, ProcessEnd, Ruling, Stop, Verdict};
use orak_opponents::Opponent;

const LONGEST_QUOTE: usize = 40;
/// A program that runs out of time this far into a stretch of white space was flooding us.
const FLOOD: usize = 1 << 14;

pub(crate) struct Table {
    referee: Referee,
    words: Words,
    /// Output that came before Jooyoung's move, from `read` on.
    unread: Vec<u8>,
    read: usize,
    bytes_since_word: usize,
    /// The word that broke a rule.
    offence: Option<String>,
}

impl Table {
    pub(crate) fn new(n: usize) -> Result<Self, SizeError> {
        Ok(Self {
            referee: Referee::new(n)?,
            words: Words::default(),
            unread: Vec::new(),
            read: 0,
            bytes_since_word: 0,
            offence: None,
        })
    }

    /// The table that a played game of 28697 ended at.
    pub(super) fn of(played: &Played) -> Option<&Self> {
        played.detail_as()
    }

    pub(super) fn into_played(self, header: Header, pass: Pass, limits: Limits) -> Played {
        let played = Played::new(self.rule(&pass.end, limits), header, vec![pass]);
        Played { n: Some(self.n() as u64), detail: Some(Box::new(self)), ..played }
    }

    pub(crate) fn referee(&self) -> &Referee {
        &self.referee
    }

    pub(crate) fn n(&self) -> usize {
        self.referee.position().n()
    }

    /// Nothing that the contestant does now can change the verdict.
    pub(crate) fn is_decided(&self) -> bool {
        matches!(self.referee.turn(), Turn::Failed(_) | Turn::Broken(_))
    }

    pub(crate) fn is_won(&self) -> bool {
        *self.referee.turn() == Turn::Won
    }

    pub(crate) fn awaits_jooyoung(&self) -> bool {
        *self.referee.turn() == Turn::Jooyoung
    }

    /// Referees output up to Jooyoung's next turn, and keeps the rest for after it.
    pub(crate) fn hear(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
        let mut rest = &self.unread[self.read..];
        while !self.is_decided() && !self.awaits_jooyoung() {
            let before = rest.len();
            let Some(word) = self.words.next(&mut rest) else {
                self.bytes_since_word += before;
                break;
            };
            self.bytes_since_word = 0;
            let quoted;
            let word = match std::str::from_utf8(word) {
                Ok(plain) if word.len() <= LONGEST_QUOTE && word.iter().all(u8::is_ascii_graphic) => plain,
                _ => {
                    quoted = snippet(word, LONGEST_QUOTE);
                    &quoted
                }
            };
            self.referee.hyeonje_says(word);
            if matches!(self.referee.turn(), Turn::Failed(fault) if !matches!(fault, Fault::Lost(_))) {
                self.offence = Some(word.into());
            }
        }
        self.read = self.unread.len() - rest.len();
        if self.read == self.unread.len() {
            self.unread.clear();
            self.read = 0;
        }
    }

    /// After a clean exit, a last word counts without white space after it.
    pub(crate) fn hear_clean_exit(&mut self) {
        self.hear(b"\n");
    }

    pub(crate) fn jooyoung_plays(&mut self, play: Move) -> Result<(), IllegalMove> {
        self.referee.jooyoung_plays(play)?;
        self.hear(&[]);
        Ok(())
    }

    /// Lets the opponent move for as long as it is her turn, and appends what she says to `sent`.
    pub(crate) fn answer(&mut self, jooyoung: &mut dyn Opponent, sent: &mut Vec<u8>) -> anyhow::Result<()> {
        use std::io::Write;
        while self.awaits_jooyoung() {
            let play = jooyoung.pick(&self.referee);
            self.jooyoung_plays(play).map_err(|rule| anyhow::anyhow!("Jooyoung broke a rule: {rule}"))?;
            writeln!(sent, "{play}")?;
        }
        Ok(())
    }

    /// The verdict, from the dialogue first and the process second. It is a pure function of the
    /// two, so the order in which we noticed things cannot matter.
    pub(crate) fn rule(&self, end: &ProcessEnd, limits: Limits) -> Ruling {
        match (self.referee.turn(), end.failure(limits)) {
            (Turn::Broken(error), _) => Ruling::new(Verdict::Je, error.to_string()),
            (Turn::Failed(fault), _) => Ruling::wrong(fault.kind(), fault.to_string()),
            (Turn::Won, None) => Ruling::accepted(),
            (_, None) => Ruling::wrong(
                "stopped early",
                format!("you stopped before the game was over: {}", self.whose_turn()),
            ),
            (_, Some(failure)) if failure.verdict == Verdict::Tle && self.bytes_since_word > FLOOD => {
                Ruling::new(Verdict::Ole, "it printed white space without end")
            }
            (Turn::Won, Some(failure)) => Ruling {
                kind: "after winning",
                reason: format!("your program won the game, but then {}", failure.reason),
                ..failure
            },
            (_, Some(failure)) if failure.verdict == Verdict::Ile => self.explain_idleness(end, failure),
            // Where a slow program had got to is a measurement, and differs from run to run.
            (_, Some(failure))
                if matches!(failure.verdict, Verdict::Tle | Verdict::Mle)
                    || end.stopped == Some(Stop::Tasks) =>
            {
                failure
            }
            (_, Some(failure)) => failure.and(self.whose_turn()),
        }
    }

    fn explain_idleness(&self, end: &ProcessEnd, failure: Ruling) -> Ruling {
        if let Some(word) = self.words.pending() {
            let word = snippet(word, LONGEST_QUOTE);
            let reason = format!(
                "you printed `{word}` with no newline after it, so Jooyoung cannot tell that \
                 the word is complete"
            );
            return Ruling { kind: Ruling::NO_NEWLINE, reason, notes: Vec::new(), ..failure };
        }
        if !end.was_reading || end.unflushed.is_some() {
            return failure.and(self.whose_turn());
        }
        let failure = Ruling {
            reason: format!("you waited for input, but {}", self.whose_turn()),
            notes: Vec::new(),
            ..failure
        };
        match (self.referee.turn(), self.referee.hyeonje_moves(), self.referee.hyeonje_started()) {
            (Turn::Hyeonje, [], false) => {
                failure.and("after `late`, egg 1 is in basket 1 and nothing is sent about it")
            }
            _ => failure,
        }
    }

    fn whose_turn(&self) -> String {
        match self.referee.turn() {
            Turn::Opening => "it was your turn to print `first` or `late`".into(),
            _ if self.referee.position().baskets().is_empty() => {
                "it was your turn to put egg 1 into basket 1".into()
            }
            _ => format!(
                "it was your turn to place egg {} or shout",
                self.referee.position().baskets().len() + 1
            ),
        }
    }

    /// The words of both sides in turn order, which unlike the bytes do not depend on timing.
    pub(crate) fn game(&self) -> GameRecord {
        let referee = &self.referee;
        let mut words = Vec::new();
        if referee.hyeonje_started() || !referee.position().baskets().is_empty() {
            words.push(if referee.hyeonje_started() { "first" } else { "late" }.to_owned());
        }
        for (round, play) in referee.hyeonje_moves().iter().enumerate() {
            words.extend(
                [Some(play), referee.jooyoung_moves().get(round)].into_iter().flatten().map(Move::to_string),
            );
        }
        words.extend(self.offence.clone());
        GameRecord { n: self.n(), words: words.join(" ") }
    }
}

impl CaseDetail for Table {
    fn record(&self) -> Option<GameRecord> {
        Some(self.game())
    }

    fn moves_heard(&self) -> Option<usize> {
        let has_opened = self.referee.hyeonje_started() || !self.referee.position().baskets().is_empty();
        Some(
            usize::from(has_opened)
                + self.referee.hyeonje_moves().len()
                + usize::from(self.offence.is_some()),
        )
    }
}
