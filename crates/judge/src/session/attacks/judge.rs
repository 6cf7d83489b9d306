//! The attack on an interactor, a checker, a manager or a short judge.

use std::collections::BTreeMap;

use anyhow::Result;
use orak_exec::Worker;
use orak_model::Verdict;
use orak_model::results::{Attack, Weakness, WeaknessKind};

use super::allowance::{Allowance, patience_ms, run_ms};
use super::change::{Change, Doubt, Edit};
use super::hearing::{Hearing, Listener, Reaction, judging_ms};
use super::plan::changes_to_dialogues;
use super::questions::{flood, using_up_questions, were_all_answered};
use super::specimens::{Specimen, usual_numbers};

/// So many changes are tried between two looks at how often the judge has hung.
const ROUND: usize = 4;
/// The attack stops after so many hangs, as each costs a second.
const MOST_HANGS: usize = 4;
const MOST_CRASHES: usize = 5;
/// No judge needs more, however large its problem is.
const MOST_CHANGES: usize = 400;

/// What came of the attack.
pub(super) struct AttackedJudge {
    pub(super) attack: Attack,
    /// The changes that it accepted or rejected, each with whether it accepted.
    pub(super) rulings: Vec<(Change, bool)>,
    /// Whether there is time for a few more runs.
    pub(super) has_time_left: bool,
}

/// `None` if the judge cannot be fed a recorded contestant.
pub(super) fn attack_judge(
    judge: &mut Listener<'_>,
    specimens: &[Specimen],
) -> Result<Option<AttackedJudge>> {
    let target = judge.target;
    let first = &specimens[0];
    let workers = &target.facilities.workers;
    let Some(unchanged) = workers.at_one(|worker| judge.feed(first, &first.said, worker))? else {
        return Ok(None);
    };
    let reaction = judge.reaction(first, &unchanged);
    if !matches!(reaction, Reaction::Accepts | Reaction::Rejects) {
        return Ok(None);
    }
    let run_ms = run_ms(judge.profile.start_ms, first.bytes(), judging_ms(&unchanged));
    judge.patience_ms = Some(patience_ms(run_ms));
    let judge = &*judge;
    let runs = Allowance::JUDGE.runs(run_ms, target.cases_played).min(MOST_CHANGES);

    let originals: Vec<_> = specimens.iter().map(Specimen::original).collect();
    let mut changes = changes_to_dialogues(&originals, usual_numbers(specimens));
    if let Some(flood) = flood(specimens, target.most_exchanges(specimens)) {
        changes.insert(changes.len().min(ROUND), flood);
    }
    changes.insert(0, Change::silence());
    let (mut hearings, mut tried) = hear_all(judge, specimens, &changes[..changes.len().min(runs)])?;
    let changes_left_out = changes.len() - tried;
    for change in hearings.iter().find_map(using_up_questions).into_iter().flatten() {
        hearings.extend(workers.at_one(|worker| judge.hear(&specimens[change.specimen], &change, worker))?);
        tried += 1;
    }

    let is_ruling = |own: &&Hearing<'_>| matches!(own.reaction, Reaction::Accepts | Reaction::Rejects);
    let rulings =
        hearings.iter().filter(is_ruling).map(|own| (own.change.clone(), !own.played.ruling.fails()));
    let rulings = rulings.collect();
    let (failures, others): (Vec<_>, Vec<_>) = hearings.into_iter().partition(|own| !is_ruling(&own));
    let findings = workers.at_one(|worker| {
        let mut findings = failure_findings(judge, failures, worker)?;
        // A judge that is random by itself may accept a change by luck, or reject it for no reason.
        let is_steady = reaction == Reaction::Accepts;
        findings.extend(acceptance_findings(judge, specimens, others, is_steady, worker)?);
        Ok(findings)
    })?;
    let attack = Attack {
        problem: target.problem.name().into(),
        file: judge.profile.file.clone(),
        role: judge.profile.role.into(),
        changes: tried,
        changes_left_out,
        findings,
    };
    Ok(Some(AttackedJudge { attack, rulings, has_time_left: runs >= 10 * ROUND }))
}

