//! The least that a judge can do: `posix_spawn`, blocking pipes, one core, and no checks.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// Makes the benchmark's own binary act as the floor.
pub(crate) const FLAG: &str = "--floor";

pub(crate) fn run(words: &[String]) -> Result<()> {
    // The last one is the core that we are on.
    let backend = orak_sandbox::backend(false);
    backend.pin_to(backend.cores()?.pop().context("no core")?)?;
    match words {
        [job, contestant, n, games] if job == "games" => play(contestant, n.parse()?, games.parse()?),
        [job, contestant, interactor, test] if job == "pipes" => join(contestant, interactor, test),
        [job, contestant, interactor, test] if job == "relay" => relay(contestant, interactor, test),
        [job, count, program, arguments @ ..] if job == "starts" => start(count.parse()?, program, arguments),
        _ => bail!("the floor cannot do {words:?}"),
    }
}

fn start(count: usize, program: &str, arguments: &[String]) -> Result<()> {
    for _ in 0..count {
        ensure!(Command::new(program).args(arguments).status()?.success(), "{program} failed");
    }
    Ok(())
}

/// Lets a contestant and an interactor talk to each other directly.
fn join(contestant: &str, interactor: &str, test: &str) -> Result<()> {
    let mut contestant = Command::new(contestant).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let status = Command::new(interactor)
        .arg(test)
        .stdin(contestant.stdout.take().context("stdout")?)
        .stdout(contestant.stdin.take().context("stdin")?)
        .status()?;
    ensure!(contestant.wait()?.success() && status.code() == Some(42), "the interactor did not accept");
    Ok(())
}

/// Stands between the two, with one blocking `read` and one `write` a turn, and keeps nothing.
fn relay(contestant: &str, interactor: &str, test: &str) -> Result<()> {
    let start = |command: &mut Command| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut sides = [start(Command::new(interactor).arg(test))?, start(&mut Command::new(contestant))?];
    let mut block = [0; 256];
    for (speaker, listener) in [(0, 1), (1, 0)].into_iter().cycle() {
        let size = sides[speaker].stdout.as_mut().context("stdout")?.read(&mut block)?;
        sides[listener].stdin.as_mut().context("stdin")?.write_all(&block[..size])?;
        // The contestant ends when it has sent back the last number.
        if size == 0 || (speaker == 1 && block[..size] == *b"0\n") {
            break;
        }
    }
    let [interactor, contestant] = &mut sides;
    ensure!(
        interactor.wait()?.code() == Some(42) && contestant.wait()?.success(),
        "the interactor did not accept"
    );
    Ok(())
}

/// Plays 28697 as Jooyoung.
fn play(contestant: &str, n: usize, games: usize) -> Result<()> {
    let mut line = String::new();
    for _ in 0..games {
        let mut child = Command::new(contestant).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, mut output) =
            (child.stdin.take().context("stdin")?, BufReader::new(child.stdout.take().context("stdout")?));
        let mut full = vec![false; n + 1];
        // Odd baskets from the top, then even ones: always safe.
        let mut choices = (3..n).step_by(2).rev().chain((2..=n).rev().step_by(2));
        input.write_all(format!("{n}\n").as_bytes())?;
        output.read_line(&mut line)?;
        for egg in (2..=n).step_by(2) {
            line.clear();
            output.read_line(&mut line)?;
            full[line.trim().parse::<usize>()?] = true;
            if egg < n {
                let basket = choices.find(|&basket| !full[basket]).context("no basket is left")?;
                input.write_all(format!("{basket}\n").as_bytes())?;
            }
        }
        drop(input);
        child.wait()?;
    }
    Ok(())
}
