//! Which units have which traits.
//!
//! A position keeps one set of squares for each bit of [`Traits`] that some unit has had. Most
//! problems have none, and so have nothing to copy with each move. Alice chess needs one set, for
//! the units on the second board, and a tag of six bits needs six.

use super::step::Step;
use smallvec::SmallVec;

use crate::board::{Key, Square, SquareSet, Traits};

/// Each entry is a single bit with the squares of the units that have it. They are sorted by bit.
#[derive(Default)]
pub(super) struct Marks(SmallVec<[(Traits, SquareSet); 4]>);

impl Marks {
    #[inline(always)]
    pub(super) fn on(&self, square: Square) -> Traits {
        let bit = |&(bit, units): &(Traits, SquareSet)| bit.0 * u64::from(units.contains(square));
        Traits(self.0.iter().map(bit).sum())
    }

    /// The squares of the units that have any of these traits.
    #[inline(always)]
    pub(super) fn having(&self, any: Traits) -> SquareSet {
        let sets = self.0.iter().filter(|(bit, _)| any.has(*bit));
        sets.fold(SquareSet::EMPTY, |all, &(_, units)| all | units)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, on: Square, traits: Traits) {
        let mut new = traits;
        for (bit, units) in &mut self.0 {
            *units = if traits.has(*bit) { *units | on } else { *units - on };
            new = new - *bit;
        }
        if new != Traits::NONE {
            self.add_sets(on, new);
        }
    }

    #[cold]
    fn add_sets(&mut self, on: Square, new: Traits) {
        self.0.extend(new.each().map(|bit| (bit, on.into())));
        self.0.sort_unstable_by_key(|(bit, _)| *bit);
    }

    /// Makes these the marks of `before` after a step. Both must have sets for the same bits.
    #[inline(always)]
    pub(super) fn shift(&mut self, before: &Marks, step: Step) {
        for ((_, units), (_, earlier)) in self.0.iter_mut().zip(&before.0) {
            *units = step.applied_to(*earlier);
        }
    }

    #[inline(always)]
    pub(super) fn move_unit(&mut self, step: Step) {
        self.0.iter_mut().for_each(|(_, units)| *units = step.applied_to(*units));
    }

    /// Empty sets are left out, so that the key does not depend on what units have had earlier.
    #[inline(always)]
    pub(super) fn add_to(&self, key: Key) -> Key {
        let in_use = self.0.iter().filter(|(_, units)| units.any());
        in_use.fold(key, |key, (bit, units)| key.with(!bit.0).with(units.0))
    }
}

impl Clone for Marks {
    #[inline(always)]
    fn clone(&self) -> Marks {
        // A position is copied for every move, and the derived copy is slow even for an empty list.
        if self.0.is_empty() { Marks::default() } else { Marks(SmallVec::from_slice(&self.0)) }
    }

    #[inline(always)]
    fn clone_from(&mut self, other: &Marks) {
        if self.0.len() == other.0.len() {
            self.0.iter_mut().zip(&other.0).for_each(|(own, others)| *own = *others);
        } else {
            *self = other.clone();
        }
    }
}
