//! The files of a task's tests, as files: each must be safe to read, and none may get into a submission.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use encoding_rs::UTF_8;

use super::{Task, Test};
use crate::files::{normalised, read_head, regular_file, shown, walk};
use crate::text::encoding_of;

/// Each test's input and answer, by its device and inode, which all links to it share.
pub(super) struct TestFiles(HashMap<(u64, u64), PathBuf>);

impl TestFiles {
    /// Fails if one is no regular file or leads out of its package. Validators open them by
    /// themselves, so this is the only look that orak may get.
    pub(super) fn check(task: &Task) -> Result<Self> {
        let mut by_identity = HashMap::new();
        for test in task.tests.all_tests() {
            for path in [&test.input, &test.answer].into_iter().flatten() {
                let file = regular_file(path).with_context(|| format!("cannot read {}", shown(path)))?;
                if file.len() > 0 {
                    by_identity.insert((file.dev(), file.ino()), path.clone());
                }
            }
        }
        let files = Self(by_identity);
        task.terms.included.iter().try_for_each(|included| files.keep_out_of(&included.path))?;
        Ok(files)
    }

    /// Fails if a submission's file, or a file of its folder, is a test under another name.
    pub(super) fn keep_out_of(&self, submission: &Path) -> Result<()> {
        let files = if submission.is_dir() { walk(submission)? } else { vec![submission.into()] };
        for file in files {
            let test = file.metadata().ok().and_then(|own| self.0.get(&(own.dev(), own.ino())));
            // A plain folder of tests may hold the submission too, which is then one of them.
            if let Some(test) = test
                && normalised(test) != normalised(&std::path::absolute(&file)?)
            {
                bail!(
                    "{} is a link to {}, and a submission may not see the tests",
                    shown(&file),
                    shown(test)
                );
            }
        }
        Ok(())
    }
}

impl Test {
    /// What to say about a failure on a test that an editor has saved in a form that few programs read.
    pub(super) fn encoding_note(&self) -> Option<String> {
        for (role, path) in [("input", &self.input), ("answer", &self.answer)] {
            let Some(head) = path.as_ref().and_then(|path| read_head(path, 256).ok()) else { continue };
            let form = match encoding_of(&head) {
                Some(encoding) if encoding == UTF_8 => "starts with a UTF-8 byte-order mark".into(),
                Some(encoding) => format!("is encoded as {}", encoding.name()),
                None => continue,
            };
            return Some(format!(
                "the test's {role} {form}, which most programs misread; save it as UTF-8 with no such mark"
            ));
        }
        None
    }
}
