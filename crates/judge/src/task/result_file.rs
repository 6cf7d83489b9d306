//! The file in which some of Google's judges give their verdict: a `status` and a `status_message`.

use super::feedback::FeedbackFolder;
use crate::model::Opinion;

/// Its name in the feedback folder.
pub(super) const RESULT_FILE: &str = "result.txt";

fn field(folder: &FeedbackFolder, name: &str) -> Option<String> {
    let text = folder.message(RESULT_FILE);
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(value).replace("\\'", "'").replace("\\\"", "\""))
}

pub(super) fn message(folder: &FeedbackFolder) -> Option<String> {
    field(folder, "status_message")
}

pub(super) fn opinion(folder: &FeedbackFolder) -> Opinion {
    let owns_up = message(folder).is_some_and(|message| message.starts_with("JUDGE_ERROR"));
    match field(folder, "status").as_deref() {
        None => Opinion::Fault("it wrote no status to its result file".into()),
        Some("VALID") => Opinion::Accepts,
        Some("INVALID") if !owns_up => Opinion::Rejects,
        Some(_) => Opinion::Fault("it reported a failure of its own".into()),
    }
}
