//! The `constants` of `problem.yaml`, spelled as BAPCtools puts them into programs and commands.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::Constants;
use crate::yaml::Yaml;

/// Each `name` and `name.variant`, with its text.
pub(super) fn read(map: &Yaml) -> Result<Constants> {
    let mut values = HashMap::new();
    for (name, value) in map.entries()? {
        ensure!(name.text()?.len() <= 255, name.error("a constant's name is too long"));
        let name = name.text()?;
        let mut main = value;
        if value.is_map() {
            main =
                value.get("value")?.ok_or_else(|| value.error("a constant with variants needs a `value`"))?;
            for (variant, text) in value.entries()? {
                values.insert(format!("{name}.{}", variant.text()?), text.text()?.into());
            }
        }
        let text = python_spelling(main).unwrap_or(main.text()?.into());
        values.insert(format!("{name}.value"), text.clone());
        values.insert(name.into(), text);
    }
    Ok(Constants(values))
}

/// How Python prints a scalar that YAML 1.2 reads as a number or a truth value. `None` for a string.
pub(super) fn python_spelling(value: &Yaml) -> Option<String> {
    let text = value.unquoted_text()?;
    match text {
        "true" | "True" | "TRUE" => return Some("True".into()),
        "false" | "False" | "FALSE" => return Some("False".into()),
        _ => {}
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let magnitude = integer(&digits).or_else(|| float(&digits))?;
    let is_negative = text.starts_with('-') && magnitude != "0";
    Some(if is_negative { format!("-{magnitude}") } else { magnitude })
}

fn integer(digits: &str) -> Option<String> {
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(rest) = digits.strip_prefix(prefix) {
            return Some(u128::from_str_radix(rest, radix).ok()?.to_string());
        }
    }
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // It may have any length, so it is not parsed.
    let significant = digits.trim_start_matches('0');
    Some(if significant.is_empty() { "0" } else { significant }.into())
}

fn float(digits: &str) -> Option<String> {
    let shortest = format!("{:?}", digits.parse::<f64>().ok()?);
    // Python writes the same digits, but gives an exponent a sign and two places.
    match shortest.split_once('e') {
        Some((mantissa, exponent)) => Some(format!("{mantissa}e{:+03}", exponent.parse::<i32>().ok()?)),
        None => Some(shortest),
    }
}
