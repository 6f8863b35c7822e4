//! The scheduler holds the state of all jobs. It is a plain state machine: the caller passes in the
//! time, and its writes are staged until the caller commits them. Any slow work goes to a
//! [`BackgroundTask`].
//!
//! A work unit runs at least once, and its result is recorded once. Leases live only in memory.
//! After a restart, the work units that were running are asked to report, and whatever then has no
//! result is handed out again.

mod audits;
mod background;
mod batch;
mod delivery;
mod dispatch;
mod estimate;
mod health;
mod job;
mod lifecycle;
mod notes;
mod pacing;
mod restoring;
mod results;
mod schedules;
mod search;
#[cfg(test)]
mod tests;
mod uploads;
mod views;
mod waiters;
mod withdrawal;
mod workers;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use audits::PendingAudit;
pub(crate) use background::{BackgroundTask, Callback, confined};
pub(crate) use delivery::Delivery;
use dispatch::Lease;
pub(crate) use dispatch::item;
use job::Job;
pub(crate) use notes::notes;
pub(crate) use waiters::{LeaseReply, Waiters};
use workers::Worker;
pub(crate) use workers::WorkerInfo;

use crate::store::{JobRecord, Keyspace, Phase, ShutOut, Store, StoreError, export};

/// A moment, as the time since the Unix epoch.
pub(crate) type Time = Duration;

/// Why a request is turned down.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Denial {
    #[error("there is no job {0}")]
    NoSuchJob(u64),
    #[error("job {0} has not ended; wait for it, or cancel it")]
    StillRunning(u64),
    #[error("there is no schedule `{0}`")]
    NoSuchSchedule(String),
    #[error("there is a schedule `{0}` already; --replace changes it and keeps its history")]
    ScheduleExists(String),
    #[error("job {0} is what the next run of the schedule `{1}` will be compared with")]
    IsBaseline(u64, String),
    #[error(
        "the coordinator has jobs, schedules or searches; restore into one with an empty store"
    )]
    HasJobs,
    #[error("this worker has not joined")]
    NotJoined,
    #[error(
        "{0} is shut out, because {1}; check its machine, and then use `galley workers --readmit`"
    )]
    ShutOut(String, String),
    #[error("no worker `{0}` is shut out")]
    NotShutOut(String),
    #[error("a backup is being restored")]
    Restoring,
}

/// Totals since the coordinator started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) results: u64,
    pub(crate) stale_results: u64,
    pub(crate) failures: u64,
    pub(crate) lost_leases: u64,
    pub(crate) audits_passed: u64,
    pub(crate) audits_disputed: u64,
    pub(crate) audits_dropped: u64,
    pub(crate) jobs_ended: u64,
}

pub(crate) struct Scheduler {
    pub(crate) store: Store,
    pub(crate) counters: Counters,
    /// How long a worker may be silent.
    lease: Duration,
    rng: fastrand::Rng,
    /// The jobs that have not ended, by id. The others are only in the store.
    jobs: BTreeMap<u64, Job>,
    /// The workers that have joined, by the session id that each chose at its start.
    workers: BTreeMap<u64, Worker>,
    threads: usize,
    /// The workers that get no more work, by name.
    shut_out: BTreeMap<String, ShutOut>,
    /// The leases of running work units, by the random id of the attempt.
    leases: BTreeMap<u64, Lease>,
    /// The pending audits, by job and by the audit's number in that job.
    audits: BTreeMap<(u64, u64), PendingAudit>,
    /// Uploads that no schedule needs, and that are still in the store.
    discarded: BTreeSet<u64>,
    /// The background tasks that will start after the next commit.
    background_tasks: Vec<BackgroundTask>,
    is_withdrawing: bool,
    is_restoring: bool,
    next_sweep: Time,
}

impl Scheduler {
    /// Carries on from whatever the store holds. The seed must differ from start to start.
    pub(crate) fn new(store: Store, lease: Duration, seed: u64, now: Time) -> Scheduler {
        let mut scheduler = Scheduler {
            store,
            counters: Counters::default(),
            lease,
            rng: fastrand::Rng::with_seed(seed),
            jobs: BTreeMap::new(),
            workers: BTreeMap::new(),
            threads: 0,
            shut_out: BTreeMap::new(),
            leases: BTreeMap::new(),
            audits: BTreeMap::new(),
            discarded: BTreeSet::new(),
            background_tasks: vec![],
            is_withdrawing: false,
            is_restoring: false,
            next_sweep: Time::ZERO,
        };
        scheduler.load();
        scheduler.jobs.values_mut().for_each(|job| job.held_until = now + lease / 3);
        scheduler
    }

    fn load(&mut self) {
        export::undo_broken_restore(&mut self.store);
        for mut record in self.stored_jobs().into_iter().filter(|job| job.phase != Phase::Ended) {
            if record.phase == Phase::Uploading {
                record.phase = Phase::Deleting;
            }
            self.jobs.insert(record.id, Job::new(record, 0.0));
        }
        self.load_shut_out();
        self.begin_withdrawal();
        self.load_audits();
        self.find_stray_uploads();
    }

    fn running_jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.values().filter(|job| job.record.phase == Phase::Running)
    }

    /// Makes the searches that are opened from now on leave the workers' present tables alone.
    fn renew_tables(&mut self) {
        self.store.put(search::generation_key(), &self.rng.u64(..));
    }

    fn stored_jobs(&self) -> Vec<JobRecord> {
        self.store
            .all(Keyspace::Job.key())
            .filter_map(|(_, bytes)| self.store.decode(&bytes))
            .collect()
    }

    /// Does what is due, a bounded amount at a time, and tells whether more is waiting.
    pub(crate) fn tick(&mut self, now: Time) -> bool {
        if now >= self.next_sweep {
            self.next_sweep = now + self.lease / 20;
            self.expire(now);
            self.drop_hopeless_audits(now);
        }
        let ids: Vec<_> = self.jobs.keys().copied().collect();
        let has_cleared = self.clear_uploads();
        ids.into_iter().fold(has_cleared, |is_busy, id| self.advance(id, now) | is_busy)
    }

    /// Makes every change so far durable. After an error the scheduler must not be used again.
    pub(crate) fn commit(&mut self) -> Result<(), StoreError> {
        self.jobs.values_mut().for_each(|job| job.save(&mut self.store));
        self.store.commit()
    }

    /// Returns the background tasks to start. Call it right after a commit, and later run the
    /// callback of each task on the scheduler.
    pub(crate) fn take_background_tasks(&mut self) -> Vec<BackgroundTask> {
        std::mem::take(&mut self.background_tasks)
    }
}
