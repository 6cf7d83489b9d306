//! The headers, modules and data that a lone source uses from beside it.
//!
//! Only what the source names is taken, and then what those files name. Its folder may also hold
//! solutions and tests, which must not cause a rebuild whenever they change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use orak_files::{
    entries, extension_of, is_header, language_of, name_of, normalised, read_at_most, real_path, stem_of,
};
use orak_model::MIB;
use orak_model::text::{decode, string_literals};

use crate::recipe::Recipe;

const MOST_FILES: usize = 4000;
const MOST_MIB: u64 = 128;
/// The most files and bytes that are taken on a guess, as when a source names a whole folder.
const LARGEST_GUESS: (usize, u64) = (1000, 16 * MIB);

/// Whether the file is in the recipe's language.
pub(super) fn is_module_file(path: &Path, recipe: &Recipe) -> bool {
    // PyPy and Python 2 import `.py` files, which are not theirs by extension.
    let extension = extension_of(path);
    let usual = extension_of(recipe.file_name("").as_ref());
    !extension.is_empty() && (recipe.claims(&extension) || extension == usual)
}

/// The files that `source` uses, by their full paths. Each lies below one of `roots`, even after
/// its links are followed. `source` and `roots` are full paths without links in their folders.
pub(super) fn used_by(
    source: &Path,
    text: &str,
    recipe: &Recipe,
    roots: &[PathBuf],
) -> BTreeMap<PathBuf, Vec<u8>> {
    let home = source.parent().unwrap_or(source);
    let mut search =
        NeighbourSearch { recipe, roots, home, found: BTreeMap::new(), bytes: 0, unread: Vec::new() };
    search.read(source, text);
    while let Some(path) = search.unread.pop() {
        let text = decode(&search.found[&path]);
        search.read(&path, &text);
    }
    search.found
}

struct NeighbourSearch<'a> {
    recipe: &'a Recipe,
    roots: &'a [PathBuf],
    /// The folder of the source itself.
    home: &'a Path,
    found: BTreeMap<PathBuf, Vec<u8>>,
    bytes: u64,
    /// Code that was found, and may name more.
    unread: Vec<PathBuf>,
}

