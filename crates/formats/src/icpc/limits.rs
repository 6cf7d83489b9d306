//! The `limits` of `problem.yaml`, with the format's defaults.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use orak_files::Root;
use orak_model::text::snippet;
use orak_model::{Limits, millis};

use super::config::Version;
use super::domjudge;
use crate::yaml::Yaml;
use crate::{
    Convention, DIALOGUE_LIMIT_MIB, TaskKind, Terms, TimeDerivation, TimeLimit, TimeMargins, ValidatorSource,
};

/// The last two are BAPCtools'.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "time_limit", "time_resolution", "time_multiplier", "time_multipliers", "time_safety_margin", "memory", "output",
    "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory", "validation_output",
    "validation_passes", "generator_time", "visualizer_time",
];
const MULTIPLIER_KEYS: &[&str] = &["ac_to_time_limit", "time_limit_to_tle"];
const LARGEST_LIMIT: f64 = 1e7;

pub(super) fn valid_limit(value: f64) -> bool {
    value > 0.0 && value <= LARGEST_LIMIT
}

/// Each limit that the package states, by its key.
#[derive(Debug)]
pub(super) struct StatedLimits {
    values: HashMap<String, f64>,
    version: Version,
}

impl StatedLimits {
    pub(super) fn read(root: &Root, map: Option<&Yaml>, version: Version) -> Result<Self> {
        let mut limits = Self { values: HashMap::new(), version };
        if let Some(map) = map {
            limits.take(map, KEYS)?;
        }
        if limits.get("time_limit").is_none()
            && let Some(seconds) = domjudge::time_limit(root)?
        {
            limits.values.insert("time_limit".into(), seconds);
        }
        Ok(limits)
    }

    fn take(&mut self, map: &Yaml, keys: &[&str]) -> Result<()> {
        if let Some(key) = map.unknown_keys(keys)?.first() {
            let name = snippet(key.text()?, 60);
            return Err(key.error(format!("unknown field `{name}`, expected one of {}", keys.join(", "))));
        }
        for &key in keys {
            let Some(value) = map.get(key)? else { continue };
            if key == "time_multipliers" {
                self.take(value, MULTIPLIER_KEYS)?;
            } else if valid_limit(value.number()?) {
                self.values.insert(key.into(), value.number()?);
            } else {
                return Err(value.error(format!("a limit must be above 0 and at most {LARGEST_LIMIT}")));
            }
        }
        Ok(())
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.values.get(key).copied()
    }

    fn whole(&self, key: &str) -> Option<u64> {
        self.get(key).map(|value| value.ceil() as u64)
    }

    /// The terms that follow from the limits alone.
    pub(super) fn terms(&self, root: &Root, kind: TaskKind) -> Terms {
        let usual_output_mib = if kind == TaskKind::Interactive { DIALOGUE_LIMIT_MIB } else { 8 };
        let limits = Limits {
            time_ms: 0,
            memory_mib: self.whole("memory").unwrap_or(2048),
            output_mib: self.whole("output").unwrap_or(usual_output_mib),
        };
        Terms {
            time: self.time_limit(root),
            margins: Some(self.margins()),
            is_output_limit_stated: self.get("output").is_some(),
            has_allowances: false,
            generator_time_ms: self.get("generator_time").map(millis),
            code_limit_kib: self.whole("code"),
            build_limits: Some(Limits {
                time_ms: 1000 * self.whole("compilation_time").unwrap_or(60),
                memory_mib: self.whole("compilation_memory").unwrap_or(0),
                output_mib: 0,
            }),
            ..Terms::plain(limits)
        }
    }

    fn margins(&self) -> TimeMargins {
        let (fast, slow) = if self.version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        TimeMargins {
            fast: self.get("ac_to_time_limit").or(self.get("time_multiplier")).unwrap_or(fast),
            slow: self.get("time_limit_to_tle").or(self.get("time_safety_margin")).unwrap_or(slow),
        }
    }

    fn time_limit(&self, root: &Root) -> TimeLimit {
        match self.get("time_limit") {
            Some(seconds) => TimeLimit::Stated { ms: millis(seconds) },
            None => TimeLimit::Derived(TimeDerivation {
                multiplier: self.margins().fast,
                step_ms: self.get("time_resolution").map_or(1000, millis),
                root: root.to_path_buf(),
            }),
        }
    }

    pub(super) fn validator_at(&self, path: PathBuf) -> ValidatorSource {
        ValidatorSource {
            sees_submission: self.version == Version::Current,
            time: Some(Duration::from_secs_f64(self.get("validation_time").unwrap_or(60.0))),
            memory_mib: self.whole("validation_memory"),
            ..ValidatorSource::new(path, Convention::Kattis)
        }
    }

    /// For a multi-pass problem.
    pub(super) fn most_passes(&self) -> usize {
        self.whole("validation_passes").unwrap_or(2) as usize
    }
}
