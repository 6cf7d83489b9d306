//! The helper process that starts programs and watches over them.

mod activity;
mod buffers;
mod landlock;
mod namespaces;
mod python;
mod residence;
mod seccomp;
mod setup;
mod spawn;
mod tracee;
mod tree;
pub(crate) mod usage;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use self::activity::StreamInodes;
pub(crate) use self::landlock::SYSTEM_FOLDERS;
use self::python::ForkServers;
use self::residence::Residence;
use self::setup::Confinement;
use self::tree::Tree;
use crate::remote::channel::Channel;
use crate::remote::messages::{Request, WardenMessage, WardenMode};
use crate::stderr::StderrReader;
use crate::wait_for_io;
use crate::{Protections, Spec, Waitable};

pub(crate) const NAME: &str = "orak-warden";
/// Variables that make the warden act as it would on an older or stricter host.
pub(crate) const SETTINGS: [&str; 4] =
    [setup::LANDLOCK_ABI, setup::NAMESPACES, setup::TRACING, python::SETTING];

/// If the judge stops asking for samples, as under Ctrl-Z, the limits are still checked this often.
const OWN_CHECK: Duration = Duration::from_millis(50);

/// What a warden sets up once, and uses for every program.
#[derive(Clone, Copy)]
struct WardenParts<'a> {
    confinement: &'a Confinement,
    /// Readable when a child has news.
    child_events: &'a File,
    scratch: &'a Path,
}

/// If this process was started as a warden, serves the judge and exits. Otherwise returns at once.
///
/// A warden that finds a second thread does not serve, and tells the judge why.
pub(crate) fn serve_if_warden() {
    let mut arguments = std::env::args_os();
    if arguments.next().is_none_or(|name| name != NAME) {
        return;
    }
    let mode = arguments.next().and_then(|word| WardenMode::named(&word));
    let core = arguments.next().and_then(|core| core.to_str()?.parse().ok());
    let (Some(mode), Some(core), Some(scratch)) = (mode, core, arguments.next()) else {
        std::process::exit(2)
    };
    let scratch = Path::new(&scratch);
    let served = Channel::inherit().and_then(|mut channel| {
        serve(&mut channel, mode, core, scratch)
            .or_else(|error| channel.send(&WardenMessage::failed(&error), &[]))
    });
    setup::remove_scratch(scratch);
    std::process::exit(served.is_err().into());
}

fn serve(channel: &mut Channel, mode: WardenMode, core: usize, scratch: &Path) -> io::Result<()> {
    setup::require_one_thread()?;
    super::pin_to(core)?;
    let child_events = setup::take_signals()?;
    let mut confinement = Confinement::enter(mode, scratch)?;
    announce(channel, &mut confinement, scratch)?;
    let parts = WardenParts { confinement: &confinement, child_events: &child_events, scratch };
    let mut fork_servers = ForkServers::new(parts);
    let mut residence = Residence::new();
    loop {
        // Any other request was meant for a program that has ended since.
        if let (Request::Start { spec, brings_stderr }, fds) = channel.receive_surely()? {
            let ended = if fds.len() == 2 + usize::from(brings_stderr) {
                run(channel, parts, &mut fork_servers, &mut residence, &spec, fds)
            } else {
                Err(io::Error::other("too many open files"))
            };
            channel.send(&ended.unwrap_or_else(|error| WardenMessage::failed(&error)), &[])?;
        }
    }
}

/// Tells the judge that we are ready, and gives it the descriptors that it needs.
fn announce(channel: &Channel, confinement: &mut Confinement, scratch: &Path) -> io::Result<()> {
    let folder = File::open(scratch)?;
    let chmod_calls = confinement.chmod_calls.take();
    let mut fds = vec![folder.as_fd()];
    fds.extend(chmod_calls.as_ref().map(AsFd::as_fd));
    channel.send(&WardenMessage::Ready(confinement.protections.clone()), &fds)
}

