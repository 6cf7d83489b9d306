//! Adds advice to a failure that depends on the contestant's language or on the sandbox. It changes no verdict.

use orak_build::{Reader, Recipe, allow_read_hint, worth_allowing};
use orak_exec::Worker;
use orak_model::{Ruling, Verdict};

use super::file_hint::file_hint;
use super::judging::Judging;
use super::play::SubmissionRun;
use super::submission::Purpose;
use crate::problem::{Attempt, Case, Contestant, Facilities, Played};

/// Names what to allow, if `complaint` is about a file that the program was kept from.
fn hint_if_kept_out(facilities: &Facilities, complaint: &str, reader: Reader<'_>) -> Option<String> {
    // An unconfined command reads what it likes. A source is still built apart from its neighbours.
    let is_confined = facilities.sandbox().is_some_and(|sandbox| sandbox.confined);
    let path = worth_allowing(&facilities.builder, complaint, reader)?;
    let is_kept_out = is_confined || (matches!(reader, Reader::Source(..)) && path.is_dir());
    is_kept_out.then(|| allow_read_hint(&path))
}

pub(super) fn with_build_hint(judging: &Judging<'_>, complaint: String) -> String {
    let Some(path) = judging.submission.source() else { return complaint };
    let languages = &judging.facilities.builder.languages;
    let named = judging.language().and_then(|name| languages.named(name).ok());
    let hint = if complaint.contains("Missing parentheses in call to 'print'") {
        Some("hint: if it is written in Python 2, use --lang python2".into())
    } else {
        hint_if_kept_out(
            judging.facilities,
            &complaint,
            Reader::Source(path, named.or_else(|| languages.by_extension(path))),
        )
    };
    hint.map_or(complaint.clone(), |hint| format!("{complaint}\n{hint}"))
}

impl SubmissionRun<'_> {
    pub(super) fn add_hints(&self, played: &mut Played) {
        let end = &played.transcript.last_pass().end;
        let language = self.program.language.as_ref();
        let flush = || {
            language.and_then(|language| language.flush.as_deref()).unwrap_or("flush stdout after each line")
        };
        let reader = match &self.submission.contestant {
            Contestant::File(path) => Reader::Source(path, language),
            Contestant::Command(_) | Contestant::Reference => Reader::Command(&self.program),
        };
        let was_denied =
            ["Permission denied", "Read-only file system"].iter().any(|sign| end.stderr.contains(sign));
        let hint = match played.ruling.verdict {
            Verdict::Ile if end.unflushed.is_some() => Some(format!("hint: {}", flush())),
            Verdict::Ile if end.was_reading && played.ruling.kind != Ruling::NO_NEWLINE => {
                Some(format!("hint: if you had printed a move, it never arrived; {}", flush()))
            }
            Verdict::Re if self.submission.problem.terms().forbids_writing && was_denied => {
                let rule = "hint: without `allow_file_writing: true` in problem.yaml, it may not write files";
                Some(hint_if_kept_out(self.facilities, &end.stderr, reader).unwrap_or(rule.into()))
            }
            // If we stopped it, how much of its stderr there is depends on timing.
            Verdict::Re | Verdict::Wa if end.stopped.is_none() => {
                hint_if_kept_out(self.facilities, &end.stderr, reader)
            }
            _ => None,
        };
        if end.crash().is_some()
            && let Some(finding) = self.program.finding(&end.stderr)
        {
            let ruling = &mut played.ruling;
            let headline = format!("a run-time check failed: {}", finding.headline);
            if ruling.verdict == Verdict::Re {
                ruling.reason = headline;
                ruling.notes = finding.source_line.into_iter().chain([end.quoted_stderr()]).collect();
            } else {
                ruling.notes.push(headline);
                ruling.notes.extend(finding.source_line);
            }
        } else {
            played.ruling.help.extend(hint);
        }
        if let Some(path) = self.submission.source() {
            let hint = file_hint(self.submission.problem.terms(), played, path);
            played.ruling.help.extend(hint);
        }
    }

    /// What is said once for a submission, about the case that decides its verdict.
    pub(super) fn final_help(&self, case: &dyn Case, verdict: Verdict, worker: &mut Worker) -> Vec<String> {
        let mut help = Vec::from_iter(case.advice(verdict).map(String::from));
        if let Some(language) = &self.program.language
            && verdict == Verdict::Tle
        {
            let advice = language.slow.as_ref().map(|advice| format!("hint: {advice}"));
            help.extend(self.try_faster_language(language, case, worker).or(advice));
        }
        help.extend(self.program.note.clone());
        help
    }

    /// A `.py` file does not say which Python it was written for, so the case is played again under
    /// the faster one. `None` if someone has named the language, or the other one is not installed.
    fn try_faster_language(&self, language: &Recipe, case: &dyn Case, worker: &mut Worker) -> Option<String> {
        let submission = self.submission;
        let judging = Judging { facilities: self.facilities, submission };
        if judging.language().is_some() || submission.purpose == Purpose::Timing {
            return None;
        }
        let name = language.faster.as_deref()?;
        let source = judging.read_source(submission.source()?, Some(name)).ok()?;
        let build_limits = submission.problem.terms().build_limits;
        let mut program =
            self.facilities.builder.build(&source, build_limits, worker.contestant().ok()?).ok()?;
        program.invocation.ignores_crash_reports = self.program.invocation.ignores_crash_reports;
        let limits = judging.limits(&program);
        let played =
            case.play(&mut Attempt { program: &program, limits, ..self.quiet_attempt(worker) }).ok()?;
        let title = &program.language.as_ref()?.title;
        let seconds = played.transcript.cpu_ms() / 1000.0;
        Some(match played.ruling.verdict {
            Verdict::Ac => format!("under {title} (--lang {name}) this case is AC, in {seconds:.2} s"),
            Verdict::Tle => format!("under {title} (--lang {name}) this case is TLE too"),
            verdict => format!("under {title} (--lang {name}) this case is {verdict}"),
        })
    }
}
