//! A problem's program that comes as an executable, and the files beside it that it uses.

use std::path::Path;

use anyhow::Result;
use orak_files::{Root, extension_of, is_executable, real_place};

use super::{neighbours, places_around};
use crate::command::command_program;
use crate::recipe::Recipe;
use crate::{Builder, Program};

const LARGEST_EXECUTABLE_MIB: u64 = 32;

/// An executable or a shell script as a command, which may read the data that it names beside it. `None` for
/// any other file, and for a script that has modules there: that one is built as a source, to import them.
pub fn problems_executable(builder: &Builder, path: &Path, root: &Root) -> Result<Option<Program>> {
    let is_shell_script = extension_of(path) == "sh" && path.is_file();
    if !is_executable(path) && !is_shell_script {
        return Ok(None);
    }
    let place = real_place(path)?;
    let text = strings_in(&root.read_at_most(path, LARGEST_EXECUTABLE_MIB).unwrap_or_default());
    let language = builder.languages.of_source(path, &text).ok();
    let unknown = Recipe::default();
    let places = places_around(path, root)?;
    let mut used = neighbours::used_by(&place, &text, language.unwrap_or(&unknown), &places);
    used.remove(&place);
    if language.is_some_and(|language| used.keys().any(|file| neighbours::is_module_file(file, language))) {
        return Ok(None);
    }
    let mut words = vec![std::path::absolute(path)?.into()];
    // Packages rely on the extension alone, and a zip may have lost the executable bit.
    if is_shell_script && !(is_executable(path) && text.starts_with("#!")) {
        words.insert(0, "bash".into());
    }
    let mut program = command_program(builder, &words, root)?;
    if !used.is_empty() {
        program.invocation.readable.extend(used.into_keys());
        program.invocation.directory = place.parent().map(Into::into);
    }
    Ok(Some(program))
}

/// A script's text, or each C string in a binary as a quoted line.
fn strings_in(bytes: &[u8]) -> String {
    if !bytes.contains(&0) {
        return String::from_utf8_lossy(bytes).into();
    }
    let strings = bytes.split(u8::is_ascii_control).filter(|string| (3..256).contains(&string.len()));
    strings
        .filter_map(|string| std::str::from_utf8(string).ok())
        .flat_map(|text| ["\"", text, "\"\n"])
        .collect()
}
