//! `orak new`: a folder with a short judge, a right and a wrong solution, and a statement.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use orak_files::{shown, write_new_folder};
use orak_model::text::shell_word;

use crate::command_line::package_argument;
use crate::output::print;
use crate::problem_file::FILE_NAME;

/// The judge comes first.
const IN_PYTHON: [(&str, &str); 3] = [
    ("judge.py", include_str!("judge.py")),
    ("accepted/halves.py", include_str!("halves.py")),
    ("wrong_answer/stops_early.py", include_str!("stops_early.py")),
];
const IN_CPP: [(&str, &str); 3] = [
    ("judge.cpp", include_str!("judge.cpp")),
    ("accepted/halves.cpp", include_str!("halves.cpp")),
    ("wrong_answer/stops_early.cpp", include_str!("stops_early.cpp")),
];
const IN_BOTH: [(&str, &str); 2] =
    [("statement.tex", include_str!("statement.tex")), (FILE_NAME, include_str!("orak-problem.toml"))];

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Python,
    Cpp,
}

#[derive(Args)]
pub(crate) struct NewArguments {
    /// A new or empty folder
    dir: PathBuf,
    /// The language of the judge and the solutions
    #[arg(long, value_enum, value_name = "NAME", default_value = "python")]
    lang: Language,
}

pub(crate) fn new(NewArguments { dir, lang }: NewArguments) -> Result<u8> {
    let programs = match lang {
        Language::Python => IN_PYTHON,
        Language::Cpp => IN_CPP,
    };
    let files = [&programs[..], &IN_BOTH].concat();
    write_new_folder(&dir, programs[0].0, |draft| {
        files.iter().try_for_each(|(name, text)| draft.put(name, text).map(drop))
    })?;
    let mut text: String = files.iter().map(|(name, _)| shown(&dir.join(name)) + "\n").collect();
    text +=
        &format!("Make these your own, and try them with: orak check {}", shell_word(package_argument(&dir)));
    print(|console| console.lines("", &text)).map(|()| 0)
}
