//! Units, which are the chessmen on the board: each has a colour, a kind and traits.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Kind, Side, Traits};

/// The six orthodox kinds.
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

/// Either side may move a neutral unit, and either may capture it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    White,
    Black,
    Neutral,
}

impl Colour {
    pub(crate) const ALL: [Colour; 3] = [Colour::White, Colour::Black, Colour::Neutral];

    pub(crate) fn side(self) -> Option<Side> {
        Side::BOTH.get(self as usize).copied()
    }

    pub(crate) fn serves(self, side: Side) -> bool {
        self != Colour::from(!side)
    }
}

impl From<Side> for Colour {
    fn from(side: Side) -> Colour {
        Colour::ALL[side as usize]
    }
}

impl Not for Colour {
    type Output = Colour;

    fn not(self) -> Colour {
        self.side().map_or(self, |side| (!side).into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub(crate) colour: Colour,
    pub(crate) kind: Kind,
    pub(crate) traits: Traits,
}

impl Unit {
    pub(crate) fn new(colour: impl Into<Colour>, kind: impl Into<Kind>) -> Unit {
        Unit { colour: colour.into(), kind: kind.into(), traits: Traits::NONE }
    }

    pub(crate) fn orthodox(self) -> Option<(Side, Piece)> {
        self.colour.side().zip(self.kind.orthodox()).filter(|_| self.traits == Traits::NONE)
    }

    pub(crate) fn is_royal(self) -> bool {
        self.traits.has(Traits::ROYAL)
    }

    /// The size of the first of [`Unit::to_words`].
    pub(crate) const BITS: u32 = 34;

    /// The unit as numbers, for keys and state fields. The first word has its colour, kind and
    /// royalty. The second has its other traits, and so is zero for most units.
    pub(crate) fn to_words(self) -> [u64; 2] {
        let (colour, kind) = (self.colour as u64, u64::from(self.kind.to_bits()));
        [colour << 32 | kind << 16 | u64::from(self.is_royal()), (self.traits - Traits::ROYAL).0]
    }

    pub(crate) fn from_words([first, second]: [u64; 2]) -> Unit {
        let colour = Colour::ALL[(first >> 32 & 3) as usize];
        Unit {
            colour,
            kind: Kind::from_bits((first >> 16) as u16),
            traits: Traits(first & 1 | second),
        }
    }
}
