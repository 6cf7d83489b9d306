//! What a report shows of a task's failing test.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use orak_files::read_at_most;
use orak_formats::{CompareFlags, TaskKind, Test};
use orak_model::Verdict;
use orak_model::results::{FailedLine, INPUT_BYTES};
use orak_model::text::printable_lines;
use orak_model::transcript::Side;

use super::TaskRunner;
use super::test_case::LARGEST_TEST_MIB;
use crate::problem::{Clues, Played};

impl TaskRunner {
    pub(super) fn clues_of_test(&self, test: &Test, played: &Played) -> Clues {
        let mut clues = Clues {
            input: test.input.as_deref().and_then(|path| both_ends(path).ok()).unwrap_or_default(),
            is_batch: self.task.kind == TaskKind::Batch,
            ..Clues::default()
        };
        if clues.is_batch && played.ruling.verdict == Verdict::Wa {
            let offset = first_difference(test, played);
            let line = offset
                .map(|offset| FailedLine::at_word(offset, "the first line that differs from the answer"));
            // A validator of the problem's own may accept other answers too.
            if self.validator.is_none() {
                clues.wrong_line = line;
            } else {
                clues.suspect_line = line;
            }
        }
        clues
    }
}

fn first_difference(test: &Test, played: &Played) -> Option<usize> {
    let answer = read_at_most(test.answer.as_deref()?, LARGEST_TEST_MIB).ok()?;
    let output = played.transcript.last_pass().dialogue.all_of(Side::Contestant);
    CompareFlags::parse(&test.validator_arguments).unwrap_or_default().first_difference(&answer, &output)
}

/// A file's text, with its middle cut if it is long.
pub(super) fn both_ends(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let half = INPUT_BYTES as u64 / 2;
    let mut bytes = Vec::new();
    (&mut file).take(half).read_to_end(&mut bytes)?;
    if size > 2 * half {
        bytes.extend(format!("\n[... {} bytes cut ...]\n", size - 2 * half).bytes());
        file.seek(SeekFrom::Start(size - half))?;
    }
    file.take(half).read_to_end(&mut bytes)?;
    Ok(printable_lines(&bytes))
}
