//! The search for one entry: a ledger for each of its tasks, and who is running what.

mod cross_check;
mod dividing;
mod failures;
mod journal;
mod judging;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use galley_archive::{Effort, Entry};
use galley_engine::{Claim, Ledger, Progress, Shortage, Slice};
use tracing::Span;

use cross_check::FirstSearch;
pub(super) use cross_check::{UNFINISHED_NOTE, digest as cross_check_digest};
use failures::FailureTracker;
pub(super) use failures::{FailureHistory, SliceFailure};
use journal::{Change, Journal};
pub(super) use judging::{SearchState, is_finding};

use super::Time;
use crate::store::JobSettings;

/// How many free slices are compared with the one that a worker ran last, to find a similar one.
const MOST_COMPARED: usize = 32;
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
    /// The last estimate of the share that is proved, and when the next may be made.
    pub(super) estimate: (f64, Time),
    /// The least budget in which its slices get anything done.
    pub(super) least_budget: Duration,
    journal: Journal,
    early: judging::EarlyVerdictState,
    dividing: dividing::DivisionState,
    failures: FailureTracker,
    is_suspect_running: bool,
    finds_many_solutions: bool,
    solution_bytes: usize,
    /// The slice that each worker was given last, whose positions it therefore has in its hash
    /// table.
    latest: BTreeMap<String, TaskSlice>,
    /// How many slices are being run or divided, and the sum of the budgets of those that are being
    /// run.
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
            estimate: Default::default(),
            least_budget: Duration::ZERO,
            journal: Journal::default(),
            early: Default::default(),
            dividing: Default::default(),
            failures: FailureTracker::default(),
            is_suspect_running: false,
            finds_many_solutions: false,
            solution_bytes: 0,
            latest: BTreeMap::new(),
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

    /// The slices that could be handed out now.
    pub(super) fn free(&self, settings: &JobSettings) -> impl Iterator<Item = (usize, &Slice)> {
        let matters = |it: &&TaskSlice| self.is_open(it) && self.is_open_part(it.0, settings);
        let suspect = self.failures.suspects.iter().find(matters);
        self.running_parts(settings).flat_map(move |part| {
            let usual = suspect.is_none().then(|| self.ledgers[part].ready());
            let suspect = suspect.filter(|it| it.0 == part && !self.is_suspect_running);
            let slices = usual.into_iter().flatten().chain(suspect.map(|it| &it.1));
            slices.map(move |slice| (part, slice))
        })
    }

    /// How many slices are free, or will be once no suspect is left.
    pub(super) fn free_count(&self, settings: &JobSettings) -> usize {
        self.running_parts(settings).map(|part| self.ledgers[part].ready_count()).sum()
    }

    /// The free slices, beginning with those most like the one that this worker ran last, for which
    /// its hash table is of most use. In help play, a slice that moves from worker to worker has
    /// most of its positions searched again by each.
    pub(super) fn free_for(
        &self,
        worker: &str,
        settings: &JobSettings,
    ) -> impl Iterator<Item = TaskSlice> {
        let mut free = self.free(settings);
        let mut nearest: Vec<_> = free.by_ref().take(MOST_COMPARED).collect();
        let (in_turn, latest) = (nearest.first().map(|&(part, _)| part), self.latest.get(worker));
        nearest.sort_by_cached_key(|&(part, slice)| {
            let latest = latest.filter(|latest| latest.0 == part);
            (Some(part) != in_turn, Reverse(latest.map(|latest| slice.kinship(&latest.1))))
        });
        nearest.into_iter().chain(free).map(|(part, slice)| (part, slice.clone()))
    }

    /// Whether nothing is left to hand out, and no result to wait for.
    pub(super) fn is_over(&self, settings: &JobSettings) -> bool {
        self.failures.fatal.is_some()
            || self.open_parts(settings).next().is_none()
            || self.taken == 0 && self.free(settings).next().is_none()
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

    pub(super) fn hand_out(&mut self, task_slice: &TaskSlice, budget: Duration, worker: &str) {
        self.is_suspect_running |= self.is_suspect(task_slice);
        self.latest.insert(worker.into(), task_slice.clone());
        self.take(task_slice);
        self.reserved += budget;
    }

    pub(super) fn take_back(
        &mut self,
        task_slice: &TaskSlice,
        budget: Duration,
        was_suspect: bool,
    ) {
        self.is_suspect_running &= !was_suspect;
        self.put_back(task_slice);
        self.reserved = self.reserved.saturating_sub(budget);
    }

    fn take(&mut self, (part, slice): &TaskSlice) {
        self.ledgers[*part].take(slice);
        self.taken += 1;
    }

    fn put_back(&mut self, task_slice: &TaskSlice) {
        if !self.failures.set_aside.contains(task_slice) {
            self.ledgers[task_slice.0].put_back(&task_slice.1);
        }
        self.taken -= 1;
    }

    /// Records a result for an open slice. If the result shows that the slice can be run, this
    /// returns the failures that workers had with it earlier.
    pub(super) fn record(
        &mut self,
        task_slice: TaskSlice,
        progress: Progress,
        worker: &str,
        time: Duration,
    ) -> FailureHistory {
        let (part, mut history) = (task_slice.0, self.failures.remove(&task_slice));
        let (shortage, known) = (progress.shortage(), self.ledgers[part].solutions().len());
        let stuck = shortage.and(progress.rest()).map(|rest| (part, rest.clone()));
        self.solution_bytes += progress.solutions().map(str::len).sum::<usize>();
        self.dividing.indivisible.remove(&task_slice);
        self.effort.add(time);
        if self.workers.insert(worker.into()) {
            self.journal.new_workers.push(worker.into());
        }
        self.change(Change::Result(task_slice, progress));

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
