//! How an [`Outcome`] comes about: once, from what a submission was asked to do and what was found.

use std::sync::Arc;

use super::{
    CaseResult, Commands, Counterexample, Evidence, Expectation, Explored, GameRecord, Outcome, Rule,
};
use crate::scoring::{Scheme, Standing};
use crate::text::counted;
use crate::{Limits, Verdict};

/// For a game of a short judge.
const FULL_MARKS: f64 = 100.0;

/// All that is known of a submission before any case is played.
#[derive(Clone, Default)]
pub struct Assignment {
    pub problem: String,
    pub submission: String,
    pub expected: Option<String>,
    pub rules: Vec<Rule>,
    pub language: Option<String>,
    pub compiler_warnings: Vec<String>,
    pub limits: Option<Limits>,
    /// Over all shards.
    pub planned_cases: usize,
    pub keep_going: bool,
    /// The user asked for only some of the problem's cases.
    pub is_narrowed: bool,
    /// It plays one shard of the planned cases.
    pub is_shard: bool,
    /// Its score is that of its worst game, if the games have scores.
    pub scores_worst_game: bool,
}

impl Assignment {
    pub fn new(problem: &str, submission: &str, expectation: Option<Expectation>) -> Self {
        Self {
            problem: problem.into(),
            submission: submission.into(),
            expected: expectation.as_ref().map(|expectation| expectation.expected.to_string()),
            rules: expectation.map(|expectation| expectation.rules).unwrap_or_default(),
            ..Self::default()
        }
    }
}

/// What came of judging it.
#[derive(Default)]
pub struct Findings {
    /// In suite order.
    pub cases: Vec<CaseResult>,
    /// Without one, a failing case speaks for itself.
    pub explanation: Option<Explanation>,
    /// For a problem with scores.
    pub standing: Option<(Arc<Scheme>, Standing)>,
    pub exploration: Option<ExploredGames>,
}

/// What the user is told about the deciding case, or about why no case was played.
pub struct Explanation {
    pub verdict: Verdict,
    pub message: String,
    pub cause: Option<String>,
    pub counterexample: Option<Counterexample>,
    pub game: Option<GameRecord>,
    pub evidence: Option<Box<Evidence>>,
    pub commands: Option<Commands>,
}

/// The games of `explore`, which are too many to list as cases.
pub struct ExploredGames {
    pub rows: Vec<Explored>,
    pub is_complete: bool,
    /// What may be claimed, if none was lost.
    pub summary: String,
    pub peaks: Peaks,
}

/// The most that any case used, and the least that any scored.
#[derive(Clone, Copy, Default)]
pub struct Peaks {
    cpu_ms: f32,
    memory_kib: u32,
    lowest_score: Option<f64>,
}

impl Peaks {
    pub fn with(self, case: &CaseResult) -> Self {
        Self {
            cpu_ms: self.cpu_ms.max(case.cpu_ms),
            memory_kib: self.memory_kib.max(case.memory_kib),
            lowest_score: self.lowest_score.into_iter().chain(case.score).reduce(f64::min),
        }
    }
}

impl Explanation {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            cause: None,
            counterexample: None,
            game: None,
            evidence: None,
            commands: None,
        }
    }
}

impl Findings {
    /// For a verdict that no case is behind, such as CE.
    pub fn unplayed(verdict: Verdict, message: String) -> Self {
        Self { explanation: Some(Explanation::new(verdict, message)), ..Self::default() }
    }

