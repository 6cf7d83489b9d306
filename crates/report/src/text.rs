//! The report for people: each failure in full, then the scoreboard.

use std::io;

use orak_model::results::{CommandKind, Outcome, Report};
use orak_model::text::counted;
use unicode_width::UnicodeWidthStr;

use crate::changes::{Trend, changes};
use crate::console::{BAD, CAUTION, Console, FAINT, GOOD, PLAIN, STRONG, padded, verdict_style};
use crate::scoreboard::ClassBoard;
use crate::{attacks, wording};

impl Console<'_> {
    /// Writes each failure in full, then the scoreboard and a closing sentence.
    pub fn report(&mut self, report: &Report) -> io::Result<()> {
        for outcome in &report.results {
            let has_more_to_say = report.command != CommandKind::Check
                && (outcome.message.contains('\n') || !outcome.compiler_warnings.is_empty());
            if !report.passes(outcome) || has_more_to_say || !outcome.exploration.is_empty() {
                self.details(outcome)?;
            }
        }
        self.scoreboard(report)?;
        for skipped in &report.skipped {
            let mut reason = skipped.reason.lines();
            let first = reason.next().unwrap_or("");
            let name = if first.contains(&skipped.submission) {
                String::new()
            } else {
                format!("{}: ", skipped.submission)
            };
            self.line(&[
                (if skipped.is_error { BAD } else { CAUTION }, "skipped "),
                (PLAIN, &name),
                (PLAIN, first),
            ])?;
            reason.try_for_each(|line| self.lines("  ", line))?;
        }
        self.score_tables(report)?;
        self.examination(report)?;
        if let Some(class) = ClassBoard::of(report) {
            self.blank()?;
            self.class_board(&class)?;
        }
        wording::guesses(report).try_for_each(|guess| self.line(&[(FAINT, &guess)]))?;
        if report.baseline.is_some() {
            self.blank()?;
            self.line(&[(STRONG, "Since the baseline:")])?;
            for change in changes(report) {
                let style = match change.trend {
                    Trend::Worse => BAD,
                    Trend::Better => GOOD,
                    Trend::Same => PLAIN,
                };
                self.line(&[(PLAIN, "  "), (style, &change.text)])?;
            }
        }
        self.blank()?;
        self.line(&[(STRONG, &wording::summary(report))])
    }

    /// Writes the run's warnings and errors, which belong on stderr.
    pub fn notices(&mut self, report: &Report) -> io::Result<()> {
        let unjudged = report.skipped.iter().filter(|skipped| skipped.is_error).map(|skipped| {
            let reason = skipped.reason.lines().next().unwrap_or("");
            if reason.contains(&skipped.submission) {
                format!("error: {reason}")
            } else {
                format!("error: {}: {reason}", skipped.submission)
            }
        });
        wording::notices(report)
            .into_iter()
            .chain(unjudged)
            .try_for_each(|notice| self.line(&[(CAUTION, &notice)]))
    }

    fn details(&mut self, outcome: &Outcome) -> io::Result<()> {
        let place = wording::failed_case(outcome).map_or(String::new(), |place| format!(", {place}"));
        let heading = format!(": {} on {}{place}", outcome.verdict.english(), outcome.problem);
        self.line(&[(STRONG, &outcome.submission), (verdict_style(outcome.verdict), &heading)])?;
        for explored in &outcome.exploration {
            self.lines(
                "  ",
                &format!(
                    "{} = {:<2} {:>13}  {}",
                    explored.name.as_deref().unwrap_or("n"),
                    explored.n.to_string(),
                    counted(explored.games as usize, "game"),
                    explored.status
                ),
            )?;
        }
        for paragraph in wording::paragraphs(outcome) {
            self.lines("  ", &paragraph)?;
            self.blank()?;
        }
        Ok(())
    }

    /// What `check` found in the problems' own programs and tests.
    fn examination(&mut self, report: &Report) -> io::Result<()> {
        for strength in &report.strength {
            let lines = attacks::strength(report, strength);
            if !lines.is_empty() {
                self.blank()?;
                self.line(&[(STRONG, &format!("The tests of {}:", strength.problem))])?;
            }
            lines.iter().try_for_each(|line| self.lines("  ", line))?;
        }
        for (attack, found) in report.weaknesses() {
            let heading = format!(": {} in {}", attacks::severity(found), attacks::place(attack, found));
            self.blank()?;
            self.line(&[(STRONG, &attack.file), (if found.is_fault { BAD } else { CAUTION }, &heading)])?;
            attacks::paragraphs(found).iter().try_for_each(|paragraph| self.lines("  ", paragraph))?;
        }
        Ok(())
    }

    fn class_board(&mut self, class: &ClassBoard<'_>) -> io::Result<()> {
        let rows = class.table(str::to_owned);
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0) + 2;
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        for (number, row) in rows.iter().enumerate() {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| padded(if cell.is_empty() { "-" } else { cell }, width));
            self.line(&[(if number == 0 { STRONG } else { PLAIN }, cells.collect::<String>().trim_end())])?;
        }
        Ok(())
    }

    fn scoreboard(&mut self, report: &Report) -> io::Result<()> {
        let cells = |outcome: &Outcome| {
            [
                self.label(outcome.verdict),
                outcome.problem.clone(),
                outcome.submission.clone(),
                wording::time(outcome),
                wording::memory(outcome),
            ]
        };
        let rows: Vec<[String; 5]> = report.results.iter().map(cells).collect();
        let widths: [usize; 5] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
        for (outcome, [verdict, problem, submission, time, memory]) in report.results.iter().zip(&rows) {
            let mark = match (report.command == CommandKind::Check, report.passes(outcome)) {
                (false, _) => (PLAIN, ""),
                (true, true) if outcome.is_undecided() => (CAUTION, "?     "),
                (true, true) => (GOOD, "ok    "),
                (true, false) => (BAD, "FAIL  "),
            };
            self.line(&[
                mark,
                (verdict_style(outcome.verdict), &padded(verdict, widths[0] + 2)),
                (PLAIN, &padded(problem, widths[1] + 2)),
                (STRONG, &padded(submission, widths[2] + 2)),
                (FAINT, &format!("{time:>0$}  {memory:>1$}  ", widths[3], widths[4])),
                (PLAIN, &wording::reason(outcome)),
            ])?;
        }
        Ok(())
    }
}
