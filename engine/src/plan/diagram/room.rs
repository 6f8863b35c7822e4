//! The memory of a cache that is useless without a little, and can do without more.

use crate::limits::Held;

#[derive(Default)]
pub(in crate::plan) struct Room {
    held: Held,
    bytes: usize,
    is_full: bool,
}

impl Room {
    /// So much is taken even if the tables have to make way for it.
    const LEAST: usize = 2 << 20;
    const STEP: usize = 32 << 10;

    /// Notes that the cache has grown to this size. It is full if it cannot have so many bytes.
    #[inline]
    pub(in crate::plan) fn grow_to(&mut self, bytes: usize) {
        if bytes > self.bytes {
            self.bytes = bytes + Room::STEP;
            if bytes <= Room::LEAST {
                self.held.set(self.bytes);
            } else {
                self.is_full |= !self.held.try_set(self.bytes);
            }
        }
    }

    /// Stops counting the bytes against the present job, and tells how many they are.
    pub(in crate::plan) fn release(&mut self) -> usize {
        self.held = Held::default();
        self.bytes
    }

    /// Counts the bytes against the present job again.
    pub(in crate::plan) fn reclaim(&mut self) {
        let bytes = std::mem::take(&mut self.bytes);
        self.grow_to(bytes.saturating_sub(Room::STEP));
    }

    #[inline]
    pub(in crate::plan) fn is_full(&self) -> bool {
        self.is_full
    }
}
