//! Confines a program on macOS, through the system's `sandbox-exec`.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use rustix::fs::Access;

use crate::Spec;
use crate::remote::messages::WardenMode;

/// Not `/System` as a whole: every user's files lie below `/System/Volumes/Data` too.
#[rustfmt::skip]
pub(crate) const SYSTEM_FOLDERS: &[&str] = &[
    "/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec", "/usr/share",
    "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes", "/Library/Apple",
    "/Library/Developer/CommandLineTools", "/Applications/Xcode.app", "/Library/Java/JavaVirtualMachines",
    "/Library/Frameworks/Python.framework", "/private/var/select", "/private/var/db/dyld",
    "/private/var/db/timezone", "/private/var/db/xcode_select_link", "/usr/local/include", "/usr/local/lib",
    "/nix/store",
];

/// The loader opens `/`. Of the services, `dirhelper` names the temporary folder and `libinfo` the user.
/// `(deny default)` covers neither `process-info*`, which shows other processes' environments, nor the two
/// `fcntl` commands that change a file through a descriptor that is only open for reading.
const RULES: &str = r#"
(version 1)
(deny default)
(allow process-fork process-exec file-read-metadata file-map-executable)
(deny process-info* nvram* iokit-get-properties)
(deny system-fcntl (fcntl-command 80 110))
(allow process-info* (target self))
(allow signal (target same-sandbox))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.version" "kern.maxfilesperproc" "kern.usrstack64"
    "sysctl.proc_translated"))
(allow mach-lookup (global-name "com.apple.bsd.dirhelper" "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/zero" "/private/etc/ssl/openssl.cnf"
  "/Library/Preferences/com.apple.dt.Xcode.plist"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(allow file-read* file-write* (subpath (param "SCRATCH")))
(deny file-write* (literal (param "SCRATCH")))
(deny file-write-flags file-link)
(deny file-write-create (vnode-type FIFO))
"#;
/// The judge reads files back from the scratch folder.
const NO_LINKS: &str = "(deny file-write-create (vnode-type SYMLINK))";

/// Paths go in as parameters, so that none can be read as a rule.
pub(super) fn command(spec: &Spec, mode: WardenMode, scratch: &Path) -> io::Result<Command> {
    // `sandbox-exec` would report this as an exit code, which would count as the program's.
    rustix::fs::access(&spec.executable, Access::EXEC_OK)?;
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut define = |name: &str, path: &Path| {
        let mut definition = OsString::from(format!("{name}="));
        definition.push(path);
        command.arg("-D").arg(definition);
    };
    define("SCRATCH", scratch);
    let mut rules = RULES.to_owned();
    let readable = SYSTEM_FOLDERS.iter().map(Path::new).chain(spec.readable.iter().map(Path::new));
    for (index, path) in readable.filter_map(|path| path.canonicalize().ok()).enumerate() {
        define(&format!("READ{index}"), &path);
        let filter = if path.is_dir() { "subpath" } else { "literal" };
        rules += &format!("(allow file-read* ({filter} (param \"READ{index}\")))\n");
    }
    if mode != WardenMode::Script {
        rules += NO_LINKS;
    }
    command.args(["-p", &rules]).arg(&spec.executable).args(spec.arguments.iter().skip(1));
    Ok(command)
}
