//! Generates legal moves. Pins and checks are worked out first, so that an ordinary move need not
//! be played to see whether it is legal.

use super::position::Position;
use super::step::{Special, Step};
use crate::board::{Castling, Piece, Side, Square, SquareSet, attacks};
use crate::rules::Move;

/// The units of one side that check a king, and the units that alone prevent a check.
pub(crate) struct KingAttackers {
    pub(crate) checkers: SquareSet,
    /// Units of either side that stand alone between a line piece and the king.
    pub(crate) blockers: SquareSet,
}

impl KingAttackers {
    #[inline(always)]
    pub(crate) fn on(at: &Position, king: Square, by: Side) -> KingAttackers {
        let mut checkers = at.leapers_attacking(king, by);
        let mut blockers = SquareSet::EMPTY;
        for line_piece in at.aiming_at(king) & at.sides[by] {
            let in_the_way = attacks::between(king, line_piece) & at.occupied();
            if in_the_way.is_empty() {
                checkers |= line_piece;
            } else if !in_the_way.has_several() {
                blockers |= in_the_way;
            }
        }
        KingAttackers { checkers, blockers }
    }
}

/// The squares to which the units of the side to move, other than the king, may go without leaving
/// that king in check.
pub(crate) struct LegalTargets {
    king: Square,
    pinned: SquareSet,
    /// Where a unit that is not pinned may go.
    pub(crate) targets: SquareSet,
    pub(crate) in_check: bool,
}

impl LegalTargets {
    #[inline(always)]
    pub(crate) fn of(at: &Position) -> LegalTargets {
        let (us, mut targets) = (at.to_move, !at.sides[at.to_move]);
        let Some(king) = at.king(us) else {
            let king = Square::new(0, 0);
            return LegalTargets { king, pinned: SquareSet::EMPTY, targets, in_check: false };
        };
        let KingAttackers { checkers, blockers } = KingAttackers::on(at, king, !us);
        if let Some(checker) = checkers.first() {
            targets = if checkers.has_several() {
                SquareSet::EMPTY
            } else {
                attacks::between(king, checker) | checker
            };
        }
        LegalTargets { king, pinned: blockers, targets, in_check: checkers.any() }
    }

    #[inline(always)]
    pub(crate) fn for_unit(&self, from: Square) -> SquareSet {
        if self.pinned.contains(from) {
            self.targets & attacks::ray(self.king, from)
        } else {
            self.targets
        }
    }
}

/// Where a unit of the side to move can go, apart from en passant and castling. The caller must
/// still remove the squares of its own side's units, and the moves that leave its king in check.
#[inline(always)]
pub(crate) fn reach(at: &Position, piece: Piece, from: Square) -> SquareSet {
    let us = at.to_move;
    match piece {
        Piece::Pawn => {
            SquareSet::of(from).pushed(us, at.occupied()) | attacks::pawn(us, from) & at.sides[!us]
        }
        _ => attacks::of(us, piece, from, at.occupied()),
    }
}

/// Every square from which a pawn could give a direct check to one of `kings` in one move other
/// than en passant, and perhaps some more.
#[inline(always)]
pub(crate) fn pawns_near(us: Side, kings: SquareSet) -> SquareSet {
    let one_short = kings.advanced(!us).beside().advanced(!us);
    one_short | one_short.advanced(!us) | one_short.beside() | SquareSet::rank(us.rank(6))
}

/// Offers the steps of one unit to these squares until `wanted` accepts one.
#[inline(always)]
pub(crate) fn any_step(
    piece: Piece,
    from: Square,
    targets: SquareSet,
    wanted: &mut impl FnMut(Step) -> bool,
) -> bool {
    if piece == Piece::Pawn && targets.meets(SquareSet::END_RANKS) {
        return targets.into_iter().any(|to| {
            let promotion = |piece| Step::special(Special::Promotion, piece, from, to);
            Piece::PROMOTIONS.into_iter().any(|piece| wanted(promotion(piece)))
        });
    }
    for to in targets {
        if wanted(Step::new(piece, from, to)) {
            return true;
        }
    }
    false
}

