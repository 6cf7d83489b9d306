//! One submission to one problem: from its source to its outcome.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};

use super::Judge;
use super::sitting::Sitting;
use crate::case::{Case, Cases};
use crate::files::{fingerprint, name_of, path_word, read_at_most, shown, walk};
use crate::interrupt::Interrupted;
use crate::limits::{Limits, MIB, millis};
use crate::problem::Problem;
use crate::process::CannotRun;
use crate::program::{CompileError, NoToolchain, Program, Recipe, Source, reference_solver};
use crate::results::{Expectation, Outcome, Shard};
use crate::station::Station;
use crate::text::{printable, shell_word};
use crate::verdict::Verdict;

/// The stack that programs written for Baekjoon may count on.
const USUAL_STACK: u64 = 128 * MIB;

#[derive(Clone)]
pub(super) enum Contestant {
    Reference,
    File(PathBuf),
    Command(Vec<OsString>),
}

#[derive(Clone)]
pub(super) enum Plan {
    Cases(Arc<Cases>),
    /// Fresh cases by their number, until the time is up.
    Stress(Arc<dyn Fn(usize) -> Arc<dyn Case> + Send + Sync>, Duration),
    Explore {
        max_n: usize,
    },
}

impl Plan {
    /// How many cases fall to this shard; 0 if that cannot be known.
    pub(super) fn share(&self, shard: Option<Shard>) -> usize {
        match self {
            Self::Cases(cases) => {
                (0..cases.len()).filter(|&index| shard.is_none_or(|shard| shard.holds(index))).count()
            }
            _ => 0,
        }
    }
}

pub(super) struct Entry {
    pub(super) problem: Problem,
    pub(super) contestant: Contestant,
    /// As reports call it.
    pub(super) name: String,
    pub(super) plan: Plan,
    pub(super) expectation: Option<Expectation>,
    pub(super) language: Option<String>,
    pub(super) entry_point: Option<String>,
    /// One of a package's own submissions.
    pub(super) is_example: bool,
    /// Set while a package's time limit is being derived: all cases, under this limit, with nothing saved.
    pub(super) measuring_limit: Option<Duration>,
    /// Its cases are transcripts, all of which are to be played.
    pub(super) is_replay: bool,
    identity: OnceLock<String>,
}

impl Entry {
    pub(super) fn new(problem: Problem, contestant: Contestant, plan: Plan) -> Self {
        let name = match &contestant {
            Contestant::Reference => "reference".into(),
            Contestant::File(path) => shown(path),
            Contestant::Command(words) => words.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        };
        let (expectation, language, entry_point, is_example, measuring_limit, is_replay, identity) =
            Default::default();
        Self {
            problem,
            contestant,
            name,
            plan,
            expectation,
            language,
            entry_point,
            is_example,
            measuring_limit,
            is_replay,
            identity,
        }
    }

    pub(super) fn is_strangers(&self) -> bool {
        !matches!(self.contestant, Contestant::Reference)
    }

    /// A hash of its name and its source.
    pub(super) fn identity(&self) -> &str {
        self.identity.get_or_init(|| {
            let files = match &self.contestant {
                Contestant::File(path) if path.is_dir() => walk(path).unwrap_or_default(),
                Contestant::File(path) => vec![path.clone()],
                _ => Vec::new(),
            };
            let contents =
                files.iter().filter(|file| file.is_file()).filter_map(|file| read_at_most(file, 1).ok());
            fingerprint(contents.chain([self.name.clone().into_bytes()]))
        })
    }

    /// A short name for the folder of its transcripts.
    pub(super) fn file_name(&self) -> String {
        match &self.contestant {
            Contestant::Reference => self.name.clone(),
            Contestant::File(path) => name_of(path),
            Contestant::Command(_) => "command".into(),
        }
    }

    /// The end of a command line that names it. `flag` comes before a file.
    pub(super) fn words(&self, flag: Option<&str>) -> Vec<String> {
        match &self.contestant {
            Contestant::Reference if flag.is_some() => vec![format!("-- orak solve {}", self.problem.name())],
            Contestant::Reference => Vec::new(),
            Contestant::File(path) => {
                let language = self.language.as_ref().map(|name| format!("--lang {}", shell_word(name)));
                language.into_iter().chain(flag.map(Into::into)).chain([path_word(path)]).collect()
            }
            Contestant::Command(_) => vec!["--".into(), self.name.clone()],
        }
    }
}

