//! Runs a share of the results again on another worker, and a third time if the two differ.
//!
//! A result counts at once, but its job does not end while its audit is pending.

use std::collections::BTreeSet;
use std::time::Duration;

use galley_engine::{Audit, Progress};

use super::dispatch::{Offer, Work, item};
use super::{Scheduler, Time};
use crate::store::{AuditRecord, Keyspace};

/// A job, and the audit's number in it.
type AuditId = (u64, u64);

/// After this many runs that settle nothing, the result is not believed.
const MOST_RUNS: u32 = 8;

pub(super) struct PendingAudit {
    record: AuditRecord,
    audit: Audit,
    is_running: bool,
    runs: u32,
    /// The workers that have run it without settling anything. Others are asked first.
    tried: BTreeSet<String>,
    /// The time since which no worker that could run this audit has been connected.
    unattended_since: Option<Time>,
}

impl PendingAudit {
    fn new(record: AuditRecord, audit: Audit) -> PendingAudit {
        PendingAudit {
            record,
            audit,
            is_running: false,
            runs: 0,
            tried: BTreeSet::new(),
            unattended_since: None,
        }
    }

    fn parties(&self) -> BTreeSet<String> {
        self.record.dissenter.iter().chain([&self.record.author]).cloned().collect()
    }
}

impl Scheduler {
    pub(super) fn load_audits(&mut self) {
        for (key, bytes) in self.store.all(Keyspace::Audit.key()).collect::<Vec<_>>() {
            match self.store.decode::<AuditRecord>(&bytes) {
                Some(record) if record.engine != galley_engine::VERSION => {
                    self.store.remove(key.clone());
                    self.drop_unsettled(key.job(), &record);
                }
                Some(record) => {
                    let audit = self.store.check(Audit::from_bytes(&record.audit));
                    let pending = audit.map(|audit| PendingAudit::new(record, audit));
                    self.audits.extend(pending.map(|it| ((key.job(), key.number()), it)));
                }
                None => self.store.remove(key),
            }
        }
    }

    pub(super) fn add_audit(
        &mut self,
        job: u64,
        entry: u64,
        audit: Audit,
        author: &str,
        time: Duration,
    ) {
        if !self.workers.values().any(|worker| worker.name != author) {
            self.counters.audits_dropped += 1;
            return;
        }
        let search = self.jobs.get(&job).and_then(|job| job.searches.get(&entry));
        let engine = galley_engine::VERSION.into();
        let record = AuditRecord {
            engine,
            entry,
            audit: audit.to_bytes(),
            author: author.into(),
            time,
            may_rest_on_others: search.is_some_and(|search| search.may_mislead(author)),
            dissenter: None,
            machines: self.machine_of(author).into_iter().collect(),
        };
        let id = (job, self.rng.u64(..));
        self.store.put(Keyspace::Audit.at(id.0, id.1), &record);
        self.audits.insert(id, PendingAudit::new(record, audit));
    }

    pub(super) fn has_free_audit(&self) -> bool {
        self.audits.values().any(|pending| !pending.is_running)
    }

    pub(super) fn offer_audit(&mut self, worker: &str) -> Option<Offer> {
        let mut free = self.audits.iter().filter(|(_, pending)| !pending.is_running);
        let (&(job, number), _) = free.find(|(_, pending)| {
            let parties = pending.parties();
            let has_alternative = || self.has_worker_besides(&(&parties | &pending.tried));
            !(parties.contains(worker) || pending.tried.contains(worker) && has_alternative())
        })?;
        let pending = self.audits.get_mut(&(job, number))?;
        (pending.is_running, pending.runs) = (true, pending.runs + 1);
        pending.tried.insert(worker.into());
        let (audit, entry) = (&pending.audit, pending.record.entry);
        let items =
            audit.slices().iter().map(|slice| item((entry, 0), (audit.task(), 0), slice)).collect();
        // The budget is generous, since the first run may have had a faster machine, and useful
        // positions in its hash table. Facts from other workers can save far more than that.
        let patience = match pending.record.may_rest_on_others {
            true => 3_u32.pow(pending.runs.min(MOST_RUNS) - 1),
            false => pending.runs,
        };
        let budget = (pending.record.time * 20 + Duration::from_secs(5)) * patience;
        Some(Offer { job, work: Work::Audit(number), items, item_budget: budget, budget })
    }