impl NeighbourSearch<'_> {
    /// Takes what one file of code names, relative to its own folder or to the source's.
    fn read(&mut self, file: &Path, text: &str) {
        let names = Names::in_text(text);
        for folder in BTreeSet::from([file.parent().unwrap_or(file), self.home]) {
            let beside = self.list(folder);
            for path in &beside {
                self.take_if_named(path, &names);
            }
            let data = |path: &&PathBuf| path.is_file() && !self.is_code(path) && !is_header(file);
            let computed =
                beside.iter().filter(data).filter(|path| names.endings.contains(&*extension_of(path)));
            self.take_guess(computed.cloned().collect());
            for path in names.paths.iter().filter(|path| path.contains('/')) {
                self.take_path(folder, path);
            }
        }
    }

    fn take_if_named(&mut self, path: &Path, names: &Names<'_>) {
        let name = name_of(path);
        let stem = stem_of(path).to_lowercase();
        let is_module = self.recipe.modules && names.words.contains(&stem);
        if !path.is_dir() {
            if names.paths.contains(&*name) || (is_module && is_module_file(path, self.recipe)) {
                self.take(path);
            }
        } else if name == "node_modules" {
            for package in self.list(path).iter().filter(|package| names.quoted.contains(&*name_of(package)))
            {
                self.take_guess(self.files_below(package));
            }
        } else if names.quoted.contains(&*name) {
            self.take_guess(self.files_below(path));
        } else if is_module {
            let files = self.files_below(path);
            let is_package = files.iter().any(|file| name_of(file) == "__init__.py");
            self.take_guess(
                files.into_iter().filter(|file| is_package || is_module_file(file, self.recipe)).collect(),
            );
        }
    }

    /// Takes what a relative path with several parts leads to. If only its start exists, as in
    /// `data/%d.txt`, the rest is computed, and the whole of that folder is taken.
    fn take_path(&mut self, folder: &Path, relative: &str) {
        let is_usable = |part: Component<'_>| match part {
            Component::Normal(name) => !name.as_encoded_bytes().starts_with(b"."),
            _ => part != Component::RootDir,
        };
        if !Path::new(relative).components().all(is_usable) {
            return;
        }
        let path = normalised(&folder.join(relative));
        let mut spellings = vec![path.clone()];
        if self.recipe.modules {
            spellings.extend(self.recipe.extensions().map(|extension| path.with_extension(extension)));
        }
        if let Some(file) = spellings.into_iter().find(|file| file.is_file()) {
            return self.take(&file);
        }
        if !self.is_code(&path)
            && let Some(start) = path.ancestors().find(|start| start.is_dir())
            && !folder.starts_with(start)
        {
            self.take_guess(self.files_below(start));
        }
    }

    fn is_code(&self, path: &Path) -> bool {
        is_header(path) || is_module_file(path, self.recipe) || matches!(language_of(path), Some("c" | "cpp"))
    }

    fn is_allowed(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| self.roots.iter().any(|root| real.starts_with(root)))
    }

    /// A folder's entries, if any of them can be allowed.
    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(real) = real_path(folder) else { return Vec::new() };
        if !self.roots.iter().any(|root| real.starts_with(root) || root.starts_with(&real)) {
            return Vec::new();
        }
        entries(folder).unwrap_or_default()
    }

    /// Stops once there are too many for a guess.
    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let mut unseen = self.list(folder);
        let mut count = 0;
        while let Some(path) = unseen.pop()
            && count <= 2 * LARGEST_GUESS.0
        {
            count += 1;
            if !path.is_dir() {
                files.push(path);
            } else if !path.is_symlink() && name_of(&path) != "__pycache__" {
                unseen.extend(self.list(&path));
            }
        }
        if count > 2 * LARGEST_GUESS.0 { Vec::new() } else { files }
    }

    fn take_guess(&mut self, files: Vec<PathBuf>) {
        let sizes = files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len());
        if files.len() <= LARGEST_GUESS.0 && sizes.sum::<u64>() <= LARGEST_GUESS.1 {
            files.iter().for_each(|file| self.take(file));
        }
    }

    /// A file that cannot be taken is left out: the program says so if it does need it.
    fn take(&mut self, path: &Path) {
        if self.found.contains_key(path)
            || self.found.len() == MOST_FILES
            || !path.is_file()
            || !self.is_allowed(path)
        {
            return;
        }
        let Ok(bytes) = read_at_most(path, MOST_MIB.saturating_sub(self.bytes / MIB)) else { return };
        self.bytes += bytes.len() as u64;
        self.found.insert(path.into(), bytes);
        if self.is_code(path) {
            self.unread.push(path.into());
        }
    }
}

/// Everything in a text that may name a file. No language is parsed, so this errs towards too much.
#[derive(Default)]
pub(crate) struct Names<'a> {
    /// The texts between two quotation marks on one line.
    quoted: BTreeSet<&'a str>,
    /// Those, and each run of the characters that paths are made of.
    pub(crate) paths: BTreeSet<&'a str>,
    /// Identifiers, in lower case.
    words: BTreeSet<String>,
    /// The extensions of names that are computed, such as `txt` in `"%d.txt"` or `name + ".txt"`.
    endings: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(crate) fn in_text(text: &'a str) -> Self {
        let mut names = Self::default();
        names.quoted.extend(string_literals(text).filter(|quoted| quoted.len() < 256));
        for (start, ending) in names.quoted.iter().filter_map(|quoted| quoted.rsplit_once('.')) {
            if !ending.is_empty() && (start.is_empty() || start.contains(['%', '{', '*'])) {
                names.endings.insert(ending);
            }
        }
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let runs = text.split(|letter| !is_in_word(letter) && !"-+./".contains(letter));
        names.paths = runs.filter(|run| run.contains('.')).chain(names.quoted.iter().copied()).collect();
        let words: BTreeSet<&str> = text.split(|letter| !is_in_word(letter)).collect();
        names.words = words.into_iter().chain(names.quoted.iter().copied()).map(str::to_lowercase).collect();
        names
    }
}
