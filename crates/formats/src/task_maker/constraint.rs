//! A `CONSTRAINT` line of `cases.gen`, such as `1 <= $N <= $M`, which generators' arguments must keep.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use orak_model::text::snippet;

type Relation = fn(&i64, &i64) -> bool;

/// The longer signs come first, so that `<=` is not read as `<`.
const RELATIONS: [(&str, Relation); 5] =
    [("<=", i64::le), (">=", i64::ge), ("<", i64::lt), (">", i64::gt), ("=", i64::eq)];

pub(super) struct Constraint {
    text: String,
    /// Numbers, and variables with their `$`. A relation stands between each two.
    operands: Vec<String>,
    relations: Vec<Relation>,
}

impl Constraint {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut constraint = Self { text: snippet(text, 100), operands: Vec::new(), relations: Vec::new() };
        let mut rest = text;
        loop {
            let end = rest.find(['<', '>', '=']).unwrap_or(rest.len());
            let operand = rest[..end].trim();
            if !operand.starts_with('$') && operand.parse::<i64>().is_err() {
                bail!("`{}` is neither a whole number nor a $variable", snippet(operand, 40));
            }
            constraint.operands.push(operand.into());
            rest = &rest[end..];
            let Some((sign, relation)) = RELATIONS.iter().find(|(sign, _)| rest.starts_with(sign)) else {
                break;
            };
            constraint.relations.push(*relation);
            rest = &rest[sign.len()..];
        }
        ensure!(!constraint.relations.is_empty(), "the constraint compares nothing");
        Ok(constraint)
    }

    /// As in task-maker, the check stops at the first variable whose value is not a whole number.
    pub(super) fn check(&self, variables: &HashMap<String, String>) -> Result<()> {
        let value_of = |operand: &String| match operand.strip_prefix('$') {
            Some(name) => variables.get(name)?.parse().ok(),
            None => operand.parse().ok(),
        };
        let values: Vec<i64> = self.operands.iter().map_while(value_of).collect();
        let holds =
            values.windows(2).zip(&self.relations).all(|(pair, relation)| relation(&pair[0], &pair[1]));
        ensure!(holds, "this test breaks the constraint `{}`", self.text);
        Ok(())
    }
}
