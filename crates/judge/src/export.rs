//! Writes an ICPC package, and knows how the versions of that format differ.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_files::{FolderDraft, fingerprint, real_path, write_new_folder};
use orak_model::Limits;
use orak_sandbox::make_executable;
use serde_json::json;
use uuid::Uuid;

const METADATA_FILE: &str = "problem.yaml";
const FULL_SCORE: u32 = 100;

/// A version of the ICPC problem package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    /// The one that problemtools and older contest systems read.
    Legacy,
    /// Version 2025-09.
    V2025,
}

impl PackageFormat {
    /// Which tool cannot read it, and what to do about that.
    pub fn caveat(self) -> &'static str {
        match self {
            Self::Legacy => "BAPCtools does not read the legacy format: for it, use --format 2025-09.",
            Self::V2025 => "problemtools does not read 2025-09: for it, use --format legacy.",
        }
    }

    /// The file that takes a test's score, and what it holds for full marks.
    pub(crate) fn score_file(self) -> (&'static str, u32) {
        match self {
            Self::Legacy => ("score.txt", FULL_SCORE),
            Self::V2025 => ("score_multiplier.txt", 1),
        }
    }
}

/// What a package says of its problem.
pub struct Metadata {
    pub title: String,
    /// Its title in each language that has a statement.
    pub titles: BTreeMap<String, String>,
    pub source: Option<String>,
    pub limits: Limits,
    pub is_interactive: bool,
    /// Whether a submission gets the score of its worst test.
    pub is_scored: bool,
    pub most_passes: usize,
}

/// A program of the package that scripts build and start.
pub struct ScriptedProgram<'a> {
    /// Shell commands, which run in its folder.
    pub build: &'a str,
    /// Shell commands, for which `$here` is its folder.
    pub run: &'a str,
    pub files: &'a [(PathBuf, Vec<u8>)],
    /// Those of the files that are executables.
    pub executables: &'a [&'a str],
}

pub struct PackageWriter<'a> {
    draft: &'a FolderDraft<'a>,
    format: PackageFormat,
}

