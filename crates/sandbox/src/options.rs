//! The settings of a start that [`crate::Spec`], whose fields are fixed, has no room for.

use std::os::fd::BorrowedFd;

use serde::{Deserialize, Serialize};

/// Further settings for [`crate::Launcher::start_with`]. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct StartOptions<'a> {
    pub(crate) descriptors: Vec<BorrowedFd<'a>>,
    pub(crate) stderr: Option<BorrowedFd<'a>>,
    pub(crate) settings: StartSettings,
}

/// The part of the options that travels to the warden as data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StartSettings {
    /// Set for a Python interpreter that may be forked: the modules to import before the fork.
    pub(crate) python_preload: Option<Vec<String>>,
    /// Whether the descriptors after stdin and stdout start with a stderr.
    pub(crate) brings_stderr: bool,
    pub(crate) may_stay: bool,
}

impl<'a> StartOptions<'a> {
    /// Gives the program this stderr. [`crate::Ending::stderr`] is then empty.
    #[must_use]
    pub fn stderr(mut self, stderr: BorrowedFd<'a>) -> Self {
        (self.stderr, self.settings.brings_stderr) = (Some(stderr), true);
        self
    }

    /// Gives the program one more open file. The first becomes its descriptor 3, the next 4, and so on.
    #[must_use]
    pub fn pass(mut self, descriptor: BorrowedFd<'a>) -> Self {
        self.descriptors.push(descriptor);
        self
    }

    /// Says that the executable is a CPython or PyPy that the user trusts. When the same script is
    /// started again and again, it is then forked from an interpreter that has finished its own start.
    ///
    /// That interpreter imports the common standard modules that the script names, and those in
    /// `preload`: standard ones, or trusted ones beside the script, whose import keeps no state.
    /// Where forking is not possible, the program starts in the usual way.
    #[must_use]
    pub fn fork_python(mut self, preload: &[String]) -> Self {
        self.settings.python_preload = Some(preload.to_vec());
        self
    }

    /// Lets one process serve many starts with an equal [`crate::Spec`]. It can carry anything from one
    /// run to the next, so this is only for a program that is trusted not to.
    ///
    /// Where that is possible, it gets a packet socket as its last descriptor. To end a run and stay, it
    /// sends its exit code there as one byte, and stops itself with SIGSTOP. It wakes to a message that
    /// brings the next run's descriptors. If it sends `never`, its later starts get no socket.
    #[must_use]
    pub fn may_stay(mut self) -> Self {
        self.settings.may_stay = true;
        self
    }
}
