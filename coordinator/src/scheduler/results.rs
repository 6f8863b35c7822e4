//! Takes results in, whether they come in time, late, twice or not at all.

use std::collections::BTreeSet;
use std::time::Duration;

use super::delivery::{Check, Delivery, SliceResult, invalid_result};
use super::dispatch::{Lease, Work};
use super::search::SliceFailure;
use super::{Denial, Scheduler, Time};

/// More threads than this have many strategies of a proof game under way without taking turns, which
/// would only move slices away from the tables that know them.
const MOST_THREADS_FOR_TURNS: usize = 32;

impl Scheduler {
    pub(crate) fn finish(&mut self, delivery: Delivery, now: Time) -> Result<(), Denial> {
        let Delivery { session, attempt, job, .. } = delivery;
        let worker = self.hear(session, now)?;
        let lease = self.end_lease(attempt);
        let mut touched = BTreeSet::new();
        if let Some(lease) = &lease {
            tracing::debug!(parent: &lease.span, results = delivery.results.len(), "work unit finished");
            match lease.work {
                Work::Probe => {
                    self.conclude_probe(session, delivery);
                    return Ok(());
                }
                Work::Audit(number) => {
                    self.update_health(session, &delivery);
                    self.conclude_audit((lease.job, number), &worker, &delivery.into_progress());
                    return Ok(());
                }
                Work::Search { .. } => {
                    let times = delivery.results.iter().map(|result| result.time);
                    let running = times.fold(Duration::ZERO, Duration::saturating_add);
                    let away = now.saturating_sub(lease.granted);
                    self.workers.entry(session).and_modify(|it| it.throttle.adjust(away, running));
                    touched = self.release(lease);
                }
            }
        }
        let mut delivery = delivery;
        delivery.results.iter_mut().for_each(|result| self.check_shape(job, result));
        if lease.is_some() {
            self.update_health(session, &delivery);
        }
        self.counters.stale_results += delivery.garbled;
        for result in delivery.results {
            let entry = result.entry;
            match self.enter(job, result, (session, &worker), lease.is_some(), now) {
                Some(()) => _ = touched.insert(entry),
                None => self.counters.stale_results += 1,
            }
        }
        self.review(job, touched);
        Ok(())
    }

    /// Ends a lease without a result.
    pub(super) fn revoke(&mut self, attempt: u64, failure: Option<&SliceFailure>) {
        let Some(lease) = self.end_lease(attempt) else { return };
        tracing::debug!(parent: &lease.span, mishap = ?failure, "lease revoked");
        self.counters.lost_leases += 1;
        let touched = self.release(&lease);
        if let (Some(failure), Work::Search { task_slices, .. }) = (failure, lease.work)
            && let Some(job) = self.jobs.get_mut(&lease.job)
            && let Some(worker) = self.workers.get(&lease.session)
        {
            for it in task_slices {
                let Some(search) = job.search_mut(it.entry, it.serial) else { continue };
                search.add_failure(failure.clone(), it.task_slice, &worker.name);
            }
        }
        self.review(lease.job, touched);
    }

    /// Gives the slices of an ended lease back to their searches, and returns the entries of those
    /// searches.
    fn release(&mut self, lease: &Lease) -> BTreeSet<u64> {
        if let Work::Audit(number) = lease.work {
            self.release_audit((lease.job, number));
        }
        let (Work::Search { task_slices, item_budget, is_suspect }, Some(job)) =
            (&lease.work, self.jobs.get_mut(&lease.job))
        else {
            return BTreeSet::new();
        };
        job.units_running = job.units_running.saturating_sub(1);
        job.served -= item_budget.as_secs_f64() / f64::from(job.record.settings.priority);
        for it in task_slices {
            let Some(search) = job.search_mut(it.entry, it.serial) else { continue };
            search.take_back(&it.task_slice, *item_budget, *is_suspect);
        }
        task_slices.iter().map(|it| it.entry).collect()
    }

    /// Checks that a result fits its slice, if it was not replayed on another thread. This plays no
    /// moves.
    fn check_shape(&self, job: u64, result: &mut SliceResult) {
        if let (Check::Needless, Ok(progress)) = (&result.check, &result.outcome)
            && self
                .ledger_for(job, result)
                .is_some_and(|it| !it.is_plausible(&result.task_slice.1, progress))
        {
            result.outcome = Err(invalid_result());
        }
    }

    /// Records one result in its search. Returns `None` if the result is stale, as when its slice
    /// is no longer open.
    fn enter(
        &mut self,
        id: u64,
        result: SliceResult,
        (session, worker): (u64, &str),
        is_leased: bool,
        now: Time,
    ) -> Option<()> {
        self.ledger_for(id, &result)?;
        let (part, rest) = (result.task_slice.0, result.rest().cloned());
        let SliceResult { entry, task_slice, time, outcome, facts, check, cut, .. } = result;
        match (check, &outcome) {
            // Its slice was not open when the checks were made.
            (Check::Due { .. }, Ok(_)) => return None,
            (Check::Passed(Some(audit)), _) => self.add_audit(id, entry, audit, worker, time),
            // A failure without a lease may be a repeated message, which must not count against the
            // slice twice.
            (_, Err(_)) if !is_leased => return None,
            _ => {}
        }

        let job = self.jobs.get_mut(&id)?;
        job.served += time.as_secs_f64() / f64::from(job.record.settings.priority);
        job.note_progress(entry);
        let most_kept = job.most_facts_kept();
        let search = job.searches.get_mut(&entry)?;
        match outcome {
            Ok(progress) => {
                let earlier_failures = search.record(
                    task_slice,
                    progress,
                    (&facts, most_kept),
                    (session, worker),
                    time,
                );
                if let Some(mut rest) = rest {
                    if let Some(cut) = cut {
                        rest = search.divide(part, rest, cut);
                    }
                    if self.threads <= MOST_THREADS_FOR_TURNS {
                        rest = search.take_turns(part, rest);
                    }
                    // With fewer workers than tasks, holding would keep some tasks from their turn.
                    if self.workers.len() >= search.ledgers.len().max(2) {
                        search.hold((part, rest), session, now);
                    }
                }
                job.edit().effort.add(time);
                self.counters.results += 1;
                self.note_run_by_other(earlier_failures, worker);
            }
            Err(failure) => {
                tracing::warn!(parent: &search.span, worker, cause = failure.cause(), "a work unit failed");
                search.add_failure(failure, task_slice, worker);
                search.charge(time);
                job.edit().effort.time = job.record.effort.time.saturating_add(time);
                self.counters.failures += 1;
            }
        }
        Some(())
    }

    /// Brings searches that have changed up to date, and has them start more work if threads would
    /// be idle otherwise.
    fn review(&mut self, id: u64, touched: BTreeSet<u64>) {
        let Some(spare) = self.jobs.get(&id).map(|job| self.spare_threads(job)) else { return };
        let Some(job) = self.jobs.get_mut(&id) else { return };
        for entry in touched {
            if let Some(search) = job.searches.get_mut(&entry) {
                let other_searches = job.queue.len() - usize::from(search.rank.is_some());
                search.occupy(
                    spare.saturating_sub(other_searches),
                    job.units_running,
                    &job.record.settings,
                );
            }
            job.review(entry, &mut self.store);
        }
    }
}
