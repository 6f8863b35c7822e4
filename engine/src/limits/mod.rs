//! Hard limits on time, work and memory, which stop the engine wherever it is.
//!
//! Code that may run long reports its [`work`] as it goes, and code that may take much memory says
//! how much is [`Held`]. These calls are the *check points*. Once a limit is reached, a check point
//! does not return: it unwinds the stack to the nearest [`attempt`] or [`Limits::enforce`]. A
//! stopped computation thus has no value at all, so nobody can mistake half a list of moves for the
//! whole, or put the answer to half a question into a table.

mod allowance;
mod check_points;
mod deadline;
mod facts;
mod held;
mod huge_pages;
mod memory;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use allowance::Allowance;
pub(crate) use check_points::{Limits, attempt, is_reached, stop, work, work_done};
pub(crate) use deadline::{Clock, Deadline};
pub(crate) use facts::{CostliestFacts, Fact};
pub(crate) use held::{Held, has_borrowed};
pub(crate) use huge_pages::prefer_huge_pages;
pub use memory::Memory;
pub(crate) use memory::TableAccess;
use serde::{Deserialize, Serialize};
pub(crate) use table::Bounds;

/// The reason why a computation was stopped before it got anything done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shortage {
    /// The hard limit or the signal of its [`crate::Budget`] stopped it, or it had to give way to
    /// another thread that needed the memory.
    Time,
    /// It needs more than its [`crate::Memory`] allows.
    Memory,
}

impl fmt::Display for Shortage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Shortage::Time => "out of time",
            Shortage::Memory => "out of memory",
        })
    }
}

impl std::error::Error for Shortage {}
