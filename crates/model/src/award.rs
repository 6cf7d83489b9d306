//! What a judge gives for one case, besides its verdict.

/// A score as the judge put it. What it comes to depends on what the test is worth.
#[derive(Clone, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A part of what the test is worth, from 0 to 1.
    Fraction(f64),
    /// What is wrong with the score that it gave, as a clause such as "it gave two scores".
    Invalid(String),
}

/// Its numbers come from [`Award::number`], so none is NaN.
impl Eq for Award {}

impl Award {
    /// Reads a score as judges write it: one finite number, with any white space around it.
    pub fn number(text: &str) -> Option<f64> {
        text.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}
