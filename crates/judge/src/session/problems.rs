//! Makes a problem ready to be judged, and works out which of its cases are wanted.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use orak_games::eggs::Position;
use orak_opponents::{fresh_game, selection};

use super::entry::{Contestant, Entry, Plan};
use super::{Judge, Selection};
use crate::case::{Case, Cases};
use crate::eggs::{EggCase, strategies};
use crate::files::{fingerprint, shown, stamp, walk, write_whole};
use crate::interrupt;
use crate::package::{Example, External, examples};
use crate::problem::{Problem, ProblemSource};
use crate::station::locked;
use crate::stones::{StoneCase, read_input};
use crate::verdict::Verdict;

/// The limit under which a package's submissions are timed.
const MEASURING_LIMIT: Duration = Duration::from_secs(30);
const MOST_GAMES: usize = 1_000_000;

fn shared(case: impl Case + 'static) -> Arc<dyn Case> {
    Arc::new(case)
}

impl Entry {
    pub(super) fn example(problem: &Problem, example: &Example, plan: &Plan) -> Self {
        let mut entry = Self::new(problem.clone(), Contestant::File(example.path.clone()), plan.clone());
        (entry.language, entry.entry_point, entry.is_example) =
            (example.language.clone(), example.entry_point.clone(), true);
        entry
    }
}

impl Judge {
    /// Builds the validator. With `for_live_play`, also derives a time limit that is not stated.
    pub(super) fn open(&self, source: &ProblemSource, for_live_play: bool) -> Result<Problem> {
        let load = |station: &mut _| {
            self.enter_sandbox(station, true)?;
            match source {
                ProblemSource::Package(root) => External::package(root, &self.workshop, station),
                ProblemSource::Interactor(bare) => External::bare(bare, &self.workshop, station),
                ProblemSource::Builtin(problem) => bail!("{} is built in", problem.id()),
            }
        };
        let mut problem = match source {
            ProblemSource::Builtin(problem) => return Ok(Problem::Builtin(*problem)),
            _ => self.stations.at_one(load)?,
        };
        problem.allow_validator(self.options.interactor_time_limit);
        problem
            .config
            .iter()
            .flat_map(|config| &config.warnings)
            .for_each(|warning| self.warn(warning.clone()));
        let mut problem = Arc::new(problem);
        if let ProblemSource::Package(root) = source
            && problem.limits.time_ms == 0
        {
            let is_needed = for_live_play && self.options.time_limit.is_none() && problem.broken.is_none();
            let time_ms = if is_needed {
                self.derive_time_limit(root, &problem)?
            } else {
                MEASURING_LIMIT.as_millis() as u64
            };
            Arc::get_mut(&mut problem).context("the package is still in use")?.limits.time_ms = time_ms;
        }
        Ok(Problem::External(problem))
    }

    /// Times the package's own submissions. The result is kept until the package changes, so that
    /// one submission meets the same limit in every run.
    fn derive_time_limit(&self, root: &Path, external: &Arc<External>) -> Result<u64> {
        let (problem, config) =
            (Problem::External(external.clone()), external.config.as_ref().context("not a package")?);
        let key = fingerprint(walk(&root.canonicalize()?)?.iter().map(|file| stamp(file)));
        let note = self.workshop.cache()?.entry(&key).with_extension("ms");
        if let Some(time_ms) = std::fs::read_to_string(&note).ok().and_then(|text| text.parse().ok()) {
            return Ok(time_ms);
        }
        let mut examples = examples(root, config)?;
        examples.retain(|example| !example.timed_by.is_empty());
        let (plan, slowest) = (Plan::Cases(external.cases().into()), std::sync::Mutex::new(None));
        self.planned.fetch_add(examples.len() * plan.share(None), std::sync::atomic::Ordering::Relaxed);
        self.stations.each(examples.len(), |index, station| {
            let mut entry = Entry::example(&problem, &examples[index], &plan);
            entry.measuring_limit = Some(MEASURING_LIMIT);
            // One that cannot be judged or times out sets no limit. `check` reports it.
            let cases = self.judge(&entry, station).map(|outcome| outcome.cases).unwrap_or_default();
            let timed = cases.iter().filter(|case| !matches!(case.verdict, Verdict::Tle | Verdict::Ile));
            let mut slowest = locked(&slowest);
            for case in timed.filter(|case| examples[index].timed_by.iter().any(|rule| rule.covers(case))) {
                *slowest = Some(case.cpu_ms.max(slowest.unwrap_or(0.0)));
            }
        })?;
        interrupt::check()?;
        let slowest = locked(&slowest).with_context(|| {
            format!(
                "{} states no time limit and has no accepted submission that runs here to \
                 derive one from; pass --time-limit",
                shown(root)
            )
        })?;
        let time_ms = config.derived_time_ms(slowest.into());
        // Without the note, the next run measures again.
        let _ = write_whole(&note, |out| write!(out, "{time_ms}"));
        Ok(time_ms)
    }

