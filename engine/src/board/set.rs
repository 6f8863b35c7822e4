//! Sets of squares as bitboards.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::{Side, Square};

/// A set of squares, one bit each. `a - b` is the set difference.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct SquareSet(pub(crate) u64);

impl SquareSet {
    pub(crate) const EMPTY: SquareSet = SquareSet(0);
    pub(crate) const ALL: SquareSet = SquareSet(!0);
    pub(crate) const END_RANKS: SquareSet = SquareSet(0xff00_0000_0000_00ff);
    pub(crate) const EDGE: SquareSet = SquareSet(0xff81_8181_8181_81ff);

    pub(crate) const fn of(square: Square) -> SquareSet {
        SquareSet(1 << square.index())
    }

    pub(crate) const fn rank(rank: u8) -> SquareSet {
        SquareSet(0xff << (8 * rank))
    }

    pub(crate) const fn file(file: u8) -> SquareSet {
        SquareSet(0x0101_0101_0101_0101 << file)
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    pub(crate) const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub(crate) const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The squares that a king on one of these attacks.
    #[inline(always)]
    pub(crate) const fn neighbours(self) -> SquareSet {
        let [left, right] = self.flanks();
        let row = left.0 | self.0 | right.0;
        SquareSet(left.0 | right.0 | row << 8 | row >> 8)
    }

    /// The set with `to` in place of `from`. It is unchanged if it does not contain `from`.
    pub(crate) const fn shifted(self, from: Square, to: Square) -> SquareSet {
        let has = self.0 >> from.index() & 1;
        SquareSet(self.0 ^ has << from.index() | has << to.index())
    }

    pub(crate) const fn meets(self, other: SquareSet) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn first(self) -> Option<Square> {
        if self.0 == 0 { None } else { Some(Square::from_index(self.0.trailing_zeros() as u8)) }
    }

    /// Every square moved one rank in the direction of `side`'s pawns.
    pub(crate) const fn advanced(self, side: Side) -> SquareSet {
        match side {
            Side::White => SquareSet(self.0 << 8),
            Side::Black => SquareSet(self.0 >> 8),
        }
    }

    /// Where `side`'s pawns on these squares can go by one step or two, without capturing.
    #[inline(always)]
    pub(crate) fn pushed(self, side: Side, blocked: SquareSet) -> SquareSet {
        let single = self.advanced(side) - blocked;
        single | ((single & SquareSet::rank(side.rank(2))).advanced(side) - blocked)
    }

    /// The squares one file to the left and one to the right of these.
    pub(crate) const fn flanks(self) -> [SquareSet; 2] {
        [
            SquareSet((self.0 & !SquareSet::file(0).0) >> 1),
            SquareSet((self.0 & !SquareSet::file(7).0) << 1),
        ]
    }

    /// The squares to the left and right of these.
    #[inline(always)]
    pub(crate) fn beside(self) -> SquareSet {
        let [left, right] = self.flanks();
        left | right
    }
}

impl From<Square> for SquareSet {
    fn from(square: Square) -> SquareSet {
        SquareSet::of(square)
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        squares.into_iter().fold(SquareSet::EMPTY, |set, square| set | square)
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = Squares;

    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

pub(crate) struct Squares(SquareSet);

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl Not for SquareSet {
    type Output = SquareSet;

    fn not(self) -> SquareSet {
        SquareSet(!self.0)
    }
}

impl<T: Into<SquareSet>> BitAnd<T> for SquareSet {
    type Output = SquareSet;

    fn bitand(self, other: T) -> SquareSet {
        SquareSet(self.0 & other.into().0)
    }
}

impl<T: Into<SquareSet>> BitOr<T> for SquareSet {
    type Output = SquareSet;

    fn bitor(self, other: T) -> SquareSet {
        SquareSet(self.0 | other.into().0)
    }
}

impl<T: Into<SquareSet>> BitXor<T> for SquareSet {
    type Output = SquareSet;

    fn bitxor(self, other: T) -> SquareSet {
        SquareSet(self.0 ^ other.into().0)
    }
}

impl<T: Into<SquareSet>> Sub<T> for SquareSet {
    type Output = SquareSet;

    fn sub(self, other: T) -> SquareSet {
        SquareSet(self.0 & !other.into().0)
    }
}

impl<T: Into<SquareSet>> BitAndAssign<T> for SquareSet {
    fn bitand_assign(&mut self, other: T) {
        *self = *self & other;
    }
}

impl<T: Into<SquareSet>> BitOrAssign<T> for SquareSet {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<SquareSet>> SubAssign<T> for SquareSet {
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}
