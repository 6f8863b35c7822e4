//! The last two moves of a selfmate: only attacks that could take away every harmless defence.
//!
//! A defence is harmless if it does not even check. An attack that gives no check leaves such a
//! defence legal and harmless unless it touches one of a few squares, or moves the king into the
//! defender's range; so all other quiet attacks fail, and are not played. A check fails if the
//! defending king can flee, provided that its flight cannot open a battery.

use super::checks::{self, Target};
use super::generate::{self, Freedom};
use super::position::Position;
use super::step::{Special, Step};
use crate::board::attacks;
use crate::board::{Piece, Square, SquareSet};

/// What an attack without check must do to spoil one harmless defence.
#[derive(Clone, Copy)]
struct Weakness {
    /// Leave or enter one of these...
    squares: SquareSet,
    /// ...or put the attacker's king on one of these.
    king_squares: SquareSet,
}

impl Weakness {
    const TOTAL: Weakness = Weakness { squares: SquareSet::ALL, king_squares: SquareSet::ALL };

    /// For a defence by any unit but the king, which is no promotion and does not check.
    #[inline(always)]
    fn of(passed: &Position, piece: Piece, from: Square, to: Square, victim: Square) -> Weakness {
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
    fn spoilers(self, piece: Piece, from: Square) -> SquareSet {
        match piece {
            _ if self.squares.contains(from) => SquareSet::ALL,
            Piece::King => self.squares | self.king_squares,
            _ => self.squares,
        }
    }
}

/// The weaknesses of up to three harmless defences, each by another unit.
#[inline(always)]
fn weaknesses(at: &Position, victim: Square) -> [Weakness; 3] {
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
            let reach = match piece {
                Piece::Pawn => generate::pawn_reach(&passed, from),
                _ => attacks::of(passed.to_move, piece, from, passed.occupied()),
            };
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

/// Offers legal moves until `wanted` accepts one; among them, once each, are all that leave the
/// opponent nothing but mates.
#[inline(always)]
pub(super) fn any_compelling_try(
    at: &Position,
    flight_filter: bool,
    mut wanted: impl FnMut(Step, &Position) -> bool,
) -> bool {
    let (us, them) = (at.to_move, !at.to_move);
    let Some(victim) = at.king(us) else { return false };
    let royal_battery = at.king(them).is_some_and(|king| {
        attacks::ray(victim, king).meets(at.aiming_at(victim) & at.sides[them])
    });
    let mut offer = |step: Step, as_check: bool| {
        let next = at.after(step);
        next.in_check(them) == as_check && wanted(step, &next)
    };
    // The flight filter lets all king moves through, so it need only know today's batteries.
    checks::any_check(at, flight_filter && !royal_battery, |step| offer(step, true)) || {
        let [one, two, three] = weaknesses(at, victim);
        let limit = |piece, from| {
            one.spoilers(piece, from) & two.spoilers(piece, from) & three.spoilers(piece, from)
        };
        generate::any_move(at, limit, |step| offer(step, false))
    }
}

/// Whether the side to move has a move, and mates with every one.
#[inline(always)]
pub(super) fn must_mate(at: &Position, is_mate: impl Fn(&Position) -> bool) -> bool {
    let Some(target) = Target::of(at) else { return false };
    let harmless = |piece, from| !target.checking_squares(at, piece, from);
    let plain = |step: Step| step.kind() == Special::None;
    if generate::any_move(at, harmless, plain) {
        return false;
    }
    let mut has_move = false;
    let escapes = |step| {
        has_move = true;
        !is_mate(&at.after(step))
    };
    !generate::any_move(at, |_, _| SquareSet::ALL, escapes) && has_move
}
