//! Which files a program can reach. These are raw system calls, not the `landlock` crate,
//! because the last two run between `vfork` and `exec` and the rest run for every game.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};

use super::{WardenMode, checked};

const EXECUTE: u64 = 1;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const REMOVE_DIR: u64 = 1 << 4;
const REMOVE_FILE: u64 = 1 << 5;
const MAKE_DIR: u64 = 1 << 7;
const MAKE_FILE: u64 = 1 << 8;
const MAKE_LINK: u64 = 1 << 12;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;

const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
const ON_FILES: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
/// No symbolic links, pipes or devices: the judge reads files back from the scratch folder.
const OWN: u64 = READ | ON_FILES | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER;

/// Not `/usr` as a whole: containers keep their users' work in `/usr/src`.
#[rustfmt::skip]
pub(crate) const SYSTEM_FOLDERS: &[&str] = &[
    "/bin", "/sbin", "/lib", "/lib64",
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/include",
    "/nix/store", "/gnu/store", "/snap",
];
/// Not `/etc` as a whole: root owns the secrets in it, and needs no capability to read them.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/crypto-policies",
    "/dev/zero", "/dev/random", "/dev/urandom",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
];
/// Entries of `/etc` that start like this hold settings that runtimes read as they start.
const RUNTIME_SETTINGS: [&str; 5] = ["java", "python", "pypy", "mono", "fpc"];

#[repr(C)]
struct RulesetAttributes {
    files: u64,
    network: u64,
    scopes: u64,
}

#[repr(C, packed)]
struct PathBeneath {
    access: u64,
    fd: i32,
}

pub(super) struct Landlock {
    abi: u32,
    shared_rules: Vec<(OwnedFd, u64)>,
    /// The latest program's own rules. A rule names an inode, and 9p makes a new one for a path
    /// that nobody holds open, which the rule would then miss.
    own_rules: RefCell<Vec<(OwnedFd, u64)>>,
}

impl Landlock {
    /// `None` on a host without Landlock. Uses no version above `newest`.
    pub(super) fn new(newest: u32, scratch: &Path, mode: WardenMode) -> io::Result<Option<Self>> {
        // SAFETY: with the version flag the call reads no memory.
        let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1usize) };
        let abi = u32::try_from(version).unwrap_or(0).min(newest);
        if abi == 0 {
            return Ok(None);
        }
        let settings = (std::fs::read_dir("/etc").into_iter().flatten().flatten())
            .filter(|entry| {
                RUNTIME_SETTINGS
                    .iter()
                    .any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
            })
            .map(|entry| entry.path());
        let system = SYSTEM_FOLDERS.iter().chain(SYSTEM_FILES).map(Into::into).chain(settings);
        let mut shared_rules: Vec<_> = system.filter_map(|path| rule(&path, READ).ok()).collect();
        shared_rules.push(rule("/dev/null".as_ref(), READ_FILE | WRITE_FILE | TRUNCATE)?);
        shared_rules.push(rule(scratch, if mode == WardenMode::Script { OWN | MAKE_LINK } else { OWN })?);
        Ok(Some(Self { abi, shared_rules, own_rules: RefCell::default() }))
    }

    pub(super) fn abi(&self) -> u32 {
        self.abi
    }

    /// The paths of the latest ruleset, for a program that outlives the next one to keep open.
    pub(super) fn take_open_paths(&self) -> Vec<OwnedFd> {
        self.own_rules.take().into_iter().map(|(fd, _)| fd).collect()
    }

    pub(super) fn ruleset(&self, readable: &[OsString]) -> io::Result<OwnedFd> {
        let rights = match self.abi {
            1 => 13,
            2 => 14,
            3 | 4 => 15,
            _ => 16,
        };
        let both_since = |abi| if self.abi >= abi { 0b11 } else { 0 };
        // TCP bind and connect came with version 4; abstract sockets and signals with 6.
        let attributes =
            RulesetAttributes { files: (1 << rights) - 1, network: both_since(4), scopes: both_since(6) };
        // SAFETY: the pointer and size describe a live struct, and the new descriptor has no other owner.
        let ruleset = unsafe {
            let fd = libc::syscall(
                libc::SYS_landlock_create_ruleset,
                &attributes,
                size_of::<RulesetAttributes>(),
                0usize,
            );
            OwnedFd::from_raw_fd(checked(fd)? as i32)
        };
        // A path that cannot be opened cannot be read either, and the program finds that out itself.
        let mut own = self.own_rules.borrow_mut();
        own.clear();
        own.extend(readable.iter().filter_map(|path| rule(path.as_ref(), READ).ok()));
        for (fd, access) in self.shared_rules.iter().chain(own.iter()) {
            match allow(ruleset.as_fd(), fd.as_fd(), access & attributes.files) {
                // Pipes and the like, as in `/dev/stdin`, are outside Landlock's care.
                Err(error) if error.raw_os_error() == Some(libc::EBADFD) => {}
                other => other?,
            }
        }
        Ok(ruleset)
    }
}

fn rule(path: &Path, access: u64) -> io::Result<(OwnedFd, u64)> {
    let fd = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&fd)?.st_mode).is_dir();
    Ok((fd, if is_folder { access } else { access & ON_FILES }))
}

fn allow(ruleset: BorrowedFd<'_>, path: BorrowedFd<'_>, access: u64) -> io::Result<()> {
    let rule = PathBeneath { access, fd: path.as_raw_fd() };
    // SAFETY: rule type 1 reads a `PathBeneath`, which is live for the call.
    checked(unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1usize, &rule, 0usize) })
        .map(drop)
}

/// Confines the calling process, which may still read its own entry in `/proc`. Allocates nothing.
pub(super) fn restrict_self(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    let own_entry = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    allow(ruleset, own_entry.as_fd(), READ_FILE | READ_DIR)?;
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0usize) }).map(drop)
}
