//! `orak doctor`: what this machine has.

use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

use super::Judge;
use crate::files::shown;
use crate::limits::{Limits, MIB};
use crate::problem::Builtin;
use crate::program::Recipe;
use crate::results::Sandbox;
use crate::text::snippet;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub sandbox: Sandbox,
    /// The host's hard limit, if it has one.
    pub stack_limit_mib: Option<u64>,
    /// `None` if builds cannot be kept between runs.
    pub cache: Option<String>,
    pub languages: Vec<Toolchain>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Toolchain {
    pub name: String,
    /// With its allowance, on 28697.
    pub limits: Limits,
    pub found: bool,
    /// Its version and path, or what to install.
    pub detail: String,
}

impl Judge {
    pub fn doctor(&self) -> Result<Diagnosis> {
        let sandbox = self.stations.at_one(|station| {
            Ok(Sandbox::new(!self.options.no_sandbox, station.contestant()?.protections()))
        })?;
        let recipes: Vec<(&Recipe, OnceLock<Toolchain>)> =
            self.workshop.languages.all().map(|recipe| (recipe, OnceLock::new())).collect();
        self.stations.each(recipes.len(), |index, _| {
            let (recipe, slot) = &recipes[index];
            let tools = self.workshop.toolchain(recipe);
            let detail = match tools.as_deref() {
                Ok([tool, ..]) => {
                    let version = tool
                        .version()
                        .lines()
                        .find(|line| line.contains(|letter: char| letter.is_ascii_digit()));
                    format!("{} ({})", snippet(version.unwrap_or("unknown version"), 70), shown(&tool.path))
                }
                Ok([]) => "needs no tool".into(),
                Err(missing) => missing.to_string(),
            };
            slot.get_or_init(|| Toolchain {
                name: recipe.name.clone(),
                limits: recipe.allow(Builtin::Eggs.limits()),
                found: tools.is_ok(),
                detail,
            });
        })?;
        Ok(Diagnosis {
            sandbox,
            stack_limit_mib: orak_sandbox::hard_stack_limit().map(|bytes| bytes / MIB),
            cache: self.workshop.cache()?.lasting_root().map(shown),
            languages: recipes.into_iter().filter_map(|(_, slot)| slot.into_inner()).collect(),
        })
    }
}
