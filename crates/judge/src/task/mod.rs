//! A problem that is given as files. Each format loads into a [`Task`], which is plain data, and
//! [`TaskRunner`] makes a [`crate::problem::Problem`] of any task.

mod audit;
mod checker;
mod clues;
mod communication;
mod controls;
mod convention;
mod default_validator;
mod feedback;
mod fingerprint;
mod fresh;
mod grader;
mod input_checks;
mod input_validators;
mod inputs;
mod making;
mod pass;
mod runner;
mod saved_form;
mod scheme;
mod stub_wiring;
mod test_case;
mod test_files;
mod test_sets;
mod tester;
mod trial;
mod validator;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::communication::Communication;
pub use self::convention::{Convention, TesterCall};
pub(crate) use self::convention::{Ending, JudgeRole, LeftFiles};
pub(crate) use self::default_validator::CompareFlags;
pub(crate) use self::fresh::{FreshTest, FreshTests};
pub(crate) use self::input_checks::{InputChecks, InputValidatorCall, ValidatorArguments};
pub(crate) use self::making::{
    FolderScript, Frame, GeneratorCall, Making, Origin, OwnProgram, Reseeding, printed_by,
};
pub(crate) use self::runner::TaskRunner;
pub(crate) use self::test_sets::{guessed_sets, test_set_group};
pub(crate) use self::trial::Trial;
use crate::model::Guess;
use crate::problem::{CommandWords, Example, Terms};
use crate::scoring::{GroupScoring, Objective, Worth};

/// Contest systems do not hold a dialogue to the usual output limit.
pub(crate) const DIALOGUE_LIMIT_MIB: u64 = 256;

pub(crate) struct Task {
    pub(crate) name: String,
    pub(crate) command_words: CommandWords,
    pub(crate) terms: Terms,
    pub(crate) kind: TaskKind,
    /// How often the validator may have the contestant run on one test. Above 1 for a multi-pass problem.
    pub(crate) most_passes: usize,
    pub(crate) tests: Group,
    /// `None` for a pass-fail problem, where the groups' scoring plays no part.
    pub(crate) objective: Option<Objective>,
    /// The program that scores the groups whose aggregate is custom.
    pub(crate) grader: Option<PathBuf>,
    /// `None` for the default validator, which compares the output with the answer.
    pub(crate) validator: Option<ValidatorSource>,
    /// Runs after a testlib interactor has accepted.
    pub(crate) checker: Option<ValidatorSource>,
    pub(crate) input_checks: InputChecks,
    /// `None` if the format has no place for any. An `Err` matters only to a command that needs them.
    pub(crate) examples: Option<anyhow::Result<Vec<Example>>>,
    /// What the problem asks for that we leave out, though that changes no verdict.
    pub(crate) warnings: Vec<String>,
    /// What the files do not state, and the loader worked out.
    pub(crate) guesses: Vec<Guess>,
}

