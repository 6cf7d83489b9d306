//! Starts a program inside a job, with its three streams and no other handle of ours.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::{env, io, iter, ptr};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, InitializeProcThreadAttributeList,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION,
    STARTF_USESTDHANDLES, STARTUPINFOEXW, UpdateProcThreadAttribute,
};

use crate::system::native::{checked, owned, wide};
use crate::{Spec, split_variable};

/// Without these, system libraries fail to start and compilers do not find their linkers.
#[rustfmt::skip]
const INHERITED: [&str; 9] = [
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
    "PROCESSOR_ARCHITECTURE",
];
/// Windows' names for `TMPDIR` and `HOME`.
const IN_SCRATCH: [&str; 5] = ["TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA"];

/// Returns its process and its first thread.
pub(super) fn spawn(
    spec: &Spec,
    streams: [&File; 3],
    scratch: &Path,
    job: &OwnedHandle,
) -> io::Result<(OwnedHandle, OwnedHandle)> {
    let executable = wide(program_file(&spec.executable)?);
    let directory = wide(&spec.directory);
    let mut line = command_line(&spec.arguments);
    let environment = environment_block(spec, scratch);
    // Copies, because the list may name no handle twice.
    let copies = streams.into_iter().map(File::try_clone).collect::<io::Result<Vec<_>>>()?;
    let handles: Vec<HANDLE> = copies.iter().map(AsRawHandle::as_raw_handle).collect();
    let jobs = [job.as_raw_handle()];
    // SAFETY: the handles are open, and each string ends in a zero. The attribute list gets the aligned room
    // that it asks for, and the two arrays that it points to outlive it. The two handles that come back are new.
    unsafe {
        for &handle in &handles {
            checked(SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))?;
        }
        let mut size = 0;
        InitializeProcThreadAttributeList(ptr::null_mut(), 2, 0, &mut size);
        let mut room = vec![0u128; size.div_ceil(size_of::<u128>())];
        let attributes = room.as_mut_ptr().cast();
        checked(InitializeProcThreadAttributeList(attributes, 2, 0, &mut size))?;
        let set = |name: u32, list: &[HANDLE]| {
            let start = list.as_ptr().cast();
            let size = size_of_val(list);
            checked(UpdateProcThreadAttribute(
                attributes,
                0,
                name as usize,
                start,
                size,
                ptr::null_mut(),
                ptr::null(),
            ))
        };
        let mut start = STARTUPINFOEXW { lpAttributeList: attributes, ..STARTUPINFOEXW::default() };
        let info = &mut start.StartupInfo;
        info.cb = size_of::<STARTUPINFOEXW>() as u32;
        info.dwFlags = STARTF_USESTDHANDLES;
        info.hStdInput = handles[0];
        info.hStdOutput = handles[1];
        info.hStdError = handles[2];
        // A group of its own ignores Ctrl-C. It shares our console, since a new one is slow to start.
        let flags = CREATE_NEW_PROCESS_GROUP
            | CREATE_UNICODE_ENVIRONMENT
            | EXTENDED_STARTUPINFO_PRESENT
            | if GetConsoleCP() == 0 { CREATE_NO_WINDOW } else { 0 };
        let mut started = PROCESS_INFORMATION::default();
        let created = set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &handles)
            .and_then(|()| set(PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs))
            .and_then(|()| {
                checked(CreateProcessW(
                    executable.as_ptr(),
                    line.as_mut_ptr(),
                    ptr::null(),
                    ptr::null(),
                    true.into(),
                    flags,
                    environment.as_ptr().cast(),
                    directory.as_ptr(),
                    (&raw const start).cast(),
                    &mut started,
                ))
            });
        DeleteProcThreadAttributeList(attributes);
        created?;
        Ok((owned(started.hProcess)?, owned(started.hThread)?))
    }
}

/// A linker adds `.exe` to the name that a recipe gives it.
fn program_file(executable: &OsStr) -> io::Result<PathBuf> {
    let with_extension = PathBuf::from([executable, ".exe".as_ref()].join(OsStr::new("")));
    let path =
        std::path::absolute(if with_extension.is_file() { with_extension } else { executable.into() })?;
    // `cmd` would run it, and read its arguments as commands.
    if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("bat") || end.eq_ignore_ascii_case("cmd"))
    {
        return Err(io::Error::new(io::ErrorKind::Unsupported, "the windows back end runs no batch files"));
    }
    Ok(path)
}

/// The words as the C library splits them again: backslashes count double only before a quote.
fn command_line(words: &[OsString]) -> Vec<u16> {
    let [quote, backslash, space] = [b'"', b'\\', b' '].map(u16::from);
    let mut line = Vec::new();
    for word in words {
        line.extend((!line.is_empty()).then_some(space));
        line.push(quote);
        let mut backslashes = 0;
        for unit in word.encode_wide() {
            if unit == quote {
                line.extend(iter::repeat_n(backslash, backslashes + 1));
            }
            backslashes = if unit == backslash { backslashes + 1 } else { 0 };
            line.push(unit);
        }
        line.extend(iter::repeat_n(backslash, backslashes).chain([quote]));
    }
    line.push(0);
    line
}

/// Sorted by name whatever the case, as Windows wants it.
fn environment_block(spec: &Spec, scratch: &Path) -> Vec<u16> {
    let mut variables: BTreeMap<OsString, OsString> = BTreeMap::new();
    variables.extend(INHERITED.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))));
    variables.extend(IN_SCRATCH.map(|name| (name.into(), scratch.into())));
    let own = spec.environment.iter().map(|variable| split_variable(variable));
    variables.extend(own.map(|(name, value)| (name.to_ascii_uppercase(), value.into())));
    if let Some(windows) = env::var_os("SYSTEMROOT") {
        variables
            .entry("PATH".into())
            .or_default()
            .extend([";".as_ref(), Path::new(&windows).join("System32").as_os_str()]);
    }
    let entries = variables.into_iter().flat_map(|(name, value)| wide([name, value].join(OsStr::new("="))));
    entries.chain([0]).collect()
}
