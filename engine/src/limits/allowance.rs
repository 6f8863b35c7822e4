//! Limits a job by counted work and not by time, so that a verdict or report that depends on it is
//! the same on every machine.

use std::cell::Cell;

use super::{Limits, Memory, check_points, work_done};

/// An amount of work that one or several jobs may use up.
pub(crate) struct Allowance(Cell<u64>);

impl Allowance {
    /// Work that takes about a second.
    pub(crate) const SECOND: u64 = 10_000_000;

    pub(crate) fn of(work: u64) -> Allowance {
        Allowance(work.into())
    }

    /// Runs `job` with the work that is left and a modest amount of memory. Returns `None` if
    /// either runs out.
    pub(crate) fn spend<T>(&self, job: impl FnOnce() -> T) -> Option<T> {
        let (limits, before) =
            (Limits { work: Some(self.0.get()), ..Limits::default() }, work_done());
        let outcome = limits.enforce(&Memory::modest(), job);
        self.0.set(self.0.get().saturating_sub(work_done() - before));
        outcome.ok()
    }

    /// Like [`Allowance::spend`], but the work does not count towards the caller's own limit. It is
    /// for a job that the caller can do without.
    pub(crate) fn spend_aside<T>(&self, job: impl FnOnce() -> T) -> Option<T> {
        check_points::uncounted(|| self.spend(job))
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
