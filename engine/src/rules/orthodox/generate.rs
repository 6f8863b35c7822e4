//! Legal moves, from pins and checks rather than by trial.

use super::position::Position;
use super::step::{Special, Step};
use crate::board::{Castling, Piece, Side, Square, SquareSet, attacks};
use crate::rules::Move;

/// The lines of one side that bear on a king.
pub(crate) struct Pressure {
    pub(crate) checkers: SquareSet,
    /// Units of either side that stand alone between a line piece and the king.
    pub(crate) screens: SquareSet,
}

impl Pressure {
    #[inline(always)]
    pub(crate) fn on(at: &Position, king: Square, by: Side) -> Pressure {
        let mut checkers = at.leapers_attacking(king, by);
        let mut screens = SquareSet::EMPTY;
        for line_piece in at.aiming_at(king) & at.sides[by] {
            let in_the_way = attacks::between(king, line_piece) & at.occupied();
            if in_the_way.is_empty() {
                checkers |= line_piece;
            } else if !in_the_way.has_several() {
                screens |= in_the_way;
            }
        }
        Pressure { checkers, screens }
    }
}

/// Where the units of the side to move, king apart, may go without leaving it in check.
pub(crate) struct Freedom {
    king: Square,
    pinned: SquareSet,
    targets: SquareSet,
    pub(crate) in_check: bool,
}

impl Freedom {
    #[inline(always)]
    pub(crate) fn of(at: &Position) -> Freedom {
        let (us, mut targets) = (at.to_move, !at.sides[at.to_move]);
        let Some(king) = at.king(us) else {
            let king = Square::new(0, 0);
            return Freedom { king, pinned: SquareSet::EMPTY, targets, in_check: false };
        };
        let Pressure { checkers, screens } = Pressure::on(at, king, !us);
        if let Some(checker) = checkers.first() {
            targets = if checkers.has_several() {
                SquareSet::EMPTY
            } else {
                attacks::between(king, checker) | checker
            };
        }
        Freedom { king, pinned: screens, targets, in_check: checkers.any() }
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

/// Where a unit of the side to move can go, en passant and castling aside, if neither its king's
/// safety nor a friend on the square is of concern.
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

/// Includes every square from which a pawn could check one of `kings` by itself in one move,
/// en passant aside.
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
    let freedom = Freedom::of(at);
    let wanted = &mut wanted;
    any_move_of(Piece::Queen, at, &freedom, &mut limit, wanted)
        || any_move_of(Piece::Rook, at, &freedom, &mut limit, wanted)
        || any_move_of(Piece::Bishop, at, &freedom, &mut limit, wanted)
        || any_move_of(Piece::Knight, at, &freedom, &mut limit, wanted)
        || any_move_of(Piece::Pawn, at, &freedom, &mut limit, wanted)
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
        || any_rare_move(at, &freedom, wanted)
}

#[inline(always)]
fn any_move_of(
    piece: Piece,
    at: &Position,
    freedom: &Freedom,
    limit: &mut impl FnMut(Piece, Square, SquareSet) -> SquareSet,
    wanted: &mut impl FnMut(Step) -> bool,
) -> bool {
    for from in at.pieces(piece) & at.sides[at.to_move] {
        let targets = reach(at, piece, from) & freedom.for_unit(from);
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
        // Captures come first, since a check from next door is often unguarded.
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
pub(crate) fn any_rare_move(
    at: &Position,
    freedom: &Freedom,
    wanted: &mut impl FnMut(Step) -> bool,
) -> bool {
    let possible = at.passed_squares().any() || at.may_castle(at.to_move) && !freedom.in_check;
    possible && rare_moves(at).any(wanted)
}

/// These move or remove two units, so each is tried on the board.
#[cold]
fn rare_moves(at: &Position) -> impl Iterator<Item = Step> {
    let us = at.to_move;
    let en_passant = at.passed_squares().into_iter().flat_map(move |to| {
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
        (Special::EnPassant | Special::Castling, _) => rare_moves(at).any(|rare| rare == step),
        (_, Piece::Pawn) => reach(at, Piece::Pawn, from).contains(to),
        _ => !at.sides[us].contains(to) && !attacks::between(from, to).meets(at.occupied()),
    };
    if possible { at.after_if_safe(step) } else { None }
}
