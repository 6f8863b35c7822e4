//! What clients and operators get to see.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use galley_engine::{Ledger, processor_time};
use galley_proto::{micros, v1};

use super::background::{BackgroundTask, confined};
use super::estimate::Reading;
use super::job::Job;
use super::search::Search;
use super::{Denial, Scheduler, Time};
use crate::store::{
    JobRecord, Keyspace, Origin, Phase, RunPhase, RunRecord, ScheduleRecord, Store,
};

/// Before a search has run this long, estimates of its progress mean little.
const WORTH_SHOWING: Duration = Duration::from_millis(500);
const MOST_SHOWN: usize = 3;
/// A page of findings has at most so many, and fewer if they are large.
const PAGE: usize = 500;
/// An estimate of a search's progress is renewed after this long. The next two constants add to
/// that for the size of the search and the cost of the last estimate, so that estimates take a
/// small part of the coordinator's time.
const ESTIMATE_LIFE: Duration = Duration::from_millis(150);
const ESTIMATE_LIFE_PER_ITEM: Duration = Duration::from_micros(500);
const ESTIMATE_LIFE_PER_COST: u32 = 50;
const ESTIMATE_LIMIT: Duration = Duration::from_millis(400);

impl From<JobRecord> for v1::Job {
    fn from(record: JobRecord) -> v1::Job {
        let state = match record.phase {
            Phase::Uploading => v1::JobState::Uploading,
            Phase::Running => v1::JobState::Running,
            Phase::Ended if record.is_cancelled => v1::JobState::Cancelled,
            Phase::Ended => v1::JobState::Finished,
            Phase::Deleting => v1::JobState::Deleted,
        };
        v1::Job {
            id: record.id,
            name: record.settings.name,
            state: state.into(),
            priority: record.settings.priority,
            entries: record.entries,
            verdicts: by_name(&record.verdicts),
            reused: record.reused,
            units: record.effort.units,
            search_micros: micros(record.effort.time),
            submitted_unix_seconds: record.submitted.as_secs(),
            known: record.known,
            cross_check: record.settings.cross_check,
            cross_checks: by_name(&record.cross_checks),
        }
    }
}

impl From<RunRecord> for v1::Run {
    fn from(run: RunRecord) -> v1::Run {
        let json = |change| serde_json::to_string(change).expect("a change is plain data");
        v1::Run {
            summary: run.summary(),
            number: run.number,
            started_unix_seconds: run.started.as_secs(),
            has_ended: run.phase != RunPhase::Searching,
            job: run.job.unwrap_or(0),
            failure: run.failure.unwrap_or_default(),
            verdicts: by_name(&run.verdicts),
            compared_with: run.compared_with.unwrap_or(0),
            changed: run.changed,
            worse: run.worse,
            changes: run.changes.iter().map(json).collect(),
            webhook: run.webhook.unwrap_or_default(),
        }
    }
}

fn by_name(counts: &BTreeMap<impl ToString, u64>) -> BTreeMap<String, u64> {
    counts.iter().map(|(name, count)| (name.to_string(), *count)).collect()
}

/// The state of the whole coordinator, for metrics.
pub(crate) struct Gauges {
    pub(crate) jobs: usize,
    pub(crate) problems: u64,
    pub(crate) backlog: u64,
    pub(crate) ready_searches: usize,
    pub(crate) open_slices: usize,
    pub(crate) leases: usize,
    pub(crate) workers: usize,
    pub(crate) threads: usize,
    pub(crate) distrusted: usize,
    pub(crate) shut_out: usize,
    pub(crate) audits: usize,
}

impl Scheduler {
    /// Returns a job's state, and its findings from `findings_seen` on. The flag says that this is
    /// the last response: the job has ended, and no findings are left.
    pub(crate) fn watch(
        &mut self,
        id: u64,
        findings_seen: u64,
        now: Time,
    ) -> Result<(v1::WatchResponse, bool), Denial> {
        let record = self.job(id)?;
        let page = self.store.scan(
            &Keyspace::Finding.of(id),
            &Keyspace::Finding.at(id, findings_seen),
            PAGE,
        );
        let is_last = record.phase == Phase::Ended
            && findings_seen.saturating_add(page.len() as u64) >= record.findings;
        let mut response = v1::WatchResponse {
            job: Some(record.into()),
            findings: page
                .into_iter()
                .map(|(_, line)| String::from_utf8_lossy(&line).into())
                .collect(),
            worker_threads: self.threads as u32,
            ..Default::default()
        };
        if let Some(job) = self.jobs.get_mut(&id) {
            let (longest, work_left) = outlook(job);
            let searches = longest.iter().map(|entry| show(&job.searches[entry])).collect();
            self.background_tasks
                .extend(longest.into_iter().filter_map(|entry| estimate(job, entry, now)));
            response.searches = searches;
            response.micros_left =
                work_left.and_then(|left| micros(left).checked_div(self.threads as u64));
        }
        Ok((response, is_last))
    }

    /// A job whose report can be read.
    pub(crate) fn ended_job(&self, id: u64) -> Result<JobRecord, Denial> {
        Some(self.job(id)?).filter(|job| job.phase == Phase::Ended).ok_or(Denial::StillRunning(id))
    }

    pub(crate) fn show_schedule(&self, schedule: &ScheduleRecord) -> v1::Schedule {
        let last_run = self.store.run(schedule, schedule.runs);
        let host = |url: &String| Some(url.parse::<ureq::http::Uri>().ok()?.host()?.to_owned());
        v1::Schedule {
            name: schedule.name.clone(),
            cron: schedule.cron.clone(),
            time_zone: schedule.time_zone.clone(),
            folder: match &schedule.origin {
                Origin::Folder(folder) => folder.display().to_string(),
                Origin::Upload(_) => String::new(),
            },
            webhook_host: schedule.webhook.as_ref().and_then(host).unwrap_or_default(),
            next_unix_seconds: schedule.due.map(|due| due.as_secs()),
            last_run: last_run.map(|run| RunRecord { changes: vec![], ..run }.into()),
            cross_check: schedule.settings.cross_check,
        }
    }

