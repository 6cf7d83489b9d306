//! A package's interactor, input validator and testing tool. Each is the judge itself, inside our Python host.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use orak_files::{is_header, language_of, name_of, shown};
use orak_model::results::Expected;
use orak_model::text::decode;
use serde_json::json;

use super::draws::LaterRanges;
use crate::export::{PackageWriter, ScriptedProgram, plain_name};
use crate::scripted::script::{ChannelLibrary, DrawingScript};

const HOST: [(&str, &str); 10] = [
    ("__init__.py", include_str!("../python/orak_host/__init__.py")),
    ("draws.py", include_str!("../python/orak_host/draws.py")),
    ("game.py", include_str!("../python/orak_host/game.py")),
    ("input_validator.py", include_str!("../python/orak_host/input_validator.py")),
    ("interactor.py", include_str!("../python/orak_host/interactor.py")),
    ("judge.py", include_str!("../python/orak_host/judge.py")),
    ("log.py", include_str!("../python/orak_host/log.py")),
    ("relay.py", include_str!("../python/orak_host/relay.py")),
    ("settings.py", include_str!("../python/orak_host/settings.py")),
    ("testing_tool.py", include_str!("../python/orak_host/testing_tool.py")),
];
const UNPACKER: &str = include_str!("../python/unpack_tool.py");
const UNPACKERS_FILES: &str = "FILES: dict[str, list[str]] = {}\n";
const JUDGE_FOLDER: &str = "judge";
const FIND_PYTHON: &str = "python=$(command -v python3 || command -v pypy3)";
/// These only save time at each start, so they may fail. A version manager's `python3` is a slow script.
const SPEED_UP: &str = "\"$python\" -I -c 'import sys; print(sys.executable)' > python-path\n\
    \"$python\" -I -m compileall -q --invalidation-mode unchecked-hash orak_host judge\nexit 0\n";

/// Fails unless a host without orak can run the judge.
pub(super) fn check_hostable(script: &DrawingScript) -> Result<()> {
    let judge = shown(&script.path);
    if script.support == ChannelLibrary::None {
        bail!("{judge} cannot be exported: a judge must be in Python 3, or in C++ with orak.h");
    }
    let is_plain = |path: &&PathBuf| path.iter().all(|name| name == &*plain_name(&name.to_string_lossy()));
    if let Some(path) = script.files.keys().find(|path| !is_plain(path)) {
        bail!(
            "{judge} uses {}, and a package allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name",
            shown(path)
        );
    }
    Ok(())
}

/// The files of the judge and its host.
pub(super) struct HostedJudge<'a> {
    script: &'a DrawingScript,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl<'a> HostedJudge<'a> {
    /// `score_file` is the file's name, and what it holds for full marks.
    pub(super) fn new(
        script: &'a DrawingScript,
        output_limit_mib: u64,
        score_file: Option<(&str, u32)>,
        later_ranges: &LaterRanges,
    ) -> Self {
        let is_python = script.support == ChannelLibrary::PythonRunner;
        let source = Path::new(JUDGE_FOLDER).join(&script.entry);
        let entry = if is_python { source.clone() } else { source.with_file_name("orak_judge") };
        // As text, since they may have any size.
        let ranges =
            later_ranges.iter().map(|(kind, ends)| (*kind, ends.each_ref().map(ToString::to_string)));
        let stated = json!({
            "entry": entry,
            "is_python": is_python,
            "output_limit_mib": output_limit_mib,
            "score_file": score_file.map(|(name, _)| name),
            "full_score": score_file.map_or(1, |(_, full)| full),
            "later_ranges": ranges.collect::<BTreeMap<_, _>>(),
        });
        let mut files = vec![("settings.json".into(), format!("{stated:#}\n").into())];
        if !is_python {
            files.push(("compile".into(), compile_script(&source, &entry).into()));
        }
        files.extend(
            script.files.iter().map(|(name, text)| (Path::new(JUDGE_FOLDER).join(name), text.clone())),
        );
        files.extend(HOST.map(|(name, text)| (Path::new("orak_host").join(name), text.into())));
        Self { script, files }
    }

    pub(super) fn write_validators(&self, package: &PackageWriter<'_>) -> Result<()> {
        let compile =
            if self.script.support == ChannelLibrary::CppHeader { "sh compile || exit\n" } else { "" };
        let mut build = String::new();
        let mut files = Vec::new();
        // BAPCtools takes no folder inside a program, so the build puts each file in its place.
        for (path, contents) in &self.files {
            let flat = shown(path).replace('/', "-");
            if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("")) {
                build += &format!("mkdir -p {} && cp {flat} {} || exit\n", shown(folder), shown(path));
            }
            files.push((flat.into(), contents.clone()));
        }
        build.extend([compile, FIND_PYTHON, "\n", SPEED_UP]);
        let run = run_script("interactor");
        let program = ScriptedProgram { build: &build, run: &run, files: &files, executables: &[] };
        package.output_validator(&program)?;
        package.input_validator(&ScriptedProgram { run: &run_script("input_validator"), ..program })
    }

    /// One file for contestants. `Err` says what it would give away.
    pub(super) fn testing_tool(&self) -> Result<String, String> {
        let mut table = UNPACKERS_FILES.replace("}\n", "\n");
        for (path, contents) in &self.files {
            let own = path.strip_prefix(JUDGE_FOLDER).ok();
            if let Some(folder) = own.and_then(verdict_folder_of) {
                // A build takes each folder that its source mentions, if only in a comment.
                if self.imports(&folder) {
                    return Err(format!("the judge uses a solution in {folder}/"));
                }
                continue;
            }
            if let Some(own) = own.filter(|own| !is_code(own)) {
                return Err(format!("the judge reads {}, which may hold tests", shown(own)));
            }
            // A JSON string is a Python string too.
            table += &format!("    {}: [\n", json!(path));
            table.extend(
                decode(contents).split_inclusive('\n').map(|line| format!("        {},\n", json!(line))),
            );
            table += "    ],\n";
        }
        Ok(UNPACKER.replacen(UNPACKERS_FILES, &(table + "}\n"), 1))
    }

    fn imports(&self, folder: &str) -> bool {
        let ways = [format!("import {folder}"), format!("from {folder}"), format!("{folder}/")];
        let mut own = self.script.files.iter().filter(|(path, _)| verdict_folder_of(path).is_none());
        own.any(|(_, text)| ways.iter().any(|way| decode(text).contains(way)))
    }
}

fn verdict_folder_of(path: &Path) -> Option<String> {
    path.ancestors().skip(1).map(name_of).find(|name| Expected::of_folder(name).is_some())
}

fn is_code(path: &Path) -> bool {
    is_header(path) || matches!(language_of(path), Some("python3" | "cpp" | "c"))
}

/// It tries the standards in the order in which orak does.
fn compile_script(source: &Path, executable: &Path) -> String {
    format!(
        "for standard in gnu++2a gnu++17 gnu++14 gnu++11 gnu++2b; do\n  \
         g++ -std=$standard -O2 -pthread -w -DONLINE_JUDGE -I{JUDGE_FOLDER} {} -o {} && exit\ndone\nexit 1\n",
        source.display(),
        executable.display()
    )
}

/// The working folder may hold the submission, and `-I` keeps Python from importing that.
fn run_script(module: &str) -> String {
    format!(
        "read -r python < \"$here/python-path\"\n[ -x \"$python\" ] || {FIND_PYTHON}\n\
         exec \"$python\" -I -c 'import sys\nsys.path.insert(0, sys.argv.pop(1))\n\
         from orak_host.{module} import main\nsys.exit(main())' \"$here\" \"$@\"\n"
    )
}
