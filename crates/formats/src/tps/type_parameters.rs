//! The parameters of a CMS task type, and those of them that the user supplies.

use anyhow::{Result, ensure};
use orak_files::Root;
use orak_model::text::snippet;
use orak_model::{NamedFiles, Wiring};

use super::SETTINGS;
use crate::yaml::{RepeatedKeys, Yaml};
use crate::{Supplied, cms};

#[derive(Default)]
pub(super) struct TypeParameters {
    compilation: Option<Yaml>,
    pub(super) processes: Option<Yaml>,
    pub(super) user_io: Option<Yaml>,
    input_file: Option<Yaml>,
    output_file: Option<Yaml>,
    evaluation: Option<Yaml>,
}

impl TypeParameters {
    /// They are a map in the first version of the format, where an export has it inside a string, and a list
    /// in the second.
    pub(super) fn read(root: &Root, stated: Option<&Yaml>, has_manager: bool) -> Result<Self> {
        let Some(stated) = stated else { return Ok(Self::default()) };
        if stated.is_list() {
            return Ok(Self::of_list(stated.items(), has_manager));
        }
        if stated.is_map() {
            return Self::of_map(stated, stated);
        }
        match Yaml::parse(&root.shown(&root.join(SETTINGS)), stated.text()?, RepeatedKeys::LastWins) {
            Ok(inner) if inner.is_map() || inner.is_null() => Self::of_map(&inner, stated),
            _ => Err(stated.error("`task_type_params` must be a list, or JSON in a string")),
        }
    }

    fn of_list(items: &[Yaml], has_manager: bool) -> Self {
        let item = |place: usize| items.get(place).cloned();
        if has_manager {
            return Self { processes: item(0), compilation: item(1), user_io: item(2), ..Self::default() };
        }
        let files = items.get(1).map_or(&[][..], Yaml::items);
        Self {
            compilation: item(0),
            input_file: files.first().cloned(),
            output_file: files.get(1).cloned(),
            evaluation: item(2),
            ..Self::default()
        }
    }

    /// `stated` gives an error its line.
    fn of_map(map: &Yaml, stated: &Yaml) -> Result<Self> {
        let mut parameters = Self::default();
        for (key, value) in map.entries()? {
            let place = match key.text()? {
                key if key.ends_with("_compilation") => &mut parameters.compilation,
                key if key.ends_with("_num_processes") => &mut parameters.processes,
                key if key.ends_with("_user_io") => &mut parameters.user_io,
                key if key.ends_with("_inputfile") => &mut parameters.input_file,
                key if key.ends_with("_outputfile") => &mut parameters.output_file,
                key if key.ends_with("_output_eval") => &mut parameters.evaluation,
                // The files that a contestant uploads to try a test of their own.
                key if key.ends_with("_user_managers") => continue,
                key => return Err(stated.error(format!("`{}` is not supported", snippet(key, 100)))),
            };
            *place = Some(value.clone());
        }
        Ok(parameters)
    }

    pub(super) fn has_grader(&self) -> Result<bool> {
        let choices = [("alone", false), ("grader", true), ("stub", true)];
        self.compilation.as_ref().map_or(Ok(true), |stated| stated.choice(&choices))
    }

    pub(super) fn has_checker(&self) -> Result<Option<bool>> {
        let choices = [("diff", false), ("comparator", true)];
        self.evaluation.as_ref().map(|stated| stated.choice(&choices)).transpose()
    }

    pub(super) fn files(&self) -> Result<NamedFiles> {
        Ok(NamedFiles {
            input: self.input_file.as_ref().map_or(Ok(None), cms::stream_file)?,
            output: self.output_file.as_ref().map_or(Ok(None), cms::stream_file)?,
        })
    }

    /// `None` if neither the task nor the user says how a stub reaches the manager.
    pub(super) fn wiring(&self, supplied: Supplied) -> Result<Option<Wiring>> {
        let Some(stated) = &self.user_io else { return Ok(supplied.wiring) };
        ensure!(
            supplied.wiring.is_none(),
            "--user-io is for a task that does not state `user_io`, and this one does"
        );
        cms::wiring(stated).map(Some)
    }

    /// Some exports omit the number. CMS then starts one process, though the manager may need more.
    pub(super) fn processes_of_export(&self, supplied: Supplied) -> Result<Option<usize>> {
        let Some(stated) = &self.processes else { return Ok(supplied.processes) };
        ensure!(
            supplied.processes.is_none(),
            "--processes is for an export that does not state their number, and this one does"
        );
        cms::processes(Some(stated)).map(Some)
    }
}
