//! The finished nets of one position, and the memory of the listings that took long.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::moves::Moves;
use super::net::{MOST_UNITS, Net, Target};
use super::weaver::{Stop, Woven};
use crate::board::Key;

/// A net that is within reach, and the moves that can be spent on something else.
#[derive(Clone, Copy)]
pub(super) struct Hope {
    /// Where the net's targets start in [`Listing::targets`].
    targets: u32,
    pub(super) spare: Moves,
}

pub(super) struct Listing {
    pub(super) hopes: Vec<Hope>,
    /// For each net, the target of every unit.
    targets: Vec<Target>,
    units: usize,
}

impl Listing {
    pub(super) const MOST_BYTES: usize = 6 << 20;

    pub(super) fn new(units: usize) -> Listing {
        Listing { hopes: vec![], targets: vec![], units }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.hopes[..]) + size_of_val(&self.targets[..])
    }

    pub(super) fn add(&mut self, net: &Net, targets: &[Target; MOST_UNITS]) -> Woven {
        let first = self.targets.len();
        let target =
            |unit| if net.decided >> unit & 1 != 0 { targets[unit] } else { Target::Anywhere };
        self.targets.extend((0..self.units).map(target));
        // Nets that differ only in what the search does not see, such as a route, often follow one
        // another.
        let (earlier, new) = self.targets.split_at(first);
        if earlier.ends_with(new) {
            self.targets.truncate(first);
        } else {
            self.hopes.push(Hope { targets: first as u32, spare: net.spare });
        }
        if self.bytes() > Listing::MOST_BYTES { Err(Stop::TooMany) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn target(&self, hope: Hope, unit: usize) -> Target {
        self.targets[hope.targets as usize + unit]
    }
}

/// A paused search resumes along the same line, and would list the same nets again. This keeps the
/// last listing that took long, and the last few positions whose nets proved too many.
#[derive(Default)]
pub(super) struct SlowListings(Mutex<Vec<(Key, Option<Arc<Listing>>)>>);

impl SlowListings {
    const MOST_ENTRIES: usize = 64;

    fn entries(&self) -> MutexGuard<'_, Vec<(Key, Option<Arc<Listing>>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The outcome of an earlier listing, which is `Some(None)` if the nets were too many.
    pub(super) fn recall(&self, key: Key) -> Option<Option<Arc<Listing>>> {
        let mut entries = self.entries();
        let index = entries.iter().position(|(known, _)| *known == key)?;
        entries[..=index].rotate_right(1);
        Some(entries[0].1.clone())
    }

    pub(super) fn remember(&self, key: Key, outcome: Option<Arc<Listing>>) {
        let mut entries = self.entries();
        entries.retain(|(_, listing)| listing.is_none() || outcome.is_none());
        entries.insert(0, (key, outcome));
        entries.truncate(SlowListings::MOST_ENTRIES);
    }
}
