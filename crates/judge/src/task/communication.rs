//! A test of a communication task: a manager reads it, and talks through named pipes with one or more
//! processes of the contestant's.

use std::ffi::OsString;
use std::io::Seek;

use anyhow::{Context, Result, ensure};
use orak_exec::{Contender, FifoLayout, FifoPaths, Invocation, Relayed};
use orak_formats::{Communication, Convention};
use orak_model::text::shell_word;
use orak_model::transcript::{Pass, Side};
use orak_model::{Limits, Ruling, Verdict, Wiring};
use orak_sandbox::memory_file;

use super::feedback::FeedbackFolder;
use super::pass::{Judged, PassRunner, PlayedPass};
use super::validator::Validator;
use crate::problem::Attempt;

/// Where a manager finds the test, beside its stdin.
const USUAL_INPUT_FILE: &str = "input.txt";

/// Some managers insist on the exact number of their pipes, and the others only need enough.
const COUNTS_TO_TRY: [usize; 3] = [2, 3, 8];

/// Plays a test of a communication task.
pub(super) struct ManagerRunner<'a> {
    pub(super) pass: PassRunner<'a>,
    pub(super) manager: &'a Validator,
    pub(super) setup: Communication,
}

impl ManagerRunner<'_> {
    /// With `recorded`, no contestant runs: those passes stand in for its processes.
    pub(super) fn play(mut self, recorded: Option<&[Pass]>, attempt: &mut Attempt<'_>) -> Result<Judged> {
        let judged = self.play_once(recorded, attempt)?;
        if self.setup.is_count_assumed && judged.ruling.fails() && recorded.is_none() {
            ensure!(
                !self.has_use_for_more(&judged, attempt)?,
                "this export does not say how many processes of a solution talk to {}, and one is too few: give \
                 --processes N. A manager takes two pipes for each",
                self.manager.name
            );
        }
        Ok(judged)
    }

    /// Plays the test again with more processes. A manager that lacked their pipes now talks to them or, if it
    /// had given up at its start, to the first.
    fn has_use_for_more(&mut self, alone: &Judged, attempt: &mut Attempt<'_>) -> Result<bool> {
        let mut unseen = attempt.unseen();
        let is_spoken_to =
            |own: &PlayedPass| own.pass.dialogue.speeches().any(|speech| speech.side == Side::Judge);
        let had_begun = alone.played.iter().any(is_spoken_to);
        for processes in COUNTS_TO_TRY {
            self.setup.processes = processes;
            let played = self.play_once(None, &mut unseen)?.played;
            if played.iter().any(|own| is_spoken_to(own) && (own.pass.process != Some(0) || !had_begun)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn play_once(&self, recorded: Option<&[Pass]>, attempt: &mut Attempt<'_>) -> Result<Judged> {
        let manager = self.manager;
        let runner = self.pass.runner;
        let wiring = match (self.setup.wiring, recorded) {
            (Some(stated), _) => stated,
            (None, Some(_)) => Wiring::Stdio,
            (None, None) => runner.stub_wirings.of(attempt, self.setup.processes)?,
        };
        let folder = FeedbackFolder::create(attempt.worker.validator()?)?;
        let input = self.pass.test.input.as_deref().context("a manager needs an input")?;
        let stdin = runner.inputs.open(input)?;
        let mut stdout = memory_file()?;
        folder.put_input(manager.source.input_file.as_deref().unwrap_or(USUAL_INPUT_FILE), input)?;
        let live = if recorded.is_some() { Vec::new() } else { self.contestants(wiring, attempt)? };
        let contenders = match recorded {
            Some(passes) => self.in_process_order(passes)?.into_iter().map(Contender::Recorded).collect(),
            None => live.iter().map(Contender::Live).collect::<Vec<_>>(),
        };
        let layout = FifoLayout { stdin: &stdin, stdout: &stdout };
        let (Relayed { pass: mut passes, contestant_failure, .. }, mut finding) = manager.converse(
            &self.manager_call(attempt)?,
            &folder,
            Some(&stdout),
            attempt,
            |relay, worker| relay.run_on_fifos(worker, &contenders, &layout, wiring),
        )?;
        let mut ruling = contestant_failure.unwrap_or_else(|| manager.ruling(&finding));
        if self.setup.processes > 1 {
            put_deciding_process_last(&mut passes, &ruling);
            if matches!(ruling.verdict, Verdict::Ac | Verdict::Wa) {
                ruling = passed_time_together(&passes, attempt.limits).unwrap_or(ruling);
            }
        }
        // The manager's stdout is the checker's input or, in a run that makes the test's answer, that answer.
        stdout.rewind()?;
        folder.put_tout(&stdout)?;
        if let Some(checker) = &runner.checker
            && !ruling.fails()
        {
            (ruling, finding) = self.pass.check_after(&finding, checker, &folder, attempt)?;
        }
        Ok(Judged::new(passes, ruling, Some(finding)))
    }

    /// For each process it is given the pipe from it, and then the pipe to it: by name, or as SIO2 does.
    fn manager_call(&self, attempt: &mut Attempt<'_>) -> Result<Invocation> {
        if self.manager.convention() == Convention::Sio2 {
            return Ok(on_descriptors(&self.manager.program, &attempt.worker.judge_fifos(0)?));
        }
        let mut arguments = Vec::new();
        for process in 0..self.setup.processes {
            let fifos = attempt.worker.judge_fifos(process)?;
            arguments.extend([fifos.input.into(), fifos.output.into()]);
        }
        Ok(self.manager.program.with(arguments, &[]))
    }

    /// Each process is given its pipes if it opens them itself, and its number if it is one of several.
    fn contestants(&self, wiring: Wiring, attempt: &mut Attempt<'_>) -> Result<Vec<Invocation>> {
        let mut contestants = Vec::new();
        for process in 0..self.setup.processes {
            let mut arguments: Vec<OsString> = Vec::new();
            if wiring == Wiring::Fifos {
                let fifos = attempt.worker.contestant_fifos(process)?;
                arguments.extend([fifos.input.into(), fifos.output.into()]);
            }
            if self.setup.processes > 1 || self.manager.convention() == Convention::Sio2 {
                arguments.push(process.to_string().into());
            }
            contestants.push(attempt.program.invocation.with(arguments, &[]));
        }
        Ok(contestants)
    }

    /// A typed dialogue does not number its processes, and has them in order.
    fn in_process_order<'p>(&self, passes: &'p [Pass]) -> Result<Vec<&'p Pass>> {
        ensure!(
            passes.len() == self.setup.processes,
            "the task runs {} processes, and the transcript has {}",
            self.setup.processes,
            passes.len()
        );
        let mut ordered: Vec<(usize, &Pass)> = passes.iter().enumerate().collect();
        ordered.sort_by_key(|&(place, pass)| pass.process.map_or(place, |process| process as usize));
        Ok(ordered.into_iter().map(|(_, pass)| pass).collect())
    }
}

