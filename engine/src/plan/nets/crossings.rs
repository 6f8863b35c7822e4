//! For each square, the checks that depend on it. They are what a move there could discover.

use crate::board::{Square, SquareSet};
use crate::rules::fairy::walks::Routes;

/// By the king's square and then by any other, the squares from which one walk has a route to the
/// king that depends on that other square.
pub(super) struct Crossings(Vec<[SquareSet; 64]>);

impl Crossings {
    pub(super) const BYTES: usize = 64 * size_of::<[SquareSet; 64]>();

    /// Every route also depends on the `decisive` squares.
    pub(super) fn of(routes: &Routes, decisive: SquareSet) -> Crossings {
        let mut table = vec![[SquareSet::EMPTY; 64]; 64];
        for from in Square::all() {
            for king in routes.victims(from) {
                for route in routes.against(from, king) {
                    for square in route.concerns() | route.to | decisive | from | king {
                        table[king.index()][square.index()] |= from;
                    }
                }
            }
        }
        Crossings(table)
    }

    /// The squares from which a check could be brought about by a change of these squares.
    #[inline(always)]
    pub(super) fn sources(&self, king: Square, changed: SquareSet) -> SquareSet {
        let by_square = &self.0[king.index()];
        // Every route to the king depends on the king's own square.
        let changed = if changed.contains(king) { king.into() } else { changed };
        changed.into_iter().fold(SquareSet::EMPTY, |all, square| all | by_square[square.index()])
    }
}
