//! What the shards of one run must have in common, beyond their command line.

use serde::{Deserialize, Serialize};

/// Hashes of what a shard's verdicts rest on. Only a shard's report has them, as they take time to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardBasis {
    /// The tests, and the programs and rules that judge them.
    pub tests: String,
    pub recipes: String,
}
