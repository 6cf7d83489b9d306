//! `gen/cases.gen`, which names any number of generators and validators, and has a line for each test.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::listing::{CaseListing, ListedInput, VALIDATED_FILE};
use crate::files::shown;
use crate::formats::split_command;
use crate::task::{InputValidatorCall, OwnProgram};
use crate::text::snippet;

/// The program that a subtask uses unless it chooses another.
const DEFAULT: &str = "default";

#[derive(Default)]
pub(super) struct CasesReader {
    generators: NamedPrograms,
    validators: NamedPrograms,
}

#[derive(Default)]
struct NamedPrograms {
    defined: HashMap<String, Definition>,
    /// For the rest of the current subtask.
    chosen: Option<String>,
}

struct Definition {
    program: Arc<OwnProgram>,
    /// The names of a generator's arguments, or a validator's arguments themselves.
    words: Vec<String>,
}

impl NamedPrograms {
    /// The words after `GEN` or `VAL`, which define a program or choose one.
    fn read(&mut self, words: &[&str], listing: &CaseListing) -> Result<()> {
        match words {
            [] => bail!("the name is missing"),
            [name] => self.chosen = self.named(name).map(|_| Some((*name).into()))?,
            [name, path, rest @ ..] => {
                let program = Arc::new(OwnProgram::new(listing.file(path)?));
                let words = rest.iter().map(|word| (*word).into()).collect();
                self.defined.insert((*name).into(), Definition { program, words });
            }
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Result<&Definition> {
        self.defined.get(name).with_context(|| format!("no earlier line defines `{}`", snippet(name, 60)))
    }

    fn current(&self) -> Option<&Definition> {
        self.defined.get(self.chosen.as_deref().unwrap_or(DEFAULT))
    }
}

impl CasesReader {
    pub(super) fn read_line(&mut self, line: &str, listing: &mut CaseListing) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let Some(command) = line.strip_prefix(':') else {
            if line.is_empty() {
                return Ok(());
            }
            return self.generate(
                self.generators.current().context("there is no default generator")?,
                line,
                listing,
            );
        };
        let (command, rest) = first_word(command);
        let words: Vec<&str> = rest.split_whitespace().collect();
        match command {
            "GEN" => self.generators.read(&words, listing),
            "VAL" => self.validators.read(&words, listing),
            "SUBTASK" => self.start_subtask(rest, listing),
            "STDEP" => {
                listing.fresh_subtask().map(|own| own.dependencies.extend(words.into_iter().map(Into::into)))
            }
            "COPY" => self.add_test(ListedInput::File(listing.file(rest)?), HashMap::new(), listing),
            "RUN" => {
                let (name, arguments) = first_word(rest);
                self.generate(self.generators.named(name)?, arguments, listing)
            }
            "CONSTRAINT" => {
                let warning = format!("{}: its CONSTRAINT lines are not checked", shown(&listing.path));
                if !listing.warnings.contains(&warning) {
                    listing.warnings.push(warning);
                }
                Ok(())
            }
            _ => bail!("`{}` is not a command", snippet(command, 40)),
        }
    }

    fn start_subtask(&mut self, rest: &str, listing: &mut CaseListing) -> Result<()> {
        (self.generators.chosen, self.validators.chosen) = (None, None);
        let (points, name) = first_word(rest);
        listing.start_subtask(points)?;
        if name.is_empty() {
            return Ok(());
        }
        // Older tasks describe a subtask in a few words.
        listing.name_subtask(&name.replace([' ', '\t', ',', '/', '\\', '*', '{', '}'], ""))
    }

    fn generate(&self, generator: &Definition, arguments: &str, listing: &mut CaseListing) -> Result<()> {
        let arguments = split_command(arguments).context("the quotes do not pair up")?;
        ensure!(
            generator.words.is_empty() || generator.words.len() == arguments.len(),
            "the generator takes {} arguments, not {}",
            generator.words.len(),
            arguments.len()
        );
        let variables = generator.words.iter().cloned().zip(arguments.clone()).collect();
        self.add_test(ListedInput::Generated(generator.program.clone(), arguments), variables, listing)
    }

    /// `variables` are the generator's arguments, which the validator's may refer to.
    fn add_test(
        &self,
        input: ListedInput,
        mut variables: HashMap<String, String>,
        listing: &mut CaseListing,
    ) -> Result<()> {
        let Some(validator) = self.validators.current() else { return listing.add_test(input, None) };
        let (number, name) = listing.current_subtask()?;
        let usual = [("INPUT", VALIDATED_FILE.into()), ("ST_NUM", number.to_string()), ("ST_NAME", name)];
        variables.extend(usual.map(|(variable, value)| (variable.into(), value)));
        let value_of = |word: &String| match word.strip_prefix('$') {
            Some(variable) => variables.get(variable).cloned().with_context(|| {
                format!("the validator needs `{}`, which this test lacks", snippet(word, 40))
            }),
            None => Ok(word.clone()),
        };
        let arguments = match &validator.words[..] {
            [] => vec![VALIDATED_FILE.into(), number.to_string()],
            words => words.iter().map(value_of).collect::<Result<_>>()?,
        };
        listing.add_test(input, Some(InputValidatorCall::new(validator.program.path.clone(), arguments)))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
