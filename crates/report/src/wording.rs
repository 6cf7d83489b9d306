//! The sentences that describe a result, shared so that every format says the same.

use orak_judge::{Change, Comparison, GameView, Outcome, Report, Side, Verdict, counted, snippet};

const LAST_EXCHANGES: usize = 8;

/// Each line of a game with its marker, and a remark on it.
pub(crate) fn dialogue(game: &GameView) -> Vec<(String, String)> {
    let mut lines = vec![(format!("< {}", game.n), format!("{} baskets", game.n))];
    for (index, step) in game.steps.iter().enumerate() {
        let mut remark = match (step.egg, step.word.as_str()) {
            (Some(1), "late") => "Jooyoung puts egg 1 into basket 1".into(),
            (Some(egg), _) if game.unsafe_egg == Some(egg) => format!("egg {egg}, unsafe"),
            (Some(egg), _) => format!("egg {egg}"),
            (None, _) => String::new(),
        };
        if game.losing_step == Some(index) {
            let verdict = game.winning_move.as_ref().map_or("this breaks a rule".into(), |better| {
                format!("this lost; `{better}` would have won")
            });
            remark = format!("{remark}  <-- {verdict}").trim_start().into();
        }
        lines.push((format!("{} {}", step.side.marker(), step.word), remark));
    }
    lines
}

/// Lines with their remarks in a column.
pub(crate) fn aligned(lines: &[(String, String)]) -> impl Iterator<Item = String> {
    lines.iter().map(|(said, remark)| format!("{said:<9} {remark}").trim_end().into())
}

/// The end of the failing dialogue.
pub(crate) fn last_exchanges(outcome: &Outcome) -> Vec<String> {
    let Some(game) = outcome.game.as_ref().and_then(|game| game.view()) else {
        return outcome.last_lines.clone();
    };
    let lines = dialogue(&game);
    let skipped = lines.len().saturating_sub(LAST_EXCHANGES);
    (skipped > 1)
        .then(|| "...".into())
        .into_iter()
        .chain(aligned(&lines[if skipped > 1 { skipped } else { 0 }..]))
        .collect()
}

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

/// All that there is to say, in paragraphs of plain text.
pub(crate) fn paragraphs(outcome: &Outcome) -> Vec<String> {
    let message = outcome.mismatch.iter().chain([&outcome.message]).cloned().collect::<Vec<_>>().join("\n");
    let mut paragraphs = vec![message];
    let exchanges = last_exchanges(outcome);
    if !exchanges.is_empty() && outcome.verdict != Verdict::Ac {
        let key = format!(
            "last exchanges ({} judge, {} contestant):",
            Side::Judge.marker(),
            Side::Contestant.marker()
        );
        paragraphs.push(exchanges.iter().fold(key, |text, line| format!("{text}\n  {line}")));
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
    if let Some(commands) = &outcome.commands {
        let all = [
            ("repeat:", Some(&commands.repeat)),
            ("show:  ", commands.show.as_ref()),
            ("replay:", commands.replay.as_ref()),
        ];
        paragraphs.push(
            all.iter()
                .filter_map(|(label, command)| Some(format!("{label} {}", (*command)?)))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    paragraphs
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

/// A line for each change since the baseline.
pub(crate) fn changes(comparison: &Comparison) -> Vec<String> {
    let Comparison { broke, new_failures, fixed, slower, still_failing, gone } = comparison;
    let lists = [
        ("broke", broke),
        ("new and failing", new_failures),
        ("fixed", fixed),
        ("slower", slower),
        ("still failing", still_failing),
        ("gone", gone),
    ];
    let line = |label, Change { problem, submission, before, after }: &Change| {
        format!(
            "{label}: {submission} on {problem} ({})",
            [before, after].into_iter().flatten().cloned().collect::<Vec<_>>().join(" -> ")
        )
    };
    let lines: Vec<String> = lists
        .into_iter()
        .flat_map(|(label, list)| list.iter().map(move |change| line(label, change)))
        .collect();
    if lines.is_empty() { vec!["nothing changed".into()] } else { lines }
}
