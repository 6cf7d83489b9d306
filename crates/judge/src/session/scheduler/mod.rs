//! Plays one submission's cases side by side, with the results that a single worker would get.
//!
//! Workers run ahead of a failure. A case therefore counts only once all before it have, and until then
//! nothing of it is saved. A caller whose next cases depend on results, as scoring does, plays a batch,
//! reads [`Scheduler::result`] and plays the next; its choices are then the same at any `--jobs`.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use orak_exec::{Next, Worker, WorkerPool};
use orak_model::results::CaseResult;
use orak_model::scoring::OnReject;
use orak_model::sync::locked;
use orak_model::{Award, Verdict};

/// Plays one submission's cases, which go by their index in the plan.
pub(super) trait CasePlayer: Sync {
    /// All of a played case that its result leaves out, such as the dialogue.
    type Details: Send;

    /// Must leave nothing behind, as the case may not count. `None` if the plan has run out.
    fn play(&self, index: usize, worker: &mut Worker) -> Result<Option<Finished<Self::Details>>>;

    /// Called once for each case that counts. Saves it if that is wanted, and leaves its details only
    /// if the report may tell of it.
    fn keep(&self, case: &mut Finished<Self::Details>);
}

pub(super) struct Finished<Details> {
    pub(super) result: CaseResult,
    /// The score that the judge gave, before the case's worth was applied.
    pub(super) award: Option<Award>,
    /// Dialogues are large, so this is `None` where nobody will look at it.
    pub(super) details: Option<Details>,
}

pub(super) struct Scheduler<'a, P: CasePlayer> {
    player: &'a P,
    workers: &'a WorkerPool,
    counted: Counted<P::Details>,
}

/// The cases that count.
struct Counted<Details> {
    results: BTreeMap<usize, CaseResult>,
    awards: BTreeMap<usize, Award>,
    /// The case that the report tells of.
    deciding: Option<(CaseResult, Details)>,
}

impl<Details> Counted<Details> {
    fn add(&mut self, Finished { result, award, details }: Finished<Details>) {
        let decides = self.deciding.as_ref().is_none_or(|(so_far, _)| result.rank() < so_far.rank());
        if decides && let Some(details) = details {
            self.deciding = Some((result.clone(), details));
        }
        self.awards.extend(award.map(|award| (result.index as usize, award)));
        self.results.insert(result.index as usize, result);
    }
}

/// What [`CasePlayer::play`] made of one turn of a batch.
type Turn<Details> = Result<Option<Finished<Details>>>;

fn ends_batch<Details>(turn: &Turn<Details>, on_reject: OnReject) -> bool {
    let Ok(Some(case)) = turn else { return true };
    on_reject == OnReject::Stop && case.result.verdict != Verdict::Ac
}

/// Puts a batch's turns back in order.
struct Queue<Details> {
    on_reject: OnReject,
    waiting: BTreeMap<usize, Turn<Details>>,
    /// The turn to count next. `None` once the batch has ended.
    next: Option<usize>,
    error: Option<anyhow::Error>,
}

impl<Details> Queue<Details> {
    /// Returns the cases that now count.
    fn push(&mut self, number: usize, turn: Turn<Details>) -> Vec<Finished<Details>> {
        self.waiting.insert(number, turn);
        let mut ready = Vec::new();
        while let Some(next) = self.next
            && let Some(turn) = self.waiting.remove(&next)
        {
            self.next = if ends_batch(&turn, self.on_reject) { None } else { Some(next + 1) };
            match turn {
                Ok(case) => ready.extend(case),
                Err(error) => self.error = Some(error),
            }
        }
        ready
    }
}

impl<'a, P: CasePlayer> Scheduler<'a, P> {
    pub(super) fn new(player: &'a P, workers: &'a WorkerPool) -> Self {
        Self {
            player,
            workers,
            counted: Counted { results: BTreeMap::new(), awards: BTreeMap::new(), deciding: None },
        }
    }

    /// Plays a batch of `count` turns, where `index_at` gives each turn's case. After an `Err`, the
    /// cases before it still count.
    pub(super) fn play(
        &mut self,
        count: usize,
        index_at: impl Fn(usize) -> usize + Sync,
        on_reject: OnReject,
        worker: &mut Worker,
    ) -> Result<()> {
        let queue = Mutex::new(Queue { on_reject, waiting: BTreeMap::new(), next: Some(0), error: None });
        let counted = Mutex::new(&mut self.counted);
        let spread = self.workers.spread(worker, count, &|number, worker| {
            let turn = self.player.play(index_at(number), worker);
            let next = if ends_batch(&turn, on_reject) { Next::Stop } else { Next::Go };
            let ready = locked(&queue).push(number, turn);
            for mut case in ready {
                self.player.keep(&mut case);
                locked(&counted).add(case);
            }
            Ok(next)
        });
        let mut queue = locked(&queue);
        match queue.error.take() {
            Some(error) => Err(error),
            // Whatever went wrong came after the batch's last turn.
            None if queue.next.is_none_or(|next| next == count) => Ok(()),
            None => spread,
        }
    }

    pub(super) fn result(&self, index: usize) -> Option<&CaseResult> {
        self.counted.results.get(&index)
    }

    pub(super) fn has_failure(&self) -> bool {
        self.counted.results.values().any(|result| result.verdict != Verdict::Ac)
    }

    pub(super) fn award(&self, index: usize) -> Option<&Award> {
        self.counted.awards.get(&index)
    }

    /// Counts a case whose result is known without playing it.
    pub(super) fn add_known(&mut self, result: CaseResult) {
        self.counted.add(Finished { result, award: None, details: None });
    }

    /// The results in the plan's order, and the case that the report tells of.
    pub(super) fn finish(self) -> (Vec<CaseResult>, Option<(CaseResult, P::Details)>) {
        (self.counted.results.into_values().collect(), self.counted.deciding)
    }
}
