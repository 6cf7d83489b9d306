//! Problems in formats that we do not read. The user is told which format it is, and what comes closest.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use orak_files::{Root, extension_of, path_word};
use walkdir::WalkDir;

use super::yaml::Yaml;

/// Each format with the files and folders that together mark it.
const FORMATS: [(ForeignFormat, &[&str]); 9] = [
    (ForeignFormat::Rbx, &["problem.rbx.yml"]),
    (ForeignFormat::Dmoj, &["init.yml"]),
    (ForeignFormat::FrontierCs, &["config.yaml", "testdata", "statement.txt"]),
    (ForeignFormat::Hydro, &["problem.yaml", "testdata"]),
    (ForeignFormat::Other("UOJ"), &["problem.conf"]),
    (ForeignFormat::Other("Library Checker"), &["info.toml", "sol"]),
    (ForeignFormat::Other("Rime"), &["PROBLEM", "tests"]),
    (ForeignFormat::Other("SIO2"), &["config.yml", "prog"]),
    (ForeignFormat::Tcframe, &["spec.cpp"]),
];

#[derive(Clone, Copy)]
pub(super) enum ForeignFormat {
    Rbx,
    Dmoj,
    FrontierCs,
    Hydro,
    Tcframe,
    Other(&'static str),
}

/// What a problem's settings say about how it is judged. Paths are relative to its folder.
#[derive(Default)]
struct ClosestFlags {
    interactor: Option<String>,
    protocol: &'static str,
    checker: Option<String>,
    tests: String,
    seconds: Option<f64>,
    memory_mib: Option<f64>,
}

impl ForeignFormat {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let is_marked = |marks: &[&str]| marks.iter().all(|mark| folder.join(mark).exists());
        let (format, marks) = FORMATS.into_iter().find(|(_, marks)| is_marked(marks))?;
        // Other tools have files of these names too.
        let is_certain = match format {
            Self::Dmoj => {
                settings(folder, marks[0]).is_some_and(|init| has_any(&init, &["test_cases", "archive"]))
            }
            Self::Hydro => !folder.join("data").exists() && !folder.join("generators").exists(),
            Self::Tcframe => {
                let spec = || Root::default().at(folder).read_text(&folder.join(marks[0]), 1);
                folder.join("tc").is_dir() || spec().is_ok_and(|text| text.contains("tcframe"))
            }
            _ => true,
        };
        is_certain.then_some(format)
    }

    /// Whether it has a `problem.yaml` too.
    pub(super) fn looks_like_icpc(self) -> bool {
        matches!(self, Self::Hydro)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Rbx => "rbx",
            Self::Dmoj => "DMOJ",
            Self::FrontierCs => "Frontier-CS",
            Self::Hydro => "Hydro",
            Self::Tcframe => "tcframe",
            Self::Other(name) => name,
        }
    }

    pub(super) fn refusal(self, folder: &Root) -> anyhow::Error {
        let (closest, first) = match self {
            Self::Rbx => (rbx_flags(folder), " Once `rbx build` has made its tests, this"),
            Self::Dmoj => (dmoj_flags(folder), " This"),
            Self::FrontierCs => (frontier_flags(folder), " This"),
            Self::Hydro | Self::Tcframe | Self::Other(_) => (None, ""),
        };
        let advice = match closest {
            Some(flags) => format!("{first} comes closest:\n  orak run {} SUBMISSION", flags.words(folder)),
            None => " Name its parts instead: `--tests DIR`, with `--interactor FILE` if it has one".into(),
        };
        anyhow!(
            "{} is a problem in the {} format, which orak does not read.{advice}",
            folder.shown(folder),
            self.name()
        )
    }
}

/// The refusal of a folder or a zip in a layout that we do not know.
pub fn unknown_layout(root: &Root) -> anyhow::Error {
    let tests = folder_of_inputs(root).map_or("DIR".into(), |folder| path_word(&folder));
    anyhow!(
        "{} holds no problem in a format that orak reads: ICPC, Polygon, TPS, a CMS export or task-maker\n  \
         to judge by its tests: orak run --tests {tests} SUBMISSION\n  \
         add --checker FILE or --interactor FILE if it has one, and --time-limit SECONDS",
        root.shown(root)
    )
}

