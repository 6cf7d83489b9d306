//! Old packages have Python 2 programs with no `#!` line, since `.py` meant Python 2 when they were written.
//! The two interpreters say which it is.

use orak_files::{extension_of, read_text};
use orak_sandbox::Launcher;

use super::BuildError;
use crate::{Builder, Source};

const FIND_SIGNS: &str = include_str!("python2_signs.py");
/// As in that script.
const SIGNS_FILE: &str = "signs";
const SYNTAX: &str = "syntax";

/// What a problem's own `.py` files are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PythonVersion {
    /// Python 2.7.
    Two,
    /// Python 3.
    Three,
}

/// Makes a problem's program one in Python 2, if it states no version and only that can run it.
pub(crate) fn settle_python_version<'a>(
    builder: &'a Builder,
    source: Source<'a>,
    launcher: &mut Launcher,
) -> Result<Source<'a>, BuildError> {
    // A `#!` line with a plain `pypy` once meant Python 2 as well.
    if !matches!(source.language(), Some("python" | "pypy")) || states_python_3(&source) {
        return Ok(source);
    }
    let in_python_2 = source.with_recipe(builder.languages.named("python2")?);
    match builder.problems_python {
        Some(PythonVersion::Two) => return Ok(in_python_2),
        Some(PythonVersion::Three) => return Ok(source),
        None => {}
    }
    let sign = sign_of_python_2(builder, &source, launcher)?;
    if sign.is_empty() {
        return Ok(source);
    }
    let evidence = if sign == SYNTAX {
        "only Python 2 compiles it".into()
    } else {
        format!("it uses {sign}, which Python 3 lacks")
    };
    match builder.build(&in_python_2, None, launcher) {
        Ok(_) => {
            builder.guesses.add(source.guess("it is Python 2", evidence, "--problem-python 3"));
            Ok(in_python_2)
        }
        // Python 3's own complaint is then the one to show.
        Err(BuildError::Source(_)) => Ok(source),
        Err(BuildError::Toolchain(_)) if sign == SYNTAX => Ok(source),
        Err(BuildError::Toolchain(reason)) => {
            Err(BuildError::Toolchain(format!("{evidence} (or pass --problem-python 3). {reason}")))
        }
        Err(error) => Err(error),
    }
}

/// What shows the source to be Python 2, or an empty text. The search runs as a build, so that it is cached.
fn sign_of_python_2(
    builder: &Builder,
    source: &Source<'_>,
    launcher: &mut Launcher,
) -> Result<String, BuildError> {
    let mut recipe = builder.languages.named("python")?.clone();
    let Some(python) = recipe.build.first().or(recipe.run.first()) else { return Ok(String::new()) };
    recipe.build = [python, "-I", "-W", "ignore", "-c", FIND_SIGNS, "{sources}"].map(Into::into).into();
    recipe.sample = None;
    match builder.build(&source.with_recipe(&recipe), None, launcher) {
        Ok(search) => Ok(read_text(&search.invocation.folder.unwrap_or_default().join(SIGNS_FILE), 1)?),
        // The real build will say what is wrong with the source or the toolchain.
        Err(BuildError::Source(_) | BuildError::Toolchain(_)) => Ok(String::new()),
        Err(error) => Err(error),
    }
}

fn states_python_3(source: &Source<'_>) -> bool {
    let names_it = |bytes: &Vec<u8>| {
        let first_line =
            String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
        first_line.starts_with("#!") && ["python3", "pypy3"].iter().any(|name| first_line.contains(name))
    };
    source.own_name.as_ref().is_some_and(|name| extension_of(name.as_ref()) == "py3")
        || source
            .units
            .iter()
            .any(|unit| extension_of(unit) == "py3" || source.files.get(unit).is_some_and(names_it))
}
