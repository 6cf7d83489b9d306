//! What a report keeps of a failing case, so that it can be shown with no transcript at hand.

use serde::{Deserialize, Serialize};

use super::dialogue_view::{DialogueView, LineView, Speaker};
use super::{GameRecord, Outcome};
use crate::Verdict;

/// A longer dialogue is cut to this size.
pub(crate) const DIALOGUE_BYTES: usize = 256 << 10;
/// A longer input is cut to this size.
pub const INPUT_BYTES: usize = 64 << 10;
/// A submission's failing cases keep their evidence, in suite order, until one of these is reached.
const MOST_CASES: usize = 50;
const BYTES_PER_SUBMISSION: usize = 256 << 10;

/// The dialogue, the input and both sides' stderr of one failing case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The test's input. A cut is marked in the text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// The pass in which the test failed, if that is not the first and its input is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later_pass: Option<usize>,
    /// The input of that pass.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub later_input: String,
    /// What the contestant wrote to stderr.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// What the interactor or validator wrote to stderr.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub judge_stderr: String,
    /// For a case of the egg game, this stands in place of the dialogue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameRecord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dialogue: Vec<Stretch>,
    #[serde(skip_serializing_if = "is_default")]
    left_out_after: u64,
    #[serde(skip_serializing_if = "is_default")]
    cut_short: bool,
}

/// Lines of one pass with no cut among them.
///
/// How two processes' lines interleave varies from run to run. So each speaker's lines are kept
/// apart, with their times, and two runs differ only in those measurements.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Stretch {
    pass: u32,
    #[serde(skip_serializing_if = "is_default")]
    process: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    left_out_before: u64,
    #[serde(skip_serializing_if = "is_default")]
    judge: TimedLines,
    #[serde(skip_serializing_if = "is_default")]
    contestant: TimedLines,
    #[serde(skip_serializing_if = "is_default")]
    judge_stderr: TimedLines,
    #[serde(skip_serializing_if = "is_default")]
    contestant_stderr: TimedLines,
    /// Which of the contestant's lines in this stretch failed, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_line: Option<usize>,
    /// The first byte of the wrong word in that line, and the byte after its last.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_word: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    remark: String,
}

/// Strings rather than lists, as indented JSON would give each item a line of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct TimedLines {
    /// Each line ends with a newline.
    text: String,
    /// The time of each line, with spaces between them.
    wall_ms: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Stretch {
    fn push(&mut self, line: &LineView, micros: u32) {
        let lines = match line.speaker {
            Speaker::Judge => &mut self.judge,
            Speaker::Contestant => &mut self.contestant,
            Speaker::JudgeStderr => &mut self.judge_stderr,
            Speaker::ContestantStderr => &mut self.contestant_stderr,
        };
        lines.text += &line.text;
        lines.text.push('\n');
        if !lines.wall_ms.is_empty() {
            lines.wall_ms.push(' ');
        }
        lines.wall_ms += &(f64::from(micros) / 1000.0).to_string();
        if line.failed {
            self.failed_line = Some(lines.text.lines().count());
            self.failed_word = line.failed_word.as_ref().map(|word| [word.start, word.end]);
            self.remark.clone_from(&line.remark);
        }
    }

    fn speakers(&self) -> [(Speaker, &TimedLines); 4] {
        [
            (Speaker::Judge, &self.judge),
            (Speaker::Contestant, &self.contestant),
            (Speaker::JudgeStderr, &self.judge_stderr),
            (Speaker::ContestantStderr, &self.contestant_stderr),
        ]
    }

    fn lines(&self) -> Vec<LineView> {
        let mut lines = Vec::new();
        for (speaker, spoken) in self.speakers() {
            let mut times = spoken.wall_ms.split(' ').map(|time| time.parse::<f64>().unwrap_or(0.0));
            for (text, number) in spoken.text.lines().zip(1..) {
                let mut line = LineView::new(speaker, text.into());
                line.pass = self.pass;
                line.process = self.process;
                line.micros = (times.next().unwrap_or(0.0) * 1000.0).round() as u32;
                if speaker == Speaker::Contestant && self.failed_line == Some(number) {
                    line.failed = true;
                    line.remark = self.remark.clone();
                    line.failed_word = self.failed_word.map(|[start, end]| start..end);
                }
                lines.push(line);
            }
        }
        lines.sort_by_key(|line| line.micros);
        if let Some(first) = lines.first_mut() {
            first.left_out_before = self.left_out_before;
        }
        lines
    }
}

