//! Messages and file descriptors over a socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const LARGEST_MESSAGE: usize = 1 << 18;
/// The kernel's limit for one message.
const MOST_DESCRIPTORS: usize = 253;
const FD_SPACE: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));

/// Linux sets these as it goes. Elsewhere nothing else runs in a warden meanwhile, and SIGPIPE is ignored.
#[cfg(target_os = "linux")]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::NOSIGNAL, RecvFlags::CMSG_CLOEXEC);
#[cfg(not(target_os = "linux"))]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::empty(), RecvFlags::empty());
const OPEN_FILES: &str = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };

pub(crate) struct Channel {
    socket: UnixStream,
    /// Where there are no packet sockets, each message follows its length, which brings the descriptors.
    is_stream: bool,
    buffer: Vec<u8>,
}

impl Channel {
    fn new(socket: OwnedFd, is_stream: bool) -> Self {
        Self { socket: socket.into(), is_stream, buffer: vec![0; LARGEST_MESSAGE] }
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn pair() -> io::Result<(Self, OwnedFd)> {
        let (near, far) = net::socketpair(
            net::AddressFamily::UNIX,
            net::SocketType::SEQPACKET,
            net::SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self::new(near, false), far))
    }

    pub(crate) fn stream_pair() -> io::Result<(Self, OwnedFd)> {
        let (near, far) = UnixStream::pair()?;
        Ok((Self::new(near.into(), true), far.into()))
    }

    /// For a warden: takes the socket from stdin, and closes every file that the user's shell left open.
    pub(crate) fn inherit() -> io::Result<Self> {
        let names = std::fs::read_dir(OPEN_FILES)?.flatten().map(|entry| entry.file_name());
        let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            // SAFETY: a descriptor that would outlive an exec was inherited, so nothing here owns it.
            // Those that Rust opens are all marked close-on-exec, and are left alone.
            unsafe {
                if libc::fcntl(fd, libc::F_GETFD) == 0 {
                    libc::close(fd);
                }
            }
        }
        // SAFETY: the launcher made descriptor 0 our socket, and the warden never uses it as stdin.
        let socket = unsafe { OwnedFd::from_raw_fd(0) };
        let is_stream = net::sockopt::socket_type(&socket)? == net::SocketType::STREAM;
        Ok(Self::new(socket, is_stream))
    }

    pub(crate) fn send(&self, message: &impl Serialize, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
        self.send_bytes(&postcard::to_stdvec(message).map_err(io::Error::other)?, fds)
    }

    pub(crate) fn send_bytes(&self, bytes: &[u8], fds: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); FD_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !fds.is_empty() && !control.push(SendAncillaryMessage::ScmRights(fds)) {
            return Err(io::Error::other("too many files for one program"));
        }
        let length = bytes.len().to_ne_bytes();
        let (first, rest) = if self.is_stream { (&length[..], bytes) } else { (bytes, &[][..]) };
        retry_on_intr(|| net::sendmsg(&self.socket, &[IoSlice::new(first)], &mut control, FLAGS.0))?;
        (&self.socket).write_all(rest)
    }

    /// Blocks. A signal gives `Interrupted`, and a closed peer `UnexpectedEof`.
    pub(crate) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); FD_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut length = [0; size_of::<usize>()];
        let slices = &mut [IoSliceMut::new(if self.is_stream { &mut length } else { &mut self.buffer })];
        let mut size = net::recvmsg(&self.socket, slices, &mut control, FLAGS.1)?.bytes;
        if size == 0 {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "the sandbox's helper process has gone",
            ));
        }
        let mut fds = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                fds.extend(received);
            }
        }
        if self.is_stream {
            fds.iter().try_for_each(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC))?;
            self.socket.read_exact(&mut length[size..])?;
            size = usize::from_ne_bytes(length);
            self.socket.read_exact(self.buffer.get_mut(..size).ok_or(io::ErrorKind::ArgumentListTooLong)?)?;
        }
        Ok((postcard::from_bytes(&self.buffer[..size]).map_err(io::Error::other)?, fds))
    }

    /// Like `receive`, but waits through signals.
    pub(crate) fn receive_surely<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        loop {
            match self.receive() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                other => return other,
            }
        }
    }

    pub(crate) fn close(&self) {
        // It fails only if the peer is gone already.
        let _ = net::shutdown(&self.socket, net::Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
