//! `orak export`: a built-in problem, or a short judge's folder, as an ICPC package.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args, ValueEnum};
use orak_builtin::Builtin;
use orak_files::shown;
use orak_judge::export::PackageFormat;
use orak_judge::problem::{Options, Selection};
use orak_judge::scripted::judge_in;
use orak_judge::session::{self, ExportRequest};

use crate::catalog::short_judge;
use crate::commands::judge;
use crate::flags::{ReportFlags, SetupFlags, count_up_to};
use crate::output::print;
use crate::problem_file::ProblemFile;

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    #[value(name = "2025-09")]
    V2025,
    Legacy,
}

#[derive(Args)]
pub(crate) struct ExportArguments {
    /// A folder with a short judge and its solutions, or 28697, 31541 or 9660
    problem: PathBuf,
    /// A new or empty folder
    dir: PathBuf,
    /// The version of the package format
    #[arg(long, value_enum, default_value = "2025-09")]
    format: FormatName,
    /// Seeds the tests
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Pick a short judge's tests from K games [default: 1000]
    #[arg(long, value_name = "K", value_parser = count_up_to(1_000_000))]
    games: Option<usize>,
    /// Pick them from plain random games, for a statement that promises random tests
    #[arg(long)]
    uniform: bool,
    #[command(flatten)]
    setup: SetupFlags,
}

pub(crate) fn export(arguments: ExportArguments, given: &ArgMatches) -> Result<u8> {
    let ExportArguments { problem, dir, format, seed, games, uniform, setup } = arguments;
    let format = match format {
        FormatName::V2025 => PackageFormat::V2025,
        FormatName::Legacy => PackageFormat::Legacy,
    };
    let named = problem.to_string_lossy().parse::<Builtin>();
    if named.is_ok() || !problem.exists() {
        let builtin = named.with_context(|| format!("there is no folder {}", shown(&problem)))?;
        ensure!(games.is_none() && !uniform, "--games and --uniform are for a short judge");
        let hosts = orak_builtin::export(builtin, &dir, format, seed)?;
        let text = format!("Wrote {} to {}.\n{hosts}", builtin.id(), dir.display());
        return print(|console| console.lines("", &text)).map(|()| 0);
    }
    let script = judge_in(&problem).with_context(|| {
        format!(
            "{} is not a folder with a judge.py or judge.cpp and accepted/; `orak new` makes one",
            shown(&problem)
        )
    })?;
    let request = ExportRequest {
        title: ProblemFile::in_folder(&problem)?.and_then(|file| file.name),
        folder: problem.clone(),
        out: dir,
        format,
        selection: Selection { games, uniform, ..Selection::default() },
    };
    // A wrong solution's game is kept as it was found.
    let options = Options { seed, no_shrink: true, ..setup.options() };
    judge(given, options, &[problem], None, Vec::new(), ReportFlags::default(), move |session| {
        let facilities = &session.facilities;
        let opened = short_judge(&script, &facilities.root.at(&request.folder), facilities)?;
        session::export(session, opened.into(), &request)
    })
}
