//! Finds the candidates for the key of a selfmate in two: the attacks that could still lead to a
//! mate after a harmless defence.
//!
//! The defence is played as if the attacker had passed, and the defender's [`PossibleMates`] are
//! listed in the position after it. That list stays valid for any attack that does not spoil the
//! defence, check, capture or move the king. Such an attack and the second one must together
//! prepare one of the mates, and also compel it: either by a check that the mate parries, or by
//! zugzwang, stopping every unit that cannot mate. An attack that cannot be part of this is refuted
//! by the defence, so leaving it out loses no solution.

use smallvec::SmallVec;

use super::checks::EnemyKing;
use super::harmless::HarmlessDefence;
use super::possible_mates::{Mate, MoveSet, PossibleMates, checks_through};
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::Move;
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::{Special, Step};

/// At most this many defences are examined, and [`MOST_KEPT`] used. More would cost more time than
/// they save.
const MOST_TRIED: usize = 12;
const MOST_KEPT: usize = 3;

/// A defence that refutes most attacks.
struct Refuter {
    harmless: HarmlessDefence,
    flight: Option<Square>,
    /// The attacks that might succeed although they leave the defence playable.
    hopeful: MoveSet,
}

impl Refuter {
    #[inline(always)]
    fn of(passed: &Position, defence: Step, attacker_king: Square) -> Option<Refuter> {
        let (next, us) = (passed.after(defence), !passed.to_move);
        if defence.kind() != Special::None || next.in_check(us) || next.ep_squares().any() {
            return None;
        }
        let hopeful = hopeful_attacks(&next, attacker_king, next.king(!us)?);
        if hopeful.to == SquareSet::ALL {
            return None;
        }
        let (piece, from, to) = (defence.departing(), defence.departure(), defence.arrival());
        let mut harmless = HarmlessDefence::of(passed, piece, from, to, attacker_king);
        let flight = (piece == Piece::King).then_some(to);
        if flight.is_some() {
            for behind in passed.aiming_at(to) & passed.sides[us] {
                harmless.squares |= attacks::between(behind, to);
            }
        } else if piece == Piece::Pawn && from.rank().abs_diff(to.rank()) == 2 {
            // A pawn that arrives there could capture en passant.
            harmless.squares |= SquareSet::of(to).beside();
        }
        Some(Refuter { harmless, flight, hopeful })
    }

    /// The arrival squares of one of the attacker's units that this defence might not refute.
    #[inline(always)]
    fn spared(&self, at: &Position, piece: Piece, from: Square) -> SquareSet {
        let guarding = |flight| attacks::on_open_board(!at.to_move, piece, flight);
        self.hopeful.for_unit(piece, from)
            | self.harmless.spoilers(piece, from)
            | self.flight.map_or(SquareSet::EMPTY, guarding)
    }
}

/// The first attacks that could prepare a mate together with a second. Only the second may be a
/// move of the king.
#[inline(always)]
fn preparing(mate: Mate, attacker_king: Square) -> MoveSet {
    let mut moves = MoveSet::default();
    match (mate.to_fill.len(), mate.to_clear.len()) {
        _ if mate.king != attacker_king => moves.prepare(mate),
        (0..2, 0..2) => moves.to = SquareSet::ALL,
        (2, 0..3) => moves.to = mate.to_fill,
        (0..2, 2) => moves.from = mate.to_clear,
        _ => {}
    }
    moves
}

/// Keeps those of the `preparing` attacks after which the second could be a check that the mate
/// parries.
#[inline(always)]
fn forcing(
    at: &Position,
    (attacker_king, king): (Square, Square),
    mate: Mate,
    preparing: MoveSet,
) -> MoveSet {
    let (ours, theirs) = (at.sides[at.to_move], at.sides[!at.to_move]);
    let line = checks_through(king, mate.to);
    if mate.piece == Piece::King || mate.may_be_en_passant(!at.to_move) {
        preparing
    } else if line.is_empty() || attacks::between(king, mate.to).meets(theirs) {
        MoveSet::default()
    } else if mate.king != attacker_king {
        // The attacker's king can check only by leaving the line.
        if attacks::ray(king, mate.to).contains(attacker_king) {
            preparing
        } else {
            MoveSet::default()
        }
    } else if mate.to_fill.is_empty() || line.meets(mate.to_fill | at.aiming_at(king) & ours) {
        preparing
    } else {
        // The check fills no square, unless the first attack builds a battery for it.
        MoveSet::to(line | mate.to_fill)
    }
}

