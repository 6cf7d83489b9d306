//! Finds the problem that a folder holds, or that lies beside a source.
//!
//! It goes by names alone and runs nothing. Where two problems fit, it names both and takes neither.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use orak_builtin::Builtin;
use orak_files::{Root, entries, extension_of, language_of, name_of, normalised, real_path, shown, stem_of};
use orak_formats::{BareInteractor, PlainTests, VerdictFlags};
use orak_model::results::Expected;

use crate::catalog::ProblemChoice;
use crate::command_line::{package_argument, path_flag, quoted};
use crate::companion::{BAEKJOON, Received, is_from};
use crate::cph;
use crate::problem_file::ProblemFile;

const TEST_FOLDERS: [&str; 7] =
    ["test", "tests", "testcases", "test_cases", "test-cases", "sample", "samples"];
/// Such a program or folder may judge the tests beside it, or be a script of the user's with another job.
const DOUBTFUL_STEMS: [&str; 10] = [
    "check",
    "checker",
    "chk",
    "communicator",
    "interactor",
    "manager",
    "output_validator",
    "output_validators",
    "scorer",
    "spj",
];
/// What is left of the names of loose tests without their numbers and punctuation, as of `sample-1.in`.
const LOOSE_INPUTS: [&str; 6] = ["in", "intxt", "input", "inputtxt", "samplein", "testin"];
const LOOSE_ANSWERS: [&str; 10] =
    ["out", "ans", "outtxt", "anstxt", "output", "outputtxt", "sampleout", "sampleans", "testout", "testans"];

/// The problem that a folder or a zip holds, in any format.
pub(crate) fn problem_in(folder: &Path) -> Result<Option<ProblemChoice>> {
    if orak_formats::is_package(folder) {
        return Ok(Some(ProblemChoice::Package(folder.into())));
    }
    if !folder.is_dir() {
        return Ok(None);
    }
    let contents = Contents::of(folder, None)?;
    let mut found = contents.judges(&["judge"]);
    if found.is_empty() {
        found.extend(orak_judge::scripted::judge_in(folder).map(ProblemChoice::Judge));
    }
    let mut tests = contents.test_folders();
    if found.is_empty() && tests.is_empty() && contents.is_folder_of_tests() {
        tests.push(folder.into());
    }
    found.extend(tests.iter().flat_map(|tests| contents.with_judging_programs(tests)));
    contents.only_one(found, &format!("in {}", shown(folder)))
}

/// The problem that lies beside a source. For one in a folder such as `wrong_answer/`, it may lie above.
pub(crate) fn problem_beside(source: &Path) -> Result<Option<ProblemChoice>> {
    let folder = folder_of(source);
    if orak_formats::is_package(&folder) {
        return Ok(Some(ProblemChoice::Package(folder)));
    }
    let contents = Contents::of(&folder, Some(source))?;
    let stem = lowercase_stem(source);
    let own_judges = [format!("{stem}.judge"), format!("{stem}_judge"), format!("judge_{stem}")];
    let mut found = contents.judges(&own_judges.each_ref().map(String::as_str));
    found.extend(contents.judges(&["judge"]));
    for namesake in contents.paths.iter().filter(|path| name_of(path).to_lowercase() == stem) {
        found.extend(problem_in(namesake)?);
    }

    let mut own_tests = cph::saved_for(source, !found.is_empty())?;
    let mut shared_tests = Vec::new();
    for tests in contents.test_folders() {
        let parts = Contents::of(&tests, None)?;
        match parts.folder_named(&stem) {
            Some(part) => own_tests.push(part.clone()),
            // It is sorted by problem, and has nothing for this one.
            None if contents.files().any(|other| parts.folder_named(&lowercase_stem(other)).is_some()) => {}
            None => shared_tests.push(tests),
        }
    }
    if contents.has_loose_tests() && !contents.has_folders() {
        shared_tests.push(folder.clone());
    }
    found.extend(shared_tests.iter().flat_map(|tests| contents.with_judging_programs(tests)));
    for tests in &own_tests {
        // A checker in a folder of several problems may be another one's, so both readings are offered.
        found.push(plain_tests(tests, None));
        let judged = contents.with_judging_programs(tests);
        found.extend(judged.into_iter().filter(|problem| !problem.programs().is_empty()));
    }
    if found.is_empty() && Expected::of_folder(&name_of(&real_path(&folder)?)).is_some() {
        let above = folder.join("..");
        let is_packages = name_of(&real_path(&above)?) == "submissions";
        return problem_in(&normalised(&if is_packages { above.join("..") } else { above }));
    }
    contents.only_one(found, &format!("beside {}", shown(source)))
}

