//! Advice that depends on the contestant's language or on the sandbox, and never on the verdict's facts.

use super::Session;
use super::play::SubmissionRun;
use super::submission::Contestant;
use crate::model::Verdict;
use crate::problem::Played;

/// How runtimes report a file that they were not allowed to open.
const DENIALS: [&str; 5] =
    ["Permission denied", "permission denied", "PermissionError", "EACCES", "AccessDeniedException"];
/// How they report one that they could not look for. A source has no such files, but a command may.
const ABSENCES: [&str; 4] = [
    "No module named",
    "Cannot find module",
    "Could not find or load main class",
    "error while loading shared libraries",
];
const ALLOW_READ: &str = "the sandbox may have refused it a file; --allow-read PATH lets it read one";

impl Session {
    fn was_denied(&self, text: &str, is_command: bool) -> bool {
        let signs = DENIALS.iter().chain(ABSENCES.iter().filter(|_| is_command));
        self.facilities.sandbox().is_some_and(|sandbox| sandbox.confined)
            && signs.into_iter().any(|sign| text.contains(sign))
    }

    pub(super) fn with_build_hint(&self, message: String) -> String {
        if self.was_denied(&message, false) { format!("{message}\n{ALLOW_READ}") } else { message }
    }
}

impl SubmissionRun<'_> {
    pub(super) fn add_hints(&self, played: &mut Played) {
        let (end, language) = (&played.transcript.last_pass().end, self.program.language.as_ref());
        let flush = || {
            language.and_then(|language| language.flush.as_deref()).unwrap_or("flush stdout after each line")
        };
        let is_command = matches!(self.submission.contestant, Contestant::Command(_));
        let hint = match played.ruling.verdict {
            Verdict::Ile if end.unflushed.is_some() => Some(format!("hint: {}", flush())),
            Verdict::Ile if end.was_reading && played.ruling.kind != "no newline" => {
                Some(format!("hint: if you had printed a move, it never arrived; {}", flush()))
            }
            Verdict::Tle => language.and_then(|language| Some(format!("hint: {}", language.slow.as_ref()?))),
            // If we stopped it, how much of its stderr there is depends on timing.
            Verdict::Re | Verdict::Wa
                if end.stopped.is_none() && self.session.was_denied(&end.stderr, is_command) =>
            {
                Some(format!("hint: {ALLOW_READ}"))
            }
            _ => None,
        };
        if let Some(hint) = hint {
            played.ruling = played.ruling.clone().and(hint);
        }
    }
}
