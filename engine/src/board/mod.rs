//! Squares, units and diagrams: the nouns that every game shares.

pub(crate) mod attacks;
mod castling;
mod cell;
mod change;
mod diagram;
mod key;
mod kind;
mod language;
mod processor;
mod set;
mod side;
mod square;
mod traits;
mod unit;

pub(crate) use castling::Castling;
pub(crate) use cell::{Cell, Floor};
pub(crate) use change::{Change, Place};
pub(crate) use diagram::Diagram;
pub(crate) use key::Key;
pub(crate) use kind::Kind;
pub use language::Language;
pub(crate) use language::Names;
pub(crate) use processor::at_best_speed;
pub(crate) use set::SquareSet;
pub(crate) use side::{BySide, Side};
pub(crate) use square::Square;
pub(crate) use traits::{Tag, Traits};
pub(crate) use unit::{Colour, Piece, Unit};
