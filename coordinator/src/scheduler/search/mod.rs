//! The search for one entry: a ledger for each of its tasks, and who is running what.

mod affinity;
mod cross_check;
mod dividing;
mod facts;
mod failures;
mod journal;
mod judging;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use galley_archive::{Effort, Entry};
use galley_engine::{Claim, Ledger, Progress, Shortage, Slice};
use tracing::Span;

#[cfg(test)]
pub(super) use affinity::LONGEST_HOLD;
use cross_check::FirstSearch;
pub(super) use cross_check::{UNFINISHED_NOTE, digest as cross_check_digest};
pub(super) use dividing::Cut;
use facts::SharedFacts;
pub(super) use facts::{generation_key, table_number};
use failures::FailureTracker;
pub(super) use failures::{FailureHistory, SliceFailure};
use journal::{Change, Journal};
pub(super) use judging::{SearchState, is_finding};

use super::Time;
use super::estimate::Estimate;
use crate::store::JobSettings;

/// The most bytes of solution text that all twins may have together, whereas `--max-solutions`
/// counts the solutions of each twin. This bounds a line of the report, and the memory for making
/// it, which is about ten times as much.
const MOST_SOLUTION_BYTES: usize = 24 << 20;
/// If one result brings this many solutions, the search is likely to reach its cap on solutions
/// soon.
const MANY_SOLUTIONS: usize = 500;
/// If a run was stopped before it got anything done, later budgets are at least this many times as
/// long as that run.
const BUDGET_GROWTH: u32 = 4;

/// A slice, with the index of the search's task that it belongs to. That index is called a `part`.
pub(super) type TaskSlice = (usize, Slice);

/// Returns a number that was never returned before. It lets a late callback see that its subject
/// has been replaced, as when an entry's search was started again.
pub(super) fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    SERIALS.fetch_add(1, Relaxed)
}

pub(super) struct Search {
    pub(super) serial: u64,
    pub(super) entry: Arc<Entry>,
    pub(super) digest: [u8; 32],
    pub(super) ledgers: Vec<Ledger>,
    pub(super) effort: Effort,
    extra_time: Duration,
    pub(super) workers: BTreeSet<String>,
    /// The verdict that watchers were last sent. If there is one, they must be sent the final
    /// verdict too.
    pub(super) announced: Option<String>,
    /// Its rank in its job's queue, while it is there.
    pub(super) rank: Option<u32>,
    pub(super) span: Span,
    /// If this is a cross-check, the search that it repeats.
    pub(super) first: Option<Arc<FirstSearch>>,
    /// The last estimate of its progress, and when the next may be made.
    pub(super) estimate: Estimate,
    pub(super) next_estimate: Time,
    pub(super) facts: SharedFacts,
    /// The least budget in which its slices get anything done.
    pub(super) least_budget: Duration,
    journal: Journal,
    early: judging::EarlyVerdictState,
    dividing: dividing::DivisionState,
    failures: FailureTracker,
    is_suspect_running: bool,
    finds_many_solutions: bool,
    solution_bytes: usize,
    affinity: affinity::Affinity,
    /// How many slices are being run, and the sum of their budgets.
    taken: usize,
    reserved: Duration,
}

/// The key under which a problem's search is stored: a hash of the text of its tasks.
pub(super) fn digest(claim: &Claim) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    claim.tasks().for_each(|task| _ = hasher.update(task.as_bytes()));
    hasher.finalize().into()
}

impl Search {
    /// Makes a search without ledgers. The caller adds new ones, or resumes stored ones.
    fn new(entry: Arc<Entry>, digest: [u8; 32]) -> Search {
        Search {
            serial: next_serial(),
            entry,
            digest,
            ledgers: vec![],
            effort: Effort::default(),
            extra_time: Duration::ZERO,
            workers: BTreeSet::new(),
            announced: None,
            rank: None,
            span: Span::none(),
            first: None,
            estimate: Estimate::default(),
            next_estimate: Time::ZERO,
            facts: SharedFacts::default(),
            least_budget: Duration::ZERO,
            journal: Journal::default(),
            early: Default::default(),
            dividing: Default::default(),
            failures: FailureTracker::default(),
            is_suspect_running: false,
            finds_many_solutions: false,
            solution_bytes: 0,
            affinity: Default::default(),
            taken: 0,
            reserved: Duration::ZERO,
        }
    }

    /// The search that a cross-check repeats, if this is one, and then this search.
    pub(super) fn with_first(&self) -> impl Iterator<Item = &Search> {
        self.first.iter().map(|first| &first.search).chain([self])
    }

    pub(super) fn solution_count(&self) -> usize {
        self.ledgers.iter().map(|ledger| ledger.solutions().len()).sum()
    }

    fn exceeds_solution_bytes(&self) -> bool {
        self.solution_bytes > MOST_SOLUTION_BYTES
    }

    /// The number of its solutions and open slices. Copying or judging the search costs time in
    /// proportion to that.
    pub(super) fn size(&self) -> usize {
        self.solution_count() + self.ledgers.iter().map(Ledger::open_count).sum::<usize>()
    }

