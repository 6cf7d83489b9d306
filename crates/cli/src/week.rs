//! The problems of `--problems DIR`: one for each entry of that folder, named after it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use orak_files::{entries, language_of, name_of, normalised, real_path, shown, stem_of};
use orak_formats::PlainTests;
use orak_judge::problem::{Facilities, Problem};
use orak_judge::session::{Session, SetProblem, run_week};
use orak_model::results::{Report, composed};
use orak_model::text::snippet;

use crate::beside::problem_in;
use crate::catalog::ProblemChoice;
use crate::plain_flags::refuse_misfits;

pub(crate) struct Week {
    folder: PathBuf,
    problems: Vec<SetProblem>,
    /// Folders in which no problem was found.
    unknown: Vec<PathBuf>,
}

impl Week {
    /// Goes by names alone. `class` is what the user named as submissions, and may lie in `folder`.
    pub(crate) fn read(folder: &Path, class: &[PathBuf]) -> Result<Self> {
        ensure!(
            !class.is_empty(),
            "--problems needs the class's folder or zip, as in `orak run --problems week3 class`"
        );
        let is_class = |place: &Path| {
            let real = real_path(place).ok();
            class.iter().any(|path| {
                real_path(path).is_ok_and(|path| real.as_ref().is_some_and(|real| path.starts_with(real)))
            })
        };
        if orak_formats::is_package(folder) {
            bail!(
                "--problems takes a folder of problems, and {0} is one problem; leave the flag out",
                shown(folder)
            );
        }
        let mut week = Self { folder: folder.into(), problems: Vec::new(), unknown: Vec::new() };
        let mut places: Vec<PathBuf> =
            entries(folder).context("--problems")?.iter().map(|place| normalised(place)).collect();
        places.retain(|place| !is_class(place));
        // A script that has a problem's name is a solution to it, so scripts come last.
        places.sort_by_key(|place| is_script(place));
        for place in places {
            let name = name_for(&place);
            let namesake =
                week.problems.iter().find(|other| other.name.to_lowercase() == name.to_lowercase());
            match (choice_at(&place).transpose(), namesake) {
                (Some(choice), None) => {
                    let folder = week.folder.clone();
                    let open = move |facilities: &Facilities| open_within(&folder, &choice, facilities);
                    week.problems.push(SetProblem { name, place, open: Box::new(open) });
                }
                (Some(_), Some(_)) if is_script(&place) => {}
                (Some(_), Some(other)) => {
                    bail!(
                        "--problems: {} and {} have one name; remove one of them",
                        shown(&other.place),
                        shown(&place)
                    )
                }
                (None, _) if place.is_dir() => week.unknown.push(place),
                (None, _) => {}
            }
        }
        ensure!(
            !week.problems.is_empty(),
            "--problems: {} holds no problem; give each one a folder with a package, tests or a judge.py",
            shown(folder)
        );
        // So that 9660 comes before 28697.
        week.problems.sort_by_key(|problem| (problem.name.parse::<u64>().ok(), problem.name.to_lowercase()));
        Ok(week)
    }

    pub(crate) fn run(&self, session: &Session, class: &[PathBuf]) -> Result<Report> {
        let facilities = &session.facilities;
        refuse_misfits(&facilities.options, None)?;
        facilities.options.statements.check_against(&[&self.folder])?;
        for place in &self.unknown {
            facilities.warnings.add(format!("{} holds no problem that orak knows", shown(place)));
        }
        run_week(session, &self.folder, &self.problems, class)
    }
}

/// `choice` is `Err` if the problem's folder can be read in two ways.
fn open_within(
    folder: &Path,
    choice: &Result<ProblemChoice>,
    facilities: &Facilities,
) -> Result<Arc<dyn Problem>> {
    let choice = choice.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    let root = facilities.root.at(folder);
    for path in choice.folder().into_iter().chain(choice.programs()) {
        root.check(path).with_context(|| root.cannot_read(path))?;
    }
    choice.open(facilities)
}

fn is_script(place: &Path) -> bool {
    place.is_file() && matches!(language_of(place), Some("python3" | "cpp"))
}

fn name_for(place: &Path) -> String {
    let name = if place.is_dir() { name_of(place) } else { stem_of(place) };
    let name = name.strip_suffix(".judge").or(name.strip_suffix("_judge")).unwrap_or(&name);
    snippet(composed(name), usize::MAX)
}

pub(crate) fn choice_at(place: &Path) -> Result<Option<ProblemChoice>> {
    if let Some(choice) = problem_in(place)? {
        return Ok(Some(choice));
    }
    if orak_formats::is_zip(place) {
        let tests = PlainTests { folder: Some(place.into()), ..PlainTests::default() };
        return Ok(Some(ProblemChoice::PlainTests(tests)));
    }
    if is_script(place) {
        return Ok(Some(ProblemChoice::Judge(place.into())));
    }
    // An entry with nothing but a built-in problem's number.
    Ok(name_of(place).parse().ok().map(ProblemChoice::Builtin))
}
