//! Finds the candidates for the key of a mate in two: the attacks that provide for every flight.
//!
//! Suppose that the king can flee to some square. An attack must then either take that flight away
//! or prepare a mate there, which means that the attack and the mating move together must check on
//! that square and guard all the squares around it.
//!
//! What two moves can guard is overestimated throughout. A unit that has moved sees through
//! everything, lines open wherever the attacker's own units could leave them, and pins and parries
//! are ignored. Promotions, castling and en passant are always tried. So is a capture on the line of
//! another of the attacker's pieces, since the capturer opens that line by moving on. Any other
//! capture does no more for the attacker than a quiet move to that square would. So an attack that
//! is left out is refuted by that flight, and no solution is lost.

use smallvec::SmallVec;

use crate::board::attacks::{self, Sight};
use crate::board::{Piece, Square, SquareSet};
use crate::rules::orthodox::generate::{self, LegalTargets};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// One of the attacker's units.
struct Attacker {
    piece: Piece,
    from: Square,
    /// For each square, what the unit would attack from there on an empty board.
    sees: Sight,
    /// For each square, from where the unit would attack it on an empty board.
    seen_from: Sight,
    guards: SquareSet,
    /// Where the unit could go if the other units of its side were out of the way.
    reach: SquareSet,
    /// The squares that other units might guard once this one has left.
    frees: SquareSet,
    /// The arrival squares of its first moves that no flight has refuted yet.
    attacks: SquareSet,
    /// Those of `attacks` for which no answer to the present flight has been found yet.
    doubtful: SquareSet,
}

/// The squares that are guarded at least once, twice and three times.
#[derive(Clone, Copy, Default)]
struct Guards([SquareSet; 3]);

impl Guards {
    #[inline(always)]
    fn add(&mut self, squares: SquareSet) {
        let [once, twice, thrice] = self.0;
        self.0 = [once | squares, twice | once & squares, thrice | twice & squares];
    }

    /// Takes away one unit's guards. A square that had three keeps three, since it may have had
    /// more.
    #[inline(always)]
    fn without(self, squares: SquareSet) -> Guards {
        let [once, twice, thrice] = self.0;
        Guards([twice | (once - squares), thrice | (twice - squares), thrice])
    }

    #[inline(always)]
    fn any(self) -> SquareSet {
        self.0[0]
    }
}

struct FlightAnalysis<'a> {
    at: &'a Position,
    attackers: SmallVec<[Attacker; 16]>,
    /// The squares of the attacker's units.
    mobile: SquareSet,
    /// The defender's units, without its king. The attacker's own do not count as walls, because
    /// they may move away or be captured by the king.
    walls: SquareSet,
    /// The squares that one, and that several, of the attacker's line pieces could reach.
    lines: Guards,
    guards: Guards,
}

