//! The squares that orthodox castling involves.

use super::Square;

/// The squares of one orthodox castling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Castling {
    pub(crate) king: Square,
    /// Where the rook starts.
    pub(crate) corner: Square,
    /// The king passes this square, and the rook lands on it.
    pub(crate) crossed: Square,
    /// Where the king lands.
    pub(crate) to: Square,
}

impl Castling {
    /// Both castlings on a rank, the short one first.
    #[inline(always)]
    pub(crate) fn on_rank(rank: u8) -> [Castling; 2] {
        [7, 0].map(|file| Castling::towards(Square::new(file, rank)))
    }

    /// The castling on this square's rank and wing.
    #[inline(always)]
    pub(crate) fn towards(square: Square) -> Castling {
        let (corner, crossed, to) = if square.file() < 4 { (0, 3, 2) } else { (7, 5, 6) };
        let on = |file| Square::new(file, square.rank());
        Castling { king: on(4), corner: on(corner), crossed: on(crossed), to: on(to) }
    }
}
