//! An orthodox move, packed into 32 bits.

use std::fmt;
use std::num::NonZeroU32;

use crate::board::{Piece, Square};
use crate::rules::{Move, MoveId};

/// An orthodox move. It names the moving piece, so that a remembered move is replayed only by
/// the same kind of unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Special {
    None,
    Promotion,
    EnPassant,
    Castling,
}

impl Step {
    /// This bit is set in every step, so that none is zero and an `Option<Step>` needs no extra
    /// room.
    const MARK: NonZeroU32 = NonZeroU32::new(1 << 17).unwrap();

    #[inline(always)]
    pub(crate) fn new(piece: Piece, from: Square, to: Square) -> Step {
        Step::special(Special::None, piece, from, to)
    }

    /// `piece` is what arrives on `to`: after a promotion, the new piece.
    #[inline(always)]
    pub(crate) fn special(special: Special, piece: Piece, from: Square, to: Square) -> Step {
        let route = (from.index() << 6 | to.index()) as u32;
        Step(Step::MARK | (special as u32) << 15 | (piece as u32) << 12 | route)
    }

    #[inline(always)]
    pub(crate) fn arriving(self) -> Piece {
        match self.0.get() >> 12 & 7 {
            0 => Piece::King,
            1 => Piece::Queen,
            2 => Piece::Rook,
            3 => Piece::Bishop,
            4 => Piece::Knight,
            _ => Piece::Pawn,
        }
    }

    #[inline(always)]
    pub(crate) fn departing(self) -> Piece {
        if self.kind() == Special::Promotion { Piece::Pawn } else { self.arriving() }
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> Special {
        match self.0.get() >> 15 & 3 {
            0 => Special::None,
            1 => Special::Promotion,
            2 => Special::EnPassant,
            _ => Special::Castling,
        }
    }
}

impl Move for Step {
    fn id(self) -> MoveId {
        MoveId(self.0.get().into())
    }

    fn resembles(self, other: Step) -> bool {
        let promotion = |step: Step| (step.kind() == Special::Promotion).then(|| step.arriving());
        let gist = |step: Step| (step.departure(), step.arrival(), promotion(step));
        gist(self) == gist(other)
    }

    #[inline(always)]
    fn departure(self) -> Square {
        Square::from_index((self.0.get() >> 6) as u8)
    }

    #[inline(always)]
    fn arrival(self) -> Square {
        Square::from_index(self.0.get() as u8)
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}{}", self.arriving(), self.departure(), self.arrival())
    }
}
