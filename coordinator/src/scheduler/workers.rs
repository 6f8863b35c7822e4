//! Who is there, and what becomes of the leases of those who are not.

use std::collections::BTreeSet;

use super::search::Mishap;
use super::{Denial, Scheduler, Time};

pub(super) struct Worker {
    pub(super) name: String,
    pub(super) threads: usize,
    pub(super) heard: Time,
    pub(super) units_finished: u64,
}

impl Scheduler {
    /// Admits a worker that has passed its self-test, and tells it how often to send heartbeats.
    pub(crate) fn join(
        &mut self,
        session: u64,
        name: String,
        threads: usize,
        now: Time,
    ) -> Result<Time, Denial> {
        if self.distrusted.contains(&name) {
            return Err(Denial::Distrusted(name));
        }
        tracing::info!(worker = name, threads, "worker joined");
        let before =
            self.workers.insert(session, Worker { name, threads, heard: now, units_finished: 0 });
        self.threads = self.threads + threads - before.map_or(0, |worker| worker.threads);
        Ok(self.policy.lease / 5)
    }

    /// Notes a sign of life, and returns the worker's name.
    pub(super) fn hear(&mut self, session: u64, now: Time) -> Result<String, Denial> {
        let worker = self.workers.get_mut(&session).ok_or(Denial::NotJoined)?;
        worker.heard = now;
        Ok(worker.name.clone())
    }

    /// Renews leases, and returns those of the attempts that should pause and report.
    pub(crate) fn heartbeat(
        &mut self,
        session: u64,
        attempts: &[u64],
        now: Time,
    ) -> Result<Vec<u64>, Denial> {
        self.hear(session, now)?;
        for attempt in attempts {
            self.leases.entry(*attempt).and_modify(|lease| lease.expires = now + self.policy.lease);
        }
        // An unknown attempt has expired or is from before a restart. Its result is welcome, but
        // has to come before others take its slice.
        let is_recalled =
            |attempt: &u64| self.leases.get(attempt).is_none_or(|it| self.is_recalled(it));
        Ok(attempts.iter().copied().filter(is_recalled).collect())
    }

    pub(crate) fn leave(&mut self, session: u64) {
        self.dismiss(session, None);
    }

    pub(super) fn dismiss(&mut self, session: u64, mishap: Option<&Mishap>) {
        let held = self.leases.iter().filter(|(_, lease)| lease.session == session);
        for attempt in held.map(|(&attempt, _)| attempt).collect::<Vec<_>>() {
            self.revoke(attempt, mishap);
        }
        if let Some(worker) = self.workers.remove(&session) {
            self.threads -= worker.threads;
            match mishap {
                Some(_) => tracing::warn!(worker = worker.name, "worker went silent"),
                None => tracing::info!(worker = worker.name, "worker left"),
            }
        }
    }

    pub(super) fn expire(&mut self, now: Time) {
        let silent =
            self.workers.iter().filter(|(_, worker)| now > worker.heard + self.policy.lease);
        for session in silent.map(|(&session, _)| session).collect::<Vec<_>>() {
            self.dismiss(session, Some(&Mishap::Lost));
        }
        // A lease that a living worker does not renew is one that never reached it. Waiting
        // for the worker to be heard after it expired tells that from a worker that is dying.
        let is_disowned =
            |session, expires| self.workers.get(session).is_none_or(|it| it.heard > expires);
        let overdue =
            self.leases.iter().filter_map(|(&attempt, lease)| match now > lease.deadline {
                true => Some((attempt, Some(Mishap::Failed("it hung".into())))),
                false => is_disowned(&lease.session, lease.expires).then_some((attempt, None)),
            });
        for (attempt, mishap) in overdue.collect::<Vec<_>>() {
            self.revoke(attempt, mishap.as_ref());
        }
    }

    /// Whether a worker is there whose name is not among these.
    pub(super) fn has_worker_besides(&self, names: &BTreeSet<String>) -> bool {
        self.workers.values().any(|worker| !names.contains(&worker.name))
    }
}
