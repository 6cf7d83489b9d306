//! Verdicts in a judging program's words, and how those are told from the contestant's that it quotes.

use std::cell::OnceCell;
use std::collections::HashSet;

use orak_model::text::{printable, snippet};
use orak_model::{Award, Opinion};
use regex_lite::Regex;

use super::crash::UncaughtError;
use super::{Basis, Convention, Ending, Finding};

/// Anywhere in a line, these are a verdict.
const VERDICT_PHRASES: [&str; 2] = ["wrong answer", "wrong_answer"];
/// As all of a line, or before a colon, these are a verdict.
#[rustfmt::skip]
const VERDICT_WORDS: [&str; 20] = [
    "wa", "wrong", "incorrect", "rejected", "fail", "failed", "pe", "tle", "qle", "ng", "not correct",
    "presentation error", "time limit exceeded", "query limit exceeded", "too many queries", "too many guesses",
    "answer is incorrect", "answer is wrong", "틀렸습니다", "오답",
];
/// As the first line of a checker's stdout, these reject.
const DENIALS: [&str; 2] = ["no", "false"];
/// How a line that finds fault usually starts.
const HINTS: [&str; 6] = ["error", "wrong", "fail", "incorrect", "invalid", "wa "];
const PRAISE: [&str; 5] = ["ok", "ac", "correct", "accepted", "success"];
/// What may stand before a verdict, as in `Case #1: WA`.
const LABELS: [&str; 6] = ["verdict", "result", "status", "judge", "case", "test"];

/// What the contestant printed.
pub(super) struct Quotes<'a> {
    heard: &'a [u8],
    squeezed: OnceCell<String>,
    lines: OnceCell<HashSet<&'a [u8]>>,
}

/// A judge may split, join or recase what it quotes.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

impl<'a> Quotes<'a> {
    pub(super) fn of(heard: &'a [u8]) -> Self {
        Self { heard, squeezed: OnceCell::new(), lines: OnceCell::new() }
    }

    /// Whether the contestant printed this text, so that it may be a quote.
    pub(super) fn has(&self, text: &str) -> bool {
        let all = self.squeezed.get_or_init(|| squeezed(&printable(self.heard).replace("\\x0D", "")));
        all.contains(&squeezed(text))
    }

    pub(super) fn has_line(&self, line: &str) -> bool {
        let split = || self.heard.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
        self.lines.get_or_init(split).contains(line.trim().as_bytes())
    }
}

/// How sure it is that a line rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Complaint {
    /// Such as `Wrong answer`.
    Verdict,
    /// The same, where the contestant has printed those words too.
    QuotedVerdict,
    /// It starts as complaints do, such as `Invalid move`.
    Hint,
    /// A hint that may be a quote, or a tally such as `Wrong guesses: 3`.
    Doubtful,
}

