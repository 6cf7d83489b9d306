//! A test of a communication task: a manager reads it, and talks through named pipes with one or more
//! processes of the contestant's.

use std::ffi::OsString;
use std::io::Seek;

use anyhow::{Context, Result, ensure};

use super::feedback::FeedbackFolder;
use super::pass::PassRunner;
use super::printed_score::message_of;
use super::validator::Validator;
use crate::exec::{Contender, FifoLayout, Invocation, Relay, Relayed, Wiring, memory_file};
use crate::model::{Limits, Ruling, Verdict};
use crate::problem::Attempt;
use crate::transcript::{Pass, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Communication {
    pub(crate) processes: usize,
    /// How the contestant's stub reaches the manager.
    pub(crate) wiring: Wiring,
}

/// What came of a test.
pub(super) struct ManagedTest {
    pub(super) ruling: Ruling,
    /// One for each process. The one that the ruling is about comes last, where reports look for it.
    pub(super) passes: Vec<Pass>,
    /// What the manager and the checker said.
    pub(super) said: String,
}

impl Communication {
    /// With `recorded`, no contestant runs: those passes stand in for its processes.
    pub(super) fn play(
        self,
        runner: &PassRunner<'_>,
        manager: &Validator,
        recorded: Option<&[Pass]>,
        attempt: &mut Attempt<'_>,
    ) -> Result<ManagedTest> {
        let folder = FeedbackFolder::create(attempt.worker.validator()?)?;
        let input = runner.test.input.as_deref().context("a manager needs an input")?;
        let (stdin, mut stdout) = (runner.runner.inputs.open(input)?, memory_file()?);
        if let Some(name) = manager.input_file() {
            folder.put_input(name, input)?;
        }
        let live = if recorded.is_some() { Vec::new() } else { self.contestants(attempt)? };
        let contenders = match recorded {
            Some(passes) => self.in_process_order(passes)?.into_iter().map(Contender::Recorded).collect(),
            None => live.iter().map(Contender::Live).collect::<Vec<_>>(),
        };
        let manager_limits = manager.limits(attempt);
        let relay = Relay {
            interactor: &manager.program().with(self.manager_arguments(attempt)?, &[]),
            interactor_limits: manager_limits,
            opinion: &|end, progress| manager.printed_opinion(end, &stdout, manager_limits, progress),
            limits: attempt.limits,
            listener: attempt.listener,
        };
        let layout = FifoLayout { stdin: &stdin, stdout: &stdout, contestants: self.wiring };
        let Relayed { pass: mut passes, interactor: end, opinion, contestant_failure } =
            relay.run_on_fifos(attempt.worker, &contenders, &layout)?;
        let mut said = message_of(&end);
        let mut ruling =
            contestant_failure.unwrap_or_else(|| manager.printed_ruling(&opinion, &end, &stdout));
        if self.processes > 1 {
            put_deciding_process_last(&mut passes, &ruling, attempt.limits);
            if matches!(ruling.verdict, Verdict::Ac | Verdict::Wa) {
                ruling = passed_time_together(&passes, attempt.limits).unwrap_or(ruling);
            }
        }
        if let Some(checker) = runner.runner.checker.as_ref().filter(|_| !ruling.fails()) {
            stdout.rewind()?;
            folder.put_tout(&stdout)?;
            let (checked, checker_said) = runner.run_scoring_checker(checker, &folder, attempt)?;
            (ruling, said) = (checked, format!("{}\n{checker_said}", said.trim_end()));
        } else if !manager.prints_score() {
            // This run makes the test's answer, which is taken from there.
            stdout.rewind()?;
            folder.put_tout(&stdout)?;
        }
        Ok(ManagedTest { ruling, passes, said })
    }

    /// For each process, the pipe from it and then the pipe to it.
    fn manager_arguments(self, attempt: &mut Attempt<'_>) -> Result<Vec<OsString>> {
        let mut arguments = Vec::new();
        for process in 0..self.processes {
            let fifos = attempt.worker.judge_fifos(process)?;
            arguments.extend([fifos.input.into(), fifos.output.into()]);
        }
        Ok(arguments)
    }

    /// Each process is given its pipes if it opens them itself, and its number if it is one of several.
    fn contestants(self, attempt: &mut Attempt<'_>) -> Result<Vec<Invocation>> {
        let mut contestants = Vec::new();
        for process in 0..self.processes {
            let mut arguments: Vec<OsString> = Vec::new();
            if self.wiring == Wiring::Fifos {
                let fifos = attempt.worker.contestant_fifos(process)?;
                arguments.extend([fifos.input.into(), fifos.output.into()]);
            }
            if self.processes > 1 {
                arguments.push(process.to_string().into());
            }
            contestants.push(attempt.program.invocation.with(arguments, &[]));
        }
        Ok(contestants)
    }

    /// A typed dialogue does not number its processes, and has them in order.
    fn in_process_order(self, passes: &[Pass]) -> Result<Vec<&Pass>> {
        ensure!(
            passes.len() == self.processes,
            "the task runs {} processes, and the transcript has {}",
            self.processes,
            passes.len()
        );
        let mut ordered: Vec<(usize, &Pass)> = passes.iter().enumerate().collect();
        ordered.sort_by_key(|&(place, pass)| pass.process.map_or(place, |process| process as usize));
        Ok(ordered.into_iter().map(|(_, pass)| pass).collect())
    }
}

/// That is the one that failed or, if none did, the one that spoke last. It alone keeps the manager's ending.
fn put_deciding_process_last(passes: &mut Vec<Pass>, ruling: &Ruling, limits: Limits) {
    for (pass, process) in passes.iter_mut().zip(0..) {
        pass.process = Some(process);
    }
    let is_to_blame =
        |pass: &Pass| pass.end.failure(limits).is_some_and(|own| ruling.message.starts_with(&own.message));
    let last_spoke_at = |pass: &Pass| {
        pass.dialogue
            .speeches()
            .filter(|speech| speech.side == Side::Contestant)
            .last()
            .map(|speech| speech.micros)
    };
    let deciding = match passes.iter().position(is_to_blame) {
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
    let (count, seconds) = (passes.len(), limits.time().as_secs_f64());
    let message = format!("its {count} processes together used more than the time limit of {seconds} s");
    (cpu_ms > limits.time_ms as f64).then(|| Ruling::new(Verdict::Tle, message))
}
