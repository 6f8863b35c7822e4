//! Tells a faulty worker from a faulty problem, and shuts faulty workers out.
//!
//! A failure proves nothing by itself, since a bad archive makes every worker fail. So a worker
//! whose work unit has failed gets a *probe*: the problems of the self-test, sent as an ordinary
//! work unit. A worker that passes its probes is still at fault if others keep running the slices
//! that it could not.

use super::delivery::Delivery;
use super::search::{FailureHistory, SliceFailure};
use super::{Denial, Scheduler};
use crate::self_test;
use crate::store::{Keyspace, ShutOut};

/// How many slices a worker may fail, for each of its threads, that others then run. The limit
/// grows with the threads because one crash fails the slices of all of them.
const MOST_RUN_BY_OTHERS: u64 = 10;

#[derive(Default)]
pub(super) struct WorkerHealth {
    /// The cause of its last failure, until it has passed a probe.
    pub(super) in_doubt: Option<String>,
    slices_run: u64,
    /// The slices that it failed, and that another worker then ran.
    run_by_others: u64,
}

impl Scheduler {
    pub(super) fn update_health(&mut self, session: u64, delivery: &Delivery) {
        let Some(worker) = self.workers.get_mut(&session) else { return };
        let run = delivery.results.iter().filter(|result| result.outcome.is_ok()).count();
        worker.units_finished += 1;
        worker.health.slices_run += run as u64;
        let failure = delivery.results.iter().find_map(|result| result.outcome.as_ref().err());
        if run == 0 && (failure.is_some() || delivery.garbled > 0) {
            let cause = failure.map_or("its results name no slice", SliceFailure::cause);
            worker.health.in_doubt = Some(cause.into());
        }
    }

    pub(super) fn conclude_probe(&mut self, session: u64, delivery: Delivery) {
        let Some(worker) = self.workers.get_mut(&session) else { return };
        let has_failure =
            delivery.garbled > 0 || delivery.results.iter().any(|it| it.outcome.is_err());
        let results = delivery.into_progress();
        let is_passed = self_test::grade(&results);
        if has_failure || is_passed == Some(false) {
            let (name, cause) =
                (worker.name.clone(), worker.health.in_doubt.take().unwrap_or_default());
            self.shut_out_failing(
                &name,
                format!("it fails even problems with known answers: {cause}"),
            );
        } else if is_passed == Some(true) {
            worker.health.in_doubt = None;
        }
    }

    /// Notes that `successor` has run a slice with which these workers had failed.
    pub(super) fn note_run_by_other(&mut self, history: FailureHistory, successor: &str) {
        for (name, failure) in history {
            let is_failure = matches!(failure, SliceFailure::Failed(_) | SliceFailure::Died(_))
                && name != successor;
            let Some(worker) = self.workers.values_mut().find(|it| is_failure && it.name == name)
            else {
                continue;
            };
            worker.health.run_by_others += 1;
            let WorkerHealth { slices_run, run_by_others, .. } = worker.health;
            if run_by_others > slices_run
                && run_by_others >= MOST_RUN_BY_OTHERS * worker.threads as u64
            {
                let reason = format!(
                    "it failed {run_by_others} slices that others then ran: {}",
                    failure.cause()
                );
                self.shut_out_failing(&name, reason);
            }
        }
    }

    /// Shuts out a worker that keeps failing. The results that it did return stay valid, and its
    /// failures no longer count against any problem.
    fn shut_out_failing(&mut self, name: &str, reason: String) {
        self.shut_out(name, ShutOut { reason, is_distrusted: false, machine: String::new() });
        for job in self.jobs.values_mut() {
            for number in job.searches.keys().copied().collect::<Vec<_>>() {
                job.searches.entry(number).and_modify(|it| it.forget_failures_of(name));
                job.requeue(number);
            }
        }
    }

    pub(super) fn shut_out(&mut self, name: &str, record: ShutOut) {
        tracing::error!(worker = name, reason = record.reason, "a worker is shut out");
        self.store.put(Keyspace::ShutOut.named(name.as_bytes()), &record);
        self.shut_out.insert(name.into(), record);
        let sessions = self.workers.iter().filter(|(_, worker)| worker.name == name);
        for session in sessions.map(|(&session, _)| session).collect::<Vec<_>>() {
            self.leave(session);
        }
    }

    pub(super) fn load_shut_out(&mut self) {
        let records = self.store.all(Keyspace::ShutOut.key()).filter_map(|(key, bytes)| {
            Some((String::from_utf8_lossy(&key.0[1..]).into(), self.store.decode(&bytes)?))
        });
        self.shut_out = records.collect();
    }

    /// Fails if the worker is shut out. A worker's name changes when it is restarted, so its
    /// machine is looked up too.
    pub(super) fn check_not_shut_out(&self, name: &str, machine: &str) -> Result<(), Denial> {
        let is_meant = |(barred, record): &(&String, &ShutOut)| {
            *barred == name || !machine.is_empty() && record.machine == machine
        };
        match self.shut_out.iter().find(is_meant) {
            Some((barred, record)) => Err(Denial::ShutOut(barred.clone(), record.reason.clone())),
            None => Ok(()),
        }
    }

    pub(crate) fn readmit(&mut self, name: &str) -> Result<(), Denial> {
        self.shut_out.remove(name).ok_or_else(|| Denial::NotShutOut(name.into()))?;
        self.store.remove(Keyspace::ShutOut.named(name.as_bytes()));
        Ok(())
    }

    /// A coordinator whose only worker is in its own process could do nothing without that one.
    pub(crate) fn readmit_all(&mut self) {
        for name in self.shut_out.keys().cloned().collect::<Vec<_>>() {
            drop(self.readmit(&name));
        }
    }
}