/// Returns the hearings, and how many of the changes were tried.
fn hear_all<'s>(
    judge: &Listener<'_>,
    specimens: &'s [Specimen],
    changes: &[Change],
) -> Result<(Vec<Hearing<'s>>, usize)> {
    let mut hearings: Vec<Hearing<'s>> = Vec::new();
    let mut tried = 0;
    for round in changes.chunks(ROUND) {
        if hearings.iter().filter(|own| own.reaction == Reaction::Hangs).count() >= MOST_HANGS {
            break;
        }
        let hear =
            |change: &Change, worker: &mut Worker| judge.hear(&specimens[change.specimen], change, worker);
        for heard in judge.target.facilities.workers.map(round, hear)? {
            hearings.extend(heard?);
        }
        tried += round.len();
    }
    Ok((hearings, tried))
}

/// One finding for each way of crashing, and one for hanging.
fn failure_findings(
    judge: &Listener<'_>,
    mut failures: Vec<Hearing<'_>>,
    worker: &mut Worker,
) -> Result<Vec<Weakness>> {
    // A contestant that keeps a judge busy until its time is up gets TLE.
    failures.retain(|own| {
        !(own.reaction == Reaction::Hangs && matches!(own.change.edit, Edit::Repeat(_) | Edit::OnlyRepeat(_)))
    });
    failures
        .sort_by_key(|own| (!is_fault(judge, own), own.said.lines().count().min(own.change.place.line + 1)));
    let mut seen: Vec<Reaction> = Vec::new();
    let mut findings = Vec::new();
    for hearing in failures {
        if seen.contains(&hearing.reaction) || seen.len() == MOST_CRASHES {
            continue;
        }
        seen.push(hearing.reaction.clone());
        let Some(shortest) = confirmed(judge, hearing, worker)? else { continue };
        let (kind, verb, name) = match shortest.reaction {
            Reaction::Hangs => (WeaknessKind::Hang, "hangs", "hang"),
            _ if shortest.has_died() => (WeaknessKind::Crash, "crashes", "crash"),
            _ => (WeaknessKind::Crash, "fails", "crash"),
        };
        let role = judge.profile.role;
        let is_fault = is_fault(judge, &shortest);
        let mut message = format!("the {role} {verb} on a contestant that {}\n", shortest.conduct());
        message += shortest.failure().trim_end();
        if !is_fault {
            message += "\nthis is only a warning, since the problem's grader may never say that";
        }
        findings.push(judge.shown_by(
            Weakness { is_fault, ..Weakness::warning(kind, message) },
            shortest,
            name,
        ));
    }
    Ok(findings)
}

/// Where the problem's grader writes the output, silence is the only change that a contestant can surely cause.
fn is_fault(judge: &Listener<'_>, failure: &Hearing<'_>) -> bool {
    let is_undoubted = failure.change.edit == Edit::Silence && failure.played.ruling.verdict == Verdict::Je;
    !judge.profile.is_behind_grader || is_undoubted
}

/// The failure once more, with all the judge's time, and with as few lines as will do. `None` if it does not repeat.
fn confirmed<'s>(
    judge: &Listener<'_>,
    first: Hearing<'s>,
    worker: &mut Worker,
) -> Result<Option<Hearing<'s>>> {
    let Hearing { specimen, change, said, reaction, .. } = first;
    let repeats = |again: &Hearing<'_>| again.reaction == reaction;
    if reaction != Reaction::Hangs {
        let mut shorter = None;
        if let Edit::Repeat(times) = change.edit {
            shorter = judge.fewest_repeats(specimen, times, repeats, worker)?;
        } else if let Some(line) = change.marked_line(&specimen.said) {
            let mut cut = said.clone();
            cut.parts[change.place.part].lines.truncate(line + 1);
            shorter = judge.hear_as(specimen, &change, cut, worker)?.filter(repeats);
        }
        if shorter.is_some() {
            return Ok(shorter);
        }
    }
    Ok(judge.unhurried().hear_as(specimen, &change, said, worker)?.filter(repeats))
}

