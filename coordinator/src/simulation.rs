//! The real scheduler without its threads, network and disk, for `galley-bench simulate`. The
//! caller keeps the clock, and plays the workers. This is no part of the released interface.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};
use galley_archive::ReportLine;
use galley_proto::v1::submit_request::Part;
use galley_proto::v1::{self, FinishRequest, Unit};

use crate::Settings;
use crate::grpc::job_settings;
use crate::scheduler::{Delivery, Scheduler, Waiters, WorkerInfo};
use crate::store::memory_disk::MemoryDisk;
use crate::store::{EntryBlock, Keyspace, LineRecord, Store};

/// A coordinator that has one job, with one problem.
pub struct Simulated {
    scheduler: Scheduler,
    waiters: Waiters<u64>,
    job: u64,
}

/// A worker's results on their way to the scheduler.
pub struct Results(Delivery);

impl Results {
    /// Whether the results have to go through [`Simulated::prepare`] and [`Results::checked`].
    pub fn need_preparing(&self) -> bool {
        self.0.needs_preparing()
    }

    /// Replays solutions and divides slices, which a real coordinator does on another thread.
    #[must_use]
    pub fn checked(self) -> Results {
        Results(self.0.checked())
    }
}

impl From<FinishRequest> for Results {
    fn from(request: FinishRequest) -> Results {
        Results(Delivery::of(request, || false))
    }
}

impl Simulated {
    /// Starts a job for the first problem of a text, at the time zero.
    pub fn new(text: &str, settings: v1::JobSettings) -> Result<Simulated> {
        let (store, lease) = (Store::new(MemoryDisk::default()), Settings::new("").lease);
        let mut scheduler = Scheduler::new(store, lease, 0, Duration::ZERO);
        let settings = job_settings::checked(Some(Part::Settings(settings)), String::new())?;
        let (job, mut block) =
            (scheduler.create_job(settings, Duration::ZERO)?, EntryBlock::default());
        galley_archive::read("problem", &Default::default(), text.as_bytes(), |entry| {
            block.push(&entry);
            ControlFlow::Break(())
        });
        scheduler.add_entries(job, 1, vec![block.take(job, 1).context("there is no problem")?])?;
        scheduler.start_job(job)?;
        Ok(Simulated { scheduler, waiters: Waiters::new(), job })
    }

    /// Admits a worker with one thread, and tells it how often to send heartbeats.
    pub fn join(&mut self, session: u64, now: Duration) -> Result<Duration> {
        let name = session.to_string();
        let info = WorkerInfo { machine: name.clone(), name, threads: 1, reports_crashes: true };
        Ok(self.scheduler.join(session, info, now)?)
    }

    /// A worker gives up its leases, without blame.
    pub fn leave(&mut self, session: u64) {
        self.scheduler.leave(session);
    }

    /// Renews the leases of a worker.
    pub fn heartbeat(&mut self, session: u64, attempts: &[u64], now: Duration) -> Result<()> {
        Ok(self.scheduler.heartbeat(session, attempts, now).map(drop)?)
    }

    /// A worker asks for a work unit, and gets its reply from a later [`Simulated::turn`].
    pub fn ask(&mut self, session: u64, now: Duration) {
        self.waiters.add(session, session, now);
    }

    /// Decides what has to be done with results before they are entered.
    pub fn prepare(&self, results: Results) -> Results {
        Results(self.scheduler.prepare(results.0))
    }

    /// Enters results.
    pub fn finish(&mut self, results: Results, now: Duration) -> Result<()> {
        Ok(self.scheduler.finish(results.0, now)?)
    }

    /// Ends a round of the scheduler's thread, and runs the background tasks that it starts. Returns
    /// the replies to workers that have asked for a work unit.
    pub fn turn(&mut self, now: Duration) -> Result<Vec<(u64, Option<Unit>)>> {
        self.scheduler.tick(now);
        let replies = self.waiters.serve(&mut self.scheduler, now, |_| false);
        self.scheduler.commit()?;
        for task in self.scheduler.take_background_tasks() {
            task.run(&self.scheduler.store.reader())(&mut self.scheduler);
        }
        Ok(replies.into_iter().map(|(session, unit)| (session, unit.ok().flatten())).collect())
    }

    /// The time left, as `galley watch` would show it.
    pub fn time_left(&mut self, now: Duration) -> Result<Option<Duration>> {
        let (update, _) = self.scheduler.watch(self.job, u64::MAX, now)?;
        Ok(update.micros_left.map(Duration::from_micros))
    }

    /// The problem's line of the report, once the job has ended.
    pub fn line(&self) -> Option<ReportLine> {
        let record: LineRecord = self.scheduler.store.get(&Keyspace::Line.at(self.job, 0))?;
        Some(record.line)
    }
}