    /// `None` if the selection is about another problem.
    pub(super) fn plan(&self, problem: &Problem) -> Result<Option<Plan>> {
        let (wanted, seed) = (&self.options.selection, self.options.seed);
        let mut cases: Cases = match problem {
            Problem::External(_)
                if wanted.picks_games() || wanted.input.is_some() || wanted.stress.is_some() =>
            {
                return Ok(None);
            }
            Problem::External(problem) => problem.cases(),
            Problem::Builtin(problem) => match (problem.stone_game(), &wanted.input, wanted.stress) {
                (None, Some(_), _) => return Ok(None),
                (None, None, _) => match egg_plan(wanted, seed)? {
                    Plan::Cases(cases) => Arc::unwrap_or_clone(cases),
                    stress => return Ok(Some(stress)),
                },
                (Some(_), ..) if wanted.picks_games() => return Ok(None),
                (Some(game), Some(input), _) => {
                    vec![shared(StoneCase::listed(game, "input", read_input(game, input)?, seed))]
                }
                (Some(game), None, Some(time)) => {
                    return Ok(Some(Plan::Stress(
                        Arc::new(move |round| shared(StoneCase::generated(game, game.fresh(round), seed))),
                        time,
                    )));
                }
                (Some(game), None, None) => game
                    .suite()
                    .into_iter()
                    .map(|test| shared(StoneCase::generated(game, test, seed)))
                    .collect(),
            },
        };
        let pattern = |text: &String| glob::Pattern::new(text).with_context(|| format!("--case {text}"));
        let patterns = wanted.case_globs.iter().map(pattern).collect::<Result<Vec<_>>>()?;
        cases.retain(|case| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(case.name()))
        });
        Ok((!cases.is_empty()).then(|| Plan::Cases(cases.into())))
    }

    pub(super) fn required_plan(&self, problem: &Problem) -> Result<Plan> {
        let (wanted, name) = (&self.options.selection, problem.name());
        self.plan(problem)?.with_context(|| match () {
            () if wanted.picks_games() && name != "28697" => {
                format!("--n, --opponent, --games and --moves are for 28697, not {name}")
            }
            () if wanted.input.is_some() && wanted.case_globs.is_empty() => {
                format!("--input is for 31541 and 9660, not {name}")
            }
            () if wanted.stress.is_some() => {
                format!("--stress needs a problem that can make fresh cases, which {name} cannot")
            }
            () => format!("no case of {name} matches --case {}", wanted.case_globs.join(", ")),
        })
    }
}

fn egg_plan(wanted: &Selection, seed: u64) -> Result<Plan> {
    let (sizes, strategies) = (wanted.sizes.clone(), strategies(&wanted.opponents)?);
    sizes.iter().try_for_each(|&n| Position::new(n).map(drop))?;
    if let Some(moves) = &wanted.moves {
        let [n] = sizes[..] else { bail!("--moves needs one --n") };
        return Ok(Plan::Cases(vec![shared(EggCase::scripted(n, moves, seed)?)].into()));
    }
    if let Some(time) = wanted.stress {
        return Ok(Plan::Stress(
            Arc::new(move |round| shared(EggCase::new(fresh_game(&sizes, &strategies, seed, round), seed))),
            time,
        ));
    }
    let rounds = wanted.games.unwrap_or(1);
    ensure!(
        rounds == 1 || selection(&sizes, &strategies, 1).len().saturating_mul(rounds) <= MOST_GAMES,
        "that is more than {MOST_GAMES} games; --stress plays without end"
    );
    Ok(Plan::Cases(Arc::new(
        selection(&sizes, &strategies, rounds)
            .into_iter()
            .map(|game| shared(EggCase::new(game, seed)))
            .collect(),
    )))
}
