//! What `orak doctor` prints.

use std::io;

use orak_model::results::{Diagnosis, SandboxStatus};

use crate::console::{BAD, Console, GOOD, PLAIN, STRONG};

const PREVIEW: &str = "docs/platforms.md says what it lacks, and where it has been run.";

impl Console<'_> {
    /// Writes what the sandbox can enforce on this host, and which languages work.
    pub fn diagnosis(&mut self, diagnosis: &Diagnosis) -> io::Result<()> {
        let sandbox = &diagnosis.sandbox;
        let state = match (sandbox.enabled, sandbox.confined) {
            (false, _) => (BAD, "off"),
            (true, true) => (GOOD, "in force"),
            (true, false) => {
                (BAD, "not available: only the reference solvers run, unless you pass --sandbox off")
            }
        };
        self.line(&[(STRONG, "Sandbox: "), state])?;
        if sandbox.backend == "linux" {
            self.layers(sandbox)?;
        } else {
            self.lines("  ", &format!("The {} back end is a preview: {PREVIEW}", sandbox.backend))?;
        }
        if let Some(mib) = diagnosis.stack_limit_mib {
            self.lines("  ", &format!("This host limits the stack to {mib} MiB."))?;
        }
        self.blank()?;
        self.line(&[(STRONG, "Languages, with their limits on 28697:")])?;
        for language in &diagnosis.languages {
            let limits = format!(
                "{} s {:>5} MiB",
                language.limits.time_ms as f64 / 1000.0,
                language.limits.memory_mib
            );
            self.yes_or_no(&language.name, language.found, &format!("{limits}  {}", language.detail))?;
        }
        self.blank()?;
        self.line(&[
            (STRONG, "Build cache: "),
            (PLAIN, diagnosis.cache.as_deref().unwrap_or("none can be written, so builds last for one run")),
        ])
    }

    fn layers(&mut self, sandbox: &SandboxStatus) -> io::Result<()> {
        let files = format!("version {} confines file access", sandbox.landlock);
        for (name, is_on, if_on, if_off) in [
            ("Landlock", sandbox.landlock > 0, &*files, "file access is not confined"),
            (
                "seccomp",
                sandbox.seccomp,
                "no network, and no reach into other processes",
                "system calls are not filtered",
            ),
            (
                "namespaces",
                sandbox.namespaces,
                "own user, PID and mount namespaces",
                "the scratch folder's size is polled instead",
            ),
            (
                "tracing",
                sandbox.tracing,
                "the process cap and CPU time are exact",
                "processes are counted by polling",
            ),
        ] {
            self.yes_or_no(name, is_on, if is_on { if_on } else { if_off })?;
        }
        Ok(())
    }

    fn yes_or_no(&mut self, name: &str, is_there: bool, detail: &str) -> io::Result<()> {
        self.line(&[
            (PLAIN, &format!("  {name:<11} ")),
            if is_there { (GOOD, "yes  ") } else { (BAD, "no   ") },
            (PLAIN, detail),
        ])
    }
}
