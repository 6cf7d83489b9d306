//! Finds the folder whose entries are a class's people, and those among them who have nothing to judge.
//!
//! It works on the names that reports use. A folder's name ends with `/`, or is empty for the working folder.

use std::collections::{BTreeMap, BTreeSet};

use orak_model::results::{Named, ProblemNames, Report, Skipped, composed};
use orak_model::text::snippet;

use super::Found;

pub(crate) struct RollCall<'a> {
    problems: &'a ProblemNames,
    /// The sources, judged or skipped.
    sources: Vec<String>,
    others: &'a [String],
    /// The folder whose entries name the people.
    pub(crate) folder: String,
}

impl<'a> RollCall<'a> {
    pub(crate) fn new(found: &'a Found, problems: &'a ProblemNames, report: &Report) -> Self {
        let judged = found.sources.iter().map(|source| source.name.clone());
        let sources = judged.chain(report.skipped.iter().map(|skipped| skipped.submission.clone())).collect();
        let folder = match report.folder.as_deref() {
            None | Some("" | ".") => String::new(),
            Some(named) => format!("{}/", named.trim_end_matches('/')),
        };
        let mut call = Self { problems, sources, others: &found.others, folder };
        while let Some(inner) = call.wrapped_class() {
            call.folder = inner;
        }
        call
    }

    /// The one folder that holds all sources, if that is the class and not the only person who submitted.
    fn wrapped_class(&self) -> Option<String> {
        let entries = entries_of(&self.folder, &self.sources);
        let only = entries.first().filter(|only| entries.len() == 1 && only.ends_with('/'))?;
        let inner = format!("{}{only}", self.folder);
        let people: Vec<&str> =
            entries_of(&inner, &self.sources).into_iter().filter(|entry| self.is_persons(entry)).collect();
        let is_alone =
            entries_of(&self.folder, self.others).iter().all(|entry| entry == only || !entry.ends_with('/'));
        let has_people = if is_alone {
            people.len() > 1
        } else {
            people.iter().filter(|entry| entry.ends_with('/')).count() > 1
        };
        // The folder of a problem stays in the path, which has to name it.
        (has_people && self.problems.problem_of(&format!("{only}x")) == Named::None).then_some(inner)
    }

    fn is_persons(&self, entry: &str) -> bool {
        let name = entry.strip_suffix('/').or(entry.rsplit_once('.').map(|(stem, _)| stem));
        !self.problems.is_nobodys(name.unwrap_or(entry))
    }

    /// Whether the sources are sorted into people's folders, where nothing else says that this is a class.
    pub(crate) fn seems_to_be_a_class(&self) -> bool {
        let entries = entries_of(&self.folder, &self.sources);
        let folders = entries.iter().filter(|entry| entry.ends_with('/')).count();
        folders > 1 || (folders == 1 && entries.len() == 1)
    }

    /// An entry for each person's folder with no source, and for each loose file that was meant as one.
    pub(crate) fn absent(&self) -> Vec<Skipped> {
        let present: BTreeSet<String> =
            self.sources.iter().filter_map(|name| self.place_of_person(name)).map(composed).collect();
        let mut absent: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for name in self.others {
            let Some(place) = self.place_of_person(name) else { continue };
            let is_meant = place.ends_with('/')
                || place.ends_with(".zip")
                || self.problems.problem_of(&name[self.folder.len()..]) != Named::None;
            if is_meant && !present.contains(&composed(place)) {
                let files = absent.entry(place).or_default();
                if name != place && !name.ends_with('/') {
                    files.push(&name[place.len()..]);
                }
            }
        }
        // A folder of tests may lie among the people's.
        absent
            .retain(|_, files| files.iter().filter(|file| file.ends_with(".in")).count() * 3 <= files.len());
        let entry = |(place, files): (&str, Vec<&str>)| {
            let reason = if place.ends_with(".zip") {
                "this zip was not opened; to judge it, name it".into()
            } else if !place.ends_with('/') {
                "it is not a source".into()
            } else if files.is_empty() {
                "there is nothing to judge in it".into()
            } else {
                format!("there is nothing to judge in it, only {}", snippet(files.join(", "), 100))
            };
            Skipped { submission: place.into(), reason, is_error: false }
        };
        absent.into_iter().map(entry).collect()
    }

    /// The start of a path up to the folder or file that names a person.
    fn place_of_person<'n>(&self, name: &'n str) -> Option<&'n str> {
        let mut end = self.folder.len();
        for entry in name.strip_prefix(&self.folder)?.split_inclusive('/') {
            end += entry.len();
            if self.is_persons(entry) {
                return Some(&name[..end]);
            }
        }
        None
    }
}

/// The entries of a folder that are, or lead to, these names.
fn entries_of<'n>(folder: &str, names: &'n [String]) -> BTreeSet<&'n str> {
    let entries = names.iter().filter_map(|name| name.strip_prefix(folder)?.split_inclusive('/').next());
    entries.filter(|entry| *entry != "./").collect()
}
