//! A lower bound on the moves that one side needs to reach a diagram.
//!
//! A move captures at most one unit, and puts the right unit on at most one square of the diagram,
//! or on two by castling. A king needs a move for each step of its way, and saves one by castling. No
//! unit comes back, and no pawn returns to its second rank. So a side with fewer moves than this
//! bound cannot reach the diagram, and no solution is lost by stopping.
//!
//! Both sides together also need a move from each square that the diagram leaves empty, since capturing
//! its unit only puts another in its place. The exceptions are a rook that castles, and a pawn that can
//! be captured en passant now.

use crate::board::{Side, Square, SquareSet};
use crate::rules::orthodox::position::Position;

/// More moves than any stipulation has.
const NEVER: usize = 10_000;

#[inline]
pub(super) fn fewest_half_moves(at: &Position, to: &Position) -> usize {
    let units = |it: &Position| it.sides[Side::White] | it.sides[Side::Black];
    let corners = SquareSet::END_RANKS & (SquareSet::file(0) | SquareSet::file(7));
    let to_leave = (units(at) - units(to) - corners).len();
    to_leave.saturating_sub(at.ep_squares().any().into()) as usize
}

pub(super) fn fewest_moves(at: &Position, to: &Position, side: Side) -> usize {
    let other_kind = (at.kings ^ to.kings)
        | (at.orthogonals ^ to.orthogonals)
        | (at.diagonals ^ to.diagonals)
        | (at.knights ^ to.knights)
        | (at.pawns ^ to.pawns);
    let (own, wanted) = (at.sides[side], to.sides[side]);
    let unfilled = wanted - (own - other_kind);
    if wanted.len() > own.len()
        || (wanted & to.pawns).len() > (own & at.pawns).len()
        || (unfilled & to.pawns).meets(SquareSet::rank(side.rank(1)))
    {
        return NEVER;
    }
    let may_castle = (own & at.kings).contains(Square::new(4, side.rank(0))) && unfilled.any();
    let victims = at.sides[!side].len().saturating_sub(to.sides[!side].len());
    let kings = (own & at.kings).first().zip((wanted & to.kings).first());
    let steps = kings.map_or(0, |(from, to)| {
        let (files, ranks) = from.vector_to(to);
        files.unsigned_abs().max(ranks.unsigned_abs())
    });
    // The king's last step is counted among the squares to fill.
    let earlier_steps = steps.saturating_sub(1 + u8::from(may_castle));
    (unfilled.len() + u32::from(earlier_steps) - u32::from(may_castle)).max(victims) as usize
}
