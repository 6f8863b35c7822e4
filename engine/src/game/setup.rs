use crate::board::{Diagram, Side, Square, SquareSet};

/// Where play starts: a diagram and the rights that it cannot show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub(crate) diagram: Diagram,
    pub(crate) to_move: Side,
    /// The kings and rooks that stand at home and have not moved.
    pub(crate) unmoved: SquareSet,
    /// The last move, if it allows a capture en passant.
    pub(crate) double_step: Option<DoubleStep>,
}

impl Setup {
    /// The corners whose rooks may castle.
    pub(crate) fn castling(&self) -> SquareSet {
        let has_king = |corner: &Square| self.unmoved.contains(Square::new(4, corner.rank()));
        (self.unmoved - SquareSet::file(4)).into_iter().filter(has_king).collect()
    }
}

/// A pawn's advance over one square, or over two from its first rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DoubleStep {
    pub(crate) from: Square,
    pub(crate) to: Square,
}

impl DoubleStep {
    pub(crate) fn side(self) -> Side {
        if self.from < self.to { Side::White } else { Side::Black }
    }

    /// Why this cannot have been the last move, if the diagram itself shows that.
    pub(crate) fn obstacle(self, diagram: &Diagram) -> Option<String> {
        if !diagram[self.to].is_some_and(|it| it.colour.serves(self.side()) && it.kind.strides()) {
            return Some(format!("{} has no pawn on {}", self.side(), self.to));
        }
        let blocked = self.route().find(|&on| on != self.to && diagram[on].is_some());
        blocked.map(|square| format!("{square} is occupied"))
    }

    /// Departure, the squares passed over, and arrival.
    pub(crate) fn route(self) -> impl Iterator<Item = Square> {
        let files = self.from.vector_to(self.to).0.signum();
        std::iter::successors(Some(self.from), move |&square| {
            square.offset(files, self.side().forward()).filter(|_| square != self.to)
        })
    }
}
