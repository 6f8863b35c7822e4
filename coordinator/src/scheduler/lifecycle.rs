//! A job's way from upload to deletion.

use galley_archive::Effort;

use super::job::Job;
use super::{Denial, Scheduler, Time};
use crate::store::{JobRecord, JobSettings, Key, Keyspace, Pair, Phase, ScheduleRecord};

/// The most keys that are deleted in one step, so that workers are not kept waiting.
const DELETED_AT_ONCE: usize = 2000;

fn request_key(settings: &JobSettings) -> Option<Key> {
    let id = &settings.request_id;
    (!id.is_empty()).then(|| Keyspace::Request.named(blake3::hash(id.as_bytes()).as_bytes()))
}

impl Scheduler {
    /// Counts from 1, and never gives a number twice.
    pub(super) fn next_number(&mut self, counter: &str) -> u64 {
        let counter = Keyspace::Counter.named(counter.as_bytes());
        let number = self.store.get(&counter).unwrap_or(0) + 1;
        self.store.put(counter, &number);
        number
    }

    pub(crate) fn create_job(&mut self, settings: JobSettings, now: Time) -> Result<u64, Denial> {
        self.check_not_restoring()?;
        let id = self.next_number("jobs");
        let record = JobRecord {
            id,
            settings,
            phase: Phase::Uploading,
            is_cancelled: false,
            submitted: now,
            entries: 0,
            unadmitted: 0,
            verdicts: Default::default(),
            known: 0,
            cross_checks: Default::default(),
            notes: Default::default(),
            findings: 0,
            reused: 0,
            effort: Effort::default(),
            shares_no_facts: false,
        };
        self.jobs.insert(id, Job::new(record, 0.0));
        Ok(id)
    }

    fn uploading(&mut self, id: u64) -> Result<&mut Job, Denial> {
        let job = self.jobs.get_mut(&id).filter(|job| job.record.phase == Phase::Uploading);
        job.ok_or(Denial::NoSuchJob(id))
    }

    /// Notes how many entries have been read so far, and stores these blocks of them.
    pub(crate) fn add_entries(
        &mut self,
        id: u64,
        count: u64,
        blocks: Vec<Pair>,
    ) -> Result<(), Denial> {
        let record = self.uploading(id)?.edit();
        (record.entries, record.unadmitted) = (count, count);
        blocks.into_iter().for_each(|(key, block)| self.store.put_bytes(key, block));
        Ok(())
    }

    /// Starts a job whose upload is complete. If the client has sent the same request before, this
    /// job is deleted and the first one is returned.
    pub(crate) fn start_job(&mut self, id: u64) -> Result<JobRecord, Denial> {
        let request = request_key(&self.uploading(id)?.record.settings);
        if let Some(first) = request.as_ref().and_then(|key| self.store.get(key)) {
            self.delete_job(id)?;
            return self.job(first);
        }
        request.into_iter().for_each(|key| self.store.put(key, &id));
        let served = self.least_served();
        let job = self.uploading(id)?;
        (job.edit().phase, job.served) = (Phase::Running, served);
        tracing::info!(parent: &job.span, entries = job.record.entries, "job started");
        self.job(id)
    }

    /// The lowest `served` of the running jobs. A new job starts at that value, so that it neither
    /// waits for the others nor holds them up.
    fn least_served(&self) -> f64 {
        let running = self.jobs.values().filter(|job| job.record.phase == Phase::Running);
        running.map(|job| job.served).min_by(f64::total_cmp).unwrap_or(0.0)
    }

    pub(crate) fn job(&self, id: u64) -> Result<JobRecord, Denial> {
        self.check_not_restoring()?;
        let record = self.jobs.get(&id).map(|job| job.record.clone());
        let record = record.or_else(|| self.store.get(&Keyspace::Job.of(id)));
        record.filter(|record| record.phase != Phase::Deleting).ok_or(Denial::NoSuchJob(id))
    }

