//! A sample grader, which is one program with the solution and gives its verdict in words.

use orak_model::Opinion;
use orak_model::text::snippet;
use regex_lite::Regex;

use super::words::{Complaint, Quotes, complaint_in};
use super::{Basis, Finding};

/// What the words of a grader say. `None` if they reject nothing, and no pattern tells what accepts.
pub fn read_grader(printed: &str, accept_if: Option<&Regex>) -> Option<Finding> {
    let quotes = Quotes::of(&[]);
    let complaint = printed.lines().find(|line| complaint_in(line, &quotes) == Some(Complaint::Verdict));
    let praise = accept_if.and_then(|pattern| pattern.find(printed));
    Some(match (complaint, praise) {
        (Some(complaint), Some(_)) => {
            let fault = format!("--accept-if matches, and yet it said `{}`", snippet(complaint.trim(), 80));
            Finding::fault(fault, Basis::CleanExit, printed)
        }
        (Some(complaint), None) => Finding::rejection(complaint.trim()),
        (None, Some(_)) => Finding::new(Opinion::Accepts, Basis::CleanExit, printed),
        (None, None) if accept_if.is_some() => Finding::rejection("nothing matches --accept-if"),
        (None, None) => return None,
    })
}
