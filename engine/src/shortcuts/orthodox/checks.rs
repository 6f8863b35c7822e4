//! Finds the candidates for the last move of a mate: the checks that could take every flight.
//!
//! Neither of the two filters loses a mate. The first keeps only checks, and a move checks only by
//! arriving on a square that attacks the king or by opening a battery.
//!
//! The second drops a check that surely leaves a flight. After a move, a square beside the king is
//! guarded only if another unit guarded it before, if a line through the vacated square reaches it,
//! or if the moved unit attacks it. The last two are overestimated by ignoring whatever stands in
//! the way. Promotions skip the second filter, and castling and en passant skip both.

use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::orthodox::generate::{self, KingAttackers, LegalTargets};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// The enemy king, and the ways in which the side to move could check it.
pub(super) struct EnemyKing {
    king: Square,
    orthogonal_checks: SquareSet,
    diagonal_checks: SquareSet,
    /// The front pieces of our batteries, which give check by leaving their line.
    pub(super) batteries: SquareSet,
}

impl EnemyKing {
    #[inline(always)]
    pub(super) fn of(at: &Position) -> Option<EnemyKing> {
        let king = at.king(!at.to_move)?;
        Some(EnemyKing {
            king,
            orthogonal_checks: attacks::rook(king, at.occupied()),
            diagonal_checks: attacks::bishop(king, at.occupied()),
            batteries: KingAttackers::on(at, king, at.to_move).blockers & at.sides[at.to_move],
        })
    }

    /// Every square on which the unit now on `from` would give check, and perhaps some more.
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
pub(super) struct MatingNet {
    /// The squares beside the king that its own units do not block.
    field: SquareSet,
    guarded: SquareSet,
    guarded_twice: SquareSet,
    /// All units but the enemy king, which cannot escape a line piece by stepping along its line.
    occupied: SquareSet,
}

impl MatingNet {
    #[inline(always)]
    pub(super) fn around(king: Square, at: &Position) -> MatingNet {
        let (us, ours) = (at.to_move, at.sides[at.to_move]);
        let [left, right] = (at.pawns & ours).advanced(us).flanks();
        let mut net = MatingNet {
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

    /// Keeps those of `targets` from which the unit now on `from` could guard all the flights that
    /// no other unit guards.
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

struct CheckGenerator<'a> {
    at: &'a Position,
    enemy_king: EnemyKing,
    legal_targets: LegalTargets,
    net: Option<MatingNet>,
}

impl CheckGenerator<'_> {
    #[inline(always)]
    fn any_check_by(&self, piece: Piece, wanted: &mut impl FnMut(Step) -> bool) -> bool {
        let at = self.at;
        let mut units = at.pieces(piece) & at.sides[at.to_move];
        if piece == Piece::Pawn {
            units &= generate::pawns_near(at.to_move, self.enemy_king.king.into())
                | self.enemy_king.batteries;
        }
        for from in units {
            let reach = generate::reach(at, piece, from);
            let mut targets = reach
                & self.enemy_king.checking_squares(at, piece, from)
                & self.legal_targets.for_unit(from);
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

/// Offers legal moves until `wanted` accepts one. Every check is among them, except that with
/// `flight_filter` it may leave out checks that allow the king to move.
#[inline(always)]
pub(super) fn any_check(
    at: &Position,
    flight_filter: bool,
    mut wanted: impl FnMut(Step) -> bool,
) -> bool {
    let Some(enemy_king) = EnemyKing::of(at) else { return false };
    let net = flight_filter.then(|| MatingNet::around(enemy_king.king, at));
    let generator = CheckGenerator { at, enemy_king, legal_targets: LegalTargets::of(at), net };
    let wanted = &mut wanted;
    generator.any_check_by(Piece::Queen, wanted)
        || generator.any_check_by(Piece::Rook, wanted)
        || generator.any_check_by(Piece::Bishop, wanted)
        || generator.any_check_by(Piece::Knight, wanted)
        || generator.any_check_by(Piece::Pawn, wanted)
        || (at.kings & generator.enemy_king.batteries).first().is_some_and(|king| {
            let checks = generator.enemy_king.checking_squares(at, Piece::King, king);
            generate::any_step(Piece::King, king, generate::flights(at, king, checks), wanted)
        })
        || generate::any_castling_or_en_passant(at, &generator.legal_targets, wanted)
}
