//! A command after `--`: working out what it must be able to read in order to run as typed.
//!
//! The user vouches for the arguments, so every file that they name is readable. A wrapper script
//! may be a stranger's, so it only gains the programs that it starts, never files that it merely names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use orak_exec::{Heap, Invocation};
use orak_files::{Root, entries, extension_of, name_of, read_head, setting, shown};

use super::recipe::SHELLS;
use super::tool::{Tool, beyond_system, grants, on_path, resolved, script_head, tool_environment};
use super::{Builder, Program};
use crate::search_paths::whole_environment;

/// Words after which the real command is still to come.
const PREFIXES: [&str; 15] = [
    "exec", "env", "command", "time", "timeout", "stdbuf", "nice", "nohup", "if", "then", "else", "while",
    "do", "{", "!",
];
const INTERPRETERS: [&str; 11] =
    ["python", "pypy", "node", "java", "ruby", "perl", "php", "lua", "deno", "bun", "source"];
const DEEPEST_SCRIPT: usize = 4;
const MOST_COMMANDS: usize = 2000;
/// A line does not grow past this as its variables are filled in.
const LONGEST_LINE: usize = 1 << 16;

pub fn command_program(builder: &Builder, words: &[OsString], root: &Root) -> Result<Program> {
    let name = words.first().context("nothing follows `--`")?;
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut needs = Needs::new(builder, root, &here);
    let Some(mut executable) = needs.program(name.as_ref(), 0) else {
        let path = Path::new(name);
        match (path.is_file(), path.components().count()) {
            (true, 1) => {
                bail!("cannot run {0}: it is not on the PATH; for the file here, write ./{0}", shown(path))
            }
            (true, _) => bail!("cannot run {}: it is not executable", shown(path)),
            (false, _) => bail!("cannot run {}: no such program", shown(path)),
        }
    };
    if script_head(&executable)
        .is_some_and(|head| head.split('\n').next().is_some_and(|line| line.ends_with('\r')))
    {
        bail!("cannot run {}: line 1: its `#!` line has a Windows line ending", shown(name.as_ref()));
    }
    let typed: Vec<String> = words.iter().map(|word| word.to_string_lossy().into()).collect();
    needs.command(&typed, &here, 0);
    needs.readable.retain(|path| *path == executable || !is_kept_from_wrappers(builder, path));
    for word in &words[1..] {
        let text = word.to_string_lossy();
        // Also the parts of `--file=x` and of a class path.
        for path in text.split([':', '=']).map(Path::new).chain([Path::new(word)]) {
            // A lone `/` is more likely a character than the whole machine.
            needs.readable.extend((path.parent().is_some()).then(|| here.join(path)));
        }
    }
    let mut arguments = words.to_vec();
    if is_bare_script(&executable) {
        // As a shell does with a script that has no `#!` line.
        arguments.splice(..1, ["sh".into(), std::mem::replace(&mut executable, "/bin/sh".into()).into()]);
        needs.command(&["sh".into(), arguments[1].to_string_lossy().into()], &here, 0);
    }
    if needs.tools.first().is_some_and(|tool| tool.path == executable) {
        // Interpreters find their libraries from their own name.
        arguments[0] = executable.clone().into();
    }
    let starts = |tool: &&str| !SHELLS.contains(tool) && name_of(name.as_ref()) == *tool;
    let language = builder.languages.all().find(|recipe| recipe.tools().iter().any(starts)).cloned();
    let users_path = std::env::split_paths(&setting("PATH").unwrap_or_default()).collect();
    let environment =
        whole_environment(builder, tool_environment(&needs.tools, users_path), builder.languages.all());
    // A package's own executable may have a `lib` beside it that is a link to anything.
    needs.readable.retain(|path| root.check(path).is_ok());
    let readable =
        beyond_system(needs.readable).into_iter().chain(builder.allow_read.iter().cloned()).collect();
    let directory = Some(here);
    let heap = if may_limit_its_heap(&executable) { Heap::Unknown } else { Heap::Free };
    let invocation =
        Invocation { executable, arguments, environment, readable, directory, heap, ..Invocation::default() };
    Ok(Program { invocation, language, ..Program::default() })
}

/// A wrapper could gain the judge or an answer by pretending to start it, as in `python3 tests/1.out`.
fn is_kept_from_wrappers(builder: &Builder, path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let is_executable = read_head(path, 4).is_ok_and(|head| head.starts_with(b"#!") || head == b"\x7FELF");
    let is_program = is_executable || is_named_like_program(builder, path) || extension_of(path) == "class";
    builder.private.lists(path) || (!is_program && builder.private.are_opened_by(path, None))
}

