//! Recipes from an `orak.toml` that orak merely found, and that may have come with the submissions.
//!
//! A recipe's own commands run in the sandbox. Three things reach outside it, and such a file has
//! no say in them: finding a tool, which runs it and opens its installation; making a JVM's archive;
//! and starting a debugger.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::recipe::{Languages, Recipe};
use super::variant::BuildKind;

/// What the package format promises to `build` and `run` scripts.
pub(super) const SCRIPT_TOOLS: [&str; 3] = ["cc", "c++", "python3"];

impl Languages {
    /// These recipes, which were read from the files in `own`, with those of `untrusted` laid over
    /// them. Its `[tools]` are left out.
    pub fn with_untrusted(self, own: &[PathBuf], untrusted: &Path) -> Result<Self> {
        let mut all = Self::load(&[own, &[untrusted.into()]].concat())?;
        all.tools.clone_from(&self.tools);
        all.without_untrusted = Some(self.into());
        Ok(all)
    }

    /// The recipes that are ours or the user's.
    pub(super) fn trusted(&self) -> &Self {
        self.without_untrusted.as_deref().unwrap_or(self)
    }

    /// Whether no untrusted file has changed this language, so that its commands may run unconfined.
    pub fn trusts_recipe(&self, name: &str) -> bool {
        self.all().find(|recipe| recipe.name == name)
            == self.trusted().all().find(|recipe| recipe.name == name)
    }

    /// Whether orak may run this program outside the sandbox, and let programs read its installation.
    pub(super) fn trusts_tool(&self, name: &str) -> bool {
        let Some(trusted) = &self.without_untrusted else { return true };
        SCRIPT_TOOLS.contains(&name)
            || trusted.tools.contains_key(name)
            || trusted.all().any(|recipe| needs_for_any_build(recipe, name))
    }
}

fn needs_for_any_build(recipe: &Recipe, tool: &str) -> bool {
    let kinds = [BuildKind::Plain, BuildKind::Sanitized, BuildKind::Debug];
    kinds.into_iter().any(|kind| recipe.for_kind(kind).tools().contains(&tool))
}
