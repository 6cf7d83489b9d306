//! The sentences that describe a result, shared so that every format says the same.

use std::collections::HashSet;

use orak_judge::{Change, Outcome, Report, Verdict, counted, snippet};

use crate::excerpt;

/// Where it failed, such as "case n40/low, shrunk to n = 6".
pub(crate) fn failed_case(outcome: &Outcome) -> Option<String> {
    let case = &outcome.first_failure()?.name;
    Some(match outcome.counterexample.as_ref().filter(|example| example.shrunk).map(|example| example.n) {
        Some(Some(n)) => format!("case {case}, shrunk to n = {n}"),
        Some(None) => format!("case {case}, shrunk"),
        None => format!("case {case}"),
    })
}

/// The reason in a line.
pub(crate) fn reason(outcome: &Outcome) -> String {
    let close = if outcome.close_to_limit { " (close to the time limit)" } else { "" };
    let reason = format!("{}{close}{}", outcome.headline(), effort(outcome));
    match &outcome.mismatch {
        Some(mismatch) => format!("{mismatch}; {reason}"),
        None => reason,
    }
}

/// For an accepted run, the most exchanges and what the judge said, by which people check a query budget.
fn effort(outcome: &Outcome) -> String {
    let Some(case) = outcome.busiest_case().filter(|_| outcome.verdict == Verdict::Ac) else {
        return String::new();
    };
    let (mut text, mut place) = (String::new(), format!(" on case {}", case.name));
    if let Some(exchanges) = case.exchanges {
        text = format!("; at most {} (case {})", counted(exchanges as usize, "exchange"), case.name);
        place.clear();
    }
    if let Some(said) = &case.judge_message {
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let last_lines = lines[lines.len().saturating_sub(3)..].join(" / ");
        text += &format!("; the judge said{place}: {}", snippet(last_lines, 160));
    }
    text
}

/// The whole message, after how the result differs from what was expected.
pub(crate) fn message(outcome: &Outcome) -> String {
    outcome.mismatch.iter().chain([&outcome.message]).cloned().collect::<Vec<_>>().join("\n")
}

/// All that there is to say, in paragraphs of plain text.
pub(crate) fn paragraphs(outcome: &Outcome) -> Vec<String> {
    let mut paragraphs = vec![message(outcome)];
    if outcome.verdict != Verdict::Ac {
        paragraphs.extend(excerpt::paragraph(&excerpt::dialogue_of(outcome)));
    }
    let others: Vec<_> = outcome.cases.iter().filter(|case| case.verdict != Verdict::Ac).skip(1).collect();
    if !others.is_empty() {
        let listed = others.iter().take(5).map(|case| {
            format!("\n  {} {}: {}", case.verdict, case.name, case.message.lines().next().unwrap_or(""))
        });
        paragraphs.push(format!(
            "{} failed too:{}",
            counted(others.len(), "other case"),
            listed.collect::<String>()
        ));
    }
    paragraphs.extend(commands(outcome));
    paragraphs
}

/// The commands that show a failure again, a line each.
pub(crate) fn commands(outcome: &Outcome) -> Option<String> {
    let commands = outcome.commands.as_ref()?;
    let mut lines = vec![format!("repeat: {}", commands.repeat)];
    lines.extend(commands.show.as_ref().map(|command| format!("show:   {command}")));
    lines.extend(commands.replay.as_ref().map(|command| format!("replay: {command}")));
    Some(lines.join("\n"))
}

/// The CPU time of the slowest case, or a dash if nothing was measured.
pub(crate) fn time(outcome: &Outcome) -> String {
    if outcome.memory_kib == 0 { "-".into() } else { format!("{:.0} ms", outcome.cpu_ms) }
}

/// The most memory that any case used, or a dash if nothing was measured.
pub(crate) fn memory(outcome: &Outcome) -> String {
    if outcome.memory_kib == 0 {
        "-".into()
    } else {
        format!("{:.1} MiB", f64::from(outcome.memory_kib) / 1024.0)
    }
}

