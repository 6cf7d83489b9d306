//! What each command does. Each returns its exit code; an `Err` is wrong usage or unreadable input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use orak_builtin::eggs::Adjustment;
use orak_builtin::{Builtin, StandaloneReferee};
use orak_files::{Root, folder_of_all};
use orak_formats::{Convention, PlainTests};
use orak_judge::problem::{Contestants, Options};
use orak_judge::session::{self, Session};
use orak_model::results::Report;
use orak_report::write_json;

use crate::args::{Check, Cli, Command, Explore, Interactor, Replay, Run};
use crate::catalog::{AllProblems, ProblemChoice};
use crate::flags::ReportFlags;
use crate::judge::{check_run, open_problem, own_programs};
use crate::offers::Offers;
use crate::output::{Outputs, complain, is_stdout, note, print, to_stdout, warn, write_to};
use crate::replacing::check_replaceable;
use crate::supervise::supervise;
use crate::unnamed::{complete, has_naming_flag};
use crate::viewing::show;
use crate::week::Week;

const JUDGE_ERROR: u8 = 3;

/// Runs a command line that orak has put together. `words` follow `orak`.
pub(crate) fn execute_words(words: &[OsString]) -> Result<u8> {
    execute(&crate::command_line::parse(words).unwrap_or_else(|error| error.exit()))
}

pub(crate) fn execute(given: &ArgMatches) -> Result<u8> {
    match Cli::from_arg_matches(given)?.command {
        Command::Run(arguments) if arguments.watch => crate::watch::watch(&arguments, given),
        Command::Run(arguments) => {
            let completion = complete(&arguments, given)?;
            if let Some(text) = &completion.note {
                note(text);
            }
            match completion.words {
                Some(words) => execute_words(&words),
                None => run(*arguments, given),
            }
        }
        Command::Again(arguments) => crate::again::again(&arguments, given),
        Command::Listen(arguments) => crate::listen::listen(arguments),
        Command::Explore(arguments) => explore(*arguments, given),
        Command::Replay(arguments) => replay(*arguments, given),
        Command::Debug(arguments) => crate::debug::debug(*arguments),
        Command::Check(arguments) => check(*arguments, given),
        Command::Merge { reports, output } => {
            let outputs = Outputs::prepare(output, &[], Vec::new())?;
            let named =
                reports.iter().map(|path| Ok((orak_files::shown(path), orak_files::open_report(path)?)));
            Ok(outputs.deliver(orak_model::results::merge(named.collect::<Result<_>>()?)?, None))
        }
        Command::Show { transcript, format, problem } => show(&transcript, format, problem.as_deref()),
        Command::Adjust { n, baskets, exhaustive, json } => adjust(n, &baskets, exhaustive, json.as_deref()),
        Command::Play(arguments) => crate::play::play(*arguments),
        Command::Problems { problem } => {
            let text = problem
                .map_or_else(|| Builtin::ALL.map(Builtin::summary).join("\n") + "\n", Builtin::description);
            to_stdout(|out| out.write_all(text.as_bytes())).map(|()| 0)
        }
        Command::Solve { problem } => solve(&problem),
        Command::Interactor(arguments) => interactor(arguments),
        Command::New(arguments) => crate::new::new(arguments),
        Command::Export(arguments) => crate::export::export(arguments, given),
        Command::Doctor { json, setup } => {
            let session = Session::new(setup.options(), &[], &AllProblems)?;
            warn(&session.facilities.warnings.take());
            let diagnosis = session::doctor(&session.facilities, Builtin::Eggs.limits())?;
            answer(&diagnosis, json.as_deref(), |console| console.diagnosis(&diagnosis))
        }
        Command::Header => {
            to_stdout(|out| out.write_all(orak_judge::scripted::CPP_HEADER.as_bytes())).map(|()| 0)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orak", &mut script);
            to_stdout(|out| out.write_all(&script)).map(|()| 0)
        }
    }
}

pub(crate) fn solve(id: &str) -> Result<u8> {
    let solver = orak_solvers::solver(id.parse::<Builtin>()?.id()).context("it has no reference solver")?;
    (solver.main)().context("stdin").map(|()| 0)
}

