//! Bounds on work whose result is part of a verdict or a report.

use std::cell::Cell;

use super::{Limits, Memory, watch, work_done};

/// A store of work for one or several jobs. It runs out at the same place on every machine.
pub(crate) struct Allowance(Cell<u64>);

impl Allowance {
    /// Work that takes about a second.
    pub(crate) const SECOND: u64 = 10_000_000;

    pub(crate) fn of(work: u64) -> Allowance {
        Allowance(work.into())
    }

    /// Runs `job` within what is left, and within a modest amount of memory.
    pub(crate) fn spend<T>(&self, job: impl FnOnce() -> T) -> Option<T> {
        let (limits, before) =
            (Limits { work: Some(self.0.get()), ..Limits::default() }, work_done());
        let outcome = limits.enforce(&Memory::modest(), job);
        self.0.set(self.0.get().saturating_sub(work_done() - before));
        outcome.ok()
    }

    /// The same for a job that its caller can do without, and so does not have to pay for.
    pub(crate) fn spend_aside<T>(&self, job: impl FnOnce() -> T) -> Option<T> {
        watch::uncounted(|| self.spend(job))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::work;

    #[test]
    fn jobs_share_an_allowance_and_one_aside_costs_its_caller_nothing() {
        let extras = Allowance::of(1000);
        let outcome = Allowance::of(100).spend(|| {
            let outcomes = [600, 600, 1].map(|amount| extras.spend_aside(|| work(amount)));
            work(100);
            outcomes
        });
        assert_eq!(outcome, Some([Some(()), None, None]));
        assert_eq!(Allowance::of(100).spend(|| Allowance::of(1000).spend(|| work(600))), None);
    }
}
