//! Finds the candidates for the last moves of the side that is mated in help play.
//!
//! [`PossibleMates`] lists every mate that the opponent could give after one more move, whether
//! that move forces the mate or only allows it. So a move that prepares none of them allows no mate.
//! Castling and en passant change more squares than the list provides for, and are always offered.
//!
//! The list also holds after a first move of a series that neither captures nor moves the king. The
//! opponent's units are then as they were, and at most one more square is filled and one cleared. So
//! such a move is left out if every mate would still need more than a second move can do.

use super::checks::EnemyKing;
use super::possible_mates::{MoveSet, PossibleMates};
use crate::board::{Piece, SquareSet};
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

/// Lists the checks, and the moves after which a second one could allow a mate in one. Gives `None`
/// and lists nothing if a side lacks its king or may castle.
#[inline(always)]
pub(super) fn list_first_of_two(at: &Position, out: &mut Vec<Step>) -> Option<()> {
    let (us, them) = (at.to_move, !at.to_move);
    let enemy_king = EnemyKing::of(at).filter(|_| !at.may_castle(us) && !at.may_castle(them))?;
    let king = at.king(us)?;
    let mut moves = MoveSet { to: at.sides[them], king_to: SquareSet::ALL, ..MoveSet::default() };
    PossibleMates::around_in_two(king, at).each_mate(
        #[inline(always)]
        |mate| {
            // The second move can fill and clear a square, unless the king needs it for its step.
            let most = if mate.king == king { 2 } else { 1 };
            match (mate.to_fill.len(), mate.to_clear.len()) {
                (fills, clears) if fills > most || clears > most => {}
                (fills, _) if fills == most => moves.to |= mate.to_fill,
                (_, clears) if clears == most => moves.from |= mate.to_clear,
                _ => moves.to = SquareSet::ALL,
            }
        },
    );
    generate::any_move(
        at,
        #[inline(always)]
        |piece: Piece, from, targets| {
            targets & (moves.for_unit(piece, from) | enemy_king.checking_squares(at, piece, from))
        },
        |step| {
            out.push(step);
            false
        },
    );
    Some(())
}
