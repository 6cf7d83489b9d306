//! The files that a program needs in order to start, wherever it was installed.

use std::path::{Path, PathBuf};

use orak_files::{entries, extension_of, is_executable, name_of, real_path, setting};
use orak_sandbox::is_system_path;

use super::{ask, on_path, question, resolved, script_head};

/// The parts of an installation that hold its code. The rest, such as `~/.cargo`, may hold secrets.
const LIBRARIES: [&str; 6] = ["lib", "lib64", "libexec", "include", "pyvenv.cfg", "ssl/openssl.cnf"];
/// Homebrew keeps each library in a folder of its own below the first, and links to it from the others.
const HOMEBREW: [&str; 7] =
    ["Cellar", "opt", "bin", "lib", "include", "etc/ld.so.cache", "etc/openssl@3/openssl.cnf"];
const SHIM_MANAGER: [&str; 8] =
    ["bin", "libexec", "plugins", "shims", "versions", "version", "pyenv.d", "rbenv.d"];
const MOST_PROGRAMS: usize = 32;

/// Collects what one of the user's own tools reads. It runs the tool unconfined to find that out,
/// so a stranger's program gets only its [`grants`].
pub(super) struct Installation<'a> {
    /// Parts of each home that this tool needs, beside the usual ones.
    reads: &'a [String],
    programs: Vec<PathBuf>,
    readable: Vec<PathBuf>,
    library_folders: Vec<PathBuf>,
}

impl<'a> Installation<'a> {
    pub(super) fn new(reads: &'a [String]) -> Self {
        Self { reads, programs: Vec::new(), readable: Vec::new(), library_folders: Vec::new() }
    }

    /// Adds the code in a folder that holds `bin`, `lib` and the like.
    pub(super) fn add_home(&mut self, home: &Path) {
        let parts = LIBRARIES.into_iter().chain(["bin"]).chain(self.reads.iter().map(String::as_str));
        self.readable.extend(parts.map(|part| home.join(part)));
        // A cross compiler, as conda's is, keeps its headers in a folder named after the target.
        let beside = entries(home).unwrap_or_default();
        self.readable.extend(beside.into_iter().filter(|part| name_of(part).ends_with("-linux-gnu")));
    }

    /// Adds a program with its installation. `harmless` are arguments with which it does nothing.
    pub(super) fn add_program(&mut self, program: &Path, harmless: &[String]) {
        if self.programs.len() == MOST_PROGRAMS || self.programs.iter().any(|seen| seen == program) {
            return;
        }
        self.programs.push(program.into());
        self.readable.extend(grants(program));
        homes_of(program).iter().for_each(|home| self.add_home(home));
        let real = resolved(program);
        match script_head(&real) {
            // The system's own wrappers name only the system's files, but a user's may lie in `/usr/local/bin`.
            Some(script) if !is_system_path(&real) || real.starts_with("/usr/local") => {
                self.add_named_by(&script)
            }
            None if !is_system_path(&real) => self.add_libraries_of(&real, harmless),
            _ => {}
        }
        // Some, such as .NET, lie at the top of their installation.
        if let Some(folder) =
            real.parent().filter(|folder| !folder.ends_with("bin") && !is_system_path(folder))
        {
            self.add_home(folder);
        }
    }

    /// Adds the programs and installations that a wrapper script names by their full paths.
    fn add_named_by(&mut self, script: &str) {
        let words = script.split(|letter: char| letter.is_whitespace() || "\"'=:;!(){}".contains(letter));
        let paths =
            words.map(|word| Path::new(word.trim_start_matches('-'))).filter(|path| path.is_absolute());
        for path in paths.filter(|path| path.components().count() > 2 && !is_system_path(&resolved(path))) {
            if is_executable(path) {
                self.add_program(path, &["--version".into()]);
            } else if extension_of(path) == "jar" || LIBRARIES.iter().any(|part| path.ends_with(part)) {
                self.readable.push(path.into());
            } else if path.is_dir() {
                self.add_home(path);
            }
        }
        let first_line = script.lines().next().unwrap_or_default();
        if let Some(interpreter) = first_line.split_once("/env ").and_then(|(_, name)| on_path(name.trim())) {
            self.add_program(&interpreter, &["--version".into()]);
        }
    }

    /// Asks the program's own loader which libraries it would load, as `ldd` does.
    fn add_libraries_of(&mut self, program: &Path, harmless: &[String]) {
        if orak_sandbox::SYSTEM != "linux" {
            return;
        }
        let Some((listing, _)) = ask(question(program, harmless).env("LD_TRACE_LOADED_OBJECTS", "1")) else {
            return;
        };
        let loaded = listing.lines().filter_map(|line| Some(line.rsplit_once(" (0x")?.0.trim()));
        for library in
            loaded.flat_map(|line| line.split(" => ")).map(Path::new).filter(|path| path.is_absolute())
        {
            self.readable.push(library.into());
            self.library_folders.extend(library.parent().map(resolved));
            // It may load more from beside them later.
            let folders =
                [library.to_path_buf(), resolved(library)].map(|mut path| path.pop().then_some(path));
            self.readable
                .extend(folders.into_iter().flatten().filter(|folder| name_of(folder).starts_with("lib")));
        }
    }

    /// What it may read, and the folders of the user's `LD_LIBRARY_PATH` that it relies on.
    pub(super) fn finish(self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let users = setting("LD_LIBRARY_PATH").unwrap_or_default();
        let library_path = std::env::split_paths(&users)
            .filter(|folder| folder.is_absolute() && self.library_folders.contains(&resolved(folder)))
            .collect();
        (beyond_system(self.readable), library_path)
    }
}

/// The installations that a program, or the file that it links to, is part of.
fn homes_of(program: &Path) -> Vec<PathBuf> {
    let home = |path: &Path| {
        let folder = path.parent().filter(|folder| folder.ends_with("bin") && !is_system_path(folder))?;
        folder.parent().map(PathBuf::from)
    };
    [program, &resolved(program)].into_iter().filter_map(home).collect()
}

/// What any program needs to read in order to start: itself and its installation's libraries.
pub(crate) fn grants(program: &Path) -> Vec<PathBuf> {
    let mut paths = vec![program.to_path_buf()];
    paths.extend(homes_of(program).iter().flat_map(|home| LIBRARIES.map(|part| home.join(part))));
    if let Some(manager) = program.parent().filter(|folder| folder.ends_with("shims")).and_then(Path::parent)
    {
        paths.extend(SHIM_MANAGER.map(|part| manager.join(part)));
    }
    if let Some(prefix) =
        resolved(program).ancestors().find(|folder| folder.ends_with("Cellar")).and_then(Path::parent)
    {
        paths.extend(HOMEBREW.map(|part| prefix.join(part)));
    }
    paths
}

/// Drops what does not exist and what every program can read anyway: each rule costs time at each start.
pub(crate) fn beyond_system(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        paths.iter().filter_map(|path| real_path(path).ok()).filter(|path| !is_system_path(path)).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}
