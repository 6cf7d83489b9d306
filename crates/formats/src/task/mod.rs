//! A problem in no particular format, as plain data. Every loader fills the same [`Task`].

mod constants;
mod example;
mod input_checks;
mod making;
mod scheme;
mod terms;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use orak_model::scoring::{GroupScoring, Objective, Worth};
use orak_model::text::{counted, snippet};
use orak_model::{Guess, Wiring};

pub use self::constants::Constants;
pub use self::example::Example;
pub use self::input_checks::{InputChecks, InputValidatorCall, ValidatorArguments};
pub use self::making::{FolderScript, Frame, GeneratorCall, Making, Origin, OwnProgram, Reseeding, Script};
pub use self::terms::{Harness, IncludedFile, Terms, TimeDerivation, TimeLimit, TimeMargins};
use crate::Convention;

/// Contest systems do not hold a dialogue to the usual output limit.
pub const DIALOGUE_LIMIT_MIB: u64 = 256;

pub struct Task {
    pub name: String,
    /// Its folder or zip as the user named it, which a loader does not know.
    pub package: Option<PathBuf>,
    pub terms: Terms,
    pub kind: TaskKind,
    /// How often the validator may have the contestant run on one test. Above 1 for a multi-pass problem.
    pub most_passes: usize,
    pub tests: Group,
    /// Its tests are Code Jam's sets, and only running its judge can tell how many there are.
    pub must_find_test_sets: bool,
    /// `None` for a pass-fail problem, where the groups' scoring plays no part.
    pub objective: Option<Objective>,
    /// The program that scores the groups whose aggregate is custom.
    pub grader: Option<PathBuf>,
    /// `None` for the default validator, which compares the output with the answer.
    pub validator: Option<ValidatorSource>,
    /// Runs after a testlib interactor has accepted.
    pub checker: Option<ValidatorSource>,
    pub input_checks: InputChecks,
    /// The tester that contestants are handed. It gives no verdict.
    pub testing_tool: Option<PathBuf>,
    /// `None` if the format has no place for any. An `Err` matters only to a command that needs them.
    pub examples: Option<anyhow::Result<Vec<Example>>>,
    /// What the problem asks for that we leave out, though that changes no verdict.
    pub warnings: Vec<String>,
    /// What the files do not state, and the loader worked out.
    pub guesses: Vec<Guess>,
}

impl Task {
    /// A pass-fail problem of one pass, with the default validator and nothing but its tests.
    pub fn new(name: String, terms: Terms, kind: TaskKind, tests: Group) -> Self {
        Self {
            name,
            package: None,
            terms,
            kind,
            most_passes: 1,
            tests,
            must_find_test_sets: false,
            objective: None,
            grader: None,
            validator: None,
            checker: None,
            input_checks: InputChecks::default(),
            testing_tool: None,
            examples: None,
            warnings: Vec::new(),
            guesses: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// The contestant reads the test, and the validator then reads its output.
    Batch,
    /// The validator reads the test, and talks with the contestant.
    Interactive,
    /// Interactive in its first pass. In the second, the contestant reads what the interactor wrote.
    InteractiveThenBatch,
    /// The validator is a manager, which reads the test and talks through named pipes.
    Communication(Communication),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Communication {
    pub processes: usize,
    /// How the contestant's stub reaches the manager. `None` if only running it can tell.
    pub wiring: Option<Wiring>,
    /// Whether nobody has stated the number of processes, so that the manager may turn out to need more.
    pub is_count_assumed: bool,
}

impl Communication {
    pub(crate) fn new(processes: usize, wiring: Option<Wiring>) -> Self {
        Self { processes, wiring, is_count_assumed: false }
    }
}

/// What is to be found out about a judge before it gives a verdict.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The conventions to try, in order. With one, nothing is guessed.
    pub candidates: Vec<Convention>,
    /// The one to take if it shows no sign of any.
    pub fallback: Option<Convention>,
    /// Whether it must reject a control.
    pub has_controls: bool,
}

/// A validator, an interactor or a checker that is still to be built.
#[derive(Clone, Debug)]
pub struct ValidatorSource {
    /// A source, a folder that is one program, or an executable.
    pub path: PathBuf,
    /// The name of its recipe, if its extension is not to decide.
    pub language: Option<String>,
    pub convention: Convention,
    /// What its own output must match, for exit code 0 to accept.
    pub accept_if: Option<regex_lite::Regex>,
    /// Set if no package states its convention. The one that the trial finds replaces `convention`.
    pub trial: Option<Trial>,
    /// Whether its working folder holds the submission's files.
    pub sees_submission: bool,
    /// Its own limits, where the problem states them.
    pub time: Option<Duration>,
    pub memory_mib: Option<u64>,
    /// The name of a file in its working folder that holds the input too.
    pub input_file: Option<String>,
}

impl ValidatorSource {
    pub fn new(path: PathBuf, convention: Convention) -> Self {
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

    pub fn program(&self) -> OwnProgram {
        OwnProgram { language: self.language.clone(), ..OwnProgram::new(self.path.clone()) }
    }
}

/// Tests and inner groups, in the order in which they are played.
#[derive(Default)]
pub struct Group {
    /// Its path in the tree, such as `secret/large`. Empty for the root.
    pub name: String,
    /// A test may be a member of several groups. It is played once.
    pub members: Vec<Member>,
    pub scoring: GroupScoring,
}

pub enum Member {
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

    pub(crate) fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(inner) => Some(inner),
            Member::Test(_) => None,
        })
    }

    /// Every test below it, in order, and each once.
    pub fn all_tests(&self) -> Vec<&Arc<Test>> {
        let mut tests = Vec::new();
        let mut seen = HashSet::new();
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
pub struct Test {
    /// Including its groups, such as `secret/large/3`.
    pub name: Arc<str>,
    /// Absolute, like the answer. `None` for a test that is only an argument to the interactor.
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// How those two are made, if the package does not hold them.
    pub making: Making,
    pub validator_arguments: Vec<String>,
    pub contestant_arguments: Vec<String>,
    pub input_validator_arguments: ValidatorArguments,
    /// Runs of validators that read its answer on stdin. Each gets the input's path before these arguments.
    pub answer_checks: Vec<InputValidatorCall>,
    /// The dialogue that the statement shows for it, which the validator must accept.
    pub sample_dialogue: Option<PathBuf>,
    pub worth: Worth,
    /// An outcome above this loses every subtask that has the test, and so is a rejection.
    pub threshold: Option<f64>,
    /// The name of an earlier test that this one is a link to, and that has the same arguments.
    pub original: Option<Arc<str>>,
}

/// Code Jam's tests: each is a number that its judge takes as an argument.
pub fn test_set_group(sets: &[String]) -> Group {
    let test = |set: &String| Test {
        name: format!("set{}", snippet(set, 40)).into(),
        validator_arguments: vec![set.clone()],
        worth: Worth::Unstated,
        ..Test::default()
    };
    Group { members: sets.iter().map(|set| Member::Test(test(set).into())).collect(), ..Group::default() }
}

pub fn guessed_sets(problem: &str, count: usize, evidence: &str) -> Guess {
    Guess {
        about: problem.into(),
        guess: format!("it has {}", counted(count, "test set")),
        evidence: evidence.into(),
        flag: "--test-set 0,1".into(),
    }
}

impl Test {
    pub fn answer_size(&self) -> Option<u64> {
        Some(self.answer.as_ref()?.metadata().ok()?.len())
    }
}
