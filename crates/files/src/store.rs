//! Where transcripts go. Each submission has a folder of its own, where no transcript is ever replaced.

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_model::Verdict;
use orak_model::transcript::{Pass, Side, Transcript};

use crate::{
    create_real_folders, extension_of, fingerprint, open_transcript, replace_whole, touch, walk, write_new,
};

const OWN_FOLDER: &str = ".orak";

pub struct Store {
    /// The folder that the user named, if any.
    record: Option<PathBuf>,
    /// Relative to that, or else to the working folder.
    folder: PathBuf,
}

fn failures_folder() -> PathBuf {
    Path::new(OWN_FOLDER).join("failures")
}

/// A name that needs no quoting. A hash is added if two different names could otherwise give the same one.
fn tame(name: &str) -> String {
    let keep =
        |letter: char| if letter.is_ascii_alphanumeric() || "._-".contains(letter) { letter } else { '_' };
    let tamed: String = name.trim_start_matches(['.', '-']).chars().map(keep).take(80).collect();
    let reversible = !name.contains('_') && tamed == name.replace('/', "_");
    if reversible { tamed } else { format!("{tamed}-{}", &fingerprint([name])[..8]) }
}

impl Store {
    /// `identity` tells apart submissions, and versions of one, that share a file name.
    pub fn new(record: Option<&Path>, problem: &str, file_name: &str, identity: &str) -> Self {
        let root = if record.is_some() { PathBuf::new() } else { failures_folder() };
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

    /// The transcripts of a problem's failures in the working folder, the newest first.
    pub fn latest_failures(problem: &str) -> Vec<PathBuf> {
        let mut files = walk(&failures_folder().join(tame(problem))).unwrap_or_default();
        files.retain(|file| extension_of(file) == "jsonl" && !file.is_symlink());
        // Where the clock cannot tell them apart, `NAME_shrunk` comes before `NAME`.
        files.sort_by_cached_key(|file| {
            Reverse((file.metadata().and_then(|own| own.modified()).ok(), file.clone()))
        });
        files
    }

    /// Writes all that the contestant printed beside a saved transcript, as `NAME.out`.
    pub fn save_output(path: &Path, transcript: &Transcript) -> Result<()> {
        let dialogue = &transcript.last_pass().dialogue;
        ensure!(!dialogue.truncated, "the output is too long to be kept");
        replace_whole(&path.with_extension("out"), |out| out.write_all(&dialogue.all_of(Side::Contestant)))
    }

    /// Saves a transcript as `NAME.jsonl` or, if another game has that name, as `NAME.HASH.jsonl`.
    /// Each of `files` is copied beside it, under its own extension.
    pub fn save(&self, name: &str, transcript: &Transcript, files: &[PathBuf]) -> Result<PathBuf> {
        let mut path = self.prepare(name)?;
        let mut is_new = write_unless_there(&path, transcript)?;
        if !is_new && !open_transcript(&path).is_ok_and(|earlier| is_same_game(&earlier, transcript)) {
            let said = format!(
                "{:?}",
                (&transcript.recorded, transcript.passes.iter().map(stderr).collect::<Vec<_>>())
            );
            path.set_extension(format!("{}.jsonl", &fingerprint([hash_of_game(transcript), said])[..8]));
            is_new = write_unless_there(&path, transcript)?;
        }
        copy_beside(&path, files, is_new)?;
        Ok(path)
    }

    /// Saves a game that a replay has played. The file is named after what happened in it, so an
    /// earlier one of that name holds the same game.
    pub fn save_replayed(&self, transcript: &Transcript, files: &[PathBuf]) -> Result<PathBuf> {
        let path = self.prepare(&format!("replay-{}", &hash_of_game(transcript)[..12]))?;
        copy_beside(&path, files, write_unless_there(&path, transcript)?)?;
        Ok(path)
    }

    /// Saves an input as `NAME-HASH.in`.
    pub fn save_input(&self, name: &str, input: &[u8]) -> Result<PathBuf> {
        let path = self.prepare(&format!("{name}-{}", &fingerprint([input])[..8]))?.with_extension("in");
        replace_whole(&path, |out| out.write_all(input))?;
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

/// Returns false if a file has that name already. A link or a pipe is no transcript, and is replaced.
fn write_unless_there(path: &Path, transcript: &Transcript) -> Result<bool> {
    match path.symlink_metadata() {
        Ok(file) if file.is_file() => Ok(false),
        Ok(_) => replace_whole(path, |out| transcript.write_jsonl(out)).map(|()| true),
        Err(_) => write_new(path, |out| transcript.write_jsonl(out)),
    }
}

/// An earlier transcript keeps the files that it has. It gets a new time, so that it sorts as the latest.
fn copy_beside(transcript: &Path, files: &[PathBuf], is_new: bool) -> Result<()> {
    if !is_new {
        touch(transcript);
    }
    for file in files {
        let copy = transcript.with_extension(file.extension().unwrap_or_default());
        if is_new || !copy.exists() {
            replace_whole(&copy, |out| io::copy(&mut File::open(file)?, out).map(drop))?;
        }
    }
    Ok(())
}

fn hash_of_game(Transcript { header, passes, recorded }: &Transcript) -> String {
    let verdict = recorded.as_ref().map(|(verdict, _)| verdict);
    let mut game = vec![format!("{:?}", (&header.input, &header.draws, verdict)).into_bytes()];
    for pass in passes {
        game.extend([Side::Judge, Side::Contestant].map(|side| pass.dialogue.all_of(side)));
    }
    fingerprint(game)
}

fn stderr(pass: &Pass) -> [&str; 2] {
    [&pass.end.stderr, pass.judge_end.as_ref().map_or("", |end| &end.stderr)]
}

/// Whether one can stand for the other. Measurements may differ, and so may how far the two sides had
/// got when a lost game was stopped.
fn is_same_game(earlier: &Transcript, new: &Transcript) -> bool {
    let is_lost = new.recorded.as_ref().is_some_and(|(verdict, _)| *verdict != Verdict::Ac);
    let agree = |then: &Pass, now: &Pass| {
        let may_be_cut = is_lost && (now.is_interactive() || now.end.stopped.is_some());
        let says_the_same = |side| {
            let [then, now] = [then, now].map(|pass| pass.dialogue.all_of(side));
            then == now || (may_be_cut && (then.starts_with(&now) || now.starts_with(&then)))
        };
        says_the_same(Side::Judge) && says_the_same(Side::Contestant) && stderr(then) == stderr(now)
    };
    earlier.header == new.header
        && earlier.recorded == new.recorded
        && earlier.passes.len() == new.passes.len()
        && earlier.passes.iter().zip(&new.passes).all(|(then, now)| agree(then, now))
}
