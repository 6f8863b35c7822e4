//! What is known before any decision: how far each unit can get.

use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::Clock;
use crate::plan::cast::{Cast, UnitSet};
use crate::plan::terrain::{Rings, Spots, Terrain};
use crate::rules::Goal;
use crate::shortcuts::Orthodoxy;

pub(super) struct Scene {
    pub(super) cast: Cast,
    pub(super) clock: Clock,
    pub(super) is_mate: bool,
    /// The side that mates or stalemates, and the side that suffers it.
    pub(super) victor: Side,
    pub(super) victim: Side,
    pub(super) holes: SquareSet,
    pub(super) terrain: BySide<Terrain>,
    /// By unit and number of moves: where it can be, and where it can have captured.
    reach: Vec<Vec<Spots>>,
    strikes: Vec<Vec<Spots>>,
}

impl Scene {
    pub(super) fn new(cast: Cast, clock: Clock, goal: Goal, orthodoxy: Orthodoxy) -> Scene {
        let holes = orthodoxy.holes;
        let mut terrain = BySide(Side::BOTH.map(|side| Terrain::open(side, holes)));
        if orthodoxy.has_dummies {
            terrain.0.iter_mut().for_each(|it| it.must_promote = SquareSet::EMPTY);
        }
        let mut scene = Scene {
            cast,
            clock,
            is_mate: goal == Goal::Mate,
            victor: clock.last_mover,
            victim: !clock.last_mover,
            holes,
            terrain,
            reach: vec![],
            strikes: vec![],
        };
        scene.measure();
        scene.terrain = BySide(Side::BOTH.map(|side| scene.narrowed(side)));
        scene.measure();
        scene
    }

    fn narrowed(&self, side: Side) -> Terrain {
        let (cast, early) = (&self.cast, self.clock.early_moves(!side));
        let mut terrain = Terrain { prey: SquareSet::EMPTY, ..self.terrain[side] };
        for unit in cast.sides[!side].less(cast.kings) {
            terrain.prey |= self.as_prey(unit, self.within(unit, early));
        }
        if early == 0 {
            self.obstruct(&mut terrain, cast.kings.among(cast.sides[!side]));
        }
        terrain
    }

    /// Adds units that stay on their origins for as long as the terrain's side moves.
    pub(super) fn obstruct(&self, terrain: &mut Terrain, units: UnitSet) {
        for actor in units.map(|unit| self.cast.actors[unit]) {
            terrain.walls |= actor.origin;
            if actor.side != terrain.side {
                terrain.barred |=
                    attacks::of(actor.side, actor.piece, actor.origin, SquareSet::ALL);
            }
        }
    }

    /// Where a pawn lands that captures a unit on one of these spots.
    pub(super) fn as_prey(&self, unit: usize, spots: &Spots) -> SquareSet {
        let side = self.cast.actors[unit].side;
        spots.squares() | (spots[Piece::Pawn] & SquareSet::rank(side.rank(3))).advanced(!side)
    }

    fn measure(&mut self) {
        (self.reach, self.strikes) = (vec![], vec![]);
        for actor in &self.cast.actors {
            let terrain = self.terrain[actor.side];
            let mut reach = vec![Spots::of(actor.piece, actor.home)];
            let mut strikes = vec![Spots::default()];
            for moves in 0..usize::from(self.cast.moves[actor.side]) {
                let ring = reach[moves];
                reach.push(ring.with(&terrain.ahead(actor.piece, &ring, false)));
                strikes.push(terrain.ahead(actor.piece, &ring, true));
            }
            self.reach.push(reach);
            self.strikes.push(strikes);
        }
    }

    #[inline(always)]
    pub(super) fn within(&self, unit: usize, moves: u8) -> &Spots {
        let rings = &self.reach[unit];
        &rings[usize::from(moves).min(rings.len() - 1)]
    }

    /// Where a unit can stand after a capture that is one of its first `moves`.
    #[inline(always)]
    pub(super) fn strikes(&self, unit: usize, moves: u8) -> &Spots {
        &self.strikes[unit][usize::from(moves)]
    }

    #[inline(always)]
    pub(super) fn distance(&self, unit: usize, piece: Piece, on: Square) -> u8 {
        Rings(&self.reach[unit]).distance(piece, on)
    }
}
