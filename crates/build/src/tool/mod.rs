//! Compilers and interpreters: where they really are, and what they need to read.

mod apple;
mod installation;
mod shims;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use orak_files::{name_of, real_path, stamp};
use orak_model::sync::locked;
use orak_sandbox::{PATH_SEPARATOR, is_system_path};

use self::installation::Installation;
pub(super) use self::installation::{beyond_system, grants};
use super::recipe::{Languages, ToolRecipe};

/// One of the user's own programs, as it was found on this host.
#[derive(Debug, Default)]
pub struct Tool {
    /// What recipes call it.
    pub(super) name: String,
    pub path: PathBuf,
    pub(super) readable: Vec<PathBuf>,
    /// The folders of the user's `LD_LIBRARY_PATH` that it takes libraries from.
    pub(super) library_path: Vec<PathBuf>,
    recipe: ToolRecipe,
    version: OnceLock<String>,
}

impl Tool {
    /// The folder above its `bin`.
    pub(super) fn home(&self) -> PathBuf {
        resolved(&self.path).ancestors().nth(2).map(Into::into).unwrap_or_default()
    }

    pub fn version(&self) -> &str {
        self.version.get_or_init(|| {
            let answer = ask(&mut question(&self.path, &self.recipe.version_arguments()));
            answer.map(|(stdout, stderr)| stdout + &stderr).unwrap_or_default()
        })
    }

    /// Changes when the tool does. Where asking for the version takes seconds, the file stands for it.
    pub(super) fn identity(&self) -> String {
        stamp(&resolved(&self.path)) + if self.recipe.slow_version { "" } else { self.version() }
    }

    /// A program that only an untrusted recipe names. It is not run to find out about it, and it
    /// must lie where every program can read anyway.
    fn never_run(name: &str) -> Option<Self> {
        let path = all_on_path(name).find(|path| is_system_path(&resolved(path)))?;
        Some(Self { name: name.into(), path, version: String::new().into(), ..Self::default() })
    }

    /// Looks behind links and version managers' shims, which are slow to start and need the user's
    /// home folder. `None` if `found` is a shim with nothing behind it.
    fn behind(found: &Path, name: &str, recipe: &ToolRecipe) -> Option<Self> {
        let mut installation = Installation::new(&recipe.reads);
        let mut path = apple::behind_stub(found).unwrap_or_else(|| found.to_path_buf());
        if !recipe.locate.is_empty() && !is_plain(&path, name) {
            let places: Vec<PathBuf> =
                ask(&mut question(&path, &recipe.locate))?.0.lines().map(Into::into).collect();
            let first = places.first()?;
            path = if first.is_dir() { first.join("bin").join(name) } else { first.clone() };
            places.iter().for_each(|place| installation.add_home(place));
        } else if let Some(real) = shims::real_program(&path, recipe) {
            path = real;
        }
        if let Some(behind) = &recipe.behind {
            let beside = |launcher: &Path| real_path(launcher.parent()?.join(behind)).ok();
            path = beside(&path).or_else(|| beside(&resolved(&path))).unwrap_or(path);
        }
        installation.add_program(&path, &recipe.version_arguments());
        if !is_system_path(&resolved(&path)) {
            let helpers = recipe.helpers.iter().filter_map(|option| ask(&mut question(&path, &[option])));
            for helper in helpers.filter_map(|(stdout, _)| on_path(stdout.trim())) {
                installation.add_program(&helper, &["--version".into()]);
            }
        }
        let (readable, library_path) = installation.finish();
        Some(Self {
            name: name.into(),
            path,
            readable,
            library_path,
            recipe: recipe.clone(),
            ..Self::default()
        })
    }
}

/// Whether this is the system's own program of that name, with nothing in between.
fn is_plain(path: &Path, name: &str) -> bool {
    let real = resolved(path);
    is_system_path(path)
        && is_system_path(&real)
        && name_of(&real).starts_with(name)
        && script_head(&real).is_none()
}

/// The tools that were looked for so far.
#[derive(Default)]
pub(crate) struct Tools {
    found: Mutex<HashMap<String, Option<Arc<Tool>>>>,
}

impl Tools {
    /// The first program of this name on the user's PATH that is more than an empty shim.
    pub(crate) fn find(&self, name: &str, languages: &Languages) -> Option<Arc<Tool>> {
        let search = || {
            if !languages.trusts_tool(name) {
                return Tool::never_run(name).map(Arc::new);
            }
            let recipe = languages.tools.get(name).cloned().unwrap_or_default();
            let names = [name].into_iter().chain(recipe.other_names.iter().map(String::as_str));
            names.flat_map(all_on_path).find_map(|found| Tool::behind(&found, name, &recipe)).map(Arc::new)
        };
        locked(&self.found).entry(name.into()).or_insert_with(search).clone()
    }
}

/// The variables that find these tools, and their libraries, before anything on `other_folders`.
pub(super) fn tool_environment(tools: &[Arc<Tool>], other_folders: Vec<PathBuf>) -> Vec<(String, OsString)> {
    let is_standard =
        |folder: &Path| ["/bin", "/usr/bin", "/usr/local/bin"].iter().any(|usual| folder == Path::new(usual));
    let own = tools.iter().filter_map(|tool| tool.path.parent()).filter(|folder| !is_standard(folder));
    let mut variables = vec![("PATH".into(), joined(own.map(PathBuf::from).chain(other_folders)))];
    let libraries = joined(tools.iter().flat_map(|tool| tool.library_path.clone()));
    variables.extend(apple::sdk_variable(tools));
    if !libraries.is_empty() {
        variables.push(("LD_LIBRARY_PATH".into(), libraries));
    }
    variables
}

/// Folders as the value of a search path.
pub(super) fn joined(folders: impl IntoIterator<Item = PathBuf>) -> OsString {
    let folders: Vec<OsString> = folders.into_iter().map(Into::into).collect();
    folders.join(PATH_SEPARATOR.as_ref())
}

/// A call of one of the user's own tools, unconfined. It runs in `/` because version managers obey
/// files in the current folder, which may be a stranger's.
fn question(tool: &Path, arguments: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(tool);
    command.args(arguments).current_dir("/").stdin(Stdio::null());
    command
}

/// Its stdout and stderr, if it succeeds.
fn ask(question: &mut Command) -> Option<(String, String)> {
    let output = question.output().ok()?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    output.status.success().then(|| (text(&output.stdout), text(&output.stderr)))
}

fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    which::which_all(name).into_iter().flatten().filter_map(|found| std::path::absolute(found).ok())
}

/// Finds a program as a shell would.
pub(super) fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    std::path::absolute(which::which(name.as_ref()).ok()?).ok()
}

pub(super) fn resolved(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|_| path.into())
}

/// The start of a file that begins with `#!`.
pub(super) fn script_head(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut head = vec![0; 2];
    file.read_exact(&mut head).ok()?;
    if head != b"#!" {
        return None;
    }
    file.take(1 << 16).read_to_end(&mut head).ok()?;
    Some(String::from_utf8_lossy(&head).into())
}
