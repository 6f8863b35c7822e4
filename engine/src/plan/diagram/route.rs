//! A route is what one unit has to do under a strategy: which captures it makes, and how it ends.

use crate::board::{Piece, Side, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum End {
    Undecided,
    Survives(Piece, Square),
    /// The unit is captured on this square, whether it has promoted or not.
    Captured(Square),
    /// The pawn is captured en passant after its double step to this square.
    CapturedEnPassant(Square),
}

impl End {
    /// Whether a unit could end like this without another move.
    pub(super) fn is_met(self, piece: Piece, on: Square) -> bool {
        self.square().is_none_or(|end| end == on) && self.allows(piece)
    }

    pub(super) fn square(self) -> Option<Square> {
        match self {
            End::Undecided => None,
            End::Survives(_, on) | End::Captured(on) | End::CapturedEnPassant(on) => Some(on),
        }
    }

    pub(super) fn allows(self, piece: Piece) -> bool {
        match self {
            End::Survives(wanted, _) => piece == wanted,
            End::CapturedEnPassant(_) => piece == Piece::Pawn,
            End::Undecided | End::Captured(_) => true,
        }
    }

    /// The capture by which a unit of this side meets such an end.
    pub(super) fn capture(self, side: Side) -> Option<Capture> {
        match self {
            End::Captured(on) => Some(Capture { on, en_passant: false }),
            End::CapturedEnPassant(on) => {
                Some(Capture { on: on.offset(0, -side.forward())?, en_passant: true })
            }
            End::Survives(..) | End::Undecided => None,
        }
    }

    pub(super) fn is_survival(self) -> bool {
        matches!(self, End::Survives(..))
    }

    fn to_bits(self) -> u64 {
        let kind = match self {
            End::Survives(piece, _) => piece as u64,
            End::Undecided => 6,
            End::Captured(_) => 7,
            End::CapturedEnPassant(_) => 8,
        };
        kind << 6 | self.square().map_or(0, |on| on.index() as u64)
    }
}

/// A capture that a unit has to make. `on` is the square where the capturing unit lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Capture {
    pub(super) on: Square,
    pub(super) en_passant: bool,
}

impl Capture {
    pub(super) fn to_byte(self) -> u8 {
        0x80 | u8::from(self.en_passant) << 6 | self.on.index() as u8
    }

    pub(super) fn from_byte(byte: u8) -> Capture {
        Capture { on: Square::from_index(byte), en_passant: byte & 0x40 != 0 }
    }
}

/// The captures of one unit, which it may make in any order. Each takes a byte, and the bytes are
/// sorted so that equal collections are equal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Captures(u128);

impl Captures {
    pub(super) const MOST: u8 = 15;

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn size(self) -> u32 {
        16 - self.0.leading_zeros() / 8
    }

    pub(super) fn each(self) -> impl Iterator<Item = Capture> {
        let bytes = self.0.to_le_bytes().into_iter().take_while(|&byte| byte != 0);
        bytes.map(Capture::from_byte)
    }

    /// Splits the captures into those that sort before this one and the rest. The third value is
    /// the number of bits that the first part takes.
    fn around(self, capture: Capture) -> (u128, u128, u32) {
        let bits = 8 * self.each().take_while(|it| it.to_byte() < capture.to_byte()).count() as u32;
        (self.0 & !(u128::MAX << bits), self.0 >> bits, bits)
    }

    pub(super) fn with(self, capture: Capture) -> Captures {
        let (before, after, bits) = self.around(capture);
        Captures(before | (after << 8 | u128::from(capture.to_byte())) << bits)
    }

    pub(super) fn without(self, capture: Capture) -> Option<Captures> {
        let (before, after, bits) = self.around(capture);
        (after as u8 == capture.to_byte()).then_some(Captures(before | after >> 8 << bits))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub(super) side: Side,
    pub(super) end: End,
    pub(super) captures: Captures,
    /// How many further captures the unit may make as a pawn, on any squares. They stand for the
    /// captures that the strategy has not assigned yet.
    pub(super) free_captures: u8,
}

impl Route {
    /// A cache key that identifies the route, together with 32 bits of the caller's choice.
    #[inline(always)]
    pub(super) fn cache_key(self, detail: u32) -> [u64; 3] {
        let rest =
            (self.end.to_bits() << 8 | u64::from(self.free_captures)) << 1 | self.side as u64;
        [rest << 32 | u64::from(detail), self.captures.0 as u64, (self.captures.0 >> 64) as u64]
    }
}