/// Offers legal moves until `wanted` accepts one. `limit` narrows each unit's arrival squares;
/// castling and en passant are always offered.
#[inline(always)]
pub(crate) fn any_move(
    at: &Position,
    mut limit: impl FnMut(Piece, Square, SquareSet) -> SquareSet,
    mut wanted: impl FnMut(Step) -> bool,
) -> bool {
    let legal_targets = LegalTargets::of(at);
    let wanted = &mut wanted;
    any_move_of(Piece::Queen, at, &legal_targets, &mut limit, wanted)
        || any_move_of(Piece::Rook, at, &legal_targets, &mut limit, wanted)
        || any_move_of(Piece::Bishop, at, &legal_targets, &mut limit, wanted)
        || any_move_of(Piece::Knight, at, &legal_targets, &mut limit, wanted)
        || any_move_of(Piece::Pawn, at, &legal_targets, &mut limit, wanted)
        || at.king(at.to_move).is_some_and(
            #[inline(always)]
            |king| {
                any_step(
                    Piece::King,
                    king,
                    flights(
                        at,
                        king,
                        limit(Piece::King, king, attacks::king(king) - at.sides[at.to_move]),
                    ),
                    wanted,
                )
            },
        )
        || any_castling_or_en_passant(at, &legal_targets, wanted)
}

#[inline(always)]
fn any_move_of(
    piece: Piece,
    at: &Position,
    legal_targets: &LegalTargets,
    limit: &mut impl FnMut(Piece, Square, SquareSet) -> SquareSet,
    wanted: &mut impl FnMut(Step) -> bool,
) -> bool {
    for from in at.pieces(piece) & at.sides[at.to_move] {
        let targets = reach(at, piece, from) & legal_targets.for_unit(from);
        if any_step(piece, from, limit(piece, from, targets), wanted) {
            return true;
        }
    }
    false
}

#[inline(always)]
pub(crate) fn has_move(at: &Position) -> bool {
    let others = |piece, _, all| if piece == Piece::King { SquareSet::EMPTY } else { all };
    if let Some(king) = at.king(at.to_move) {
        // The king's captures are tried first, since an adjacent checking unit is often unguarded.
        let (field, occupied) = (attacks::king(king) - at.sides[at.to_move], at.occupied() - king);
        for to in (field & occupied).into_iter().chain(field - occupied) {
            if !at.is_attacked(to, !at.to_move, occupied) {
                return true;
            }
        }
    }
    any_move(at, others, |_| true)
}

/// Those of `among` to which the king of the side to move may go.
#[inline(always)]
pub(crate) fn flights(at: &Position, king: Square, among: SquareSet) -> SquareSet {
    let mut flights = (attacks::king(king) & among) - at.sides[at.to_move];
    for to in flights {
        if at.is_attacked(to, !at.to_move, at.occupied() - king) {
            flights -= to;
        }
    }
    flights
}

/// Offers the legal castlings and captures en passant.
#[inline(always)]
pub(crate) fn any_castling_or_en_passant(
    at: &Position,
    legal_targets: &LegalTargets,
    wanted: &mut impl FnMut(Step) -> bool,
) -> bool {
    let possible = at.ep_squares().any() || at.may_castle(at.to_move) && !legal_targets.in_check;
    possible && castlings_and_en_passant(at).any(wanted)
}

/// Castling and en passant move or remove two units, so each is played to see whether it is legal.
#[cold]
fn castlings_and_en_passant(at: &Position) -> impl Iterator<Item = Step> {
    let us = at.to_move;
    let en_passant = at.ep_squares().into_iter().flat_map(move |to| {
        let capturers = attacks::pawn(!us, to) & at.pawns & at.sides[us];
        capturers
            .into_iter()
            .map(move |from| Step::special(Special::EnPassant, Piece::Pawn, from, to))
    });
    let castlings = Castling::on_rank(us.rank(0))
        .into_iter()
        .filter(move |it| {
            at.may_castle_with(it.corner)
                && !attacks::between(it.king, it.corner).meets(at.occupied())
                && !at.in_check(us)
                && !at.is_attacked(it.crossed, !us, at.occupied())
        })
        .map(|it| Step::special(Special::Castling, Piece::King, it.king, it.to));
    en_passant.chain(castlings).filter(|&step| at.after_if_safe(step).is_some())
}

/// The position after a step that was legal somewhere else, if it is legal here.
#[inline(always)]
pub(crate) fn replay(at: &Position, step: Step) -> Option<Position> {
    let (us, piece, from) = (at.to_move, step.departing(), step.departure());
    if !(at.pieces(piece) & at.sides[us]).contains(from) {
        return None;
    }
    let to = step.arrival();
    let possible = match (step.kind(), piece) {
        (Special::EnPassant | Special::Castling, _) => {
            castlings_and_en_passant(at).any(|legal| legal == step)
        }
        (_, Piece::Pawn) => reach(at, Piece::Pawn, from).contains(to),
        _ => !at.sides[us].contains(to) && !attacks::between(from, to).meets(at.occupied()),
    };
    if possible { at.after_if_safe(step) } else { None }
}
