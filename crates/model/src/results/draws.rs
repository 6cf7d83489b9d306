//! What a report keeps of a script's own variables.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a script drew for one variable, or at one place that has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedDraw {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// As people read it. Several draws make a list, and a long one is cut.
    pub value: String,
    /// The variable is worked out from this value, and does not hold it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub derived: bool,
}

impl fmt::Display for NamedDraw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(out, "{name}{}", if self.derived { '~' } else { '=' })?;
        }
        out.write_str(&self.value)
    }
}

impl NamedDraw {
    /// As in `t=1 n=2 p=[2, 1]`.
    pub fn listed(draws: &[Self]) -> String {
        draws.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The count that came nearest to the limit that a short judge asserts for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearLimit {
    pub name: String,
    pub used: f64,
    /// Above zero.
    pub limit: f64,
}
