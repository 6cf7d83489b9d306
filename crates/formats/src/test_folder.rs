//! A folder of tests with no package around it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use orak_files::{Root, shown};
use orak_model::scoring::Worth;

use crate::test_names::{TestPaths, may_be_test, tests_among};
use crate::{Making, Origin, Test};

/// So many unused files are named. A folder of thousands must not bury the report.
const MOST_NAMED: usize = 10;

/// The tests in the order of play, and a warning about the files that may have been meant as tests.
/// A test's name holds its inner folders, which are its groups.
pub(super) fn read(
    root: &Root,
    validator_arguments: &[String],
    is_source: &dyn Fn(&Path) -> bool,
) -> Result<(Vec<Test>, Option<String>)> {
    let folder = std::path::absolute(&**root)?;
    let relative = |file: PathBuf| Ok(file.strip_prefix(&folder)?.to_owned());
    let all_files = root.walk(&folder)?.into_iter().map(relative).collect::<Result<Vec<PathBuf>>>()?;
    let mut unused: BTreeSet<&Path> = all_files.iter().map(PathBuf::as_path).collect();
    let mut inputs_by_name = BTreeMap::new();
    let mut tests = Vec::new();
    for TestPaths { name, input, answer } in tests_among(&all_files, is_source) {
        for used in answer.into_iter().chain([input]) {
            unused.remove(used);
        }
        let input = folder.join(input);
        let answer = answer.map(|answer| folder.join(answer));
        // A link to a folder, which is no test unless its name says so.
        if !input.is_file() && name.extension() == input.extension() {
            continue;
        }
        if let Some(twin) = inputs_by_name.insert(name.clone(), input.clone()) {
            bail!("{} and {} are two inputs for one test; rename one", root.shown(&twin), root.shown(&input));
        }
        tests.push(Test {
            name: shown(&name).into(),
            making: Making {
                input: cleaning(root, Some(&input))?,
                answer: cleaning(root, answer.as_deref())?,
                ..Making::default()
            },
            input: Some(input),
            answer,
            validator_arguments: validator_arguments.into(),
            worth: Worth::Unstated,
            ..Test::default()
        });
    }
    ensure!(!tests.is_empty(), "there is no test in {}", root.shown(root));

    unused.retain(|file| may_be_test(file) && !is_source(file));
    let names: Vec<String> = unused.into_iter().map(shown).collect();
    Ok((tests, unused_warning(root, &names)))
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