    pub(super) fn release_audit(&mut self, id: AuditId) {
        self.audits.entry(id).and_modify(|pending| pending.is_running = false);
        if self.audits.get(&id).is_some_and(|pending| pending.runs >= MOST_RUNS) {
            let Some(record) = self.forget_audit(id) else { return };
            let cause = format!("no worker could confirm a result of {}", record.author);
            self.withdraw_unconfirmed(id.0, &record, &cause);
        }
    }

    pub(super) fn conclude_audit(&mut self, id: AuditId, worker: &str, results: &[Progress]) {
        let machine = self.machine_of(worker);
        let Some(pending) = self.audits.get_mut(&id) else { return };
        let AuditRecord { author, dissenter, mut machines, may_rest_on_others, .. } =
            pending.record.clone();
        match (pending.audit.is_confirmed_by(results), dissenter) {
            (None, _) => self.release_audit(id),
            (Some(true), None) => {
                self.counters.audits_passed += 1;
                self.forget_audit(id);
            }
            (Some(false), None) => {
                tracing::warn!(
                    author,
                    dissenter = worker,
                    task = pending.audit.task(),
                    "workers disagree"
                );
                self.counters.audits_disputed += 1;
                (pending.record.dissenter, pending.is_running, pending.runs) =
                    (Some(worker.into()), false, 0);
                pending.record.machines.extend(machine);
                self.store.put(Keyspace::Audit.at(id.0, id.1), &pending.record);
            }
            (Some(false), Some(_)) if may_rest_on_others => {
                self.withdraw_without_blame(id.0, &author)
            }
            (Some(is_confirmed), Some(dissenter)) => {
                self.forget_audit(id);
                let culprit = if is_confirmed { dissenter } else { author };
                self.distrust(&culprit, machines.remove(&culprit).unwrap_or_default());
            }
        }
    }

    /// A worker's name and machine, which an audit has to remember even if the worker leaves.
    fn machine_of(&self, name: &str) -> Option<(String, String)> {
        let worker = self.workers.values().find(|worker| worker.name == name)?;
        Some((name.into(), worker.machine.clone()))
    }

    /// Drops the audits of a worker's results, which are all withdrawn, and its objections to others'.
    pub(super) fn remove_from_audits(&mut self, name: &str) {
        for id in self.audits.keys().copied().collect::<Vec<_>>() {
            let Some(pending) = self.audits.get_mut(&id) else { continue };
            if pending.record.author == name {
                self.forget_audit(id);
            } else if pending.record.dissenter.take_if(|dissenter| dissenter == name).is_some() {
                self.store.put(Keyspace::Audit.at(id.0, id.1), &pending.record);
            }
        }
    }

    /// Gives up the audits that no connected worker could run for twice the length of a lease.
    pub(super) fn drop_hopeless_audits(&mut self, now: Time) {
        let mut hopeless = vec![];
        for id in self.audits.keys().copied().collect::<Vec<_>>() {
            // With no workers at all the cluster is down, and everything waits.
            let is_attended =
                self.workers.is_empty() || self.has_worker_besides(&self.audits[&id].parties());
            let Some(pending) = self.audits.get_mut(&id) else { continue };
            pending.unattended_since =
                (!is_attended).then(|| pending.unattended_since.unwrap_or(now));
            if pending.unattended_since.is_some_and(|since| now > since + self.lease * 2) {
                hopeless.push(id);
            }
        }
        hopeless.into_iter().for_each(|id| self.give_up_audit(id));
    }

    /// Gives up the audits of a job that is cancelled or deleted, and so cannot wait for workers.
    pub(super) fn give_up_audits(&mut self, job: u64) {
        let ids: Vec<_> =
            self.audits.range((job, 0)..=(job, u64::MAX)).map(|(&id, _)| id).collect();
        ids.into_iter().for_each(|id| self.give_up_audit(id));
    }

    fn give_up_audit(&mut self, id: AuditId) {
        if let Some(record) = self.forget_audit(id) {
            self.drop_unsettled(id.0, &record);
        }
    }

    /// Counts an audit that was given up. If two workers had disagreed in it, the result is
    /// withdrawn.
    fn drop_unsettled(&mut self, job: u64, record: &AuditRecord) {
        self.counters.audits_dropped += 1;
        if let AuditRecord { author, dissenter: Some(dissenter), .. } = record {
            let cause =
                format!("{author} and {dissenter} disagree, and no third worker settled it");
            self.withdraw_unconfirmed(job, record, &cause);
        }
    }

    fn forget_audit(&mut self, id: AuditId) -> Option<AuditRecord> {
        self.store.remove(Keyspace::Audit.at(id.0, id.1));
        self.audits.remove(&id).map(|pending| pending.record)
    }
}
