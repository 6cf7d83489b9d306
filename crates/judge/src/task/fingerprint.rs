//! A hash of all in a task that decides a verdict or a score. It is equal on every machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use orak_build::Source;
use orak_files::fingerprint;

use super::TaskRunner;

impl TaskRunner {
    /// A hash of a further program of this task's, with all that it uses.
    pub(crate) fn hash_of_program(&self, path: &Path) -> Result<String> {
        let root = &self.task.terms.root;
        Ok(root.fingerprint_of_contents(path)?
            + &Source::fingerprint_of_neighbours(&self.maker.builder, path, root, None)?)
    }

    pub(super) fn hash_of_contents(&self) -> Result<String> {
        let task = &self.task;
        let root = &task.terms.root;
        let constants: BTreeMap<_, _> = task.terms.constants.0.iter().collect();
        let mut parts = vec![format!("{:?}", (task.kind, task.most_passes, task.scheme(), constants))];
        let mut programs = BTreeSet::new();
        for validator in task.validator.iter().chain(&task.checker) {
            parts.push(format!(
                "{:?}",
                (validator.convention, &validator.accept_if, validator.time, validator.memory_mib)
            ));
            parts.push(root.fingerprint_of_contents(&validator.path)?);
            programs.insert((&validator.path, validator.language.as_deref()));
        }
        parts.extend(
            task.terms.harness.as_ref().map(|harness| format!("{:?}", (&harness.module, &harness.files))),
        );
        parts.extend(task.terms.plain_rules.as_ref().map(|rules| format!("{rules:?}")));
        parts.extend(task.terms.sample_grader.as_ref().map(|grader| format!("{:?}", grader.accept_if)));
        for path in task.grader.iter().chain(task.terms.included.iter().map(|file| &file.path)) {
            parts.push(root.fingerprint_of_contents(path)?);
        }
        for test in task.tests.all_tests() {
            let arguments = (&test.validator_arguments, &test.contestant_arguments);
            parts.push(format!("{:?}", (&test.name, arguments, test.worth)));
            parts.extend(test.making.fingerprints(root)?);
            let makers =
                test.making.input.iter().chain(&test.making.answer).filter_map(|origin| origin.program());
            programs.extend(makers.map(|maker| (&maker.path, maker.language.as_deref())));
            for path in [&test.input, &test.answer].into_iter().flatten() {
                parts.push(root.fingerprint_of_contents(path)?);
            }
        }
        // In the order of the hashes, since the paths differ between machines.
        let neighbours = programs.into_iter().map(|(path, language)| {
            Source::fingerprint_of_neighbours(&self.maker.builder, path, root, language)
        });
        parts.extend(neighbours.collect::<Result<BTreeSet<_>>>()?);
        Ok(fingerprint(parts))
    }
}