/// The closing sentence.
pub(crate) fn summary(report: &Report) -> String {
    let errors = report.results.iter().filter(|outcome| outcome.verdict == Verdict::Je).count();
    let passed = report.results.iter().filter(|outcome| report.passes(outcome)).count();
    let [good, bad] =
        if report.command == "check" { ["as expected", "not as expected"] } else { ["accepted", "rejected"] };
    let failed = report.results.len() - passed - errors;
    let differing = report
        .results
        .iter()
        .filter(|outcome| outcome.mismatch.is_some() && report.command == "replay")
        .count();
    let undecided = report.results.iter().filter(|outcome| outcome.is_undecided()).count();
    let passed = passed.saturating_sub(undecided);
    let parts = [
        (passed > 0 || failed == 0).then(|| format!("{passed} {good}")),
        (failed > 0).then(|| format!("{failed} {bad}")),
        (undecided > 0).then(|| format!("{undecided} undecided")),
        (errors > 0).then(|| counted(errors, "judge error")),
        (differing > 0).then(|| format!("{differing} differing from the record")),
        (!report.skipped.is_empty()).then(|| format!("{} skipped", report.skipped.len())),
        (report.passed_over > 0)
            .then(|| format!("{} passed over", counted(report.passed_over, "other file"))),
    ];
    let scope = match report.shard {
        _ if report.interrupted => ". Interrupted: this run is not complete".into(),
        Some(shard) => format!(". Only shard {shard}: this run is not complete until its reports are merged"),
        None if !report.complete => ". Only some cases were asked for: this run is not complete".into(),
        None => String::new(),
    };
    format!("{}{scope}.", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// What people must know about the run itself.
pub(crate) fn notices(report: &Report) -> Vec<String> {
    let off = report
        .sandbox
        .as_ref()
        .is_some_and(|sandbox| !sandbox.enabled)
        .then(|| "note: the sandbox was off".into());
    let warnings = report.warnings.iter().map(|warning| format!("warning: {warning}"));
    warnings.chain(report.errors.iter().map(|error| format!("error: {error}"))).chain(off).collect()
}

/// All that a report says besides its results: notices, changes since the baseline, and what was skipped.
pub(crate) fn notes(report: &Report) -> Vec<String> {
    let skipped =
        report.skipped.iter().map(|skipped| format!("skipped {}: {}", skipped.submission, skipped.reason));
    notices(report).into_iter().chain(changes(report)).chain(skipped).collect()
}

/// A line for each change since the baseline, and none if there is no baseline.
pub(crate) fn changes(report: &Report) -> Vec<String> {
    let (Some(comparison), details) = (&report.baseline, &report.baseline_details) else { return Vec::new() };
    if details.is_first_run {
        let known = counted(comparison.still_failing.len(), "failure");
        return vec![format!("there is no baseline yet, so this run's {known} will count as known")];
    }
    let key = |change: &Change| (change.problem.clone(), change.submission.clone());
    let differently: HashSet<_> = details.failing_differently.iter().map(key).collect();
    let mut as_before = comparison.still_failing.clone();
    as_before.retain(|change| !differently.contains(&key(change)));
    let lists = [
        ("broke", &comparison.broke),
        ("new and failing", &comparison.new_failures),
        ("fails in a new way", &details.failing_differently),
        ("fixed", &comparison.fixed),
        ("slower", &comparison.slower),
        ("still failing", &as_before),
        ("gone", &comparison.gone),
    ];
    let mut lines = Vec::new();
    for (label, list) in lists {
        for Change { problem, submission, before, after } in list {
            let states: Vec<&str> = [before, after].into_iter().flatten().map(String::as_str).collect();
            lines.push(format!("{label}: {submission} on {problem} ({})", states.join(" -> ")));
        }
    }
    if lines.is_empty() { vec!["nothing changed".into()] } else { lines }
}
