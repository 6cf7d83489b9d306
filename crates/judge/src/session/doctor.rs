//! `orak doctor`: what this machine has.

use anyhow::Result;
use orak_build::{BuildError, Recipe, try_toolchain};
use orak_exec::Worker;
use orak_files::shown;
use orak_model::results::{Diagnosis, Toolchain};
use orak_model::text::snippet;
use orak_model::{Limits, MIB};

use crate::problem::Facilities;

/// Each language's allowance is shown on `example_limits`.
pub fn doctor(facilities: &Facilities, example_limits: Limits) -> Result<Diagnosis> {
    let sandbox = facilities.workers.at_one(Worker::sandbox_status)?;
    let recipes: Vec<&Recipe> = facilities.builder.languages.all().collect();
    let languages = facilities.workers.map(&recipes, |recipe, worker| {
        let tried = try_language(facilities, recipe, worker);
        Toolchain {
            name: recipe.name.clone(),
            limits: recipe.allow(example_limits),
            found: tried.is_ok(),
            detail: tried.unwrap_or_else(|error| {
                let reason = format!("{:#}", error.into_anyhow());
                snippet(reason.lines().next().unwrap_or_default(), 400)
            }),
        }
    })?;
    Ok(Diagnosis {
        sandbox,
        stack_limit_mib: orak_sandbox::hard_stack_limit().map(|bytes| bytes / MIB),
        cache: facilities.builder.cache()?.lasting_root().map(shown),
        languages,
    })
}

/// Builds and runs an empty program, and gives the compiler's version and path.
fn try_language(facilities: &Facilities, recipe: &Recipe, worker: &mut Worker) -> Result<String, BuildError> {
    let builder = &facilities.builder;
    let tools = builder.toolchain(recipe)?;
    try_toolchain(builder, recipe, worker.contestant()?)?;
    let Some(tool) = tools.first() else { return Ok("needs no tool".into()) };
    let version = tool.version().lines().find(|line| line.contains(|letter: char| letter.is_ascii_digit()));
    Ok(format!("{} ({})", snippet(version.unwrap_or("unknown version"), 70), shown(&tool.path)))
}
