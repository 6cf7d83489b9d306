//! A task whose tests come from the user's generator.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result};
use orak_exec::run_batch;
use orak_files::{name_of, shown};
use orak_formats::{Task, Terms};
use orak_model::Role;
use orak_model::text::excerpt;
use orak_model::transcript::Transcript;
use orak_sandbox::null_file;
use orak_search::{DrawLog, DrawPlan};

use super::earlier_failures::{after, earlier_failures};
use super::games::{Arena, DEFAULT_GAMES, DrawnCase, FreshGame, GameDetail, fresh_games, name_of_game};
use super::recording::{recorded_plan, with_draws};
use super::referee::{fault_of, script_limits, tidy};
use super::script::{DrawChannel, DrawingScript};
use super::variety::Variety;
use crate::problem::{
    Attempt, Case, CaseList, Clues, Facilities, Notices, Package, Plan, Played, Problem, ProblemKind,
    Scoring, Selection,
};
use crate::task::{FreshTest, FreshTests, TaskScoring, built_or_defect};

const TRIAL_TESTS: u64 = 3;

pub struct GeneratedTask {
    tests: Arc<FreshTests>,
    path: PathBuf,
    reference: Option<PathBuf>,
    /// The tests that have failed in earlier runs.
    earlier: CaseList,
    scoring: Option<TaskScoring>,
    /// `Err` says why the generator does not build.
    built: Result<Arc<TestMill>, String>,
}

/// Runs the generator, and judges the contestant on what it prints.
struct TestMill {
    script: DrawingScript,
    tests: Arc<FreshTests>,
    warnings: Notices,
    variety: Variety,
    /// What transcripts call this version of the generator, if a later run is to play their tests first.
    label: Option<String>,
}

impl GeneratedTask {
    /// Builds the generator at `path` and the task's programs.
    pub fn prepare(task: Task, path: &Path, facilities: &Facilities) -> Result<Self> {
        path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        let tests = Arc::new(FreshTests::prepare(task, facilities)?);
        let root = &tests.runner.terms().root;
        let mut label = None;
        if facilities.options.reference.is_some() {
            let hash = root.fingerprint_of_contents(path)?;
            label = Some(format!("{} ({})", name_of(path), &hash[..12]));
        }
        let script = facilities.workers.at_one(|worker| {
            let built = DrawingScript::build(path, root, &facilities.builder, worker);
            built_or_defect(built, &format!("the generator {}", shown(path)))
        })?;
        let built = script.map(|script| {
            Arc::new(TestMill {
                script,
                tests: tests.clone(),
                warnings: facilities.warnings.clone(),
                variety: Variety::default(),
                label: label.clone(),
            })
        });
        if let Ok(mill) = &built {
            tests.try_judge(facilities, |attempt| mill.trial_tests(attempt))?;
        }
        let options = &facilities.options;
        let games = 1..=options.selection.games.unwrap_or(DEFAULT_GAMES);
        let scoring = tests.heuristic_scoring(games.map(name_of_game));
        // Shards and scores need the same cases wherever they are played.
        let may_add_cases = options.shard.is_none() && scoring.is_none();
        let earlier = match &label {
            Some(label) if may_add_cases => earlier_failures(&tests, label),
            _ => Vec::new(),
        };
        let reference = options.reference.clone();
        Ok(Self { tests, path: path.into(), reference, built, earlier, scoring })
    }

    fn mill(&self) -> Result<Arc<TestMill>> {
        self.built.clone().map_err(Error::msg)
    }

    /// Whether only the generator can give a transcript's test.
    fn must_generate(&self, transcript: &Transcript, path: &Path) -> bool {
        // A test that could not be used has no digest, and gets its verdict only by being made again.
        let is_saved =
            transcript.header.input.is_some() && self.tests.runner.test_beside(path, transcript).is_some();
        transcript.header.draws.is_some() && !is_saved
    }
}

impl TestMill {
    /// Makes a few tests for the judge's trial.
    fn trial_tests(&self, attempt: &mut Attempt<'_>) -> Result<Vec<FreshTest>> {
        let make = |seed| Ok(self.make(&DrawPlan::among_simplest(Vec::new(), 8, seed), seed, attempt)?.0);
        (1..=TRIAL_TESTS).map(make).collect()
    }

