//! Small services of the host that the standard library lacks.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, IntoRawHandle};
use std::path::Path;

use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};

use super::{checked, owned};

/// The path of a [`crate::null_file`].
pub const NULL_PATH: &str = "NUL";

/// The bytes that a program prints for `\n`. Once it has ended, its output has one for each.
pub const LINE_END_BYTES: u64 = 2;

/// The scratch folder, as the shell that a confined program starts would name it.
pub const SCRATCH_IN_SHELL: &str = "%HOME%";

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ";";

/// The system's POSIX shell, if it has one.
pub const POSIX_SHELL: Option<&str> = None;

/// Whether the user types commands in a POSIX shell, as in Git Bash, and not in PowerShell or `cmd`.
pub fn user_has_posix_shell() -> bool {
    std::env::var_os("MSYSTEM").is_some()
}

/// The most stack that a program can be given, if the host limits it. Here each program's file says.
pub fn hard_stack_limit() -> Option<u64> {
    None
}

/// Windows does not limit a process's open files.
pub fn raise_file_limit() -> io::Result<()> {
    Ok(())
}

/// Whether every confined program can read this path. Here none is confined.
pub fn is_system_path(_: &Path) -> bool {
    false
}

/// Whether we were started with no stdout.
pub fn stdout_was_closed() -> bool {
    io::stdout().as_raw_handle().is_null()
}

/// Our stdout as a file whose closing the other side sees, with `NUL` left in its place.
pub fn take_stdout() -> io::Result<File> {
    let taken = io::stdout().as_raw_handle();
    // SAFETY: the standard library asks for the handle anew at each write, so once it is replaced it is ours alone.
    unsafe {
        checked(SetStdHandle(STD_OUTPUT_HANDLE, crate::null_file()?.into_raw_handle()))?;
        owned(taken).map(File::from)
    }
}
