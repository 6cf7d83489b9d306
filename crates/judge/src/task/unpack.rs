//! Unpacks each zip into the cache once, so that a loader only ever sees a folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use orak_build::{Builder, CacheEntry};
use orak_exec::interrupt;
use orak_files::{Root, entries, fingerprint, real_path, sha256_of_file, shown, stem_of};
use orak_formats::archive::{LONGEST_PATH, Zip, entry_names, inner_path, open};
use orak_formats::path_in_package;
use orak_model::MIB;
use orak_model::text::snippet;
use orak_sandbox::{create_new_file, symlink};

use crate::problem::Facilities;

/// macOS puts its own notes about the files there.
const MAC_FOLDER: &str = "__MACOSX";

/// What a zip is taken to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZipContents {
    Problem,
    /// Submissions. Their links are left out, so that a virtual environment's does not spoil the whole zip.
    Class,
    /// The same, for a zip that was found among a class's files.
    Person,
}

impl ZipContents {
    /// Of all files together, once they are unpacked.
    fn limit(self) -> (u64, &'static str) {
        match self {
            Self::Problem | Self::Class => (4096 * MIB, "4 GiB"),
            Self::Person => (256 * MIB, "256 MiB"),
        }
    }
}

/// The contents of a zip.
pub struct Unpacked {
    /// Its folder is named after the zip. If the zip holds only one folder, it is that folder.
    pub root: Root,
    /// The folder that stands for the zip itself.
    pub(crate) top: PathBuf,
    /// The files stay in the cache for as long as this is held.
    pub entry: CacheEntry,
}

impl Unpacked {
    /// Unpacks the zip, or finds it in the cache.
    pub fn of(path: &Path, contents: ZipContents, facilities: &Facilities) -> Result<Self> {
        let stem = stem_of(path);
        let name = if stem.starts_with('.') { "package" } else { &stem };
        let entry = unpack_once(path, name, contents, &facilities.builder)
            .with_context(|| format!("cannot unpack {}", shown(path)))?;
        let top = entry.path().join(name);
        let mut folder = top.clone();
        let mut root = facilities.root.clone();
        root.add_stand_in(&folder, path);
        while let [only] = &entries(&folder)?[..]
            && only.is_dir()
            && !only.is_symlink()
        {
            folder.clone_from(only);
        }
        Ok(Self { root: root.at(&folder), top, entry })
    }
}

fn unpack_once(path: &Path, name: &str, contents: ZipContents, builder: &Builder) -> Result<CacheEntry> {
    let mut zip = open(path)?;
    let members = survey(&mut zip, contents)?;
    let cache = builder.cache()?;
    let key = fingerprint(["zip", &format!("{contents:?}"), name, &sha256_of_file(path)?]);
    cache.find_or_make(&key, |draft| extract(&mut zip, &members, &draft.join(name)))
}

/// An entry that has been found harmless.
struct ZipMember {
    index: usize,
    path: PathBuf,
    kind: MemberKind,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum MemberKind {
    Folder,
    File { is_executable: bool },
    Link,
}

impl ZipMember {
    fn quoted(&self) -> String {
        format!("`{}`", snippet(self.path.as_os_str().as_encoded_bytes(), 200))
    }
}

/// Checks all that the zip says about its entries, before anything is written.
fn survey(zip: &mut Zip, contents: ZipContents) -> Result<Vec<ZipMember>> {
    let mut members = Vec::new();
    let mut total = 0_u64;
    let (most_bytes, limit) = contents.limit();
    for (index, name) in entry_names(zip)?.iter().enumerate() {
        let entry = zip.by_index_raw(index)?;
        let path = inner_path(name)?;
        let bytes = entry.size();
        total = total.saturating_add(bytes);
        ensure!(total <= most_bytes, "its files take more than the limit of {limit}");
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let kind = if entry.is_symlink() {
            MemberKind::Link
        } else if entry.is_dir() {
            MemberKind::Folder
        } else {
            MemberKind::File { is_executable }
        };
        let is_wanted = kind != MemberKind::Link || contents == ZipContents::Problem;
        if is_wanted && !path.starts_with(MAC_FOLDER) {
            members.push(ZipMember { index, path, kind, bytes });
        }
    }
    Ok(members)
}

/// Links come last, when every folder is there, so that nothing is ever written through one.
fn extract(zip: &mut Zip, members: &[ZipMember], root: &Path) -> Result<()> {
    fs::create_dir(root)?;
    for member in members {
        interrupt::check()?;
        write_member(zip, member, &root.join(&member.path)).with_context(|| member.quoted())?;
    }
    let links: Vec<&ZipMember> = members.iter().filter(|member| member.kind == MemberKind::Link).collect();
    for link in &links {
        let mut target = String::new();
        zip.by_index(link.index)?
            .take(LONGEST_PATH as u64)
            .read_to_string(&mut target)
            .with_context(|| link.quoted())?;
        symlink(target, root.join(&link.path)).with_context(|| link.quoted())?;
    }
    for link in links {
        ensure!(leads_inside(&link.path, root)?, "the link {} leads out of it", link.quoted());
    }
    Ok(())
}

fn write_member(zip: &mut Zip, member: &ZipMember, place: &Path) -> Result<()> {
    let folder = if member.kind == MemberKind::Folder { place } else { place.parent().unwrap_or(place) };
    fs::create_dir_all(folder)?;
    if let MemberKind::File { is_executable } = member.kind {
        let mut file = create_new_file(place, is_executable)?;
        if io::copy(&mut zip.by_index(member.index)?.take(member.bytes + 1), &mut file)? > member.bytes {
            bail!("it is larger than the zip says");
        }
    }
    Ok(())
}

/// Whether a link stays below `root`, on paper and as far as it can be followed. It may lead to nothing.
fn leads_inside(link: &Path, root: &Path) -> Result<bool> {
    let target = link.with_file_name(fs::read_link(root.join(link))?);
    if target.to_str().and_then(|target| path_in_package(&Root::default().at(root), target)).is_none() {
        return Ok(false);
    }
    let reached = root.join(target).ancestors().find_map(|start| real_path(start).ok());
    Ok(reached.is_some_and(|real| real.starts_with(root)))
}
