//! The last two half moves of a selfmate: only attacks after which every defence could mate.
//!
//! An attack is not played if it fails in one of four ways. It prepares none of the mates of the
//! [`Snare`]. It checks, and no such mate could parry that. It leaves the defending king a flight,
//! and no such mate is by that king. Or it gives no check and spares a harmless defence.

use super::checks::{Net, Target};
use super::snare::{Choice, Snare, checks_through};
use super::weakness::weaknesses;
use crate::board::{Piece, Square, SquareSet};
use crate::pruning::{Pruning, Prunings};
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::{Special, Step};

/// What the defender's possible mates leave to the attacker.
#[derive(Default)]
struct Prospects {
    choice: Choice,
    /// From where a check could be parried by a mate.
    forcing: SquareSet,
    /// Where the attacker's king could be mated by a move of the other.
    exposed: SquareSet,
}

impl Prospects {
    const ALL: Prospects =
        Prospects { choice: Choice::ALL, forcing: SquareSet::ALL, exposed: SquareSet::ALL };

    #[inline(always)]
    fn of(at: &Position, victim: Square, king: Square) -> Prospects {
        let mut found = Prospects::default();
        Snare::around(victim, at).each_mate(
            #[inline(always)]
            |mate| {
                let mut choice = Choice::default();
                if mate.king == victim {
                    choice.prepare(mate);
                } else if (mate.to_fill | mate.to_clear).is_empty() {
                    choice.king_to |= mate.king;
                }
                if !choice.any() {
                    return;
                }
                found.choice = found.choice.or(choice);
                found.forcing |= checks_through(king, mate.to);
                if mate.piece == Piece::King {
                    found.exposed |= mate.king;
                    found.forcing = SquareSet::ALL;
                } else if mate.may_be_in_passing(!at.to_move) {
                    found.forcing |= SquareSet::of(mate.to).advanced(at.to_move);
                }
            },
        );
        found
    }
}

/// Offers legal moves until `wanted` accepts one; among them, once each, are all that leave the
/// opponent nothing but mates.
#[inline(always)]
pub(super) fn any_compelling_try(
    at: &Position,
    prunings: Prunings,
    mut wanted: impl FnMut(Step, &Position) -> bool,
) -> bool {
    let (us, them) = (at.to_move, !at.to_move);
    let Some(victim) = at.king(us) else { return false };
    let is_plain = prunings.has(Pruning::Snares) && !at.may_castle(them);
    let king = at.king(them).filter(|_| is_plain);
    let Prospects { choice, forcing, exposed } = match king {
        Some(king) => Prospects::of(at, victim, king),
        None => Prospects::ALL,
    };
    if !choice.any() && !at.may_castle(us) && at.passed_squares().is_empty() {
        return false;
    }
    let (target, mut weak) = (Target::of(at), None);
    let takes_flights = prunings.has(Pruning::FlightFilter) && !exposed.contains(victim);
    let net = match king {
        Some(king) if takes_flights => Some(Net::around(king, at)),
        _ => None,
    };
    generate::any_move(
        at,
        #[inline(always)]
        |piece, from, mut targets| {
            targets &= choice.for_unit(piece, from);
            let promotes = piece == Piece::Pawn && from.rank() == us.rank(6);
            let Some(target) = target.as_ref().filter(|_| targets.any() && !promotes) else {
                return targets;
            };
            let checks = target.checking_squares(at, piece, from);
            if !target.batteries.contains(from) {
                targets -= checks - forcing;
            }
            if let Some(net) = &net {
                let exposing =
                    if piece == Piece::King { targets & exposed } else { SquareSet::EMPTY };
                targets = net.closing(at, piece, from, targets) | exposing;
            }
            if (targets - checks).any() {
                // Written out, so that it is compiled along with its caller.
                if weak.is_none() {
                    weak = Some(weaknesses(at, victim));
                }
                for weakness in weak.iter().flatten() {
                    targets &= checks | weakness.spoilers(piece, from);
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
    let Some(target) = Target::of(at) else { return false };
    let harmless = |piece, from, all: SquareSet| all - target.checking_squares(at, piece, from);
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
