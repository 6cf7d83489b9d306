//! The problem that a short judge makes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, ensure};
use orak_build::{Builder, Source};
use orak_files::{
    Root, entries, is_named_like_a_transcript, language_of, name_of, real_path, shown, stem_of,
};
use orak_formats::Terms;
use orak_model::results::Expected;
use orak_model::transcript::Transcript;
use orak_model::{Limits, Ruling, Verdict};

use super::exploration::EveryDraw;
use super::export::TestPicker;
use super::games::{DrawnCase, GameDetail, fresh_games};
use super::recording::{recorded_plan, with_draws};
use super::referee::ScriptReferee;
use super::script::DrawingScript;
use crate::problem::{
    Attempt, Case, Explorable, Exploration, Facilities, JudgingSide, Plan, Played, Problem, ProblemKind,
    Selection,
};
use crate::task::built_or_defect;

const USUAL_STEM: &str = "judge";

pub struct ScriptedJudge {
    name: String,
    path: PathBuf,
    terms: Terms,
    builder: Arc<Builder>,
    /// `Err` says why it does not build.
    built: Result<Arc<ScriptReferee>, String>,
}

/// The judge of a suite's folder: a file `judge.*`, or one named after the folder, beside a verdict's folder or a
/// transcript.
pub fn judge_in(folder: &Path) -> Option<PathBuf> {
    let paths = entries(folder).ok()?;
    let own_name = name_of(&real_path(folder).ok()?);
    let is_content =
        |path: &PathBuf| is_named_like_a_transcript(path) || Expected::of_folder(&name_of(path)).is_some();
    let is_judge = |path: &&PathBuf| {
        let stem = stem_of(path);
        let is_source = matches!(language_of(path), Some("python3" | "cpp"));
        path.is_file() && !path.is_symlink() && is_source && (stem == USUAL_STEM || stem == own_name)
    };
    if !paths.iter().any(is_content) {
        return None;
    }
    paths.iter().find(is_judge).cloned()
}

/// Its file's name without the extension or, for `judge.py`, its folder's.
fn name_for(path: &Path) -> String {
    let stem = stem_of(path);
    let folder = real_path(path).ok().and_then(|path| Some(name_of(path.parent()?)));
    folder.filter(|folder| stem == USUAL_STEM && !folder.is_empty()).unwrap_or(stem)
}

impl ScriptedJudge {
    /// For a judge whose problem states its own limits.
    pub fn terms_mut(&mut self) -> &mut Terms {
        &mut self.terms
    }

    /// Fails if the judge cannot be exported.
    pub(crate) fn test_picker(&self, limits: Limits) -> Result<TestPicker> {
        TestPicker::new(self.referee()?, limits)
    }

    fn referee(&self) -> Result<Arc<ScriptReferee>> {
        self.built.clone().map_err(Error::msg)
    }

    /// Builds the judge. One that does not build is no error here, but the problem's defect.
    pub fn open(path: &Path, root: &Root, facilities: &Facilities) -> Result<Self> {
        path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        let built = facilities.workers.at_one(|worker| {
            facilities.enter_sandbox(worker)?;
            let built = DrawingScript::build(path, root, &facilities.builder, worker);
            built_or_defect(built, &format!("the judge {}", shown(path)))
        })?;
        let built = built.map(|script| Arc::new(ScriptReferee::new(script, facilities.warnings.clone())));
        Ok(Self {
            name: name_for(path),
            path: path.into(),
            builder: facilities.builder.clone(),
            terms: Terms { root: root.clone(), ..Terms::plain(Terms::DEFAULT_LIMITS) },
            built,
        })
    }
}

impl Explorable for ScriptedJudge {
    fn exploration(&self, max_n: usize, seed: u64) -> Result<Arc<dyn Exploration>> {
        Ok(Arc::new(EveryDraw::new(self.built.clone().ok(), max_n, seed)?))
    }
}

impl Problem for ScriptedJudge {
    fn name(&self) -> &str {
        &self.name
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn kind(&self) -> ProblemKind<'_> {
        ProblemKind::Judge(&self.path)
    }

    fn plan(self: Arc<Self>, selection: &Selection, seed: u64) -> Result<Plan> {
        let Ok(referee) = &self.built else { return Ok(Plan::Cases(Arc::default())) };
        fresh_games(referee.clone(), &self.name, selection, seed)
    }

    fn explorable(&self) -> Option<&dyn Explorable> {
        Some(self)
    }

    fn judging_side(self: Arc<Self>) -> Option<Arc<dyn JudgingSide>> {
        Some(self.built.clone().ok()?)
    }

    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        _path: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        let referee = match &self.built {
            Ok(referee) => referee,
            Err(defect) => {
                return Ok(Played::new(
                    Ruling::new(Verdict::Je, defect),
                    transcript.header,
                    transcript.passes,
                ));
            }
        };
        let passes = &transcript.passes;
        ensure!(
            passes.iter().all(|pass| !pass.dialogue.truncated),
            "the dialogue was too long to be stored whole; replay it --against a program"
        );
        let (played, log) = referee.run(&recorded_plan(&transcript.header)?, Some(passes), attempt)?;
        let mut played = with_draws(played, GameDetail::new(log, None), &transcript.header, true);
        played.restore_record(transcript.passes);
        Ok(played)
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, _path: &Path) -> Result<Arc<dyn Case>> {
        Ok(Arc::new(DrawnCase::recorded(self.referee()?, &transcript.header)?))
    }

    fn fingerprint(&self) -> Result<String> {
        let root = &self.terms.root;
        Ok(root.fingerprint_of_contents(&self.path)?
            + &Source::fingerprint_of_neighbours(&self.builder, &self.path, root, None)?)
    }

    fn defect(&self) -> Option<&str> {
        self.built.as_ref().err().map(String::as_str)
    }
}
