//! Finding the real program behind a version manager's shim.

use std::path::{Path, PathBuf};

use orak_files::{entries, is_executable, name_of};

use super::{ask, on_path, question, resolved, script_head};
use crate::recipe::ToolRecipe;

/// Programs that stand in for many tools, through links with the tools' names.
const DISPATCHERS: [&str; 7] = ["mise", "rtx", "volta-shim", "ccache", "sccache", "distcc", "snap"];

/// The program that `found` would start, if `found` is a shim. Any other wrapper stays in place,
/// because it may add options that the tool needs.
pub(super) fn real_program(found: &Path, recipe: &ToolRecipe) -> Option<PathBuf> {
    let target = resolved(found);
    let in_shims = |path: &Path| path.parent().is_some_and(|folder| folder.ends_with("shims"));
    let is_shim = in_shims(found)
        || in_shims(&target)
        || DISPATCHERS.contains(&&*name_of(&target))
        || script_head(&target)
            .is_some_and(|text| ["$HOME/", "${HOME}/", " ~/"].iter().any(|home| text.contains(home)));
    if !is_shim {
        return None;
    }
    let name = name_of(found);
    if name_of(&target) == "snap" {
        let snaps = entries("/snap".as_ref()).ok()?;
        return snaps
            .iter()
            .map(|snap| snap.join("current/bin").join(&name))
            .find(|path| is_executable(path));
    }
    by_manager(&target, &name)
        .or_else(|| by_watching(found, &name, recipe))
        .filter(|real| resolved(real) != target)
}

/// pyenv, rbenv, jenv, asdf, mise and their like all answer `MANAGER which TOOL`.
fn by_manager(shim: &Path, name: &str) -> Option<PathBuf> {
    let manager = if ["mise", "rtx"].contains(&&*name_of(shim)) {
        shim.to_path_buf()
    } else {
        let root = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
        let manager = name_of(root).trim_start_matches('.').to_owned();
        on_path(root.join("bin").join(&manager)).or_else(|| on_path(&manager))?
    };
    let (answer, _) = ask(&mut question(&manager, &["which", name]))?;
    Some(PathBuf::from(answer.trim())).filter(|path| path.is_absolute() && is_executable(path))
}

/// Runs the shim with glibc's loader set to name each program that starts.
fn by_watching(shim: &Path, name: &str, recipe: &ToolRecipe) -> Option<PathBuf> {
    let (_, log) = ask(question(shim, &recipe.version_arguments()).env("LD_DEBUG", "libs"))?;
    let mut started =
        log.lines().filter_map(|line| Some(Path::new(line.split_once("initialize program: ")?.1)));
    started.rfind(|path| path.is_absolute() && name_of(path).contains(name)).map(PathBuf::from)
}
