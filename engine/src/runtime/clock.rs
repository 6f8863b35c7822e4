//! The real clocks. No other part of the engine reads the time by itself.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::limits::{Clock, Deadline};
use crate::search::Budget;

/// Limits go by processor time, so that a busy machine gets as far within one as an idle machine.
const PROCESSOR: Clock = Clock { counted: processor_time, wall: wall_time };

/// The wall clock serves for a limit that several threads share.
pub(super) const WALL: Clock = Clock { counted: wall_time, wall: wall_time };

/// The processor time that the calling thread has used since it began.
pub fn processor_time() -> Duration {
    ThreadTime::now().as_duration()
}

fn wall_time() -> Duration {
    static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READING.elapsed()
}

impl<'a> Budget<'a> {
    /// Pauses once this much time has been used, counted from now.
    #[must_use]
    pub fn for_time(mut self, time: Duration) -> Budget<'a> {
        self.deadline = Deadline::earlier(self.deadline, Deadline::after(time, PROCESSOR));
        self
    }

    /// Stops once this much time has been used, counted from now, even with nothing done.
    #[must_use]
    pub fn at_most(mut self, time: Duration) -> Budget<'a> {
        self.hard.deadline =
            Deadline::earlier(self.hard.deadline, Deadline::after(time, PROCESSOR));
        self
    }
}
