//! Schedules and their runs. A schedule has at most one open run, and that is its latest.

use super::{Denial, Scheduler, Time};
use crate::nightly::Timetable;
use crate::store::{JobRecord, Keyspace, RunPhase, RunRecord, ScheduleRecord};

/// How many of a schedule's latest runs keep their job with its whole report, and how many stay in
/// its history at all.
const JOBS_KEPT: usize = 7;
const RUNS_KEPT: u64 = 100;

fn next_due(schedule: &ScheduleRecord, now: Time) -> Option<Time> {
    Timetable::new(&schedule.cron, &schedule.time_zone).ok()?.next_after(now)
}

impl Scheduler {
    pub(crate) fn schedules(&self) -> Vec<ScheduleRecord> {
        let stored = self.store.all(Keyspace::Schedule.key()).filter(|_| !self.is_restoring);
        stored.filter_map(|(_, bytes)| self.store.decode(&bytes)).collect()
    }

    pub(crate) fn schedule(&self, name: &str) -> Result<ScheduleRecord, Denial> {
        self.check_not_restoring()?;
        let found = self.schedules().into_iter().find(|schedule| schedule.name == name);
        found.ok_or_else(|| Denial::NoSuchSchedule(name.into()))
    }

    /// Reads the schedule again from the store. It fails if the schedule was removed, even if
    /// another of the same name was added since.
    fn present(&self, schedule: &ScheduleRecord) -> Result<ScheduleRecord, Denial> {
        let found = self.store.get(&Keyspace::Schedule.of(schedule.id));
        found.ok_or_else(|| Denial::NoSuchSchedule(schedule.name.clone()))
    }

    fn save_schedule(&mut self, schedule: &ScheduleRecord) {
        self.store.put(Keyspace::Schedule.of(schedule.id), schedule);
    }

    /// Stores a schedule, after filling in its id, its due time and its history.
    pub(crate) fn add_schedule(
        &mut self,
        mut schedule: ScheduleRecord,
        replaces: bool,
        now: Time,
    ) -> Result<ScheduleRecord, Denial> {
        self.check_not_restoring()?;
        schedule.due = next_due(&schedule, now);
        match self.schedule(&schedule.name) {
            Ok(_) if !replaces => return Err(Denial::ScheduleExists(schedule.name)),
            Ok(ScheduleRecord { id, origin, is_requested, is_running, runs, baseline, .. }) => {
                self.discard(&origin);
                schedule =
                    ScheduleRecord { id, is_requested, is_running, runs, baseline, ..schedule };
            }
            Err(_) => schedule.id = self.next_number("schedules"),
        }
        self.save_schedule(&schedule);
        Ok(schedule)
    }

    pub(crate) fn remove_schedule(&mut self, name: &str) -> Result<ScheduleRecord, Denial> {
        let schedule = self.schedule(name)?;
        for run in self.store.history(&schedule) {
            if let Some(job) = run.job.filter(|_| run.phase == RunPhase::Searching) {
                drop(self.cancel_job(job));
            }
            self.store.remove(Keyspace::Run.at(schedule.id, run.number));
        }
        self.discard(&schedule.origin);
        self.store.remove(Keyspace::Schedule.of(schedule.id));
        Ok(schedule)
    }

    /// Asks for a run as soon as possible, and returns the number that the run will have.
    pub(crate) fn request_run(&mut self, name: &str) -> Result<u64, Denial> {
        let schedule = ScheduleRecord { is_requested: true, ..self.schedule(name)? };
        self.save_schedule(&schedule);
        Ok(schedule.runs + 1)
    }

    /// Opens a run for each schedule that is due or was asked for, and returns all runs that are
    /// open.
    ///
    /// If several times were missed, during an outage or a long run, a single run makes up for
    /// them.
    pub(crate) fn open_runs(&mut self, now: Time) -> Vec<(ScheduleRecord, RunRecord)> {
        let mut open = vec![];
        for mut schedule in self.schedules() {
            let mut run =
                schedule.is_running.then(|| self.store.run(&schedule, schedule.runs)).flatten();
            if run.is_none()
                && (schedule.is_requested || schedule.due.is_some_and(|due| due <= now))
            {
                (schedule.runs, schedule.due) = (schedule.runs + 1, next_due(&schedule, now));
                (schedule.is_requested, schedule.is_running) = (false, true);
                let begun = run.insert(RunRecord {
                    number: schedule.runs,
                    started: now,
                    ..RunRecord::default()
                });
                self.store.put(Keyspace::Run.at(schedule.id, begun.number), begun);
                self.save_schedule(&schedule);
                tracing::info!(schedule = schedule.name, run = schedule.runs, "run started");
            }
            open.extend(run.map(|run| (schedule, run)));
        }
        open
    }

    /// Starts a job and records it in its run, in the same commit. So a restart cannot leave one
    /// without the other.
    pub(crate) fn start_job_of_run(
        &mut self,
        schedule: &ScheduleRecord,
        run: RunRecord,
        job: u64,
    ) -> Result<JobRecord, Denial> {
        self.save_run(schedule, &RunRecord { job: Some(job), ..run })?;
        self.start_job(job)
    }

    /// Stores a run. If it has a result, it becomes the baseline with which the next run is
    /// compared.
    pub(crate) fn save_run(
        &mut self,
        schedule: &ScheduleRecord,
        run: &RunRecord,
    ) -> Result<(), Denial> {
        let mut schedule = self.present(schedule)?;
        self.store.put(Keyspace::Run.at(schedule.id, run.number), run);
        if run.phase != RunPhase::Searching && run.failure.is_none() {
            schedule.baseline = run.job.map(|job| (run.number, job));
        }
        schedule.is_running = run.phase != RunPhase::Closed;
        self.save_schedule(&schedule);
        if !schedule.is_running {
            self.forget_old_runs(&schedule);
        }
        Ok(())
    }

    fn forget_old_runs(&mut self, schedule: &ScheduleRecord) {
        for run in self.store.history(schedule).into_iter().skip(JOBS_KEPT) {
            // After many failures in a row, an old job is still the baseline, and stays.
            run.job.into_iter().for_each(|job| drop(self.delete_job(job)));
            if run.number + RUNS_KEPT <= schedule.runs {
                self.store.remove(Keyspace::Run.at(schedule.id, run.number));
            }
        }
    }
}
