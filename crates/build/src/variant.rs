//! Other ways to build a language: with its run-time checks, or for a debugger.

use std::collections::BTreeMap;

use orak_model::Limits;
use serde::Deserialize;

use super::recipe::{Allowance, Recipe};

/// What a build is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildKind {
    #[default]
    Plain,
    Sanitized,
    Debug,
}

/// Changes to a recipe. They apply to the user's own flags too.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variant {
    /// Words for the build command, which go just before the sources.
    add: Vec<String>,
    /// Words to take out of the build command.
    drop: Vec<String>,
    needs: Vec<String>,
    env: BTreeMap<String, String>,
    /// Replaces the command that starts it.
    run: Vec<String>,
    time: Allowance,
    memory: Allowance,
}

impl Variant {
    /// Its words that may stand for lists.
    pub(super) fn commands(&mut self) -> [&mut Vec<String>; 2] {
        [&mut self.add, &mut self.run]
    }
}

impl Recipe {
    fn variant(&self, kind: BuildKind) -> Option<&Variant> {
        match kind {
            BuildKind::Plain => None,
            BuildKind::Sanitized => self.sanitize.as_ref(),
            BuildKind::Debug => self.debug.as_ref(),
        }
    }

    /// Whether the recipe says how to make this special kind of build.
    pub fn offers(&self, kind: BuildKind) -> bool {
        self.variant(kind).is_some()
    }

    /// The recipe for this kind of build, or the same one if it has no such variant.
    pub(super) fn for_kind(&self, kind: BuildKind) -> Self {
        let Some(variant) = self.variant(kind) else { return self.clone() };
        let mut recipe = self.without(&variant.drop);
        if !recipe.build.is_empty() {
            let sources = recipe.build.iter().position(|word| word == "{sources}" || word == "{main}");
            let place = sources.unwrap_or(recipe.build.len());
            recipe.build.splice(place..place, variant.add.iter().cloned());
        }
        if !variant.run.is_empty() {
            recipe.run.clone_from(&variant.run);
        }
        recipe.needs.extend(variant.needs.iter().cloned());
        recipe.env.extend(variant.env.clone());
        recipe.kind = kind;
        recipe
    }

    /// Adds a macro, which is defined in the way that its `ONLINE_JUDGE` is.
    pub(super) fn define(&mut self, name: &str) {
        if let Some(place) = self.build.iter().position(|word| word.ends_with("ONLINE_JUDGE")) {
            let flag = self.build[place].strip_suffix("ONLINE_JUDGE").unwrap_or_default();
            self.build.insert(place, format!("{flag}{name}"));
        }
    }

    /// The limits with room for what this kind of build adds.
    pub fn allow_for_kind(&self, limits: Limits) -> Limits {
        self.variant(self.kind)
            .map_or(limits, |variant| Allowance::apply(variant.time, variant.memory, limits))
    }
}
