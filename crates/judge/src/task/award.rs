//! How validators give scores: in a file of the feedback folder, or in testlib's last words.

use super::feedback::FeedbackFolder;
use super::validator::Validator;
use super::{PointsUnit, Protocol};
use crate::model::{Award, Opinion, ProcessEnd, Ruling};
use crate::scoring::Worth;
use crate::text::snippet;

/// The exit code of testlib's `quitp`.
const POINTS_CODE: i32 = 7;
/// Built for some judges, testlib adds this to the exit code of `_pc(n)`.
const PARTIAL_BASE_CODE: i32 = 50;

impl Validator {
    /// The ruling of a validator that has ended, with any score that it gave for a test of this worth.
    pub(super) fn scored_ruling(
        &self,
        opinion: &Opinion,
        end: &ProcessEnd,
        folder: &FeedbackFolder,
        worth: Worth,
    ) -> Ruling {
        let said = folder.all_said(end);
        let award = match (opinion, self.protocol()) {
            (Opinion::Fault(_), _) | (_, Protocol::CodeJam) => None,
            (_, Protocol::Testlib) => match (testlib_award(end), self.points_unit()) {
                (Some(Award::Points(percent)), PointsUnit::Percent) => Some(Award::Fraction(percent / 100.0)),
                (award, _) => award,
            },
            (_, Protocol::Kattis) => award_in(folder),
        };
        // 2025-09 forbids this, and its tests have these kinds of worth. Older validators often write a 0.
        let is_strict = matches!(worth, Worth::PassFail | Worth::UpTo(_)) || worth == Worth::UNBOUNDED;
        if *opinion == Opinion::Rejects && award.is_some() && is_strict && self.protocol() == Protocol::Kattis
        {
            return self.ruling(&Opinion::Fault("it rejected, and yet gave a score".into()), &said);
        }
        Ruling { award, ..self.ruling(opinion, &said) }
    }
}

fn award_in(folder: &FeedbackFolder) -> Option<Award> {
    let read = |name: &str, kind: fn(f64) -> Award| {
        let text = folder.has(name).then(|| folder.message(name))?;
        let invalid =
            || Award::Invalid(format!("its {name} holds `{}`, not a number", snippet(text.trim(), 40)));
        Some(Award::number(&text).map_or_else(invalid, kind))
    };
    match (read("score.txt", Award::Points), read("score_multiplier.txt", Award::Fraction)) {
        (Some(_), Some(_)) => Some(Award::Invalid("it wrote both score.txt and score_multiplier.txt".into())),
        (points, fraction) => points.or(fraction),
    }
}

/// What `quitp` or `quitf(_pc(n))` gave. The exit code of the second is `n`, so only the words tell it from others.
fn testlib_award(end: &ProcessEnd) -> Option<Award> {
    let code = end.exit_code?;
    let after = |start: &str| end.stderr.lines().find_map(|line| line.trim_start().strip_prefix(start));
    if let Some(rest) = after("partially correct") {
        let stated =
            rest.trim_start().strip_prefix('(').and_then(|rest| rest.split(')').next()?.parse().ok());
        let percent = stated.unwrap_or(code);
        if [0, PARTIAL_BASE_CODE].iter().any(|base| Some(code) == percent.checked_add(*base)) {
            return Some(Award::Fraction(f64::from(percent) / 100.0));
        }
    }
    if code != POINTS_CODE {
        return None;
    }
    let points = after("points ").and_then(|rest| Award::number(rest.split_whitespace().next()?));
    Some(
        points.map_or(Award::Invalid("it exited with code 7, and printed no `points`".into()), Award::Points),
    )
}

/// The opinion of a testlib program that gave a score. No points are a rejection.
pub(super) fn testlib_opinion(end: &ProcessEnd) -> Option<Opinion> {
    Some(match testlib_award(end)? {
        Award::Invalid(fault) => Opinion::Fault(fault),
        Award::Points(score) | Award::Fraction(score) if score > 0.0 => Opinion::Accepts,
        Award::Points(_) | Award::Fraction(_) => Opinion::Rejects,
    })
}
