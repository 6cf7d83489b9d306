//! The running binary, as a part of packages for other judges, which run on Linux.

use std::io;

/// Its bytes, even if its file has been replaced since.
pub fn own_linux_binary() -> io::Result<Vec<u8>> {
    if cfg!(not(target_os = "linux")) {
        let reason = "exporting a built-in problem needs Linux, since the package holds a copy of orak";
        return Err(io::Error::new(io::ErrorKind::Unsupported, reason));
    }
    std::fs::read("/proc/self/exe")
}

/// The version of the host's C library, if that is glibc and this binary needs it. A static binary does not.
pub fn glibc_version() -> Option<String> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the first function only reads what the kernel passed to this process, and the second returns
    // a pointer to a static C string.
    unsafe {
        // `cfg` cannot tell, because only the last crate is compiled with the flag for static linking.
        let has_loader = libc::getauxval(libc::AT_BASE) != 0;
        if has_loader {
            return Some(std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()).to_string_lossy().into());
        }
    }
    None
}
