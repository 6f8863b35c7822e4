//! Squares, units and diagrams: the nouns that every game shares.

mod diagram;
mod set;
mod side;
mod square;
mod unit;

pub(crate) use diagram::Diagram;
pub(crate) use set::SquareSet;
pub(crate) use side::{BySide, Side};
pub(crate) use square::Square;
pub(crate) use unit::{Piece, Unit};
