//! Finds the candidates for the last move but one of a helpmate.
//!
//! [`PossibleMates`] lists every mate that the opponent could give after one more move, whether
//! that move forces the mate or only allows it. So a move that prepares none of them allows no mate.
//! Castling and en passant change more squares than the list provides for, and are always offered.

use super::possible_mates::{MoveSet, PossibleMates};
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// Offers legal moves until `wanted` accepts one. Every move that allows a mate in one is among them.
#[inline(always)]
pub(super) fn any_preparing_try(
    at: &Position,
    mut wanted: impl FnMut(Step, &Position) -> bool,
) -> bool {
    let Some(king) = at.king(at.to_move) else { return false };
    let mut moves = MoveSet::default();
    if at.may_castle(!at.to_move) {
        moves = MoveSet::ALL;
    } else {
        PossibleMates::around(king, at).each_mate(
            #[inline(always)]
            |mate| moves = moves.or(MoveSet::preparing(mate, king)),
        );
    }
    (moves.any() || at.may_castle(at.to_move) || at.ep_squares().any())
        && generate::any_move(
            at,
            #[inline(always)]
            |piece, from, targets| targets & moves.for_unit(piece, from),
            #[inline(always)]
            |step| wanted(step, &at.after(step)),
        )
}
