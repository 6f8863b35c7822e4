//! The squares of the board, and their names.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A square of the 8x8 board, numbered along the ranks from a1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Square(u8);

impl Square {
    /// Files and ranks count from 0.
    pub(crate) const fn new(file: u8, rank: u8) -> Square {
        Square::from_index(rank * 8 + file)
    }

    pub(crate) const fn from_index(index: u8) -> Square {
        Square(index & 63)
    }

    pub(crate) fn all() -> impl Iterator<Item = Square> {
        (0..64).map(Square)
    }

    /// The mask shows the compiler that tables of 64 need no bounds check.
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    pub(crate) const fn file(self) -> u8 {
        self.0 & 7
    }

    pub(crate) const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    pub(crate) const fn offset(self, files: i8, ranks: i8) -> Option<Square> {
        let (file, rank) = (self.file() as i8 + files, self.rank() as i8 + ranks);
        if file < 0 || file > 7 || rank < 0 || rank > 7 {
            return None;
        }
        Some(Square::new(file as u8, rank as u8))
    }

    /// How many files and ranks lead from this square to the other.
    pub(crate) const fn vector_to(self, other: Square) -> (i8, i8) {
        (other.file() as i8 - self.file() as i8, other.rank() as i8 - self.rank() as i8)
    }

    pub(crate) fn distance_squared(self, other: Square) -> u32 {
        let (files, ranks) = self.vector_to(other);
        (files * files + ranks * ranks).unsigned_abs().into()
    }

    pub(crate) const fn is_light(self) -> bool {
        (self.file() + self.rank()) % 2 == 1
    }

    /// Reads `e4`, in either case.
    pub(crate) fn parse(name: &[u8]) -> Option<Square> {
        let &[file, rank] = name else { return None };
        let (file, rank) = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| Square::new(file, rank))
    }

    /// Reads one or more squares written without spaces, such as `a2b2h7`.
    pub(crate) fn parse_list(names: &str) -> Option<Vec<Square>> {
        if names.is_empty() {
            return None;
        }
        names.as_bytes().chunks(2).map(Square::parse).collect()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
