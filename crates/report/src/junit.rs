//! JUnit XML: a suite for each problem, and a test for each submission.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use orak_model::Verdict;
use orak_model::results::{Outcome, Report};
use orak_model::scoring::format_score;
use orak_model::text::printable;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{attacks, wording};

/// Writes JUnit XML. A rejection is a failure; JE, or a submission that could not be judged, is an error.
pub fn write_junit(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    for outcome in &report.results {
        let mut status = match (outcome.verdict, report.passes(outcome)) {
            (Verdict::Je, _) => TestCaseStatus::non_success(NonSuccessKind::Error),
            (_, false) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            (_, true) if outcome.is_undecided() => TestCaseStatus::skipped(),
            (_, true) => TestCaseStatus::success(),
        };
        let description: Vec<String> =
            wording::failed_case(outcome).into_iter().chain(wording::paragraphs(outcome)).collect();
        status.set_type(outcome.verdict.to_string());
        status.set_message(printable(format!("{}: {}", outcome.verdict, wording::reason(outcome))));
        status.set_description(printable(description.join("\n\n")));
        let mut test = TestCase::new(printable(&outcome.submission), status);
        let seconds = outcome.cases.iter().map(|case| f64::from(case.wall_ms)).sum::<f64>() / 1000.0;
        test.set_classname(printable(&outcome.problem))
            .set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        test.add_properties(scores(outcome));
        suites.entry(&outcome.problem).or_default().push(test);
    }
    for (attack, found) in report.weaknesses().filter(|(_, found)| found.is_fault) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type(Verdict::Je.to_string()).set_message(printable(found.headline()));
        status.set_description(printable(attacks::paragraphs(found).join("\n\n")));
        let mut test = TestCase::new(printable(format!("{}: {}", attack.file, found.headline())), status);
        test.set_classname(printable(&attack.problem));
        suites.entry(&attack.problem).or_default().push(test);
    }
    let skipped =
        report.skipped.iter().map(|skipped| (&*skipped.submission, &*skipped.reason, skipped.is_error));
    // A run that was cut short must not read as green.
    for (name, reason, is_error) in
        skipped.chain(report.interrupted.then_some(("the run", "interrupted", true)))
    {
        let mut status = if is_error {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        } else {
            TestCaseStatus::skipped()
        };
        status.set_message(printable(reason));
        let mut test = TestCase::new(printable(name), status);
        test.set_classname("not judged");
        suites.entry("not judged").or_default().push(test);
    }
    let mut junit = quick_junit::Report::new("orak");
    for (name, tests) in suites {
        let mut suite = TestSuite::new(printable(name));
        suite.add_property(("complete", &*report.complete.to_string())).add_test_cases(tests);
        junit.add_test_suite(suite);
    }
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}

/// A submission's score, its maximum, and the score of each group, by name.
fn scores(outcome: &Outcome) -> Vec<(String, String)> {
    let whole = [("score", outcome.score), ("max_score", outcome.max_score)];
    let whole = whole.into_iter().filter_map(|(name, score)| Some((name.to_owned(), score?)));
    let groups = outcome.groups.iter().map(|group| (printable(format!("score:{}", group.name)), group.score));
    whole.chain(groups).map(|(name, score)| (name, format_score(score))).collect()
}
