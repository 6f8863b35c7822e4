//! Decides what an idle thread does next.
//!
//! Jobs share the threads in proportion to their priorities. Within a job, untried problems go
//! first, in bundles and for a short time each. After that a work unit is one slice, for as
//! long as `pacing.rs` says.

use std::time::Duration;

use galley_engine::Slice;
use galley_proto::micros;
use galley_proto::v1::{Item, SliceRef, Unit};
use tracing::Span;

use super::job::Job;
use super::pacing::sharing;
use super::search::TaskSlice;
use super::workers::Worker;
use super::{Denial, Scheduler, Time};
use crate::self_test;

const LARGEST_BUNDLE: usize = 256;
/// How long an item may run beyond its budget while it looks for a place to pause.
const GRACE: Duration = Duration::from_millis(100);
/// The budget of a probe, whose problems need only a thousandth of it.
const PROBE_BUDGET: Duration = Duration::from_secs(5);

pub(super) struct Lease {
    pub(super) session: u64,
    pub(super) job: u64,
    pub(super) work: Work,
    pub(super) granted: Time,
    /// When the lease ends, unless a heartbeat renews it.
    pub(super) expires: Time,
    /// When the lease ends even if heartbeats keep coming, because the work unit must have hung.
    pub(super) deadline: Time,
    pub(super) span: Span,
}

pub(super) enum Work {
    Search {
        task_slices: Vec<Assigned>,
        item_budget: Duration,
        is_suspect: bool,
    },
    Audit(u64),
    /// Problems with known answers, for a worker that has failed.
    Probe,
}

/// A slice in a work unit.
pub(super) struct Assigned {
    pub(super) entry: u64,
    /// The serial number of the entry's search, which shows whether that search has been replaced.
    pub(super) serial: u64,
    pub(super) task_slice: TaskSlice,
}

impl Work {
    pub(super) fn is_suspect(&self) -> bool {
        matches!(self, Work::Search { is_suspect: true, .. })
    }
}

/// A work unit that has no lease yet.
pub(super) struct Offer {
    pub(super) job: u64,
    pub(super) work: Work,
    pub(super) items: Vec<Item>,
    pub(super) item_budget: Duration,
    pub(super) budget: Duration,
}

/// An item that shares no facts. Its result counts only for a search with this table number.
pub(crate) fn item((entry, part): (u64, usize), (task, table): (&str, u64), slice: &Slice) -> Item {
    let (part, slice, task_digest) = (part as u32, slice.to_bytes(), task_digest(task, table));
    let slice = Some(SliceRef { entry, part, slice, task_digest });
    Item { slice, task: task.into(), sharing: None }
}

pub(super) fn task_digest(task: &str, table: u64) -> Vec<u8> {
    let digest =
        blake3::Hasher::new().update(&table.to_le_bytes()).update(task.as_bytes()).finalize();
    digest.as_bytes()[..16].into()
}

impl Scheduler {
    pub(crate) fn lease(&mut self, session: u64, now: Time) -> Result<Option<Unit>, Denial> {
        let worker = self.workers.get(&session).ok_or(Denial::NotJoined)?;
        let offer = if worker.health.in_doubt.is_some() {
            let (items, budget) = (self_test::items(), PROBE_BUDGET);
            let probe = Offer { job: 0, work: Work::Probe, items, item_budget: budget, budget };
            Some(probe).filter(|_| !worker.is_being_probed)
        } else if self.has_work() {
            let name = worker.name.clone();
            self.offer_audit(&name).or_else(|| self.offer_search(session, now))
        } else {
            None
        };
        Ok(offer.and_then(|offer| self.grant(offer, session, now)))
    }

    /// Whether any worker could be given a work unit.
    fn has_work(&self) -> bool {
        self.jobs.values().any(|job| !job.queue.is_empty()) || self.has_free_audit()
    }

    fn grant(&mut self, offer: Offer, session: u64, now: Time) -> Option<Unit> {
        let Offer { job, work, items, item_budget, budget } = offer;
        let (attempt, is_suspect) = (self.rng.u64(..), work.is_suspect());
        let worker = self.workers.get_mut(&session)?;
        worker.begin(&work);
        let parent = self.jobs.get(&job).and_then(|job| match &work {
            Work::Search { task_slices, .. } if task_slices.len() == 1 => {
                job.searches.get(&task_slices[0].entry).map(|it| &it.span)
            }
            _ => Some(&job.span),
        });
        let parent = parent.and_then(Span::id);
        let span = tracing::debug_span!(parent: parent, "unit", attempt, worker = worker.name, items = items.len());
        let traceparent = galley_plumbing::traceparent(&span).unwrap_or_default();
        // The worker's deadline comes before the lease's, since only the worker can tell which item
        // hung.
        let patience = (budget + item_budget) * 2 + self.lease * 2;
        let (expires, deadline) = (now + self.lease, now + patience + self.lease);
        self.leases
            .insert(attempt, Lease { session, job, work, granted: now, expires, deadline, span });
        Some(Unit {
            attempt,
            job,
            items,
            item_budget_micros: micros(item_budget),
            budget_micros: micros(budget),
            deadline_micros: micros(patience),
            traceparent,
            item_limit_micros: Some(micros(item_budget + GRACE)),
            is_suspect,
        })
    }