impl<'a> FlightAnalysis<'a> {
    #[inline(always)]
    fn new(at: &'a Position, king: Square) -> FlightAnalysis<'a> {
        let mobile = at.with_powers() & at.sides[at.to_move];
        let walls = at.sides[!at.to_move] - king;
        let (lines, guards) = Default::default();
        FlightAnalysis { at, attackers: SmallVec::new(), mobile, walls, lines, guards }
    }

    #[inline(always)]
    fn add_attackers(&mut self, piece: Piece, legal_targets: &LegalTargets, king: Square) {
        let (at, us) = (self.at, self.at.to_move);
        for from in at.pieces(piece) & self.mobile {
            let guards = attacks::of(us, piece, from, at.occupied() - king);
            self.guards.add(guards);
            let (mut sees, mut seen_from) = (Sight::of(us, piece), Sight::of(!us, piece));
            let (attacks, reach) = match piece {
                Piece::Pawn => {
                    if from.rank() == us.rank(6) {
                        (sees, seen_from) = (Sight::PROMOTED, Sight::PROMOTED);
                    }
                    let reach = SquareSet::of(from).pushed(us, self.walls) | guards & self.walls;
                    (generate::reach(at, Piece::Pawn, from) & legal_targets.for_unit(from), reach)
                }
                Piece::King => (guards - at.sides[us], guards),
                _ => (
                    guards & legal_targets.for_unit(from),
                    attacks::of(us, piece, from, self.walls),
                ),
            };
            let (frees, doubtful) = (SquareSet::EMPTY, SquareSet::EMPTY);
            let attacker =
                Attacker { piece, from, sees, seen_from, guards, reach, frees, attacks, doubtful };
            self.attackers.push(attacker);
        }
    }

    /// Notes the lines, and which of them each unit would open by moving.
    /// The first `line_pieces` units are the
    /// queens, rooks and bishops.
    #[inline(always)]
    fn open_lines(&mut self, line_pieces: usize) {
        let attackers = &mut self.attackers[..];
        for index in 0..line_pieces {
            let Attacker { from: behind, reach, .. } = attackers[index];
            self.lines.add(reach);
            if reach.meets(self.mobile) {
                for front in attackers.iter_mut() {
                    front.frees |= attacks::ray(behind, front.from) & reach;
                }
            }
        }
    }

    /// Drops the attacks that the king refutes by fleeing to `flight`. `field` holds the squares
    /// around it that the defender's units do not block.
    #[inline(always)]
    fn drop_attacks_refuted_by(&mut self, flight: Square, field: SquareSet) {
        let (at, attackers) = (self.at, &mut self.attackers[..]);
        let (us, mut guards) = (at.to_move, self.guards);
        let mut any_doubtful = SquareSet::EMPTY;
        for attacker in attackers.iter_mut() {
            let may_promote = attacker.piece == Piece::Pawn && us.rank(attacker.from.rank()) >= 5;
            let may_guard_anyway =
                attacker.from == flight || attacker.frees.contains(flight) || may_promote;
            let is_line_piece = (at.orthogonals | at.diagonals).contains(attacker.from);
            let others =
                if is_line_piece { self.lines.without(attacker.reach) } else { self.lines };
            let spoilers = attacker.seen_from.from(flight) | self.walls & others.any();
            attacker.doubtful =
                if may_guard_anyway { SquareSet::EMPTY } else { attacker.attacks - spoilers };
            any_doubtful |= attacker.doubtful;
            if attacker.from == flight {
                guards = guards.without(attacker.guards);
            }
        }
        if any_doubtful.is_empty() {
            return;
        }
        for index in 0..attackers.len() {
            let Attacker { piece, from, sees, seen_from, reach, frees, .. } = attackers[index];
            let checks = match piece {
                _ if from == flight => continue,
                _ if frees.contains(flight) => SquareSet::ALL,
                Piece::King => continue,
                _ => seen_from.from(flight),
            };
            let others = guards.without(attackers[index].guards);
            let field = field - frees;

            // The first case is that this unit makes both the attack and the mating move.
            let steps = if piece == Piece::Pawn { Sight::of(us, Piece::King) } else { sees };
            if attackers[index].doubtful.any() {
                for mate in seen_from.covering(field - others.any(), checks) {
                    attackers[index].doubtful -= steps.from(mate);
                }
            }

            // The second case is that this unit mates, after another has made the attack.
            for mate in reach & checks {
                let line = match checks {
                    SquareSet::ALL => SquareSet::EMPTY,
                    _ => attacks::between(mate, flight) - from,
                };
                let in_the_way = (attacks::between(from, mate) | mate | line) & self.mobile;
                if line.meets(self.walls) || in_the_way.has_several() {
                    continue;
                }
                let open = field - sees.from(mate);
                for helper in attackers.iter_mut() {
                    if helper.doubtful.any()
                        && helper.from != from
                        && (in_the_way - helper.from).is_empty()
                    {
                        let open = open - others.without(helper.guards).any() - helper.frees;
                        helper.doubtful -= helper.seen_from.covering(open, helper.doubtful);
                    }
                }
            }
        }
        attackers.iter_mut().for_each(|attacker| attacker.attacks -= attacker.doubtful);
    }
}

/// Appends legal moves, among them all that mate in at most two. Returns `None`, and appends
/// nothing, where the argument does not apply: the attacker may castle, or the defender has no
/// king.
#[inline(always)]
pub(super) fn list_attacks(at: &Position, out: &mut Vec<Step>) -> Option<()> {
    let (us, legal_targets) = (at.to_move, LegalTargets::of(at));
    let king = at.king(!us).filter(|_| !at.may_castle(us))?;
    let mut analysis = FlightAnalysis::new(at, king);
    analysis.add_attackers(Piece::Queen, &legal_targets, king);
    analysis.add_attackers(Piece::Rook, &legal_targets, king);
    analysis.add_attackers(Piece::Bishop, &legal_targets, king);
    let line_pieces = analysis.attackers.len();
    analysis.add_attackers(Piece::Knight, &legal_targets, king);
    analysis.add_attackers(Piece::Pawn, &legal_targets, king);
    analysis.add_attackers(Piece::King, &legal_targets, king);

    let blockers = at.sides[!us] - king;
    let flights = attacks::king(king) - blockers - analysis.guards.any();
    if flights.any() {
        analysis.open_lines(line_pieces);
    }
    for flight in flights {
        analysis.drop_attacks_refuted_by(flight, attacks::king(flight) - blockers);
    }
    let push = &mut |step| {
        out.push(step);
        false
    };
    for &Attacker { piece, from, attacks, .. } in &analysis.attackers {
        let legal =
            if piece == Piece::King { generate::flights(at, from, attacks) } else { attacks };
        generate::any_step(piece, from, legal, push);
    }
    generate::any_castling_or_en_passant(at, &legal_targets, push);
    Some(())
}