    /// Whether some task has yet to be tried at all.
    pub(super) fn is_fresh(&self) -> bool {
        self.effort.units < self.ledgers.len() as u64 && self.least_budget.is_zero()
    }

    /// The rank that the search should have in its job's queue, where the lowest goes first. Cheap
    /// problems come first, so the rank rises by one each time the search's cost doubles. A search
    /// that finds very many solutions stays in front, because it will soon reach its cap and holds
    /// much memory until then.
    pub(super) fn due_rank(&self) -> u32 {
        match (self.is_fresh(), self.finds_many_solutions) {
            (true, _) => 0,
            (false, true) => 1,
            (false, false) => 1 + self.effort.time.as_millis().max(1).ilog2(),
        }
    }

    /// What is left of the time limit, if the running slices use up their budgets.
    pub(super) fn time_left(&self, settings: &JobSettings) -> Duration {
        settings
            .time_limit
            .map_or(Duration::MAX, |limit| limit.saturating_add(self.extra_time))
            .saturating_sub(self.effort.time + self.reserved)
    }

    /// Whether a task still needs searching: it is not complete, and has not exceeded the cap on
    /// solutions. A cross-check leaves out the tasks that the first search did not finish.
    fn is_open_part(&self, part: usize, settings: &JobSettings) -> bool {
        let ledger = &self.ledgers[part];
        self.first.as_ref().is_none_or(|first| first.is_complete[part])
            && !ledger.is_complete()
            && ledger.solutions().len() <= settings.strictness.most_solutions
    }

    /// The open tasks. The order rotates with each result, so that every task gets its turn.
    fn open_parts(&self, settings: &JobSettings) -> impl Iterator<Item = usize> {
        let count = if self.exceeds_solution_bytes() { 0 } else { self.ledgers.len() };
        let parts = (0..count).map(move |index| (index + self.effort.units as usize) % count);
        parts.filter(|&part| self.is_open_part(part, settings))
    }

    /// The open tasks, if there is time left for them.
    fn running_parts(&self, settings: &JobSettings) -> impl Iterator<Item = usize> {
        let may_run = !self.time_left(settings).is_zero() && self.failures.fatal.is_none();
        self.open_parts(settings).filter(move |_| may_run)
    }

    /// The first suspect that still matters. While there is one, no other slice is handed out.
    fn suspect(&self, settings: &JobSettings) -> Option<&TaskSlice> {
        self.failures
            .suspects
            .iter()
            .find(|it| self.is_open(it) && self.is_open_part(it.0, settings))
    }

