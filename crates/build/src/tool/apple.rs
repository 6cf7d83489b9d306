//! macOS keeps only stubs in `/usr/bin`. Each searches for the real tool at every start, which a confined
//! program cannot do, and which would count as its time.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use orak_files::name_of;

use super::{Tool, ask, question};

/// The tool that `found` would start, if it is such a stub.
pub(super) fn behind_stub(found: &Path) -> Option<PathBuf> {
    if orak_sandbox::SYSTEM != "macos" || found.parent()? != Path::new("/usr/bin") {
        return None;
    }
    let in_xcode = |name: &str| path_from("/usr/bin/xcrun", &["--find", name]);
    match &*name_of(found) {
        name @ ("java" | "javac") => Some(path_from("/usr/libexec/java_home", &[])?.join("bin").join(name)),
        "gcc" | "cc" => in_xcode("cc"),
        "g++" | "c++" => in_xcode("c++"),
        "python3" => in_xcode("python3"),
        _ => None,
    }
}

/// Without its stub, a compiler has to be told where the system's headers are.
pub(super) fn sdk_variable(tools: &[Arc<Tool>]) -> Option<(String, OsString)> {
    static SDK: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| path_from("/usr/bin/xcrun", &["--sdk", "macosx", "--show-sdk-path"]));
    let is_compiler = |tool: &Arc<Tool>| ["gcc", "g++", "cc"].contains(&&*tool.name);
    if orak_sandbox::SYSTEM != "macos" || !tools.iter().any(is_compiler) {
        return None;
    }
    Some(("SDKROOT".into(), SDK.as_ref()?.into()))
}

fn path_from(tool: &str, arguments: &[&str]) -> Option<PathBuf> {
    Some(ask(&mut question(tool.as_ref(), arguments))?.0.trim().into())
}
