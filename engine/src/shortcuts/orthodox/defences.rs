//! Guesses which defence refutes with the least work. Only the order of the search depends on it.
//!
//! The weights were fitted to long directmates that are not in the benchmarks. For [`deep_rank`],
//! every defence was searched in 44,000 positions, and the weights were chosen so that the defence
//! with the highest rank costs little more than the cheapest: a tenth, in the geometric mean.

use crate::board::{Piece, Side, Square, SquareSet, attacks};
use crate::rules::Move;
use crate::rules::orthodox::generate::{self, LegalTargets};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::{Special, Step};
use crate::shortcuts::sixteenths_of_log;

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

/// Like [`rank`], where the attacker has `length` moves, four or more. The longer the play, the
/// less flights matter, and the more it does what the attacker keeps and whether checks can go on.
#[inline(always)]
pub(super) fn deep_rank(at: &Position, defence: Step, length: u16) -> i32 {
    let (next, us, to) = (at.after(defence), at.to_move, defence.arrival());
    let Attacks { legal, unchecked, arrivals, flights, in_check } = Attacks::in_position(&next);
    let (legal, unchecked) = (sixteenths_of_log(legal), sixteenths_of_log(unchecked));
    // The loss of a queen shows well enough in the attacker's moves.
    let taken = match at.piece_on(to) {
        Some(Piece::Rook | Piece::Bishop | Piece::Knight) => 12,
        Some(Piece::Pawn) if us.rank(to.rank()) < 3 => 10,
        _ => 0,
    };
    let at_risk = match arrivals & next.sides[us] {
        exposed if exposed.meets(next.orthogonals) => 13,
        exposed if exposed.meets(next.diagonals | next.knights) => 9,
        exposed => 5 * i32::from(exposed.any()),
    };
    if length <= 4 {
        let safety = [0, 9, 13, 16, 18][flights.min(4) as usize] + 17 * i32::from(in_check);
        return taken - at_risk + safety - (38 * legal + 22 * unchecked) / 16;
    }
    let checks = match in_check {
        true if arrivals.contains(to) => 40,
        true => 54,
        false => 35 * i32::from(can_check(&next, us)),
    };
    let queens = defence.kind() == Special::Promotion && defence.arriving() == Piece::Queen;
    let material = taken * (i32::from(length.min(9)) - 3) / 2 + 18 * i32::from(queens);
    material - at_risk + checks - 30 * (legal + unchecked) / 16
}

/// Whether one of the side's pieces could give a direct check, if it were to move.
#[inline(always)]
fn can_check(at: &Position, side: Side) -> bool {
    let Some(king) = at.king(!side) else { return false };
    let (occupied, own) = (at.occupied(), at.sides[side]);
    let (straight, oblique) =
        (attacks::rook(king, occupied) - own, attacks::bishop(king, occupied) - own);
    let checks_from = |unit: Square| match at.orthogonals.contains(unit) {
        true if at.diagonals.contains(unit) => straight | oblique,
        true => straight,
        false => oblique,
    };
    let promoting = (at.pawns & own).advanced(side) & SquareSet::END_RANKS;
    let mut checks = (promoting - occupied) & (straight | oblique);
    for from in at.orthogonals & own {
        checks |= attacks::rook(from, occupied) & checks_from(from);
    }
    for from in at.diagonals & own {
        checks |= attacks::bishop(from, occupied) & checks_from(from);
    }
    for from in at.knights & own {
        checks |= attacks::knight(from) & (attacks::knight(king) - own);
    }
    checks |= ((at.pawns & own).advanced(side) - occupied) & attacks::pawn(!side, king);
    checks.any()
}

/// What a defence leaves to the attacker. The counts are rough.
struct Attacks {
    legal: u32,
    /// How many moves the attacker would have if it were not in check.
    unchecked: u32,
    arrivals: SquareSet,
    /// The flights of the defender's king.
    flights: u32,
    in_check: bool,
}

impl Attacks {
    #[inline(always)]
    fn in_position(at: &Position) -> Attacks {
        let (us, legal_targets) = (at.to_move, LegalTargets::of(at));
        let (own, theirs) = (at.sides[us], at.sides[!us]);
        let occupied = at.occupied() - (at.kings & theirs);
        let (mut legal, mut unchecked, mut arrivals) = (0, 0, SquareSet::EMPTY);
        let mut count = |reach: SquareSet, allowed: SquareSet, weight: u32| {
            unchecked += weight * reach.len();
            legal += weight * (reach & allowed).len();
            arrivals |= reach & allowed;
        };
        let pawns = (at.pawns & own).advanced(us);
        let mut guarded = pawns.beside();
        let pawn_moves = (pawns - at.occupied()) | guarded & theirs;
        count(pawn_moves, legal_targets.targets, 1);
        count(pawn_moves & SquareSet::END_RANKS, legal_targets.targets, 3);
        for from in at.orthogonals & own {
            let attacked = attacks::rook(from, occupied);
            guarded |= attacked;
            count(attacked - own, legal_targets.for_unit(from), 1);
        }
        for from in at.diagonals & own {
            let attacked = attacks::bishop(from, occupied);
            guarded |= attacked;
            count(attacked - own, legal_targets.for_unit(from), 1);
        }
        for from in at.knights & own {
            guarded |= attacks::knight(from);
            count(attacks::knight(from) - own, legal_targets.for_unit(from), 1);
        }
        if let Some(king) = at.king(us) {
            guarded |= attacks::king(king);
            count(
                attacks::king(king) - own - guarded_by(at, !us, at.occupied() - king),
                SquareSet::ALL,
                1,
            );
        }
        let flights = at.king(!us).map_or(0, |it| (attacks::king(it) - theirs - guarded).len());
        Attacks { legal, unchecked, arrivals, flights, in_check: legal_targets.in_check }
    }
}

#[inline(always)]
fn guarded_by(at: &Position, side: Side, occupied: SquareSet) -> SquareSet {
    let own = at.sides[side];
    let mut guarded = (at.pawns & own).advanced(side).beside() | (at.kings & own).neighbours();
    for from in at.orthogonals & own {
        guarded |= attacks::rook(from, occupied);
    }
    for from in at.diagonals & own {
        guarded |= attacks::bishop(from, occupied);
    }
    for from in at.knights & own {
        guarded |= attacks::knight(from);
    }
    guarded
}