/// Writes the package whole or not at all. `fill` adds all but what follows from the metadata.
pub fn write_package(
    folder: &Path,
    format: PackageFormat,
    metadata: &Metadata,
    fill: impl FnOnce(&PackageWriter<'_>) -> Result<()>,
) -> Result<()> {
    ensure!(
        metadata.most_passes == 1 || format != PackageFormat::Legacy,
        "the legacy format cannot start a solution twice, as orak.restart() does; use --format 2025-09"
    );
    write_new_folder(folder, METADATA_FILE, |draft| {
        let writer = PackageWriter { draft, format };
        // BAPCtools objects to two folders with one uuid, so it follows from where the package is.
        let hash =
            fingerprint([metadata.title.as_bytes(), real_path(folder)?.as_os_str().as_encoded_bytes()]);
        let uuid = uuid::Builder::from_random_bytes(u128::from_str_radix(&hash[..32], 16)?.to_be_bytes());
        writer.describe(metadata, uuid.into_uuid())?;
        fill(&writer)
    })
}

/// The format allows few characters in a name.
pub(crate) fn plain_name(name: &str) -> String {
    let plain = |(place, letter): (usize, char)| {
        let is_allowed = letter.is_ascii_alphanumeric() || (place > 0 && "-.".contains(letter));
        if is_allowed { letter } else { '_' }
    };
    name.chars().enumerate().map(plain).collect()
}

impl PackageWriter<'_> {
    pub fn put(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        self.draft.put(name, contents).map(drop)
    }

    pub(crate) fn put_executable(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(make_executable(&self.draft.put(name, contents)?)?)
    }

    fn is_legacy(&self) -> bool {
        self.format == PackageFormat::Legacy
    }

    fn describe(&self, metadata: &Metadata, uuid: Uuid) -> Result<()> {
        let Metadata { title, titles, source, limits, is_scored, most_passes, .. } = metadata;
        let seconds = limits.time().as_secs_f64();
        // JSON is YAML too.
        let name = if self.is_legacy() || titles.keys().all(|language| language == "en") {
            json!(titles.get("en").unwrap_or(title))
        } else {
            json!(titles)
        };
        let mut lines = vec![self.kind(metadata), format!("name: {name}"), format!("uuid: {uuid}")];
        lines.extend(source.iter().map(|source| format!("source: {}", json!(source))));
        lines.push("license: unknown\nlimits:".into());
        if self.is_legacy() {
            self.put(".timelimit", format!("{seconds}\n"))?;
        } else {
            lines.push(format!("  time_limit: {seconds:?}"));
            if seconds.fract() != 0.0 {
                // The limit must be a multiple of this.
                lines.push(format!("  time_resolution: {seconds:?}"));
            }
        }
        lines.push(format!("  memory: {}\n  output: {}", limits.memory_mib, limits.output_mib.max(8)));
        if *most_passes > 1 {
            lines.push(format!("  validation_passes: {most_passes}"));
        }
        if *is_scored {
            self.score_by_worst_test()?;
        }
        self.put(METADATA_FILE, lines.join("\n") + "\n")
    }

    fn kind(&self, metadata: &Metadata) -> String {
        if self.is_legacy() {
            let interactive = if metadata.is_interactive { " interactive" } else { "" };
            return if metadata.is_scored {
                format!("type: scoring\nvalidation: custom{interactive} score")
            } else {
                format!("validation: custom{interactive}")
            };
        }
        let kinds = [
            ("scoring", metadata.is_scored),
            ("interactive", metadata.is_interactive),
            ("multi-pass", metadata.most_passes > 1),
        ];
        let kinds: Vec<&str> = kinds.into_iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind).collect();
        let kind = match kinds[..] {
            [] => "pass-fail".into(),
            [only] => only.into(),
            _ => format!("[{}]", kinds.join(", ")),
        };
        format!("problem_format_version: 2025-09\ntype: {kind}")
    }

    fn score_by_worst_test(&self) -> Result<()> {
        if !self.is_legacy() {
            return self.put(
                "data/secret/test_group.yaml",
                format!("max_score: {FULL_SCORE}\nscore_aggregation: min\n"),
            );
        }
        for (group, on_reject, flags) in [
            ("data", "continue", "ignore_sample"),
            ("data/sample", "break", "min"),
            ("data/secret", "break", "min"),
        ] {
            let settings = format!("on_reject: {on_reject}\ngrader_flags: {flags}\nrange: 0 {FULL_SCORE}\n");
            self.put(format!("{group}/testdata.yaml"), settings)?;
        }
        Ok(())
    }

    /// A statement, or a file that one uses.
    pub fn statement_file(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        self.put(Path::new(folder).join(name), contents)
    }

    pub fn output_validator(&self, program: &ScriptedProgram<'_>) -> Result<()> {
        self.program(if self.is_legacy() { "output_validators/orak" } else { "output_validator" }, program)
    }

    pub fn input_validator(&self, program: &ScriptedProgram<'_>) -> Result<()> {
        self.program("input_validators/orak", program)
    }

    fn program(&self, folder: &str, program: &ScriptedProgram<'_>) -> Result<()> {
        let ScriptedProgram { build, run, files, executables } = program;
        let folder = Path::new(folder);
        // Archives and uploads often lose the modes, so the build sets them again.
        let modes = [&["chmod +x run"], *executables].concat().join(" ");
        self.put_executable(folder.join("build"), format!("#!/bin/sh\n{modes}\n{build}"))?;
        let run = format!("#!/bin/sh\nhere=.\ncase $0 in */*) here=${{0%/*}} ;; esac\n{run}");
        self.put_executable(folder.join("run"), run)?;
        for (name, contents) in *files {
            if executables.iter().any(|executable| name == Path::new(executable)) {
                self.put_executable(folder.join(name), contents)?;
            } else {
                self.put(folder.join(name), contents)?;
            }
        }
        Ok(())
    }

    /// `name` starts with `sample/` or `secret/`. Judges run tests in the order of their names.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Result<()> {
        self.put(format!("data/{name}.in"), input)?;
        self.put(format!("data/{name}.ans"), answer)
    }

    /// `downloads` are the input and the answer that contestants get in place of the sample's own.
    pub fn sample_dialogue(
        &self,
        name: &str,
        dialogue: impl AsRef<[u8]>,
        downloads: [&str; 2],
    ) -> Result<()> {
        self.put(format!("data/{name}.interaction"), dialogue)?;
        if self.is_legacy() {
            return Ok(());
        }
        self.put(format!("data/{name}.in.download"), downloads[0])?;
        self.put(format!("data/{name}.ans.download"), downloads[1])
    }
}
