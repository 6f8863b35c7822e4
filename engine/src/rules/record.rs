use crate::board::{Kind, Square};

/// What a move did, as notation and goals need to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveRecord {
    pub(crate) piece: Kind,
    pub(crate) from: Square,
    pub(crate) to: Square,
    pub(crate) manner: Manner,
    pub(crate) promotion: Option<Kind>,
    /// More happened than the move and its promotion.
    pub(crate) has_effects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    Quiet,
    Capture,
    EnPassant,
    /// `from` and `to` are the king's.
    Castling,
}

impl Manner {
    pub(crate) fn is_capture(self) -> bool {
        matches!(self, Manner::Capture | Manner::EnPassant)
    }
}

impl MoveRecord {
    pub(crate) fn is_long_castling(&self) -> bool {
        self.manner == Manner::Castling && self.to.file() < self.from.file()
    }
}
