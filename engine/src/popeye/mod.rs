//! Popeye's input language and its notation, in English, German and French.

mod builder;
mod canonical;
mod conditions;
mod diagram;
mod effects;
mod grammar;
mod language;
mod lexer;
mod names;
mod notation;
mod options;
mod piece_symbol;
mod pieces;
mod reader;
mod salvage;
mod size;
mod spelling;
mod stipulation;
#[cfg(test)]
mod tests;
mod translation;
mod twins;
mod unchecked;
mod unconfirmed;
mod wording;

pub use builder::ProblemBuilder;
pub(crate) use conditions::{conditions_named, expand};
pub(crate) use diagram::{draw, twin_heading};
pub use names::condition_in;
pub(crate) use names::plain_spelling;
pub(crate) use notation::{Numbering, Written, single_spaced};
pub use piece_symbol::PieceSymbol;
pub use reader::{Reader, Reading};
pub use size::ProblemSize;
pub use spelling::Spelling;
pub(crate) use wording::{briefly, disagreement};
