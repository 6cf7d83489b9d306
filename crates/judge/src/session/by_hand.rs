//! `orak play --against`: the user types the judge's side.

use std::path::Path;

use anyhow::{Result, anyhow};
use orak_build::{BuildError, Program, command_program, read_submission};
use orak_exec::{Worker, play_with_typed_judge};
use orak_files::{check_writable, write_whole};
use orak_model::transcript::Transcript;
use orak_model::{Limits, Verdict};

use crate::problem::{Contestants, Facilities};

/// There is no problem to state any, so these only end a program that has run away.
const LIMITS: Limits = Limits { time_ms: 10_000, memory_mib: 1024, output_mib: 16 };

/// Returns the verdict and the message of a program that did not build or end well.
pub fn play_by_hand(
    facilities: &Facilities,
    contestant: &Contestants,
    save: Option<&Path>,
) -> Result<Option<(Verdict, String)>> {
    save.into_iter().try_for_each(check_writable)?;
    facilities.workers.at_one(|worker| {
        facilities.enter_sandbox(worker)?;
        let program = match build_alone(facilities, contestant, worker) {
            Ok(program) => program,
            Err(BuildError::Source(complaint)) => return Ok(Some((Verdict::Ce, complaint))),
            Err(other) => return Err(other.into_anyhow()),
        };
        let limits = program.language.as_ref().map_or(LIMITS, |language| language.allow(LIMITS));
        let listener = facilities.options.listener.as_deref();
        let pass = play_with_typed_judge(worker.contestant()?, &program.invocation, limits, listener)?;
        let failure = pass.end.failure(limits);
        if let Some(path) = save {
            let transcript = Transcript { passes: vec![pass], ..Transcript::default() };
            write_whole(path, |out| transcript.write_interaction(out))?;
        }
        Ok(failure.map(|ruling| (ruling.verdict, ruling.message())))
    })
}

fn build_alone(
    facilities: &Facilities,
    contestant: &Contestants,
    worker: &mut Worker,
) -> Result<Program, BuildError> {
    let Facilities { builder, root, .. } = facilities;
    match contestant {
        Contestants::Command(words) => Ok(command_program(builder, words, root)?),
        Contestants::Paths(paths) if paths.len() == 1 => {
            contestant.check_readable()?;
            let source = read_submission(builder, &paths[0], root, facilities.options.language.as_deref())?;
            builder.build(&source, None, worker.contestant()?)
        }
        _ => Err(anyhow!("name one submission to play against").into()),
    }
}
