use std::ops::{Index, IndexMut};

use super::{Piece, Side, Square, Unit};

/// Units on squares, as a record gives them: nothing here has been checked against any rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagram {
    squares: [Option<Unit>; 64],
    /// Units below others, for rules that have an underworld. The first is the next to return.
    buried: Vec<(Square, Unit)>,
}

impl Diagram {
    pub(crate) const EMPTY: Diagram = Diagram { squares: [None; 64], buried: vec![] };

    pub(crate) fn game_array() -> Diagram {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut diagram = Diagram::EMPTY;
        for side in Side::BOTH {
            for (file, piece) in
                (0..).zip([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook])
            {
                diagram[Square::new(file, side.rank(0))] = Some(Unit::new(side, piece));
                diagram[Square::new(file, side.rank(1))] = Some(Unit::new(side, Pawn));
            }
        }
        diagram
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = (Square, Unit)> {
        Square::all().filter_map(|square| Some((square, self[square]?)))
    }

    pub(crate) fn units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.squares.iter_mut().flatten().chain(self.buried.iter_mut().map(|(_, unit)| unit))
    }

    pub(crate) fn holds(&self, square: Square, side: Side, piece: Piece) -> bool {
        self[square].is_some_and(|unit| unit.colour.serves(side) && unit.kind == piece.into())
    }

    /// Whatever stood there goes below the new unit.
    pub(crate) fn stack(&mut self, on: Square, unit: Unit) {
        if let Some(covered) = self[on].replace(unit) {
            self.buried.insert(0, (on, covered));
            self.buried.sort_by_key(|(on, _)| *on);
        }
    }

    pub(crate) fn buried(&self) -> &[(Square, Unit)] {
        &self.buried
    }

    /// Buried units too, in an order in which [`Diagram::stack`] rebuilds the diagram.
    pub(crate) fn units_from_below(&self) -> impl Iterator<Item = (Square, Unit)> {
        self.buried.iter().rev().copied().chain(self.units())
    }

    pub(crate) fn is_orthodox(&self) -> bool {
        self.buried.is_empty() && self.units().all(|(_, unit)| unit.orthodox().is_some())
    }
}

impl Default for Diagram {
    fn default() -> Diagram {
        Diagram::EMPTY
    }
}

impl Index<Square> for Diagram {
    type Output = Option<Unit>;

    fn index(&self, square: Square) -> &Option<Unit> {
        &self.squares[square.index()]
    }
}

impl IndexMut<Square> for Diagram {
    fn index_mut(&mut self, square: Square) -> &mut Option<Unit> {
        &mut self.squares[square.index()]
    }
}
