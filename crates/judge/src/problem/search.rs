//! What the search for one contestant's fault has learned so far.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use orak_files::read_at_most;
use orak_model::LARGEST_SOURCE_MIB;
use orak_model::sync::locked;
use orak_model::text::decode;
use orak_search::{Campaign, Int, constants_in};

/// It lasts as long as the contestant's run, and all workers share it.
pub(crate) struct ContestantSearch {
    source: Option<PathBuf>,
    campaign: Mutex<Option<Arc<Campaign>>>,
}

impl ContestantSearch {
    pub(crate) fn new(source: Option<PathBuf>) -> Self {
        Self { source, campaign: Mutex::default() }
    }

    /// The first worker to need it calls `start` with the numbers in the source, and the others wait.
    pub(crate) fn campaign(&self, start: impl FnOnce(Vec<Int>) -> Result<Campaign>) -> Result<Arc<Campaign>> {
        let mut campaign = locked(&self.campaign);
        if let Some(campaign) = &*campaign {
            return Ok(campaign.clone());
        }
        let text = self.source.as_ref().and_then(|path| read_at_most(path, LARGEST_SOURCE_MIB).ok());
        let constants = constants_in(&decode(&text.unwrap_or_default()));
        Ok(campaign.insert(start(constants)?.into()).clone())
    }
}
