//! `orak interactor`: our referee and Jooyoung as another judge's interactor or validator.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use orak_exec::{GameState, InProcessJudge};
use orak_files::{read_text, shown};
use orak_formats::Convention;
use orak_games::eggs::Position;
use orak_games::stones::StoneGame;
use orak_model::{ProcessEnd, Ruling, Verdict};
use orak_opponents::{Game, Strategy};
use orak_sandbox::take_stdout;

use super::eggs::{EggJudge, Table};
use super::stones::{Answers, input_text, read_input};
use super::{Builtin, Rules};

/// One of our problems as another judge's interactor or output validator, on stdin and stdout.
pub struct StandaloneReferee {
    /// The problem to referee.
    pub problem: Builtin,
    /// The files that the other judge passes, the test's input first.
    pub arguments: Vec<PathBuf>,
    /// `None` has it told from the arguments.
    pub protocol: Option<Convention>,
    /// The game to play if there is no input file.
    pub n: Option<usize>,
    /// How Jooyoung plays, unless the input file says.
    pub opponent: Option<String>,
    /// Seeds her random choices, unless the input file does.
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

impl StandaloneReferee {
    fn protocol(&self) -> Convention {
        self.protocol.unwrap_or(match &self.arguments[..] {
            [_, _, feedback, ..] if feedback.is_dir() => Convention::Kattis,
            [_, _, ..] => Convention::Testlib,
            _ => Convention::CodeJam,
        })
    }

    /// Judges on stdin and stdout, and returns the exit code that the protocol has for the result.
    pub fn serve(&self) -> Result<u8> {
        let protocol = self.protocol();
        ensure!(
            matches!(protocol, Convention::Kattis | Convention::Testlib | Convention::CodeJam),
            "orak's own interactor follows only the kattis, testlib and codejam protocols"
        );
        let [accepts, rejects, fails] = protocol.codes();
        let ruling = match self.rule(protocol) {
            // Under testlib, our code for wrong usage would mean a presentation error.
            Err(error) if protocol == Convention::Testlib => Ruling::new(Verdict::Je, format!("{error:#}")),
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
            (Convention::Kattis, [_, _, feedback, ..]) => {
                write(&feedback.join("judgemessage.txt"), format!("{}\n", ruling.message()))?
            }
            (Convention::Testlib, [_, tout, ..])
                if self.problem == Builtin::Eggs && ruling.verdict != Verdict::Je =>
            {
                write(tout, format!("{label}\n"))?
            }
            _ => {}
        }
        let _ = writeln!(io::stderr(), "{}", format!("{label} {}", ruling.message()).trim_end());
        Ok(code)
    }

    /// As a package's input validator: checks the test on stdin.
    pub fn validate_input(problem: Builtin) -> Result<()> {
        let text = io::read_to_string(io::stdin())?;
        let canonical = match problem.rules() {
            Rules::Stones(game) => input_text(game, &game.parse_input(&text)?),
            Rules::Eggs => parse_game(&text, &Strategy::PATIENT, 0)
                .map(|(game, seed)| game_line(&game, seed).into_bytes())?,
        };
        ensure!(canonical == text.as_bytes(), "the input is not laid out as `orak export` writes it");
        Ok(())
    }

    fn rule(&self, protocol: Convention) -> Result<Ruling> {
        match self.problem.rules() {
            Rules::Stones(game) => self.check_answers(game, protocol),
            Rules::Eggs => self.play_eggs(),
        }
    }

    fn check_answers(&self, game: StoneGame, protocol: Convention) -> Result<Ruling> {
        let queries = read_input(game, self.arguments.first().context("give the test's input file")?)?;
        let answers = match self.arguments.get(1) {
            // A testlib checker is given the output as a file.
            Some(path) if protocol == Convention::Testlib => {
                let output =
                    std::fs::File::open(path).with_context(|| format!("cannot read {}", shown(path)))?;
                Answers::compare(game, &queries, output)?
            }
            _ => Answers::compare(game, &queries, io::stdin())?,
        };
        Ok(answers.rule(game, &queries, &ProcessEnd::clean(), self.problem.limits()))
    }

    /// The game that the arguments ask for, and its seed.
    fn game(&self) -> Result<(Game, u64)> {
        let strategy = self.opponent.as_deref().map_or(Ok(Strategy::PATIENT), str::parse)?;
        match (self.arguments.first(), self.n) {
            (Some(path), _) => parse_game(&read_text(path, 1)?, &strategy, self.seed)
                .with_context(|| format!("{}: line 1", shown(path))),
            (None, Some(n)) => Ok((Game::new(n, strategy), self.seed)),
            (None, None) => bail!("give the test's input file, or --n"),
        }
    }

    /// The other judge runs the contestant and keeps its clocks, so all that is left to us is the dialogue.
    fn play_eggs(&self) -> Result<Ruling> {
        let (game, seed) = self.game()?;
        let limits = self.problem.limits();
        let mut judge = EggJudge { table: Table::new(game.n)?, jooyoung: &mut *game.opponent(seed) };
        let mut sent = Vec::new();
        let mut block = [0; 4096];
        let mut heard = 0;
        let mut stdout = Some(take_stdout()?);
        judge.open(&mut sent);
        loop {
            // A contestant that has gone shows as the end of its output.
            let _ = stdout.as_mut().map(|stdout| stdout.write_all(&sent));
            sent.clear();
            match judge.state() {
                GameState::Open => {}
                GameState::Won => stdout = None,
                GameState::Decided => break,
            }
            let size = io::stdin().read(&mut block)?;
            heard += size as u64;
            if heard > limits.output_bytes() {
                let message = format!("it printed more than the output limit of {} MiB", limits.output_mib);
                return Ok(Ruling::wrong("", message));
            }
            if size == 0 {
                judge.hear_clean_exit(&mut sent)?;
                break;
            }
            judge.hear(&block[..size], &mut sent)?;
        }
        Ok(judge.table.rule(&ProcessEnd::clean(), limits))
    }
}
