//! Carries out the runs of schedules: read the source, search, compare, tell.
//!
//! Each step ends in a commit, and a run that a restart has cut off goes on from its last one.

mod source;
mod timetable;
mod webhook;

use std::collections::HashMap;
use std::time::Duration;

use galley_archive::Baseline;
pub(crate) use source::locate;
pub(crate) use timetable::Timetable;
use tokio::task::JoinHandle;
use tonic::{Code, Status};
pub(crate) use webhook::{WebhookFormat, check_webhook};

use crate::Settings;
use crate::intake::Intake;
use crate::scheduler::Scheduler;
use crate::scheduler_thread::{SchedulerHandle, wall_clock};
use crate::store::{Phase, RunPhase, RunRecord, ScheduleRecord};
use crate::threads::blocking;

const TICK: Duration = Duration::from_millis(250);
const MOST_LISTED: usize = 1000;
const MOST_READINGS: u32 = 3;

/// Starts the runs of all schedules as they fall due. Returns when the scheduler's thread has
/// ended.
pub(crate) async fn keep(scheduler: &SchedulerHandle, settings: &Settings) {
    let mut under_way = HashMap::<u64, JoinHandle<_>>::new();
    loop {
        // Finished runs are dropped before the scheduler is asked. Otherwise a run could be started
        // again from a record that is out of date.
        under_way.retain(|_, task| !task.is_finished());
        let Ok(open) = scheduler.call(|it, _| it.open_runs(wall_clock())).await else { return };
        for (schedule, record) in open {
            let run =
                Run { scheduler: scheduler.clone(), settings: settings.clone(), schedule, record };
            under_way.entry(run.schedule.id).or_insert_with(|| tokio::spawn(run.carry_out()));
        }
        tokio::time::sleep(TICK).await;
    }
}

#[derive(Clone)]
struct Run {
    scheduler: SchedulerHandle,
    settings: Settings,
    schedule: ScheduleRecord,
    record: RunRecord,
}

impl Run {
    /// Fails only if the coordinator stops, or the schedule is removed.
    async fn carry_out(mut self) -> Result<(), Status> {
        if self.record.phase == RunPhase::Searching {
            match self.search_and_compare().await {
                Err(status) if status.code() == Code::Unavailable => return Err(status),
                outcome => self.record.failure = outcome.err().map(|it| it.message().into()),
            }
            self.save(RunPhase::Telling).await?;
            let (schedule, summary) = (&self.schedule.name, self.record.summary());
            tracing::info!(schedule, run = self.record.number, summary, "run ended");
        }
        self.record.webhook = webhook::tell(&self.schedule, &self.record).await;
        self.save(RunPhase::Closed).await
    }

    async fn save(&mut self, phase: RunPhase) -> Result<(), Status> {
        self.record.phase = phase;
        let Run { schedule, record, .. } = self.clone();
        self.scheduler.ask(move |it, _| it.save_run(&schedule, &record)).await
    }

    async fn search_and_compare(&mut self) -> Result<(), Status> {
        let job = match self.record.job {
            Some(job) => job,
            None => self.start_job().await?,
        };
        let ended = loop {
            match self.scheduler.ask(move |it, _| it.job(job)).await? {
                record if record.is_cancelled => {
                    return Err(Status::aborted("its job was cancelled"));
                }
                record if record.phase == Phase::Ended => break record,
                _ => tokio::time::sleep(TICK).await,
            }
        };
        self.record.verdicts = ended.verdicts;
        let Some((earlier_run, earlier_job)) = self.schedule.baseline else { return Ok(()) };
        let scheduler = self.scheduler.clone();
        let read = move |job| {
            let mut report = Baseline::default();
            crate::report::read(&scheduler, job, |line| {
                report.add(line);
                Ok(())
            })
            .map(|()| report)
        };
        let mut comparison = blocking(move || Ok(read(earlier_job)?.compare(&read(job)?))).await?;
        let record = &mut self.record;
        (record.changed, record.worse) =
            (comparison.changes.len() as u64, comparison.worse() as u64);
        comparison.changes.truncate(MOST_LISTED);
        (record.compared_with, record.changes) = (Some(earlier_run), comparison.changes);
        Ok(())
    }

    /// Each attempt to read the archive is counted in the store before it begins. So an archive
    /// that kills the coordinator cannot do so at every start.
    async fn start_job(&mut self) -> Result<u64, Status> {
        if self.record.readings >= MOST_READINGS {
            let cause = format!(
                "the coordinator stopped {MOST_READINGS} times while it was reading the archive"
            );
            return Err(Status::aborted(cause));
        }
        self.record.readings += 1;
        self.save(RunPhase::Searching).await?;
        let run = self.clone();
        Ok(*self.record.job.insert(blocking(move || run.read_source()).await?))
    }

    /// Returns the job, which has started.
    fn read_source(self) -> Result<u64, Status> {
        let Run { scheduler, settings, schedule, record } = self;
        let (mut job, origin) = (schedule.settings.clone(), schedule.origin.clone());
        job.name = format!("{}, run {}", schedule.name, record.number);
        let feed = |intake: &mut Intake| source::read(&origin, intake, &scheduler, &settings);
        let start = move |it: &mut Scheduler, job| it.start_job_of_run(&schedule, record, job);
        Intake::run((&scheduler, &settings), job, feed, start).map(|job| job.id)
    }
}
