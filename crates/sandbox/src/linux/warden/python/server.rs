//! One fork server: starting it, and getting a confined child out of it.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use rustix::fs::FileType;
use rustix::net::RecvFlags;
use seccompiler::BpfProgram;

use crate::Spec;
use crate::linux::warden::tracee::{TraceStop, Tracee, wait_for_news};
use crate::linux::warden::tree::{StartCost, TRACE_OPTIONS};
use crate::linux::warden::{WardenParts, seccomp, spawn, usage};
use crate::remote::channel::Channel;

const HOOK: &str = include_str!("sitecustomize.py");
/// In the scratch folder, only while a server starts.
const HOOK_FOLDER: &str = ".fork-server";
/// As in the hook.
const LARGEST_REQUEST: usize = 1 << 16;
/// An interpreter that takes longer than this is given up.
const PATIENCE: Duration = Duration::from_secs(10);

/// What Python notes about a standard stream as it starts, and so cannot differ between children.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StreamKind {
    Pipe,
    FileAtItsStart,
}

impl StreamKind {
    pub(super) fn of(stream: &OwnedFd) -> Option<Self> {
        match FileType::from_raw_mode(rustix::fs::fstat(stream).ok()?.st_mode) {
            FileType::Fifo | FileType::Socket => Some(Self::Pipe),
            _ if rustix::fs::tell(stream) == Ok(0) => Some(Self::FileAtItsStart),
            _ => None,
        }
    }
}

/// An interpreter that is stopped just before it would open its script. Dropping this does not end it.
pub(super) struct ForkServer {
    pub(super) process: Tracee,
    pub(super) start_cost: StartCost,
    channel: Channel,
    _open_paths: Vec<OwnedFd>,
}

impl ForkServer {
    /// The last argument of `spec` is the script.
    pub(super) fn start(
        spec: &Spec,
        streams: &[StreamKind],
        preload: &[String],
        warden: WardenParts<'_>,
    ) -> io::Result<Self> {
        let folder = warden.scratch.join(HOOK_FOLDER);
        fs::create_dir(&folder)?;
        let mut spec = spec.clone();
        spec.environment.push(["PYTHONPATH=".as_ref(), folder.as_os_str()].join(std::ffi::OsStr::new("")));
        // Each child is allowed its own entry there, and can be given only what the server has.
        spec.readable.push("/proc".into());
        let server = fs::write(folder.join("sitecustomize.py"), HOOK)
            .and_then(|()| Self::start_hooked(&spec, streams, preload, warden));
        fs::remove_dir_all(folder)?;
        server
    }

    fn start_hooked(
        spec: &Spec,
        streams: &[StreamKind],
        preload: &[String],
        warden: WardenParts<'_>,
    ) -> io::Result<Self> {
        let (channel, far_end) = Channel::pair()?;
        channel.send_bytes(format!("{}\n", preload.join(" ")).as_bytes(), &[])?;
        let (pipe_reader, pipe) = io::pipe()?;
        let file = fs::File::create_new(warden.scratch.join(HOOK_FOLDER).join("stream"))?;
        let stand_in = |kind: &StreamKind| match kind {
            StreamKind::Pipe => pipe.as_fd(),
            StreamKind::FileAtItsStart => file.as_fd(),
        };
        let descriptors: Vec<_> = streams.iter().map(stand_in).chain([far_end.as_fd()]).collect();
        let process = Tracee(spawn::spawn(spec, &descriptors, &[], warden.confinement)?);
        let deadline = Instant::now() + PATIENCE;
        process.expect(TraceStop::Signal(libc::SIGTRAP), warden.child_events, deadline)?;
        process.set_options(TRACE_OPTIONS)?;
        process.resume()?;
        process.expect(TraceStop::Signal(libc::SIGSTOP), warden.child_events, deadline)?;
        if rustix::io::ioctl_fionread(&pipe_reader)? > 0 || file.metadata()?.len() > 0 {
            return Err(io::Error::other("the interpreter prints as it starts"));
        }
        require_nothing_shared(process.0, descriptors.len())?;
        let cpu = usage::own_cpu(process.0).unwrap_or_default();
        Ok(Self {
            start_cost: StartCost { cpu, file_memory: usage::file_memory(process.0) },
            process,
            channel,
            _open_paths: warden
                .confinement
                .landlock
                .iter()
                .flat_map(|rules| rules.take_open_paths())
                .collect(),
        })
    }

    /// Returns a traced child that has taken on the confinement of `spec`, and is about to run the script.
    pub(super) fn fork(
        &self,
        spec: &Spec,
        script_arguments: &[OsString],
        descriptors: &[BorrowedFd<'_>],
        warden: WardenParts<'_>,
    ) -> io::Result<i32> {
        let deadline = Instant::now() + PATIENCE;
        self.process.resume()?;
        self.process.expect(TraceStop::Fork, warden.child_events, deadline)?;
        let child = self.process.forked_child()?;
        child.expect(TraceStop::Signal(libc::SIGSTOP), warden.child_events, deadline)?;
        child.set_options(TRACE_OPTIONS | libc::PTRACE_O_TRACEEXIT)?;

        let landlock = warden.confinement.landlock.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let ruleset =
            landlock.ruleset(&[&spec.readable[..], &[format!("/proc/{}", child.0).into()]].concat())?;
        let mut filters = spawn::filters(spec, warden.confinement)?;
        for filter in &mut filters {
            seccomp::bind_own_id(filter, child.0 as u32);
        }
        let request = request(spec, &filters, script_arguments)?;
        self.channel.send_bytes(&request, &[descriptors, &[ruleset.as_fd()]].concat())?;
        child.resume()?;
        loop {
            // Asked first, because a child may confirm and then end before we look.
            let has_news = child.has_news();
            if rustix::net::recv(&self.channel, &mut [0; 16], RecvFlags::DONTWAIT)
                .is_ok_and(|(size, _)| size > 0)
            {
                return Ok(child.0);
            } else if has_news {
                return Err(io::Error::other("the child could not confine itself"));
            }
            wait_for_news(warden.child_events, Some(self.channel.as_fd()), deadline)?;
        }
    }
}

/// An open file or a shared mapping would let one child leave something for the next.
fn require_nothing_shared(server: i32, given_descriptors: usize) -> io::Result<()> {
    let maps = fs::read(format!("/proc/{server}/maps"))?;
    let is_shared = |mapping: &str| {
        mapping.split(' ').nth(1).is_some_and(|mode| mode.contains('w') && mode.ends_with('s'))
    };
    if String::from_utf8_lossy(&maps).lines().any(is_shared)
        || fs::read_dir(format!("/proc/{server}/fd"))?.count() != given_descriptors
    {
        return Err(io::Error::other("the interpreter holds something that its children would share"));
    }
    Ok(())
}

/// The working directory, the filters in hexadecimal and the script's arguments, with NULs between.
fn request(spec: &Spec, filters: &[BpfProgram], script_arguments: &[OsString]) -> io::Result<Vec<u8>> {
    let mut hexadecimal = String::new();
    for filter in filters {
        for step in filter {
            let bytes = [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat();
            hexadecimal.extend(bytes.iter().map(|byte| format!("{byte:02x}")));
        }
        hexadecimal.push(' ');
    }
    let mut fields = vec![spec.directory.as_bytes(), hexadecimal.as_bytes()];
    fields.extend(script_arguments.iter().map(|argument| argument.as_bytes()));
    let request = fields.join(&0);
    if request.len() > LARGEST_REQUEST || fields.iter().any(|field| field.contains(&0)) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    Ok(request)
}