impl Evidence {
    /// Evidence that so far holds only this dialogue, cut to its bound.
    pub fn of_dialogue(dialogue: &DialogueView) -> Self {
        let dialogue = dialogue.within(DIALOGUE_BYTES, str::len);
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut previous: Option<(Speaker, u32)> = None;
        for line in &dialogue.lines {
            if line.left_out_before > 0 || stretches.last().is_none_or(|last| last.pass != line.pass) {
                stretches.push(Stretch {
                    pass: line.pass,
                    process: line.process,
                    left_out_before: line.left_out_before,
                    ..Stretch::default()
                });
                previous = None;
            }
            // The times alone must give the order, so two speakers never share one.
            let earliest = previous
                .map_or(0, |(speaker, micros)| micros.saturating_add((speaker != line.speaker).into()));
            let micros = line.micros.max(earliest);
            previous = Some((line.speaker, micros));
            if let Some(stretch) = stretches.last_mut() {
                stretch.push(line, micros);
            }
        }
        Self {
            dialogue: stretches,
            left_out_after: dialogue.left_out_after,
            cut_short: dialogue.is_cut_short,
            ..Self::default()
        }
    }

    /// The dialogue or, for a batch problem, the output. It is empty where a game stands in its place.
    pub fn dialogue(&self) -> DialogueView {
        DialogueView {
            lines: self.dialogue.iter().flat_map(Stretch::lines).collect(),
            left_out_after: self.left_out_after,
            is_cut_short: self.cut_short,
        }
    }

    /// The bytes of its text. The times do not count, so that every run keeps the same cases.
    pub fn size(&self) -> usize {
        let spoken = self.dialogue.iter().flat_map(Stretch::speakers).map(|(_, lines)| lines.text.len());
        let game = self.game.as_ref().map_or(0, |game| game.words.len());
        let inputs = self.input.len() + self.later_input.len();
        inputs + self.stderr.len() + self.judge_stderr.len() + game + spoken.sum::<usize>()
    }
}

/// Whether a case keeps its evidence, given the sizes of that of the cases before it.
pub fn has_room_after(earlier_sizes: impl Iterator<Item = usize>) -> bool {
    let (count, bytes) = earlier_sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size));
    count < MOST_CASES && bytes < BYTES_PER_SUBMISSION
}

impl Outcome {
    /// Drops the evidence of the cases for which there is no room. What is kept does not depend on
    /// how the cases were dealt to workers or shards.
    pub fn limit_evidence(&mut self) {
        let mut sizes = Vec::new();
        for case in self.cases.iter_mut().filter(|case| case.evidence.is_some()) {
            if !has_room_after(sizes.iter().copied()) {
                case.evidence = None;
            }
            sizes.extend(case.evidence.as_deref().map(Evidence::size));
        }
    }

    /// Drops the deciding case's own evidence where the outcome's shows the same. A shard keeps it,
    /// as another shard's case may decide in the end.
    pub fn drop_repeated_evidence(&mut self) {
        let is_shrunk = self.counterexample.as_ref().is_some_and(|example| example.shrunk);
        if self.verdict == Verdict::Ac || is_shrunk {
            return;
        }
        if let Some(deciding) = self.cases.iter_mut().find(|case| case.verdict == self.verdict) {
            deciding.evidence = None;
        }
    }
}
