//! Fork servers for Python, which takes longer to start than most cases take to run.
//!
//! ```text
//! warden ── server (stopped) ── child, which becomes the program
//! ```
//!
//! A server is the program's own command line, started with a `sitecustomize.py` of ours on its
//! path. That hook forks before the interpreter opens the script, so no code of the user's ever
//! runs in a server. The child gets its files, arguments and Landlock rules over a socket, confines
//! itself and says so. From then on it is traced, measured and ended like any other program.
//!
//! A server stays in a tracer's stop while its child runs, and Landlock keeps the child out of it.
//! Only what is fixed at an interpreter's start is common to its children: the hash seed and the
//! addresses. So that a fault which depends on those still shows, a script's first starts are all
//! fresh, and its servers are replaced often.
//!
//! Any failure here only means that the program starts afresh.

mod command;
mod server;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use self::server::{ForkServer, StreamKind};
use super::WardenParts;
use super::tree::{StartCost, Tree};
use crate::Spec;

pub(super) const SETTING: &str = "ORAK_FORK_SERVER";

/// A server is replaced after a quarter as many starts as came before it, and after at most this many.
const MOST_CHILDREN: u32 = 100;
/// It is also replaced once its children have used this many times the CPU time of its start.
const PAYBACK: u32 = 30;
const MOST_FAILURES: u32 = 3;
/// One launcher may run a generator, an input validator, an interactor and a checker in turn.
const MOST_SCRIPTS: usize = 4;
/// A script is forgotten after this many starts of other programs.
const LONGEST_DISUSE: u64 = 64;

/// What must be equal for two starts to share a server.
#[derive(PartialEq)]
struct ServerKey {
    executable: OsString,
    /// Up to and including the script.
    arguments: Vec<OsString>,
    environment: Vec<OsString>,
    directory: OsString,
    /// These two set resource limits, which the interpreter reads as it starts.
    memory_limit: u64,
    file_size_limit: u64,
    streams: Vec<StreamKind>,
    preload: Vec<String>,
}

/// A script that has been started lately, and its present server.
struct KnownScript {
    key: ServerKey,
    /// What its servers may read, which must cover what any child may.
    readable: Vec<OsString>,
    server: Option<ForkServer>,
    starts: u32,
    /// The server is replaced at this many starts, or when this CPU time is used up.
    last_start: u32,
    cpu_left: Duration,
    failures: u32,
    last_used: u64,
}

impl KnownScript {
    /// Whether each start of the interpreter gives a set of strings another order.
    fn has_random_hashes(&self) -> bool {
        let sets_seed = |variable: &OsString| {
            variable.as_encoded_bytes().starts_with(b"PYTHONHASHSEED=") && variable != "PYTHONHASHSEED=random"
        };
        !self.key.environment.iter().any(sets_seed)
    }

    /// How often it starts afresh before it gets a server. Below three starts, none pays off.
    fn fresh_starts(&self) -> u32 {
        if self.has_random_hashes() { 20 } else { 2 }
    }

    /// How many children a server that starts now may have.
    fn children_of_next_server(&self) -> u32 {
        if self.has_random_hashes() {
            (self.starts / 4).min(MOST_CHILDREN)
        } else {
            self.starts.saturating_mul(3)
        }
    }
}

/// All the servers of one warden.
pub(super) struct ForkServers<'a> {
    warden: WardenParts<'a>,
    is_possible: Option<bool>,
    /// The one used last is at the end.
    scripts: Vec<KnownScript>,
    /// For each interpreter with its options, whether it runs the hook.
    runs_hook: HashMap<Vec<OsString>, bool>,
    starts: u64,
}

/// The kernel would end them with the warden, but then nobody might collect them.
impl Drop for ForkServers<'_> {
    fn drop(&mut self) {
        for server in self.scripts.iter().filter_map(|script| script.server.as_ref()) {
            server.process.end_if_stopped();
        }
    }
}

impl<'a> ForkServers<'a> {
    pub(super) fn new(warden: WardenParts<'a>) -> Self {
        Self { warden, is_possible: None, scripts: Vec::new(), runs_hook: HashMap::new(), starts: 0 }
    }

    /// The children of ours that belong to no program.
    pub(super) fn processes(&self) -> Vec<i32> {
        self.scripts.iter().filter_map(|script| Some(script.server.as_ref()?.process.0)).collect()
    }

    /// Ends the servers that are used up, unused or dying. Call it before every start.
    pub(super) fn tidy(&mut self, spec: &Spec) {
        self.starts += 1;
        let before = self.processes().len();
        self.scripts.drain(..self.scripts.len().saturating_sub(MOST_SCRIPTS));
        self.scripts.retain(|script| self.starts - script.last_used <= LONGEST_DISUSE);
        for script in &mut self.scripts {
            let is_used_up = script.starts >= script.last_start || script.cpu_left.is_zero();
            script.server.take_if(|server| is_used_up || server.process.has_news());
        }
        if self.processes().len() < before {
            self.end_others(spec);
        }
    }

