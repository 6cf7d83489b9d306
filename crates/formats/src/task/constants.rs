//! Named values that a problem puts into its own programs, as `{{name}}`.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use orak_model::MIB;

/// How much longer a text may get.
const MOST_GROWTH_MIB: u64 = 4;

/// Values by the name between the braces.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub HashMap<String, String>);

impl Constants {
    /// Replaces each `{{name}}` once, so a value is never expanded again. An unknown name stays as it is.
    pub fn expand(&self, text: &str) -> Result<String> {
        let mut expanded = String::with_capacity(text.len());
        let mut pieces = text.split("{{");
        expanded.extend(pieces.next());
        for piece in pieces {
            // In `{{{name}}}` the first brace belongs to the program.
            let inner = piece.strip_prefix('{').unwrap_or(piece);
            match inner.split_once("}}").and_then(|(name, rest)| Some((self.0.get(name)?, rest))) {
                Some((value, rest)) => expanded.extend([&piece[..piece.len() - inner.len()], value, rest]),
                None => expanded.extend(["{{", piece]),
            }
            ensure!(
                expanded.len() as u64 <= text.len() as u64 + MOST_GROWTH_MIB * MIB,
                "the constants add more than {MOST_GROWTH_MIB} MiB to it"
            );
        }
        Ok(expanded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_is_replaced_once() {
        let values = [("a", "{{b}}"), ("b", "7"), ("big", &*"x".repeat(1 << 20))];
        let constants = Constants(values.map(|(name, value)| (name.into(), value.into())).into());
        for (text, expected) in [
            ("{{a}} {{b}}{{b}}", "{{b}} 77"),
            ("int v[] = {{{b}}};", "int v[] = {7};"),
            ("int v[1][1] = {{{{b}}}};", "int v[1][1] = {{7}};"),
            ("{{c}} {{1, 2}} {{b", "{{c}} {{1, 2}} {{b"),
        ] {
            assert_eq!(constants.expand(text).unwrap(), expected);
        }
        assert!(constants.expand(&"{{big}}".repeat(100_000)).is_err());
    }
}
