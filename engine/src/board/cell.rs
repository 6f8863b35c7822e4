//! Places on boards that have several levels, or another size than 8x8.

use std::fmt;

use super::Square;

/// A square of the board, or a place above it: `c3A` is the first over `c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell {
    /// The height above the board, which is itself level zero.
    pub(crate) level: u8,
    pub(crate) square: Square,
}

impl Cell {
    pub(crate) const HIGHEST: u8 = 8;

    /// Reads one or more cells without spaces. A level is a capital, so `a1b2` is two squares.
    pub(crate) fn parse_list(names: &str) -> Option<Vec<Cell>> {
        if let Some(squares) = Square::parse_list(names) {
            return Some(squares.into_iter().map(Cell::from).collect());
        }
        let (mut cells, mut rest) = (vec![], names.as_bytes());
        while let Some((name, after)) = rest.split_at_checked(2) {
            let (level, after) = match after {
                [letter @ b'A'..=b'H', more @ ..] => (letter - b'A' + 1, more),
                _ => (0, after),
            };
            cells.push(Cell { level, square: Square::parse(name)? });
            rest = after;
        }
        (rest.is_empty() && !cells.is_empty()).then_some(cells)
    }

    /// The letter of a level. The board itself has none.
    pub(crate) fn level_name(level: u8) -> String {
        level.checked_sub(1).map(|above| char::from(b'A' + above)).into_iter().collect()
    }
}

impl From<Square> for Cell {
    fn from(square: Square) -> Cell {
        Cell { level: 0, square }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.square, Cell::level_name(self.level))
    }
}

/// A rectangle of cells on one level. A board is one or more of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Floor {
    pub(crate) level: u8,
    /// Its lower left and upper right corners.
    pub(crate) corners: [Square; 2],
}

impl Floor {
    pub(crate) const BOARD: Floor = Floor::of(0, 8, 8);

    /// A floor of this size that has a1 as a corner.
    pub(crate) const fn of(level: u8, files: u8, ranks: u8) -> Floor {
        Floor { level, corners: [Square::new(0, 0), Square::new(files - 1, ranks - 1)] }
    }

    pub(crate) fn contains(self, Cell { level, square }: Cell) -> bool {
        let [low, high] = self.corners;
        level == self.level
            && (low.file()..=high.file()).contains(&square.file())
            && (low.rank()..=high.rank()).contains(&square.rank())
    }
}
