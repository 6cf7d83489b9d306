//! Where transcripts go. Each submission has a folder of its own.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Side, Transcript};
use crate::files::{create_real_folders, fingerprint, replace_whole};

const OWN_FOLDER: &str = ".orak";

pub(crate) struct Store {
    /// The folder that the user named, if any.
    record: Option<PathBuf>,
    /// Relative to that, or else to the working folder.
    folder: PathBuf,
}

/// A name that needs no quoting. It gets a hash wherever that lost something that could tell two apart.
fn tame(name: &str) -> String {
    let keep =
        |letter: char| if letter.is_ascii_alphanumeric() || "._-".contains(letter) { letter } else { '_' };
    let tamed: String = name.trim_start_matches(['.', '-']).chars().map(keep).take(80).collect();
    let reversible = !name.contains('_') && tamed == name.replace('/', "_");
    if reversible { tamed } else { format!("{tamed}-{}", &fingerprint([name])[..8]) }
}

impl Store {
    /// `identity` tells apart submissions, and versions of one, that share a file name.
    pub(crate) fn new(record: Option<&Path>, problem: &str, file_name: &str, identity: &str) -> Self {
        let root = if record.is_some() { PathBuf::new() } else { Path::new(OWN_FOLDER).join("failures") };
        let plain: String = file_name
            .chars()
            .filter(|letter| letter.is_ascii_alphanumeric() || "._".contains(*letter))
            .take(40)
            .collect();
        let folder = root
            .join(tame(problem))
            .join(format!("{}-{}", plain.trim_start_matches('.'), &identity[..12]).trim_start_matches('-'));
        Self { record: record.map(Into::into), folder }
    }

    pub(crate) fn save(&self, name: &str, transcript: &Transcript) -> Result<PathBuf> {
        let path = self.prepare(name)?;
        replace_whole(&path, |out| transcript.write_jsonl(out))?;
        Ok(path)
    }

    /// Saves a game that a replay has played. The file is named after what happened in it, so an
    /// earlier one of that name holds the same game. That one stays, as it may be the replay's source.
    pub(crate) fn save_replayed(&self, transcript: &Transcript) -> Result<PathBuf> {
        let Transcript { header, passes, recorded } = transcript;
        let mut game = vec![
            format!("{:?}", (&header.input, &header.draws, recorded.as_ref().map(|(verdict, _)| verdict)))
                .into_bytes(),
        ];
        for pass in passes {
            game.extend([Side::Judge, Side::Contestant].map(|side| pass.dialogue.all_of(side)));
        }
        let path = self.prepare(&format!("replay-{}", &fingerprint(game)[..12]))?;
        if !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            replace_whole(&path, |out| transcript.write_jsonl(out))?;
        }
        Ok(path)
    }

    /// Makes the folders, and returns the file's path. They may have come with a stranger's files,
    /// so no link among them is followed.
    fn prepare(&self, name: &str) -> Result<PathBuf> {
        create_real_folders(self.record.as_deref().unwrap_or(".".as_ref()), &self.folder)?;
        let ignore = Path::new(OWN_FOLDER).join(".gitignore");
        if self.record.is_none() && ignore.symlink_metadata().is_err() {
            replace_whole(&ignore, |out| out.write_all(b"*\n"))?;
        }
        let base = self.record.clone().unwrap_or_default();
        Ok(base.join(&self.folder).join(tame(name) + ".jsonl"))
    }
}
