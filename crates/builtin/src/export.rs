//! `orak export`: one of our problems as an ICPC package.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use orak_files::{real_path, shown};
use orak_games::stones::StoneGame;
use orak_opponents::{Game, Strategy, seeded_suite};
use orak_sandbox::{OWN_BINARY_PATH, glibc_version, make_executable};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::standalone::game_line;
use super::stones::{answer_text, input_text};
use super::{About, Builtin, Rules};

/// A version of the ICPC problem package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    /// The one that problemtools and older contest systems read.
    Legacy,
    /// Version 2025-09.
    V2025,
}

struct PackageWriter<'a> {
    root: &'a Path,
    problem: Builtin,
    is_legacy: bool,
    seed: u64,
}

/// Writes the package whole or not at all. Returns a note on the hosts and the tools that it runs on.
pub fn export(problem: Builtin, folder: &Path, format: PackageFormat, seed: u64) -> Result<String> {
    let is_free = fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} is not an empty folder, and export never overwrites", shown(folder));
    let write = || -> Result<()> {
        let existed = folder.exists();
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".orak-").tempdir_in(folder)?;
        if let Err(error) =
            (PackageWriter { root: draft.path(), problem, is_legacy: format == PackageFormat::Legacy, seed })
                .write()
        {
            drop(draft);
            return if existed {
                Err(error)
            } else {
                fs::remove_dir(folder).map_err(Into::into).and(Err(error))
            };
        }
        // `problem.yaml` goes last, so that nothing takes half a package for a whole one.
        let mut names: Vec<_> =
            fs::read_dir(draft.path())?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
        names.sort_by_key(|name| name == "problem.yaml");
        names.iter().try_for_each(|name| Ok(fs::rename(draft.path().join(name), folder.join(name))?))
    };
    write().with_context(|| format!("cannot write {}", shown(folder)))?;
    Ok(match format {
        PackageFormat::Legacy => hosts(),
        PackageFormat::V2025 => {
            format!("{} problemtools does not read 2025-09: for it, use --format legacy.", hosts())
        }
    })
}

fn hosts() -> String {
    let libc = glibc_version().map_or(String::new(), |version| format!(" with glibc {version} or later"));
    format!(
        "The validators call a bundled copy of orak, which runs on {} Linux hosts{libc}.",
        std::env::consts::ARCH
    )
}

