//! The ruling on a batch output that no program of the problem's judges.

use anyhow::{Result, bail};
use orak_files::read_at_most;
use orak_formats::convention::{Finding, read_grader};
use orak_formats::{CompareFlags, Terms, Test};
use orak_model::text::{excerpt, printable, printable_lines, snippet};
use orak_model::{Opinion, ProcessEnd, Ruling, Verdict};

use super::controls::Control;
use super::test_case::LARGEST_TEST_MIB;

/// A report shows this many lines of any output by itself.
const SHORT_OUTPUT_LINES: usize = 8;

/// For a contestant that has ended well. The finding is that of a sample grader, if one has decided.
pub(super) fn rule_on_output(
    terms: &Terms,
    test: &Test,
    output: &[u8],
    end: &ProcessEnd,
) -> Result<(Ruling, Option<Finding>)> {
    if let Some(grader) = &terms.sample_grader
        && (grader.accept_if.is_some() || test.answer.is_none())
    {
        let printed = printable_lines(output) + &end.stderr;
        if let Some(finding) = read_grader(&printed, grader.accept_if.as_ref()) {
            return Ok((graders_ruling(&finding), Some(finding)));
        }
    }
    let Some(answer) = &test.answer else { return Ok((unjudged(terms, output, end), None)) };
    let answer = read_at_most(answer, LARGEST_TEST_MIB)?;
    let mut ruling = CompareFlags::parse(&test.validator_arguments)?.compare(&answer, output);
    if ruling.fails() {
        ruling.help.extend(terms.plain_rules.as_ref().and_then(|rules| rules.near_miss(&answer, output)));
        if terms.sample_grader.is_some() {
            let remedy =
                "if right solutions make the grader print different things, give --checker or --accept-if";
            ruling.help.push(remedy.into());
        }
    }
    Ok((ruling, None))
}

fn graders_ruling(finding: &Finding) -> Ruling {
    match &finding.opinion {
        Opinion::Accepts => Ruling::accepted(),
        Opinion::Rejects => {
            Ruling::wrong("", format!("the grader rejected it: {}", snippet(&finding.said, 200)))
        }
        Opinion::Fault(fault) => Ruling::new(Verdict::Je, format!("the grader is not clear: {fault}")),
    }
}

/// Shows the output on an input that has no answer.
fn unjudged(terms: &Terms, output: &[u8], end: &ProcessEnd) -> Ruling {
    let printed = match output.trim_ascii() {
        [] => "nothing".into(),
        words => format!("`{}`", snippet(words, 60)),
    };
    let mut ruling =
        Ruling::new(Verdict::Je, format!("the input has no answer to compare with; you printed {printed}"));
    let text = printable(output);
    if text.lines().count() > SHORT_OUTPUT_LINES {
        ruling = ruling.and(format!("your output:\n{}", excerpt(&text, 80, 20)));
    }
    let last_way = if terms.sample_grader.is_some() { "--accept-if" } else { "--checker" };
    ruling
        .help
        .push(format!("for a verdict, save the test with its answer, or give --reference or {last_way}"));
    ruling.and(end.quoted_stderr())
}

/// Fails if the pattern for a sample grader's words would accept a control.
pub(super) fn try_graders_pattern(terms: &Terms) -> Result<()> {
    let Some(grader) = terms.sample_grader.as_ref().filter(|grader| grader.has_controls) else {
        return Ok(());
    };
    for control in Control::ALL {
        let finding = read_grader(&control.output(), grader.accept_if.as_ref());
        if finding.is_some_and(|finding| finding.opinion == Opinion::Accepts) {
            bail!(
                "no verdict: --accept-if also accepts a program that {}, so a match proves nothing; give it the \
                 grader's own words for success, or add --no-controls",
                control.conduct()
            );
        }
    }
    Ok(())
}
