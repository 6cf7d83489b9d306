//! `orak play`.

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use orak_builtin::Builtin;
use orak_builtin::eggs::{HandGame, Reply};
use orak_files::Root;
use orak_judge::problem::Options;
use orak_judge::session::{Session, play_by_hand};
use orak_model::text::printable;
use orak_model::transcript::{Listen, Side};
use orak_report::GameView;

use crate::catalog::AllProblems;
use crate::commands::contestants;
use crate::flags::SetupFlags;
use crate::output::{LiveDialogue, print, tell, to_stdout, warn};
use crate::supervise::{INTERRUPTED, until_signal};

#[derive(Args)]
pub(crate) struct PlayArguments {
    /// 28697, to play Hyeonje yourself
    #[arg(required_unless_present_any = ["against", "command"])]
    #[arg(conflicts_with_all = ["against", "command", "save", "lang", "allow_read"])]
    problem: Option<Builtin>,
    /// The number of baskets
    #[arg(long, default_value_t = 6, conflicts_with_all = ["against", "command"])]
    n: usize,
    /// How Jooyoung plays; `orak problems 28697` lists the names
    #[arg(long, value_name = "NAME", default_value = "patient", conflicts_with_all = ["against", "command"])]
    opponent: String,
    /// Seeds Jooyoung's random choices
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with_all = ["against", "command"])]
    seed: u64,
    /// Be the judge yourself, for this solution to any problem
    #[arg(long, value_name = "SUBMISSION")]
    against: Option<PathBuf>,
    /// The same, for a program that is already built
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Write the dialogue to this `.interaction` file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Override the language
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Let the build and the program read this file or folder too
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    #[command(flatten)]
    setup: SetupFlags,
}

pub(crate) fn play(arguments: PlayArguments) -> Result<u8> {
    match arguments.problem {
        Some(Builtin::Eggs) => play_hyeonje(arguments.n, &arguments.opponent, arguments.seed),
        Some(other) => bail!("only 28697 is played in turns; {} is a batch problem", other.id()),
        None => play_the_judge(arguments),
    }
}

fn play_the_judge(arguments: PlayArguments) -> Result<u8> {
    let PlayArguments { against, command, save, lang, allow_read, setup, .. } = arguments;
    if let Some(file) = save.as_ref().filter(|file| file.is_file()) {
        ensure!(
            file.extension().is_some_and(|extension| extension == "interaction"),
            "the dialogue would overwrite {}; give it a file of its own",
            file.display()
        );
    }
    if let Some(submission) = &against
        && let Some(file) = &save
    {
        Root::default().at(submission).check_writing(file)?;
    }
    let contestant = contestants(against.as_slice(), command)?.context("name a submission with --against")?;
    let listener = Some(Box::new(TypedJudgeConsole { is_at_terminal: io::stdin().is_terminal() }) as _);
    let options = Options { language: lang, allow_read, listener, ..setup.options() };
    let session = Session::new(options, against.as_slice(), &AllProblems)?;
    warn(&session.facilities.warnings.take());
    if io::stdin().is_terminal() {
        let how = "You are the judge: type a line at each `<`. Ctrl-D ends the program's input, and Ctrl-C the program.\n\
                   If it asks again and has not answered, it may not have flushed its output.";
        tell(|console| console.lines("", how));
    }
    let Some(failure) =
        until_signal(move || play_by_hand(&session.facilities, &contestant, save.as_deref()))?
    else {
        return Ok(INTERRUPTED);
    };
    match failure? {
        Some((verdict, message)) => {
            tell(|console| console.lines("", &format!("{}: {}", verdict.english(), printable(message))));
            Ok(1)
        }
        None => {
            tell(|console| console.lines("", "The program has ended."));
            Ok(0)
        }
    }
}

/// Shows the dialogue on stdout, in the `.interaction` form.
struct TypedJudgeConsole {
    /// A terminal shows by itself what is typed.
    is_at_terminal: bool,
}

impl Listen for TypedJudgeConsole {
    fn starts(&self, _submission: &str, _case: &str) {}

    fn said(&self, side: Side, bytes: &[u8]) {
        if side == Side::Contestant || !self.is_at_terminal {
            // The dialogue can still be saved if nobody is reading.
            drop(print(|console| console.lines(&format!("{} ", side.marker()), &printable(bytes))));
        }
    }

    fn said_on_stderr(&self, side: Side, bytes: &[u8]) {
        LiveDialogue.said_on_stderr(side, bytes);
    }

    fn awaits_judge(&self) {
        if self.is_at_terminal {
            drop(write!(io::stderr(), "{} ", Side::Judge.marker()));
        }
    }
}

fn play_hyeonje(n: usize, opponent: &str, seed: u64) -> Result<u8> {
    let mut game = HandGame::new(n, opponent, seed)?;
    let say = |text: &str| print(|console| console.lines("", text));
    say(&format!("You are Hyeonje. Jooyoung sets out {n} baskets. (`orak problems 28697` has the rules.)"))?;
    let mut lines = io::stdin().lock().split(b'\n');
    let mut steps_told = 0;
    loop {
        let egg = GameView::of(&game.record())
            .filter(|view| !view.steps.is_empty())
            .map(|view| view.baskets.len() + 1);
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
            let Some(view) = GameView::of(&game.record()) else { bail!("the game cannot be shown") };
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
