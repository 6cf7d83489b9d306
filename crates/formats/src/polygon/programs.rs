//! The programs that a Polygon package lists, and what its solutions' tags demand.

use anyhow::Result;
use orak_model::Verdict;
use orak_model::results::PackageVerdict::{Ac, Rte, Tle, Wa};
use orak_model::results::{Demand, Expectation, Expected, PackageVerdict, Rule};
use orak_model::text::snippet;

use super::testset::FULL_TESTSET;
use super::xml::XmlElement;
use crate::{Example, Group, IncludedFile, OwnProgram};

/// How Polygon's types start, for the languages that an extension does not tell.
const LANGUAGES: [(&str, &str); 5] = [
    ("python.pypy3", "pypy"),
    ("python.pypy2", "python2"),
    ("python.2", "python2"),
    ("python.3", "python"),
    ("pas.", "pascal"),
];

const FAILURES: &[PackageVerdict] = &[Wa, Tle, Rte];

/// Each tag, with the verdicts that any test may get, and those of which some test must get one.
const TAGS: [(&str, &[PackageVerdict], &[PackageVerdict]); 10] = [
    ("main", &[Ac], &[]),
    ("accepted", &[Ac], &[]),
    ("wrong-answer", &[Ac, Wa], &[Wa]),
    ("presentation-error", &[Ac, Wa], &[Wa]),
    ("time-limit-exceeded", &[Ac, Tle], &[Tle]),
    ("time-limit-exceeded-or-accepted", &[Ac, Tle], &[]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[Ac, Tle, Rte], &[Tle, Rte]),
    ("memory-limit-exceeded", &[Ac, Rte], &[Rte]),
    ("rejected", &[], FAILURES),
    ("failed", &[], FAILURES),
];

/// The program of an element that has a `<source>`. Polygon's binaries are for Windows, so they go unused.
pub(super) fn program_of(element: XmlElement<'_>) -> Result<OwnProgram> {
    let source = element.required("source")?;
    let kind = source.attribute("type").unwrap_or_default();
    let language =
        LANGUAGES.iter().find(|(start, _)| kind.starts_with(start)).map(|(_, name)| (*name).into());
    Ok(OwnProgram { language, ..OwnProgram::new(source.place_of(source.required_attribute("path")?)?) })
}

/// Like [`program_of`], for one that is about to be built.
pub(super) fn existing_program_of(element: XmlElement<'_>) -> Result<OwnProgram> {
    let program = program_of(element)?;
    if !program.path.is_file() {
        let stated = element.required("source")?.required_attribute("path")?;
        return Err(element.error(format!("the package has no file `{}`", snippet(stated, 200))));
    }
    Ok(program)
}

/// Whether a testlib program's source asks which testset or group its test is in.
pub(super) fn asks_for_group(element: XmlElement<'_>) -> Result<bool> {
    // A source that cannot be read is reported when it is built.
    let text = element.root.read_text(&program_of(element)?.path, 1).unwrap_or_default();
    Ok(["checker.group(", "checker.testset(", "getGroup(", "getTestset("]
        .iter()
        .any(|call| text.contains(call)))
}

/// The resources that are built into solutions, as the grader of a problem with a function to write is.
pub(super) fn graders(problem: XmlElement<'_>) -> Result<Vec<IncludedFile>> {
    let mut files = Vec::new();
    for file in problem.all("files/resources/file") {
        if !file.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let path = file.place_of(file.required_attribute("path")?)?;
        let language = match file.required_attribute("for-types")? {
            types if types.starts_with("cpp") => "cpp",
            types if types.starts_with("c.") => "c",
            types => {
                return Err(file.error(format!(
                    "a grader for `{}` is not supported, only for C and C++",
                    snippet(types, 60)
                )));
            }
        };
        files.push(IncludedFile::new(language, &path));
    }
    Ok(files)
}

pub(super) fn solutions(problem: XmlElement<'_>) -> Vec<XmlElement<'_>> {
    problem.all("assets/solutions/solution")
}

pub(super) fn examples(problem: XmlElement<'_>, tests: &Group) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for solution in solutions(problem) {
        if solution.required_attribute("tag")? != "do-not-run" {
            let OwnProgram { path, language, .. } = existing_program_of(solution)?;
            examples.push(Example {
                expectation: Some(expectation_of(solution, tests)?),
                language,
                ..Example::new(path)
            });
        }
    }
    Ok(examples)
}

fn expectation_of(solution: XmlElement<'_>, tests: &Group) -> Result<Expectation> {
    let mut tag = solution;
    let mut group_rules = Vec::new();
    for extra in solution.all("extra-tags/extra-tag") {
        if extra.attribute("testset").is_some_and(|testset| testset != FULL_TESTSET) {
            continue;
        }
        match extra.attribute("group") {
            None => tag = extra,
            Some(_) if extra.attribute("tag") == Some("do-not-run") => {}
            Some(name) => {
                if !tests.subgroups().any(|group| group.name == name) {
                    return Err(extra.error(format!("there is no group `{}`", snippet(name, 60))));
                }
                group_rules.push(Rule { cases: Some(name.to_owned().into()), ..rule_of(extra, None)? });
            }
        }
    }
    let expected = match tag.required_attribute("tag")? {
        "main" | "accepted" => Expected::Verdict(Verdict::Ac),
        "wrong-answer" | "presentation-error" => Expected::Verdict(Verdict::Wa),
        "time-limit-exceeded" => Expected::Verdict(Verdict::Tle),
        "memory-limit-exceeded" => Expected::Verdict(Verdict::Mle),
        "rejected" | "failed" => Expected::Rejected,
        other => Expected::Named(other.into()),
    };
    // Rules cannot tell MLE from another crash. And without them, a run ends at the first failure.
    let is_plain = expected == Expected::Verdict(Verdict::Mle)
        || (expected == Expected::Rejected && tests.scoring.max_score.is_none());
    if is_plain && group_rules.is_empty() {
        return Ok(Expectation::of(expected));
    }
    group_rules.insert(0, rule_of(tag, tests.scoring.max_score)?);
    Ok(Expectation { expected, rules: group_rules })
}

/// With a `full_score`, anything below that counts as a rejection too.
fn rule_of(tagged: XmlElement<'_>, full_score: Option<f64>) -> Result<Rule> {
    let tag = tagged.required_attribute("tag")?;
    let Some(&(_, permitted, required)) = TAGS.iter().find(|(known, ..)| *known == tag) else {
        return Err(tagged.error(format!("the tag `{}` is not supported", snippet(tag, 60))));
    };
    let unless = if required == FAILURES { full_score.map(Demand::NotScore) } else { None };
    Ok(Rule { permitted: permitted.into(), required: required.into(), unless, ..Rule::default() })
}
