//! Makes the JVM start sooner, which is most of the time of a small case.
//!
//! Once for each JDK we make a *class-data archive*: the classes that contest programs use, parsed
//! and verified. A program that needs only the JDK's base also gets a copy of the runtime without
//! the other modules, which the JVM would set up at each start. Both are kept in the cache. Where
//! either cannot be made, the program runs without it.

mod archive;
mod needs;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use orak_exec::Invocation;
use orak_model::sync::locked;

use self::archive::{ArchivePlan, Modules};
use super::cache::{Cache, CacheEntry};
use super::tool::resolved;

/// Stands in a recipe's `run` command after the JVM's options, and before `-cp`.
const MARK: &str = "{archive}";

/// The archives that this run has looked for. Holding them keeps them in the cache.
#[derive(Default)]
pub(super) struct JvmArchives {
    found: Mutex<HashMap<String, Option<CacheEntry>>>,
}

impl JvmArchives {
    /// Replaces the mark in the command of the build in `folder`, if it has one. An archive is made
    /// by running the command's JVM and options unconfined, so only a recipe that `is_trusted` gets one.
    pub(super) fn apply(&self, invocation: &mut Invocation, folder: &Path, cache: &Cache, is_trusted: bool) {
        let Some(mark) = invocation.arguments.iter().position(|word| word == MARK) else { return };
        invocation.arguments.remove(mark);
        if !is_trusted {
            return;
        }
        let Some((entry, modules)) = self.best_for(invocation, mark, folder, cache) else { return };
        invocation.arguments.splice(mark..mark, archive::options_to_use(entry.path()));
        invocation.readable.push(entry.path().into());
        if modules == Modules::Base {
            invocation.executable = archive::base_java(entry.path());
            invocation.arguments[0] = invocation.executable.clone().into();
        }
    }

    fn best_for(
        &self,
        invocation: &Invocation,
        mark: usize,
        folder: &Path,
        cache: &Cache,
    ) -> Option<(CacheEntry, Modules)> {
        let (options, [flag, class_path, ..]) =
            invocation.arguments.get(1..)?.split_at_checked(mark.checked_sub(1)?)?
        else {
            return None;
        };
        // An archive can hold classes only of the jars at the start of the class path.
        let class_path: Vec<_> = std::env::split_paths(class_path).collect();
        if flag != "-cp" {
            return None;
        }
        let own = class_path.iter().position(|entry| entry == folder)?;
        let mut plan = ArchivePlan {
            java: &resolved(&invocation.executable),
            options,
            environment: &invocation.environment,
            jars: &class_path[..own],
            modules: Modules::Base,
        };
        let has_other_libraries = own + 1 < class_path.len();
        if !has_other_libraries
            && !options.iter().chain(plan.environment).any(needs::may_set_locale)
            && needs::only_the_base(folder)
            && let Some(entry) = self.find_or_make(&plan, cache)
        {
            return Some((entry, Modules::Base));
        }
        plan.modules = Modules::All;
        Some((self.find_or_make(&plan, cache)?, Modules::All))
    }

    /// Other builds wait meanwhile, since they are about to need the same archive.
    fn find_or_make(&self, plan: &ArchivePlan<'_>, cache: &Cache) -> Option<CacheEntry> {
        let key = plan.key();
        let make = || {
            let mut draft = cache.draft(&key).ok()?;
            if plan.make(draft.path()).is_err() {
                // An empty entry spares later runs the attempt, unless ours was only cut short.
                orak_exec::interrupt::check().ok()?;
                draft = cache.draft(&key).ok()?;
            }
            cache.store(&key, draft, &[]).ok()
        };
        let look_up = || cache.find(&key).or_else(make).filter(|entry| archive::is_in(entry.path()));
        locked(&self.found).entry(key.clone()).or_insert_with(look_up).clone()
    }
}
