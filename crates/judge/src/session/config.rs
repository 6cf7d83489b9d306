//! Which `orak.toml` files are read, and how far each is trusted.
//!
//! The user vouches for the file in their configuration folder, and for the one that they name.
//! The working folder's may be anyone's.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_build::{Languages, users_config};
use orak_files::{Root, real_path};

use crate::problem::Options;

const CONFIG: &str = "orak.toml";

/// Reads the user's own file, and then the one that they named or else the working folder's.
/// Returns the recipes, and a warning about where they came from.
pub(super) fn load(
    options: &Options,
    root: &Root,
    strangers: &[PathBuf],
) -> Result<(Languages, Option<String>)> {
    let mut own: Vec<PathBuf> = users_config().into_iter().filter(|file| file.is_file()).collect();
    own.extend(options.config.clone());
    let mut languages = Languages::load(&own)?;

    let found = Path::new(CONFIG);
    let is_own = own.iter().any(|file| real_path(file).ok() == real_path(found).ok());
    if options.config.is_some() || !found.is_file() || is_own {
        return Ok((languages, None));
    }
    let fate = if is_among_submissions(found, root, strangers) {
        "lies among the submissions, so it was not read"
    } else if options.no_sandbox {
        "was not read, because the sandbox is off"
    } else {
        languages = languages.with_untrusted(&own, found)?;
        "was found here, so its recipes were used only inside the sandbox, and its [tools] not at all"
    };
    let warning = format!("{CONFIG} {fate}; if it is yours, pass --config {CONFIG}");
    Ok((languages, Some(warning)))
}

/// A link that leads out of the folder counts too, because an error message would quote the file that it leads to.
fn is_among_submissions(found: &Path, root: &Root, strangers: &[PathBuf]) -> bool {
    let here = real_path(".").unwrap_or_default();
    let holds_it = |path: &PathBuf| real_path(path).is_ok_and(|folder| here.starts_with(folder));
    strangers.iter().any(holds_it) || root.at(&here).is_left_by(found)
}