/// The built-in problem that a source's path names. It goes before anything that lies beside the source.
pub(crate) fn builtin_for(source: &Path) -> Result<Option<Builtin>> {
    let Some(builtin) = Builtin::named_in(source) else { return Ok(None) };
    // Other sites use the same numbers. Nothing else about these files matters here.
    let stated = ProblemFile::in_folder(&folder_of(source)).ok().flatten().and_then(|file| file.url);
    let saved = cph::saved_for(source, true).unwrap_or_default();
    let saved = saved.iter().filter_map(|file| Received::read(file).ok()).map(|problem| problem.url);
    if let Some(url) = saved.chain(stated).find(|url| url.starts_with("http") && !is_from(url, BAEKJOON)) {
        bail!(
            "the path {} names Baekjoon's {}, but the problem beside it is {url}; name the one that you mean",
            shown(source),
            builtin.id()
        );
    }
    Ok(Some(builtin))
}

/// The words of `orak run` that name a problem that was found here.
pub(crate) fn naming_words(problem: &ProblemChoice) -> Vec<OsString> {
    let flags = match problem {
        ProblemChoice::Builtin(builtin) => return vec![builtin.id().into()],
        ProblemChoice::Package(root) => return vec![package_argument(root)],
        ProblemChoice::Judge(script) => vec![("judge", Some(script))],
        ProblemChoice::PlainTests(plain) => {
            vec![("tests", plain.folder.as_ref()), ("checker", plain.checker.as_ref())]
        }
        ProblemChoice::Interactor(bare) => vec![
            ("interactor", Some(&bare.interactor)),
            ("tests", bare.tests.as_ref()),
            ("checker", bare.checker.as_ref()),
        ],
    };
    flags.into_iter().filter_map(|(name, path)| Some(path_flag(name, path?))).flatten().collect()
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    normalised(file.parent().unwrap_or(file))
}

/// Whether a link takes `path` out of `folder`.
pub(crate) fn leads_out(folder: &Path, path: &Path) -> bool {
    Root::default().at(folder).is_left_by(path)
}

fn lowercase_stem(path: &Path) -> String {
    stem_of(path).to_lowercase()
}

fn plain_tests(tests: &Path, checker: Option<&PathBuf>) -> ProblemChoice {
    let folder = Some(tests.into());
    ProblemChoice::PlainTests(PlainTests { folder, checker: checker.cloned(), ..PlainTests::default() })
}

/// What lies directly in a folder.
struct Contents {
    folder: PathBuf,
    paths: Vec<PathBuf>,
}

impl Contents {
    /// The `source` that is being judged is left out, so that it is never its own judge.
    fn of(folder: &Path, source: Option<&Path>) -> Result<Self> {
        let mut paths: Vec<PathBuf> = entries(folder)?.iter().map(|path| normalised(path)).collect();
        paths.retain(|path| path.file_name() != source.and_then(Path::file_name));
        Ok(Self { folder: folder.into(), paths })
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(|path| path.is_file())
    }

    fn folder_named(&self, name: &str) -> Option<&PathBuf> {
        self.paths.iter().find(|path| name_of(path).to_lowercase() == name && path.is_dir())
    }

    fn has_folders(&self) -> bool {
        self.paths.iter().any(|path| path.is_dir() && !path.ends_with("__pycache__"))
    }

    fn programs(&self, stems: &[&str]) -> Vec<&PathBuf> {
        let is_program = |path: &&PathBuf| matches!(language_of(path), Some("python3" | "cpp" | "c"));
        self.files().filter(is_program).filter(|path| stems.contains(&&*lowercase_stem(path))).collect()
    }

