//! A runner with no process.

use std::collections::{HashMap, VecDeque};
use std::panic::Location;

use fastrand::Rng;

use crate::plan::{DrawRule, RuleStretch};
use crate::{Draw, DrawKind, DrawLog, DrawPlan, Int, Observation, Survey, Trial};

/// A judge with its contestant. It returns whether the game fails.
pub(super) type Model<'a> = &'a dyn Fn(&mut Dice) -> bool;

#[derive(Default)]
struct SiteState {
    given: VecDeque<Int>,
    tape: VecDeque<RuleStretch>,
    step: usize,
    past: Vec<i128>,
}

pub(super) struct Dice {
    plan: DrawPlan,
    random: Rng,
    names: HashMap<String, usize>,
    sites: Vec<SiteState>,
    draws: Vec<Draw>,
    pub(super) exchanges: usize,
    pub(super) target: Option<f64>,
    pub(super) answer: &'static str,
}

pub(super) fn play(judge: Model<'_>, plan: &DrawPlan) -> Trial {
    let mut dice = Dice::new(plan);
    Trial { fails: judge(&mut dice), draws: dice.draws }
}

pub(super) fn observe(judge: Model<'_>, plan: &DrawPlan) -> Observation {
    let mut dice = Dice::new(plan);
    let is_lost = judge(&mut dice);
    let mut text = dice.target.map_or(String::new(), |target| format!("target {target}\n"));
    for (position, Draw { site, value, low, high, kind, .. }) in dice.draws.iter().enumerate() {
        text += &format!("draw {site} {value} {low} {high}");
        if *kind == (DrawKind::Distinct { earlier: 0 }) {
            let count = dice.draws[position..].iter().take_while(|later| later.site == *site).count();
            text += &format!(" distinct {count}");
        }
        text.push('\n');
    }
    let mut observation = Observation::new(DrawLog::new(text));
    observation.is_lost = is_lost;
    observation.hear(("\n".repeat(dice.exchanges) + dice.answer).as_bytes(), 0);
    observation
}

pub(super) fn survey(judge: Model<'_>) -> Survey {
    let smallest = play(judge, &Survey::smallest_plan(0)).draws;
    let most_draws = play(judge, &Survey::largest_plan(&smallest[0], 0)).draws.len();
    Survey { first: smallest.first().cloned(), fewest_draws: smallest.len(), most_draws }
}

pub(super) fn numbers(draws: &[Draw]) -> Vec<i128> {
    draws.iter().map(|draw| i128::try_from(&draw.value).unwrap()).collect()
}

impl Dice {
    fn new(plan: &DrawPlan) -> Self {
        Self {
            plan: plan.clone(),
            random: Rng::with_seed(plan.seed),
            names: HashMap::new(),
            sites: Vec::new(),
            draws: Vec::new(),
            exchanges: 0,
            target: None,
            answer: "",
        }
    }

    #[track_caller]
    pub(super) fn int(&mut self, low: i128, high: i128) -> i128 {
        self.draw(Location::caller(), low, high, &[], DrawKind::Integer)
    }

    #[track_caller]
    pub(super) fn list(&mut self, length: i128, low: i128, high: i128) -> Vec<i128> {
        let place = Location::caller();
        (0..length).map(|_| self.draw(place, low, high, &[], DrawKind::Integer)).collect()
    }

    #[track_caller]
    pub(super) fn distinct(&mut self, low: i128, high: i128, count: i128) -> Vec<i128> {
        let mut values = Vec::new();
        for earlier in 0..count as usize {
            values.push(self.draw(Location::caller(), low, high, &values, DrawKind::Distinct { earlier }));
        }
        values
    }

    fn draw(&mut self, place: &Location<'_>, low: i128, high: i128, taken: &[i128], kind: DrawKind) -> i128 {
        let name = format!("{}.{}", place.line(), place.column());
        let site = self.site(&name);
        let is_free = |value: &i128| !taken.contains(value);
        let value = match self.propose(site, low, high).filter(|value| (low..=high).contains(value)) {
            Some(value) => (value..=high).chain((low..value).rev()).find(is_free),
            None => std::iter::repeat_with(|| self.uniform(low, high)).find(is_free),
        };
        let value = value.unwrap();
        self.sites[site].past.push(value);
        self.draws.push(Draw {
            site: name.into(),
            value: value.into(),
            low: low.into(),
            high: high.into(),
            kind,
            is_chance: false,
        });
        value
    }

    fn site(&mut self, name: &str) -> usize {
        if !self.names.contains_key(name) {
            let tape = self.plan.tapes.iter().cycle().nth(self.sites.len()).cloned().unwrap_or_default();
            let given = self.plan.at.remove(name).unwrap_or_default();
            self.names.insert(name.into(), self.sites.len());
            self.sites.push(SiteState { given: given.into(), tape: tape.into(), ..SiteState::default() });
        }
        self.names[name]
    }

    fn uniform(&mut self, low: i128, high: i128) -> i128 {
        low + i128::from(self.random.u64(0..=(high - low) as u64))
    }

    fn propose(&mut self, site: usize, low: i128, high: i128) -> Option<i128> {
        let state = &mut self.sites[site];
        if let Some(given) =
            self.plan.first.get(self.draws.len()).cloned().or_else(|| state.given.pop_front())
        {
            return Some(i128::try_from(given).unwrap().clamp(low, high));
        }
        if state.tape.front().is_some_and(|stretch| stretch.times == state.step) {
            state.tape.pop_front();
            state.step = 0;
        }
        let rules = &state.tape.front()?.rules;
        let rule = rules[state.step % rules.len()];
        state.step += 1;
        self.apply(rule, site, low, high)
    }

    fn apply(&mut self, rule: DrawRule, site: usize, low: i128, high: i128) -> Option<i128> {
        let past = &self.sites[site].past;
        Some(match rule {
            DrawRule::Any => return None,
            DrawRule::Value(value) => value.into(),
            DrawRule::Low(step) => low + i128::from(step),
            DrawRule::High(step) => high - i128::from(step),
            DrawRule::Simplest(count) => {
                let count = i128::from(count);
                let start = low.max((high - count + 1).min(-((count - 1) / 2)));
                self.uniform(start, high.min(start + count - 1))
            }
            DrawRule::Bits(most) => {
                let bits = self.random.u64(1..=most.min(((high - low).max(1).ilog2() + 1).min(63).into()));
                return self.apply(DrawRule::Simplest(1 << bits), site, low, high);
            }
            DrawRule::Part(parts) => {
                low + (high - low + 1) * self.uniform(0, i128::from(parts) - 1) / i128::from(parts)
            }
            DrawRule::Two(step) => (1 << self.uniform(0, high.max(1).ilog2().into())) + i128::from(step),
            DrawRule::Ten(step) => {
                10i128.pow(self.uniform(0, high.max(1).ilog10().into()) as u32) + i128::from(step)
            }
            DrawRule::Square(step) => self.uniform(low, high).abs().isqrt().pow(2) + i128::from(step),
            DrawRule::Last(step) => past.last()? + i128::from(step),
            DrawRule::Back(count) => past[past.len().checked_sub(1)? - count as usize % past.len()],
            DrawRule::Earlier(step) => {
                let past = &self.sites[self.random.usize(..self.sites.len())].past;
                past.get(self.random.usize(..past.len().max(1)))? + i128::from(step)
            }
        })
    }
}
