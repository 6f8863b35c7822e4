//! The last two moves of a mate: only attacks after which every flight could still be punished.
//!
//! Suppose that the king can flee to some square. An attack must then take that flight away, or
//! prepare a mate on it: the attack and the mating move together must check there and guard all
//! the squares around. What two moves can guard is overestimated throughout: a unit that has moved
//! sees through everything, lines open wherever the attacker's own units could leave them, and
//! pins and parries are ignored. Captures, promotions, castling and en passant are always tried.
//! So an attack that is left out is refuted by that flight.

use smallvec::SmallVec;

use crate::board::attacks::{self, Sight};
use crate::board::{Piece, Square, SquareSet};
use crate::rules::orthodox::generate::{self, Freedom};
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;

/// One of the attacker's units.
struct Hunter {
    piece: Piece,
    from: Square,
    /// What it attacks after a move, by the square that it arrives on.
    sees: Sight,
    /// The converse: from where it would attack a square.
    seen_from: Sight,
    guards: SquareSet,
    /// Where it could go if its own side were out of the way.
    reach: SquareSet,
    /// What other units might guard once it has left.
    frees: SquareSet,
    /// The first moves that no flight has refuted yet...
    attacks: SquareSet,
    /// ...and those of them that the flight in hand still would.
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

    /// Errs towards more guards where there were three.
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

struct Chase<'a> {
    at: &'a Position,
    hunters: SmallVec<[Hunter; 16]>,
    /// The hunters' squares.
    mobile: SquareSet,
    /// The defender's units but the king. None of the attacker's is a wall: the king may take it.
    walls: SquareSet,
    guards: Guards,
}

impl<'a> Chase<'a> {
    #[inline(always)]
    fn new(at: &'a Position, king: Square) -> Chase<'a> {
        let mobile = at.powerful() & at.sides[at.to_move];
        let walls = at.sides[!at.to_move] - king;
        Chase { at, hunters: SmallVec::new(), mobile, walls, guards: Guards::default() }
    }

    #[inline(always)]
    fn enlist(&mut self, piece: Piece, freedom: &Freedom, king: Square) {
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
                    (generate::reach(at, Piece::Pawn, from) & freedom.for_unit(from), reach)
                }
                Piece::King => (guards - at.sides[us], guards),
                _ => (guards & freedom.for_unit(from), attacks::of(us, piece, from, self.walls)),
            };
            let (frees, doubtful) = (SquareSet::EMPTY, SquareSet::EMPTY);
            let hunter =
                Hunter { piece, from, sees, seen_from, guards, reach, frees, attacks, doubtful };
            self.hunters.push(hunter);
        }
    }

    /// Notes which lines the hunters stand on. The first `line_pieces` of them have lines.
    #[inline(always)]
    fn open_lines(&mut self, line_pieces: usize) {
        let hunters = &mut self.hunters[..];
        for index in 0..line_pieces {
            let Hunter { from: behind, reach, .. } = hunters[index];
            if reach.meets(self.mobile) {
                for front in hunters.iter_mut() {
                    front.frees |= attacks::ray(behind, front.from) & reach;
                }
            }
        }
    }

    /// Drops the attacks that a flight refutes.
    #[inline(always)]
    fn flee(&mut self, flight: Square, field: SquareSet) {
        let (at, hunters) = (self.at, &mut self.hunters[..]);
        let (us, mut guards) = (at.to_move, self.guards);
        for hunter in hunters.iter_mut() {
            let may_promote = hunter.piece == Piece::Pawn && us.rank(hunter.from.rank()) >= 5;
            let is_free = hunter.from == flight || hunter.frees.contains(flight) || may_promote;
            let spoilers = hunter.seen_from.from(flight) | at.sides[!us];
            hunter.doubtful = if is_free { SquareSet::EMPTY } else { hunter.attacks - spoilers };
            if hunter.from == flight {
                guards = guards.without(hunter.guards);
            }
        }
        for index in 0..hunters.len() {
            let Hunter { piece, from, sees, seen_from, reach, frees, .. } = hunters[index];
            let checks = match piece {
                _ if from == flight => continue,
                _ if frees.contains(flight) => SquareSet::ALL,
                Piece::King => continue,
                _ => seen_from.from(flight),
            };
            let others = guards.without(hunters[index].guards);
            let field = field - frees;

            // It makes both moves.
            let steps = if piece == Piece::Pawn { Sight::of(us, Piece::King) } else { sees };
            if hunters[index].doubtful.any() {
                for mate in seen_from.covering(field - others.any(), checks) {
                    hunters[index].doubtful -= steps.from(mate);
                }
            }

            // It mates, and another unit prepares that.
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
                for helper in hunters.iter_mut() {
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
        hunters.iter_mut().for_each(|hunter| hunter.attacks -= hunter.doubtful);
    }
}

/// Appends legal moves, among them all that mate in two at most. Fails where the argument has
/// nothing to offer.
#[inline(always)]
pub(super) fn list_attacks(at: &Position, out: &mut Vec<Step>) -> Option<()> {
    let (us, freedom) = (at.to_move, Freedom::of(at));
    let king = at.king(!us).filter(|_| !freedom.in_check && !at.may_castle(us))?;
    let mut chase = Chase::new(at, king);
    chase.enlist(Piece::Queen, &freedom, king);
    chase.enlist(Piece::Rook, &freedom, king);
    chase.enlist(Piece::Bishop, &freedom, king);
    let line_pieces = chase.hunters.len();
    chase.enlist(Piece::Knight, &freedom, king);
    chase.enlist(Piece::Pawn, &freedom, king);
    chase.enlist(Piece::King, &freedom, king);

    let blockers = at.sides[!us] - king;
    let flights = attacks::king(king) - blockers - chase.guards.any();
    if flights.any() {
        chase.open_lines(line_pieces);
    }
    for flight in flights {
        chase.flee(flight, attacks::king(flight) - blockers);
    }
    let push = &mut |step| {
        out.push(step);
        false
    };
    for &Hunter { piece, from, attacks, .. } in &chase.hunters {
        let legal =
            if piece == Piece::King { generate::flights(at, from, attacks) } else { attacks };
        generate::any_step(piece, from, legal, push);
    }
    generate::any_rare_move(at, &freedom, push);
    Some(())
}
