use std::ops::{Index, IndexMut};

use super::{Piece, Side, Square, Unit};

/// Units on squares, as a record gives them: nothing here has been checked against any rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagram([Option<Unit>; 64]);

impl Diagram {
    pub(crate) const EMPTY: Diagram = Diagram([None; 64]);

    pub(crate) fn game_array() -> Diagram {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut diagram = Diagram::EMPTY;
        for side in Side::BOTH {
            for (file, piece) in
                (0..).zip([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook])
            {
                diagram[Square::new(file, side.rank(0))] = Some(Unit { side, piece });
                diagram[Square::new(file, side.rank(1))] = Some(Unit { side, piece: Pawn });
            }
        }
        diagram
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = (Square, Unit)> {
        Square::all().filter_map(|square| Some((square, self[square]?)))
    }

    pub(crate) fn units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.0.iter_mut().flatten()
    }

    pub(crate) fn holds(&self, square: Square, side: Side, piece: Piece) -> bool {
        self[square] == Some(Unit { side, piece })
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
        &self.0[square.index()]
    }
}

impl IndexMut<Square> for Diagram {
    fn index_mut(&mut self, square: Square) -> &mut Option<Unit> {
        &mut self.0[square.index()]
    }
}