    /// Why the submission is not accepted, if it is not.
    fn take_failure(&mut self) -> Option<Explanation> {
        let explained = self.explanation.take_if(|explanation| explanation.verdict != Verdict::Ac);
        let failures = self.cases.iter().filter(|case| case.verdict != Verdict::Ac);
        let worst = failures.min_by_key(|case| case.rank());
        let failure =
            explained.or(worst.map(|case| Explanation::new(case.verdict, case.message.to_string())));
        let is_judge_error = failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Je);
        match self.standing.as_mut().and_then(|(_, standing)| standing.fault.take()) {
            Some(fault) if !is_judge_error => Some(Explanation::new(Verdict::Je, fault)),
            _ => failure,
        }
    }

    /// Whether no case that was left out could have changed the result.
    fn is_complete(&self, assignment: &Assignment, failure: Option<&Explanation>) -> bool {
        if let Some(exploration) = &self.exploration {
            return exploration.is_complete;
        }
        let has_all_that_count = match &self.standing {
            Some((_, standing)) => standing.total.is_some(),
            None => failure.is_some() && self.cases.iter().zip(0..).all(|(case, index)| case.index == index),
        };
        let is_settled = has_all_that_count && !assignment.keep_going && !self.cases.is_empty();
        let did_not_build = failure.is_some_and(|failure| failure.verdict == Verdict::Ce);
        !assignment.is_narrowed
            && (self.cases.len() == assignment.planned_cases || is_settled || did_not_build)
    }

    /// For a submission that failed no case.
    fn take_acceptance(&mut self, planned_cases: usize, is_complete: bool) -> Explanation {
        let played = self.cases.len();
        let mut message = match &self.exploration {
            Some(exploration) => exploration.summary.clone(),
            None if is_complete => format!("passed {}", counted(played, "case")),
            None if played == planned_cases => format!("passed the {} asked for", counted(played, "case")),
            None => format!("passed {played} of {}; the rest were not run", counted(planned_cases, "case")),
        };
        for case in self.cases.iter().filter(|case| !case.message.is_empty()) {
            message += &format!("\n{}: {}", case.name, case.message);
        }
        match self.explanation.take() {
            Some(shown_game) => Explanation { message, ..shown_game },
            None => Explanation::new(Verdict::Ac, message),
        }
    }
}

impl Outcome {
    pub fn new(assignment: Assignment, mut findings: Findings) -> Self {
        let failure = findings.take_failure();
        let complete = findings.is_complete(&assignment, failure.as_ref());
        let told = failure.unwrap_or_else(|| findings.take_acceptance(assignment.planned_cases, complete));
        let unlisted = findings.exploration.as_ref().map(|games| games.peaks).unwrap_or_default();
        let peaks = findings.cases.iter().fold(unlisted, Peaks::with);
        let (scheme, standing) = findings.standing.unzip();
        let mut standing = standing.unwrap_or_default();
        if assignment.scores_worst_game
            && let Some(lowest) = peaks.lowest_score
        {
            standing.max_score = Some(FULL_MARKS);
            if complete && told.verdict != Verdict::Je {
                standing.total = Some((told.verdict, if told.verdict == Verdict::Ac { lowest } else { 0.0 }));
            }
        }
        let mut outcome = Self {
            problem: assignment.problem,
            submission: assignment.submission,
            verdict: told.verdict,
            message: told.message,
            cause: told.cause,
            complete,
            score: standing.total.map(|(_, score)| score),
            max_score: standing.max_score,
            mean_score: standing.mean_score,
            lower_is_better: scheme.as_ref().is_some_and(|scheme| scheme.objective.is_lowest()),
            groups: standing.groups,
            graded_verdict: standing.total.map(|(verdict, _)| verdict),
            scheme: if assignment.is_shard {
                scheme.map(|scheme| Box::new(scheme.as_ref().into()))
            } else {
                None
            },
            expected: assignment.expected,
            rules: assignment.rules,
            mismatch: None,
            language: assignment.language,
            compiler_warnings: assignment.compiler_warnings,
            limits: assignment.limits,
            cpu_ms: peaks.cpu_ms,
            memory_kib: peaks.memory_kib,
            close_to_limit: !matches!(told.verdict, Verdict::Tle | Verdict::Mle)
                && assignment.limits.is_some_and(|limits| limits.is_close(peaks.cpu_ms.into())),
            planned_cases: assignment.planned_cases,
            keep_going: assignment.keep_going,
            counterexample: told.counterexample,
            game: told.game,
            evidence: told.evidence,
            commands: told.commands,
            exploration: findings.exploration.map(|games| games.rows).unwrap_or_default(),
            cases: findings.cases,
        };
        outcome.mismatch = outcome.find_mismatch();
        outcome
    }

    /// What a shard's result passes on to that of the whole run.
    pub(super) fn into_parts(self, is_narrowed: bool) -> (Assignment, Explanation) {
        let Self {
            problem, submission, expected, rules, language, limits, planned_cases, keep_going, ..
        } = self;
        let Self { verdict, message, cause, counterexample, game, evidence, commands, .. } = self;
        let assignment = Assignment {
            problem,
            submission,
            expected,
            rules,
            language,
            compiler_warnings: self.compiler_warnings,
            limits,
            planned_cases,
            keep_going,
            is_narrowed,
            is_shard: false,
            scores_worst_game: false,
        };
        (assignment, Explanation { verdict, message, cause, counterexample, game, evidence, commands })
    }
}
