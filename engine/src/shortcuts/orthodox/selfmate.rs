//! Finds the candidates for the last attack of a selfmate, after which every defence must mate.
//!
//! An attack is left out only if it surely leaves a defence that does not mate, or no defence at
//! all. That is so in four cases, of which the first three rely on [`PossibleMates`] listing every
//! real mate. It prepares none of those mates. It checks, and none of them could parry the check.
//! It leaves the defender's king a flight, and none of them is a move of that king. Or it gives no
//! check, and does not spoil some harmless defence.

use super::checks::{EnemyKing, MatingNet};
use super::harmless::harmless_defences;
use super::possible_mates::{MoveSet, PossibleMates, checks_through};
use crate::board::{Piece, Square, SquareSet};
use crate::pruning::{Pruning, Prunings};
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::{Special, Step};

/// What the defender's possible mates demand of the last attack.
#[derive(Default)]
struct Demands {
    /// The attacks that prepare one of the mates.
    moves: MoveSet,
    /// The squares from which the attacker can give a check that one of the mates could parry.
    forcing: SquareSet,
    /// The squares on which the attacker's king could be mated by a move of the defender's king.
    exposed: SquareSet,
}

impl Demands {
    const ALL: Demands =
        Demands { moves: MoveSet::ALL, forcing: SquareSet::ALL, exposed: SquareSet::ALL };

    #[inline(always)]
    fn of(at: &Position, attacker_king: Square, king: Square) -> Demands {
        let mut found = Demands::default();
        PossibleMates::around(attacker_king, at).each_mate(
            #[inline(always)]
            |mate| {
                let moves = MoveSet::preparing(mate, attacker_king);
                if !moves.any() {
                    return;
                }
                found.moves = found.moves.or(moves);
                found.forcing |= checks_through(king, mate.to);
                if mate.piece == Piece::King {
                    found.exposed |= mate.king;
                    found.forcing = SquareSet::ALL;
                } else if mate.may_be_en_passant(!at.to_move) {
                    found.forcing |= SquareSet::of(mate.to).advanced(at.to_move);
                }
            },
        );
        found
    }
}

/// Offers legal moves until `wanted` accepts one. Every move that leaves the opponent nothing but
/// mating moves is among them, exactly once.
#[inline(always)]
pub(super) fn any_compelling_try(
    at: &Position,
    prunings: Prunings,
    mut wanted: impl FnMut(Step, &Position) -> bool,
) -> bool {
    let (us, them) = (at.to_move, !at.to_move);
    let Some(attacker_king) = at.king(us) else { return false };
    let is_plain = prunings.has(Pruning::Snares) && !at.may_castle(them);
    let king = at.king(them).filter(|_| is_plain);
    let Demands { moves, forcing, exposed } = match king {
        Some(king) => Demands::of(at, attacker_king, king),
        None => Demands::ALL,
    };
    if !moves.any() && !at.may_castle(us) && at.ep_squares().is_empty() {
        return false;
    }
    let (enemy_king, mut defences) = (EnemyKing::of(at), None);
    let takes_flights = prunings.has(Pruning::FlightFilter) && !exposed.contains(attacker_king);
    let net = match king {
        Some(king) if takes_flights => Some(MatingNet::around(king, at)),
        _ => None,
    };
    generate::any_move(
        at,
        #[inline(always)]
        |piece, from, mut targets| {
            targets &= moves.for_unit(piece, from);
            let promotes = piece == Piece::Pawn && from.rank() == us.rank(6);
            let Some(enemy_king) = enemy_king.as_ref().filter(|_| targets.any() && !promotes)
            else {
                return targets;
            };
            let checks = enemy_king.checking_squares(at, piece, from);
            if !enemy_king.batteries.contains(from) {
                targets -= checks - forcing;
            }
            if let Some(net) = &net {
                let exposing =
                    if piece == Piece::King { targets & exposed } else { SquareSet::EMPTY };
                targets = net.closing(at, piece, from, targets) | exposing;
            }
            if (targets - checks).any() {
                // `get_or_insert_with` is avoided so that this is compiled with the caller's
                // processor features.
                if defences.is_none() {
                    defences = Some(harmless_defences(at, attacker_king));
                }
                for harmless in defences.iter().flatten() {
                    targets &= checks | harmless.spoilers(piece, from);
                }
            }
            targets
        },
        #[inline(always)]
        |step| wanted(step, &at.after(step)),
    )
}

/// Whether the side to move has a move, and mates with every one.
#[inline(always)]
pub(super) fn must_mate(at: &Position, is_mate: impl Fn(&Position) -> bool) -> bool {
    let Some(enemy_king) = EnemyKing::of(at) else { return false };
    let harmless = |piece, from, all: SquareSet| all - enemy_king.checking_squares(at, piece, from);
    let plain = |step: Step| step.kind() == Special::None;
    if generate::any_move(at, harmless, plain) {
        return false;
    }
    let mut has_move = false;
    let escapes = |step| {
        has_move = true;
        !is_mate(&at.after(step))
    };
    !generate::any_move(at, |_, _, all| all, escapes) && has_move
}