impl Task {
    /// A pass-fail problem of one pass, with the default validator and nothing but its tests.
    pub(crate) fn new(
        name: String,
        command_words: CommandWords,
        terms: Terms,
        kind: TaskKind,
        tests: Group,
    ) -> Self {
        Self {
            name,
            command_words,
            terms,
            kind,
            most_passes: 1,
            tests,
            objective: None,
            grader: None,
            validator: None,
            checker: None,
            input_checks: InputChecks::default(),
            examples: None,
            warnings: Vec::new(),
            guesses: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TaskKind {
    /// The contestant reads the test, and the validator then reads its output.
    Batch,
    /// The validator reads the test, and talks with the contestant.
    Interactive,
    /// Interactive in its first pass. In the second, the contestant reads what the interactor wrote.
    InteractiveThenBatch,
    /// The validator is a manager, which reads the test and talks through named pipes.
    Communication(Communication),
}

/// A validator, an interactor or a checker that is still to be built.
#[derive(Clone, Debug)]
pub(crate) struct ValidatorSource {
    /// A source, a folder that is one program, or an executable.
    pub(crate) path: PathBuf,
    /// The name of its recipe, if its extension is not to decide.
    pub(crate) language: Option<String>,
    pub(crate) convention: Convention,
    /// What its own output must match, for exit code 0 to accept.
    pub(crate) accept_if: Option<regex_lite::Regex>,
    /// For one that no package vouches for. Its outcome replaces the convention.
    pub(crate) trial: Option<Trial>,
    /// Whether its working folder holds the submission's files.
    pub(crate) sees_submission: bool,
    /// Its own limits, where the problem states them.
    pub(crate) time: Option<Duration>,
    pub(crate) memory_mib: Option<u64>,
    /// The name of a file in its working folder that holds the input too.
    pub(crate) input_file: Option<String>,
}

impl ValidatorSource {
    pub(crate) fn new(path: PathBuf, convention: Convention) -> Self {
        Self {
            path,
            language: None,
            convention,
            accept_if: None,
            trial: None,
            sees_submission: false,
            time: None,
            memory_mib: None,
            input_file: None,
        }
    }

    fn program(&self) -> OwnProgram {
        OwnProgram { language: self.language.clone(), ..OwnProgram::new(self.path.clone()) }
    }
}

/// Tests and inner groups, in the order in which they are played.
#[derive(Default)]
pub(crate) struct Group {
    /// Its path in the tree, such as `secret/large`. Empty for the root.
    pub(crate) name: String,
    /// A test may be a member of several groups. It is played once.
    pub(crate) members: Vec<Member>,
    pub(crate) scoring: GroupScoring,
}

pub(crate) enum Member {
    Test(Arc<Test>),
    Group(Group),
}

impl Group {
    /// Puts a test last, inside the groups that its name gives. A group's tests must come together.
    pub(crate) fn append_by_name(&mut self, test: Test) {
        let skipped = if self.name.is_empty() { 0 } else { self.name.len() + 1 };
        let Some(slash) = test.name[skipped..].find('/') else {
            return self.members.push(Member::Test(test.into()));
        };
        let name = &test.name[..skipped + slash];
        match self.members.last_mut() {
            Some(Member::Group(last)) if last.name == name => last.append_by_name(test),
            _ => {
                let mut inner = Self { name: name.into(), ..Self::default() };
                inner.append_by_name(test);
                self.members.push(Member::Group(inner));
            }
        }
    }

    /// Every test below it, in order, and each once.
    pub(crate) fn all_tests(&self) -> Vec<&Arc<Test>> {
        let (mut tests, mut seen) = (Vec::new(), HashSet::new());
        for member in &self.members {
            match member {
                Member::Test(test) => tests.push(test),
                Member::Group(group) => tests.extend(group.all_tests()),
            }
        }
        tests.retain(|test| seen.insert(&test.name));
        tests
    }
}

#[derive(Clone, Default)]
pub(crate) struct Test {
    /// Including its groups, such as `secret/large/3`.
    pub(crate) name: Arc<str>,
    /// Absolute, like the answer. `None` for a test that is only an argument to the interactor.
    pub(crate) input: Option<PathBuf>,
    pub(crate) answer: Option<PathBuf>,
    /// How those two are made, if the package does not hold them.
    pub(crate) making: Making,
    pub(crate) validator_arguments: Vec<String>,
    pub(crate) contestant_arguments: Vec<String>,
    pub(crate) input_validator_arguments: ValidatorArguments,
    /// Runs of validators that read its answer on stdin. Each gets the input's path before these arguments.
    pub(crate) answer_checks: Vec<InputValidatorCall>,
    /// The dialogue that the statement shows for it, which the validator must accept.
    pub(crate) sample_dialogue: Option<PathBuf>,
    pub(crate) worth: Worth,
    /// The name of an earlier test that this one is a link to, and that has the same arguments.
    pub(crate) original: Option<Arc<str>>,
}