/// If one of the defender's units surely has a move and cannot be pinned, returns the squares on
/// which an attack could capture or block it. Otherwise the set is empty.
#[inline(always)]
fn stops(at: &Position, (attacker_king, king): (Square, Square), unit: Square) -> SquareSet {
    let (them, inside) = (!at.to_move, attacks::between(king, unit));
    let may_be_pinned =
        !inside.meets(at.sides[them]) && (attacks::ray(king, unit) - inside).has_several();
    let (moves, blocks) = match at.piece_on(unit) {
        Some(Piece::Pawn) => {
            let front = SquareSet::of(unit).advanced(them) - at.occupied();
            (front, front)
        }
        Some(piece) => (
            attacks::of(them, piece, unit, SquareSet::ALL) - at.sides[them] - attacker_king,
            SquareSet::EMPTY,
        ),
        None => Default::default(),
    };
    if moves.any() && !may_be_pinned { blocks | unit } else { SquareSet::EMPTY }
}

/// The first attacks that might still succeed, given the position after the defence.
#[inline(always)]
fn hopeful_attacks(at: &Position, attacker_king: Square, king: Square) -> MoveSet {
    let (mut by_check, mut by_zugzwang) = (MoveSet::default(), MoveSet::default());
    let mut idle = at.sides[!at.to_move] - king;
    PossibleMates::around_in_two(attacker_king, at).each_mate(
        #[inline(always)]
        |mate| {
            let moves = preparing(mate, attacker_king);
            if moves.any() {
                idle -= mate.from;
                by_zugzwang = by_zugzwang.or(moves);
                by_check = by_check.or(forcing(at, (attacker_king, king), mate, moves));
            }
        },
    );
    // Zugzwang needs every unit that cannot mate to be stopped, and one attack stops at most one.
    let (mut count, mut squares) = (0, SquareSet::EMPTY);
    for unit in if by_zugzwang.any() { idle } else { SquareSet::EMPTY } {
        let stops = stops(at, (attacker_king, king), unit);
        (count, squares) = (count + u8::from(stops.any()), squares | stops);
    }
    match count {
        0 | 1 => by_check.or(by_zugzwang),
        2 => by_check.or(MoveSet::to(squares)),
        _ => by_check,
    }
}

/// Appends legal moves, among them all that force a selfmate in at most two. Returns `None`, and
/// appends nothing, where the argument does not apply: the attacker is in check, or a side may
/// castle or has no king.
#[inline(always)]
pub(super) fn list_attacks(at: &Position, out: &mut Vec<Step>) -> Option<()> {
    let (us, passed) = (at.to_move, at.after_pass());
    let is_plain = !at.may_castle(us) && !at.may_castle(!us) && !at.in_check(us);
    let (attacker_king, enemy_king) = (at.king(us).filter(|_| is_plain)?, EnemyKing::of(at)?);
    let mut defences = SmallVec::<[Step; MOST_TRIED]>::new();
    generate::any_move(
        &passed,
        |_, _, all| all,
        |defence| {
            defences.push(defence);
            defences.len() == MOST_TRIED
        },
    );
    let mut refuters = SmallVec::<[Refuter; MOST_KEPT]>::new();
    for defence in defences {
        if refuters.len() < MOST_KEPT
            && let Some(refuter) = Refuter::of(&passed, defence, attacker_king)
        {
            refuters.push(refuter);
        }
    }
    generate::any_move(
        at,
        #[inline(always)]
        |piece, from, targets| {
            let spared =
                refuters.iter().fold(SquareSet::ALL, |all, it| all & it.spared(at, piece, from));
            let always = at.sides[!us] | enemy_king.checking_squares(at, piece, from);
            if piece == Piece::King { targets } else { targets & (spared | always) }
        },
        |step| {
            out.push(step);
            false
        },
    );
    Some(())
}
