//! One page that needs nothing else: the scoreboard, each failure, and a viewer for each game.

use std::io::{self, Write};

use orak_judge::{Outcome, Report, Verdict, printable};

use crate::wording;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>orak report</title>"#;

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

fn badge(verdict: Verdict) -> String {
    format!(r#"<abbr class="verdict {verdict}" title="{}">{verdict}</abbr>"#, verdict.english())
}

fn has_section(outcome: &Outcome) -> bool {
    outcome.verdict != Verdict::Ac
        || outcome.mismatch.is_some()
        || outcome.game.is_some()
        || !outcome.exploration.is_empty()
}

/// Writes the report as one page that loads nothing else.
pub fn write_html(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEAD}\n<style>\n{}</style>\n<main>", include_str!("../assets/page.css"))?;
    writeln!(
        out,
        "<h1>orak {}</h1>\n<p>{} Seed {}.</p>",
        escaped(&report.command),
        escaped(&wording::summary(report)),
        report.seed
    )?;
    for note in wording::notes(report) {
        writeln!(out, r#"<p class="notice">{}</p>"#, escaped(&note))?;
    }
    writeln!(
        out,
        r#"<table><thead><tr><th>Verdict<th>Problem<th>Submission<th class="number">Time<th class="number">Memory<th>Reason<tbody>"#
    )?;
    for (index, outcome) in report.results.iter().enumerate() {
        let name = escaped(&outcome.submission);
        let name =
            if has_section(outcome) { format!(r##"<a href="#result-{index}">{name}</a>"##) } else { name };
        let class = if outcome.mismatch.is_some() { r#" class="mismatch""# } else { "" };
        write!(out, "<tr{class}><td>{}<td>{}<td>{name}", badge(outcome.verdict), escaped(&outcome.problem))?;
        writeln!(
            out,
            r#"<td class="number">{}<td class="number">{}<td>{}"#,
            wording::time(outcome),
            wording::memory(outcome),
            escaped(&wording::reason(outcome))
        )?;
    }
    writeln!(out, "</table>")?;
    for (index, outcome) in report.results.iter().enumerate().filter(|(_, outcome)| has_section(outcome)) {
        section(index, outcome, out)?;
    }
    writeln!(out, "</main>\n<script>\n{}</script>\n</html>", include_str!("../assets/viewer.js"))
}

fn section(index: usize, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let place = wording::failed_case(outcome).map_or(String::new(), |place| format!(", {place}"));
    writeln!(
        out,
        r#"<section id="result-{index}"><h2>{} {}"#,
        badge(outcome.verdict),
        escaped(&outcome.submission)
    )?;
    writeln!(
        out,
        r#"<small>{}</small></h2><div class="columns"><div>"#,
        escaped(&(outcome.problem.clone() + &place))
    )?;
    for paragraph in wording::paragraphs(outcome) {
        writeln!(out, "<pre>{}</pre>", escaped(&paragraph))?;
    }
    for explored in &outcome.exploration {
        writeln!(
            out,
            "<div>n = {}: {}, {}</div>",
            explored.n,
            orak_judge::counted(explored.games as usize, "game"),
            escaped(&explored.status)
        )?;
    }
    writeln!(out, "</div>")?;
    if let Some(game) =
        outcome.game.as_ref().and_then(|game| game.view()).filter(|game| !game.baskets.is_empty())
    {
        writeln!(
            out,
            r#"<div class="viewer" data-game="{}"></div>"#,
            escaped(&serde_json::to_string(&game)?)
        )?;
    }
    writeln!(out, "</div></section>")
}
