//! What a judge drew and decided. `docs/judge-channel.md` describes the text.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_model::results::NearLimit;
use orak_model::text::snippet;

use super::named::Legend;
use super::{Draw, DrawKind, Holding, Int, NamedDraws, Site, Variable};

/// A judge's reason for WA.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// Two games with the same kind fail in the same way. It is usually the line of the `assert`.
    pub kind: String,
    pub message: String,
}

/// One game's log. Its draws are parsed only on demand, because those of a passing game are seldom needed.
#[derive(Clone, Debug, Default)]
pub struct DrawLog {
    text: Arc<str>,
    pub rejection: Option<Rejection>,
    /// The judge's account of its own failure.
    pub crash: Option<String>,
    /// A source of randomness that the judge used and orak does not control.
    pub outside: Option<String>,
    /// What the first draw stood for, where that is not its value.
    pub n: Option<Int>,
    pub draw_count: usize,
    /// Whether any draw is chosen, and whether any is chance.
    pub has_choices: bool,
    pub has_chance: bool,
    /// The words that were still in the judge's buffers when it ended, if it said.
    pub unread_words: Option<usize>,
    /// The lowest share of full marks that it gave. NaN if one was no number from 0 to 1.
    pub score: Option<f64>,
    /// The largest value that it asked the search to raise.
    pub target: Option<f64>,
    pub near: Option<NearLimit>,
}

impl DrawLog {
    /// Leaves out a last line that was cut short when the judge was stopped.
    pub fn new(mut text: String) -> Self {
        text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
        let mut log = Self::default();
        for line in text.lines() {
            if line.starts_with("draw ") {
                log.draw_count += 1;
                log.has_choices = true;
                continue;
            }
            if line.starts_with("chance ") {
                log.draw_count += 1;
                log.has_chance = true;
                continue;
            }
            if let Some(values) = line.strip_prefix("more ") {
                log.draw_count += values.split_ascii_whitespace().count();
                continue;
            }
            match line.split_once(' ').unwrap_or((line, "")) {
                ("reject", rest) => {
                    let (kind, message) = rest.split_once(' ').unwrap_or((rest, ""));
                    log.rejection = Some(Rejection { kind: kind.into(), message: unescape(message) });
                }
                ("crash", rest) => log.crash = Some(unescape(rest.trim_end())),
                ("outside", rest) => log.outside = Some(unescape(rest.trim_end())),
                ("unread", rest) => log.unread_words = rest.trim_end().parse().ok(),
                ("n", rest) => log.n = rest.trim_end().parse().ok(),
                ("score", rest) => log.note_score(rest),
                ("target", rest) => log.target = number(rest).into_iter().chain(log.target).reduce(f64::max),
                ("near", rest) => log.near = near_limit(rest),
                _ => {}
            }
        }
        Self { text: text.into(), ..log }
    }

    fn note_score(&mut self, text: &str) {
        let score = number(text).filter(|score| (0.0..=1.0).contains(score)).map_or(f64::NAN, f64::abs);
        if score.is_nan() || self.score.is_none_or(|lowest| score < lowest) {
            self.score = Some(score);
        }
    }

    /// The game's first draws, by the names that the judge gave them. A line that makes no sense is left out.
    pub fn describe(&self, first_draws: &[Draw]) -> Vec<NamedDraws> {
        let mut legend = Legend::default();
        let mut draws: usize = 0;
        for line in self.text.lines() {
            match line.split_once(' ') {
                Some(("draw" | "chance", _)) => draws += 1,
                Some(("more", values)) => draws += values.split_ascii_whitespace().count(),
                Some(("name", words)) => {
                    let words: Vec<&str> = words.split_ascii_whitespace().collect();
                    let (site, name, holding) = match words[..] {
                        [site, name] => (site, name, Holding::Value),
                        [site, name, "item"] => (site, name, Holding::Item),
                        [site, name, "derived"] => (site, name, Holding::Derived),
                        _ => continue,
                    };
                    let variable = Variable { name: name.into(), holding };
                    legend.variables.entry(site.into()).or_default().push(variable);
                }
                Some(("gave", rest)) => {
                    if let Some((count, text)) = rest.split_once(' ')
                        && let Ok(count) = count.parse::<usize>()
                        && (1..=draws).contains(&count)
                    {
                        legend.results.insert(draws - count, (count, unescape(text.trim_end())));
                    }
                }
                _ => {}
            }
        }
        legend.describe(first_draws)
    }

