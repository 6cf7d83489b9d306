//! Whether a toolchain works, judged by its recipe's sample. One that does not must not hand out CE or RE.

use orak_model::{Limits, Role};
use orak_sandbox::Launcher;

use super::BuildError;
use super::compile::{Compiled, run_printing};
use super::job::BuildJob;
use crate::Builder;
use crate::recipe::Recipe;
use crate::source::Source;

/// Ample for a program that does nothing.
const SAMPLE_LIMITS: Limits = Limits { time_ms: 20_000, memory_mib: 512, output_mib: 1 };

/// What building the sample showed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Support {
    AllFlags,
    /// As `-static` does on a host with no static C library.
    OptionalFlagsFail,
}

/// Builds the recipe's sample and runs it.
pub fn try_toolchain(builder: &Builder, recipe: &Recipe, launcher: &mut Launcher) -> Result<(), BuildError> {
    let Some(sample) = &recipe.sample else { return builder.toolchain(recipe).map(drop) };
    let program = builder.build(&Source::of_bytes(recipe, "", sample.as_bytes()), None, launcher)?;
    let (end, _) = run_printing(launcher, &program.invocation, Role::Contestant, SAMPLE_LIMITS)?;
    match end.failure(SAMPLE_LIMITS) {
        Some(failure) => Err(broken(recipe, "run", &failure.message())),
        None => Ok(()),
    }
}

impl BuildJob<'_> {
    /// What an earlier build of the sample showed, without building it now.
    pub(super) fn known_support(&self) -> Option<Support> {
        let sample = self.sample()?;
        let lean = self.recipe.without(&self.recipe.optional);
        let is_built =
            |recipe| Some(self.builder.cache().ok()?.find(&self.for_sample(&sample, recipe).key()).is_some());
        if is_built(self.recipe)? {
            return Some(Support::AllFlags);
        }
        is_built(&lean)?.then_some(Support::OptionalFlagsFail)
    }

    /// Builds the sample, with and then without the optional flags. `Err` if the toolchain is broken.
    pub(super) fn find_support(&self, launcher: &mut Launcher) -> Result<Support, BuildError> {
        let Some(sample) = self.sample() else { return Ok(Support::AllFlags) };
        // An earlier build says nothing about the limits that the host has now.
        if let Some(known) = self.known_support()
            && orak_exec::host_limit_in_force().is_none()
        {
            return Ok(known);
        }
        let Some(complaint) = self.for_sample(&sample, self.recipe).complaint(launcher)? else {
            return Ok(Support::AllFlags);
        };
        let lean = self.recipe.without(&self.recipe.optional);
        if lean.build != self.recipe.build && self.for_sample(&sample, &lean).complaint(launcher)?.is_none() {
            return Ok(Support::OptionalFlagsFail);
        }
        Err(broken(self.recipe, "build", &complaint))
    }

    fn sample(&self) -> Option<Source<'_>> {
        Some(Source::of_bytes(self.recipe, "", self.recipe.sample.as_ref()?.as_bytes()))
    }

    fn for_sample<'a>(&'a self, sample: &'a Source<'a>, recipe: &'a Recipe) -> BuildJob<'a> {
        BuildJob { source: sample, recipe, ..*self }
    }

    /// The first complaint, if no standard builds it.
    fn complaint(&self, launcher: &mut Launcher) -> Result<Option<String>, BuildError> {
        match self.compile_with_any(&self.key(), launcher) {
            Ok(Compiled::Built(_)) => Ok(None),
            Ok(Compiled::Rejected { complaint, .. }) | Err(BuildError::Source(complaint)) => {
                Ok(Some(complaint))
            }
            Err(error) => Err(error),
        }
    }
}

fn broken(recipe: &Recipe, verb: &str, reason: &str) -> BuildError {
    let advice = match orak_exec::host_limit_in_force() {
        Some(limit) => format!("; {limit} may be the cause"),
        None if reason.to_lowercase().contains("permission denied")
            || reason.contains("shared libraries") =>
        {
            "; if it needs other files, name them with --allow-read".into()
        }
        None => String::new(),
    };
    BuildError::Toolchain(format!(
        "the {} toolchain cannot {verb} even an empty program{advice}: {reason}",
        recipe.title
    ))
}