    pub(crate) fn list_schedules(&self) -> Vec<v1::Schedule> {
        self.schedules().iter().map(|schedule| self.show_schedule(schedule)).collect()
    }

    pub(crate) fn list_workers(&self, now: Time) -> Vec<v1::Worker> {
        let present = self.workers.values().map(|worker| v1::Worker {
            name: worker.name.clone(),
            threads: worker.threads as u32,
            units_running: worker.units_running,
            units_finished: worker.units_finished,
            silent_micros: micros(now.saturating_sub(worker.heard)),
            ..Default::default()
        });
        let shut_out = self.shut_out.iter().map(|(name, record)| v1::Worker {
            name: name.clone(),
            distrusted: record.is_distrusted,
            shut_out: record.reason.clone(),
            ..Default::default()
        });
        let mut workers: Vec<_> = present.chain(shut_out).collect();
        workers.sort_by(|one, other| one.name.cmp(&other.name));
        workers
    }

    /// The entries of running jobs that have no final verdict.
    pub(crate) fn pending_entries(&self) -> u64 {
        self.running_jobs().map(|job| job.record.entries - job.record.judged()).sum()
    }

    pub(crate) fn gauges(&self) -> Gauges {
        let running = || self.running_jobs();
        let problems = self.pending_entries();
        // The backlog cannot count slices, since a search is divided only for the threads that
        // exist. It counts minutes instead: a search that has run for long is likely to need as
        // long again.
        let searches = || running().flat_map(|job| job.searches.values());
        let minutes: u64 = searches().map(|search| search.effort.time.as_secs() / 60).sum();
        Gauges {
            jobs: running().count(),
            problems,
            backlog: problems + minutes,
            ready_searches: running().map(|job| job.queue.len()).sum(),
            open_slices: searches().flat_map(|it| &it.ledgers).map(Ledger::open_count).sum(),
            leases: self.leases.len(),
            workers: self.workers.len(),
            threads: self.threads,
            distrusted: self.shut_out.values().filter(|it| it.is_distrusted).count(),
            shut_out: self.shut_out.len(),
            audits: self.audits.len(),
        }
    }
}

/// Returns a background task that estimates a search's progress again, if that is due.
fn estimate(job: &mut Job, entry: u64, now: Time) -> Option<BackgroundTask> {
    let search = job.searches.get_mut(&entry).filter(|search| now >= search.next_estimate)?;
    let (id, serial, ledgers) = (job.record.id, search.serial, search.ledgers.clone());
    let (life, spent) =
        (ESTIMATE_LIFE + ESTIMATE_LIFE_PER_ITEM * search.size() as u32, search.effort.time);
    search.next_estimate = Time::MAX;
    let work = move |_: &Store| {
        let started = processor_time();
        let reading = confined(ESTIMATE_LIMIT, || Reading::of(&ledgers, spent));
        (reading, processor_time().saturating_sub(started))
    };
    Some(BackgroundTask::new(work, move |it, (reading, cost)| {
        if let Some(search) = it.jobs.get_mut(&id).and_then(|job| job.search_mut(entry, serial)) {
            reading.into_iter().for_each(|reading| search.estimate.update(reading));
            search.next_estimate = now + life + cost * ESTIMATE_LIFE_PER_COST;
        }
    }))
}

/// The entries of the longest searches, and an estimate of the search time that the job still needs.
fn outlook(job: &Job) -> (Vec<u64>, Option<Duration>) {
    let mut begun: Vec<_> = job.searches.iter().filter(|(_, search)| !search.is_fresh()).collect();
    begun.sort_by_key(|(_, search)| Reverse(search.effort.time));
    let long =
        begun.iter().take(MOST_SHOWN).filter(|(_, search)| search.effort.time > WORTH_SHOWING);
    let shown: Vec<_> = long.map(|(entry, _)| **entry).collect();

    let JobRecord { entries, effort, settings, .. } = &job.record;
    let limit = settings.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
    let mut left = 0.0;
    for (index, (_, search)) in begun.iter().enumerate() {
        let spent = search.effort.time.as_secs_f64();
        // A search that has not been measured is taken to be a tenth done.
        let total =
            search.estimate.total(spent).filter(|_| index < shown.len()).unwrap_or(10.0 * spent);
        left += (total.min(limit) - spent).max(0.0);
    }
    let tried = job.record.judged() + begun.len() as u64;
    left +=
        (left + effort.time.as_secs_f64()) * entries.saturating_sub(tried) as f64 / tried as f64;
    (shown, Duration::try_from_secs_f64(left).ok())
}

fn show(search: &Search) -> v1::Search {
    let (ledgers, spent) = (&search.ledgers, search.effort.time.as_secs_f64());
    v1::Search {
        file: search.entry.heading.file.clone(),
        record: search.entry.heading.record,
        stipulation: search.entry.heading.stipulation.clone(),
        share_proved: search.estimate.total(spent).map_or(0.0, |total| spent / total),
        coverage: search.estimate.coverage.clone(),
        solution_count: search.solution_count() as u64,
        solutions: ledgers.iter().flat_map(Ledger::solutions).take(10).map(String::from).collect(),
        units: search.effort.units,
        is_cross_check: search.first.is_some(),
    }
}
