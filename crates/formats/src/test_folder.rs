//! A folder of tests with no package around it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use orak_files::{Root, extension_of, name_of, shown};
use orak_model::scoring::Worth;

use crate::{Group, Making, Origin, Test};

/// Of a test's answers, the one with the earliest extension is taken.
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "a", "out", "ok"];
const NOT_TESTS: [&str; 6] = ["md", "yaml", "desc", "interaction", "jsonl", "h"];
/// So many unused files are named. A folder of thousands must not bury the report.
const MOST_NAMED: usize = 10;

pub(super) struct TestFolder {
    pub(super) tests: Group,
    /// Names the files that may have been meant as tests, and are part of none.
    pub(super) warning: Option<String>,
}

impl TestFolder {
    /// The `.in` files below a folder or, if there are none, all files but answers. Inner folders are groups.
    pub(super) fn read(
        root: &Root,
        validator_arguments: &[String],
        is_source: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let folder = std::path::absolute(&**root)?;
        let all_files = root.walk(&folder)?;
        let answers = Answers::among(&all_files);
        let mut unused: BTreeSet<&Path> = all_files.iter().map(PathBuf::as_path).collect();
        let mut inputs_by_stem = BTreeMap::new();
        let mut tests = Group::default();
        for (input, stem) in inputs_among(&all_files) {
            if let Some(twin) = inputs_by_stem.insert(stem.clone(), input) {
                bail!(
                    "{} and {} are two inputs for one test; rename one",
                    root.shown(twin),
                    root.shown(input)
                );
            }
            let answer = answers.of(&stem);
            unused.remove(input);
            if let Some(answer) = answer {
                unused.remove(answer);
            }
            tests.append_by_name(Test {
                name: shown(stem.strip_prefix(&folder)?).into(),
                input: Some(input.into()),
                answer: answer.map(PathBuf::from),
                making: Making {
                    input: cleaning(root, Some(input))?,
                    answer: cleaning(root, answer)?,
                    ..Making::default()
                },
                validator_arguments: validator_arguments.into(),
                worth: Worth::Unstated,
                ..Test::default()
            });
        }
        ensure!(!inputs_by_stem.is_empty(), "there is no test in {}", root.shown(root));

        unused.retain(|file| !NOT_TESTS.contains(&&*extension_of(file)) && !is_source(file));
        let names: Vec<String> =
            unused.iter().filter_map(|file| file.strip_prefix(&folder).ok()).map(shown).collect();
        Ok(Self { tests, warning: unused_warning(root, &names) })
    }
}

/// A path without its extension, and that extension in lower case. Notepad saves `1.in` as `1.in.txt`.
fn stem_and_extension(file: &Path) -> (PathBuf, String) {
    let stem = file.with_extension("");
    let inner = extension_of(&stem);
    if extension_of(file) == "txt" && (inner == "in" || ANSWER_EXTENSIONS.contains(&&*inner)) {
        return (stem.with_extension(""), inner);
    }
    (stem, extension_of(file))
}

/// Each input in the order of play, with the path that names its test.
fn inputs_among(files: &[PathBuf]) -> Vec<(&Path, PathBuf)> {
    let mut marked = Vec::new();
    let mut unmarked = Vec::new();
    for file in files {
        let (stem, extension) = stem_and_extension(file);
        if extension == "in" {
            marked.push((file.as_path(), stem));
        } else if !ANSWER_EXTENSIONS.contains(&&*extension)
            && !NOT_TESTS.contains(&&*extension)
            && file.is_file()
        {
            unmarked.push((file.as_path(), file.clone()));
        }
    }
    let mut inputs = if marked.is_empty() { unmarked } else { marked };
    // So that test 2 comes before test 10.
    inputs.sort_by_cached_key(|(_, stem)| (stem.parent().map(Path::to_owned), name_of(stem).len()));
    inputs
}

/// A folder's answers, by their stems and extensions.
struct Answers<'a>(BTreeMap<(PathBuf, String), &'a Path>);

impl<'a> Answers<'a> {
    fn among(files: &'a [PathBuf]) -> Self {
        // In reverse, so that `1.out` replaces `1.out.txt`.
        Self(files.iter().rev().map(|file| (stem_and_extension(file), file.as_path())).collect())
    }

    fn of(&self, test: &Path) -> Option<&'a Path> {
        let with_stem = |stem: &Path| {
            ANSWER_EXTENSIONS
                .iter()
                .find_map(|extension| self.0.get(&(stem.into(), (*extension).into())))
                .copied()
        };
        // The test `1.txt` may have the answer `1.ans`, but `1.2.in` may not.
        with_stem(test).or_else(|| if test.is_file() { with_stem(&test.with_extension("")) } else { None })
    }
}

/// How a clean copy of a file is made. Empty if it needs none.
fn cleaning(root: &Root, file: Option<&Path>) -> Result<Vec<Origin>> {
    let Some(file) = file else { return Ok(Vec::new()) };
    let is_clean = is_clean_text(root, file).with_context(|| root.cannot_read(file))?;
    Ok(if is_clean { Vec::new() } else { vec![Origin::CleanText(file.into())] })
}

/// Whether it has no byte-order mark and no CR, and its last line is ended.
fn is_clean_text(root: &Root, file: &Path) -> io::Result<bool> {
    root.regular_file(file)?;
    let mut reader = BufReader::with_capacity(1 << 16, root.open(file)?);
    if Encoding::for_bom(reader.fill_buf()?).is_some() {
        return Ok(false);
    }
    let mut last_byte = b'\n';
    while let block @ [.., last] = reader.fill_buf()? {
        if block.contains(&b'\r') {
            return Ok(false);
        }
        last_byte = *last;
        let size = block.len();
        reader.consume(size);
    }
    Ok(last_byte == b'\n')
}

fn unused_warning(root: &Root, names: &[String]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let mut listed = names[..names.len().min(MOST_NAMED)].join(", ");
    if names.len() > MOST_NAMED {
        listed += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    Some(format!(
        "{}: not part of any test: {listed}; a test is NAME.in with NAME.out or NAME.ans",
        root.shown(root)
    ))
}
