//! The finished nets of one position.

use super::moves::Moves;
use super::net::Target;

/// A net that is within reach, and the moves that can be spent on something else.
#[derive(Clone, Copy)]
pub(super) struct Hope {
    /// Where the net's targets start in [`Listing::targets`].
    targets: u32,
    /// The moves that the net's newcomers have to make are still to be paid from these.
    pub(super) spare: Moves,
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) hopes: Vec<Hope>,
    /// For each net, the target of every unit, and then those of its newcomers if the rules have any.
    targets: Vec<Target>,
    /// How many targets each net has.
    width: usize,
}

impl Listing {
    pub(super) const MOST_BYTES: usize = 6 << 20;

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.hopes[..]) + size_of_val(&self.targets[..])
    }

    pub(super) fn add(&mut self, targets: impl Iterator<Item = Target>, spare: Moves) {
        let first = self.targets.len();
        self.targets.extend(targets);
        self.width = self.targets.len() - first;
        // Nets that differ only in what the search does not see, such as a route, often follow one
        // another.
        let (earlier, new) = self.targets.split_at(first);
        if earlier.ends_with(new) {
            self.targets.truncate(first);
        } else {
            self.hopes.push(Hope { targets: first as u32, spare });
        }
    }

    pub(super) fn append(&mut self, other: &Listing) {
        let first = self.targets.len() as u32;
        self.hopes.reserve_exact(other.hopes.len());
        self.hopes.extend(other.hopes.iter().map(|it| Hope { targets: first + it.targets, ..*it }));
        self.targets.reserve_exact(other.targets.len());
        self.targets.extend(&other.targets);
        self.width = self.width.max(other.width);
    }

    #[inline(always)]
    pub(super) fn target(&self, hope: Hope, unit: usize) -> Target {
        self.targets[hope.targets as usize + unit]
    }

    #[inline(always)]
    pub(super) fn targets(&self, hope: Hope) -> &[Target] {
        &self.targets[hope.targets as usize..][..self.width]
    }
}
