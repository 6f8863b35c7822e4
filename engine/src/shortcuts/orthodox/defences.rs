//! Guesses which defence refutes with the least work. Only the order of the search depends on it.
//!
//! The weights were fitted to the node counts of long problems that are not in the benchmark.

use crate::board::{Piece, SquareSet, attacks};
use crate::rules::Move;
use crate::rules::orthodox::generate::{self, LegalTargets};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// A defence with a higher rank is tried earlier. It ranks high if it checks, captures, gains
/// flights or leaves the attacker few moves.
#[inline(always)]
pub(super) fn rank(at: &Position, defence: Step) -> i32 {
    let next = at.after(defence);
    let (us, them, legal_targets) = (at.to_move, next.to_move, LegalTargets::of(&next));
    let occupied = next.occupied() - (next.kings & next.sides[us]);
    let (mut attacks_left, mut guarded) = (0, SquareSet::EMPTY);
    for piece in Piece::ALL {
        for from in next.pieces(piece) & next.sides[them] {
            let attacked = attacks::of(them, piece, from, occupied);
            guarded |= attacked;
            let arrivals = match piece {
                Piece::King => attacked - next.sides[them],
                Piece::Pawn => {
                    generate::reach(&next, Piece::Pawn, from) & legal_targets.for_unit(from)
                }
                _ => attacked & legal_targets.for_unit(from),
            };
            attacks_left += arrivals.len() as i32;
        }
    }
    let flights =
        next.king(us).map_or(0, |it| (attacks::king(it) - next.sides[us] - guarded).len());
    let taken = match at.piece_on(defence.arrival()) {
        Some(Piece::Queen) => 90,
        Some(Piece::Rook) => 60,
        Some(Piece::Bishop | Piece::Knight) => 45,
        Some(_) => 15,
        None => 0,
    };
    let flees = defence.arriving() == Piece::King;
    taken + 80 * i32::from(legal_targets.in_check) + 20 * i32::from(flees) + 10 * flights as i32
        - 8 * attacks_left
}
