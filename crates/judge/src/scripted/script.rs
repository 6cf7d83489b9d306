//! A user's program whose draws we make: how it is built, and the two files by which we talk with it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use orak_build::{BuildError, Builder, Source, command_program, read_problems_program};
use orak_exec::{Invocation, Worker};
use orak_files::{Root, is_executable, name_of, read_at_most, read_head, shown};
use orak_model::text::decode;
use orak_sandbox::Launcher;
use orak_search::{DrawLog, DrawPlan};

use super::cpp_names::name_lines;

const PLAN_FILE: &str = "orak-plan";
const LOG_FILE: &str = "orak-log";
/// Followed by the number of the restart that the script asks for, from 1.
const RESTART_FILE: &str = "orak-restart-";
const LARGEST_LOG_MIB: u64 = 512;

const HEADER_NAME: &str = "orak.h";
/// The header for C++ judges and generators. A build finds it by itself; this copy is for editors.
pub const CPP_HEADER: &str = include_str!("orak.h");
const ASSERT_VALUES: &str = include_str!("assert_values.h");

const RUNNER: [(&str, &str); 15] = [
    ("orak_runner/__init__.py", include_str!("python/orak_runner/__init__.py")),
    ("orak_runner/api.py", include_str!("python/orak_runner/api.py")),
    ("orak_runner/assertions.py", include_str!("python/orak_runner/assertions.py")),
    ("orak_runner/blame.py", include_str!("python/orak_runner/blame.py")),
    ("orak_runner/brief.py", include_str!("python/orak_runner/brief.py")),
    ("orak_runner/channel.py", include_str!("python/orak_runner/channel.py")),
    ("orak_runner/drawn_random.py", include_str!("python/orak_runner/drawn_random.py")),
    ("orak_runner/names.py", include_str!("python/orak_runner/names.py")),
    ("orak_runner/parsing.py", include_str!("python/orak_runner/parsing.py")),
    ("orak_runner/residence.py", include_str!("python/orak_runner/residence.py")),
    ("orak_runner/rules.py", include_str!("python/orak_runner/rules.py")),
    ("orak_runner/self_contained.py", include_str!("python/orak_runner/self_contained.py")),
    ("orak_runner/streams.py", include_str!("python/orak_runner/streams.py")),
    ("orak_runner/text_flow.py", include_str!("python/orak_runner/text_flow.py")),
    ("orak_runner/threads.py", include_str!("python/orak_runner/threads.py")),
];
const RUNNER_MAIN: &str = "orak_main.py";

/// Sources of randomness in C and C++ that we cannot see at run time.
const OTHER_RANDOMNESS: [&str; 6] =
    ["random_device", "srand", "mt19937", "default_random_engine", "urandom", "getrandom"];

/// What takes care of a script's side of the channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChannelLibrary {
    PythonRunner,
    CppHeader,
    /// The script does so itself, if at all.
    None,
}

pub(super) struct DrawingScript {
    pub(super) path: PathBuf,
    pub(super) invocation: Invocation,
    pub(super) support: ChannelLibrary,
    /// A source of randomness that its text names.
    pub(super) other_randomness: Option<&'static str>,
    /// Whether its text calls `orak.score`, so that a game which ends before that call has a score too.
    pub(super) mentions_score: bool,
    /// The files of its build, and the one among them that starts it.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    pub(super) entry: PathBuf,
    /// What its log cannot say by itself.
    log_preface: String,
}

