//! The generators and solutions that make a problem's tests: how they are built and run.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use orak_build::{
    BuildError, Builder, Program, Reader, allow_read_hint, prefer_pypy, problems_executable,
    read_problems_program, worth_allowing,
};
use orak_exec::{Invocation, Worker, run_batch};
use orak_files::name_of;
use orak_formats::{OwnProgram, Terms, Test};
use orak_model::{Limits, Role, Ruling};

use crate::problem::{adapt_own, include_in};
use crate::task::inputs::sealed_copy;

/// For one run of a generator, or of the solution that gives an answer.
pub(super) const MAKER_LIMITS: Limits = Limits { time_ms: 60_000, memory_mib: 4096, output_mib: 512 };

/// Those limits, with the time that the problem states for it.
pub(super) fn maker_limits(terms: &Terms) -> Limits {
    Limits { time_ms: terms.generator_time_ms.unwrap_or(MAKER_LIMITS.time_ms), ..MAKER_LIMITS }
}

const TESTLIB_HINT: &str = "hint: orak brings no testlib.h; put the contest's copy beside this file, or name its \
                            folder both in CPLUS_INCLUDE_PATH and with --allow-read";

const LARGEST_COMPANION_MIB: u64 = 16;

/// Builds one of the problem's programs, or finds it in the cache.
pub(in crate::task) fn build_own(
    own: &OwnProgram,
    terms: &Terms,
    builder: &Builder,
    worker: &mut Worker,
) -> Result<Program, BuildError> {
    let root = &terms.root;
    root.check(&own.path).with_context(|| root.cannot_read(&own.path))?;
    let is_source = own.language.is_some() || builder.languages.by_extension(&own.path).is_some();
    if !is_source && let Some(program) = problems_executable(builder, &own.path, root)? {
        return Ok(program);
    }
    let mut source =
        read_problems_program(builder, &own.path, root, own.language.as_deref(), worker.contestant()?)?;
    if terms.prefers_pypy && own.language.is_none() {
        prefer_pypy(builder, &mut source);
    }
    if let Some(entry_point) = &own.entry_point {
        source.enter_at(entry_point);
    }
    let mut companions = Vec::new();
    for path in &own.companions {
        companions.push((name_of(path).into(), root.read_at_most(path, LARGEST_COMPANION_MIB)?));
    }
    source.include(companions);
    adapt_own(terms, &mut source)?;
    if own.is_submission {
        include_in(terms, &own.path, &mut source)?;
    }
    let mut program =
        builder.build(&source, terms.build_limits, worker.contestant()?).map_err(|error| match error {
            BuildError::Source(complaint) => {
                let reader = Reader::Source(&own.path, builder.languages.by_extension(&own.path));
                BuildError::Source(with_hint(complaint, reader, builder))
            }
            other => other,
        })?;
    if own.is_submission {
        program.invocation.files = terms.named_files();
    }
    Ok(program)
}

/// The inner `Err` says that the program of this name does not build, which is the problem's fault and not orak's.
pub(crate) fn built_or_defect<T>(built: Result<T, BuildError>, name: &str) -> Result<Result<T, String>> {
    match built {
        Ok(built) => Ok(Ok(built)),
        Err(BuildError::Source(complaint)) => Ok(Err(format!("{name} does not build: {complaint}"))),
        Err(error) => Err(error.into_anyhow().context(name.to_owned())),
    }
}

/// Adds advice to a compiler's complaint about a file that it could not read.
fn with_hint(complaint: String, reader: Reader<'_>, builder: &Builder) -> String {
    match worth_allowing(builder, &complaint, reader) {
        Some(path) => format!("{complaint}\n{}", allow_read_hint(&path)),
        None if complaint.contains("testlib.h: No such file") => format!("{complaint}\n{TESTLIB_HINT}"),
        None => complaint,
    }
}

/// Runs a generator or a solution in an empty scratch folder, which is the validator's, and stays as
/// the program left it. Returns what went wrong, if anything did.
pub(super) fn run_maker(
    call: &Invocation,
    stdin: &File,
    stdout: &File,
    limits: Limits,
    worker: &mut Worker,
) -> Result<Option<Ruling>> {
    let launcher = worker.validator()?;
    launcher.scratch().clear()?;
    Ok(run_batch(launcher, call, Role::Validator, limits, stdin, stdout)?.failure(limits))
}

/// Runs a batch solution on a test's input, to make its answer. Returns what went wrong, if anything did.
pub(in crate::task) fn run_solution(
    solution: &Program,
    test: &Test,
    answer: &Path,
    terms: &Terms,
    worker: &mut Worker,
) -> Result<Option<Ruling>> {
    let call = solution.invocation.with(test.contestant_arguments.iter().map(Into::into), &[]);
    let stdin = sealed_copy(input_of(test)?)?.open()?;
    run_maker(&call, &stdin, &File::create(answer)?, maker_limits(terms), worker)
}

pub(super) fn input_of(test: &Test) -> Result<&Path> {
    test.input.as_deref().with_context(|| format!("the test `{}` has no input", test.name))
}
