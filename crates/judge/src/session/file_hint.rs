//! The hint for a solution that printed nothing because it uses files in place of stdin and stdout.

use std::path::Path;

use orak_files::read_at_most;
use orak_formats::Terms;
use orak_model::LARGEST_SOURCE_MIB;
use orak_model::text::{decode, shell_word, snippet, string_literals};
use orak_model::transcript::Side;

use crate::problem::Played;

const INPUT_ENDINGS: [&str; 4] = [".in", ".inp", "input.txt", "in.txt"];
const OUTPUT_ENDINGS: [&str; 3] = [".out", "output.txt", "out.txt"];

/// For a failure on plain tests, where no file is named yet.
pub(super) fn file_hint(terms: &Terms, played: &Played, source: &Path) -> Option<String> {
    let files = &terms.plain_rules.as_ref()?.files;
    if !played.ruling.fails() || files.input.is_some() || files.output.is_some() {
        return None;
    }
    if !played.transcript.last_pass().dialogue.all_of(Side::Contestant).is_empty() {
        return None;
    }
    flags_for_files_in(&decode(&read_at_most(source, LARGEST_SOURCE_MIB).ok()?))
}

/// Names the flags for the files that this source mentions.
fn flags_for_files_in(source: &str) -> Option<String> {
    let flag = |flag: &str, endings: &[&str]| {
        let is_such = |text: &&str| endings.iter().any(|ending| text.to_lowercase().ends_with(ending));
        let name = snippet(string_literals(source).find(is_such)?, 60);
        // The rest of the name is computed, as in `name + ".in"`.
        let start = if name.starts_with('.') { "NAME" } else { "" };
        Some(format!("{flag} {}", shell_word(format!("{start}{name}"))))
    };
    let flags = [flag("--input-file", &INPUT_ENDINGS), flag("--output-file", &OUTPUT_ENDINGS)];
    let flags: Vec<String> = flags.into_iter().flatten().collect();
    if flags.is_empty() {
        return None;
    }
    Some(format!(
        "hint: if the statement asks for files in place of stdin and stdout, give {}",
        flags.join(" ")
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hint_has_the_names_that_the_source_uses() {
        for (source, flags) in [
            (
                r#"freopen("SUM.INP","r",stdin); freopen("SUM.OUT","w",stdout);"#,
                Some("--input-file SUM.INP --output-file SUM.OUT"),
            ),
            ("open('output.txt', 'w')", Some("--output-file output.txt")),
            (r#"ifstream in(name + ".in");"#, Some("--input-file NAME.in")),
            (r#"new Scanner(System.in); System.out.println("YES");"#, None),
        ] {
            let hint = super::flags_for_files_in(source);
            assert_eq!(hint.as_deref().and_then(|hint| hint.split("give ").nth(1)), flags);
        }
    }
}