/// The innermost folder that holds all `.in` files near the top of this one.
fn folder_of_inputs(folder: &Path) -> Option<PathBuf> {
    let files = WalkDir::new(folder).max_depth(3).into_iter().flatten().map(|entry| entry.into_path());
    let inputs: Vec<PathBuf> = files.filter(|file| extension_of(file) == "in").collect();
    let mut above = inputs.first()?.ancestors().skip(1);
    above.find(|folder| inputs.iter().all(|input| input.starts_with(folder))).map(Into::into)
}

impl ClosestFlags {
    fn words(&self, folder: &Path) -> String {
        let flag = |name: &str, path: &str| format!("--{name} {}", path_word(&folder.join(path)));
        let mut words = Vec::new();
        if let Some(interactor) = &self.interactor {
            words.extend([flag("interactor", interactor), format!("--protocol {}", self.protocol)]);
        }
        words.push(flag("tests", &self.tests));
        words.extend(self.checker.iter().map(|checker| flag("checker", checker)));
        words.extend(self.seconds.map(|seconds| format!("--time-limit {seconds}")));
        words.extend(self.memory_mib.map(|mib| format!("--memory-limit {mib}")));
        words.join(" ")
    }
}

/// `None` if the file is broken, which only makes the advice less exact.
fn settings(folder: &Path, name: &str) -> Option<Yaml> {
    let path = folder.join(name);
    if !path.is_file() || path.is_symlink() {
        return None;
    }
    Yaml::read(&Root::default(), &path).ok()
}

fn has_any(settings: &Yaml, keys: &[&str]) -> bool {
    keys.iter().any(|key| matches!(settings.get(key), Ok(Some(_))))
}

/// The text under these nested keys, or the first of a list there.
fn text_at(settings: &Yaml, keys: &[&str]) -> Option<String> {
    let value = keys.iter().try_fold(settings, |map, key| map.get(key).ok()?)?;
    Some(value.items().first()?.text().ok()?.into())
}

fn number_at(settings: &Yaml, key: &str, unit: char) -> Option<f64> {
    text_at(settings, &[key])?.trim_end_matches(unit).parse().ok()
}

fn rbx_flags(folder: &Path) -> Option<ClosestFlags> {
    let settings = settings(folder, "problem.rbx.yml")?;
    Some(ClosestFlags {
        interactor: text_at(&settings, &["interactor", "path"]),
        protocol: "testlib",
        checker: text_at(&settings, &["checker", "path"]).filter(|checker| folder.join(checker).is_file()),
        tests: "build/tests".into(),
        seconds: number_at(&settings, "timeLimit", ' ').map(|ms| ms / 1000.0),
        memory_mib: number_at(&settings, "memoryLimit", ' '),
    })
}

fn dmoj_flags(folder: &Path) -> Option<ClosestFlags> {
    let settings = settings(folder, "init.yml")?;
    let interactor = text_at(&settings, &["interactive", "files"]);
    // A judge of this kind is a class for DMOJ to import, and no program.
    if interactor.is_none() && has_any(&settings, &["custom_judge"]) {
        return None;
    }
    // DMOJ's own convention has exit code 0 accept and 1 reject, as Code Jam's does.
    let is_testlib = text_at(&settings, &["interactive", "type"]).is_some_and(|kind| kind == "testlib");
    let takes_checker = is_testlib || interactor.is_none();
    let checker = if takes_checker { text_at(&settings, &["checker", "args", "files"]) } else { None };
    let archive = text_at(&settings, &["archive"]).filter(|archive| extension_of(archive.as_ref()) == "zip");
    Some(ClosestFlags {
        interactor,
        protocol: if is_testlib { "testlib" } else { "codejam" },
        checker,
        tests: archive.unwrap_or_default(),
        ..ClosestFlags::default()
    })
}

fn frontier_flags(folder: &Path) -> Option<ClosestFlags> {
    let settings = settings(folder, "config.yaml")?;
    Some(ClosestFlags {
        interactor: text_at(&settings, &["interactor"]),
        protocol: "testlib",
        checker: text_at(&settings, &["checker"]),
        tests: "testdata".into(),
        seconds: number_at(&settings, "time", 's'),
        memory_mib: number_at(&settings, "memory", 'm'),
    })
}