/// Runs one program to its end. However this returns, the program has ended or is the resident.
fn run(
    channel: &mut Channel,
    parts: WardenParts<'_>,
    fork_servers: &mut ForkServers<'_>,
    residence: &mut Residence,
    spec: &Spec,
    mut fds: Vec<OwnedFd>,
) -> io::Result<WardenMessage> {
    let confinement = parts.confinement;
    let streams = StreamInodes::of(&fds[0], &fds[1])?;
    let mut stderr = StderrReader::default();
    if fds.len() == 2 {
        let writer;
        (stderr, writer) = StderrReader::new()?;
        fds.insert(2, writer.into());
    }
    let may_stay = spec.may_stay && fork_servers.is_possible();
    let resident = residence.wake(may_stay.then_some(spec), &fds);
    let mut forked = None;
    if resident.is_none() {
        if may_stay {
            fds.extend(residence.invite(spec)?);
        }
        fork_servers.tidy(spec);
        forked = spec.python_preload.as_ref().and_then(|preload| fork_servers.fork(spec, preload, &fds));
    }
    let mut tree = Tree::new(spec, confinement.protections.tracing, fork_servers.processes());
    tree.may_pause = residence.has_guest();
    if let Some((process, earlier_cpu)) = resident {
        tree.adopt_resident(process, earlier_cpu);
    } else if let Some((child, start_cost)) = forked {
        tree.adopt_forked(child, start_cost);
    } else {
        let descriptors: Vec<_> = fds.iter().map(AsFd::as_fd).collect();
        tree.adopt(spawn::spawn(spec, &descriptors, &spawn::filters(spec, confinement)?, confinement)?);
    }
    // The other side sees a pipe close only when our copy is closed too.
    drop(fds);
    watch(channel, parts, &mut tree, &streams, &mut stderr)?;
    residence.keep_or_end(&mut tree);
    let Protections { tracing, seccomp, .. } = confinement.protections;
    let ending = tree.ending(stderr.finish(|_| {}), tracing && seccomp);
    if forked.is_some() {
        fork_servers.charge(ending.cpu);
    }
    Ok(WardenMessage::Ended(ending))
}

/// Serves the program and the judge's requests, until the program ends or is to be stopped.
fn watch(
    channel: &mut Channel,
    parts: WardenParts<'_>,
    tree: &mut Tree<'_>,
    streams: &StreamInodes,
    stderr: &mut StderrReader,
) -> io::Result<()> {
    let WardenParts { confinement, mut child_events, .. } = parts;
    let mut checked = Instant::now();
    while !tree.has_ended() {
        let (stderr_fd, pause) = stderr.interest();
        let readers = [Some(Waitable::of(child_events)), stderr_fd, Some(Waitable::of(channel))];
        let [child_ready, stderr_ready, request_ready] =
            wait_for_io(readers, &[], Some(pause.unwrap_or(OWN_CHECK)))?;
        if child_ready {
            let _signals = child_events.read(&mut [0; 128])?;
            tree.handle_events();
        }
        if stderr_ready {
            stderr.drain_some(|_| {});
        }
        if request_ready && !tree.has_ended() {
            match channel.receive_surely()?.0 {
                Request::Sample { horizon } => {
                    checked = Instant::now();
                    let processes = tree.check_limits();
                    let sample = activity::sample(
                        tree,
                        &processes,
                        streams,
                        horizon,
                        confinement.protections.confines(),
                    );
                    if !tree.has_ended() {
                        channel.send(&WardenMessage::Sample(sample), &[])?;
                    }
                }
                Request::BufferedLines => {
                    channel.send(&WardenMessage::BufferedLines(buffers::lines(&tree.processes())), &[])?
                }
                Request::Interrupt => tree.interrupt(),
                Request::Stop | Request::Start { .. } => break,
            }
        } else if checked.elapsed() >= OWN_CHECK {
            checked = Instant::now();
            tree.check_limits();
        }
    }
    Ok(())
}

/// Turns a C-style return value into a result.
fn checked<T: Into<i64> + Copy>(returned: T) -> io::Result<T> {
    if returned.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(returned) }
}
