//! Counts of moves, several to a word.

use std::ops::Add;

use crate::board::Side;

/// What a journey costs at least, or what is left to pay for journeys.
///
/// Either side may move a neutral unit, so its journey may cost neither side a move, and yet cost
/// both together three. Each such count is a *measure*, and a budget has to suffice in every one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Moves(u32);

/// The measures of a journey: White's moves, Black's moves, and all moves.
pub(super) const MEASURES: usize = 3;

impl Moves {
    pub(super) const NONE: Moves = Moves(0);
    /// More than any budget.
    pub(super) const NEVER: Moves = Moves(0x7f7f_7f7f);
    /// The capture of a unit, which only a stalemate demands. It has a fourth measure to itself.
    pub(super) const CAPTURE: Moves = Moves(1 << 24);
    /// The longest play that leaves every measure below [`Moves::NEVER`].
    pub(super) const MOST_HALF_MOVES: usize = 100;

    const TOP_BITS: u32 = 0x8080_8080;

    pub(super) fn from_measures([white, black, all]: [u8; MEASURES]) -> Moves {
        Moves(u32::from_le_bytes([white, black, all, 0]))
    }

    /// One move of a side.
    pub(super) fn one(side: Side) -> Moves {
        Moves(1 << (8 * side as u32) | 1 << 16)
    }

    /// One move of a side, or of either.
    pub(super) fn one_of(side: Option<Side>) -> Moves {
        side.map_or(Moves(1 << 16), Moves::one)
    }

    #[inline(always)]
    pub(super) fn measures(self) -> [u8; MEASURES] {
        let [white, black, all, _] = self.0.to_le_bytes();
        [white, black, all]
    }

    /// What is left after paying, or `None` if some measure does not suffice.
    #[inline(always)]
    pub(super) fn pay(self, cost: Moves) -> Option<Moves> {
        // A measure that falls below zero borrows its own top bit, and so spares its neighbours.
        let left = (self.0 | Moves::TOP_BITS) - cost.0;
        (left & Moves::TOP_BITS == Moves::TOP_BITS).then_some(Moves(left & !Moves::TOP_BITS))
    }
}

impl Add for Moves {
    type Output = Moves;

    #[inline(always)]
    fn add(self, other: Moves) -> Moves {
        Moves(self.0 + other.0)
    }
}
