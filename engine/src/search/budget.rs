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
    /// A limit in work, as the reading of [`limits::work_done`] at which to pause.
    last_work: Option<u64>,
    /// The clock is read again when [`limits::work_done`] has reached this.
    next_clock_check: u64,
    /// The reading of [`limits::work_done`] at which the search began.
    begun_at: u64,
    /// The soft limit does not count before these readings. One makes up for the work before the
    /// first step, and the other for what [`Budget::make_up_for`] was last told of.
    not_before: [u64; 2],
    pub(crate) hard: Limits<'a>,
}

impl<'a> Budget<'a> {
    /// The least work that a step counts for.
    pub(crate) const STEP: usize = 64;
    /// The clock is read only once in this much work, since that costs as much as trying a move.
    const WORK_PER_CLOCK_CHECK: u64 = 32 * Budget::STEP as u64;

    /// A pause throws away what the search has prepared, such as a list of targets. So that short
    /// budgets are not spent on that alone, the search goes on for this many times as long as the
    /// preparation took, but for no more than `LONGEST_OVERRUN` work.
    const SEARCH_PER_PREPARATION: u64 = 6;
    const LONGEST_OVERRUN: u64 = 4_000_000;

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

    /// Pauses once the calling thread has done this much more work. Unlike time, work is counted
    /// alike on every machine, however busy it is. One unit of it takes about a tenth of a
    /// microsecond.
    #[cfg(feature = "differential")]
    #[must_use]
    pub fn for_work(self, work: u64) -> Budget<'a> {
        Budget { last_work: Some(limits::work_done().saturating_add(work)), ..self }
    }

    /// All the work that the calling thread has done, as [`Budget::for_work`] counts it.
    #[cfg(feature = "differential")]
    pub fn work_done() -> u64 {
        limits::work_done()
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
        self.signal.is_some_and(|signal| signal.load(Ordering::Relaxed)) || self.is_used_up()
    }

    fn is_used_up(&mut self) -> bool {
        self.last_work.is_some_and(|last| limits::work_done() >= last)
            || self.deadline.as_mut().is_some_and(Deadline::has_passed)
    }

    #[inline(never)]
    fn check_clock(&mut self) -> bool {
        let now = limits::work_done();
        if self.steps <= 1 && self.not_before[0] == 0 {
            self.not_before[0] = Budget::end_of_overrun(now - self.begun_at);
        }
        self.plan_clock_check();
        self.signal.is_some_and(|signal| signal.load(Ordering::Relaxed))
            || self.not_before.iter().all(|&least| now >= least) && self.is_used_up()
    }

    fn plan_clock_check(&mut self) {
        let usual = limits::work_done() + Budget::WORK_PER_CLOCK_CHECK;
        self.next_clock_check = self.last_work.map_or(usual, |last| last.min(usual));
    }

    fn end_of_overrun(preparation: u64) -> u64 {
        let overrun = preparation.saturating_mul(Budget::SEARCH_PER_PREPARATION);
        limits::work_done() + overrun.min(Budget::LONGEST_OVERRUN)
    }

    /// Puts the soft limit off for long enough to use a preparation that has taken this much work.
    /// It replaces the earlier call, so 0 says that nothing is prepared any more.
    pub(crate) fn make_up_for(&mut self, preparation: u64) {
        self.not_before[1] = Budget::end_of_overrun(preparation);
    }

    /// Lets a search get a little way before it first reads the clock.
    pub(crate) fn begun(mut self) -> Budget<'a> {
        self.begun_at = limits::work_done();
        self.plan_clock_check();
        self.make_up_for(0);
        self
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
            || limits::work_done() >= self.next_clock_check && self.check_clock()
    }

    /// Makes the search pause at its next chance.
    pub(crate) fn exhaust(&mut self) {
        self.most_steps = Some(0);
    }
}
