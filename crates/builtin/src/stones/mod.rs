//! The stone games as cases.

mod answers;
mod clues;
mod problem;
mod review;
mod shrink;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use orak_exec::Worker;
use orak_files::{read_text, sha256, shown};
use orak_games::stones::{Generator, StoneGame};
use orak_judge::problem::{Attempt, Case, Played, Shrinkable};
use orak_model::Verdict;
use orak_model::transcript::{Dialogue, Header, Pass, Side, StoredInput, Transcript};
use orak_sandbox::SealedFile;

pub(crate) use self::answers::{Answers, answer_text};
pub(super) use self::problem::StoneProblem;
pub use self::review::expand;
pub(crate) use self::review::review;

/// A transcript holds an input or an output whole up to about this size, and a summary beyond it.
const LONGEST_STORED: u64 = 1 << 16;
const LARGEST_INPUT_MIB: u64 = 32;

pub(crate) struct StoneCase {
    game: StoneGame,
    name: Arc<str>,
    seed: u64,
    generator: Option<Generator>,
    /// These are made when the first submission needs them, and then serve all.
    queries: OnceLock<Vec<u64>>,
    stdin: OnceLock<std::io::Result<SealedFile>>,
    digest: OnceLock<String>,
}

pub(crate) fn input_text(game: StoneGame, queries: &[u64]) -> Vec<u8> {
    let mut text = Vec::new();
    game.write_input(queries, &mut text).expect("writing to memory cannot fail");
    text
}

pub(crate) fn read_input(game: StoneGame, path: &Path) -> Result<Vec<u64>> {
    game.parse_input(&read_text(path, LARGEST_INPUT_MIB)?).with_context(|| shown(path))
}

impl StoneCase {
    pub(crate) fn generated(game: StoneGame, generator: Generator, seed: u64) -> Self {
        let (queries, stdin, digest) = Default::default();
        Self { game, name: generator.name().into(), seed, generator: Some(generator), queries, stdin, digest }
    }

    pub(crate) fn listed(game: StoneGame, name: &str, queries: Vec<u64>, seed: u64) -> Self {
        let (stdin, digest) = Default::default();
        Self { game, name: name.into(), seed, generator: None, queries: queries.into(), stdin, digest }
    }

    /// The input of a recorded case.
    pub(crate) fn recorded(game: StoneGame, name: &str, transcript: &Transcript) -> Result<Self> {
        let (queries, generator) = review::queries(game, transcript)?;
        Ok(Self { generator, ..Self::listed(game, name, queries, transcript.header.seed) })
    }

    fn queries(&self) -> &[u64] {
        self.queries.get_or_init(|| {
            self.generator.as_ref().map(|generator| generator.queries(self.seed)).unwrap_or_default()
        })
    }
}

impl Case for StoneCase {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let game = self.game;
        let queries = self.queries();
        let make_stdin = || SealedFile::new(|out| game.write_input(queries, out));
        // A small input is quicker to make again than to keep a descriptor for.
        let stdin = match queries.len() {
            ..1000 => make_stdin()?.open()?,
            _ => self
                .stdin
                .get_or_init(make_stdin)
                .as_ref()
                .map_err(|error| anyhow!("cannot make the input: {error}"))?
                .open()?,
        };
        let (end, mut stdout) = attempt.run_batch(&attempt.program.invocation, &stdin)?;
        let answers = Answers::compare(game, queries, &stdout)?;
        let ruling = answers.rule(game, queries, &end, attempt.limits);

        let mut header = Header { case: self.name.to_string(), seed: self.seed, ..Header::default() };
        let mut pass = Pass::new(Dialogue::default(), end);
        if attempt.needs_dialogue(&ruling) {
            match &self.generator {
                Some(generator) if queries.len() as u64 * 20 > LONGEST_STORED => {
                    let sha256 = self.digest.get_or_init(|| sha256(&input_text(game, queries))).clone();
                    header.input = Some(StoredInput { generator: Some(generator.id()), sha256 });
                }
                _ => pass.dialogue.record(Side::Judge, Duration::ZERO, &input_text(game, queries)),
            }
            if stdout.metadata()?.len() > LONGEST_STORED {
                pass.answers = Some(answers.stored(game, queries));
            } else {
                pass.record_output(&mut stdout)?;
            }
            pass.tell(attempt.listener);
        }
        let n = match queries {
            [only] => Some(*only),
            _ if ruling.verdict == Verdict::Wa => answers.failing_query(queries),
            _ => None,
        };
        Ok(Played { n, ..Played::new(ruling, header, vec![pass]) })
    }

    fn batch_input(&self, _: &mut Worker) -> Result<Option<Vec<u8>>> {
        Ok(Some(input_text(self.game, self.queries())))
    }

    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        Some(self)
    }

    fn advice(&self, verdict: Verdict) -> Option<&'static str> {
        (verdict == Verdict::Tle && self.generator.as_ref().is_some_and(Generator::in_largest_group))
            .then_some(
                "the first failure is in the largest group; our tests are not the original \
                 judge's and may be heavier, so --time-limit can allow more",
            )
    }
}
