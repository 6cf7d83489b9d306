//! Notices a generator that prints the same few tests whatever its seed.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use orak_files::sha256_of_file;
use orak_model::sync::locked;
use orak_model::text::counted;

use super::games::FreshGame;

const SAMPLED_TESTS: usize = 20;

/// The digests of a generator's first tests, by their number.
#[derive(Default)]
pub(super) struct Variety(Mutex<BTreeMap<usize, String>>);

impl Variety {
    /// Takes note of a fresh game's test. Once it has seen enough, says what is wrong with them.
    pub(super) fn note(&self, game: FreshGame, input: &Path, has_draws: bool) -> Result<Option<String>> {
        let sample = game.planned.min(SAMPLED_TESTS);
        let mut digests = locked(&self.0);
        if sample < 2 || digests.len() >= sample {
            return Ok(None);
        }
        digests.insert(game.number, sha256_of_file(input)?);
        if digests.len() < sample {
            return Ok(None);
        }
        // One that seeds itself from the clock changes its test every second.
        Ok(match digests.values().collect::<HashSet<_>>().len() {
            1 => Some(format!("printed the same test for each of {sample} seeds")),
            different if !has_draws && different <= sample / 4 => {
                Some(format!("printed only {} for {sample} seeds", counted(different, "different test")))
            }
            _ => None,
        })
    }
}
