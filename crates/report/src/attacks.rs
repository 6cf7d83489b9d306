//! The sentences about a problem's own programs and the strength of its tests, for every format.

use orak_model::Verdict;
use orak_model::results::{Attack, CaseResult, Outcome, Report, Survivor, TestStrength, Weakness};
use orak_model::text::counted;

use crate::excerpt;

/// One generator with a slip can make thousands of equal tests.
const MOST_LISTED: usize = 5;

/// As a heading calls it.
pub(crate) fn severity(found: &Weakness) -> &'static str {
    if found.is_fault { "fault" } else { "warning" }
}

/// The problem, and the case if there is one.
pub(crate) fn place(attack: &Attack, found: &Weakness) -> String {
    match &found.case {
        Some(case) => format!("{}, case {case}", attack.problem),
        None => attack.problem.clone(),
    }
}

/// The file and the first line, for a list.
pub(crate) fn brief(attack: &Attack, found: &Weakness) -> String {
    format!("{} in {}: {}", severity(found), attack.file, found.headline())
}

/// How to see it again.
pub(crate) fn pointer(found: &Weakness) -> Option<String> {
    let replay = found.replay.as_ref().map(|command| format!("replay: {command}"));
    replay.or(found.saved.as_ref().map(|path| format!("saved:  {path}")))
}

/// All that there is to say, in paragraphs of plain text.
pub(crate) fn paragraphs(found: &Weakness) -> Vec<String> {
    let mut paragraphs = vec![found.message.clone()];
    if let Some(evidence) = &found.evidence {
        paragraphs.extend(excerpt::input_of(evidence));
        paragraphs.extend(excerpt::paragraph(&evidence.dialogue()));
    }
    paragraphs.extend(pointer(found));
    paragraphs
}

/// The lines about one package's tests.
pub(crate) fn strength(report: &Report, strength: &TestStrength) -> Vec<String> {
    let mut lines: Vec<String> = nearness(report, &strength.problem).into_iter().collect();
    if let Some(room) = &strength.question_room {
        let verdict = match room.spare {
            0 => "and is rejected if it repeats a question".into(),
            spare => format!("and may ask {}", counted(spare, "more question")),
        };
        let sent = counted(room.exchanges, "line");
        lines.push(format!("{} sends {sent} on {}, {verdict}", room.submission, room.case));
    }
    let equal = strength.equal_tests.iter().map(|names| format!("equal tests: {}", abridged(names)));
    lines.extend(equal.clone().take(MOST_LISTED));
    if equal.len() > MOST_LISTED {
        lines.push(format!("{} of equal tests", counted(equal.len() - MOST_LISTED, "more set")));
    }
    lines.extend(
        strength.caught_once.iter().map(|own| format!("only {} catches {}", own.case, own.submission)),
    );
    lines.extend(strength.survivors.iter().map(search_result));
    lines
}

fn abridged(names: &[String]) -> String {
    let listed = names[..names.len().min(MOST_LISTED)].join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

fn search_result(Survivor { submission, verdict, message, input, commands }: &Survivor) -> String {
    let mut text = match verdict {
        Verdict::Ac => format!("no generated test beats {submission}: {message}"),
        Verdict::Je | Verdict::Ce => format!("the search against {submission} failed: {message}"),
        _ => format!("a generated test beats {submission} with {verdict}: {message}"),
    };
    text.extend(input.iter().map(|path| format!("\n  saved:  {path}")));
    text.extend(commands.iter().map(|commands| format!("\n  repeat: {}", commands.repeat)));
    text
}

/// How near the right solutions come to the limits.
fn nearness(report: &Report, problem: &str) -> Option<String> {
    let peak = |share: fn(&Outcome, &CaseResult) -> Option<f64>| {
        let cases =
            report.right_solutions_of(problem).flat_map(|own| own.cases.iter().map(move |case| (own, case)));
        let shares = cases.filter_map(|(outcome, case)| Some((share(outcome, case)?, outcome, case)));
        let (share, outcome, case) = shares.max_by(|one, other| one.0.total_cmp(&other.0))?;
        Some((format!("{:.0}%", (100.0 * share).ceil()), format!("{} on {}", outcome.submission, case.name)))
    };
    let (time, slowest) = peak(|own, case| Some(f64::from(case.cpu_ms) / own.limits?.time_ms as f64))?;
    let (memory, _) =
        peak(|own, case| Some(1024.0 * f64::from(case.memory_kib) / own.limits?.memory_bytes() as f64))?;
    Some(format!("right solutions use up to {memory} of the memory and {time} of the time ({slowest})"))
}
