//! A worker's results on their way to the scheduler. Before they get there, other threads decode
//! them, replay their solutions and divide the slices that they have left.

use std::time::Duration;

use galley_engine::{Audit, Ledger, Progress, Sharing, Slice};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{FinishRequest, ItemResult};

use super::Scheduler;
use super::background::confined;
use super::dispatch::{Work, task_digest};
use super::pacing::MOST_FACTS_SENT;
use super::search::{Cut, SliceFailure, TaskSlice};

/// Checking a result may take this long, and a few times as long as its worker took.
const CHECKING_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Delivery {
    pub(super) session: u64,
    pub(super) attempt: u64,
    pub(super) job: u64,
    pub(super) results: Vec<SliceResult>,
    /// How many results named no slice that this engine knows.
    pub(super) garbled: u64,
}

pub(super) struct SliceResult {
    pub(super) entry: u64,
    pub(super) task_slice: TaskSlice,
    task_digest: Vec<u8>,
    pub(super) time: Duration,
    pub(super) outcome: Result<Progress, SliceFailure>,
    pub(super) facts: Vec<u8>,
    pub(super) check: Check,
    /// The empty ledger that is needed to play moves on another thread.
    blank: Option<Box<Ledger>>,
    /// Into how many pieces the rest of the slice is to be cut, if it is.
    pieces: Option<usize>,
    pub(super) cut: Option<Cut>,
}

/// How far the checks that need the rules have come.
pub(super) enum Check {
    /// The result has no solutions and is not audited, so the scheduler can check it without
    /// playing moves.
    Needless,
    Due {
        is_audited: bool,
    },
    Passed(Option<Audit>),
}

pub(super) fn invalid_result() -> SliceFailure {
    SliceFailure::Failed("its result made no sense".into())
}

impl SliceResult {
    fn of(mut result: ItemResult, is_audited: bool) -> Option<SliceResult> {
        result.facts.truncate(MOST_FACTS_SENT * Sharing::FACT_BYTES);
        let named = result.slice?;
        let outcome = match result.outcome? {
            Outcome::Progress(bytes) => Progress::from_bytes(&bytes).map_err(|_| invalid_result()),
            Outcome::Failure(cause) => {
                let cause = cause.chars().filter(|it| !it.is_control()).take(200).collect();
                Err(if result.crashed {
                    SliceFailure::Died(cause)
                } else {
                    SliceFailure::Failed(cause)
                })
            }
        };
        let is_due = outcome.as_ref().is_ok_and(|it| is_audited || it.solutions().next().is_some());
        Some(SliceResult {
            entry: named.entry,
            task_slice: (named.part as usize, Slice::from_bytes(&named.slice).ok()?),
            task_digest: named.task_digest,
            time: Duration::from_micros(result.micros),
            outcome,
            facts: result.facts,
            check: if is_due { Check::Due { is_audited } } else { Check::Needless },
            blank: None,
            pieces: None,
            cut: None,
        })
    }

    pub(super) fn rest(&self) -> Option<&Slice> {
        self.outcome.as_ref().ok()?.rest()
    }

    fn divide(&mut self) {
        if let (Some(ledger), Some(rest), Some(pieces)) = (&self.blank, self.rest(), self.pieces) {
            self.cut = Some(Cut::of(ledger, rest, pieces));
        }
    }

    fn check(&mut self) {
        let (Check::Due { is_audited }, Some(ledger), Ok(progress)) =
            (&self.check, &self.blank, &self.outcome)
        else {
            return;
        };
        let slice = &self.task_slice.1;
        let check = || {
            let audit = || is_audited.then(|| Audit::of(ledger, slice, progress));
            ledger.is_plausible(slice, progress).then(audit)
        };
        match confined(CHECKING_LIMIT.saturating_add(self.time.saturating_mul(4)), check) {
            Ok(Some(audit)) => self.check = Check::Passed(audit),
            Ok(None) => self.outcome = Err(invalid_result()),
            Err(cause) => {
                self.outcome = Err(SliceFailure::Failed(format!("checking its result {cause}")))
            }
        }
    }
}

impl Delivery {
    /// `draw` tells for each result whether it is to be audited.
    pub(crate) fn of(request: FinishRequest, mut draw: impl FnMut() -> bool) -> Delivery {
        let FinishRequest { session, attempt, job, results } = request;
        let count = results.len();
        let results: Vec<_> =
            results.into_iter().filter_map(|it| SliceResult::of(it, draw())).collect();
        Delivery { session, attempt, job, garbled: (count - results.len()) as u64, results }
    }

    /// Whether some result may need moves to be played. If so, the delivery has to go through
    /// [`Scheduler::prepare`].
    pub(crate) fn needs_preparing(&self) -> bool {
        self.results.iter().any(|it| matches!(it.check, Check::Due { .. }) || it.rest().is_some())
    }

    /// Whether a prepared delivery has to go through [`Delivery::checked`].
    pub(crate) fn needs_rules(&self) -> bool {
        self.results.iter().any(|result| result.blank.is_some())
    }

    pub(crate) fn checked(mut self) -> Delivery {
        self.results.iter_mut().for_each(SliceResult::check);
        self.results.iter_mut().for_each(SliceResult::divide);
        self
    }

    pub(super) fn into_progress(self) -> Vec<Progress> {
        self.results.into_iter().filter_map(|result| result.outcome.ok()).collect()
    }
}

impl Scheduler {
    /// The ledger in which a result's slice is open, if there is one.
    pub(super) fn ledger_for(&self, job: u64, result: &SliceResult) -> Option<&Ledger> {
        let search = self.jobs.get(&job)?.searches.get(&result.entry)?;
        let ledger = search.ledgers.get(result.task_slice.0)?;
        let is_its_task = result.task_digest == task_digest(ledger.task(), search.facts.table);
        (is_its_task && ledger.is_open(&result.task_slice.1)).then_some(ledger)
    }

    /// Decides which slices to divide, and gives each result what it needs to play moves on another
    /// thread. The results of audits and probes need nothing, since they are only compared with
    /// known answers.
    pub(crate) fn prepare(&self, mut delivery: Delivery) -> Delivery {
        let lease = self.leases.get(&delivery.attempt);
        let Some(job) = self.jobs.get(&delivery.job) else { return delivery };
        if lease.is_some_and(|it| !matches!(it.work, Work::Search { .. })) {
            return delivery;
        }
        // The slices of a bundle that have paused are free slices to one another.
        let others =
            delivery.results.iter().filter_map(SliceResult::rest).count().saturating_sub(1);
        for result in &mut delivery.results {
            let Some(ledger) = self.ledger_for(delivery.job, result) else { continue };
            let search = &job.searches[&result.entry];
            let wanted = self.wanted_slices(job, search).saturating_sub(others);
            result.pieces =
                result.rest().and_then(|it| search.pieces_for(it, wanted, &job.record.settings));
            if result.pieces.is_some() || matches!(result.check, Check::Due { .. }) {
                result.blank = Some(ledger.blank().into());
            }
        }
        delivery
    }
}
