//! A package that has a shell script in place of its secret tests, as Kattis's `testdata_tools` suggest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use orak_files::fence::{self, Access};
use orak_files::{extension_of, name_of, show_as, shown, walk};

use super::names::present;
use crate::{FolderScript, ScriptRunner};

const SCRIPT_NAMES: [&str; 2] = ["generator", "generator.sh"];
/// The folder of shell functions that a contest's scripts share, and a file that it always has.
const TOOLS: &str = "testdata_tools";
const TOOLS_MAIN: &str = "gen.sh";
/// How many folders above the package that folder may lie.
const FARTHEST_TOOLS: usize = 3;

/// The package's `data` folder or, if a script has to fill that, a filled copy of it.
pub(super) fn data_folder(root: &Path, scripts: &dyn ScriptRunner) -> Result<PathBuf> {
    let data = root.join("data");
    let is_script = |path: &PathBuf| path.is_file() && SCRIPT_NAMES.contains(&&*name_of(path));
    let Some(script) = present(&data)?.into_iter().find(is_script) else { return Ok(data) };
    let secret = data.join("secret");
    if secret.is_dir() && walk(&secret)?.iter().any(|path| extension_of(path) == "in") {
        return Ok(data);
    }
    // The script finds the tools by a relative path, so the copies must lie as the originals do.
    let package = root.canonicalize()?;
    let contest = package.ancestors().skip(1).take(FARTHEST_TOOLS).find(|folder| has_tools(folder));
    let place = package.strip_prefix(contest.or(package.parent()).unwrap_or(&package))?;
    let mut folders = vec![(place.to_owned(), root.to_owned())];
    folders.extend(contest.map(|contest| (TOOLS.into(), contest.join(TOOLS))));
    let job = FolderScript { folders, script: place.join("data").join(name_of(&script)) };
    let copies = scripts
        .run_among_copies(&job)
        .with_context(|| format!("cannot make the tests with {}", shown(&script)))?;
    let made = copies.join(place).join("data");
    // The script may have left links anywhere, even in place of a folder on the way.
    fence::enclose(&copies, Access::ReadingAndWriting);
    show_as(&made, &data);
    Ok(made)
}

/// A link could give the script any folder of the user's to read.
fn has_tools(folder: &Path) -> bool {
    let tools = folder.join(TOOLS);
    !tools.is_symlink() && tools.join(TOOLS_MAIN).is_file()
}
