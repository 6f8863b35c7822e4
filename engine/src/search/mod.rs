//! Exhaustive search, generic over the game. Every search can pause, and says what is left.

mod aim;
mod battle;
mod budget;
mod line;
mod memory;
mod promise;
mod refutations;
mod schedule;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use aim::Aim;
pub(crate) use battle::{Battle, Standing};
pub use budget::Budget;
pub(crate) use line::LineSearch;
pub use memory::Memory;
pub(crate) use promise::{Promise, Promises};
pub(crate) use schedule::Schedule;
pub(crate) use walk::{Level, Paused, Walk};
