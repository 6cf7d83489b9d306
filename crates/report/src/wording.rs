//! The sentences that describe a result, shared so that every format says the same.

use orak_model::Verdict;
use orak_model::results::{CommandKind, Counterexample, Losses, NamedDraw, Outcome, Report};
use orak_model::scoring::format_score;
use orak_model::text::{counted, snippet};

use crate::game_view::GameView;
use crate::tally::Tally;
use crate::{attacks, excerpt};

/// Where it failed, such as "case n40/low, shrunk to n = 6".
pub(crate) fn failed_case(outcome: &Outcome) -> Option<String> {
    let case = &outcome.first_failure()?.name;
    Some(match outcome.counterexample.as_ref().filter(|example| example.shrunk).map(size) {
        Some(Some(size)) => format!("case {case}, shrunk to {size}"),
        Some(None) => format!("case {case}, shrunk"),
        None => format!("case {case}"),
    })
}

/// The first few draws, as far as they are named and short, or else `n`.
fn size(example: &Counterexample) -> Option<String> {
    let is_brief =
        |draw: &&NamedDraw| draw.name.is_some() && draw.value.len() <= 20 && !draw.value.starts_with('[');
    match example.draws.iter().take(3).take_while(is_brief).count() {
        0 => example.n.map(|n| format!("n = {n}")),
        count => Some(NamedDraw::listed(&example.draws[..count])),
    }
}

/// The reason in a line.
pub(crate) fn reason(outcome: &Outcome) -> String {
    let close = if outcome.close_to_limit { " (close to the time limit)" } else { "" };
    let mean = match outcome.mean_score {
        Some(mean) if outcome.planned_cases > 1 => format!("; mean score {}", format_score(mean)),
        _ => String::new(),
    };
    let reason = format!("{}{}{close}{mean}{}", score(outcome), outcome.headline(), effort(outcome));
    match &outcome.mismatch {
        Some(mismatch) => format!("{mismatch}; {reason}"),
        None => reason,
    }
}

/// The start of the reason, in a problem with scores.
fn score(outcome: &Outcome) -> String {
    let Some(score) = outcome.score_text() else { return String::new() };
    let is_partial = outcome.is_partial() && outcome.score != Some(0.0);
    format!("{}score {score}; ", if is_partial { "partial " } else { "" })
}

/// For an accepted run, the most exchanges and what the judge said, by which people check a query budget.
fn effort(outcome: &Outcome) -> String {
    if outcome.verdict != Verdict::Ac {
        return String::new();
    }
    let Some(case) = outcome.busiest_case() else { return String::new() };
    let mut text = String::new();
    let mut place = format!(" on case {}", case.name);
    if let Some(exchanges) = case.exchanges {
        text = format!("; at most {} (case {})", counted(exchanges as usize, "exchange"), case.name);
        place.clear();
    }
    text += &nearness(outcome);
    if let Some(said) = &case.judge_message {
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let last_lines = lines[lines.len().saturating_sub(3)..].join(" / ");
        text += &format!("; the judge said{place}: {}", snippet(last_lines, 160));
    }
    text
}

fn nearness(outcome: &Outcome) -> String {
    let Some(case) = outcome.nearest_case() else { return String::new() };
    let Some(near) = &case.near_limit else { return String::new() };
    format!("; {} reached {} of {} (case {})", near.name, near.used, near.limit, case.name)
}

/// The whole message, after how the result differs from what was expected.
pub(crate) fn message(outcome: &Outcome) -> String {
    let mut lines: Vec<String> = outcome.mismatch.iter().chain([&outcome.message]).cloned().collect();
    if let Some(worst) = &outcome.counterexample
        && outcome.verdict == Verdict::Ac
        && !worst.draws.is_empty()
    {
        lines.push(format!("its lowest score is for these draws: {}", NamedDraw::listed(&worst.draws)));
    }
    let lines = lines.into_iter().chain(outcome.counterexample.iter().flat_map(odds));
    lines.chain(outcome.compiler_warnings.iter().cloned()).collect::<Vec<_>>().join("\n")
}

