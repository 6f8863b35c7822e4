//! A worker's results on their way to the scheduler. They are decoded and their solutions replayed
//! before they get there, on other threads.

use std::time::Duration;

use galley_engine::{Audit, Ledger, Progress, Slice};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{FinishRequest, ItemResult};

use super::Scheduler;
use super::background::confined;
use super::dispatch::{Work, task_digest};
use super::search::{SliceFailure, TaskSlice};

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
    pub(super) check: Check,
}

/// How far the checks that need the rules have come.
pub(super) enum Check {
    /// The result has no solutions and is not audited, so the scheduler can check it without
    /// playing moves.
    Needless,
    Due {
        is_audited: bool,
        blank: Option<Box<Ledger>>,
    },
    Passed(Option<Audit>),
}

pub(super) fn invalid_result() -> SliceFailure {
    SliceFailure::Failed("its result made no sense".into())
}

impl SliceResult {
    fn of(result: ItemResult, is_audited: bool) -> Option<SliceResult> {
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
            check: if is_due { Check::Due { is_audited, blank: None } } else { Check::Needless },
        })
    }

    fn check(&mut self) {
        let (Check::Due { is_audited, blank: Some(ledger) }, Ok(progress)) =
            (&self.check, &self.outcome)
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

    /// Whether checking some result means playing moves. If so, the delivery has to go through
    /// [`Scheduler::prepare`] and [`Delivery::checked`].
    pub(crate) fn needs_rules(&self) -> bool {
        self.results.iter().any(|result| matches!(result.check, Check::Due { .. }))
    }

    pub(crate) fn checked(mut self) -> Delivery {
        self.results.iter_mut().for_each(SliceResult::check);
        self
    }

    pub(super) fn into_progress(self) -> Vec<Progress> {
        self.results.into_iter().filter_map(|result| result.outcome.ok()).collect()
    }
}

impl Scheduler {
    /// The ledger in which a result's slice is open, if there is one.
    pub(super) fn ledger_for(&self, job: u64, result: &SliceResult) -> Option<&Ledger> {
        let ledger =
            self.jobs.get(&job)?.searches.get(&result.entry)?.ledgers.get(result.task_slice.0)?;
        let is_its_task = result.task_digest == task_digest(ledger.task());
        (is_its_task && ledger.is_open(&result.task_slice.1)).then_some(ledger)
    }

    /// Gives each result the empty ledger that is needed to replay it on another thread. The
    /// results of audits and probes need none, since they are only compared with known answers.
    pub(crate) fn prepare(&self, mut delivery: Delivery) -> Delivery {
        if self
            .leases
            .get(&delivery.attempt)
            .is_none_or(|it| matches!(it.work, Work::Search { .. }))
        {
            for result in &mut delivery.results {
                if let (Some(ledger), Check::Due { blank, .. }) =
                    (self.ledger_for(delivery.job, result), &mut result.check)
                {
                    *blank = Some(ledger.blank().into());
                }
            }
        }
        delivery
    }
}