    fn make(
        &self,
        plan: &DrawPlan,
        argument: u64,
        attempt: &mut Attempt<'_>,
    ) -> Result<(FreshTest, DrawLog)> {
        let mut test = self.tests.start()?;
        let limits = script_limits(attempt);
        let path = shown(&self.script.path);
        let call = self.script.invocation.with([argument.to_string().into()], &[]);
        let launcher = attempt.worker.validator()?;
        let channel = DrawChannel::open(launcher, plan)?;
        let end =
            run_batch(launcher, &call, Role::Validator, limits, &null_file()?, &File::create(test.input())?)?;
        let log = channel.log(&self.script)?;
        if let Some(source) = &log.outside {
            self.warnings
                .add(format!("the generator {path} uses {}, so its tests may not shrink", tidy(source)));
        }
        let fault =
            log.rejection.as_ref().map(|own| tidy(&own.message)).or_else(|| fault_of(&end, &log, limits));
        test.objection = match fault {
            Some(fault) => {
                Some(format!("the generator {path} failed: {fault}\n{}", excerpt(&end.stderr, 4, 16)))
            }
            None => self.tests.complete(&test, attempt)?,
        };
        Ok((test, log))
    }
}

impl Arena for TestMill {
    fn play(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<(Played, GameDetail)> {
        let argument = plan.luck();
        let (test, log) = self.make(plan, argument, attempt)?;
        let mut played = self.tests.play(&test, attempt)?;
        if played.ruling.fails() && (log.draw_count == 0 || log.outside.is_some()) {
            played.ruling.notes.push(format!("the generator's seed: {argument}"));
        }
        if let Some(input) = &mut played.transcript.header.input {
            input.generator.clone_from(&self.label);
        }
        Ok((played, GameDetail::new(log, Some(test))))
    }

    fn audit(&self, game: FreshGame, _: &DrawPlan, played: &Played, _: &mut Attempt<'_>) -> Result<()> {
        let Some(GameDetail { log, test: Some(test), .. }) = played.detail_as() else { return Ok(()) };
        if let Some(flaw) = self.variety.note(game, &test.input(), log.draw_count > 0)? {
            let remedy =
                if log.draw_count > 0 { "print what it draws" } else { "seed itself from its argument" };
            self.warnings.add(format!("the generator {} {flaw}; it must {remedy}", shown(&self.script.path)));
        }
        Ok(())
    }
}

impl Problem for GeneratedTask {
    fn name(&self) -> &str {
        self.tests.runner.name()
    }

    fn terms(&self) -> &Terms {
        self.tests.runner.terms()
    }

    fn kind(&self) -> ProblemKind<'_> {
        self.tests.runner.kind()
    }

    fn plan(self: Arc<Self>, selection: &Selection, seed: u64) -> Result<Plan> {
        let Ok(mill) = &self.built else { return Ok(Plan::Cases(Arc::default())) };
        // Scores compare only on tests that are drawn as the contest draws them.
        let uniform = selection.uniform || self.scoring.is_some();
        let selection = Selection { uniform, ..selection.clone() };
        Ok(after(self.earlier.clone(), fresh_games(mill.clone(), self.name(), &selection, seed)?))
    }

    fn package(self: Arc<Self>) -> Option<Arc<dyn Package>> {
        Some(self.tests.runner.clone())
    }

    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        path: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        if !self.must_generate(&transcript, path) {
            return self.tests.runner.clone().review(transcript, path, attempt);
        }
        let header = transcript.header.clone();
        let (test, log) = self.mill()?.make(&recorded_plan(&header)?, header.seed, attempt)?;
        let played = self.tests.review(&test, transcript, attempt)?;
        Ok(with_draws(played, GameDetail::new(log, Some(test)), &header, true))
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>> {
        if self.must_generate(&transcript, path) {
            return Ok(Arc::new(DrawnCase::recorded(self.mill()?, &transcript.header)?));
        }
        self.tests.runner.clone().recorded_case(transcript, path)
    }

    fn clues(&self, played: &Played) -> Clues {
        let generated = played.detail_as::<GameDetail>().and_then(|detail| detail.test.as_ref());
        match generated.or(played.detail_as::<FreshTest>()) {
            Some(test) => self.tests.clues(test, played),
            None => self.tests.runner.clues(played),
        }
    }

    fn fingerprint(&self) -> Result<String> {
        let mut hashes = self.tests.runner.fingerprint()?;
        for program in self.reference.iter().chain([&self.path]) {
            hashes += &self.tests.runner.hash_of_program(program)?;
        }
        Ok(hashes)
    }

    fn scoring(&self) -> Option<&dyn Scoring> {
        Some(self.scoring.as_ref()?)
    }

    fn defect(&self) -> Option<&str> {
        self.tests.runner.defect().or(self.built.as_ref().err().map(String::as_str))
    }
}