fn is_named_like_program(builder: &Builder, path: &Path) -> bool {
    builder.languages.trusted().by_extension(path).is_some() || ["sh", "jar"].contains(&&*extension_of(path))
}

/// Whether it is a runtime with a heap limit of its own, or may start one.
fn may_limit_its_heap(executable: &Path) -> bool {
    let name = name_of(executable);
    let is_runtime = ["java", "node", "nodejs", "deno", "dotnet"].contains(&&*name);
    is_runtime || SHELLS.contains(&&*name) || PREFIXES.contains(&&*name) || script_head(executable).is_some()
}

fn is_bare_script(path: &Path) -> bool {
    read_head(path, 80).is_ok_and(|head| !head.starts_with(b"#!") && !head.contains(&0))
}

struct Needs<'a> {
    builder: &'a Builder,
    root: &'a Root,
    here: &'a Path,
    readable: Vec<PathBuf>,
    tools: Vec<Arc<Tool>>,
    /// A script may name itself many times over, so only so many commands are looked at.
    commands_left: usize,
}

impl<'a> Needs<'a> {
    fn new(builder: &'a Builder, root: &'a Root, here: &'a Path) -> Self {
        Self { builder, root, here, readable: Vec::new(), tools: Vec::new(), commands_left: MOST_COMMANDS }
    }

    /// Finds a program, and adds what it needs to start.
    fn program(&mut self, name: &Path, depth: usize) -> Option<PathBuf> {
        let Builder { languages, tools, .. } = self.builder;
        if let Some(name) = name.to_str()
            && languages.tools.contains_key(name)
            && let Some(tool) = tools.find(name, languages)
        {
            self.readable.extend(tool.readable.iter().cloned());
            self.tools.push(tool.clone());
            return Some(tool.path.clone());
        }
        let path = on_path(name)?;
        self.readable.extend(grants(&path));
        // A virtual environment's interpreter finds its base through the link, and needs that too.
        self.readable.extend(grants(&resolved(&path)));
        if depth < DEEPEST_SCRIPT
            && let Some(head) = script_head(&path)
        {
            let mut words: Vec<String> =
                head[2..].lines().next().unwrap_or("").split_whitespace().map(Into::into).collect();
            words.push(path.to_string_lossy().into());
            self.command(&words, path.parent()?, depth + 1);
        }
        Some(path)
    }

    /// Adds what one simple command starts. `folder` is that of the script that it stands in.
    fn command(&mut self, words: &[String], folder: &Path, depth: usize) {
        let is_prefix = |word: &&String| {
            PREFIXES.contains(&&*name_of(word.as_ref()))
                || word.contains('=')
                || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        };
        let mut rest = words.iter().skip_while(is_prefix);
        if depth > DEEPEST_SCRIPT {
            return;
        }
        let Some(name) = rest.next() else { return };
        let here = self.here;
        // A script may have changed to its own folder. It reaches nothing outside these two.
        let nearby = |word: &str| {
            let mut paths = vec![resolved(&here.join(word)), resolved(&folder.join(word))];
            paths.retain(|path| path.starts_with(resolved(here)) || path.starts_with(resolved(folder)));
            paths
        };
        if self.program(name.as_ref(), depth).is_none() && name.contains('/') {
            self.program(&folder.join(name), depth);
        }
        let tool = name_of(name.as_ref());
        let is_shell = SHELLS.contains(&&*tool) || name == "." || name == "source";
        if !is_shell && !INTERPRETERS.iter().any(|start| tool.starts_with(start)) {
            return;
        }
        let mut option = "";
        for word in rest {
            if word.starts_with('-') {
                option = word;
            } else if is_shell && option.ends_with('c') {
                return self.script(word, folder, depth + 1);
            } else if ["-cp", "-classpath"].contains(&std::mem::take(&mut option)) {
                word.split(':').flat_map(nearby).for_each(|part| self.classes(&part));
            } else if let Some(file) = self.script_file(word, nearby(word)) {
                if is_shell {
                    self.script(
                        &self.root.read_text(&file, 1).unwrap_or_default(),
                        file.parent().unwrap_or(folder),
                        depth + 1,
                    );
                }
                return self.readable.push(file);
            } else if tool == "java" {
                return self.classes(here);
            }
        }
    }

    /// The file that an interpreter is told to run: one nearby, or a source anywhere.
    fn script_file(&self, word: &str, nearby: Vec<PathBuf>) -> Option<PathBuf> {
        let path = Path::new(word);
        let is_program = is_named_like_program(self.builder, path);
        nearby.into_iter().chain(is_program.then(|| self.here.join(path))).find(|file| file.is_file())
    }

    fn classes(&mut self, place: &Path) {
        let files = if place.is_dir() { entries(place).unwrap_or_default() } else { vec![place.into()] };
        self.readable
            .extend(files.into_iter().filter(|file| ["class", "jar"].contains(&&*extension_of(file))));
    }

