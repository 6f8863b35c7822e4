use serde::{Deserialize, Serialize};

use super::Side;

/// A kind of unit, whatever its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Piece {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

impl Piece {
    pub(crate) const ALL: [Piece; 6] =
        [Piece::King, Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn];

    pub(crate) const PROMOTIONS: [Piece; 4] =
        [Piece::Queen, Piece::Knight, Piece::Rook, Piece::Bishop];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub(crate) side: Side,
    pub(crate) piece: Piece,
}
