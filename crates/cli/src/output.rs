//! Where reports and messages go.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::{Root, check_writable, write_whole};
use orak_model::results::{Report, Speaker};
use orak_model::text::printable;
use orak_model::transcript::{Listen, Side};
use orak_report::{
    Console, Look, write_annotations, write_csv, write_html, write_json, write_junit, write_markdown,
    write_step_summary,
};

use crate::flags::ReportFlags;
use crate::offers::Offers;
use crate::replacing::check_replaceable;
use crate::{USAGE_ERROR, last_failures};

type Format = fn(&Report, &mut dyn Write) -> io::Result<()>;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn look(stream: &impl IsTerminal) -> Look {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable).unwrap_or_default();
    let colour = stream.is_terminal()
        && variable("NO_COLOR").is_none()
        && variable("TERM").is_none_or(|term| term != "dumb");
    Look { colour, korean: locale.split(['_', '.', '-']).next() == Some("ko") }
}

pub(crate) fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    ensure!(!orak_sandbox::stdout_was_closed(), "cannot write to stdout: it is closed");
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context("cannot write to stdout")
}

pub(crate) fn print(show: impl FnOnce(&mut Console<'_>) -> io::Result<()>) -> Result<()> {
    to_stdout(|out| show(&mut Console::new(out, look(&io::stdout()))))
}

/// If stderr is gone, there is nobody left to tell.
pub(crate) fn tell(show: impl FnOnce(&mut Console<'_>) -> io::Result<()>) {
    let _ = show(&mut Console::new(&mut BufWriter::new(io::stderr().lock()), look(&io::stderr())));
}

pub(crate) fn complain(error: &anyhow::Error) {
    tell(|console| console.lines("", &format!("error: {error:#}")));
}

pub(crate) fn note(text: &str) {
    tell(|console| console.lines("", &format!("note: {text}")));
}

pub(crate) fn warn(warnings: &[String]) {
    for warning in warnings {
        tell(|console| console.lines("", &format!("warning: {warning}")));
    }
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new(orak_sandbox::STDOUT_PATH)
}

/// Writes to a file, or to stdout for `-`.
pub(crate) fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(path) { to_stdout(write) } else { write_whole(path, write) }
}

/// The reports that were asked for, checked before any work is done.
pub(crate) struct Outputs {
    files: Vec<(PathBuf, Format)>,
    baseline: Option<Baseline>,
    /// The folders where a stranger may have left a link with the name of a report.
    roots: Vec<Root>,
}

/// What `--baseline` names.
enum Baseline {
    Earlier(Box<Report>),
    NotYetMade,
}

impl Baseline {
    fn read(flags: &ReportFlags) -> Result<Option<Self>> {
        let Some(path) = &flags.baseline else { return Ok(None) };
        if !matches!(path.try_exists(), Ok(false)) {
            return Ok(Some(Self::Earlier(Box::new(orak_files::open_report(path)?))));
        }
        ensure!(
            flags.allow_missing_baseline,
            "cannot read {}: there is no such baseline; for a first run, add --allow-missing-baseline",
            path.display()
        );
        Ok(Some(Self::NotYetMade))
    }
}

impl Outputs {
    /// `inputs` are the files and folders that the command reads.
    pub(crate) fn prepare(flags: ReportFlags, inputs: &[PathBuf], roots: Vec<Root>) -> Result<Self> {
        let baseline = Baseline::read(&flags)?;
        let formats: [(_, Format); 5] = [
            (flags.json, |report, out| write_json(report, out)),
            (flags.junit, write_junit),
            (flags.html, write_html),
            (flags.csv, write_csv),
            (flags.markdown, write_markdown),
        ];
        let files: Vec<(PathBuf, Format)> =
            formats.into_iter().filter_map(|(path, format)| Some((path?, format))).collect();
        let place = |path: &Path| if is_stdout(path) { None } else { std::path::absolute(path).ok() };
        for (index, (path, _)) in files.iter().enumerate() {
            ensure!(
                files[..index].iter().all(|(other, _)| place(other) != place(path)),
                "two reports cannot both go to {}",
                path.display()
            );
            if !is_stdout(path) {
                roots.iter().try_for_each(|root| root.check_writing(path))?;
                check_replaceable(path, inputs)?;
                check_writable(path)?;
            }
        }
        Ok(Self { files, baseline, roots })
    }

    fn write(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        // A link may have appeared since they were prepared.
        self.roots.iter().try_for_each(|root| root.check_writing(path))?;
        write_to(path, write)
    }

    pub(crate) fn needs_every_case(&self) -> bool {
        !self.files.is_empty() || self.baseline.is_some()
    }

    /// Writes all that can be written, and returns the exit code. `offers` made the commands for its failures.
    pub(crate) fn deliver(self, mut report: Report, offers: Option<&Offers>) -> u8 {
        match &self.baseline {
            Some(Baseline::Earlier(earlier)) => report.compare_with(earlier),
            Some(Baseline::NotYetMade) => report.start_baseline(),
            None => {}
        }
        let mut results: Vec<Result<()>> =
            self.files.iter().map(|(path, format)| self.write(path, |out| format(&report, out))).collect();
        let stdout_is_taken = self.files.iter().any(|(path, _)| is_stdout(path));
        // If the failures cannot be remembered, the long commands stay, and nothing is lost.
        if let Some(offers) = offers
            && last_failures::remember(&report, offers).is_ok()
            && io::stdout().is_terminal()
        {
            last_failures::offer_again(&mut report);
        }
        tell(|console| console.notices(&report));
        if stdout_is_taken {
            tell(|console| console.report(&report));
        } else {
            results.push(print(|console| console.report(&report)));
        }
        if variable("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            results.push(for_github(&report, stdout_is_taken));
        }
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        errors.iter().for_each(complain);
        report.exit_code().max(if errors.is_empty() { 0 } else { USAGE_ERROR })
    }
}

fn for_github(report: &Report, stdout_is_taken: bool) -> Result<()> {
    let workspace = variable("GITHUB_WORKSPACE").map(PathBuf::from);
    let annotate = |out: &mut dyn Write| write_annotations(report, workspace.as_deref(), out);
    // The runner reads commands from both streams.
    if stdout_is_taken {
        annotate(&mut io::stderr())?
    } else {
        to_stdout(annotate)?
    }
    let Some(path) = variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut summary = Vec::new();
    write_step_summary(report, &mut summary)?;
    std::fs::File::options()
        .append(true)
        .create(true)
        .open(&path)
        .and_then(|mut file| file.write_all(&summary))
        .with_context(|| format!("cannot write {path}"))
}

/// `--verbose`.
pub(crate) struct LiveDialogue;

impl Listen for LiveDialogue {
    fn starts(&self, submission: &str, case: &str) {
        tell(|console| console.lines("", &format!("--- {submission}, case {case}")));
    }

    fn said(&self, side: Side, bytes: &[u8]) {
        tell(|console| console.lines(&format!("{} ", side.marker()), &printable(bytes)));
    }

    fn said_on_stderr(&self, side: Side, bytes: &[u8]) {
        tell(|console| console.lines(&format!("{} ", Speaker::on_stderr(side).marker()), &printable(bytes)));
    }
}