    /// The slices that could be handed out now, of which `held` are those that are held for some
    /// worker. Within a task, the one that is most like `latest` comes first.
    fn free_among<'a>(
        &'a self,
        held: impl Iterator<Item = &'a TaskSlice>,
        latest: Option<&'a TaskSlice>,
        settings: &'a JobSettings,
    ) -> impl Iterator<Item = (usize, &'a Slice)> {
        let suspect = self.suspect(settings);
        let ready = self.running_parts(settings).flat_map(move |part| {
            let (ledger, latest) = (&self.ledgers[part], latest.filter(|it| it.0 == part));
            let near = latest.and_then(|(_, latest)| ledger.ready_near(latest));
            let usual = near.into_iter().chain(ledger.ready().filter(move |&it| Some(it) != near));
            let usual = suspect.is_none().then_some(usual).into_iter().flatten();
            let suspect = suspect.filter(|it| it.0 == part && !self.is_suspect_running);
            usual.chain(suspect.map(|it| &it.1)).map(move |slice| (part, slice))
        });
        let may_run = suspect.is_none() && self.running_parts(settings).next().is_some();
        let matters = |it: &&TaskSlice| self.is_open(it) && self.is_open_part(it.0, settings);
        let held = held.take_while(move |_| may_run).filter(matters);
        let (mut held, mut ready) = (held.map(|it| (it.0, &it.1)).peekable(), ready.peekable());
        std::iter::from_fn(move || {
            let urgent = held
                .peek()
                .and_then(|own| ready.next_if(|it| it.0 == own.0 && it.1.precedes(own.1)));
            urgent.or_else(|| held.next()).or_else(|| ready.next())
        })
    }

    /// Whether some worker could be handed a slice now.
    pub(super) fn has_free(&self, settings: &JobSettings) -> bool {
        self.free_among(self.affinity.held(), None, settings).next().is_some()
    }

    /// How many slices are free or held, or will be once no suspect is left.
    pub(super) fn free_count(&self, settings: &JobSettings) -> usize {
        let ready = self.running_parts(settings).map(|part| self.ledgers[part].ready_count());
        ready.sum::<usize>() + self.affinity.held_count()
    }

    /// The slices that this worker could be handed, beginning with those for which its hash table
    /// is of most use.
    pub(super) fn free_for<'a>(
        &'a self,
        session: u64,
        now: Time,
        settings: &'a JobSettings,
    ) -> impl Iterator<Item = TaskSlice> {
        let (held, latest) = (self.affinity.held_for(session, now), self.affinity.latest(session));
        self.free_among(held, latest, settings).map(|(part, slice)| (part, slice.clone()))
    }

    /// Keeps a free slice for a worker, unless it has failed and should be tried by another.
    pub(super) fn hold(&mut self, task_slice: TaskSlice, session: u64, now: Time) {
        let (part, slice) = &task_slice;
        if self.failure_history(&task_slice).is_none() && self.ledgers[*part].is_ready(slice) {
            self.ledgers[*part].take(slice);
            self.affinity.hold(task_slice, session, now);
        }
    }

    /// Whether several workers could be searching one of its tasks.
    pub(super) fn is_divided(&self) -> bool {
        self.ledgers.iter().any(|ledger| ledger.open_count() > 1)
    }

    /// Whether a wrong result from this worker could be the fault of another.
    pub(super) fn may_mislead(&self, worker: &str) -> bool {
        self.facts.may_have_spread
            && self.first.is_none()
            && self.workers.iter().any(|it| it != worker)
    }

    /// Whether nothing is left to hand out, and no result to wait for.
    pub(super) fn is_over(&self, settings: &JobSettings) -> bool {
        self.failures.fatal.is_some()
            || self.open_parts(settings).next().is_none()
            || self.taken == 0 && !self.has_free(settings)
    }

    pub(super) fn is_open(&self, (part, slice): &TaskSlice) -> bool {
        self.ledgers.get(*part).is_some_and(|ledger| ledger.is_open(slice))
    }

    pub(super) fn failure_history(&self, task_slice: &TaskSlice) -> Option<&FailureHistory> {
        self.failures.of(task_slice)
    }

    pub(super) fn is_suspect(&self, task_slice: &TaskSlice) -> bool {
        self.failures.suspects.contains(task_slice)
    }

    pub(super) fn hand_out(&mut self, task_slice: &TaskSlice, budget: Duration, session: u64) {
        self.is_suspect_running |= self.is_suspect(task_slice);
        self.affinity.hand_out(task_slice, session);
        self.ledgers[task_slice.0].take(&task_slice.1);
        self.taken += 1;
        self.reserved += budget;
    }

    pub(super) fn take_back(
        &mut self,
        task_slice: &TaskSlice,
        budget: Duration,
        was_suspect: bool,
    ) {
        self.is_suspect_running &= !was_suspect;
        if !self.failures.set_aside.contains(task_slice) {
            self.ledgers[task_slice.0].put_back(&task_slice.1);
        }
        self.taken -= 1;
        self.reserved = self.reserved.saturating_sub(budget);
    }

    /// Records a result for an open slice. If the result shows that the slice can be run, this
    /// returns the failures that workers had with it earlier.
    pub(super) fn record(
        &mut self,
        task_slice: TaskSlice,
        progress: Progress,
        (facts, most_facts_kept): (&[u8], usize),
        (session, worker): (u64, &str),
        time: Duration,
    ) -> FailureHistory {
        let (part, mut history) = (task_slice.0, self.failures.remove(&task_slice));
        let (shortage, known) = (progress.shortage(), self.ledgers[part].solutions().len());
        let stuck = shortage.and(progress.rest()).map(|rest| (part, rest.clone()));
        self.solution_bytes += progress.solutions().map(str::len).sum::<usize>();

        self.effort.add(time);
        if self.workers.insert(worker.into()) {
            self.journal.new_workers.push(worker.into());
        }
        let drawn = self.change(Change::Result(task_slice, progress, time));
        self.facts.add((part, session), [facts, &drawn], most_facts_kept);
        self.affinity.drop_closed(|(part, slice)| self.ledgers[*part].is_open(slice));

        let new = self.ledgers[part].solutions().len() - known;
        self.finds_many_solutions = new >= MANY_SOLUTIONS;
        self.early.has_news |= new > 0 || self.ledgers[part].is_complete();
        let Some(rest) = stuck else { return history };
        match shortage {
            Some(Shortage::Memory) => history.push((worker.into(), SliceFailure::ShortOfMemory)),
            _ => self.least_budget = self.least_budget.max(time.saturating_mul(BUDGET_GROWTH)),
        }
        self.set_history(rest, history);
        vec![]
    }

    pub(super) fn add_failure(
        &mut self,
        failure: SliceFailure,
        task_slice: TaskSlice,
        worker: &str,
    ) {
        let mut history = self.failures.remove(&task_slice);
        history.push((worker.into(), failure));
        self.set_history(task_slice, history);
    }

    /// Forgets the failures of a worker that has turned out to be at fault itself.
    pub(super) fn forget_failures_of(&mut self, worker: &str) {
        for task_slice in self.failures.failed_by(worker) {
            if self.failures.set_aside.contains(&task_slice) {
                self.ledgers[task_slice.0].put_back(&task_slice.1);
            }
            let mut history = self.failures.remove(&task_slice);
            history.retain(|(name, _)| name != worker);
            self.set_history(task_slice, history);
        }
    }

    fn set_history(&mut self, task_slice: TaskSlice, history: FailureHistory) {
        if self.is_open(&task_slice) {
            self.failures.insert(task_slice.clone(), history);
            if self.failures.set_aside.contains(&task_slice) {
                self.ledgers[task_slice.0].take(&task_slice.1);
            }
        }
    }
}
