//! Finds the submissions in what the user named: files, folders and zips.

mod roll_call;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use orak_files::{
    Root, entries, extension_of, folder_of_all, is_executable, is_known_as_no_source, name_of, normalised,
    path_word, read_head, real_path, shown,
};
use orak_model::results::{Report, Skipped, shared_folder};
use orak_model::text::{decode, printable};

pub(super) use self::roll_call::RollCall;
use crate::problem::Facilities;
use crate::task::{Unpacked, ZipContents};

/// What package managers and build tools make, and fill with sources that nobody here wrote.
const TOOL_FOLDERS: [&str; 5] = ["venv", "site-packages", "node_modules", "__pycache__", "CMakeFiles"];
/// The folders of a virtual environment. It may have been made right beside someone's sources.
const VENV_PARTS: [&str; 6] = ["bin", "scripts", "lib", "lib64", "include", "share"];
/// A class's zip may hold a zip for each person, but no zip in that is opened.
const DEEPEST_ZIP: usize = 2;

#[derive(Clone)]
pub(super) struct FoundSource {
    pub(super) path: PathBuf,
    /// As reports call it. A file from a zip is `NAME.zip/FILE`.
    pub(super) name: String,
    /// The user named this very file, not only a folder that holds it.
    pub(super) is_named: bool,
}

impl FoundSource {
    /// Lists it among the skipped. That fails the run only if the user asked for this very file.
    pub(super) fn skip(&self, reason: impl Into<String>, report: &mut Report) {
        report.skipped.push(Skipped {
            submission: self.name.clone(),
            reason: reason.into(),
            is_error: self.is_named,
        });
    }
}

/// What a search came upon.
#[derive(Default)]
pub(crate) struct Found {
    /// Each source once, in the order given.
    pub(super) sources: Vec<FoundSource>,
    /// The names of all other files, and of the folders and zips, which end with `/`.
    pub(super) others: Vec<String>,
}

/// One search for submissions. A source that cannot be judged is listed in the report, and any other file
/// is counted there.
pub(super) struct Finder<'a> {
    facilities: &'a Facilities,
    report: &'a mut Report,
    /// Under `--problems`: the real paths of the problems, which may lie in the class's folder.
    problems: Option<Vec<PathBuf>>,
    open_zips: usize,
    found: Found,
}

impl<'a> Finder<'a> {
    pub(super) fn new(facilities: &'a Facilities, report: &'a mut Report) -> Self {
        Self { facilities, report, problems: None, open_zips: 0, found: Found::default() }
    }

