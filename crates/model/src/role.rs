//! What a program is run as.

use super::MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Starts with an empty scratch folder.
    Contestant,
    Compiler,
    /// An interactor, a validator or a checker. It finds its scratch folder as we prepared it.
    Validator,
}

impl Role {
    /// How many bytes its scratch folder may hold.
    pub const fn scratch_limit(self) -> u64 {
        match self {
            Self::Contestant => 64 * MIB,
            Self::Compiler | Self::Validator => 512 * MIB,
        }
    }
}
