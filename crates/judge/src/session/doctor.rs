//! `orak doctor`: what this machine has.

use std::sync::OnceLock;

use anyhow::Result;
use orak_build::{BuildError, Recipe};
use orak_exec::Worker;
use orak_files::shown;
use orak_model::results::{Diagnosis, Toolchain};
use orak_model::text::snippet;
use orak_model::{Limits, MIB};

use super::Session;

impl Session {
    /// Each language's allowance is shown on `example_limits`.
    pub fn doctor(&self, example_limits: Limits) -> Result<Diagnosis> {
        let sandbox = self.facilities.workers.at_one(Worker::sandbox_status)?;
        let recipes: Vec<(&Recipe, OnceLock<Toolchain>)> =
            self.facilities.builder.languages.all().map(|recipe| (recipe, OnceLock::new())).collect();
        self.facilities.workers.each(recipes.len(), |index, worker| {
            let (recipe, slot) = &recipes[index];
            let tried = self.try_language(recipe, worker);
            slot.get_or_init(|| Toolchain {
                name: recipe.name.clone(),
                limits: recipe.allow(example_limits),
                found: tried.is_ok(),
                detail: tried.unwrap_or_else(|error| {
                    let reason = format!("{:#}", error.into_anyhow());
                    snippet(reason.lines().next().unwrap_or_default(), 400)
                }),
            });
        })?;
        Ok(Diagnosis {
            sandbox,
            stack_limit_mib: orak_sandbox::hard_stack_limit().map(|bytes| bytes / MIB),
            cache: self.facilities.builder.cache()?.lasting_root().map(shown),
            languages: recipes.into_iter().filter_map(|(_, slot)| slot.into_inner()).collect(),
        })
    }

    /// Builds and runs an empty program, and gives the compiler's version and path.
    fn try_language(&self, recipe: &Recipe, worker: &mut Worker) -> Result<String, BuildError> {
        let builder = &self.facilities.builder;
        let tools = builder.toolchain(recipe)?;
        builder.try_toolchain(recipe, worker.contestant()?)?;
        let Some(tool) = tools.first() else { return Ok("needs no tool".into()) };
        let version =
            tool.version().lines().find(|line| line.contains(|letter: char| letter.is_ascii_digit()));
        Ok(format!("{} ({})", snippet(version.unwrap_or("unknown version"), 70), shown(&tool.path)))
    }
}