    /// Reads shell text well enough for the usual wrappers: plain commands, variables and `dirname`.
    fn script(&mut self, text: &str, folder: &Path, depth: usize) {
        let own_folder = folder.to_string_lossy().into_owned();
        let spellings = [
            r#"$(dirname "$0")"#,
            "$(dirname $0)",
            r#"$(dirname -- "$0")"#,
            r#"$(dirname "${BASH_SOURCE[0]}")"#,
            "${0%/*}",
        ];
        let mut values: Vec<(String, String)> =
            spellings.iter().map(|spelling| ((*spelling).into(), own_folder.clone())).collect();
        values.push(("$PWD".into(), self.here.to_string_lossy().into()));
        for line in text.replace("\\\n", " ").lines() {
            if self.commands_left == 0 {
                return;
            }
            let assigned = line
                .trim()
                .split_once('=')
                .filter(|(name, _)| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'));
            if let Some((name, value)) = assigned {
                let plain =
                    shlex::split(value).and_then(|words| words.into_iter().next()).unwrap_or_default();
                let value = if value.contains("dirname") { own_folder.clone() } else { plain };
                values.extend([format!("${{{name}}}"), format!("${name}")].map(|mark| (mark, value.clone())));
            }
            let line = values.iter().rev().fold(line.to_owned(), |line, (mark, value)| {
                let grown = line.len() + line.matches(mark).count() * value.len();
                if grown > LONGEST_LINE { line } else { line.replace(mark, value) }
            });
            for part in line.split([';', '|', '&', '(', ')']).take(self.commands_left) {
                self.commands_left = self.commands_left.saturating_sub(1);
                self.command(&shlex::split(part).unwrap_or_default(), folder, depth);
            }
        }
    }
}

/// The reference solver: our own binary, through the same pipes and sandbox as anyone's.
pub fn reference_solver(problem: &str) -> Result<Invocation> {
    let executable = std::env::current_exe().context("cannot find orak's own binary")?;
    let arguments = ["orak", "solve", problem].map(OsString::from).into();
    Ok(Invocation {
        readable: beyond_system(grants(&executable)),
        executable,
        arguments,
        ..Invocation::default()
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::Languages;

    /// The files in a folder with `a.rb` and `secret` that a script in that folder gains.
    fn gained(script: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let here = resolved(folder.path());
        for name in ["a.rb", "secret"] {
            std::fs::write(here.join(name), "").unwrap();
        }
        std::fs::write(here.join("self.sh"), script).unwrap();
        let builder = Builder::new(Languages::default(), Vec::new());
        let root = Root::default();
        let mut needs = Needs::new(&builder, &root, &here);
        needs.script(script, &here, 1);
        let mut names: Vec<_> =
            needs.readable.iter().filter(|path| path.starts_with(&here)).map(|path| name_of(path)).collect();
        names.dedup();
        names
    }

    #[test]
    fn a_script_that_names_itself_again_and_again_is_read_only_so_often() {
        assert_eq!(gained(&format!("ruby a.rb\n{}", ". ./self.sh\n".repeat(1000)))[0], "a.rb");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_wrapper_gains_the_script_that_it_starts_and_no_file_that_it_only_names(
            before in vec(select(vec!["cat secret", "X=secret", "echo \"$X\" > /dev/null", "set -e", "", "cp secret $X | wc"]), 0..5),
            prefixes in vec(select(vec!["exec ", "env A=1 ", "timeout 5 ", "nice -n 3 ", "true && ", "\\\n"]), 0..3),
            script in select(vec!["a.rb", "'./a.rb'", "\"$(dirname \"$0\")/a.rb\"", "${0%/*}/a.rb", "$HERE/a.rb", "\"${HERE}\"/a.rb"]),
            after in select(vec!["", " secret", " \"$@\"", "; cat secret"]),
        ) {
            let text = format!("HERE=$(dirname $0)\n{}\n{}ruby -w {script}{after}\n", before.join("\n"), prefixes.concat());
            prop_assert_eq!(gained(&text), ["a.rb"], "{}", text);
        }

        #[test]
        fn any_text_is_scanned_in_bounded_time_and_gains_nothing_without_an_interpreter(
            pieces in vec(prop_oneof![
                select(vec!["A=$A$A$A\n", "A=secret\n", "$A", "'", "\"", "\\", "\n", " ", "(", "=", "${", "secret", "cat ", "돌"]).prop_map(String::from),
                "[^a-z.]{0,3}",
            ], 0..60),
        ) {
            prop_assert!(gained(&pieces.concat()).is_empty());
        }
    }
}
