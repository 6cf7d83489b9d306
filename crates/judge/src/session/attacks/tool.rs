//! The testing tool that a package hands out, against its interactor. A tool may read tests of its own kind or
//! leave a rule out on purpose, so only one that does not build fails the check.

use anyhow::Result;
use orak_exec::{Worker, interrupt};
use orak_model::Verdict;
use orak_model::results::{Attack, Weakness, WeaknessKind};
use orak_model::text::{excerpt, printable};
use orak_model::transcript::Header;

use super::Target;
use super::allowance::{Allowance, patience_ms};
use super::change::{Change, Doubt};
use super::hearing::{Listener, Reaction};
use super::specimens::Specimen;
use crate::problem::{Played, TestingTool};
use crate::session::evidence::gather;
use crate::session::submission::Submission;

/// A tool also starts a shell and two more processes.
const RUN_MS: f64 = 40.0;

impl Target<'_> {
    /// `rulings` are the interactor's on changes to the specimens, each with whether it accepted.
    pub(super) fn try_testing_tool(
        &self,
        specimens: &[Specimen],
        rulings: &[(Change, bool)],
    ) -> Result<Option<Attack>> {
        let Some(package) = &self.package else { return Ok(None) };
        // A tool is written for the samples, and a secret test may be in another form.
        let sample = self.cases.iter().find(|case| case.name().starts_with("sample/"));
        let test = sample.unwrap_or(&specimens[0].case).name();
        let workers = &self.facilities.workers;
        let tool = workers.at_one(|worker| package.clone().testing_tool(test, self.facilities, worker))?;
        let attack = |file: String, findings| Attack {
            problem: self.problem.name().into(),
            file,
            role: "testing tool".into(),
            changes: 0,
            changes_left_out: 0,
            findings,
        };
        let not_run = |message: String| Weakness::warning(WeaknessKind::DoesNotRun, printable(message));
        let side = match tool {
            None => return Ok(None),
            Some(TestingTool::Ready(side)) => side,
            Some(TestingTool::NotRun { file, reason }) => {
                let found = not_run(format!("the testing tool was not tried: {reason}"));
                return Ok(Some(attack(file, vec![found])));
            }
            Some(TestingTool::Broken { file, complaint }) => {
                let found = not_run(format!("the testing tool does not build: {complaint}"));
                return Ok(Some(attack(file, vec![Weakness { is_fault: true, ..found }])));
            }
        };
        let mut tool = Listener::new(self, &*side);
        let mut attack = attack(tool.profile.file.clone(), Vec::new());
        // Contestants use the tool without the grader that the jury's builds have.
        if tool.profile.is_behind_grader {
            return Ok(Some(attack));
        }
        if let Some(found) = workers.at_one(|worker| self.rejects_right_solution(&tool, test, worker))? {
            attack.findings.push(found);
        } else {
            attack.findings.extend(workers.at_one(|worker| self.passes_wrong_solution(&tool, worker))?);
            tool.patience_ms = Some(2 * patience_ms(RUN_MS));
            self.compare_on_changes(&tool, specimens, rulings, &mut attack)?;
        }
        Ok(Some(attack))
    }

    /// `None` if the solution does not build, or the tool cannot be run on this test.
    fn play_live(
        &self,
        tool: &Listener<'_>,
        solution: &Submission,
        test: &str,
        worker: &mut Worker,
    ) -> Result<Option<Played>> {
        let Some(run) = self.built(solution, worker)? else { return Ok(None) };
        let header = Header { case: test.into(), ..Header::default() };
        let played = tool.side.hear(&header, None, &mut run.quiet_attempt(worker));
        interrupt::check()?;
        Ok(played.ok())
    }

    fn disagreement(&self, message: String, played: &Played) -> Weakness {
        Weakness {
            case: Some(played.transcript.header.case.clone()),
            evidence: Some(Box::new(gather(played, self.problem.clues(played), None))),
            ..Weakness::warning(WeaknessKind::Disagrees, printable(message))
        }
    }

    fn rejects_right_solution(
        &self,
        tool: &Listener<'_>,
        test: &str,
        worker: &mut Worker,
    ) -> Result<Option<Weakness>> {
        let most = Allowance::TESTING_TOOL.runs(4.0 * RUN_MS, self.cases_played);
        for (solution, _) in self.judged.iter().filter(|(_, outcome)| outcome.is_right_solution()).take(most)
        {
            let Some(played) = self.play_live(tool, solution, test, worker)? else { continue };
            if played.ruling.fails() {
                let verdict = played.ruling.verdict;
                let name = &solution.name;
                let headline =
                    format!("the testing tool gives {verdict} to {name}, which the interactor accepts");
                let reason = match verdict {
                    Verdict::Wa => excerpt(&played.judge_message, 2, 8),
                    _ => played.ruling.message(),
                };
                return Ok(Some(self.disagreement(format!("{headline}\n{reason}"), &played)));
            }
        }
        Ok(None)
    }

    /// Each plays the smallest test on which the interactor rejected it.
    fn passes_wrong_solution(&self, tool: &Listener<'_>, worker: &mut Worker) -> Result<Option<Weakness>> {
        let most = Allowance::TESTING_TOOL.runs(4.0 * RUN_MS, self.cases_played);
        for (solution, outcome) in self.judged.iter().filter(|(_, own)| own.verdict == Verdict::Wa).take(most)
        {
            let rejected = outcome.cases.iter().filter(|case| case.verdict == Verdict::Wa);
            let Some(case) = rejected.min_by_key(|case| self.input_size(&case.name)) else { continue };
            let Some(played) = self.play_live(tool, solution, &case.name, worker)? else { continue };
            if !played.ruling.fails() {
                let headline =
                    format!("the testing tool accepts {}, which the interactor rejects", solution.name);
                return Ok(Some(self.disagreement(format!("{headline}\n{}", case.message), &played)));
            }
        }
        Ok(None)
    }

    /// Adds the first disagreement of each direction.
    fn compare_on_changes(
        &self,
        tool: &Listener<'_>,
        specimens: &[Specimen],
        rulings: &[(Change, bool)],
        attack: &mut Attack,
    ) -> Result<()> {
        let workers = &self.facilities.workers;
        let is_followed = workers.map(specimens, |specimen, worker| {
            let is_changed =
                rulings.iter().any(|(change, _)| std::ptr::eq(&specimens[change.specimen], specimen));
            let unchanged =
                if is_changed { tool.feed(specimen, &specimen.said, worker).ok().flatten() } else { None };
            unchanged.is_some_and(|played| !played.ruling.fails())
        })?;
        // Tools rarely look at what follows the dialogue, and whether they see it is a race.
        let is_comparable = |(change, _): &&(Change, bool)| {
            is_followed[change.specimen] && change.doubt != Some(Doubt::TextAfterEnd)
        };
        let mut rulings: Vec<&(Change, bool)> = rulings.iter().filter(is_comparable).collect();
        let planned = rulings.len();
        rulings.truncate(Allowance::TESTING_TOOL.runs(RUN_MS, self.cases_played));
        attack.changes = rulings.len();
        attack.changes_left_out = planned - rulings.len();
        let hearings = workers
            .map(&rulings, |(change, _), worker| tool.hear(&specimens[change.specimen], change, worker))?;
        let mut directions = Vec::new();
        for (hearing, (_, interactor_accepts)) in hearings.into_iter().zip(rulings) {
            let Some(hearing) = hearing?.filter(|own| own.reaction != Reaction::Hangs) else { continue };
            if hearing.played.ruling.fails() != *interactor_accepts || directions.contains(interactor_accepts)
            {
                continue;
            }
            directions.push(*interactor_accepts);
            let (tools, interactors) =
                if *interactor_accepts { ("rejects", "accepts") } else { ("accepts", "rejects") };
            let message = format!(
                "the testing tool {tools} a contestant that {}, and the interactor {interactors} it",
                hearing.conduct()
            );
            let mut found =
                tool.shown_by(Weakness::warning(WeaknessKind::Disagrees, message), hearing, "disagreement");
            // No replay is offered: it would run the interactor, and expect the tool's verdict of it.
            found.replay = None;
            attack.findings.push(found);
        }
        Ok(())
    }
}
