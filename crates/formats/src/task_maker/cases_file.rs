//! `gen/cases.gen`, which names any number of generators and validators, and has a line for each test.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use orak_model::text::snippet;

use super::constraint::Constraint;
use super::gen_file::without_comment;
use super::listing::{CaseListing, ListedInput, VALIDATED_FILE};
use crate::{InputValidatorCall, OwnProgram, split_command};

type Variables = HashMap<String, String>;

#[derive(Default)]
pub(super) struct CasesReader {
    generators: NamedPrograms,
    validators: NamedPrograms,
    /// Those before the first subtask.
    global_constraints: Vec<Constraint>,
    /// `None` before the first subtask.
    subtask_constraints: Option<Vec<Constraint>>,
}

#[derive(Default)]
struct NamedPrograms {
    defined: HashMap<String, Definition>,
    /// The one called `default`, or else the first.
    usual: Option<String>,
    /// For the rest of the current subtask.
    chosen: Option<String>,
}

struct Definition {
    program: Arc<OwnProgram>,
    /// The names of a generator's arguments, or a validator's arguments themselves.
    words: Vec<String>,
}

impl NamedPrograms {
    /// What follows `GEN` or `VAL`, which defines a program or chooses one.
    fn read(&mut self, text: &str, listing: &CaseListing) -> Result<()> {
        let (name, rest) = first_word(text);
        let (path, words) = first_word(rest);
        if name.is_empty() {
            bail!("the name is missing");
        }
        if path.is_empty() {
            self.named(name)?;
            self.chosen = Some(name.into());
            return Ok(());
        }
        let program = Arc::new(OwnProgram::new(listing.file(path)?));
        let words = split_command(words).context("the quotes do not pair up")?;
        if self.defined.insert(name.into(), Definition { program, words }).is_some() {
            bail!("`{}` is defined twice", snippet(name, 60));
        }
        if self.usual.is_none() || name == "default" {
            self.usual = Some(name.into());
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Result<&Definition> {
        self.defined.get(name).with_context(|| format!("no earlier line defines `{}`", snippet(name, 60)))
    }

    fn current(&self) -> Option<&Definition> {
        self.defined.get(self.chosen.as_ref().or(self.usual.as_ref())?)
    }
}

impl CasesReader {
    pub(super) fn read_line(&mut self, line: &str, listing: &mut CaseListing) -> Result<()> {
        let line = without_comment(line);
        if line.is_empty() {
            return Ok(());
        }
        let Some(command) = line.strip_prefix(':') else {
            let generator = self.generators.current().context("no earlier line defines a generator")?;
            return self.generate(generator, line, listing);
        };
        let (command, rest) = first_word(command);
        match command {
            "GEN" => self.generators.read(rest, listing),
            "VAL" => {
                self.validators.read(rest, listing)?;
                self.set_subtask_validator(listing)
            }
            "SUBTASK" => self.start_subtask(rest, listing),
            "STDEP" => listing.add_dependencies(rest),
            "COPY" => {
                let variables = subtask_variables(listing)?;
                listing.add_test(ListedInput::File(listing.file(rest)?), self.validator_call(&variables)?)
            }
            "RUN" => {
                let (name, arguments) = first_word(rest);
                self.generate(self.generators.named(name)?, arguments, listing)
            }
            "CONSTRAINT" => {
                let constraints = self.subtask_constraints.as_mut().unwrap_or(&mut self.global_constraints);
                constraints.push(Constraint::parse(rest)?);
                Ok(())
            }
            _ => bail!("`{}` is not a command", snippet(command, 40)),
        }
    }

    fn start_subtask(&mut self, rest: &str, listing: &mut CaseListing) -> Result<()> {
        self.generators.chosen.clone_from(&self.generators.usual);
        self.validators.chosen.clone_from(&self.validators.usual);
        self.subtask_constraints = Some(Vec::new());
        let (points, name) = first_word(rest);
        listing.start_subtask(points)?;
        if !name.is_empty() {
            listing.name_subtask(name)?;
        }
        self.set_subtask_validator(listing)
    }

    /// A validator that needs a generator's arguments cannot check the tests that come from other subtasks.
    fn set_subtask_validator(&self, listing: &mut CaseListing) -> Result<()> {
        if self.subtask_constraints.is_some() {
            let call = self.validator_call(&subtask_variables(listing)?).unwrap_or_default();
            listing.set_subtask_validator(call);
        }
        Ok(())
    }

    fn generate(&self, generator: &Definition, arguments: &str, listing: &mut CaseListing) -> Result<()> {
        let arguments = split_command(arguments).context("the quotes do not pair up")?;
        let mut variables = subtask_variables(listing)?;
        variables.extend(generator.words.iter().cloned().zip(arguments.clone()));
        for constraint in self.global_constraints.iter().chain(self.subtask_constraints.iter().flatten()) {
            constraint.check(&variables)?;
        }
        listing.add_test(
            ListedInput::Generated(generator.program.clone(), arguments),
            self.validator_call(&variables)?,
        )
    }

    fn validator_call(&self, variables: &Variables) -> Result<Option<InputValidatorCall>> {
        let Some(validator) = self.validators.current() else { return Ok(None) };
        let usual = ["INPUT".to_owned(), "ST_NUM".to_owned()];
        let words = if validator.words.is_empty() { &usual[..] } else { &validator.words };
        let mut arguments = Vec::new();
        for word in words {
            // The `$` of a variable may be left out.
            match variables.get(word.strip_prefix('$').unwrap_or(word)) {
                Some(value) => arguments.push(value.clone()),
                None if word.starts_with('$') => {
                    bail!("the validator needs `{}`, which this test lacks", snippet(word, 40))
                }
                None => arguments.push(word.clone()),
            }
        }
        Ok(Some(InputValidatorCall::new(validator.program.path.clone(), arguments)))
    }
}

fn subtask_variables(listing: &mut CaseListing) -> Result<Variables> {
    let (number, name) = listing.current_subtask()?;
    let variables = [("INPUT", VALIDATED_FILE.into()), ("ST_NUM", number.to_string()), ("ST_NAME", name)];
    Ok(variables.map(|(variable, value)| (variable.into(), value)).into())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
