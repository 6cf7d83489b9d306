//! Which `orak.toml` files are read, and how far each is trusted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use crate::files::{entries, fence};
use crate::program::Languages;

const CONFIG: &str = "orak.toml";

/// Where the working folder's `orak.toml` lies, which is all that tells whose it is.
enum ConfigPlace {
    /// Apart from what is judged, so it is the user's.
    Apart,
    /// It may be the user's, or have come with the submissions.
    BesideSubmissions,
    /// Inside a folder that is judged, so it came with that.
    AmongSubmissions,
}

/// The recipes, and what the report must say about where they came from.
pub(super) struct Configuration {
    pub(super) languages: Languages,
    pub(super) warning: Option<String>,
}

/// Reads the user's own file, and then the one that they `named` or else the working folder's.
/// `strangers` are the paths that hold other people's files, and `submissions` those that are no package.
pub(super) fn load(
    named: Option<&Path>,
    strangers: &[PathBuf],
    submissions: &[&PathBuf],
) -> Result<Configuration> {
    let users = Xdg::new().map(|folders| folders.config_dir().join("orak").join(CONFIG));
    let mut own: Vec<PathBuf> = users.into_iter().filter(|file| file.is_file()).collect();
    own.extend(named.map(Into::into));
    let (languages, found) = (Languages::load(&own)?, Path::new(CONFIG));
    if named.is_some() || !found.is_file() {
        return Ok(Configuration { languages, warning: None });
    }
    let warning = |what: &str| Some(format!("{CONFIG} {what}; if it is yours, pass --config {CONFIG}"));
    Ok(match place_of_config(strangers, submissions, &languages) {
        ConfigPlace::Apart => {
            own.push(found.into());
            Configuration { languages: Languages::load(&own)?, warning: None }
        }
        ConfigPlace::BesideSubmissions if !fence::leads_out_of(".".as_ref(), found) => Configuration {
            languages: languages.with_untrusted(&own, found)?,
            warning: warning(
                "lies beside the submissions, so its recipes were used only inside the sandbox, and its [tools] not at all",
            ),
        },
        ConfigPlace::BesideSubmissions | ConfigPlace::AmongSubmissions => {
            Configuration { languages, warning: warning("lies among the submissions, so it was not read") }
        }
    })
}

fn place_of_config(strangers: &[PathBuf], submissions: &[&PathBuf], languages: &Languages) -> ConfigPlace {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    if strangers.iter().any(|path| path.canonicalize().is_ok_and(|folder| here.starts_with(folder))) {
        return ConfigPlace::AmongSubmissions;
    }
    // With a class's files or folders named one by one, as by `*`, the working folder is the class's.
    let named_here = submissions.iter().copied().filter(|path| {
        let place = fence::folder_of_all([*path]).unwrap_or_default();
        place.starts_with(&here) || place.canonicalize().is_ok_and(|real| real.starts_with(&here))
    });
    let is_beside = match fence::folder_of_all(named_here) {
        Some(folder) => folder.canonicalize().is_ok_and(|real| real == here),
        // As for `doctor` and `-- COMMAND`.
        None if strangers.iter().all(|path| !path.exists()) => {
            entries(&here).unwrap_or_default().iter().any(|file| languages.by_extension(file).is_some())
        }
        None => false,
    };
    if is_beside { ConfigPlace::BesideSubmissions } else { ConfigPlace::Apart }
}