/// A line in lower case, without colours and without what decorates or labels it.
fn bare(line: &str) -> String {
    let mut parts = line.split("\\x1B[");
    let mut text = parts.next().unwrap_or_default().to_lowercase();
    for part in parts {
        text += &part.split_once('m').map_or(part, |(_, rest)| rest).to_lowercase();
    }
    let mut rest = text.trim();
    loop {
        // Quotation marks and arrows stay: they show a copy of the dialogue.
        let is_ornament = |letter: char| !letter.is_alphanumeric() && !"[<>'\"`?".contains(letter);
        rest = rest.trim_start_matches(is_ornament);
        let tagged = rest.strip_prefix('[').and_then(|inside| inside.split_once(']'));
        let labelled = rest.split_once(':');
        rest = match (tagged, labelled) {
            (Some(("!", after)), _) => return format!("error {after}"),
            (Some((tag, after)), _) if tag == "wa" || HINTS.iter().any(|hint| tag.starts_with(hint)) => {
                return format!("{tag}:{after}");
            }
            (Some((_, after)), _) => after,
            (None, Some((label, after))) if LABELS.contains(&first_word(label)) => after,
            _ => return rest.into(),
        };
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default()
}

/// The number of a line such as `Invalid queries: 0`, which counts and does not judge.
fn tally(line: &str) -> Option<f64> {
    let (label, value) = line.split_once([':', '='])?;
    let label = label.trim();
    let number = Award::number(value)?;
    if label == "error" && value.contains(['.', 'e']) {
        // How far a right answer was from the exact one.
        return Some(0.0);
    }
    (label.ends_with('s') || label.ends_with("count") || label == "failed").then_some(number)
}

pub(super) fn complaint_in(line: &str, quotes: &Quotes<'_>) -> Option<Complaint> {
    let line = bare(line);
    let tally = tally(&line);
    let denies =
        ["no wrong answers", " 0 wrong answers"].iter().any(|words| format!(" {line}").contains(words));
    if tally == Some(0.0) || denies {
        return None;
    }
    let head = line.split([':', '!', '.', '(', ',']).next().unwrap_or_default().trim();
    let phrase = VERDICT_PHRASES.into_iter().find(|phrase| line.contains(phrase));
    let is_hint = HINTS.iter().any(|hint| line.starts_with(hint));
    if tally.is_some() && (is_hint || phrase.is_some()) {
        return Some(Complaint::Doubtful);
    }
    if phrase.is_some() || VERDICT_WORDS.contains(&head) {
        // A phrase in the middle of a line may be a quote by itself, so only the phrase is looked up.
        let words = phrase.filter(|phrase| !line.starts_with(phrase)).unwrap_or(&line);
        return Some(if quotes.has(words) { Complaint::QuotedVerdict } else { Complaint::Verdict });
    }
    is_hint.then(|| if quotes.has(&line) { Complaint::Doubtful } else { Complaint::Hint })
}

pub(super) fn is_praise(line: &str) -> bool {
    let line = bare(line);
    PRAISE.contains(&first_word(&line)) && !line.starts_with("correct answer")
}

/// For a program whose exit code of 0 accepts, unless its words say otherwise.
pub(super) fn clean_exit(convention: Convention, ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    let printed = ending.printed();
    let is_short_judge = matches!(convention, Convention::Script { .. });
    // A thread, a task or a child may die without changing the exit code.
    if let Some(error) = UncaughtError::in_log(ending.stderr)
        && !ending.ignores_crash_reports
        && !error.is_quoted(quotes)
    {
        if is_short_judge && error.is_assertion() {
            return Finding::rejection(error.line);
        }
        return Finding::fault("it exited with code 0 after an uncaught error", Basis::Crash, &printed);
    }
    // A short judge is written for orak, so only an outright verdict puts its ending in doubt.
    let heeds_hints = !is_short_judge && ending.accept_if.is_none();
    match contradiction(ending, &printed, quotes, heeds_hints) {
        Some(line) => {
            let fault = format!("it exited with code 0, which accepts, and yet said `{}`", snippet(line, 80));
            Finding::fault(fault, Basis::CleanExit, &printed)
        }
        None => Finding::new(Opinion::Accepts, Basis::CleanExit, &printed),
    }
}

fn contradiction<'a>(
    ending: &Ending<'_>,
    printed: &'a str,
    quotes: &Quotes<'_>,
    heeds_hints: bool,
) -> Option<&'a str> {
    let lines: Vec<&str> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let &first = lines.first()?;
    let &last = lines.last()?;
    // A score of 0 is how CMS's checkers and AtCoder's scorers reject.
    if Award::number(ending.stdout) == Some(0.0) && !quotes.has_line(first) {
        return Some(first);
    }
    if ["translate:wrong", "translate:partial", "Score = 0"].contains(&last) && !quotes.has_line(last) {
        return Some(last);
    }
    let ends_well = is_praise(last) && !quotes.has_line(last);
    let is_denial = Award::number(first) == Some(0.0) || DENIALS.contains(&&*first.to_lowercase());
    if is_denial && heeds_hints && !ending.stdout.trim().is_empty() && !ends_well && !quotes.has(first) {
        return Some(first);
    }
    // What comes before the last line may be the log of a game, in which a wrong guess is no fault.
    let is_contradiction = |&(index, line): &(usize, &&str)| match complaint_in(line, quotes) {
        Some(Complaint::Verdict) => !ends_well || line.to_lowercase().contains("wrong answer"),
        Some(Complaint::QuotedVerdict) => !ends_well,
        Some(Complaint::Hint) => index + 1 == lines.len() && heeds_hints,
        Some(Complaint::Doubtful) | None => false,
    };
    lines.iter().enumerate().find(is_contradiction).map(|(_, line)| *line)
}

/// An acceptance stands only if `--accept-if` matches the judge's own words.
pub(super) fn held_to(
    pattern: &Regex,
    accepted: Finding,
    ending: &Ending<'_>,
    quotes: &Quotes<'_>,
) -> Finding {
    let printed = ending.printed();
    let mut is_in_doubt = false;
    for found in pattern.find_iter(&printed) {
        if found.as_str().trim().is_empty() || !quotes.has(found.as_str()) {
            return accepted;
        }
        // After other words on its line, the match is surely a quote. At the start, it may be the judge's own.
        let line_start = printed[..found.start()].rsplit('\n').next().unwrap_or_default();
        is_in_doubt |= !line_start.contains(char::is_alphanumeric);
    }
    if is_in_doubt {
        let fault = "the contestant has printed what --accept-if matches, so it may be a quote";
        return Finding::fault(fault, Basis::Nothing, &printed);
    }
    let said = if accepted.said.trim().is_empty() { "nothing matches --accept-if" } else { &accepted.said };
    Finding { award: accepted.award.map(|_| Award::Points(0.0)), ..Finding::rejection(said) }
}
