//! `orak interactor`: our referee and Jooyoung as another judge's interactor or validator.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use orak_games::eggs::Position;
use orak_opponents::{Game, Strategy};

use crate::eggs::Table;
use crate::files::{read_text, shown};
use crate::package::Protocol;
use crate::problem::Builtin;
use crate::process::ProcessEnd;
use crate::stones::{Answers, input_text, read_input};
use crate::verdict::{Ruling, Verdict};

pub struct Referee {
    pub problem: Builtin,
    /// The files that the other judge passes, the test's input first.
    pub arguments: Vec<PathBuf>,
    pub protocol: Option<Protocol>,
    /// The game to play if there is no input file.
    pub n: Option<usize>,
    pub opponent: Option<String>,
    pub seed: u64,
}

/// A test of 28697 as a file: `n [opponent [seed [round]]]`.
pub(super) fn game_line(game: &Game, seed: u64) -> String {
    format!("{} {} {seed} {}\n", game.n, game.strategy, game.round)
}

fn parse_game(text: &str, default: &Strategy, default_seed: u64) -> Result<(Game, u64)> {
    let words: Vec<&str> = text.split_whitespace().collect();
    ensure!((1..=4).contains(&words.len()), "expected `n [opponent [seed [round]]]`");
    let number = |index: usize, name: &str| {
        words
            .get(index)
            .map(|word| word.parse::<u64>().with_context(|| format!("{name} is not a number")))
            .transpose()
    };
    let n = number(0, "n")?.unwrap_or(0) as usize;
    Position::new(n)?;
    let strategy = words.get(1).map_or(Ok(default.clone()), |name| name.parse())?;
    Ok((
        Game { n, strategy, round: number(3, "the round")?.unwrap_or(1) as usize },
        number(2, "the seed")?.unwrap_or(default_seed),
    ))
}

impl Referee {
    fn protocol(&self) -> Protocol {
        self.protocol.unwrap_or(match &self.arguments[..] {
            [_, _, feedback, ..] if feedback.is_dir() => Protocol::Kattis,
            [_, _, ..] => Protocol::Testlib,
            _ => Protocol::CodeJam,
        })
    }

    /// Judges on stdin and stdout, and returns the exit code that the protocol has for the result.
    pub fn serve(&self) -> Result<u8> {
        let protocol = self.protocol();
        let [accepts, rejects, fails] = protocol.codes();
        let ruling = match self.rule(protocol) {
            // Under testlib, our code for wrong usage would mean a presentation error.
            Err(error) if protocol == Protocol::Testlib => Ruling::new(Verdict::Je, format!("{error:#}")),
            ruling => ruling?,
        };
        let (code, label) = match ruling.verdict {
            Verdict::Ac => (accepts, "ok"),
            Verdict::Je => (fails, "FAIL"),
            _ => (rejects, "wrong answer"),
        };
        let write = |path: &Path, text: String| {
            std::fs::write(path, text).with_context(|| format!("cannot write {}", shown(path)))
        };
        match (protocol, &self.arguments[..]) {
            (Protocol::Kattis, [_, _, feedback, ..]) => {
                write(&feedback.join("judgemessage.txt"), format!("{}\n", ruling.message))?
            }
            (Protocol::Testlib, [_, tout, ..])
                if self.problem == Builtin::Eggs && ruling.verdict != Verdict::Je =>
            {
                write(tout, format!("{label}\n"))?
            }
            _ => {}
        }
        let _ = writeln!(io::stderr(), "{}", format!("{label} {}", ruling.message).trim_end());
        Ok(code)
    }

    /// As a package's input validator: checks the test on stdin.
    pub fn validate_input(problem: Builtin) -> Result<()> {
        let text = io::read_to_string(io::stdin())?;
        let canonical = match problem.stone_game() {
            Some(game) => input_text(game, &game.parse_input(&text)?),
            None => parse_game(&text, &Strategy::PATIENT, 0)
                .map(|(game, seed)| game_line(&game, seed).into_bytes())?,
        };
        ensure!(canonical == text.as_bytes(), "the input is not laid out as `orak export` writes it");
        Ok(())
    }

    fn rule(&self, protocol: Protocol) -> Result<Ruling> {
        let (end, limits) = (ProcessEnd::clean(), self.problem.limits());
        if let Some(game) = self.problem.stone_game() {
            let queries = read_input(game, self.arguments.first().context("give the test's input file")?)?;
            // A testlib checker is given the output as a file.
            let answers = match self.arguments.get(1).filter(|_| protocol == Protocol::Testlib) {
                Some(path) => Answers::compare(
                    game,
                    &queries,
                    std::fs::File::open(path).with_context(|| format!("cannot read {}", shown(path)))?,
                )?,
                None => Answers::compare(game, &queries, io::stdin())?,
            };
            return Ok(answers.rule(game, &queries, &end, limits));
        }
        let strategy = self.opponent.as_deref().map_or(Ok(Strategy::PATIENT), str::parse)?;
        let (game, seed) = match (self.arguments.first(), self.n) {
            (Some(path), _) => parse_game(&read_text(path, 1)?, &strategy, self.seed)
                .with_context(|| format!("{}: line 1", shown(path)))?,
            (None, Some(n)) => (Game::new(n, strategy), self.seed),
            (None, None) => bail!("give the test's input file, or --n"),
        };
        let (mut table, mut jooyoung) = (Table::new(game.n)?, game.opponent(seed));
        let (mut sent, mut block, mut heard) = (format!("{}\n", game.n).into_bytes(), [0; 4096], 0);
        let mut stdout = Some(orak_sandbox::take_stdout()?);
        loop {
            // A contestant that has gone shows as the end of its output.
            let _ = stdout.as_mut().map(|stdout| stdout.write_all(&sent));
            sent.clear();
            if table.is_won() {
                stdout = None;
            }
            if table.is_decided() {
                return Ok(table.rule(&end, limits));
            }
            let size = io::stdin().read(&mut block)?;
            heard += size as u64;
            if heard > limits.output_bytes() {
                return Ok(Ruling::wrong(
                    "",
                    format!("it printed more than the output limit of {} MiB", limits.output_mib),
                ));
            }
            if size == 0 {
                table.hear_clean_exit()
            } else {
                table.hear(&block[..size])
            }
            table.answer(&mut *jooyoung, &mut sent)?;
            if size == 0 {
                return Ok(table.rule(&end, limits));
            }
        }
    }
}
