//! `subtasks.json`: each subtask's points, and the validators that its tests must pass.

use anyhow::{Result, bail};
use orak_files::Root;
use orak_model::text::snippet;

use super::data::TestListing;
use super::read_json;
use crate::cms::{self, Subtask};
use crate::yaml::Yaml;
use crate::{InputValidatorCall, ValidatorArguments, path_in_package, split_command};

/// The subtasks in their order. Gives the listed tests their validators.
pub(super) fn read(
    root: &Root,
    listing: &mut TestListing,
    warnings: &mut Vec<String>,
) -> Result<Vec<Subtask>> {
    let path = root.join("subtasks.json");
    let settings = read_json(root, &path)?;
    let listing_file = root.shown(&listing.path);
    let mut indexed = Vec::new();
    let mut calls: Vec<Vec<InputValidatorCall>> = vec![Vec::new(); listing.tests.len()];
    for (key, own) in cms::required(&settings, &["subtasks"])?.entries()? {
        let name = key.text()?;
        let Some(testset) = listing.testsets.iter().find(|known| known.is_subtask && known.name == name)
        else {
            return Err(key.error(format!("{listing_file} has no `@subtask {}`", snippet(name, 60))));
        };
        let sensitive = settings.read_key("subtask_sensitive_validators", |list| {
            list.with_texts(&mut |command| Ok(command.replace("{subtask}", name)))
        })?;
        let lists = [settings.get("global_validators")?, sensitive.as_ref(), own.get("validators")?];
        for command in lists.into_iter().flatten().flat_map(Yaml::items) {
            let Some(call) = validator_call(root, command, warnings)? else { continue };
            for &place in &testset.tests {
                if !calls[place].contains(&call) {
                    calls[place].push(call.clone());
                }
            }
        }
        let points = cms::points(cms::required(own, &["score"])?)?;
        let index = own.get("index")?.map_or(Ok(0.0), Yaml::number)?;
        let tests = testset.tests.iter().copied().collect();
        indexed.push((index, Subtask { name: name.into(), points, tests }));
    }
    indexed.sort_by(|one, other| one.0.total_cmp(&other.0));
    let subtasks: Vec<Subtask> = indexed.into_iter().map(|(_, subtask)| subtask).collect();
    for testset in &listing.testsets {
        if testset.is_subtask && subtasks.iter().all(|subtask| subtask.name != testset.name) {
            bail!("{} lacks the subtask `{}` of {listing_file}", root.shown(&path), testset.name);
        }
        let is_used =
            |place: &usize| subtasks.iter().any(|subtask| subtask.tests.binary_search(place).is_ok());
        if !testset.tests.iter().all(is_used) {
            let name = &testset.name;
            warnings
                .push(format!("{listing_file}: the testset `{name}` is in no subtask, and is not played"));
        }
    }
    for (test, calls) in listing.tests.iter_mut().zip(calls) {
        test.input_validator_arguments = ValidatorArguments::Calls(calls);
    }
    Ok(subtasks)
}

/// `None`, with a warning, for a command that starts with no file of `validator/`.
fn validator_call(
    root: &Root,
    command: &Yaml,
    warnings: &mut Vec<String>,
) -> Result<Option<InputValidatorCall>> {
    let words = split_command(command.text()?);
    let Some((name, arguments)) = words.as_ref().and_then(|words| words.split_first()) else {
        return Err(command.error("expected a validator and its arguments"));
    };
    match path_in_package(root, &format!("validator/{name}")) {
        Some(validator) if validator.is_file() => {
            Ok(Some(InputValidatorCall::new(validator, arguments.into())))
        }
        _ => {
            let warning =
                format!("the validator `{}` is not run: it is no file of validator/", snippet(name, 60));
            warnings.push(command.error(warning).to_string());
            Ok(None)
        }
    }
}
