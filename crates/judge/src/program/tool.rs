//! Compilers and interpreters: where they really are, and what they need to read.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use super::recipe::{Languages, ToolRecipe};
use crate::exec::is_system_path;
use crate::files::{entries, name_of, stamp};
use crate::sync::locked;

/// The parts of an installation that hold its code. The rest, such as `~/.cargo`, may hold secrets.
const LIBRARIES: [&str; 5] = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

#[derive(Debug)]
pub(crate) struct Tool {
    pub(crate) path: PathBuf,
    pub(super) readable: Vec<PathBuf>,
    recipe: ToolRecipe,
    version: OnceLock<String>,
}

impl Tool {
    /// The folder above its `bin`.
    pub(super) fn home(&self) -> PathBuf {
        resolved(&self.path).ancestors().nth(2).map(Into::into).unwrap_or_default()
    }

    pub(crate) fn version(&self) -> &str {
        self.version.get_or_init(|| {
            let arguments = self.recipe.version.clone().unwrap_or_else(|| vec!["--version".into()]);
            ask(&self.path, &arguments).map(|(stdout, stderr)| stdout + &stderr).unwrap_or_default()
        })
    }

    /// Changes when the tool does. Where asking for the version takes seconds, the file stands for it.
    pub(super) fn identity(&self) -> String {
        stamp(&resolved(&self.path)) + if self.recipe.slow_version { "" } else { self.version() }
    }
}

#[derive(Default)]
pub(crate) struct Tools {
    found: Mutex<HashMap<String, Option<Arc<Tool>>>>,
}

impl Tools {
    /// Finds a tool on the user's PATH and looks behind a version manager's shim, which is slow
    /// to start and needs the user's home folder.
    pub(crate) fn find(&self, name: &str, languages: &Languages) -> Option<Arc<Tool>> {
        let locate = || {
            let recipe = languages.tools.get(name).cloned().unwrap_or_default();
            let found = on_path(name)?;
            let behind =
                recipe.behind.as_ref().and_then(|behind| found.parent()?.join(behind).canonicalize().ok());
            let mut path = behind.unwrap_or(found);
            let mut homes = Vec::new();
            let real = resolved(&path);
            let is_plain = is_system_path(&path)
                && is_system_path(&real)
                && name_of(&real).starts_with(name)
                && script_head(&real).is_none();
            if !recipe.locate.is_empty() && !is_plain {
                homes.extend(ask(&path, &recipe.locate)?.0.lines().map(PathBuf::from));
                path = homes
                    .first()
                    .map(|first| if first.is_dir() { first.join("bin").join(name) } else { first.clone() })?;
            }
            homes.extend(homes_of(&path));
            let parts = LIBRARIES.into_iter().chain(["bin"]).chain(recipe.reads.iter().map(String::as_str));
            let mut readable: Vec<PathBuf> =
                parts.flat_map(|part| homes.iter().map(move |home| home.join(part))).collect();
            // A cross compiler, as conda's is, keeps its headers in a folder named after the target.
            let beside = homes.iter().flat_map(|home| entries(home).unwrap_or_default());
            readable.extend(beside.filter(|part| name_of(part).ends_with("-linux-gnu")).chain(grants(&path)));
            Some(Arc::new(Tool { path, readable: beyond_system(readable), recipe, version: OnceLock::new() }))
        };
        locked(&self.found).entry(name.into()).or_insert_with(locate).clone()
    }
}

/// Runs one of the user's own tools, unconfined. It runs in `/` because version managers obey
/// files in the current folder, which may be a stranger's.
fn ask(tool: &Path, arguments: &[String]) -> Option<(String, String)> {
    let output = Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    output.status.success().then(|| (text(&output.stdout), text(&output.stderr)))
}

/// Finds a program as a shell would.
pub(super) fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    std::path::absolute(which::which(name.as_ref()).ok()?).ok()
}

pub(super) fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// The start of a file that begins with `#!`.
pub(super) fn script_head(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut head = vec![0; 2];
    file.read_exact(&mut head).ok().filter(|()| head == b"#!")?;
    file.take(1 << 16).read_to_end(&mut head).ok()?;
    Some(String::from_utf8_lossy(&head).into())
}

/// The installations that a program, or the file that it links to, is part of.
fn homes_of(program: &Path) -> Vec<PathBuf> {
    let home = |path: &Path| {
        path.parent()
            .filter(|folder| folder.ends_with("bin") && !is_system_path(folder))?
            .parent()
            .map(PathBuf::from)
    };
    [program, &resolved(program)].into_iter().filter_map(home).collect()
}

/// What any program needs to read in order to start: itself and its installation's libraries.
pub(super) fn grants(program: &Path) -> Vec<PathBuf> {
    let mut paths = vec![program.to_path_buf()];
    paths.extend(homes_of(program).iter().flat_map(|home| LIBRARIES.map(|part| home.join(part))));
    if let Some(manager) = program.parent().filter(|folder| folder.ends_with("shims")).and_then(Path::parent)
    {
        paths.extend(
            ["bin", "libexec", "plugins", "shims", "versions", "version", "pyenv.d", "rbenv.d"]
                .map(|part| manager.join(part)),
        );
    }
    paths
}

/// Drops what does not exist and what every program can read anyway: each rule costs time at each start.
pub(super) fn beyond_system(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| !is_system_path(path))
        .collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}