impl PackageWriter<'_> {
    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.root))?;
        Ok(fs::write(path, contents)?)
    }

    fn write(&self) -> Result<()> {
        let id = self.problem.id();
        self.put("problem.yaml", self.metadata())?;
        self.put(
            if self.is_legacy { "problem_statement/problem.en.tex" } else { "statement/problem.en.tex" },
            self.statement(),
        )?;
        if self.is_legacy {
            self.put(".timelimit", format!("{}\n", self.problem.limits().time().as_secs()))?;
        }
        self.put(
            "submissions/accepted/reference.rs",
            orak_solvers::solver(id).context("no reference solver")?.source,
        )?;
        self.put("submissions/wrong_answer/guess.rs", self.wrong_submission())?;
        self.program(
            if self.is_legacy { "output_validators/orak" } else { "output_validator" },
            &format!("{id} --protocol kattis \"$@\""),
        )?;
        self.program("input_validators/orak", &format!("{id} --validate-input"))?;
        match self.problem.rules() {
            Rules::Stones(game) => self.stone_tests(game),
            Rules::Eggs => self.egg_tests(),
        }
    }

    /// BAPCtools objects to two folders with one uuid, so it follows from where the package is.
    fn uuid(&self) -> Uuid {
        let place = self.root.parent().and_then(|folder| real_path(folder).ok()).unwrap_or_default();
        let hash =
            Sha256::new().chain_update(self.problem.id()).chain_update(place.as_os_str().as_encoded_bytes());
        let hash = hash.finalize();
        uuid::Builder::from_random_bytes(std::array::from_fn(|index| hash[index])).into_uuid()
    }

    /// Shows a judge's administrator that the validator also rejects.
    fn wrong_submission(&self) -> String {
        let guess = match self.problem.rules() {
            Rules::Eggs => "late\\norakGo",
            Rules::Stones(_) => "SK",
        };
        format!(
            "// Gives one answer, whatever the input.\nfn main() {{\n    \
             std::io::stdin().read_line(&mut String::new()).unwrap();\n    println!(\"{guess}\");\n}}\n"
        )
    }

    fn metadata(&self) -> String {
        let About { title, source, .. } = self.problem.about();
        let limits = self.problem.limits();
        let uuid = self.uuid();
        let is_interactive = self.problem == Builtin::Eggs;
        let (kind, time) = match self.is_legacy {
            true => (
                format!("validation: custom{}", if is_interactive { " interactive" } else { "" }),
                String::new(),
            ),
            false => (
                format!(
                    "problem_format_version: 2025-09\ntype: {}",
                    if is_interactive { "interactive" } else { "pass-fail" }
                ),
                format!("  time_limit: {:.1}\n", limits.time().as_secs_f64()),
            ),
        };
        let memory = limits.memory_mib;
        let output = limits.output_mib.max(8);
        format!(
            "{kind}\nname: \"{title}\"\nuuid: {uuid}\nsource: \"{source}\"\nlicense: \
             unknown\nlimits:\n{time}  memory: {memory}\n  output: {output}\n"
        )
    }

    fn statement(&self) -> String {
        let About { id, title, source, rules, .. } = self.problem.about();
        let rules: String = rules
            .split('"')
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { format!("\\texttt{{{part}}}") } else { part.into() })
            .collect();
        format!(
            "\\problemname{{{title}}}\n\n{rules}\n\\emph{{A retelling of Baekjoon Online Judge problem {id} ({source}).}}\n"
        )
    }

    /// A folder that runs `orak interactor` with these arguments.
    fn program(&self, folder: &str, arguments: &str) -> Result<()> {
        // Archives and uploads often lose the modes, so the build sets them again.
        self.put(&format!("{folder}/build"), "#!/bin/sh\nchmod +x run orak\n")?;
        self.put(
            &format!("{folder}/run"),
            format!(
                "#!/bin/sh\nhere=.\ncase $0 in */*) here=${{0%/*}} ;; esac\nexec \"$here/orak\" \
                 interactor {arguments}\n"
            ),
        )?;
        self.put(&format!("{folder}/README"), hosts() + "\n")?;
        self.put(&format!("{folder}/orak"), fs::read(OWN_BINARY_PATH)?)?;
        ["build", "run", "orak"]
            .iter()
            .try_for_each(|name| Ok(make_executable(&self.root.join(folder).join(name))?))
    }

    fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Result<()> {
        self.put(&format!("data/{name}.in"), input)?;
        self.put(&format!("data/{name}.ans"), answer)
    }

    fn egg_tests(&self) -> Result<()> {
        let samples = [
            (3, Strategy::PATIENT, "<3\n>late\n>orakGo\n"),
            (4, Strategy::choices(vec![1]), "<4\n>late\n>3\n<2\n>4\n"),
        ];
        let mut sample_games = Vec::new();
        for ((n, strategy, dialogue), number) in samples.into_iter().zip(1..) {
            sample_games.push(Game::new(n, strategy));
            self.test(&format!("sample/{number}"), game_line(&sample_games[number - 1], self.seed), "")?;
            self.put(&format!("data/sample/{number}.interaction"), dialogue)?;
            // 2025-09 wants downloads beside a dialogue, since the test's own files are not for contestants.
            for (extension, marker) in [("in", '<'), ("ans", '>')].into_iter().filter(|_| !self.is_legacy) {
                let lines = dialogue.split_inclusive('\n').filter_map(|line| line.strip_prefix(marker));
                self.put(&format!("data/sample/{number}.{extension}.download"), lines.collect::<String>())?;
            }
        }
        let mut games =
            seeded_suite(self.seed).into_iter().filter(|game| !sample_games.contains(game)).zip(1..);
        games.try_for_each(|(game, number)| {
            self.test(&secret_name(&format!("{number:04}"), &game.name()), game_line(&game, self.seed), "")
        })
    }

    fn stone_tests(&self, game: StoneGame) -> Result<()> {
        for (test, number) in game.suite().iter().zip(1..) {
            let queries = test.queries(self.seed);
            let name = if ["sample", "n6"].contains(&test.name()) {
                "sample/1".into()
            } else {
                secret_name(&format!("{number:03}"), test.name())
            };
            self.test(&name, input_text(game, &queries), answer_text(game, &queries))?;
        }
        Ok(())
    }
}

/// Judges run tests in the order of their names, and allow few characters in them.
fn secret_name(number: &str, case: &str) -> String {
    format!("secret/{number}-{}", case.replace(['/', ':'], "-"))
}
