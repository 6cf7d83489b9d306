//! The score of one case.

use super::{Mark, format_score};
use crate::{Award, Verdict};

/// How far a number that is printed with six decimals may be from the exact one.
const ROUNDING: f64 = 1e-6;

/// What a test can earn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// It has no score, whatever the judge gives.
    #[default]
    Ignored,
    /// It has no score of its own, and the judge must give none.
    PassFail,
    /// This much, unless the judge gives less. A failure scores 0.
    UpTo(f64),
    /// These scores, unless the judge gives points when it accepts.
    Usually { accepted: f64, rejected: f64 },
    /// The judge must give points, at least `least`, whenever it accepts.
    FromJudge { least: f64, rejected: f64 },
    /// Whatever the judge gives, if anything. A fraction is shown as a percentage.
    Unstated,
}

impl Worth {
    /// Any number of points from 0 up, which the judge must give.
    pub const UNBOUNDED: Self = Self::FromJudge { least: 0.0, rejected: 0.0 };

    /// The case's result. `Err` says what the judge did wrong, as a clause that starts with "it".
    pub fn mark(self, verdict: Verdict, award: Option<&Award>) -> Result<Mark, String> {
        let score = if verdict == Verdict::Ac { self.if_accepted(award)? } else { self.if_rejected(award) };
        let partial = verdict == Verdict::Ac
            && match (self, award) {
                (Self::UpTo(most), _) => score.is_some_and(|score| score < most),
                (Self::Unstated, Some(&Award::Fraction(fraction))) => fraction < 1.0,
                _ => false,
            };
        Ok(Mark { verdict, score, partial })
    }

    fn if_rejected(self, award: Option<&Award>) -> Option<f64> {
        match self {
            Self::Ignored | Self::PassFail => None,
            Self::UpTo(_) => Some(0.0),
            Self::Usually { rejected, .. } | Self::FromJudge { rejected, .. } => Some(rejected),
            Self::Unstated => award.map(|_| 0.0),
        }
    }

    fn if_accepted(self, award: Option<&Award>) -> Result<Option<f64>, String> {
        let score = match (self, award) {
            (Self::Ignored, _) | (Self::PassFail | Self::Unstated, None) => return Ok(None),
            (_, Some(Award::Invalid(fault))) => return Err(fault.clone()),
            (Self::PassFail, Some(_)) => return Err("it gave a score for a test in a pass-fail group".into()),
            (Self::FromJudge { .. }, None) => return Err("it accepted without giving a score".into()),
            (Self::FromJudge { .. } | Self::Usually { .. }, Some(Award::Fraction(_))) => {
                return Err("it gave a fraction of the score for a test that has no maximum".into());
            }
            (Self::Usually { accepted: score, .. } | Self::UpTo(score), None) => score,
            (Self::UpTo(most), Some(&Award::Fraction(fraction))) => most * within(fraction, 0.0, 1.0)?,
            (Self::UpTo(most), Some(&Award::Points(points))) => within(points, 0.0, most)?,
            (Self::FromJudge { least, .. }, Some(&Award::Points(points))) => within(points, least, f64::MAX)?,
            (Self::Unstated | Self::Usually { .. }, Some(&Award::Points(points))) => points,
            (Self::Unstated, Some(&Award::Fraction(fraction))) => (fraction * 1e8).round() / 1e6,
        };
        Ok(Some(score))
    }
}

fn within(value: f64, least: f64, most: f64) -> Result<f64, String> {
    if value < least {
        return Err(format!("it gave {}, and the least is {}", format_score(value), format_score(least)));
    }
    if value > most + ROUNDING {
        return Err(format!("it gave {}, and the most is {}", format_score(value), format_score(most)));
    }
    // No judge can print a share such as 100/3 exactly.
    let is_rounded_maximum =
        format!("{most:.6}").parse() != Ok(most) && most - value < ROUNDING.min(most / 1e4);
    Ok(if is_rounded_maximum { most } else { value.min(most) })
}
