//! Gives a received problem a new folder. Nothing that exists is changed.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use orak_files::shown;
use orak_model::text::{counted, snippet};

use crate::companion::{BAEKJOON, Received, is_from, write_new};
use crate::problem_file::{FILE_NAME, ProblemFile};

const JUDGE_START: &str = include_str!("judge.py");
/// In letters, each of which may take four of a name's 255 bytes.
const LONGEST_NAME: usize = 50;
const MOST_NAMESAKES: usize = 1000;

/// Returns a line that tells the user what was done.
pub(super) fn save(problem: &Received, dir: &Path) -> Result<String> {
    let name = folder_name(problem);
    for number in 1..=MOST_NAMESAKES {
        let folder = dir.join(if number == 1 { name.clone() } else { format!("{name}-{number}") });
        // Only a folder that this very call has made is written to, so no link can lie in the way.
        match fs::create_dir(&folder) {
            Ok(()) => {
                fill(problem, &folder)
                    .inspect_err(|_| drop(fs::remove_dir_all(&folder)))
                    .with_context(|| format!("cannot write {}", shown(&folder)))?;
                return Ok(format!("{}/: {}", shown(&folder), summary(problem)));
            }
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                return Err(error).with_context(|| format!("cannot write {}", shown(&folder)));
            }
            Err(_) if holds(&folder, problem) => {
                return Ok(format!("{}/: received before, and left as it is", shown(&folder)));
            }
            Err(_) => {}
        }
    }
    bail!("{} has too many folders called {name}", shown(dir))
}

/// The name's letters and digits, joined by dashes. Baekjoon's problems are known by their numbers, which come first.
fn folder_name(problem: &Received) -> String {
    let mut title = problem.name.clone();
    if is_from(&problem.url, BAEKJOON)
        && let Some((_, number)) = problem.url.split_once(".net/problem/")
    {
        title = format!("{number} {title}");
    }
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "problem".into() } else { name.trim_end_matches('-').into() }
}

fn holds(folder: &Path, problem: &Received) -> bool {
    let Ok(Some(file)) = ProblemFile::in_folder(folder) else { return false };
    file.name.as_ref() == Some(&problem.name) && file.url.as_ref() == Some(&problem.url)
}

fn fill(problem: &Received, folder: &Path) -> Result<()> {
    let mut settings = toml::to_string(&problem.settings())?;
    if problem.interactive {
        write_new(&folder.join("judge.py"), &judge_start(problem))?;
    } else {
        problem.write_tests(&folder.join("tests"))?;
        settings += "# tolerance = 1e-6\n# ignore-case = true\n";
    }
    Ok(write_new(&folder.join(FILE_NAME), &settings)?)
}

/// The sample goes at the end, in comments. In the first two lines, Python could take one for an encoding.
fn judge_start(problem: &Received) -> String {
    let mut text = JUDGE_START.to_owned();
    for (number, sample) in (1..).zip(&problem.tests) {
        for (side, lines) in [("the judge prints", &sample.input), ("the solution prints", &sample.output)] {
            text += &format!("\n# Sample {number}, what {side}:\n");
            // `snippet` spells out control characters, so nothing of a page can end the comment.
            for line in lines.lines() {
                text += format!("#   {}", snippet(line, usize::MAX)).trim_end();
                text.push('\n');
            }
        }
    }
    text
}

fn summary(problem: &Received) -> String {
    let settings = problem.settings();
    let mut facts = vec![counted(problem.tests.len(), "sample")];
    facts.extend(settings.time_limit.map(|seconds| format!("{seconds} s")));
    facts.extend(settings.memory_limit.map(|mib| format!("{mib} MiB")));
    facts.extend(settings.input_file.map(|name| format!("reads {name}")));
    facts.extend(settings.output_file.map(|name| format!("writes {name}")));
    let advice = if problem.interactive {
        "; it is interactive, so finish judge.py"
    } else if problem.tests.is_empty() {
        "; add tests/1.in and tests/1.out"
    } else {
        ""
    };
    facts.join(", ") + advice
}