/// How much of a failure may be luck, a line for each finding.
fn odds(example: &Counterexample) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(Losses { lost, games }) = example.replays {
        lines.push(format!("it does not lose this game every time: played again, it lost {lost} of {games}"));
    }
    if let Some(Losses { lost, games }) = example.uniform {
        let games = counted(games as usize, "game");
        lines.push(format!("orak steered this game's draws; with uniform draws it lost {lost} of {games}"));
        if lost == 0 {
            lines.push("if the statement promises random tests, use --uniform or orak.fair".into());
        }
    }
    lines
}

/// All that there is to say, in paragraphs of plain text.
pub(crate) fn paragraphs(outcome: &Outcome) -> Vec<String> {
    let mut paragraphs = vec![message(outcome)];
    if outcome.verdict != Verdict::Ac {
        paragraphs.extend(excerpt::input_paragraph(outcome));
        let game = outcome.game.as_ref().and_then(GameView::of);
        let dialogue = excerpt::dialogue_of(game.as_ref(), outcome.evidence.as_deref());
        paragraphs.extend(excerpt::paragraph(&dialogue));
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

/// The verdict, with the score if there is one.
pub(crate) fn result(outcome: &Outcome) -> String {
    match outcome.score_text() {
        Some(score) => format!("{} {score}", outcome.verdict),
        None => outcome.verdict.to_string(),
    }
}

/// Whether it was as expected, in a word. Empty if nothing was expected.
pub(crate) fn as_expected(outcome: &Outcome) -> &'static str {
    match &outcome.expected {
        None => "",
        Some(_) if outcome.mismatch.is_some() => "no",
        Some(_) if outcome.is_undecided() => "undecided",
        Some(_) => "yes",
    }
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
    let mut counts = Tally::counts(report);
    if !counts.contains_key(&Tally::Failing) && !counts.contains_key(&Tally::Partial) {
        counts.entry(Tally::Passing).or_default();
    }
    let tallies = counts.into_iter().map(|(tally, count)| match tally {
        Tally::JudgeError => counted(count, tally.label(report)),
        _ => format!("{count} {}", tally.label(report)),
    });
    let differing = report
        .results
        .iter()
        .filter(|outcome| outcome.mismatch.is_some() && report.command == CommandKind::Replay)
        .count();
    let faults = report.fault_count();
    let parts = [
        (faults > 0).then(|| format!("{} in the judging", counted(faults, "fault"))),
        (differing > 0).then(|| format!("{differing} differing from the record")),
        (!report.skipped.is_empty()).then(|| format!("{} skipped", report.skipped.len())),
        (report.passed_over > 0)
            .then(|| format!("{} passed over", counted(report.passed_over, "other file"))),
    ];
    let scope = match report.shard {
        _ if report.interrupted => ". Interrupted: this run is not complete".into(),
        Some(shard) => format!(". Only shard {shard}: this run is not complete until its reports are merged"),
        None if !report.complete && (report.command == CommandKind::Explore || has_no_case(report)) => {
            ". This run is not complete".into()
        }
        None if !report.complete => ". Only some cases were asked for: this run is not complete".into(),
        None => String::new(),
    };
    format!("{}{scope}.", tallies.chain(parts.into_iter().flatten()).collect::<Vec<_>>().join(", "))
}

/// Whether some problem was at fault before any of its cases could be played.
fn has_no_case(report: &Report) -> bool {
    report.results.iter().any(|result| result.verdict == Verdict::Je && result.cases.is_empty())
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

pub(crate) fn guesses(report: &Report) -> impl Iterator<Item = String> {
    report.guesses.iter().map(|guess| format!("guessed for {guess}"))
}

/// The notes, and a line for each finding of `check`, for a format that has no other place for those.
pub(crate) fn notes_and_findings(report: &Report) -> Vec<String> {
    let weaknesses = report.weaknesses().map(|(attack, found)| attacks::brief(attack, found));
    let mut lines: Vec<String> = weaknesses.chain(notes(report)).collect();
    for strength in &report.strength {
        let own = attacks::strength(report, strength);
        lines.extend(own.iter().map(|line| format!("{}: {line}", strength.problem)));
    }
    lines
}

/// All that a report says besides its results: notices, guesses, and what was skipped.
pub(crate) fn notes(report: &Report) -> Vec<String> {
    let skipped =
        report.skipped.iter().map(|skipped| format!("skipped {}: {}", skipped.submission, skipped.reason));
    notices(report).into_iter().chain(guesses(report)).chain(skipped).collect()
}