/// One finding for each reason to doubt what the judge accepted.
fn acceptance_findings(
    judge: &Listener<'_>,
    specimens: &[Specimen],
    mut hearings: Vec<Hearing<'_>>,
    is_steady: bool,
    worker: &mut Worker,
) -> Result<Vec<Weakness>> {
    let accepts_near_answers = accepts_near_answers(&hearings);
    hearings.retain(|own| own.reaction == Reaction::Accepts && were_all_answered(own));
    let mut by_doubt: BTreeMap<Doubt, Hearing<'_>> = BTreeMap::new();
    for hearing in hearings {
        if let Some(doubt) = hearing.change.doubt.filter(|&doubt| is_suspicious(judge, &hearing, doubt)) {
            by_doubt.entry(doubt).or_insert(hearing);
        }
    }
    // Whatever else such a judge accepts has most likely the same cause.
    if let Some(silence) = by_doubt.remove(&Doubt::Silence) {
        return Ok(vec![silence_finding(judge, specimens, silence, worker)?]);
    }
    if !is_steady {
        return Ok(Vec::new());
    }
    if !accepts_near_answers || by_doubt.contains_key(&Doubt::OtherAnswer) {
        by_doubt.remove(&Doubt::NearAnswer);
    }
    let finding = |(doubt, hearing): (Doubt, Hearing<'_>)| {
        let mut message =
            format!("the {} accepts a contestant that {}", judge.profile.role, hearing.conduct());
        if doubt == Doubt::NearAnswer {
            message += "\non each test that was tried, it accepts an answer that is one off";
        }
        judge.shown_by(Weakness::warning(WeaknessKind::AcceptsChange, message), hearing, "accepted")
    };
    Ok(by_doubt.into_iter().map(finding).collect())
}

fn is_suspicious(judge: &Listener<'_>, accepted: &Hearing<'_>, doubt: Doubt) -> bool {
    let profile = &judge.profile;
    let place = accepted.change.place;
    let is_answer = accepted.specimen.said.parts[place.part].last_said() == Some(place.line);
    match doubt {
        _ if accepted.specimen.scores_nothing() => false,
        Doubt::Silence | Doubt::OtherAnswer | Doubt::EndlessQuestions => true,
        _ if profile.is_behind_grader => false,
        Doubt::TextAfterEnd => !profile.ignores_the_rest,
        Doubt::OutOfRange | Doubt::UnknownWord => is_answer || !profile.is_informal,
        Doubt::Incomplete | Doubt::NotANumber | Doubt::NearAnswer => true,
    }
}

/// Whether each of several tests accepts a neighbour of its right answer.
fn accepts_near_answers(hearings: &[Hearing<'_>]) -> bool {
    let mut by_specimen: BTreeMap<usize, bool> = BTreeMap::new();
    for near in hearings.iter().filter(|own| own.change.doubt == Some(Doubt::NearAnswer)) {
        *by_specimen.entry(near.change.specimen).or_default() |= near.reaction == Reaction::Accepts;
    }
    by_specimen.len() > 1 && by_specimen.values().all(|&accepts| accepts)
}

/// Silence may be a right answer to a small test, so it is a fault only if a large one accepts it too.
fn silence_finding(
    judge: &Listener<'_>,
    specimens: &[Specimen],
    silence: Hearing<'_>,
    worker: &mut Worker,
) -> Result<Weakness> {
    let cases = judge.target.cases_by_size();
    let mut witnesses = Vec::new();
    if judge.target.package.is_some() {
        for (_, case) in [cases.get(cases.len() / 2), cases.last()].into_iter().flatten() {
            witnesses.extend(judge.target.specimen(case, worker)?);
        }
    }
    let mut is_fault = true;
    for specimen in specimens[1..].iter().chain(&witnesses) {
        let heard = judge.unhurried().hear(specimen, &silence.change, worker)?;
        is_fault &= heard.is_some_and(|heard| heard.reaction == Reaction::Accepts);
    }
    let mut message = format!("the {} accepts a contestant that prints nothing", judge.profile.role);
    if !is_fault {
        message += "\nit rejects silence on other tests, so that may be a right answer to this one";
    }
    let found = Weakness { is_fault, ..Weakness::warning(WeaknessKind::AcceptsSilence, message) };
    Ok(judge.shown_by(found, silence, "silence"))
}