    pub(super) fn end_lease(&mut self, attempt: u64) -> Option<Lease> {
        let lease = self.leases.remove(&attempt)?;
        self.workers.entry(lease.session).and_modify(|worker| worker.end(&lease.work));
        Some(lease)
    }

    fn offer_search(&mut self, session: u64, now: Time) -> Option<Offer> {
        let mut order: Vec<_> =
            self.running_jobs().map(|job| (job.served, job.record.id)).collect();
        order.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (place, &(served, id)) in order.iter().enumerate() {
            if let Some(offer) = self.offer_from(id, session, now) {
                // A job that had nothing to hand out is moved up to this job's level of service.
                // Otherwise it would save up its turns, and later take all the threads.
                for (_, skipped) in &order[..place] {
                    self.jobs.entry(*skipped).and_modify(|job| job.served = served);
                }
                return Some(offer);
            }
        }
        None
    }

    fn offer_from(&mut self, id: u64, session: u64, now: Time) -> Option<Offer> {
        let (job, worker) = (self.jobs.get(&id)?, self.workers.get(&session)?);
        job.queue.first().filter(|(rank, _)| *rank == 0 || now >= job.held_until)?;
        let (task_slices, bundle_budget) = self.choose(job, (session, worker), now);
        let first = &job.searches[&task_slices.first()?.entry];
        let item_budget = bundle_budget.unwrap_or_else(|| self.budget(job, first));
        let budget = bundle_budget.map_or(item_budget, |_| self.longest_budget(job));
        let fact_counts = match bundle_budget {
            Some(_) => (0, 0),
            None => self.fact_counts((job, first), worker, item_budget),
        };
        let is_suspect = first.is_suspect(&task_slices[0].task_slice);

        let (job, mut items) = (self.jobs.get_mut(&id)?, vec![]);
        for Assigned { entry, task_slice, .. } in &task_slices {
            let (search, (part, slice)) = (job.searches.get_mut(entry)?, task_slice);
            search.hand_out(task_slice, item_budget, session);
            let sharing = sharing(search, (*part, session), fact_counts);
            let task = (search.ledgers[*part].task(), search.facts.table);
            items.push(Item { sharing, ..item((*entry, *part), task, slice) });
            job.requeue(*entry);
        }
        job.units_running += 1;
        job.served += item_budget.as_secs_f64() / f64::from(job.record.settings.priority);
        let work = Work::Search { task_slices, item_budget, is_suspect };
        Some(Offer { job: id, work, items, item_budget, budget })
    }

    /// Chooses the slices of a work unit: a bundle of untried slices, with the budget for each, or
    /// else a single slice. A slice that has failed before runs alone, and on a worker that has not
    /// tried it, if there is one.
    fn choose(
        &self,
        job: &Job,
        (session, worker): (u64, &Worker),
        now: Time,
    ) -> (Vec<Assigned>, Option<Duration>) {
        let settings = &job.record.settings;
        let size = job.fresh.div_ceil(self.threads.max(1)).clamp(1, LARGEST_BUNDLE);
        let mut budget =
            (settings.unit_budget / 20).max(settings.unit_budget.min(Duration::from_millis(5)));
        let mut bundle = vec![];
        for &(rank, entry) in &job.queue {
            if bundle.len() >= size || rank > 0 && !bundle.is_empty() {
                break;
            }
            let search = &job.searches[&entry];
            let mut time_left = search.time_left(settings);
            for task_slice in search.free_for(session, now, settings) {
                let history = search.failure_history(&task_slice);
                let has_tried =
                    |name: &str| history.is_some_and(|it| it.iter().any(|it| it.0 == name));
                // A worker runs one suspect at a time. If it died with two, nobody could tell which
                // had killed it.
                if worker.runs_suspect && search.is_suspect(&task_slice)
                    || has_tried(&worker.name)
                        && self.workers.values().any(|it| !has_tried(&it.name))
                {
                    continue;
                }
                let assigned = Assigned { entry, serial: search.serial, task_slice };
                if history.is_none() && rank == 0 {
                    budget = if bundle.is_empty() { budget.min(time_left) } else { budget };
                    let Some(rest) = time_left.checked_sub(budget) else { break };
                    time_left = rest;
                    bundle.push(assigned);
                } else if bundle.is_empty() {
                    return (vec![assigned], None);
                }
            }
        }
        (bundle, Some(budget))
    }

    /// Whether a work unit should pause now. That is so if its result is no longer needed, or if
    /// other threads are idle and could share the rest of its work.
    pub(super) fn is_recalled(&self, lease: &Lease) -> bool {
        let is_search = matches!(lease.work, Work::Search { .. });
        !self.matters(lease) || is_search && self.threads > self.leases.len() && !self.has_work()
    }

    pub(super) fn matters(&self, lease: &Lease) -> bool {
        match &lease.work {
            Work::Probe => true,
            Work::Audit(number) => self.audits.contains_key(&(lease.job, *number)),
            Work::Search { task_slices, .. } => {
                task_slices.iter().any(|Assigned { entry, serial, task_slice }| {
                    let search = self.jobs.get(&lease.job).and_then(|job| job.searches.get(entry));
                    search.is_some_and(|search| {
                        search.serial == *serial && search.is_open(task_slice)
                    })
                })
            }
        }
    }
}
