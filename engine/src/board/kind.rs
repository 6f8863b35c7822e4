//! The kinds of piece, orthodox and fairy, as small numbers.

use super::Piece;

/// What a unit is, such as a rook or a grasshopper. It is an index into the table of *walks*, which
/// are the ways in which pieces move. A hunter has two such indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    walk: u8,
    homeward: u8,
}

impl Kind {
    pub(crate) const KING: Kind = Kind::of_walk(Piece::King as u8);
    pub(crate) const QUEEN: Kind = Kind::of_walk(Piece::Queen as u8);
    pub(crate) const ROOK: Kind = Kind::of_walk(Piece::Rook as u8);
    pub(crate) const BISHOP: Kind = Kind::of_walk(Piece::Bishop as u8);
    pub(crate) const KNIGHT: Kind = Kind::of_walk(Piece::Knight as u8);
    pub(crate) const PAWN: Kind = Kind::of_walk(Piece::Pawn as u8);

    const NO_HUNTER: u8 = u8::MAX;

    pub(crate) const fn of_walk(walk: u8) -> Kind {
        Kind { walk, homeward: Kind::NO_HUNTER }
    }

    /// The piece that advances as one kind and retreats as another.
    pub(crate) fn hunter(away: Kind, homeward: Kind) -> Kind {
        Kind { walk: away.walk, homeward: homeward.walk }
    }

    /// The index of this kind's walk. For a hunter, that is the walk by which it advances.
    pub(crate) const fn walk(self) -> usize {
        self.walk as usize
    }

    /// The kinds as which a hunter advances and retreats, or `None` for any other piece.
    pub(crate) fn halves(self) -> Option<[Kind; 2]> {
        (self.homeward != Kind::NO_HUNTER).then(|| [self.walk, self.homeward].map(Kind::of_walk))
    }

    pub(crate) fn orthodox(self) -> Option<Piece> {
        Piece::ALL.get(self.walk()).copied().filter(|_| self.halves().is_none())
    }

    pub(crate) fn to_bits(self) -> u16 {
        u16::from_le_bytes([self.walk, self.homeward])
    }

    pub(crate) fn from_bits(bits: u16) -> Kind {
        let [walk, homeward] = bits.to_le_bytes();
        Kind { walk, homeward }
    }
}

impl From<Piece> for Kind {
    fn from(piece: Piece) -> Kind {
        Kind::of_walk(piece as u8)
    }
}
