//! A position in a rehearsal. Since not every obstruction is heeded, units may share a square.

use super::graph::{Edge, GONE, Graph, NodeId, Nodes};
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::material::{MOST_UNITS, UnitSet};

/// The rules that the moves of one unit heed.
#[derive(Clone)]
pub(super) struct Heeded {
    /// For each square, the units that are in its way when they stand there.
    pub(super) obstacles: [UnitSet; 64],
    /// For each square, the units whose check counts when a king stands there.
    pub(super) checks: [UnitSet; 64],
}

impl Heeded {
    pub(super) const NOTHING: Heeded = Heeded::of(UnitSet(0));
    pub(super) const EVERYTHING: Heeded = Heeded::of(UnitSet(u32::MAX));

    const fn of(units: UnitSet) -> Heeded {
        Heeded { obstacles: [units; 64], checks: [units; 64] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Check {
    /// The king and the unit that attacks it.
    pub(super) units: UnitSet,
    pub(super) on: Square,
    /// The empty squares between the two.
    pub(super) line: SquareSet,
}

/// Stands for the square of a unit that is not on the board.
const OFF_BOARD: u8 = 64;

#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) nodes: Nodes,
    pub(super) squares: [u8; MOST_UNITS],
    pub(super) spare: BySide<u8>,
    pub(super) sides: BySide<UnitSet>,
    pub(super) kings: UnitSet,
    /// The units that still have to move.
    pub(super) busy: UnitSet,
    pub(super) uncastled: UnitSet,
    pub(super) occupied: SquareSet,
    /// No edge of the graph crosses a hole, and no check does either.
    pub(super) holes: SquareSet,
}

impl Position {
    pub(super) fn empty(spare: BySide<u8>, holes: SquareSet) -> Position {
        Position {
            nodes: [GONE; MOST_UNITS],
            squares: [OFF_BOARD; MOST_UNITS],
            spare,
            sides: BySide::default(),
            kings: UnitSet::default(),
            busy: UnitSet::default(),
            uncastled: UnitSet::default(),
            occupied: SquareSet::EMPTY,
            holes,
        }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, graph: &Graph, unit: usize, id: NodeId) {
        let node = graph.node(unit, id);
        let with_unit_if = |set: UnitSet, holds| set.with(UnitSet(u32::from(holds) << unit));
        (self.nodes[unit], self.squares[unit]) = (id, node.on.index() as u8);
        self.sides[node.side] = with_unit_if(self.sides[node.side], true);
        self.kings = with_unit_if(self.kings, node.piece == Piece::King);
        self.busy = with_unit_if(self.busy, node.must_move());
        self.uncastled = with_unit_if(self.uncastled, node.must_castle);
        self.occupied |= node.on;
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, unit: usize) {
        let (on, unit_alone) = (self.square(unit), UnitSet::of(unit));
        if self.units_on(on) == unit_alone {
            self.occupied -= on;
        }
        (self.nodes[unit], self.squares[unit]) = (GONE, OFF_BOARD);
        self.sides.0 = self.sides.0.map(|units| units.less(unit_alone));
        (self.busy, self.uncastled) = (self.busy.less(unit_alone), self.uncastled.less(unit_alone));
    }

    #[inline(always)]
    pub(super) fn alive(&self) -> UnitSet {
        self.sides[Side::White].with(self.sides[Side::Black])
    }

    #[inline(always)]
    pub(super) fn side(&self, unit: usize) -> Side {
        if self.sides[Side::White].has(unit) { Side::White } else { Side::Black }
    }

    #[inline(always)]
    pub(super) fn square(&self, unit: usize) -> Square {
        Square::from_index(self.squares[unit])
    }

    #[inline(always)]
    pub(super) fn units_on(&self, square: Square) -> UnitSet {
        let is_there = |unit: usize| u32::from(self.squares[unit] == square.index() as u8);
        UnitSet((0..MOST_UNITS).fold(0, |all, unit| all | is_there(unit) << unit))
    }

    /// The other unit that a move involves, if any: its victim, or its partner in castling.
    #[inline(always)]
    pub(super) fn partner(&self, unit: usize, edge: Edge) -> UnitSet {
        match edge.victim {
            Some(victim) => UnitSet::of(victim.into()),
            None if self.uncastled.has(unit) => {
                self.uncastled.among(self.sides[self.side(unit)]).less(UnitSet::of(unit))
            }
            None => UnitSet::default(),
        }
    }

    /// The position after a move that the unit's side can afford.
    #[inline(always)]
    pub(super) fn after(&self, graph: &Graph, unit: usize, edge: Edge) -> Position {
        let mut next = *self;
        next.spare[self.side(unit)] -= edge.waste;
        next.leave(unit);
        next.enter(graph, unit, edge.to);
        for partner in self.partner(unit, edge) {
            next.leave(partner);
            if edge.victim.is_none() {
                next.enter(graph, partner, graph.node(partner, self.nodes[partner]).castled);
            }
        }
        next
    }

    /// A check that forbids the unit's move from here to `next`. That is one which the opponent has
    /// to answer first, one that the move leaves or runs into, or one that prevents castling.
    #[inline(always)]
    pub(super) fn forbidding_check(
        &self,
        graph: &Graph,
        unit: usize,
        next: &Position,
        heeded: &Heeded,
    ) -> Option<Check> {
        let side = self.side(unit);
        let check = |at: &Position, side: Side| {
            let king = at.kings.among(at.sides[side]).next()?;
            at.attack(graph, king, at.square(king), heeded)
        };
        if let Some(unanswered) = check(self, !side) {
            Some(unanswered)
        } else if self.uncastled.has(unit) {
            let (from, to) = (self.square(unit), next.square(unit));
            let mut way = (attacks::between(from, to) | from | to).into_iter();
            way.find_map(|on| self.attack(graph, unit, on, heeded))
        } else {
            check(next, side)
        }
    }

    /// The check that a king would be in on this square. Of several it takes the nearest.
    #[inline(always)]
    fn attack(&self, graph: &Graph, king: usize, on: Square, heeded: &Heeded) -> Option<Check> {
        let (enemy, mut nearest) = (!self.side(king), None::<Check>);
        for unit in heeded.checks[on.index()].among(self.sides[enemy]) {
            let node = graph.node(unit, self.nodes[unit]);
            if attacks::on_open_board(enemy, node.piece, node.on).contains(on) {
                let line = attacks::between(node.on, on);
                if !line.meets(self.occupied | self.holes)
                    && nearest.is_none_or(|it| line.len() < it.line.len())
                {
                    nearest =
                        Some(Check { units: UnitSet::of(king).with(UnitSet::of(unit)), on, line });
                }
            }
        }
        nearest
    }
}
