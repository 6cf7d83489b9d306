//! Recipes from an `orak.toml` that may have come with the submissions.
//!
//! A recipe's own commands run in the sandbox. What reaches outside it is the way in which tools are
//! found: orak runs them to ask for their version and their files, and lets programs read those.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::recipe::Languages;

impl Languages {
    /// These recipes, which were read from the files in `own`, with those of `untrusted` laid over
    /// them. Its `[tools]` are left out, and a program that only it names is a stranger's.
    pub(crate) fn with_untrusted(self, own: &[PathBuf], untrusted: &Path) -> Result<Self> {
        let mut all = Self::load(&[own, &[untrusted.into()]].concat())?;
        let named = self.all().flat_map(|recipe| recipe.tools()).map(String::from);
        all.trusted_tools = Some(named.chain(self.tools.keys().cloned()).collect());
        all.tools = self.tools;
        Ok(all)
    }

    /// Whether all recipes are ours or the user's, and so may be run outside the sandbox.
    pub(crate) fn are_trusted(&self) -> bool {
        self.trusted_tools.is_none()
    }

    /// Whether orak may run this program outside the sandbox, to find out about it.
    pub(super) fn trusts_tool(&self, name: &str) -> bool {
        self.trusted_tools.as_ref().is_none_or(|trusted| trusted.contains(name))
    }
}