    pub(crate) fn all_jobs(&self) -> Vec<JobRecord> {
        let mut ids: Vec<_> =
            self.store.all(Keyspace::Job.key()).map(|(key, _)| key.job()).collect();
        ids.extend(self.jobs.keys());
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| self.job(id).ok()).collect()
    }

    /// Brings a job that has ended back into memory.
    pub(super) fn revive(&mut self, id: u64) -> Result<&mut Job, Denial> {
        let (record, served) = (self.job(id)?, self.least_served());
        Ok(self.jobs.entry(id).or_insert_with(|| Job::new(record, served)))
    }

    pub(crate) fn cancel_job(&mut self, id: u64) -> Result<JobRecord, Denial> {
        self.give_up_audits(id);
        if let Some(job) = self.jobs.get_mut(&id).filter(|job| job.record.phase != Phase::Deleting)
        {
            job.edit().is_cancelled = true;
            for number in job.searches.keys().copied().collect::<Vec<_>>() {
                job.review(number, &mut self.store);
            }
        }
        self.job(id)
    }

    /// Deletes a job. Clients stop seeing it at once, and its keys are removed over the next ticks.
    /// Its unfinished searches are published, so that a later job can carry on from them.
    pub(crate) fn delete_job(&mut self, id: u64) -> Result<JobRecord, Denial> {
        let is_baseline = |it: &ScheduleRecord| it.baseline.is_some_and(|(_, job)| job == id);
        if let Some(schedule) = self.schedules().into_iter().find(is_baseline) {
            return Err(Denial::IsBaseline(id, schedule.name));
        }
        self.give_up_audits(id);
        let mut record = self.revive(id)?.record.clone();
        self.jobs.remove(&id).into_iter().for_each(|mut job| job.save(&mut self.store));
        let request = request_key(&record.settings).filter(|key| self.store.get(key) == Some(id));
        request.into_iter().for_each(|key| self.store.remove(key));
        record.phase = Phase::Deleting;
        self.jobs.insert(id, Job::new(record.clone(), 0.0));
        Ok(record)
    }

    /// Moves a job on, and tells whether there may be more to do at once.
    pub(super) fn advance(&mut self, id: u64, now: Time) -> bool {
        let Some(job) = self.jobs.get_mut(&id) else { return false };
        match job.record.phase {
            Phase::Uploading => false,
            _ if self.is_withdrawing => false,
            Phase::Deleting => self.clear_away(id, now),
            Phase::Running | Phase::Ended => {
                let admitted = job.admit(1000 + 32 * self.threads, &mut self.store);
                self.background_tasks.extend(job.background_tasks(now));
                let is_audited = self.audits.range((id, 0)..=(id, u64::MAX)).next().is_some();
                if job.record.judged() >= job.record.entries && !is_audited {
                    job.edit().phase = Phase::Ended;
                    job.save(&mut self.store);
                    tracing::info!(parent: &job.span, units = job.record.effort.units, "job ended");
                    self.jobs.remove(&id);
                    self.counters.jobs_ended += 1;
                }
                admitted
            }
        }
    }

    /// Removes one page of a deleted job's keys.
    fn clear_away(&mut self, id: u64, now: Time) -> bool {
        let keyspaces =
            [Keyspace::Todo, Keyspace::Audit, Keyspace::Entry, Keyspace::Line, Keyspace::Finding];
        let page_of = |keyspace: Keyspace| {
            (keyspace, self.store.scan(&keyspace.of(id), &keyspace.of(id), DELETED_AT_ONCE))
        };
        match keyspaces.into_iter().map(page_of).find(|(_, page)| !page.is_empty()) {
            Some((Keyspace::Todo, page)) => {
                for (key, _) in page {
                    let (records, updates) = self.store.progress(id, key.number());
                    let publications = records.into_iter().filter_map(|it| it.for_later_jobs(now));
                    publications.for_each(|it| self.store.publish(it));
                    self.store.remove_progress(id, key.number());
                    // The updates of one search may be far larger than a page, so this step ends
                    // here.
                    if updates > 0 {
                        break;
                    }
                }
            }
            Some((_, page)) => page.into_iter().for_each(|(key, _)| self.store.remove(key)),
            None => {
                self.store.remove(Keyspace::Job.of(id));
                self.jobs.remove(&id);
            }
        }
        true
    }

    /// Lets the searches that had begun before a restart go on at once. A worker in the coordinator's
    /// own process has ended with it, so there are no work units to wait for.
    pub(crate) fn expect_no_late_results(&mut self) {
        self.jobs.values_mut().for_each(|job| job.held_until = Time::ZERO);
    }

    /// Prepares the store of local runs for the next run. It deletes every job before it returns,
    /// and readmits the local worker if an earlier run shut it out.
    pub(crate) fn clear_for_local_run(&mut self, now: Time) {
        self.readmit_all();
        for record in self.all_jobs() {
            drop(self.delete_job(record.id));
        }
        while let Some(&id) = self.jobs.keys().next()
            && self.store.commit_if_large()
        {
            self.clear_away(id, now);
        }
    }
}
