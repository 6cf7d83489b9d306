//! Messages and file descriptors over a packet socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const LARGEST_MESSAGE: usize = 1 << 18;
/// The kernel's limit for one message.
const MOST_DESCRIPTORS: usize = 253;
const FD_SPACE: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));

pub(crate) struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub(crate) fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; LARGEST_MESSAGE] }
    }

    pub(crate) fn pair() -> io::Result<(Self, OwnedFd)> {
        let (near, far) = net::socketpair(
            net::AddressFamily::UNIX,
            net::SocketType::SEQPACKET,
            net::SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self::new(near), far))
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
        retry_on_intr(|| {
            net::sendmsg(&self.socket, &[IoSlice::new(bytes)], &mut control, net::SendFlags::NOSIGNAL)
        })?;
        Ok(())
    }

    /// Blocks. A signal gives `Interrupted`, and a closed peer `UnexpectedEof`.
    pub(crate) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); FD_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let slices = &mut [IoSliceMut::new(&mut self.buffer)];
        let size = net::recvmsg(&self.socket, slices, &mut control, net::RecvFlags::CMSG_CLOEXEC)?.bytes;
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
