//! Keeps track of the workers that have joined, and ends the leases of those that leave or go
//! silent.

use std::collections::BTreeSet;

use galley_proto::v1::HeartbeatResponse;

use super::dispatch::Work;
use super::health::WorkerHealth;
use super::pacing::Throttle;
use super::search::SliceFailure;
use super::{Denial, Scheduler, Time};

/// What a worker says of itself when it joins.
#[derive(Clone, Default)]
pub(crate) struct WorkerInfo {
    pub(crate) name: String,
    pub(crate) machine: String,
    pub(crate) threads: usize,
    pub(crate) reports_crashes: bool,
}

#[derive(Default)]
pub(super) struct Worker {
    pub(super) name: String,
    pub(super) machine: String,
    pub(super) threads: usize,
    reports_crashes: bool,
    pub(super) heard: Time,
    pub(super) units_running: u32,
    pub(super) units_finished: u64,
    pub(super) runs_suspect: bool,
    pub(super) is_being_probed: bool,
    pub(super) health: WorkerHealth,
    pub(super) throttle: Throttle,
}

impl Worker {
    pub(super) fn begin(&mut self, work: &Work) {
        self.units_running += 1;
        self.runs_suspect |= work.is_suspect();
        self.is_being_probed |= matches!(work, Work::Probe);
    }

    pub(super) fn end(&mut self, work: &Work) {
        self.units_running = self.units_running.saturating_sub(1);
        self.runs_suspect &= !work.is_suspect();
        self.is_being_probed &= !matches!(work, Work::Probe);
    }
}

impl Scheduler {
    /// Admits a worker that has passed its self-test, and tells it how often to send heartbeats.
    pub(crate) fn join(
        &mut self,
        session: u64,
        info: WorkerInfo,
        now: Time,
    ) -> Result<Time, Denial> {
        let WorkerInfo { name, machine, threads, reports_crashes } = info;
        self.check_not_shut_out(&name, &machine)?;
        tracing::info!(worker = name, threads, "worker joined");
        let worker = self.workers.entry(session).or_default();
        self.threads = self.threads + threads - worker.threads;
        *worker = Worker {
            name,
            machine,
            threads,
            reports_crashes,
            heard: now,
            ..std::mem::take(worker)
        };
        Ok(self.lease / 5)
    }

    /// Notes a sign of life, and returns the worker's name.
    pub(super) fn hear(&mut self, session: u64, now: Time) -> Result<String, Denial> {
        let worker = self.workers.get_mut(&session).ok_or(Denial::NotJoined)?;
        worker.heard = now;
        Ok(worker.name.clone())
    }

    /// Renews leases, and tells which of the attempts should pause and report.
    pub(crate) fn heartbeat(
        &mut self,
        session: u64,
        attempts: &[u64],
        now: Time,
    ) -> Result<HeartbeatResponse, Denial> {
        self.hear(session, now)?;
        for attempt in attempts {
            self.leases.entry(*attempt).and_modify(|lease| lease.expires = now + self.lease);
        }
        // An unknown attempt has expired or is from before a restart. Its result is welcome, but
        // has to come before others take its slice.
        let is_recalled =
            |attempt: &u64| self.leases.get(attempt).is_none_or(|it| self.is_recalled(it));
        let recalled: Vec<_> = attempts.iter().copied().filter(is_recalled).collect();
        let is_unwanted =
            |attempt: &u64| self.leases.get(attempt).is_some_and(|it| !self.matters(it));
        Ok(HeartbeatResponse {
            unwanted: recalled.iter().copied().filter(is_unwanted).collect(),
            recalled,
        })
    }

    pub(crate) fn leave(&mut self, session: u64) {
        self.dismiss(session, None);
    }

    pub(super) fn dismiss(&mut self, session: u64, failure: Option<&SliceFailure>) {
        let held = self.leases.iter().filter(|(_, lease)| lease.session == session);
        for attempt in held.map(|(&attempt, _)| attempt).collect::<Vec<_>>() {
            self.revoke(attempt, failure);
        }
        if let Some(worker) = self.workers.remove(&session) {
            self.threads -= worker.threads;
            match failure {
                Some(_) => tracing::warn!(worker = worker.name, "worker went silent"),
                None => tracing::info!(worker = worker.name, "worker left"),
            }
        }
    }

    pub(super) fn expire(&mut self, now: Time) {
        let silent = self.workers.iter().filter(|(_, worker)| now > worker.heard + self.lease);
        for (session, reports_crashes) in
            silent.map(|(&id, it)| (id, it.reports_crashes)).collect::<Vec<_>>()
        {
            self.dismiss(
                session,
                Some(&if reports_crashes {
                    SliceFailure::Lost
                } else {
                    SliceFailure::worker_died()
                }),
            );
        }
        // If a living worker does not renew a lease, the work unit never reached it. A dying worker
        // renews nothing either, so this case applies only once the worker has been heard after the
        // lease expired.
        let is_disowned =
            |session, expires| self.workers.get(session).is_none_or(|it| it.heard > expires);
        // A worker that reports crashes kills a hung search by itself. If it misses the deadline,
        // something else has held it up, and the slice is not at fault.
        let hang = |session| {
            let is_watched = self.workers.get(session).is_some_and(|it| it.reports_crashes);
            (!is_watched).then(|| SliceFailure::Failed("it hung".into()))
        };
        let overdue =
            self.leases.iter().filter_map(|(&attempt, lease)| match now > lease.deadline {
                true => Some((attempt, hang(&lease.session))),
                false => is_disowned(&lease.session, lease.expires).then_some((attempt, None)),
            });
        for (attempt, failure) in overdue.collect::<Vec<_>>() {
            self.revoke(attempt, failure.as_ref());
        }
    }

    /// Whether a worker is there whose name is not among these.
    pub(super) fn has_worker_besides(&self, names: &BTreeSet<String>) -> bool {
        self.workers.values().any(|worker| !names.contains(&worker.name))
    }
}
