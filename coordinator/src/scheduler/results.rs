//! Takes results in, whether they come in time, late, twice or not at all.

use std::collections::BTreeMap;
use std::time::Duration;

use galley_engine::{Progress, Slice};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{FinishRequest, ItemResult};

use super::dispatch::{Lease, Work, task_digest};
use super::search::Mishap;
use super::{Denial, Scheduler, Time};

/// The entries whose searches have changed, and whether their verdicts may have.
type Touched = BTreeMap<u64, bool>;

impl Scheduler {
    pub(crate) fn finish(&mut self, request: FinishRequest, now: Time) -> Result<(), Denial> {
        let worker = self.hear(request.session, now)?;
        let lease = self.leases.remove(&request.attempt);
        let mut touched = Touched::new();
        if let Some(lease) = &lease {
            self.workers.entry(request.session).and_modify(|it| it.units_finished += 1);
            tracing::debug!(parent: &lease.span, results = request.results.len(), "unit finished");
            if let Work::Audit(number) = lease.work {
                self.conclude_audit((lease.job, number), &worker, request.results);
                return Ok(());
            }
            touched = self.release(lease);
        }
        for result in request.results {
            if self.enter(request.job, result, &worker, lease.is_some(), &mut touched).is_none() {
                self.counters.stale_results += 1;
            }
        }
        self.review(request.job, touched);
        Ok(())
    }

    /// Ends a lease without a result.
    pub(super) fn revoke(&mut self, attempt: u64, mishap: Option<&Mishap>) {
        let Some(lease) = self.leases.remove(&attempt) else { return };
        tracing::debug!(parent: &lease.span, ?mishap, "lease revoked");
        self.counters.lost_leases += 1;
        let touched = self.release(&lease);
        if let (Some(mishap), Work::Search { pieces, .. }) = (mishap, &lease.work)
            && let Some(job) = self.jobs.get_mut(&lease.job)
            && let Some(worker) = self.workers.get(&lease.session)
        {
            for (entry, part, slice) in pieces {
                job.searches
                    .entry(*entry)
                    .and_modify(|it| it.blame_for(mishap, *part, slice, &worker.name));
            }
        }
        self.review(lease.job, touched);
    }

    fn release(&mut self, lease: &Lease) -> Touched {
        let (pieces, item_budget) = match &lease.work {
            Work::Search { pieces, item_budget } => (pieces, *item_budget),
            Work::Audit(number) => {
                self.release_audit((lease.job, *number));
                return Touched::new();
            }
        };
        let Some(job) = self.jobs.get_mut(&lease.job) else { return Touched::new() };
        job.units_running = job.units_running.saturating_sub(1);
        job.served -= item_budget.as_secs_f64() / f64::from(job.record.settings.priority);
        for (entry, part, slice) in pieces {
            job.searches.entry(*entry).and_modify(|it| it.take_back(*part, slice, item_budget));
        }
        pieces.iter().map(|(entry, ..)| (*entry, false)).collect()
    }

    /// `None` if the result is for a slice that is no longer open.
    fn enter(
        &mut self,
        id: u64,
        result: ItemResult,
        worker: &str,
        is_leased: bool,
        touched: &mut Touched,
    ) -> Option<()> {
        let named = result.slice?;
        let (entry, part, slice) =
            (named.entry, named.part as usize, Slice::from_bytes(&named.slice).ok()?);
        let ledger = self.jobs.get(&id)?.searches.get(&entry)?.ledgers.get(part)?;
        if named.task_digest != task_digest(ledger.task()) {
            return None;
        }
        let progress = match result.outcome.filter(|_| ledger.is_open(&slice))? {
            Outcome::Failure(cause) => Err(cause.chars().take(200).collect()),
            Outcome::Progress(bytes) => Progress::from_bytes(&bytes)
                .ok()
                .filter(|progress| ledger.is_plausible(&slice, progress))
                .ok_or_else(|| String::from("its result made no sense")),
        };
        let time = Duration::from_micros(result.micros);
        if let Ok(progress) = &progress {
            self.draw_audit((id, entry, part), &slice, progress, worker, time);
        }

        let job = self.jobs.get_mut(&id)?;
        let search = job.searches.get_mut(&entry)?;
        let has_news = touched.entry(entry).or_default();
        let progress = match progress {
            Ok(progress) => progress,
            Err(cause) => {
                tracing::warn!(parent: &search.span, worker, cause, "a unit failed");
                self.counters.failures += 1;
                // A repeat of this message must not count against the slice again.
                return is_leased
                    .then(|| search.blame_for(&Mishap::Failed(cause), part, &slice, worker));
            }
        };
        let ledger = &mut search.ledgers[part];
        let known = ledger.solutions().len();
        ledger.record(&slice, progress);
        *has_news |= ledger.is_complete() || ledger.solutions().len() > known;
        search.absolve(part, &slice);
        search.workers.insert(worker.into());
        search.effort.add(time);
        job.edit().effort.add(time);
        job.served += time.as_secs_f64() / f64::from(job.record.settings.priority);
        job.note_progress(entry);
        self.counters.results += 1;
        Some(())
    }

    fn review(&mut self, id: u64, touched: Touched) {
        if let Some(job) = self.jobs.get_mut(&id) {
            touched
                .into_iter()
                .for_each(|(entry, has_news)| job.review(entry, has_news, &mut self.store));
        }
    }
}