    /// For a class's week: leaves out the problems, opens each person's zip, and follows only trusted links.
    pub(super) fn beside_problems<'p>(self, places: impl Iterator<Item = &'p Path>) -> Self {
        Self { problems: Some(places.filter_map(|place| real_path(place).ok()).collect()), ..self }
    }

    /// Searches what the user named.
    pub(super) fn in_paths(mut self, paths: &[PathBuf]) -> Result<Found> {
        self.report.folder = Some(judged_folder(paths));
        let Facilities { root, options, .. } = self.facilities;
        // Several paths may have come from `class/*`, links and notes included. A single path is taken as meant.
        let class_folder = if paths.len() > 1 { folder_of_all(paths) } else { None };
        for path in paths.iter().map(|path| normalised(path)) {
            let metadata = path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?;
            let file = FoundSource { name: shown(&path), path: path.clone(), is_named: true };
            match &class_folder {
                Some(_) if self.is_no_submission(&path) => {}
                Some(folder) if self.is_refused_link(&path, &root.at(folder)) => self.refuse_link(&file),
                _ if metadata.is_dir() => self.scan(&path, &path, &root.at(&path)),
                Some(_) if is_submitted_zip(&path) => self.scan_or_skip_zip(&file),
                None if is_submitted_zip(&path) => self.scan_zip(&file)?,
                _ if options.language.is_some() || self.has_recipe(&path) => self.found.sources.push(file),
                _ if paths.len() > 1 => self.note_other_file(file),
                _ if is_executable(&path) => bail!(
                    "{} is not a source in a language that orak knows; to run it as it is, write `-- {}`",
                    file.name,
                    path_word(&std::path::absolute(&path)?)
                ),
                _ => bail!(
                    "cannot tell the language of {}: name it with --lang, or add it in orak.toml",
                    file.name
                ),
            }
        }
        let mut seen = HashSet::new();
        self.found.sources.retain(|source| seen.insert(source.name.clone()));
        Ok(self.found)
    }

    /// The sources below one folder. No link may lead out of `root`.
    pub(super) fn in_folder(mut self, folder: &Path, root: &Root) -> Vec<FoundSource> {
        self.scan(folder, root.shown(folder).as_ref(), root);
        self.found.sources
    }

    /// `known_as` is the path that reports show. For an unpacked zip, it differs from `folder`.
    fn scan(&mut self, folder: &Path, known_as: &Path, root: &Root) {
        let paths = match entries(folder) {
            Ok(paths) => paths,
            Err(error) => return self.skip_with_error(shown(known_as) + "/", format!("{error:#}")),
        };
        self.found.others.push(shown(known_as) + "/");
        for path in paths.iter().map(|path| normalised(path)) {
            if self.is_no_submission(&path) {
                continue;
            }
            let known_as = known_as.join(path.file_name().unwrap_or_default());
            let file = FoundSource { name: shown(&known_as), path: path.clone(), is_named: false };
            if path.is_dir() && !path.is_symlink() {
                self.scan(&path, &known_as, root);
            } else if (path.is_file() || self.problems.is_some()) && self.is_refused_link(&path, root) {
                self.refuse_link(&file);
            } else if self.opens_inner_zips() && is_submitted_zip(&path) {
                self.scan_or_skip_zip(&file);
            } else if path.is_file() && self.has_recipe(&path) {
                self.found.sources.push(file);
            } else {
                self.note_other_file(file);
            }
        }
    }

    /// One person's damaged zip must not keep the others from being judged.
    fn scan_or_skip_zip(&mut self, zip: &FoundSource) {
        if let Err(error) = self.scan_zip(zip) {
            self.skip_with_error(
                zip.name.clone(),
                printable(format!("cannot unpack it: {}", error.root_cause())),
            );
        }
    }

    fn scan_zip(&mut self, zip: &FoundSource) -> Result<()> {
        let contents = if zip.is_named { ZipContents::Class } else { ZipContents::Person };
        let Unpacked { top, entry, .. } = Unpacked::of(&zip.path, contents, self.facilities)?;
        self.facilities.builder.private.add(&zip.path);
        self.facilities.keep_in_cache([entry]);
        let depth = if zip.is_named { 1 } else { DEEPEST_ZIP };
        let outer = std::mem::replace(&mut self.open_zips, depth);
        self.scan(&top, zip.name.as_ref(), &self.facilities.root.at(&top));
        self.open_zips = outer;
        Ok(())
    }

    /// A plain folder may hold zips of anything, unless `--problems` says that it is a class's.
    fn opens_inner_zips(&self) -> bool {
        (self.problems.is_some() || self.open_zips > 0) && self.open_zips < DEEPEST_ZIP
    }

    fn has_recipe(&self, path: &Path) -> bool {
        self.facilities.builder.languages.by_extension(path).is_some()
    }

    fn is_no_submission(&self, path: &Path) -> bool {
        let is_problem = |problems: &Vec<PathBuf>| {
            !path.is_symlink() && real_path(path).is_ok_and(|real| problems.contains(&real))
        };
        is_tool_folder(path) || self.problems.as_ref().is_some_and(is_problem)
    }

    /// In a class's folder, a link that stays inside may still lead to another's source or to a test.
    fn is_refused_link(&self, path: &Path, root: &Root) -> bool {
        if self.problems.is_none() || !path.is_symlink() {
            return root.is_left_by(path);
        }
        let Ok(real) = real_path(path) else { return false };
        let mut trusted = self.facilities.options.trust_link.iter().filter_map(|place| real_path(place).ok());
        !trusted.any(|place| real.starts_with(place))
    }

    /// A compiler's errors would quote whatever file the link points at.
    fn refuse_link(&mut self, link: &FoundSource) {
        if link.path.is_dir() || self.has_recipe(&link.path) || is_submitted_zip(&link.path) {
            let reason = "it is a link that leads out of the folder; to judge it, name it alone or name its \
                          target with --trust-link";
            self.skip_with_error(link.name.clone(), reason.into());
        } else {
            self.report.passed_over += 1;
        }
    }

    fn skip_with_error(&mut self, submission: String, reason: String) {
        self.report.skipped.push(Skipped { submission, reason, is_error: true });
    }

    /// A file that no recipe claims is named if it seems to be a source, and otherwise only counted.
    fn note_other_file(&mut self, file: FoundSource) {
        if seems_to_be_a_source(&file.path) {
            file.skip(
                "orak has no recipe for its language; add one in orak.toml, or name it alone with --lang",
                self.report,
            );
        } else {
            self.report.passed_over += 1;
            self.found.others.push(file.name);
        }
    }
}

fn is_submitted_zip(path: &Path) -> bool {
    orak_formats::is_zip(path) && !orak_formats::is_package(path)
}

fn is_tool_folder(path: &Path) -> bool {
    let name = name_of(path);
    let is_venv = |folder: &Path| folder.join("pyvenv.cfg").is_file();
    path.is_dir()
        && (TOOL_FOLDERS.contains(&&*name)
            || path.join("conda-meta").is_dir()
            || (name.ends_with("env") && is_venv(path))
            || (VENV_PARTS.contains(&&*name.to_lowercase()) && path.parent().is_some_and(is_venv)))
}

fn seems_to_be_a_source(path: &Path) -> bool {
    if is_known_as_no_source(path) || !path.is_file() {
        return false;
    }
    // One that cannot be read gets the benefit of the doubt.
    let Ok(head) = read_head(path, 1024) else { return true };
    let text = decode(&head);
    let extension = extension_of(path);
    if !extension.contains(char::is_alphabetic) {
        // Such as `README`, `Makefile` and `input.3`.
        return text.starts_with("#!");
    }
    let is_binary = text.starts_with("%PDF") || text.contains(|letter| ('\0'..'\x08').contains(&letter));
    !is_binary && (text.is_empty() || text.contains(char::is_alphabetic))
}

/// The folder that holds all the files and folders that the user named. A zip counts as a folder.
fn judged_folder(named: &[PathBuf]) -> String {
    let mut folders: Vec<PathBuf> = named.iter().map(|path| normalised(path)).collect();
    for file in folders.iter_mut().filter(|path| !path.is_dir() && !orak_formats::is_zip(path)) {
        file.pop();
    }
    shown(&shared_folder(folders.iter().map(PathBuf::as_path)))
}
