//! A package that has a shell script in place of its secret tests, as Kattis's `testdata_tools` suggest.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_files::{Root, extension_of, name_of};

use super::names::present;
use crate::FolderScript;

const SCRIPT_NAMES: [&str; 2] = ["generator", "generator.sh"];
/// The folder of shell functions that a contest's scripts share, and a file that it always has.
const TOOLS: &str = "testdata_tools";
const TOOLS_MAIN: &str = "gen.sh";
/// How many folders above the package that folder may lie.
const FARTHEST_TOOLS: usize = 3;

/// The script that has to fill the package's `data` folder, if there is one.
pub(super) fn find(root: &Root) -> Result<Option<FolderScript>> {
    let data = root.join("data");
    let is_script = |path: &PathBuf| path.is_file() && SCRIPT_NAMES.contains(&&*name_of(path));
    let Some(script) = present(root, &data)?.into_iter().find(is_script) else { return Ok(None) };
    let secret = data.join("secret");
    if secret.is_dir() && root.walk(&secret)?.iter().any(|path| extension_of(path) == "in") {
        return Ok(None);
    }
    // The script finds the tools by a relative path, so the copies must lie as the originals do.
    let package = root.real();
    let contest = package.ancestors().skip(1).take(FARTHEST_TOOLS).find(|folder| has_tools(folder));
    let place = package.strip_prefix(contest.or(package.parent()).unwrap_or(package))?;
    let mut folders = vec![(place.to_owned(), root.to_path_buf())];
    folders.extend(contest.map(|contest| (TOOLS.into(), contest.join(TOOLS))));
    let copy = place.join("data").join(name_of(&script));
    Ok(Some(FolderScript { original: script, folders, script: copy }))
}

/// The `data` folder among the copies that the script has run in. It becomes part of `root`.
pub(super) fn filled_folder(root: &mut Root, script: &FolderScript, copies: &Path) -> PathBuf {
    let filled = copies.join(script.script.with_file_name(""));
    // The script may have left links anywhere, even in place of a folder on the way.
    root.add_stand_in(&filled, &root.join("data"));
    root.trust(copies.into());
    filled
}

/// A link could give the script any folder of the user's to read.
fn has_tools(folder: &Path) -> bool {
    let tools = folder.join(TOOLS);
    !tools.is_symlink() && tools.join(TOOLS_MAIN).is_file()
}
