//! The limits at which a search pauses or stops.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::limits::{self, Deadline, Limits, Memory, Shortage};

/// How long a search may run.
///
/// At its soft limit a search pauses at the next good place, and always gets something done first.
/// At its hard limit it stops wherever it is, and keeps what it had proved. It does that by
/// unwinding the stack, so a program that sets `panic = "abort"` can have no hard limit.
///
/// Times are the processor time of the calling thread, so a budget is for the thread that made it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget<'a> {
    pub(crate) deadline: Option<Deadline>,
    signal: Option<&'a AtomicBool>,
    /// A limit in steps, with which a search pauses at the same place on every machine. A step is a
    /// finished move; most moves of the last plies are not counted.
    most_steps: Option<u64>,
    steps: u64,
    /// The clock is read again when [`limits::work_done`] has reached this.
    next_clock_check: u64,
    pub(crate) hard: Limits<'a>,
}

impl<'a> Budget<'a> {
    /// The least work that a step counts for.
    pub(crate) const STEP: usize = 64;
    /// The clock is read only once in this much work, since that costs as much as trying a move.
    const WORK_PER_CLOCK_CHECK: u64 = 32 * Budget::STEP as u64;

    /// Pauses as soon as `signal` is set.
    #[must_use]
    pub fn until(self, signal: &'a AtomicBool) -> Budget<'a> {
        Budget { signal: Some(signal), ..self }
    }

    /// Stops as soon as `signal` is set, even with nothing done.
    #[must_use]
    pub fn stopped_by(mut self, signal: &'a AtomicBool) -> Budget<'a> {
        self.hard.signal = Some(signal);
        self
    }

    pub(crate) fn for_steps(self, steps: u64) -> Budget<'a> {
        Budget { most_steps: Some(steps), ..self }
    }

    /// Runs work of the engine other than a search, such as dividing or judging, within the hard
    /// limit and a modest fixed amount of memory.
    ///
    /// Work that is stopped is left as if it had panicked, so `work` should hold no lock.
    pub fn confine<T>(self, work: impl FnOnce() -> T) -> Result<T, Shortage> {
        self.hard.enforce(&Memory::modest(), work)
    }

    /// Whether a time is up or a signal set.
    pub fn is_over(&self) -> bool {
        let Limits { deadline, shared_deadline, signal, .. } = self.hard;
        { *self }.has_run_out()
            || Budget { deadline, signal, ..*self }.has_run_out()
            || shared_deadline.is_some_and(|mut it| it.has_passed())
    }

    fn has_run_out(&mut self) -> bool {
        self.next_clock_check = limits::work_done() + Budget::WORK_PER_CLOCK_CHECK;
        self.signal.is_some_and(|signal| signal.load(Ordering::Relaxed))
            || self.deadline.as_mut().is_some_and(Deadline::has_passed)
    }

    /// Lets a search get a little way before it first reads the clock.
    pub(super) fn begun(self) -> Budget<'a> {
        Budget { next_clock_check: limits::work_done() + Budget::WORK_PER_CLOCK_CHECK, ..self }
    }

    /// Counts a step, and tells whether to pause after it. A hard limit may stop the search here.
    #[inline]
    pub(crate) fn spend(&mut self) -> bool {
        self.steps += 1;
        limits::work(Budget::STEP);
        self.is_due()
    }

    /// Whether to pause, after something that is too small to count as a step.
    #[inline]
    pub(super) fn is_due(&mut self) -> bool {
        self.most_steps.is_some_and(|most| self.steps >= most)
            || limits::work_done() >= self.next_clock_check && self.has_run_out()
    }

    /// Makes the search pause at its next chance.
    pub(crate) fn exhaust(&mut self) {
        self.most_steps = Some(0);
    }
}