    fn judges(&self, stems: &[&str]) -> Vec<ProblemChoice> {
        self.programs(stems).into_iter().cloned().map(ProblemChoice::Judge).collect()
    }

    fn test_folders(&self) -> Vec<PathBuf> {
        let is_empty = |folder: &Path| entries(folder).is_ok_and(|inner| inner.is_empty());
        let named = TEST_FOLDERS.iter().filter_map(|name| self.folder_named(name));
        named.filter(|folder| !is_empty(folder)).cloned().collect()
    }

    /// Only numbered files count. `output.txt` or `sort.out` beside a source is what that source wrote.
    fn has_loose_tests(&self) -> bool {
        let has_numbered = |forms: &[&str]| {
            self.files().map(|file| name_of(file).to_lowercase()).any(|name| {
                let letters: String = name.chars().filter(|letter| letter.is_alphabetic()).collect();
                name.contains(|letter: char| letter.is_ascii_digit()) && forms.contains(&&*letters)
            })
        };
        has_numbered(&LOOSE_INPUTS) && has_numbered(&LOOSE_ANSWERS)
    }

    /// For a folder that is meant as a problem, where tests may have any name.
    fn is_folder_of_tests(&self) -> bool {
        let has_folders = |names: [&str; 2]| names.iter().all(|name| self.folder_named(name).is_some());
        let has_answer =
            |input: &PathBuf| ["out", "ans"].iter().any(|end| input.with_extension(end).is_file());
        self.has_loose_tests()
            || self.files().any(|file| extension_of(file) == "in" && has_answer(file))
            || [["in", "out"], ["input", "output"], ["sample", "secret"]].into_iter().any(has_folders)
    }

    /// The tests with the interactor and the checker that lie here: one problem for each way to choose those.
    fn with_judging_programs(&self, tests: &Path) -> Vec<ProblemChoice> {
        let choices = |stems| match self.programs(stems) {
            none if none.is_empty() => vec![None],
            programs => programs.into_iter().map(Some).collect(),
        };
        let mut problems = Vec::new();
        for interactor in choices(&["interactor", "testing_tool"]) {
            for checker in choices(&["checker"]) {
                problems.push(match interactor {
                    None => plain_tests(tests, checker),
                    Some(interactor) => ProblemChoice::Interactor(BareInteractor {
                        interactor: interactor.clone(),
                        tests: Some(tests.into()),
                        test_sets: Vec::new(),
                        checker: checker.cloned(),
                        verdicts: VerdictFlags::default(),
                        language: None,
                        passes: None,
                    }),
                });
            }
        }
        problems
    }

    fn only_one(&self, mut found: Vec<ProblemChoice>, place: &str) -> Result<Option<ProblemChoice>> {
        let listed: String = found.iter().map(|own| format!("\n  {}", quoted(&naming_words(own)))).collect();
        ensure!(found.len() <= 1, "more than one problem lies {place}; name the one that you mean:{listed}");
        // The folder may be a stranger's, and a report would show whatever a link leads to.
        for problem in &found {
            for part in problem.programs().into_iter().chain(problem.folder()) {
                ensure!(
                    !leads_out(&self.folder, part),
                    "{} leads out of its folder through a link; if you trust that, name the problem:{listed}",
                    shown(part)
                );
            }
        }
        let Some(problem) = found.pop() else { return Ok(None) };
        if matches!(problem, ProblemChoice::PlainTests(_) | ProblemChoice::Interactor(_))
            && let Some(doubtful) = self.doubtful_program(&problem)
        {
            bail!(
                "{} may judge the tests {place}; name them, and add it with --checker or --interactor if it does:{listed}",
                shown(doubtful)
            );
        }
        Ok(Some(problem))
    }

    fn doubtful_program(&self, problem: &ProblemChoice) -> Option<&PathBuf> {
        let is_program = |path: &Path| path.is_dir() || language_of(path).is_some();
        self.paths.iter().find(|path| {
            DOUBTFUL_STEMS.contains(&&*lowercase_stem(path))
                && is_program(path)
                && !problem.programs().contains(path)
        })
    }
}
