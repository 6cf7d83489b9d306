//! What a session tells its caller about a failure, to get the commands that show it again.

use std::path::Path;

use super::{Contestant, Problem};

pub struct Failure<'a> {
    pub problem: &'a dyn Problem,
    /// Under `--problems`, the problem's entry in that folder.
    pub problem_place: Option<&'a Path>,
    pub contestant: &'a Contestant,
    /// The language that the problem states for the contestant, unless the user has named one.
    pub language: Option<&'a str>,
    pub case: FailedCase<'a>,
}

/// How to find the case again.
pub enum FailedCase<'a> {
    Saved(&'a Path),
    /// By its name, among the cases that the user selected.
    Named(&'a str),
    /// By [`super::Case::selecting_flags`].
    Selected(Vec<String>),
    /// Only by playing the same cases again.
    Unnamed,
}
