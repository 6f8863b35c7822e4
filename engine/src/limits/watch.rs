//! The limits that bind the current thread, and the check points that enforce them.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Deadline, Memory, Shortage, holding};

/// Work between two looks at the clock and the signal.
const WORK_PER_LOOK: u64 = 2048;

/// When work has to stop. Limits that are already in force stay so.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits<'a> {
    pub(crate) deadline: Option<Deadline>,
    /// A deadline by the wall clock, which several threads can share.
    pub(crate) shared_deadline: Option<Deadline>,
    /// It takes the place of any signal that is watched already.
    pub(crate) signal: Option<&'a AtomicBool>,
    /// Unlike time, this runs out at the same place on every machine.
    pub(crate) work: Option<u64>,
}

#[derive(Clone, Copy)]
struct Watch {
    deadline: Option<Deadline>,
    shared_deadline: Option<Deadline>,
    /// The reading of [`work_done`] beyond which to stop.
    last_work: u64,
}

impl Watch {
    const IDLE: Watch = Watch { deadline: None, shared_deadline: None, last_work: u64::MAX };
}

thread_local! {
    /// The reading of [`work_done`] beyond which to look at the limits again.
    static NEXT_LOOK: Cell<u64> = const { Cell::new(0) };
    /// How far off that is. A check point touches nothing else.
    static UNTIL_LOOK: Cell<i64> = const { Cell::new(0) };
    static WATCH: Cell<Watch> = const { Cell::new(Watch::IDLE) };
}

scoped_tls::scoped_thread_local!(static SIGNAL: AtomicBool);

/// A check point. One unit of work is about a tenth of a microsecond.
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
    look_again_after(WORK_PER_LOOK.min(WATCH.get().last_work - work_done()));
}

/// Whether it is time to stop, for code that has to put its things away first.
pub(crate) fn is_reached() -> bool {
    let mut watch = WATCH.get();
    let is_reached = work_done() > watch.last_work
        || SIGNAL.is_set() && SIGNAL.with(|signal| signal.load(Relaxed))
        || watch.shared_deadline.as_mut().is_some_and(Deadline::has_passed)
        || watch.deadline.as_mut().is_some_and(Deadline::has_passed);
    WATCH.set(watch);
    is_reached
}

/// Unlike a panic, this calls no hook and prints nothing.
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

/// Puts the outer limits back, even after a panic.
struct Outer(Watch);

impl Drop for Outer {
    fn drop(&mut self) {
        WATCH.set(self.0);
        look_again_after(0);
    }
}

/// Runs `job` without counting its work towards the limit in force.
pub(super) fn uncounted<T>(job: impl FnOnce() -> T) -> T {
    let (mut outer, before) = (Outer(WATCH.get()), work_done());
    WATCH.set(Watch { last_work: u64::MAX, ..outer.0 });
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
        let outer = Outer(WATCH.get());
        let last_work = self.work.map_or(u64::MAX, |work| work_done().saturating_add(work));
        WATCH.set(Watch {
            deadline: Deadline::earlier(self.deadline, outer.0.deadline),
            shared_deadline: Deadline::earlier(self.shared_deadline, outer.0.shared_deadline),
            last_work: last_work.min(outer.0.last_work),
        });
        let watched = || {
            look();
            holding::borrowing_from(memory, job)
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
