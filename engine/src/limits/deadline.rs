//! A time at which work has to end. The caller supplies the clock, so that this layer reads none
//! itself.

use std::time::Duration;

/// Two ways to read the time, each as the duration since some fixed moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// The time that a deadline is about, such as the processor time of the calling thread.
    pub(crate) counted: fn() -> Duration,
    /// A time that is cheaper to read, and that never runs slower than the counted one.
    pub(crate) wall: fn() -> Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    clock: Clock,
    /// The counted time at which it passes.
    due: Duration,
    /// The wall time before which it cannot have passed.
    not_before: Duration,
}

impl Deadline {
    /// The deadline that lies `time` ahead, or `None` if that is too far for the clock to
    /// represent.
    pub(crate) fn after(time: Duration, clock: Clock) -> Option<Deadline> {
        let not_before = (clock.wall)().checked_add(time)?;
        Some(Deadline { clock, due: (clock.counted)().checked_add(time)?, not_before })
    }

    pub(crate) fn put_off(self, time: Duration) -> Option<Deadline> {
        Some(Deadline { due: self.due.checked_add(time)?, ..self })
    }

    /// The earlier of two deadlines, which must use the same clock.
    pub(crate) fn earlier(one: Option<Deadline>, other: Option<Deadline>) -> Option<Deadline> {
        one.into_iter().chain(other).min_by_key(|deadline| deadline.due)
    }

    pub(crate) fn has_passed(&mut self) -> bool {
        let now = (self.clock.wall)();
        if now < self.not_before {
            return false;
        }
        let left = self.due.saturating_sub((self.clock.counted)());
        self.not_before = now.saturating_add(left);
        left.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        /// The counted time and the wall time, in seconds.
        static NOW: Cell<(u64, u64)> = const { Cell::new((1, 1)) };
    }

    const CLOCK: Clock = Clock {
        counted: || Duration::from_secs(NOW.get().0),
        wall: || Duration::from_secs(NOW.get().1),
    };

    #[test]
    fn waiting_brings_a_deadline_no_nearer() {
        let mut deadline = Deadline::after(Duration::from_secs(10), CLOCK).unwrap();
        let passed = [(5, 100), (10, 105), (11, 106)].map(|now| {
            NOW.set(now);
            deadline.has_passed()
        });
        assert_eq!(passed, [false, false, true]);
        assert!(Deadline::after(Duration::MAX, CLOCK).is_none());
    }
}
