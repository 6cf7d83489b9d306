//! A hash of all in a task that decides a verdict or a score. It is equal on every machine.

use std::collections::BTreeMap;

use anyhow::Result;
use orak_files::fingerprint;

use super::TaskRunner;

impl TaskRunner {
    pub(super) fn hash_of_contents(&self) -> Result<String> {
        let task = &self.task;
        let root = &task.terms.root;
        let constants: BTreeMap<_, _> = task.terms.constants.0.iter().collect();
        let mut parts = vec![format!("{:?}", (task.kind, task.most_passes, task.scheme(), constants))];
        for validator in task.validator.iter().chain(&task.checker) {
            parts.push(format!(
                "{:?}",
                (validator.convention, &validator.accept_if, validator.time, validator.memory_mib)
            ));
            parts.push(root.fingerprint_of_contents(&validator.path)?);
        }
        parts.extend(
            task.terms.harness.as_ref().map(|harness| format!("{:?}", (&harness.module, &harness.files))),
        );
        for path in task.grader.iter().chain(task.terms.included.iter().map(|file| &file.path)) {
            parts.push(root.fingerprint_of_contents(path)?);
        }
        for test in task.tests.all_tests() {
            let arguments = (&test.validator_arguments, &test.contestant_arguments);
            parts.push(format!("{:?}", (&test.name, arguments, test.worth)));
            parts.extend(test.making.fingerprints(root)?);
            for path in [&test.input, &test.answer].into_iter().flatten() {
                parts.push(root.fingerprint_of_contents(path)?);
            }
        }
        Ok(fingerprint(parts))
    }
}
