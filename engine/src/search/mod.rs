//! Exhaustive search, generic over the game. Every search can pause, and says what is left.

mod aim;
mod battle;
mod budget;
mod context;
mod general;
mod guide;
mod line;
mod promise;
#[cfg(test)]
mod reference;
mod refutations;
mod solution_sink;
#[cfg(test)]
mod tests;

pub(crate) use aim::Aim;
pub(crate) use battle::{Battle, Standing};
pub use budget::Budget;
pub(crate) use context::{Level, Paused, SearchContext};
pub(crate) use general::{Prover, Situation, Walk};
pub(crate) use guide::{Arrivals, Guide, PositionGuide, Unguided};
pub(crate) use line::{LineSearch, SliceStart, Stage};
pub(crate) use promise::{Promise, Promises};
pub(crate) use solution_sink::SolutionSink;
