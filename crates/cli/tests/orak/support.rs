//! A folder to work in, and orak's output in a form that is easy to assert on.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const ORAK: &str = env!("CARGO_BIN_EXE_orak");

/// Leaves the test, saying so, if one of these programs is missing.
macro_rules! need {
    ($($tool:expr),+) => {
        if ![$($tool),+].iter().all(|tool| crate::support::has(tool)) {
            return;
        }
    };
}

pub(crate) fn has(tool: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(tool).is_file());
    if !found {
        assert!(env::var_os("ORAK_TEST_NO_SKIP").is_none(), "{tool} is missing");
        // Past the harness, which hides what a passing test prints.
        let _ = writeln!(
            std::io::stderr(),
            "SKIPPED {}: {tool} is not installed",
            thread::current().name().unwrap()
        );
    }
    found
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

pub(crate) fn fixture(name: &str) -> String {
    fs::read_to_string(repository().join("fixtures").join(name)).unwrap()
}

/// Our `orak` comes first. Version managers' shims come last, because they make each run several times as slow.
fn search_path() -> OsString {
    let mut folders = vec![Path::new(ORAK).parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    folders.sort_by_key(|folder| folder.ends_with("shims"));
    env::join_paths(folders).unwrap()
}

pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("desk").rand_bytes(12).tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn script(&self, name: &str, text: &str) -> &Self {
        self.put(name, text);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Writes a C program with the usual headers. `body` is that of `main`.
    pub(crate) fn c(&self, name: &str, body: &str) -> &Self {
        let headers = "assert.h errno.h fcntl.h pthread.h signal.h stdio.h stdlib.h string.h sys/mman.h sys/ptrace.h sys/resource.h \
            sys/socket.h netinet/in.h sys/stat.h sys/syscall.h sys/time.h sys/wait.h time.h unistd.h";
        let includes: String =
            headers.split_whitespace().map(|header| format!("#include <{header}>\n")).collect();
        let (before, body) = body.split_once("MAIN").unwrap_or(("", body));
        self.put(name, format!("#define _GNU_SOURCE\n{includes}{before}\nint main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n"))
    }

    pub(crate) fn copy(&self, fixture: &str, name: &str) -> &Self {
        let copied = Command::new("cp")
            .arg("-r")
            .arg(repository().join("fixtures").join(fixture))
            .arg(self.path(name))
            .status();
        assert!(copied.unwrap().success());
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell command, with our `orak` first on the PATH.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(self.0.path()).stdin(Stdio::null()).env("PATH", search_path());
        command.env("ORAK_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        // `.ci/posix` brings a file that turns the sandbox off.
        let config = env::var_os("ORAK_TEST_CONFIG_HOME").map_or(self.path("no-config"), PathBuf::from);
        command.env("XDG_CONFIG_HOME", config).env("LC_ALL", "C.UTF-8").env_remove("GITHUB_ACTIONS");
        command
    }

    pub(crate) fn sh(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// Runs `orak` with these arguments and `--json -`.
    pub(crate) fn json(&self, arguments: &str) -> Ran {
        let (command, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
        self.sh(&format!("orak {command} --json - {rest}"))
    }
}

/// Put before `orak`, this keeps it from leaving a crowded core, and its fork servers with it.
pub(crate) const ON_ONE_CORE: &str = "taskset -c $(cut -d' ' -f39 /proc/self/stat)";

pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{:.3000}\n{:.6000}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn stdout_has(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in\n{:.6000}\nstderr:\n{:.3000}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn stderr_has(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in\n{:.6000}\nstdout:\n{:.3000}", self.err, self.out);
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(
            !self.out.contains(text) && !self.err.contains(text),
            "{text:?} in\n{:.3000}\n{:.6000}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub(crate) fn report(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}\n{:.3000}\n{}", self.out, self.err))
    }

    /// The only result.
    #[track_caller]
    pub(crate) fn result(&self) -> Value {
        let results = list(&self.report()["results"]).to_vec();
        assert_eq!(results.len(), 1, "{}", self.err);
        results[0].clone()
    }

    /// Holds each submission to a verdict, in every case that failed too, and to a part of its message.
    #[track_caller]
    pub(crate) fn gives(self, expected: &[(&str, &str, &str)]) -> Self {
        let report = self.report();
        let mut wrong = Vec::new();
        for (name, verdict, words) in expected {
            // Whole parts of the path, so that `late_crash.c` does not stand in for `crash.c`.
            let result = list(&report["results"])
                .iter()
                .find(|result| Path::new(text(&result["submission"])).ends_with(name));
            let result = result.unwrap_or_else(|| panic!("no result for {name}\n{}", self.err));
            let odd_case = list(&result["cases"])
                .iter()
                .find(|case| case["verdict"] != *verdict && case["verdict"] != "AC");
            if result["verdict"] != *verdict
                || !text(&result["message"]).contains(words)
                || odd_case.is_some()
            {
                wrong.push(format!(
                    "{name}: wanted {verdict} {words:?}, got {} {} {odd_case:?}",
                    result["verdict"], result["message"]
                ));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
        self
    }

    /// The command that orak printed after this label.
    #[track_caller]
    pub(crate) fn printed(&self, label: &str) -> String {
        self.out
            .lines()
            .find_map(|line| line.trim().strip_prefix(label))
            .unwrap_or_else(|| panic!("no {label} in\n{}", self.out))
            .trim()
            .into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked at crates"), "{err}");
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }
}

#[track_caller]
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The fields of a report that differ from run to run.
const MEASUREMENTS: [&str; 5] = ["cpu_ms", "judge_cpu_ms", "wall_ms", "memory_kib", "close_to_limit"];

/// A report without what may differ between two runs.
pub(crate) fn without_measurements(mut value: Value) -> Value {
    match &mut value {
        Value::Object(map) => {
            map.retain(|key, _| !MEASUREMENTS.contains(&key.as_str()));
            map.values_mut().for_each(|inner| *inner = without_measurements(inner.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| *inner = without_measurements(inner.take())),
        _ => {}
    }
    value
}

/// Does `work` while threads of ours keep every core busy.
pub(crate) fn while_busy(work: impl FnOnce()) {
    struct Done<'a>(&'a AtomicBool);
    impl Drop for Done<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let _done = Done(&done);
        work();
    });
}

/// Whether a live process has this name.
pub(crate) fn is_running(name: &str) -> bool {
    let states = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
    states.into_iter().any(|state| state.contains(&format!("({name}) ")) && !state.contains(") Z "))
}

#[track_caller]
pub(crate) fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(20), "never: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A process name that no other test, and no other run of the tests, uses.
pub(crate) fn unique_name(tag: &str) -> String {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    format!("{tag}{}x{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed))
}
