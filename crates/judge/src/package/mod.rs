//! Problems that bring their own tests and validator: ICPC packages and bare interactors.

mod bare;
mod config;
mod data;
mod default_validator;
mod examples;
mod relay;
mod test_case;
mod validator;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use self::bare::BareInteractor;
pub(crate) use self::config::Config;
pub(crate) use self::examples::{Example, examples};
pub(crate) use self::test_case::TestCase;
pub use self::validator::Protocol;
use self::validator::Validator;
use crate::case::{Case, Cases};
use crate::files::{entries, is_executable, name_of, shown};
use crate::limits::Limits;
use crate::problem::ProblemSource;
use crate::program::{CompileError, Program, Source, Workshop};
use crate::station::Station;
use crate::text::snippet;

/// A validator's own time, unless the contestant's wall limit is longer.
const VALIDATOR_TIME: Duration = Duration::from_secs(10);
/// Contest systems do not hold a dialogue to the usual output limit.
const DIALOGUE_LIMIT_MIB: u64 = 256;

pub(crate) struct Test {
    name: Arc<str>,
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
    validator_arguments: Vec<String>,
    contestant_arguments: Vec<String>,
}

pub(crate) struct External {
    pub(crate) name: String,
    pub(crate) source: ProblemSource,
    /// For a package, `time_ms` is 0 until it has been derived.
    pub(crate) limits: Limits,
    /// `None` for a bare interactor.
    pub(crate) config: Option<Config>,
    /// Why nothing can be judged: the validator did not build.
    pub(crate) broken: Option<String>,
    is_interactive: bool,
    /// `None` for the default validator.
    validator: Option<Validator>,
    validator_time: Option<Duration>,
    tests: Vec<Test>,
}

impl External {
    pub(crate) fn package(root: &Path, workshop: &Workshop, station: &mut Station) -> Result<Self> {
        let config = Config::read(root)?;
        let tests = data::tests(root, &config)?;
        let mut problem = Self {
            name: snippet(name_of(&root.canonicalize()?), 100),
            source: ProblemSource::Package(root.into()),
            limits: config.limits(),
            is_interactive: config.is_interactive,
            validator_time: config.validation_time(),
            config: None,
            broken: None,
            validator: None,
            tests,
        };
        if let Some(path) = validator_path(root, &config)? {
            let built = problem.build(&path, Some(&config), workshop, station)?;
            problem.validator = built
                .map(|program| Validator::new(&path, program, Protocol::Kattis, config.validation_memory()));
        } else {
            for test in &problem.tests {
                default_validator::Flags::parse(&test.validator_arguments)
                    .with_context(|| format!("{}: {}", shown(root), test.name))?;
            }
        }
        Ok(Self { config: Some(config), ..problem })
    }

    /// `None` if it does not build, which is then noted in `broken`.
    fn build(
        &mut self,
        path: &Path,
        config: Option<&Config>,
        workshop: &Workshop,
        station: &mut Station,
    ) -> Result<Option<Program>> {
        let role = if self.is_interactive { "interactor" } else { "validator" };
        let mut build = || {
            if workshop.languages.by_extension(path).is_none() && is_executable(path) {
                return workshop.command(&[std::path::absolute(path)?.into()]);
            }
            let mut source = Source::read_validator(path, &workshop.languages)?;
            if let Some(config) = config {
                source.rewrite(|text| config.with_constants(text));
            }
            let program = workshop.build(&source, config.map(Config::build_limits), station.contestant()?)?;
            Ok(if path.is_dir() { program.in_own_folder() } else { program })
        };
        match build() {
            Err(error) if error.is::<CompileError>() => {
                self.broken = Some(format!("the {role} {} does not build: {error}", shown(path)));
                Ok(None)
            }
            other => other.map(Some).with_context(|| format!("the {role} {}", shown(path))),
        }
    }

    pub(crate) fn allow_validator(&mut self, time: Option<Duration>) {
        self.validator_time = time.or(self.validator_time);
    }

    pub(crate) fn cases(self: &Arc<Self>) -> Cases {
        (0..self.tests.len())
            .map(|index| Arc::new(TestCase::new(self.clone(), index)) as Arc<dyn Case>)
            .collect()
    }

    /// The test that a transcript was recorded on. A typed dialogue goes by its file's name.
    pub(crate) fn case_named(self: &Arc<Self>, name: &str, file: &Path) -> Result<TestCase> {
        let stem = name_of(&file.with_extension(""));
        let is_it = |test: &Test| {
            if name.is_empty() { test.name.rsplit('/').next() == Some(&stem) } else { *test.name == *name }
        };
        let index = self.tests.iter().position(is_it);
        let index = index.with_context(|| {
            format!(
                "{} has no test `{}`",
                self.name,
                snippet(if name.is_empty() { &stem } else { name }, 100)
            )
        })?;
        Ok(TestCase::new(self.clone(), index))
    }
}

/// The package's one custom validator, if it has one.
fn validator_path(root: &Path, config: &Config) -> Result<Option<PathBuf>> {
    let folder = ["output_validator", "output_validators"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|folder| folder.is_dir());
    let inside = folder.as_deref().map(entries).transpose()?.unwrap_or_default();
    let Some(folder) = folder.filter(|_| !inside.is_empty() && config.may_have_validator()) else {
        ensure!(
            !config.needs_validator(),
            "{}: the problem needs an output validator, and the package has none",
            shown(root)
        );
        return Ok(None);
    };
    match &inside[..] {
        [only] if only.is_dir() => Ok(Some(only.clone())),
        // In the newer formats the folder itself is the program.
        _ if folder.ends_with("output_validator") => Ok(Some(folder)),
        [only] => Ok(Some(only.clone())),
        _ => bail!("{}: several output validators are not supported", shown(&folder)),
    }
}
