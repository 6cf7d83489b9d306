//! A game of 28697 as reports show it.

use orak_games::eggs::{Fault, Move, Referee, Turn, first_triple};
use orak_model::results::{DialogueView, GameRecord, LineView, Speaker};
use orak_model::transcript::Side;

/// One word of a game.
#[derive(Debug)]
pub struct Step {
    /// Who said it.
    pub side: Side,
    /// A basket, `orakGo`, the opening, or whatever broke a rule.
    pub word: String,
    /// The egg that this word placed.
    pub egg: Option<usize>,
}

/// All that a report needs in order to tell and to draw a game.
#[derive(Debug)]
pub struct GameView {
    /// The number of baskets.
    pub n: usize,
    /// Every word after n.
    pub steps: Vec<Step>,
    /// The step that lost the game.
    pub losing_step: Option<usize>,
    /// What would have won in place of the losing step.
    pub winning_move: Option<String>,
    /// The baskets of eggs 1, 2, ...
    pub baskets: Vec<usize>,
    /// The first egg that left the adjuster no way to win.
    pub unsafe_egg: Option<usize>,
    /// The egg that Hyeonje placed, or was to place, with the move that lost.
    pub losing_egg: Option<usize>,
    /// The egg in each basket once the adjuster has filled them, if the game got as far as stage 3.
    pub ring: Option<Vec<usize>>,
    /// The ordered triple at which stage 3 stops.
    pub triple: Option<[usize; 3]>,
}

impl GameView {
    /// `None` if the words are not a game, as in a report that was edited.
    pub fn of(record: &GameRecord) -> Option<Self> {
        let mut referee = Referee::new(record.n).ok()?;
        let mut steps = Vec::new();
        let mut own_steps = Vec::new();
        for word in record.words.split(' ').filter(|word| !word.is_empty()) {
            let placed = referee.position().baskets().len();
            let side = if *referee.turn() == Turn::Jooyoung {
                referee.jooyoung_plays(Move::parse(word)?).ok()?;
                Side::Judge
            } else {
                own_steps.push((steps.len(), placed + 1));
                referee.hyeonje_says(word);
                Side::Contestant
            };
            let egg = (referee.position().baskets().len() > placed).then_some(placed + 1);
            steps.push(Step { side, word: word.into(), egg });
        }
        let position = referee.position();
        let losing = referee.losing_word().and_then(|word| own_steps.get(word));
        let reached_stage_3 =
            matches!(referee.turn(), Turn::Won | Turn::Failed(Fault::Lost(_) | Fault::AfterTheEnd(_)));
        let ring = reached_stage_3.then(|| position.completion());
        Some(Self {
            n: record.n,
            losing_step: losing.map(|&(step, _)| step),
            losing_egg: losing.map(|&(_, egg)| egg),
            winning_move: match referee.turn() {
                Turn::Failed(Fault::Lost(blunder)) => Some(blunder.winning_move()),
                _ => None,
            },
            baskets: position.baskets().into(),
            unsafe_egg: position.flaw().map(|flaw| flaw.egg()),
            triple: ring.as_deref().and_then(first_triple),
            ring,
            steps,
        })
    }

    /// The game as a dialogue: n, then a line for each word, with a remark on what it did.
    pub fn dialogue(&self) -> DialogueView {
        let mut opening = LineView::new(Speaker::Judge, self.n.to_string());
        opening.remark = format!("{} baskets", self.n);
        let mut lines = vec![opening];
        for (index, step) in self.steps.iter().enumerate() {
            let mut line = LineView::new(step.side.into(), step.word.clone());
            line.remark = match (step.egg, step.word.as_str()) {
                (Some(1), "late") => "Jooyoung puts egg 1 into basket 1".into(),
                (Some(egg), _) if self.unsafe_egg == Some(egg) => format!("egg {egg}, unsafe"),
                (Some(egg), _) => format!("egg {egg}"),
                (None, _) => String::new(),
            };
            line.failed = self.losing_step == Some(index);
            if line.failed {
                let fault = match &self.winning_move {
                    Some(better) => format!("this lost; `{better}` would have won"),
                    None => "this breaks a rule".into(),
                };
                line.remark = format!("{}  <-- {fault}", line.remark).trim_start().into();
            }
            lines.push(line);
        }
        DialogueView { lines, ..DialogueView::default() }
    }
}