/// SIO2's interactor is told the number of processes, and two open descriptors for each. A shell opens them.
fn on_descriptors(program: &Invocation, pipes: &FifoPaths) -> Invocation {
    let script =
        format!(r#"exec "$0" "$@" 1 3 4 3<{} 4>{}"#, shell_word(&pipes.input), shell_word(&pipes.output));
    let mut arguments: Vec<OsString> =
        vec!["sh".into(), "-c".into(), script.into(), program.executable.clone().into()];
    arguments.extend(program.arguments.iter().skip(1).cloned());
    Invocation { executable: "/bin/sh".into(), arguments, ..program.clone() }
}

/// The deciding process is the one that failed or, if none did, the one that spoke last. Only its pass keeps the
/// manager's ending.
fn put_deciding_process_last(passes: &mut Vec<Pass>, ruling: &Ruling) {
    for (pass, process) in passes.iter_mut().zip(0..) {
        pass.process = Some(process);
    }
    let last_spoke_at = |pass: &Pass| {
        pass.dialogue
            .speeches()
            .filter(|speech| speech.side == Side::Contestant)
            .last()
            .map(|speech| speech.micros)
    };
    let deciding = match ruling.culprit {
        Some(place) => Some(place),
        None if ruling.fails() => (0..passes.len()).max_by_key(|&place| last_spoke_at(&passes[place])),
        None => None,
    };
    let deciding = passes.remove(deciding.unwrap_or(passes.len() - 1));
    passes.iter_mut().for_each(|pass| pass.judge_end = None);
    passes.push(deciding);
}

/// The time limit is for all processes together.
fn passed_time_together(passes: &[Pass], limits: Limits) -> Option<Ruling> {
    let cpu_ms: f64 = passes.iter().map(|pass| pass.end.cpu_ms).sum();
    let count = passes.len();
    let seconds = limits.time().as_secs_f64();
    let message = format!("its {count} processes together used more than the time limit of {seconds} s");
    (cpu_ms > limits.time_ms as f64).then(|| Ruling::new(Verdict::Tle, message))
}
