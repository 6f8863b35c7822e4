//! The last move of a mate: only checks, and only those that could take every flight.
//!
//! Neither filter loses a mate. A move checks only by arriving on a checking square or by
//! opening a battery. After it, a square beside the king is guarded only if another unit guarded
//! it before, a line through the vacated square reaches it, or the mover attacks it; and the last
//! two are overestimated by ignoring whatever stands in the way. Promotions that could check,
//! castling and en passant skip the second filter.

use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::orthodox::generate::{self, Freedom, Pressure};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// The enemy king, seen by the side to move.
pub(super) struct Target {
    king: Square,
    orthogonal_checks: SquareSet,
    diagonal_checks: SquareSet,
    /// Our units that check by leaving a line.
    pub(super) batteries: SquareSet,
}

impl Target {
    #[inline(always)]
    pub(super) fn of(at: &Position) -> Option<Target> {
        let king = at.king(!at.to_move)?;
        Some(Target {
            king,
            orthogonal_checks: attacks::rook(king, at.occupied()),
            diagonal_checks: attacks::bishop(king, at.occupied()),
            batteries: Pressure::on(at, king, at.to_move).screens & at.sides[at.to_move],
        })
    }

    /// Includes every square from which a unit now on `from` would give check.
    #[inline(always)]
    pub(super) fn checking_squares(&self, at: &Position, piece: Piece, from: Square) -> SquareSet {
        let direct = match piece {
            Piece::King => SquareSet::EMPTY,
            Piece::Queen => self.orthogonal_checks | self.diagonal_checks,
            Piece::Rook => self.orthogonal_checks,
            Piece::Bishop => self.diagonal_checks,
            Piece::Knight => attacks::knight(self.king),
            Piece::Pawn => {
                attacks::pawn(!at.to_move, self.king) | SquareSet::rank(at.to_move.rank(7))
            }
        };
        if self.batteries.contains(from) { direct | !attacks::ray(self.king, from) } else { direct }
    }
}

/// How the side to move guards the squares that the enemy king might flee to.
pub(super) struct Net {
    /// The king's neighbours that its own units do not block.
    field: SquareSet,
    guarded: SquareSet,
    guarded_twice: SquareSet,
    /// Without the king, which cannot hide behind itself.
    occupied: SquareSet,
}

impl Net {
    #[inline(always)]
    pub(super) fn around(king: Square, at: &Position) -> Net {
        let (us, ours) = (at.to_move, at.sides[at.to_move]);
        let [left, right] = (at.pawns & ours).advanced(us).flanks();
        let mut net = Net {
            field: attacks::king(king) - at.sides[!us],
            guarded: left | right,
            guarded_twice: left & right,
            occupied: at.occupied() - king,
        };
        for from in at.kings & ours {
            net.guard(attacks::king(from));
        }
        for from in at.knights & ours {
            net.guard(attacks::knight(from));
        }
        for from in at.orthogonals & ours {
            net.guard(attacks::rook(from, net.occupied));
        }
        for from in at.diagonals & ours {
            net.guard(attacks::bishop(from, net.occupied));
        }
        net
    }

    #[inline(always)]
    fn guard(&mut self, squares: SquareSet) {
        self.guarded_twice |= self.guarded & squares;
        self.guarded |= squares;
    }

    /// Those of `targets` from which the unit on `from` could take all the flights that nothing
    /// else takes.
    #[inline(always)]
    pub(super) fn closing(
        &self,
        at: &Position,
        piece: Piece,
        from: Square,
        targets: SquareSet,
    ) -> SquareSet {
        let us = at.to_move;
        let given_up = attacks::of(us, piece, from, self.occupied) - self.guarded_twice;
        let mut flights = self.field & (!self.guarded | given_up);
        for behind in at.aiming_at(from) & at.sides[us] {
            flights -= attacks::ray(behind, from);
        }
        let mut closing = targets;
        for flight in flights {
            closing &= attacks::on_open_board(!us, piece, flight);
        }
        closing
    }
}

struct Hunt<'a> {
    at: &'a Position,
    target: Target,
    freedom: Freedom,
    net: Option<Net>,
}

impl Hunt<'_> {
    #[inline(always)]
    fn any_check_by(&self, piece: Piece, wanted: &mut impl FnMut(Step) -> bool) -> bool {
        let at = self.at;
        let mut units = at.pieces(piece) & at.sides[at.to_move];
        if piece == Piece::Pawn {
            units &=
                generate::pawns_near(at.to_move, self.target.king.into()) | self.target.batteries;
        }
        for from in units {
            let reach = generate::reach(at, piece, from);
            let mut targets =
                reach & self.target.checking_squares(at, piece, from) & self.freedom.for_unit(from);
            if targets.is_empty() {
                continue;
            }
            let promotes = piece == Piece::Pawn && from.rank() == at.to_move.rank(6);
            if let (Some(net), false) = (&self.net, promotes) {
                targets = net.closing(at, piece, from, targets);
            }
            if generate::any_step(piece, from, targets, wanted) {
                return true;
            }
        }
        false
    }
}

/// Offers legal moves, all checks among them, until `wanted` accepts one. With `flight_filter`
/// it may leave out those checks that allow the king to move.
#[inline(always)]
pub(super) fn any_check(
    at: &Position,
    flight_filter: bool,
    mut wanted: impl FnMut(Step) -> bool,
) -> bool {
    let Some(target) = Target::of(at) else { return false };
    let net = flight_filter.then(|| Net::around(target.king, at));
    let hunt = Hunt { at, target, freedom: Freedom::of(at), net };
    let wanted = &mut wanted;
    hunt.any_check_by(Piece::Queen, wanted)
        || hunt.any_check_by(Piece::Rook, wanted)
        || hunt.any_check_by(Piece::Bishop, wanted)
        || hunt.any_check_by(Piece::Knight, wanted)
        || hunt.any_check_by(Piece::Pawn, wanted)
        || (at.kings & hunt.target.batteries).first().is_some_and(|king| {
            let checks = hunt.target.checking_squares(at, Piece::King, king);
            generate::any_step(Piece::King, king, generate::flights(at, king, checks), wanted)
        })
        || generate::any_rare_move(at, &hunt.freedom, wanted)
}
