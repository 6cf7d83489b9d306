//! The attack on input validators. They reject by crashing too, so what counts is what they accept.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_exec::Worker;
use orak_files::{read_head, shown};
use orak_model::results::{Attack, Evidence, INPUT_BYTES, Weakness, WeaknessKind};
use orak_model::text::{printable, shortened};

use super::Inquiry;
use super::allowance::{Allowance, patience_ms, run_ms};
use super::change::{Change, Doubt};
use super::plan::{UsualNumbers, changes_to_input};
use super::speech::{Line, Monologue, number_in};
use crate::problem::{InputJudge, InputRuling, Package};

const LARGEST_INPUT: u64 = 1 << 20;
/// So much of each test shows which numbers are usual.
const HEAD_BYTES: u64 = 4096;
/// A test with fewer lines may lack some kinds of line.
const ENOUGH_LINES: usize = 3;
const SMALL_INPUT: u64 = 2048;
const USUAL_TIME_MS: u64 = 60_000;

struct ValidTest {
    name: String,
    input: Monologue,
}

impl Inquiry<'_> {
    pub(super) fn attack_input_validators(&self, package: &Arc<dyn Package>) -> Result<Option<Attack>> {
        let workers = &self.facilities.workers;
        let Some(judge) = workers.at_one(|worker| package.clone().input_judge(self.facilities, worker))?
        else {
            return Ok(None);
        };
        let judge = &*judge;
        let Some(test) = self.test_to_damage(judge)? else { return Ok(None) };
        let unchanged =
            workers.at_one(|worker| rule_on(judge, &test.name, &test.input, USUAL_TIME_MS, worker))?;
        if unchanged.objection.is_some() {
            return Ok(None);
        }
        let start_ms = judge.start_ms() * judge.runs_for(&test.name) as f64;
        let run_ms = run_ms(start_ms, test.input.size(), unchanged.cpu_ms);
        let mut changes = changes_to_input(&test.input, self.numbers_in_tests());
        let planned = changes.len();
        changes.truncate(Allowance::INPUT_VALIDATORS.runs(run_ms, self.cases_played));
        let rulings = workers.map(&changes, |change, worker| {
            rule_on(judge, &test.name, &change.applied_to(&test.input), 2 * patience_ms(run_ms), worker)
        })?;
        let rulings: Vec<InputRuling> = rulings.into_iter().collect::<Result<_>>()?;
        let file = judge.file();
        let findings = if rulings.iter().all(|ruling| ruling.objection.is_none()) {
            vec![self.accepts_everything(judge, &test, &changes[1])?]
        } else {
            findings(&test, &changes, &rulings)
        };
        Ok(Some(Attack {
            problem: self.problem.name().into(),
            role: "input validator".into(),
            changes: changes.len(),
            changes_left_out: planned - changes.len(),
            findings: findings
                .into_iter()
                .map(|(found, change)| self.with_input(found, &test, change, &file))
                .collect(),
            file,
        }))
    }

    /// The finding for validators that accepted every change. It is only a warning if the tests are free text, or
    /// if just some groups go unchecked.
    fn accepts_everything<'c>(
        &self,
        judge: &dyn InputJudge,
        test: &ValidTest,
        junk: &'c Change,
    ) -> Result<(Weakness, &'c Change)> {
        let mut is_fault =
            test.input.lines().take(1).flat_map(Line::words).any(|(_, word)| number_in(word).is_some());
        let input = junk.applied_to(&test.input);
        for name in [self.inputs.keys().next(), self.inputs.keys().next_back()].into_iter().flatten() {
            let ruling = self
                .facilities
                .workers
                .at_one(|worker| rule_on(judge, name, &input, USUAL_TIME_MS, worker))?;
            is_fault &= ruling.objection.is_none();
        }
        let message = format!(
            "input validation accepts every damaged test, such as a test that {}",
            junk.damage(&test.input)
        );
        Ok((Weakness { is_fault, ..Weakness::warning(WeaknessKind::AcceptsEverything, message) }, junk))
    }

    /// The smallest test that has a few lines, or else the smallest.
    fn test_to_damage(&self, judge: &dyn InputJudge) -> Result<Option<ValidTest>> {
        let mut tests: Vec<(u64, &str, &PathBuf)> = Vec::new();
        for (name, path) in &self.inputs {
            let size = self.input_size(name);
            if (1..=LARGEST_INPUT).contains(&size) {
                tests.push((size, name, path));
            }
        }
        tests.sort_unstable();
        let mut smallest = None;
        for (size, name, path) in tests.into_iter().filter(|(_, name, _)| judge.runs_for(name) > 0) {
            if size > SMALL_INPUT && smallest.is_some() {
                break;
            }
            let bytes = fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
            let test = ValidTest { name: name.into(), input: Monologue::of_file(&bytes) };
            if test.input.lines().count() >= ENOUGH_LINES {
                return Ok(Some(test));
            }
            if !test.input.is_silent() {
                smallest.get_or_insert(test);
            }
        }
        Ok(smallest)
    }

    fn numbers_in_tests(&self) -> UsualNumbers {
        let mut usual = UsualNumbers::default();
        for path in self.inputs.values() {
            usual.note(&read_head(path, HEAD_BYTES).unwrap_or_default());
        }
        usual
    }

    /// Completes a finding with the damaged input, which is saved.
    fn with_input(&self, found: Weakness, test: &ValidTest, change: &Change, file: &str) -> Weakness {
        let bytes = change.applied_to(&test.input).bytes();
        let mut evidence = Evidence::default();
        evidence.input = shortened(&printable(&bytes), INPUT_BYTES);
        Weakness {
            case: Some(test.name.clone()),
            evidence: Some(Box::new(evidence)),
            saved: self.kept(self.store(file).save_input("damaged", &bytes)).as_deref().map(shown),
            ..found
        }
    }
}

fn rule_on(
    judge: &dyn InputJudge,
    test: &str,
    input: &Monologue,
    time_ms: u64,
    worker: &mut Worker,
) -> Result<InputRuling> {
    let file =
        tempfile::Builder::new().prefix("orak-test-").tempfile().context("cannot make a test's file")?;
    fs::write(file.path(), input.bytes())?;
    judge.hear(file.path(), test, time_ms, worker)
}

fn findings<'c>(
    test: &ValidTest,
    changes: &'c [Change],
    rulings: &[InputRuling],
) -> Vec<(Weakness, &'c Change)> {
    let warning = |kind, verb: &str, change: &'c Change| {
        let message = format!("input validation {verb} a test that {}", change.damage(&test.input));
        (Weakness::warning(kind, message), change)
    };
    let heard = || changes.iter().zip(rulings);
    let mut by_doubt: BTreeMap<Doubt, &Change> = BTreeMap::new();
    for (change, _) in heard().filter(|(_, ruling)| ruling.objection.is_none()) {
        if let Some(doubt) = change.doubt {
            by_doubt.entry(doubt).or_insert(change);
        }
    }
    let accepted = by_doubt.into_iter().map(|(doubt, change)| match doubt {
        Doubt::Silence => warning(WeaknessKind::AcceptsSilence, "accepts", change),
        _ => warning(WeaknessKind::AcceptsChange, "accepts", change),
    });
    let hang = heard().find(|(_, ruling)| ruling.has_timed_out);
    accepted.chain(hang.map(|(change, _)| warning(WeaknessKind::Hang, "hangs on", change))).collect()
}
