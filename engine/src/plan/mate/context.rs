//! What all the pictures of a problem share: the units, the goal, and how far each unit can get.

use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::MoveCounts;
use crate::plan::material::{Material, UnitSet};
use crate::plan::obstacles::{DistanceLayers, Obstacles, PieceSquares};
use crate::rules::Goal;
use crate::shortcuts::Orthodoxy;

pub(super) struct Context {
    pub(super) material: Material,
    pub(super) move_counts: MoveCounts,
    pub(super) is_mate: bool,
    /// The side that gives the mate or stalemate.
    pub(super) mating_side: Side,
    pub(super) mated_side: Side,
    pub(super) holes: SquareSet,
    pub(super) obstacles: BySide<Obstacles>,
    /// For each unit and number of moves, where the unit can be after at most so many.
    reach: Vec<Vec<PieceSquares>>,
    /// The same, if the last of those moves is a capture.
    after_capture: Vec<Vec<PieceSquares>>,
}

impl Context {
    pub(super) fn new(
        material: Material,
        move_counts: MoveCounts,
        goal: Goal,
        orthodoxy: Orthodoxy,
    ) -> Context {
        let holes = orthodoxy.holes;
        let mut obstacles = BySide(Side::BOTH.map(|side| Obstacles::open(side, holes)));
        if orthodoxy.has_dummies {
            obstacles.0.iter_mut().for_each(|it| it.must_promote = SquareSet::EMPTY);
        }
        let mut context = Context {
            material,
            move_counts,
            is_mate: goal == Goal::Mate,
            mating_side: move_counts.last_mover,
            mated_side: !move_counts.last_mover,
            holes,
            obstacles,
            reach: vec![],
            after_capture: vec![],
        };
        context.measure();
        context.obstacles = BySide(Side::BOTH.map(|side| context.narrowed(side)));
        context.measure();
        context
    }

    /// Tightens a side's obstacles once the opponent's reach is known. Pawns can capture only where
    /// an enemy unit can get to in time, and an enemy king that does not move in time is a wall.
    fn narrowed(&self, side: Side) -> Obstacles {
        let (material, early) = (&self.material, self.move_counts.early_moves(!side));
        let mut obstacles = Obstacles { pawn_targets: SquareSet::EMPTY, ..self.obstacles[side] };
        for unit in material.sides[!side].less(material.kings) {
            obstacles.pawn_targets |= self.pawn_targets_for(unit, self.within(unit, early));
        }
        if early == 0 {
            self.obstruct(&mut obstacles, material.kings.among(material.sides[!side]));
        }
        obstacles
    }

    /// Adds to a side's obstacles some units that stay on their origins for as long as that side
    /// moves.
    pub(super) fn obstruct(&self, obstacles: &mut Obstacles, units: UnitSet) {
        for initial in units.map(|unit| self.material.units[unit]) {
            obstacles.walls |= initial.origin;
            if initial.side != obstacles.side {
                obstacles.barred |=
                    attacks::of(initial.side, initial.piece, initial.origin, SquareSet::ALL);
            }
        }
    }

    /// The squares on which a pawn could land, en passant too, to capture a unit that has one of
    /// these placements.
    pub(super) fn pawn_targets_for(&self, unit: usize, placements: &PieceSquares) -> SquareSet {
        let side = self.material.units[unit].side;
        placements.squares()
            | (placements[Piece::Pawn] & SquareSet::rank(side.rank(3))).advanced(!side)
    }

    fn measure(&mut self) {
        (self.reach, self.after_capture) = (vec![], vec![]);
        for initial in &self.material.units {
            let obstacles = self.obstacles[initial.side];
            let mut reach = vec![PieceSquares::of(initial.piece, initial.home)];
            let mut after_capture = vec![PieceSquares::default()];
            for moves in 0..usize::from(self.material.moves[initial.side]) {
                let layer = reach[moves];
                reach.push(layer.with(&obstacles.one_move_after(initial.piece, &layer, false)));
                after_capture.push(obstacles.one_move_after(initial.piece, &layer, true));
            }
            self.reach.push(reach);
            self.after_capture.push(after_capture);
        }
    }

    #[inline(always)]
    pub(super) fn within(&self, unit: usize, moves: u8) -> &PieceSquares {
        let layers = &self.reach[unit];
        &layers[usize::from(moves).min(layers.len() - 1)]
    }

    /// Where a unit can stand after a capture that is one of its first `moves`.
    #[inline(always)]
    pub(super) fn after_capture(&self, unit: usize, moves: u8) -> &PieceSquares {
        &self.after_capture[unit][usize::from(moves)]
    }

    #[inline(always)]
    pub(super) fn distance(&self, unit: usize, piece: Piece, on: Square) -> u8 {
        DistanceLayers(&self.reach[unit]).distance(piece, on)
    }
}
