//! Which `orak.toml` files are read.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

const CONFIG: &str = "orak.toml";

#[derive(Default)]
pub(super) struct ConfigFiles {
    /// Later ones override earlier ones.
    pub(super) files: Vec<PathBuf>,
    pub(super) warning: Option<String>,
}

/// The user's own file, and then the one that they `named` or else the current folder's.
pub(super) fn find(named: Option<&Path>, strangers: &[PathBuf]) -> ConfigFiles {
    let mut found = ConfigFiles::default();
    if let Ok(folders) = Xdg::new() {
        let users = folders.config_dir().join("orak").join(CONFIG);
        if users.is_file() {
            found.files.push(users);
        }
    }
    match named {
        Some(path) => found.files.push(path.into()),
        None if !Path::new(CONFIG).is_file() => {}
        None if is_here_among(strangers) => {
            found.warning = Some(format!(
                "{CONFIG} lies among the submissions, so it was not read; if it is yours, pass --config {CONFIG}"
            ));
        }
        None => found.files.push(CONFIG.into()),
    }
    found
}

fn is_here_among(strangers: &[PathBuf]) -> bool {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    strangers.iter().any(|path| path.canonicalize().is_ok_and(|folder| here.starts_with(folder)))
}
