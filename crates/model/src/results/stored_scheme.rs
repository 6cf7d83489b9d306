//! A [`Scheme`] in a shard's report. Later releases must read this form, while the scheme is free to change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::scoring::{
    Aggregate, GroupScoring, GroupVerdict, Objective, OnReject, Scheme, ScoredGroup, ScoredPart,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredScheme {
    objective: Objective,
    root: StoredGroup,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    scoring: StoredScoring,
    parts: Vec<StoredPart>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredPart {
    Cases(Vec<Arc<str>>),
    Group(StoredGroup),
}

/// A new field needs a default that scores as before.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredScoring {
    aggregate: Aggregate,
    weight: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decimals: Option<u8>,
    verdict: GroupVerdict,
    accept_if_any: bool,
    on_reject: OnReject,
    requires: Vec<String>,
    counts: bool,
    min_score: Option<f64>,
    max_score: Option<f64>,
}

impl From<&Scheme> for StoredScheme {
    fn from(scheme: &Scheme) -> Self {
        Self { objective: scheme.objective, root: scheme.root.clone().into() }
    }
}

impl From<StoredScheme> for Scheme {
    fn from(stored: StoredScheme) -> Self {
        Self { objective: stored.objective, root: stored.root.into() }
    }
}

impl From<ScoredGroup> for StoredGroup {
    fn from(ScoredGroup { name, scoring, parts }: ScoredGroup) -> Self {
        let store = |part| match part {
            ScoredPart::Cases(names) => StoredPart::Cases(names),
            ScoredPart::Group(group) => StoredPart::Group(group.into()),
        };
        let scoring = StoredScoring {
            aggregate: scoring.aggregate,
            weight: scoring.weight,
            decimals: scoring.decimals,
            verdict: scoring.verdict,
            accept_if_any: scoring.accept_if_any,
            on_reject: scoring.on_reject,
            requires: scoring.requires,
            counts: scoring.counts,
            min_score: scoring.min_score,
            max_score: scoring.max_score,
        };
        Self { name, scoring, parts: parts.into_iter().map(store).collect() }
    }
}

impl From<StoredGroup> for ScoredGroup {
    fn from(StoredGroup { name, scoring, parts }: StoredGroup) -> Self {
        let restore = |part| match part {
            StoredPart::Cases(names) => ScoredPart::Cases(names),
            StoredPart::Group(group) => ScoredPart::Group(group.into()),
        };
        let scoring = GroupScoring {
            aggregate: scoring.aggregate,
            weight: scoring.weight,
            decimals: scoring.decimals,
            verdict: scoring.verdict,
            accept_if_any: scoring.accept_if_any,
            on_reject: scoring.on_reject,
            requires: scoring.requires,
            counts: scoring.counts,
            min_score: scoring.min_score,
            max_score: scoring.max_score,
        };
        Self { name, scoring, parts: parts.into_iter().map(restore).collect() }
    }
}
