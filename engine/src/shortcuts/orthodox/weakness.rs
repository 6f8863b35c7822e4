//! Harmless defences in a selfmate: those that do not even check.
//!
//! An attack that gives no check leaves such a defence legal and harmless unless it touches one of
//! a few squares, or moves the king into the defender's range.

use super::checks::Target;
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::orthodox::generate::{self, Freedom};
use crate::rules::orthodox::position::Position;

/// What an attack without check must do to spoil one harmless defence.
#[derive(Clone, Copy)]
pub(super) struct Weakness {
    /// Leave or enter one of these...
    pub(super) squares: SquareSet,
    /// ...or put the attacker's king on one of these.
    king_squares: SquareSet,
}

impl Weakness {
    const TOTAL: Weakness = Weakness { squares: SquareSet::ALL, king_squares: SquareSet::ALL };

    /// For a defence that is no promotion and does not check. A flight can also be guarded.
    #[inline(always)]
    pub(super) fn of(
        passed: &Position,
        piece: Piece,
        from: Square,
        to: Square,
        victim: Square,
    ) -> Weakness {
        let defender = passed.to_move;
        let range = attacks::on_open_board(defender, piece, to);
        // Capturing the unit, blocking its way, or removing what a pawn would take.
        let mut squares = attacks::between(from, to) | from | to;
        // Pinning it.
        if let Some(king) = passed.king(defender) {
            squares |= attacks::ray(king, from);
        }
        // Opening a line on which it would check, directly or by discovery.
        if range.contains(victim) {
            squares |= attacks::between(to, victim);
        }
        let mut king_squares = range;
        for behind in passed.aiming_at(from) & passed.sides[defender] {
            let line = attacks::ray(behind, from);
            king_squares |= line;
            if line.contains(victim) {
                squares |= line;
            }
        }
        Weakness { squares, king_squares }
    }

    #[inline(always)]
    pub(super) fn spoilers(self, piece: Piece, from: Square) -> SquareSet {
        match piece {
            _ if self.squares.contains(from) => SquareSet::ALL,
            Piece::King => self.squares | self.king_squares,
            _ => self.squares,
        }
    }
}

/// The weaknesses of up to three harmless defences, each by another unit.
#[inline(always)]
pub(super) fn weaknesses(at: &Position, victim: Square) -> [Weakness; 3] {
    let mut found = [Weakness::TOTAL; 3];
    let passed = at.passed();
    let Some(target) = Target::of(&passed).filter(|_| !at.in_check(at.to_move)) else {
        // The defender's checking squares assume that it is not giving check already.
        return found;
    };
    let freedom = Freedom::of(&passed);
    let mut count = 0;
    for piece in [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
        for from in passed.pieces(piece) & passed.sides[passed.to_move] {
            let reach = generate::reach(&passed, piece, from);
            let harmless =
                (reach & freedom.for_unit(from)) - target.checking_squares(&passed, piece, from);
            if let Some(to) = harmless.first() {
                found[count] = Weakness::of(&passed, piece, from, to, victim);
                count += 1;
                if count == found.len() {
                    return found;
                }
            }
        }
    }
    found
}
