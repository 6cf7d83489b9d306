//! What `orak doctor` found.

use serde::Serialize;

use super::SandboxStatus;
use crate::Limits;

/// What this machine has.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// The protections that it allows.
    pub sandbox: SandboxStatus,
    /// The host's hard limit, if it has one.
    pub stack_limit_mib: Option<u64>,
    /// `None` if builds cannot be kept between runs.
    pub cache: Option<String>,
    /// One for each recipe.
    pub languages: Vec<Toolchain>,
}

/// Whether a language can be judged here.
#[derive(Clone, Debug, Serialize)]
pub struct Toolchain {
    /// As `--lang` names it.
    pub name: String,
    /// With its allowance, on 28697.
    pub limits: Limits,
    /// Whether its tools are installed, and build and run a program in the sandbox.
    pub found: bool,
    /// Its version and path, or what is wrong.
    pub detail: String,
}
