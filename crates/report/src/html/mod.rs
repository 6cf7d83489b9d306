//! One page that needs nothing else: the scoreboards, then a section for each submission.
//!
//! The markup is in `templates`. What people search for is plain text. Dialogues, games and lists
//! of tests are data in attributes, which the scripts in `assets` draw when they come into sight.

mod budget;
mod evidence;
mod grid;
mod plot;
mod score_plot;
mod section;
mod size_plot;
mod test_list;

use std::collections::{BTreeSet, HashMap};
use std::{fmt, io};

use askama::Template;
use askama::filters::{Escaper, Html};
use orak_model::results::{Outcome, Report};
use orak_model::scoring::format_score;
use orak_model::text::{counted, printable, snippet};
use serde_json::Value;

use self::budget::PageBudget;
use self::evidence::Failure;
use self::score_plot::ScorePlot;
use self::section::Section;
use self::test_list::TestList;
use crate::changes::{ChangeLine, changes};
use crate::scoreboard::{ClassBoard, GridCell, ProblemBoard};
use crate::tally::Tally;
use crate::{attacks, wording};

const STYLE: &str = include_str!("../../assets/page.css");
const SCRIPT: &str = concat!(
    include_str!("../../assets/scoreboard.js"),
    include_str!("../../assets/tests.js"),
    include_str!("../../assets/dialogue.js"),
    include_str!("../../assets/ring.js"),
    include_str!("../../assets/viewer.js"),
    include_str!("../../assets/page.js"),
);
/// More notes than this are folded, so that the scoreboard stays in sight.
const MOST_OPEN_NOTES: usize = 8;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report,
    notes: Vec<String>,
    changes: Vec<ChangeLine>,
    class: Option<ClassBoard<'a>>,
    boards: Vec<ProblemBoard<'a>>,
    budget: PageBudget,
}

/// Writes the report as one page that loads nothing else.
pub fn write_html(report: &Report, out: &mut dyn io::Write) -> io::Result<()> {
    let page = Page {
        report,
        notes: wording::notes(report),
        changes: changes(report),
        class: ClassBoard::of(report),
        boards: ProblemBoard::all_of(report),
        budget: PageBudget::for_report(report),
    };
    page.write_into(out)
}

impl Page<'_> {
    fn verdicts(&self) -> BTreeSet<String> {
        self.report.results.iter().map(|outcome| outcome.verdict.to_string()).collect()
    }

    /// The words by which the filter's menu picks a submission.
    fn kinds(&self, outcome: &Outcome) -> String {
        format!("{} {}", outcome.verdict, Tally::of(self.report, outcome).key())
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let mut person_of = HashMap::new();
        for (number, person) in self.class.iter().flat_map(|class| &class.people).enumerate() {
            person_of.extend(person.all_attempts().map(|(index, _)| (index, (number, &*person.name))));
        }
        let mut sections = Vec::new();
        let mut plotted_before = 0;
        for (board_number, board) in self.boards.iter().enumerate() {
            for row in &board.rows {
                let person = person_of.get(&row.index).copied();
                sections.push(Section { row, board_number, person, plotted_before });
                plotted_before += usize::from(row.outcome.cases.iter().any(|case| case.n.is_some()));
            }
        }
        sections
    }
}

/// The escaper of every template, as `askama.toml` says. It also spells out control characters.
#[derive(Clone, Copy)]
pub(crate) struct PrintableHtml;

impl Escaper for PrintableHtml {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &printable(text))
    }
}

/// JSON as an attribute's value. It stands in single quotes, so that its many double ones take a byte each.
/// Its strings must be printable already, since orak's escapes are not JSON's.
fn data_attribute(value: &Value) -> String {
    let json = value.to_string();
    format!(
        "'{}'",
        json.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;")
    )
}