/// Gives an answer as JSON if that is asked for, and as text unless stdout is taken.
fn answer(
    value: &impl serde::Serialize,
    json: Option<&Path>,
    text: impl FnOnce(&mut orak_report::Console<'_>) -> std::io::Result<()>,
) -> Result<u8> {
    if let Some(path) = json {
        if !is_stdout(path) {
            check_replaceable(path, &[])?;
        }
        write_to(path, |out| write_json(value, out))?;
    }
    if !json.is_some_and(is_stdout) {
        print(text)?;
    }
    Ok(0)
}

/// The common course of the commands that judge. `strangers` hold other people's files, and
/// `inputs` are what else the command reads.
pub(crate) fn judge(
    given: &ArgMatches,
    mut options: Options,
    strangers: &[PathBuf],
    problem: Option<ProblemChoice>,
    mut inputs: Vec<PathBuf>,
    output: ReportFlags,
    work: impl FnOnce(&Session) -> Result<Report> + Send + 'static,
) -> Result<u8> {
    inputs.extend(strangers.iter().chain(&options.selection.input).chain(&options.generator).cloned());
    inputs.extend(options.reference.iter().chain(&options.graders).cloned());
    let mut judged: Vec<&PathBuf> = strangers.iter().chain(&options.generator).collect();
    if let Some(problem) = &problem {
        judged.extend(problem.folder().into_iter().chain(problem.programs()));
        inputs.extend(problem.folder().cloned());
        // A program that is one file may use what lies beside it.
        inputs.extend(problem.programs().into_iter().filter_map(|program| folder_of_all([program])));
    }
    let class_folder = class_folder(strangers);
    judged.extend(&class_folder);
    judged.retain(|path| path.is_dir());
    let roots: Vec<Root> = judged.into_iter().map(|folder| Root::default().at(folder)).collect();
    if let Some(folder) = &options.record {
        roots.iter().try_for_each(|root| root.check_writing(folder))?;
    }
    let outputs = Outputs::prepare(output, &inputs, roots)?;
    options.forget_passed_cases = !outputs.needs_every_case();
    let offers = Arc::new(Offers::new(given, options.seed));
    let shared = offers.clone();
    options.commands = Some(Box::new(move |failure| shared.for_failure(failure)));
    let session = Session::new(options, strangers, &AllProblems)?;
    supervise(session, work, move |report| outputs.deliver(report, Some(&offers)))
}

/// The folder that several submissions share. They may have come from `class/*`.
fn class_folder(strangers: &[PathBuf]) -> Option<PathBuf> {
    let is_submission = |path: &&PathBuf| path.exists() && !orak_formats::is_package(path);
    let submissions: Vec<&PathBuf> = strangers.iter().filter(is_submission).collect();
    if submissions.len() > 1 { folder_of_all(submissions) } else { None }
}

pub(crate) fn contestants(paths: &[PathBuf], command: Vec<OsString>) -> Result<Option<Contestants>> {
    ensure!(
        paths.is_empty() || command.is_empty(),
        "give submissions or `-- COMMAND`, not both; a command needs a PROBLEM before it"
    );
    Ok(match (paths.is_empty(), command.is_empty()) {
        (true, true) => None,
        (true, false) => Some(Contestants::Command(command)),
        (false, _) => Some(Contestants::Paths(paths.into())),
    })
}

fn run(
    Run { targets, command, problems, cases, suite, running, interactor, output, watch: _ }: Run,
    given: &ArgMatches,
) -> Result<u8> {
    let named = match targets.first() {
        // Beside a flag that names the problem, a zip that is no package holds submissions.
        Some(zip)
            if orak_formats::is_zip(zip) && !orak_formats::is_package(zip) && has_naming_flag(given) =>
        {
            None
        }
        Some(first) if problems.is_none() => ProblemChoice::recognise(first)?,
        _ => None,
    };
    let paths = &targets[usize::from(named.is_some())..];
    let mut options = running.options();
    let mut problem = interactor.apply(named, &mut options)?;
    let contestants = contestants(paths, command)?.unwrap_or(Contestants::Reference);
    suite.apply(&mut options);
    cases.apply(&mut options);
    let is_loose_source = |path: &PathBuf| path.is_file() && Builtin::named_in(path).is_none();
    let is_anyones = !matches!(contestants, Contestants::Reference) && paths.iter().all(is_loose_source);
    if problem.is_none() && options.selection.input.is_some() && is_anyones {
        problem = Some(ProblemChoice::PlainTests(PlainTests::default()));
    }
    options.warm_up = true;
    if let Some(folder) = problems {
        ensure!(problem.is_none(), "--problems stands in place of PROBLEM; give only one of them");
        let week = Week::read(&folder, &targets)?;
        let strangers = [&targets[..], &[folder]].concat();
        return judge(given, options, &strangers, None, Vec::new(), output, move |session| {
            week.run(session, &targets)
        });
    }
    judge(given, options, &targets, problem.clone(), Vec::new(), output, move |session| {
        check_run(&session.facilities.options, problem.as_ref(), &contestants)?;
        session::run(session, open_problem(problem.as_ref(), &session.facilities)?, &contestants)
    })
}

fn explore(
    Explore { targets, judge: script, command, max_n, running, output }: Explore,
    given: &ArgMatches,
) -> Result<u8> {
    let (problem, submissions) = match (script, targets.split_first()) {
        (Some(script), _) => (ProblemChoice::Judge(script), &targets[..]),
        (None, Some((id, rest))) => (ProblemChoice::Builtin(id.to_string_lossy().parse()?), rest),
        (None, None) => bail!("name a PROBLEM, or give --judge"),
    };
    let contestants = contestants(submissions, command)?.unwrap_or(Contestants::Reference);
    judge(given, running.options(), submissions, Some(problem.clone()), Vec::new(), output, move |session| {
        session.facilities.options.statements.check_against(&own_programs(&problem))?;
        session::explore(session, problem.open(&session.facilities)?, &contestants, max_n)
    })
}

fn replay(
    Replay { transcripts, against, command, problem, running, interactor, output }: Replay,
    given: &ArgMatches,
) -> Result<u8> {
    let strangers: Vec<PathBuf> = against.iter().chain(&problem).cloned().collect();
    let mut options = running.options();
    let problem =
        interactor.apply(problem.as_deref().map(ProblemChoice::require).transpose()?, &mut options)?;
    // A judge that comes with no test is tried on the input that was saved with the transcript.
    if options.generator.is_none() && problem.as_ref().is_some_and(ProblemChoice::lacks_tests) {
        options.selection.input =
            transcripts.iter().map(|path| path.with_extension("in")).find(|input| input.is_file());
    }
    let contestants = contestants(&against, command)?;
    judge(given, options, &strangers, problem.clone(), transcripts.clone(), output, move |session| {
        let files = session::find_transcripts(&session.facilities, &transcripts)?;
        session::replay(
            session,
            files,
            open_problem(problem.as_ref(), &session.facilities)?,
            contestants.as_ref(),
        )
    })
}

fn check(
    Check { dir, no_attacks, generator, suite, running, output }: Check,
    given: &ArgMatches,
) -> Result<u8> {
    let mut options = Options { no_attacks, generator, ..running.options() };
    suite.apply(&mut options);
    let strangers = [dir.clone()];
    judge(given, options, &strangers, None, Vec::new(), output, move |session| {
        session.facilities.options.statements.check_against(&[&dir])?;
        session::check(session, &dir)
    })
}

fn adjust(n: usize, baskets: &[usize], exhaustive: bool, json: Option<&Path>) -> Result<u8> {
    let adjustment = orak_builtin::eggs::adjust(n, baskets, exhaustive)?;
    let text = match &adjustment {
        Adjustment::Adjuster { ring } => {
            let eggs: Vec<String> = ring.iter().map(usize::to_string).collect();
            format!(
                "The adjuster wins. This ring survives stage 3 (the egg in each basket):\n{}",
                eggs.join(" ")
            )
        }
        Adjustment::Seeker { message } => format!("The seeker wins: {message}."),
        Adjustment::Undecided(why) => {
            complain(&anyhow::anyhow!("{why}"));
            return Ok(JUDGE_ERROR);
        }
    };
    answer(&adjustment, json, |console| console.lines("", &text))
}

fn interactor(
    Interactor { problem, files, protocol, n, opponent, seed, validate_input }: Interactor,
) -> Result<u8> {
    if validate_input {
        let [accepts, rejects, _] = Convention::Kattis.codes();
        return Ok(StandaloneReferee::validate_input(problem)
            .inspect_err(complain)
            .map_or(rejects, |()| accepts));
    }
    StandaloneReferee { problem, arguments: files, protocol: protocol.map(Into::into), n, opponent, seed }
        .serve()
}
