//! `orak export`: one of our problems as an ICPC package.

use std::path::Path;

use anyhow::{Context, Result};
use orak_games::stones::StoneGame;
use orak_judge::export::{Metadata, PackageFormat, PackageWriter, ScriptedProgram, write_package};
use orak_opponents::{Game, Strategy, seeded_suite};
use orak_sandbox::{glibc_version, own_linux_binary};

use super::standalone::game_line;
use super::stones::{answer_text, input_text};
use super::{About, Builtin, Rules};

/// Returns a note on the hosts and the tools that the package runs on.
pub fn export(problem: Builtin, folder: &Path, format: PackageFormat, seed: u64) -> Result<String> {
    let About { id, title, source, .. } = problem.about();
    let metadata = Metadata {
        title: title.into(),
        titles: [("en".into(), title.into())].into(),
        source: Some(source.into()),
        limits: problem.limits(),
        is_interactive: problem == Builtin::Eggs,
        is_scored: false,
        most_passes: 1,
    };
    write_package(folder, format, &metadata, |package| {
        package.statement_file("problem.en.tex", statement(problem))?;
        let solver = orak_solvers::solver(id).context("no reference solver")?;
        package.put("submissions/accepted/reference.rs", solver.source)?;
        package.put("submissions/wrong_answer/guess.rs", wrong_submission(problem))?;
        write_validators(package, id)?;
        match problem.rules() {
            Rules::Stones(game) => write_stone_tests(package, game, seed),
            Rules::Eggs => write_egg_tests(package, seed),
        }
    })?;
    Ok(format!("{} {}", hosts(), format.caveat()))
}

fn hosts() -> String {
    let libc = glibc_version().map_or(String::new(), |version| format!(" with glibc {version} or later"));
    format!(
        "The validators call a bundled copy of orak, which runs on {} Linux hosts{libc}.",
        std::env::consts::ARCH
    )
}

/// Shows a judge's administrator that the validator also rejects.
fn wrong_submission(problem: Builtin) -> String {
    let guess = match problem.rules() {
        Rules::Eggs => "late\\norakGo",
        Rules::Stones(_) => "SK",
    };
    format!(
        "// Gives one answer, whatever the input.\nfn main() {{\n    \
         std::io::stdin().read_line(&mut String::new()).unwrap();\n    println!(\"{guess}\");\n}}\n"
    )
}

fn statement(problem: Builtin) -> String {
    let About { id, title, source, rules, .. } = problem.about();
    let rules: String = rules
        .split('"')
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { format!("\\texttt{{{part}}}") } else { part.into() })
        .collect();
    format!(
        "\\problemname{{{title}}}\n\n{rules}\n\\emph{{A retelling of Baekjoon Online Judge problem {id} ({source}).}}\n"
    )
}

/// Both run `orak interactor`.
fn write_validators(package: &PackageWriter<'_>, id: &str) -> Result<()> {
    let files = [("README".into(), (hosts() + "\n").into()), ("orak".into(), own_linux_binary()?)];
    let command = format!("exec \"$here/orak\" interactor {id}");
    let run = format!("{command} --protocol kattis \"$@\"\n");
    let program = ScriptedProgram { build: "", run: &run, files: &files, executables: &["orak"] };
    package.output_validator(&program)?;
    package.input_validator(&ScriptedProgram { run: &format!("{command} --validate-input\n"), ..program })
}

fn write_egg_tests(package: &PackageWriter<'_>, seed: u64) -> Result<()> {
    let samples = [
        (Game::new(3, Strategy::PATIENT), "<3\n>late\n>orakGo\n"),
        (Game::new(4, Strategy::choices(vec![1])), "<4\n>late\n>3\n<2\n>4\n"),
    ];
    for ((game, dialogue), number) in samples.iter().zip(1..) {
        let name = format!("sample/{number}");
        let said_by = |marker: char| -> String {
            dialogue.split_inclusive('\n').filter_map(|line| line.strip_prefix(marker)).collect()
        };
        package.test(&name, game_line(game, seed), "")?;
        package.sample_dialogue(&name, dialogue, [&said_by('<'), &said_by('>')])?;
    }
    let is_secret = |game: &Game| samples.iter().all(|(sample, _)| sample != game);
    seeded_suite(seed).into_iter().filter(is_secret).zip(1..).try_for_each(|(game, number)| {
        package.test(&secret_name(&format!("{number:04}"), &game.name()), game_line(&game, seed), "")
    })
}

fn write_stone_tests(package: &PackageWriter<'_>, game: StoneGame, seed: u64) -> Result<()> {
    for (test, number) in game.suite().iter().zip(1..) {
        let queries = test.queries(seed);
        let name = if ["sample", "n6"].contains(&test.name()) {
            "sample/1".into()
        } else {
            secret_name(&format!("{number:03}"), test.name())
        };
        package.test(&name, input_text(game, &queries), answer_text(game, &queries))?;
    }
    Ok(())
}

fn secret_name(number: &str, case: &str) -> String {
    format!("secret/{number}-{}", case.replace(['/', ':'], "-"))
}
