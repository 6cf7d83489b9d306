//! The table of submissions by group, for problems that have scores.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use anstyle::Style;
use orak_model::Verdict;
use orak_model::results::{Outcome, Report};
use orak_model::scoring::{GroupResult, format_score};
use unicode_width::UnicodeWidthStr;

use crate::console::{CAUTION, Console, FAINT, PLAIN, STRONG, padded, verdict_style};

type Cell = (Style, String);

impl Console<'_> {
    /// A table for each problem that has groups.
    pub(crate) fn score_tables(&mut self, report: &Report) -> io::Result<()> {
        let mut problems: BTreeMap<&str, Vec<&Outcome>> = BTreeMap::new();
        for outcome in report.results.iter().filter(|outcome| !outcome.groups.is_empty()) {
            problems.entry(&outcome.problem).or_default().push(outcome);
        }
        for (problem, outcomes) in problems {
            self.blank()?;
            self.table(&rows(problem, &outcomes))?;
            if outcomes.iter().any(|outcome| outcome.score.is_none()) {
                self.line(&[(
                    FAINT,
                    "Only groups that this run decided are shown; tests may have failed in others.",
                )])?;
            }
        }
        Ok(())
    }

    /// The first column is set to the left, and the others to the right.
    fn table(&mut self, rows: &[Vec<Cell>]) -> io::Result<()> {
        let width = |column: usize| rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        for row in rows {
            let mut texts = vec![padded(&row[0].1, widths[0])];
            for ((_, text), width) in row.iter().zip(&widths).skip(1) {
                texts.push(" ".repeat(width + 2 - text.width()) + text);
            }
            let parts: Vec<(Style, &str)> =
                row.iter().zip(&texts).map(|(cell, text)| (cell.0, &**text)).collect();
            self.line(&parts)?;
        }
        Ok(())
    }
}

fn rows(problem: &str, outcomes: &[&Outcome]) -> Vec<Vec<Cell>> {
    let mut seen = HashSet::new();
    let columns: Vec<&GroupResult> = outcomes
        .iter()
        .flat_map(|outcome| outcome.subtasks())
        .filter(|group| seen.insert(&group.name))
        .collect();
    let number = |score: Option<f64>| score.map_or("-".into(), format_score);

    let mut heading = vec![(STRONG, problem.into())];
    heading.extend(columns.iter().map(|group| (STRONG, group.name.trim_start_matches("secret/").into())));
    heading.push((STRONG, "score".into()));
    let mut rows = vec![heading];

    let mut maxima: Vec<Option<f64>> = columns.iter().map(|group| group.max_score).collect();
    maxima.push(outcomes.iter().find_map(|outcome| outcome.max_score));
    if maxima.iter().any(Option::is_some) {
        let cells = maxima.into_iter().map(number);
        rows.push(["out of".into()].into_iter().chain(cells).map(|text| (FAINT, text)).collect());
    }

    for outcome in outcomes {
        let own: HashMap<&str, &GroupResult> =
            outcome.groups.iter().map(|group| (&*group.name, group)).collect();
        let mut row = vec![(PLAIN, outcome.submission.clone())];
        row.extend(columns.iter().map(|column| cell(own.get(&*column.name).copied())));
        row.push((if outcome.is_partial() { CAUTION } else { STRONG }, number(outcome.score)));
        rows.push(row);
    }
    rows
}

fn cell(group: Option<&GroupResult>) -> Cell {
    let Some(group) = group else { return (FAINT, "?".into()) };
    let style = verdict_style(group.verdict);
    let score = format_score(group.score);
    if group.skipped {
        (FAINT, "-".into())
    } else if group.verdict != Verdict::Ac && group.score != 0.0 {
        (style, format!("{} {score}", group.verdict))
    } else if group.verdict != Verdict::Ac || group.max_score == Some(0.0) {
        (style, group.verdict.to_string())
    } else if group.max_score.is_some_and(|most| group.score < most) {
        (CAUTION, score)
    } else {
        (style, score)
    }
}