impl DrawingScript {
    pub(super) fn build(
        path: &Path,
        root: &Root,
        builder: &Builder,
        worker: &mut Worker,
    ) -> Result<Self, BuildError> {
        let mut script = Self {
            path: path.into(),
            invocation: Invocation::default(),
            support: ChannelLibrary::None,
            other_randomness: None,
            mentions_score: false,
            files: BTreeMap::new(),
            entry: PathBuf::new(),
            log_preface: String::new(),
        };
        if builder.languages.by_extension(path).is_none() && is_executable(path) && !is_python_script(path) {
            script.invocation =
                command_program(builder, &[std::path::absolute(path)?.into()], root)?.invocation;
            return Ok(script);
        }
        let mut source = read_problems_program(builder, path, root, None, worker.contestant()?)?;
        let text = if path.is_file() { decode(&read_at_most(path, 1)?) } else { String::new() };
        match source.language() {
            Some("python" | "pypy") if path.is_file() => {
                add_runner(&mut source, &name_of(path));
                script.support = ChannelLibrary::PythonRunner;
            }
            Some("cpp") if text.contains(HEADER_NAME) => {
                source.add_beside_entry(HEADER_NAME, CPP_HEADER);
                script.support = ChannelLibrary::CppHeader;
                script.log_preface = name_lines(&text);
            }
            _ => {}
        }
        (script.entry, script.files) = source.contents();
        script.mentions_score = text.contains("orak.score(") || text.contains("orak::score(");
        if matches!(source.language(), Some("c" | "cpp")) {
            script.other_randomness = OTHER_RANDOMNESS.into_iter().find(|name| text.contains(name));
        }
        if script.support == ChannelLibrary::CppHeader && text.contains("assert(") {
            let mut showing = source.clone();
            showing.add_beside_entry(HEADER_NAME, &format!("{CPP_HEADER}{ASSERT_VALUES}"));
            showing.keep_first_standard();
            if let Ok(program) = builder.build(&showing, None, worker.contestant()?) {
                return Ok(Self { invocation: program.invocation, ..script });
            }
        }
        script.invocation = builder.build(&source, None, worker.contestant()?)?.invocation;
        if script.support == ChannelLibrary::PythonRunner {
            // The order of a set of strings would otherwise be random.
            script.invocation.environment.push("PYTHONHASHSEED=0".into());
            script.invocation.preload =
                ["orak_runner", "orak_runner.blame", "orak_runner.parsing"].map(Into::into).into();
        }
        Ok(script)
    }
}

fn is_python_script(path: &Path) -> bool {
    let head = read_head(path, 100).map(|bytes| decode(&bytes)).unwrap_or_default();
    head.lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && (line.contains("python") || line.contains("pypy")))
}

/// Makes our runner the entry point, which runs the user's file under its own name.
fn add_runner(source: &mut Source<'_>, name: &str) {
    let name = if name.ends_with(".py") { name.to_owned() } else { format!("{name}.py") };
    // A JSON string is a Python string too.
    let call = format!(
        "import os\nimport orak_runner\norak_runner.main(os.path.dirname(__file__) + {})\n",
        serde_json::json!(format!("/{name}"))
    );
    source.wrap_entry(&name, &[&[(RUNNER_MAIN, &*call)], &RUNNER[..]].concat());
}

/// The scratch folder of one run of a script, with its plan in it.
pub(super) struct DrawChannel {
    log: PathBuf,
}

impl DrawChannel {
    /// Empties the scratch folder of the launcher that will start the script.
    pub(super) fn open(launcher: &Launcher, plan: &DrawPlan) -> Result<Self> {
        let folder = launcher.scratch().ours();
        launcher.scratch().clear()?;
        fs::write(folder.join(PLAN_FILE), plan.to_string()).context("cannot write to the scratch folder")?;
        Ok(Self { log: folder.join(LOG_FILE) })
    }

    pub(super) fn asks_for_restart(&self, number: usize) -> bool {
        self.log.with_file_name(format!("{RESTART_FILE}{number}")).symlink_metadata().is_ok()
    }

    /// What the script has logged, which is nothing if it knows no channel.
    pub(super) fn log(&self, script: &DrawingScript) -> Result<DrawLog> {
        if !self.log.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(DrawLog::default());
        }
        let bytes = read_at_most(&self.log, LARGEST_LOG_MIB)
            .with_context(|| format!("cannot read the draws of {}", shown(&script.path)))?;
        Ok(DrawLog::new(script.log_preface.clone() + &String::from_utf8_lossy(&bytes)))
    }
}