impl Judge {
    /// `Err` means no verdict, for a reason that the user must put right.
    pub(super) fn judge(&self, entry: &Entry, station: &mut Station) -> Result<Outcome> {
        let mut outcome = Outcome::new(entry.problem.name(), &entry.name, Verdict::Ac, String::new());
        outcome.planned_cases = entry.plan.share(None);
        outcome.expect(entry.expectation.clone());
        outcome.keep_going = self.options.keep_going
            || !outcome.rules.is_empty()
            || entry.measuring_limit.is_some()
            || entry.is_replay;
        let source = self.read(entry)?;
        let command = if let Contestant::Command(words) = &entry.contestant {
            Some(self.workshop.command(words)?)
        } else {
            None
        };
        let judged = self.prepare(entry, source, command, station).and_then(|(program, allowance)| {
            outcome.language = allowance.as_ref().map(|recipe| recipe.name.clone());
            let limits = self.limits(entry, allowance.as_ref());
            outcome.limits = Some(limits);
            Sitting::new(self, entry, &program, limits).play(&mut outcome, station)
        });
        if let Err(error) = judged {
            let cannot_start = matches!(entry.contestant, Contestant::Command(_)) && error.is::<CannotRun>();
            if error.is::<Interrupted>() || error.is::<NoToolchain>() || cannot_start {
                return Err(error);
            }
            outcome.verdict = if error.is::<CompileError>() { Verdict::Ce } else { Verdict::Je };
            outcome.message = self.with_build_hint(printable(format!("{error:#}")));
            outcome.sum_up(false);
            if outcome.verdict == Verdict::Je {
                station.reset();
            }
            self.done.fetch_add(entry.plan.share(self.options.shard), std::sync::atomic::Ordering::Relaxed);
        }
        Ok(outcome)
    }

    fn language_of<'a>(&'a self, entry: &'a Entry) -> Option<&'a str> {
        self.options.language.as_deref().or(entry.language.as_deref())
    }

    fn read(&self, entry: &Entry) -> Result<Option<Source<'_>>> {
        let Contestant::File(path) = &entry.contestant else { return Ok(None) };
        let mut source = Source::read(path, &self.workshop.languages, self.language_of(entry))?;
        if let Some(entry_point) = &entry.entry_point {
            source.enter_at(entry_point);
        }
        if let Some(config) = entry.problem.config().filter(|_| entry.is_example) {
            source.rewrite(|text| config.with_constants(text));
        }
        Ok(Some(source))
    }

    /// The program, and the language whose allowance it gets.
    fn prepare(
        &self,
        entry: &Entry,
        source: Option<Source<'_>>,
        command: Option<Program>,
        station: &mut Station,
    ) -> Result<(Program, Option<Recipe>)> {
        if let Problem::External(problem) = &entry.problem
            && let Some(broken) = &problem.broken
        {
            bail!("{broken}");
        }
        let config = entry.problem.config();
        match (source, command) {
            (Some(source), _) => {
                if let Some(most) = config
                    .and_then(|config| config.code_limit_kib())
                    .filter(|most| source.size() > most * 1024)
                {
                    bail!(CompileError(format!(
                        "the source is larger than the package's code limit of {most} KiB"
                    )));
                }
                let program = self.workshop.build(
                    &source,
                    config.map(|config| config.build_limits()),
                    station.contestant()?,
                )?;
                let language = program.language.clone();
                Ok((program, language))
            }
            (None, Some(mut program)) => {
                let language = self
                    .language_of(entry)
                    .map(|name| self.workshop.languages.named(name))
                    .transpose()?
                    .cloned();
                program.language = language.clone().or(program.language);
                Ok((program, language))
            }
            (None, None) => Ok((reference_solver(entry.problem.name())?, None)),
        }
    }

    fn limits(&self, entry: &Entry, language: Option<&Recipe>) -> Limits {
        // A package's limits are exact, for every language.
        let mut limits = match language.filter(|_| entry.problem.config().is_none()) {
            Some(language) => language.allow(entry.problem.limits()),
            None => entry.problem.limits(),
        };
        if let Some(time) = entry.measuring_limit.or(self.options.time_limit) {
            limits.time_ms = millis(time.as_secs_f64());
        }
        limits.memory_mib = self.options.memory_limit_mib.unwrap_or(limits.memory_mib);
        if let Some(hard) =
            orak_sandbox::hard_stack_limit().filter(|&hard| hard < limits.memory_bytes().min(USUAL_STACK))
        {
            self.warn(format!(
                "this host limits the stack to {} MiB (ulimit -Hs), so deep recursion may be RE \
                 here and pass elsewhere",
                hard / MIB
            ));
        }
        limits
    }
}