    /// The game's size, given its first draws.
    pub fn size<'a>(&'a self, draws: &'a [Draw]) -> Option<&'a Int> {
        self.n.as_ref().or(draws.first().filter(|first| !first.is_real()).map(|first| &first.value))
    }

    /// All the draws.
    pub fn draws(&self) -> Result<Vec<Draw>> {
        self.first_draws(usize::MAX)
    }

    /// The draws that are not chance.
    pub fn chosen_draws(&self) -> Result<Vec<Draw>> {
        let mut draws = self.draws()?;
        draws.retain(|draw| !draw.is_chance);
        Ok(draws)
    }

    /// At most `count` of all the draws.
    pub fn first_draws(&self, count: usize) -> Result<Vec<Draw>> {
        let mut reader = DrawReader::default();
        for (line, number) in self.text.lines().zip(1..) {
            if reader.draws.len() >= count {
                break;
            }
            let read = match line.split_once(' ') {
                Some(("draw", words)) => reader.read(words, false),
                Some(("chance", words)) => reader.read(words, true),
                Some(("more", values)) => {
                    let wanted = count - reader.draws.len();
                    values.split_ascii_whitespace().take(wanted).try_for_each(|value| reader.read_more(value))
                }
                _ => Ok(()),
            };
            read.with_context(|| format!("line {number} of the judge's orak-log"))?;
        }
        Ok(reader.draws)
    }
}

#[derive(Default)]
struct DrawReader<'a> {
    draws: Vec<Draw>,
    /// Each site's latest draw, whose range stands until another is given.
    latest: HashMap<&'a str, usize>,
    /// Where the current shuffle or sample lies among the draws.
    distinct: std::ops::Range<usize>,
}

impl<'a> DrawReader<'a> {
    fn read(&mut self, words: &'a str, is_chance: bool) -> Result<()> {
        let mut words = words.split_ascii_whitespace();
        let position = self.draws.len();
        let name = words.next().context("the draw has no site")?;
        let value = integer(words.next())?;
        let previous = self.latest.insert(name, position).map(|latest| &self.draws[latest]);
        let site = previous.map_or_else(|| Site::from(name), |previous| previous.site.clone());
        let (low, high, mut kind) = match (words.next(), previous) {
            (None, Some(previous)) => (previous.low.clone(), previous.high.clone(), previous.kind),
            (None, None) => bail!("a site's first draw must give its range"),
            (low, _) => (integer(low)?, integer(words.next())?, DrawKind::Integer),
        };
        match words.next() {
            None => {}
            Some("real") => {
                let exponent =
                    i32::try_from(integer(words.next())?).ok().context("the exponent is out of range")?;
                kind = DrawKind::Real { exponent };
            }
            Some("distinct") => {
                let count = super::as_count(&integer(words.next())?).context("the count is out of range")?;
                self.distinct = position..position.saturating_add(count);
            }
            Some(other) => bail!("`{other}` is not a kind of draw"),
        }
        self.push(Draw { site, value, low, high, kind, is_chance })
    }

    fn read_more(&mut self, value: &str) -> Result<()> {
        let last = self.draws.last().context("no draw comes before it")?;
        self.push(Draw { value: integer(Some(value))?, ..last.clone() })
    }

    fn push(&mut self, mut draw: Draw) -> Result<()> {
        let position = self.draws.len();
        if self.distinct.contains(&position) {
            draw.kind = DrawKind::Distinct { earlier: position - self.distinct.start };
        } else if !draw.is_real() {
            draw.kind = DrawKind::Integer;
        }
        ensure!(draw.allows(&draw.value), "{} is not from {} to {}", draw.value, draw.low, draw.high);
        self.draws.push(draw);
        Ok(())
    }
}

fn integer(word: Option<&str>) -> Result<Int> {
    let word = word.context("a number is missing")?;
    match word.parse::<i64>() {
        Ok(small) => Ok(small.into()),
        Err(_) => word.parse().ok().with_context(|| format!("`{word:.40}` is not an integer")),
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| !number.is_nan())
}

fn near_limit(text: &str) -> Option<NearLimit> {
    let mut words = text.trim_end().splitn(3, ' ');
    let used = number(words.next()?).filter(|used| used.is_finite())?;
    let limit = number(words.next()?).filter(|limit| limit.is_normal() && *limit > 0.0)?;
    Some(NearLimit { name: snippet(words.next()?, 60), used, limit })
}

fn unescape(text: &str) -> String {
    text.split("\\\\").map(|piece| piece.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
