//! One submission on the page: what happened, how to see it again, and its tests.

use std::io::{self, Write};

use orak_judge::{Verdict, counted, format_score};

use super::budget::PageBudget;
use super::evidence::Failure;
use super::test_list::write_test_list;
use super::{badge, escaped};
use crate::scoreboard::SubmissionRow;
use crate::wording;

/// A submission's section, and the places on the page that it links back to.
pub(super) struct Section<'a> {
    pub(super) row: &'a SubmissionRow<'a>,
    pub(super) board_number: usize,
    /// The row and the name of its author on a class's scoreboard.
    pub(super) person: Option<(usize, &'a str)>,
    pub(super) budget: &'a PageBudget,
}

/// The id of a further failure, from its submission's place in the report and its own among the cases.
pub(super) fn case_id(submission: usize, case: usize) -> String {
    format!("result-{submission}-case-{case}")
}

impl Section<'_> {
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let SubmissionRow { index, outcome, .. } = self.row;
        writeln!(
            out,
            r#"<section id="result-{index}"><h2>{} {}</h2>"#,
            badge(outcome.verdict),
            escaped(&outcome.submission)
        )?;
        self.write_facts(out)?;
        Failure::of_outcome(outcome).write(self.budget.bytes_per_failure, out)?;
        if let Some(commands) = wording::commands(outcome) {
            writeln!(out, "<pre>{}</pre>", escaped(&commands))?;
        }
        for explored in &outcome.exploration {
            let games = counted(explored.games as usize, "game");
            writeln!(out, "<div>n = {}: {games}, {}</div>", explored.n, explored.status)?;
        }
        self.write_groups(out)?;
        write_test_list(self.row, self.board_number, self.budget, out)?;
        self.write_further_failures(out)?;
        writeln!(out, "</section>")
    }

    fn write_facts(&self, out: &mut dyn Write) -> io::Result<()> {
        let SubmissionRow { index, outcome, .. } = self.row;
        let mut facts = vec![outcome.problem.clone()];
        facts.extend(wording::failed_case(outcome));
        facts.extend(outcome.score_text().map(|score| format!("score {score}")));
        facts.extend(outcome.language.clone());
        write!(
            out,
            r##"<p class="facts">{} · <a href="#row-{index}">back to the scoreboard</a>"##,
            escaped(&facts.join(", "))
        )?;
        if let Some((number, name)) = self.person {
            write!(out, r##" · <a href="#person-{number}">all of {}</a>"##, escaped(name))?;
        }
        writeln!(out, "</p>")
    }

    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        let groups = &self.row.outcome.groups;
        if groups.is_empty() {
            return Ok(());
        }
        write!(
            out,
            r#"<details><summary>{}</summary><table class="cards">"#,
            counted(groups.len(), "group")
        )?;
        for group in groups {
            let verdict = if group.skipped { "not run".into() } else { badge(group.verdict) };
            let out_of = group.max_score.map(|most| format!("/{}", format_score(most))).unwrap_or_default();
            write!(
                out,
                "<tr><td>{}<td>{verdict}<td class=number>{}{out_of}",
                escaped(&group.name),
                format_score(group.score)
            )?;
        }
        writeln!(out, "</table></details>")
    }

    fn write_further_failures(&self, out: &mut dyn Write) -> io::Result<()> {
        let SubmissionRow { index, outcome, .. } = self.row;
        let is_shrunk = outcome.counterexample.as_ref().is_some_and(|example| example.shrunk);
        let mut shown = usize::from(!is_shrunk);
        for (place, case) in self.budget.further_failures(outcome) {
            let id = case_id(*index, place);
            let is_original = is_shrunk && shown == 0;
            let name = format!("{}{}", case.name, if is_original { ", before it was shrunk" } else { "" });
            write!(
                out,
                r#"<details id="{id}"><summary>{} {}</summary>"#,
                badge(case.verdict),
                escaped(&name)
            )?;
            Failure::of_case(case).write(self.budget.bytes_per_failure, out)?;
            writeln!(out, "</details>")?;
            shown += 1;
        }
        let failed = outcome.cases.iter().filter(|case| case.verdict != Verdict::Ac).count();
        if failed > shown.max(1) {
            let rest = counted(failed - shown, "more failing test");
            writeln!(
                out,
                r#"<p class="notice">The dialogues of {rest} are cut from this report. Their transcripts hold them.</p>"#
            )?;
        }
        Ok(())
    }
}
