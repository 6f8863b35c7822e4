//! A selfmate in two: only attacks that could still lead to a mate after a harmless defence.
//!
//! Play such a defence as if the attacker had passed, and list the mates of the [`Snare`]. An attack
//! that neither spoils the defence nor checks, captures or moves the king leaves that list valid.
//! It and the second attack must then prepare one of the mates, and compel it: by a check that the
//! mate parries, or by stopping every unit that cannot mate. Any other attack fails to that defence.

use smallvec::SmallVec;

use super::checks::Target;
use super::snare::{Choice, Mate, Snare, checks_through};
use super::weakness::Weakness;
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::rules::Move;
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::{Special, Step};

/// Beyond these numbers, defences cost more to examine than they save.
const MOST_TRIED: usize = 12;
const MOST_KEPT: usize = 3;

/// A defence that refutes most attacks.
struct Refuter {
    weakness: Weakness,
    flight: Option<Square>,
    /// The attacks that might succeed even so.
    hopeful: Choice,
}

impl Refuter {
    #[inline(always)]
    fn of(passed: &Position, defence: Step, victim: Square) -> Option<Refuter> {
        let (next, us) = (passed.after(defence), !passed.to_move);
        if defence.kind() != Special::None || next.in_check(us) || next.passed_squares().any() {
            return None;
        }
        let hopeful = hopeful_attacks(&next, victim, next.king(!us)?);
        if hopeful.to == SquareSet::ALL {
            return None;
        }
        let (piece, from, to) = (defence.departing(), defence.departure(), defence.arrival());
        let mut weakness = Weakness::of(passed, piece, from, to, victim);
        let flight = (piece == Piece::King).then_some(to);
        if flight.is_some() {
            for behind in passed.aiming_at(to) & passed.sides[us] {
                weakness.squares |= attacks::between(behind, to);
            }
        } else if piece == Piece::Pawn && from.rank().abs_diff(to.rank()) == 2 {
            // A pawn that arrives there could capture en passant.
            weakness.squares |= SquareSet::of(to).beside();
        }
        Some(Refuter { weakness, flight, hopeful })
    }

    /// The arrivals of one of the attacker's units that it may not refute.
    #[inline(always)]
    fn spared(&self, at: &Position, piece: Piece, from: Square) -> SquareSet {
        let guarding = |flight| attacks::on_open_board(!at.to_move, piece, flight);
        self.hopeful.for_unit(piece, from)
            | self.weakness.spoilers(piece, from)
            | self.flight.map_or(SquareSet::EMPTY, guarding)
    }
}

/// The first of two attacks, of which only the second may be the king's, that could prepare a mate.
#[inline(always)]
fn preparing(mate: Mate, victim: Square) -> Choice {
    let mut choice = Choice::default();
    match (mate.to_fill.len(), mate.to_clear.len()) {
        _ if mate.king != victim => choice.prepare(mate),
        (0..2, 0..2) => choice.to = SquareSet::ALL,
        (2, 0..3) => choice.to = mate.to_fill,
        (0..2, 2) => choice.from = mate.to_clear,
        _ => {}
    }
    choice
}

/// Those of them after which the second could be a check that the mate parries.
#[inline(always)]
fn forcing(
    at: &Position,
    (victim, king): (Square, Square),
    mate: Mate,
    preparing: Choice,
) -> Choice {
    let (ours, theirs) = (at.sides[at.to_move], at.sides[!at.to_move]);
    let line = checks_through(king, mate.to);
    if mate.piece == Piece::King || mate.may_be_in_passing(!at.to_move) {
        preparing
    } else if line.is_empty() || attacks::between(king, mate.to).meets(theirs) {
        Choice::default()
    } else if mate.king != victim {
        // The attacker's king can check only by leaving the line.
        if attacks::ray(king, mate.to).contains(victim) { preparing } else { Choice::default() }
    } else if mate.to_fill.is_empty() || line.meets(mate.to_fill | at.aiming_at(king) & ours) {
        preparing
    } else {
        // The check fills no square, unless the first attack builds a battery for it.
        Choice::to(line | mate.to_fill)
    }
}

/// For each unit that surely has a move, and cannot be pinned: where an attack could stop it.
#[inline(always)]
fn stops(at: &Position, (victim, king): (Square, Square), unit: Square) -> SquareSet {
    let (them, inside) = (!at.to_move, attacks::between(king, unit));
    let may_be_pinned =
        !inside.meets(at.sides[them]) && (attacks::ray(king, unit) - inside).has_several();
    let (moves, blocks) = match at.piece_on(unit) {
        Some(Piece::Pawn) => {
            let front = SquareSet::of(unit).advanced(them) - at.occupied();
            (front, front)
        }
        Some(piece) => (
            attacks::of(them, piece, unit, SquareSet::ALL) - at.sides[them] - victim,
            SquareSet::EMPTY,
        ),
        None => Default::default(),
    };
    if moves.any() && !may_be_pinned { blocks | unit } else { SquareSet::EMPTY }
}

/// For the position after the defence.
#[inline(always)]
fn hopeful_attacks(at: &Position, victim: Square, king: Square) -> Choice {
    let (mut by_check, mut by_zugzwang) = (Choice::default(), Choice::default());
    let mut idle = at.sides[!at.to_move] - king;
    Snare::around_in_two(victim, at).each_mate(
        #[inline(always)]
        |mate| {
            let choice = preparing(mate, victim);
            if choice.any() {
                idle -= mate.from;
                by_zugzwang = by_zugzwang.or(choice);
                by_check = by_check.or(forcing(at, (victim, king), mate, choice));
            }
        },
    );
    // One attack stops one unit at most.
    let (mut count, mut squares) = (0, SquareSet::EMPTY);
    for unit in if by_zugzwang.any() { idle } else { SquareSet::EMPTY } {
        let stops = stops(at, (victim, king), unit);
        (count, squares) = (count + u8::from(stops.any()), squares | stops);
    }
    match count {
        0 | 1 => by_check.or(by_zugzwang),
        2 => by_check.or(Choice::to(squares)),
        _ => by_check,
    }
}

/// Appends legal moves, among them all that force a selfmate in two at most. Fails where the
/// argument has nothing to offer.
#[inline(always)]
pub(super) fn list_attacks(at: &Position, out: &mut Vec<Step>) -> Option<()> {
    let (us, passed) = (at.to_move, at.passed());
    let is_plain = !at.may_castle(us) && !at.may_castle(!us) && !at.in_check(us);
    let (victim, target) = (at.king(us).filter(|_| is_plain)?, Target::of(at)?);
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
            && let Some(refuter) = Refuter::of(&passed, defence, victim)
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
            let always = at.sides[!us] | target.checking_squares(at, piece, from);
            if piece == Piece::King { targets } else { targets & (spared | always) }
        },
        |step| {
            out.push(step);
            false
        },
    );
    Some(())
}
