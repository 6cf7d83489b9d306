//! The files of a task's tests, as files: each must be safe to read, and none may get into a submission.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use orak_files::{Root, identity_of, normalised, real_path};
use orak_formats::{Task, TaskKind, Test};
use orak_model::MIB;

/// Each test's input and answer, by the identity that all links to it share.
pub(super) struct TestFiles(HashMap<u64, PathBuf>);

impl TestFiles {
    /// Fails if one is no regular file or leads out of its package. Validators open them by
    /// themselves, so this is the only look that orak may get.
    pub(super) fn check(task: &Task) -> Result<Self> {
        let root = &task.terms.root;
        let mut by_identity = HashMap::new();
        for test in task.tests.all_tests() {
            for path in [&test.input, &test.answer].into_iter().flatten() {
                let file = root.regular_file(path).with_context(|| root.cannot_read(path))?;
                if file.len() > 0 {
                    by_identity.extend(identity_of(path).map(|identity| (identity, path.clone())));
                }
            }
        }
        for path in task.input_checks.invalid_inputs.iter().filter_map(|test| test.input.as_ref()) {
            root.regular_file(path).with_context(|| root.cannot_read(path))?;
        }
        let files = Self(by_identity);
        task.terms.included.iter().try_for_each(|included| files.keep_out_of(&included.path, root))?;
        Ok(files)
    }

    /// Fails if a submission's file, or a file of its folder, is a test under another name.
    pub(super) fn keep_out_of(&self, submission: &Path, root: &Root) -> Result<()> {
        let files = if submission.is_dir() { root.walk(submission)? } else { vec![submission.into()] };
        for file in files {
            let test = identity_of(&file).and_then(|identity| self.0.get(&identity));
            // A plain folder of tests may hold the submission too, which is then one of them.
            if let Some(test) = test
                && normalised(test) != normalised(&std::path::absolute(&file)?)
            {
                bail!(
                    "{} is a link to {}, and a submission may not see the tests",
                    root.shown(&file),
                    root.shown(test)
                );
            }
        }
        Ok(())
    }
}

/// Names a test that one of the paths of `--allow-read` opens to submissions.
pub(super) fn warning_of_open_tests(task: &Task, allow_read: &[PathBuf]) -> Option<String> {
    let allowed: Vec<PathBuf> = allow_read.iter().filter_map(|path| real_path(path).ok()).collect();
    let is_open = |file: &&PathBuf| {
        allowed.iter().any(|folder| real_path(file).is_ok_and(|real| real.starts_with(folder)))
    };
    let mut files = task.tests.all_tests().into_iter().flat_map(|test| [&test.answer, &test.input]).flatten();
    Some(format!(
        "--allow-read lets submissions read the tests, such as {}",
        task.terms.root.shown(files.find(is_open)?)
    ))
}

/// Gives the output limit room for twice the largest answer. A limit that the problem states
/// stays, and the result is then a warning if that answer does not fit.
pub(super) fn fit_output_limit(task: &mut Task) -> Option<String> {
    if task.kind != TaskKind::Batch {
        return None;
    }
    let sized = |test: &Arc<Test>| Some((test.answer_size()?, test.name.clone()));
    let (bytes, name) = task.tests.all_tests().into_iter().filter_map(sized).max()?;
    if !task.terms.is_output_limit_stated {
        task.terms.output_mib = task.terms.output_mib.max(room_for_answer(bytes));
    }
    warning_of_large_answer(task, &name, bytes)
}

pub(super) fn warning_of_large_answer(task: &Task, test: &str, bytes: u64) -> Option<String> {
    let limit = task.terms.output_mib;
    let is_binding = task.kind == TaskKind::Batch && task.terms.is_output_limit_stated;
    (is_binding && bytes > limit * MIB)
        .then(|| format!("the answer of the test `{test}` is larger than the output limit of {limit} MiB"))
}

/// The output limit, in MiB, that an answer of this many bytes calls for.
pub(super) fn room_for_answer(bytes: u64) -> u64 {
    (2 * bytes).div_ceil(MIB)
}
