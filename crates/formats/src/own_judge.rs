//! What the user says about an interactor or a checker that comes with no package.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use orak_files::shown;
use regex_lite::{Regex, RegexBuilder};

use crate::{Convention, TesterCall, Trial, ValidatorSource};

/// `-f` is tried first, since a tester that takes it may also run without it, on a built-in test.
pub(super) const TESTERS: [Convention; 3] = [
    Convention::Tester { call: Some(TesterCall::FileFlag), gives_score: false },
    Convention::Tester { call: Some(TesterCall::FileFirst), gives_score: false },
    Convention::Tester { call: Some(TesterCall::Stdin), gives_score: false },
];

/// How to read the verdict of a judge that comes with no package.
#[derive(Clone, Debug, Default)]
pub struct VerdictFlags {
    /// `None` has it found out from the judge's behaviour.
    pub convention: Option<Convention>,
    /// A regular expression that the judge's own output must match, for exit code 0 to accept.
    pub accept_if: Option<String>,
    /// Believes the judge even if it rejects no control.
    pub no_controls: bool,
}

impl VerdictFlags {
    pub(super) fn pattern(&self) -> Result<Option<Regex>> {
        let pattern = self.accept_if.as_deref().map(|text| RegexBuilder::new(text).multi_line(true).build());
        pattern.transpose().context("--accept-if is not a regular expression")
    }

    /// The judge at `path`, which follows one of `candidates`, or else `fallback`.
    pub(super) fn judge_at(
        &self,
        path: &Path,
        mut candidates: Vec<Convention>,
        fallback: Option<Convention>,
    ) -> Result<ValidatorSource> {
        path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        ensure!(
            !path.join("Cargo.toml").exists(),
            "{} is a Cargo project, which orak does not build: run `cargo build --release` there, and name \
             the binary, such as target/release/tester",
            shown(path)
        );
        let accept_if = self.pattern()?;
        if accept_if.is_some() {
            candidates.retain(|&candidate| candidate != Convention::Kattis);
        }
        let first = *candidates
            .first()
            .context("--accept-if is about exit code 0, which a kattis judge never gives")?;
        let trial = Trial { candidates, fallback, has_controls: !self.no_controls };
        Ok(ValidatorSource { accept_if, trial: Some(trial), ..ValidatorSource::new(path.into(), first) })
    }
}
