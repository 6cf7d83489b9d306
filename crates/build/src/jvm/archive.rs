//! Making a class-data archive. Only the user's JDK and our own code run here, so nothing is confined.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use orak_files::{fingerprint, stamp};
use orak_sandbox::split_variable;

const REHEARSAL: &str = include_str!("Rehearsal.java");
const ARCHIVE: &str = "classes.jsa";
const RUNTIME: &str = "runtime";
/// A program can name a character set in a string, where we would not see it.
const BASE_MODULES: &str = "java.base,jdk.charsets";
const SHORT_LIVED_TOOL: [&str; 3] = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"];
/// Several versions of the JVM put ready-made objects into the archive only under G1. Any collector can use it.
const DUMP_OPTIONS: [&str; 4] = ["-Xshare:dump", "-XX:+UseG1GC", "-Xmx256m", "-XX:-UsePerfData"];

/// The modules of the runtime that an archive is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Modules {
    /// A runtime of our own making, beside the archive.
    Base,
    /// The JDK as it is installed.
    All,
}

/// Everything that an archive depends on.
#[derive(Debug)]
pub(super) struct ArchivePlan<'a> {
    pub(super) java: &'a Path,
    /// Those that programs are run with.
    pub(super) options: &'a [OsString],
    pub(super) environment: &'a [OsString],
    pub(super) jars: &'a [PathBuf],
    pub(super) modules: Modules,
}

pub(super) fn is_in(folder: &Path) -> bool {
    folder.join(ARCHIVE).is_file()
}

/// The options that make a JVM use the archive in `folder`.
pub(super) fn options_to_use(folder: &Path) -> [OsString; 3] {
    // An archive that is mapped at the address that it was made for needs no pointer corrected.
    ["-XX:+UnlockDiagnosticVMOptions".into(), "-XX:ArchiveRelocationMode=0".into(), file_option(folder)]
}

fn file_option(folder: &Path) -> OsString {
    [OsStr::new("-XX:SharedArchiveFile="), folder.join(ARCHIVE).as_os_str()].join(OsStr::new(""))
}

/// The `java` of the runtime with [`Modules::Base`] in `folder`.
pub(super) fn base_java(folder: &Path) -> PathBuf {
    folder.join(RUNTIME).join("bin/java")
}

impl ArchivePlan<'_> {
    pub(super) fn key(&self) -> String {
        let jdk =
            [self.java.into(), self.java.with_file_name("../lib/modules"), self.java.with_file_name("javac")];
        let stamps = jdk.iter().chain(self.jars).map(|file| stamp(file));
        let libraries: Vec<_> = self.variables().collect();
        let settings = format!("{:?}", (self.modules, self.options, libraries, BASE_MODULES, DUMP_OPTIONS));
        fingerprint(stamps.chain([settings, REHEARSAL.into()]))
    }

    /// Fills `folder`, and checks that the JVM accepts the result.
    pub(super) fn make(&self, folder: &Path) -> Result<()> {
        let work = folder.join("work");
        fs::create_dir(&work)?;
        fs::write(work.join("Rehearsal.java"), REHEARSAL)?;
        run(self
            .command(&self.java.with_file_name("javac"), &work)
            .args(SHORT_LIVED_TOOL)
            .arg("Rehearsal.java"))?;
        let java = match self.modules {
            Modules::Base => self.link_base_runtime(folder)?,
            Modules::All => self.java.into(),
        };
        self.rehearse(&java, &work, &["-Xshare:off".into(), "-XX:DumpLoadedClassList=list".into()])?;
        let mut dump = self.command(&java, &work);
        dump.args(DUMP_OPTIONS).arg("-XX:SharedClassListFile=list").arg(file_option(folder));
        if !self.jars.is_empty() {
            dump.arg("-cp").arg(std::env::join_paths(self.jars)?);
        }
        run(&mut dump)?;
        self.rehearse(&java, &work, &[&options_to_use(folder)[..], &["-Xshare:on".into()]].concat())?;
        Ok(fs::remove_dir_all(work)?)
    }

    fn link_base_runtime(&self, folder: &Path) -> Result<PathBuf> {
        let mut jlink = self.command(&self.java.with_file_name("jlink"), folder);
        run(jlink.args(SHORT_LIVED_TOOL).args(["--add-modules", BASE_MODULES, "--output", RUNTIME]))?;
        Ok(base_java(folder))
    }

    fn rehearse(&self, java: &Path, work: &Path, more: &[OsString]) -> Result<()> {
        let options = self.options.iter().map(|option| option.to_string_lossy().replace("{heap}", "256"));
        let class_path = std::env::join_paths(self.jars.iter().map(PathBuf::as_path).chain([work]))?;
        run(self.command(java, work).args(options).args(more).arg("-cp").arg(class_path).arg("Rehearsal"))
    }

    fn command(&self, tool: &Path, directory: &Path) -> Command {
        let mut command = Command::new(tool);
        command.current_dir(directory).env_clear().env("LANG", "C.UTF-8").envs(self.variables());
        command
    }

    /// Of a program's environment, only what the JDK needs in order to start.
    fn variables(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        let variables = self.environment.iter().map(|variable| split_variable(variable));
        variables.filter(|(name, _)| *name == "LD_LIBRARY_PATH")
    }
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    ensure!(status.context("a tool of the JDK is missing")?.success(), "a tool of the JDK failed");
    Ok(())
}
