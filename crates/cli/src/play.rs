//! `orak play`.

use std::io::{self, BufRead, Write};

use anyhow::{Result, bail};
use orak_judge::{HandGame, Reply, Side};

use crate::output::{print, to_stdout};

pub(crate) fn play(n: usize, opponent: &str, seed: u64) -> Result<u8> {
    let mut game = HandGame::new(n, opponent, seed)?;
    let say = |text: &str| print(|console| console.lines("", text));
    say(&format!("You are Hyeonje. Jooyoung sets out {n} baskets. (`orak problems 28697` has the rules.)"))?;
    let (mut lines, mut steps_told) = (io::stdin().lock().split(b'\n'), 0);
    loop {
        let egg = game.view().filter(|view| !view.steps.is_empty()).map(|view| view.baskets.len() + 1);
        let prompt =
            egg.map_or("`first` or `late`".into(), |egg| format!("a basket for egg {egg}, or `orakGo`"));
        to_stdout(|out: &mut dyn Write| write!(out, "{prompt}: "))?;
        let Some(line) = lines.next() else {
            say("\n")?;
            bail!("the input ended before the game did");
        };
        for word in String::from_utf8_lossy(&line?).split_whitespace() {
            let reply = game.say(word)?;
            if let Reply::Typo(why) = reply {
                say(&format!("{why}; try again"))?;
                break;
            }
            let Some(view) = game.view() else { bail!("the game cannot be shown") };
            for step in &view.steps[std::mem::replace(&mut steps_told, view.steps.len())..] {
                match (step.side, step.egg) {
                    (Side::Judge, Some(egg)) => {
                        say(&format!("Jooyoung puts egg {egg} into basket {}.", step.word))?
                    }
                    (Side::Judge, None) => say("Jooyoung shouts: orakGo!")?,
                    (Side::Contestant, Some(1)) if step.word == "late" => {
                        say("Jooyoung puts egg 1 into basket 1.")?
                    }
                    (Side::Contestant, _) => {}
                }
            }
            print(|console| console.ring(&view))?;
            match reply {
                Reply::Won => return say("You win.").map(|()| 0),
                Reply::Lost(why) => return say(&format!("You lose: {why}")).map(|()| 1),
                Reply::Played | Reply::Typo(_) => {}
            }
        }
    }
}