    /// Forks the program, and returns its process and what its start would have cost.
    pub(super) fn fork(
        &mut self,
        spec: &Spec,
        preload: &[String],
        descriptors: &[OwnedFd],
    ) -> Option<(i32, StartCost)> {
        if !self.is_possible() {
            return None;
        }
        let script_index = command::script_index(spec)?;
        let mut script = self.take_script(
            ServerKey {
                executable: spec.executable.clone(),
                arguments: spec.arguments[..=script_index].to_vec(),
                environment: spec.environment.clone(),
                directory: spec.directory.clone(),
                memory_limit: spec.memory_limit,
                file_size_limit: spec.file_size_limit,
                streams: descriptors[..3].iter().map(StreamKind::of).collect::<Option<_>>()?,
                preload: preload.to_vec(),
            },
            spec,
        );
        // The scratch folder is the program's home, where Python looks for more code to start with.
        let has_user_site = || self.warden.scratch.join(".local").exists();
        let mut forked = None;
        if script.starts > script.fresh_starts() && script.failures < MOST_FAILURES && !has_user_site() {
            forked = self.fork_script(&mut script, spec, descriptors).ok();
            if forked.is_none() {
                script.failures += 1;
                script.server = None;
                self.end_others(spec);
            }
        }
        self.scripts.push(script);
        forked
    }

    /// Notes the CPU time that the latest child has used.
    pub(super) fn charge(&mut self, cpu: Duration) {
        if let Some(script) = self.scripts.last_mut() {
            script.cpu_left = script.cpu_left.saturating_sub(cpu);
        }
    }

    /// A child needs Landlock to be kept from its server, and `/proc` must list who is left of it.
    pub(super) fn is_possible(&mut self) -> bool {
        let protections = &self.warden.confinement.protections;
        *self.is_possible.get_or_insert_with(|| {
            protections.confines()
                && protections.tracing
                && std::env::var_os(SETTING).is_none_or(|value| value != "off")
                && Path::new("/proc/thread-self/children").exists()
        })
    }

    /// Takes the script's record out of the list, or makes one, and counts this start.
    fn take_script(&mut self, key: ServerKey, spec: &Spec) -> KnownScript {
        let mut script = match self.scripts.iter().position(|script| script.key == key) {
            Some(index) => self.scripts.remove(index),
            None => KnownScript {
                key,
                readable: spec.readable.clone(),
                server: None,
                starts: 0,
                last_start: 0,
                cpu_left: Duration::ZERO,
                failures: 0,
                last_used: 0,
            },
        };
        script.starts = script.starts.saturating_add(1);
        script.last_used = self.starts;
        let is_covered = |path: &OsString| script.readable.contains(path);
        if !is_covered(&"/".into()) && !spec.readable.iter().all(is_covered) {
            // A validator reads other files in each case. Only the server is this free, not its children.
            script.readable = vec!["/".into()];
            if script.server.take().is_some() {
                self.end_others(spec);
            }
        }
        script
    }

    fn fork_script(
        &mut self,
        script: &mut KnownScript,
        spec: &Spec,
        descriptors: &[OwnedFd],
    ) -> io::Result<(i32, StartCost)> {
        let server = match script.server.take() {
            Some(server) => server,
            None => {
                let server = self.start_server(script, spec)?;
                script.last_start = script.starts.saturating_add(script.children_of_next_server() - 1);
                script.cpu_left = server.start_cost.cpu * PAYBACK;
                server
            }
        };
        let server = script.server.insert(server);
        let descriptors: Vec<_> = descriptors.iter().map(AsFd::as_fd).collect();
        let child =
            server.fork(spec, &spec.arguments[script.key.arguments.len()..], &descriptors, self.warden)?;
        Ok((child, server.start_cost))
    }

    fn start_server(&mut self, script: &KnownScript, spec: &Spec) -> io::Result<ForkServer> {
        let key = &script.key;
        let spec =
            Spec { arguments: key.arguments.clone(), readable: script.readable.clone(), ..spec.clone() };
        if !self.runs_hook(&spec, &key.streams) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let preload = [key.preload.clone(), command::preloadable_imports(&spec)].concat();
        ForkServer::start(&spec, &key.streams, &preload, self.warden)
    }

    /// An interpreter that ignored the hook would run the script, so each is tried on an empty one first.
    fn runs_hook(&mut self, spec: &Spec, streams: &[StreamKind]) -> bool {
        let mut trial = spec.clone();
        trial.arguments.pop();
        trial.arguments.push("/dev/null".into());
        let interpreter =
            [std::slice::from_ref(&trial.executable), &trial.arguments, &trial.environment].concat();
        if let Some(&known) = self.runs_hook.get(&interpreter) {
            return known;
        }
        let works = ForkServer::start(&trial, streams, &[], self.warden).is_ok();
        self.end_others(spec);
        self.runs_hook.insert(interpreter, works);
        works
    }

    /// Ends every process below us but the servers in the list.
    fn end_others(&self, spec: &Spec) {
        Tree::new(spec, true, self.processes()).end_all();
    }
}
