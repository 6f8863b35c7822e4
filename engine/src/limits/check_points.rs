//! The limits that bind the current thread, and the check points that enforce them.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Deadline, Memory, Shortage, held};

/// How much work is done between two readings of the clock and the signal.
const WORK_PER_LOOK: u64 = 2048;

/// Says when a job has to stop. The limits of an enclosing job stay in force as well.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits<'a> {
    pub(crate) deadline: Option<Deadline>,
    /// A deadline by the wall clock, which several threads can share.
    pub(crate) shared_deadline: Option<Deadline>,
    /// The job stops when this is set. It replaces the signal of an enclosing job.
    pub(crate) signal: Option<&'a AtomicBool>,
    /// The most work that the job may do. Unlike time, it runs out at the same place on every
    /// machine.
    pub(crate) work: Option<u64>,
}

#[derive(Clone, Copy)]
struct ActiveLimits {
    deadline: Option<Deadline>,
    shared_deadline: Option<Deadline>,
    /// The reading of [`work_done`] beyond which to stop.
    last_work: u64,
}

impl ActiveLimits {
    const IDLE: ActiveLimits =
        ActiveLimits { deadline: None, shared_deadline: None, last_work: u64::MAX };
}

thread_local! {
    /// The reading of [`work_done`] beyond which to look at the limits again.
    static NEXT_LOOK: Cell<u64> = const { Cell::new(0) };
    /// How much work is left until then. An ordinary check point touches nothing else, to be cheap.
    static UNTIL_LOOK: Cell<i64> = const { Cell::new(0) };
    static ACTIVE: Cell<ActiveLimits> = const { Cell::new(ActiveLimits::IDLE) };
}

scoped_tls::scoped_thread_local!(static SIGNAL: AtomicBool);

/// Reports work, and stops the job if a limit is reached. One unit of work is about a tenth of a
/// microsecond.
#[inline(always)]
pub(crate) fn work(amount: usize) {
    let left = UNTIL_LOOK.get().wrapping_sub(amount as i64);
    UNTIL_LOOK.set(left);
    if left < 0 {
        look();
    }
}

/// All the work that this thread has reported.
#[inline(always)]
pub(crate) fn work_done() -> u64 {
    NEXT_LOOK.get().wrapping_sub(UNTIL_LOOK.get() as u64)
}

fn look_again_after(work: u64) {
    NEXT_LOOK.set(work_done() + work);
    UNTIL_LOOK.set(work as i64);
}

#[cold]
#[inline(never)]
pub(super) fn look() {
    if is_reached() {
        look_again_after(0);
        stop(Shortage::Time);
    }
    look_again_after(WORK_PER_LOOK.min(ACTIVE.get().last_work - work_done()));
}

/// Whether a limit is reached. Unlike a check point it returns, so that the caller can save its
/// state before it stops.
pub(crate) fn is_reached() -> bool {
    let mut active = ACTIVE.get();
    let is_reached = work_done() > active.last_work
        || SIGNAL.is_set() && SIGNAL.with(|signal| signal.load(Relaxed))
        || active.shared_deadline.as_mut().is_some_and(Deadline::has_passed)
        || active.deadline.as_mut().is_some_and(Deadline::has_passed);
    ACTIVE.set(active);
    is_reached
}

/// Unwinds to the nearest [`attempt`]. Unlike a panic, this calls no hook and prints nothing.
#[cold]
pub(crate) fn stop(shortage: Shortage) -> ! {
    panic::resume_unwind(Box::new(shortage))
}

/// Runs `job`, unless a limit stops it. What it was changing may then be left half changed.
#[inline(always)]
pub(crate) fn attempt<T>(job: impl FnOnce() -> T) -> Result<T, Shortage> {
    panic::catch_unwind(AssertUnwindSafe(job)).map_err(|cause| match cause.downcast() {
        Ok(shortage) => *shortage,
        Err(panic) => panic::resume_unwind(panic),
    })
}

/// When dropped, restores the limits of the enclosing job, even after a panic.
struct RestoreLimits(ActiveLimits);

impl Drop for RestoreLimits {
    fn drop(&mut self) {
        ACTIVE.set(self.0);
        look_again_after(0);
    }
}

/// Runs `job` without counting its work towards the limit in force.
pub(super) fn uncounted<T>(job: impl FnOnce() -> T) -> T {
    let (mut outer, before) = (RestoreLimits(ACTIVE.get()), work_done());
    ACTIVE.set(ActiveLimits { last_work: u64::MAX, ..outer.0 });
    let outcome = job();
    outer.0.last_work = outer.0.last_work.saturating_add(work_done() - before);
    outcome
}

impl Limits<'_> {
    /// Runs `job` within these limits and this memory. If it is an outer limit that stops the job,
    /// the caller is stopped too.
    pub(crate) fn enforce<T>(
        self,
        memory: &Memory,
        job: impl FnOnce() -> T,
    ) -> Result<T, Shortage> {
        let outer = RestoreLimits(ACTIVE.get());
        let last_work = self.work.map_or(u64::MAX, |work| work_done().saturating_add(work));
        ACTIVE.set(ActiveLimits {
            deadline: Deadline::earlier(self.deadline, outer.0.deadline),
            shared_deadline: Deadline::earlier(self.shared_deadline, outer.0.shared_deadline),
            last_work: last_work.min(outer.0.last_work),
        });
        let watched = || {
            look();
            held::borrowing_from(memory, job)
        };
        let outcome = attempt(|| match self.signal {
            Some(signal) => SIGNAL.set(signal, watched),
            None => watched(),
        });
        drop(outer);
        look();
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_most<T>(work: u64, job: impl FnOnce() -> T) -> Result<T, Shortage> {
        Limits { work: Some(work), ..Limits::default() }.enforce(&Memory::modest(), job)
    }

    fn count_until_stopped(count: &mut u64) {
        loop {
            work(1);
            *count += 1;
        }
    }

    #[test]
    fn work_runs_out_at_the_same_place_whatever_came_before() {
        for earlier in [0, 1, 1000, 5000] {
            work(earlier);
            let mut count = 0;
            let outcome = at_most(3000, || count_until_stopped(&mut count));
            assert_eq!((outcome, count), (Err(Shortage::Time), 3000));
        }
    }

    #[test]
    fn an_inner_limit_stops_only_its_own_job_and_an_outer_one_stops_both() {
        let nested =
            |outer, inner| at_most(outer, || at_most(inner, || count_until_stopped(&mut 0)));
        assert_eq!(nested(100, 10), Ok(Err(Shortage::Time)));
        assert_eq!(nested(10, 100), Err(Shortage::Time));
    }

    #[test]
    fn a_signal_stops_a_job_under_way() {
        let signal = AtomicBool::new(false);
        let outcome = Limits { signal: Some(&signal), ..Limits::default() }.enforce(
            &Memory::modest(),
            || {
                signal.store(true, Relaxed);
                count_until_stopped(&mut 0);
            },
        );
        assert_eq!(outcome, Err(Shortage::Time));
    }

    #[test]
    #[should_panic = "a fault"]
    fn a_panic_is_not_taken_for_a_stop() {
        let _ = at_most(10, || panic!("a fault"));
    }
}
