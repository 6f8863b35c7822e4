//! Finds harmless defences in a selfmate, which are those that do not even check.
//!
//! If the defender has such a move, the last attack must take it away or turn it into a check. An
//! attack that gives no check can do so only by leaving or entering one of a few squares, or by
//! moving the attacker's king to where the defence would check it. Any other attack without check
//! is refuted by that defence, so leaving it out loses no solution.

use super::checks::EnemyKing;
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::orthodox::generate::{self, LegalTargets};
use crate::rules::orthodox::position::Position;

/// A harmless defence, described by what an attack without check must do to spoil it.
#[derive(Clone, Copy)]
pub(super) struct HarmlessDefence {
    /// An attack may spoil the defence by leaving or entering one of these squares.
    pub(super) squares: SquareSet,
    /// It may also do so by putting the attacker's king on one of these.
    king_squares: SquareSet,
}

impl HarmlessDefence {
    /// Stands in where no defence was found. Every attack counts as spoiling it.
    const NONE: HarmlessDefence =
        HarmlessDefence { squares: SquareSet::ALL, king_squares: SquareSet::ALL };

    /// The defence must neither promote nor check, and `passed` must have the defender to move. A
    /// king's move can also be spoilt by guarding its square, which the caller has to allow for.
    #[inline(always)]
    pub(super) fn of(
        passed: &Position,
        piece: Piece,
        from: Square,
        to: Square,
        attacker_king: Square,
    ) -> HarmlessDefence {
        let defender = passed.to_move;
        let range = attacks::on_open_board(defender, piece, to);
        // The attack may capture the unit, block its way, or remove what a pawn would capture.
        let mut squares = attacks::between(from, to) | from | to;
        // It may pin the unit.
        if let Some(king) = passed.king(defender) {
            squares |= attacks::ray(king, from);
        }
        // It may open a line on which the defence would check, directly or by discovery.
        if range.contains(attacker_king) {
            squares |= attacks::between(to, attacker_king);
        }
        let mut king_squares = range;
        for behind in passed.aiming_at(from) & passed.sides[defender] {
            let line = attacks::ray(behind, from);
            king_squares |= line;
            if line.contains(attacker_king) {
                squares |= line;
            }
        }
        HarmlessDefence { squares, king_squares }
    }

    /// The arrival squares on which one of the attacker's units might spoil the defence.
    #[inline(always)]
    pub(super) fn spoilers(self, piece: Piece, from: Square) -> SquareSet {
        match piece {
            _ if self.squares.contains(from) => SquareSet::ALL,
            Piece::King => self.squares | self.king_squares,
            _ => self.squares,
        }
    }
}

/// Finds up to three harmless defences, each by a different unit.
#[inline(always)]
pub(super) fn harmless_defences(at: &Position, attacker_king: Square) -> [HarmlessDefence; 3] {
    let mut found = [HarmlessDefence::NONE; 3];
    let passed = at.after_pass();
    let Some(enemy_king) = EnemyKing::of(&passed).filter(|_| !at.in_check(at.to_move)) else {
        // The defender's checking squares assume that it is not giving check already.
        return found;
    };
    let legal_targets = LegalTargets::of(&passed);
    let mut count = 0;
    for piece in [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
        for from in passed.pieces(piece) & passed.sides[passed.to_move] {
            let reach = generate::reach(&passed, piece, from);
            let harmless = (reach & legal_targets.for_unit(from))
                - enemy_king.checking_squares(&passed, piece, from);
            if let Some(to) = harmless.first() {
                found[count] = HarmlessDefence::of(&passed, piece, from, to, attacker_king);
                count += 1;
                if count == found.len() {
                    return found;
                }
            }
        }
    }
    found
}
