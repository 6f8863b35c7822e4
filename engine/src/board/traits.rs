use std::ops::{BitOr, BitXor, Sub};

use super::Square;

/// What a unit carries besides its colour and kind: its attributes, and for rules that ask, the
/// square on which it stood in the diagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(pub(crate) u16);

impl Traits {
    pub(crate) const NONE: Traits = Traits(0);
    pub(crate) const ROYAL: Traits = Traits(1);
    pub(crate) const KAMIKAZE: Traits = Traits(1 << 1);
    pub(crate) const PARALYSING: Traits = Traits(1 << 2);
    pub(crate) const CHAMELEON: Traits = Traits(1 << 3);
    pub(crate) const VOLAGE: Traits = Traits(1 << 4);
    pub(crate) const FUNCTIONARY: Traits = Traits(1 << 5);
    pub(crate) const HALF_NEUTRAL: Traits = Traits(1 << 6);
    pub(crate) const PATROL: Traits = Traits(1 << 7);
    pub(crate) const PROMOTED: Traits = Traits(1 << 8);
    pub(crate) const SECOND_BOARD: Traits = Traits(1 << 9);

    const ORIGIN_SHIFT: u32 = 10;

    pub(crate) const fn has(self, any: Traits) -> bool {
        self.0 & any.0 != 0
    }

    pub(crate) fn origin(self) -> Square {
        Square::from_index((self.0 >> Traits::ORIGIN_SHIFT) as u8)
    }

    pub(crate) fn with_origin(self, origin: Square) -> Traits {
        let attributes = self.0 & ((1 << Traits::ORIGIN_SHIFT) - 1);
        Traits(attributes | (origin.index() as u16) << Traits::ORIGIN_SHIFT)
    }
}

impl BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

impl BitXor for Traits {
    type Output = Traits;

    fn bitxor(self, other: Traits) -> Traits {
        Traits(self.0 ^ other.0)
    }
}

impl Sub for Traits {
    type Output = Traits;

    fn sub(self, other: Traits) -> Traits {
        Traits(self.0 & !other.0)
    }
}
