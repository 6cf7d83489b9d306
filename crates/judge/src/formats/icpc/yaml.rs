//! YAML as packages write it.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::files::{read_text, shown};
use crate::problem::Constants;
use crate::text::snippet;

/// Reads a YAML file. An empty one is all defaults.
pub(super) fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_yaml_with(path, &Constants::default())
}

/// Like [`read_yaml`], for a file that may use the package's constants.
pub(super) fn read_yaml_with<T: DeserializeOwned + Default>(path: &Path, constants: &Constants) -> Result<T> {
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str(&constants.apply(&read_text(path, 4)?));
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let cause = error
            .without_snippet()
            .to_string()
            .replace(", set DuplicateKeyPolicy in Options if acceptable", "");
        let cause = snippet(cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause), 300);
        anyhow!("{}: line {}: {cause}", shown(path), error.location().map_or(1, |place| place.line()))
    })
}

/// A list of words, which YAML lets people write as one string too.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct WordList(pub(super) Vec<String>);

impl TryFrom<Value> for WordList {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let words = match value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            // The legacy form that names a validator beside its flags.
            Value::Object(mut map) if map.contains_key("flags") => {
                return map.remove("flags").unwrap_or_default().try_into();
            }
            other => scalar(&other).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.map(Self).ok_or("expected a string or a list of strings")
    }
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
