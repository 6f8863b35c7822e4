//! The engine's edge, and the only part that starts threads or reads a clock.
#![expect(clippy::disallowed_methods, reason = "threads and clocks belong here")]

mod clock;
mod listing;

pub use clock::processor_time;
pub use listing::{Completion, ListedMove, Phase, Printer, Settings, Variations};

/// The stack that a thread needs to search the longest stipulation.
pub const STACK_BYTES: usize = 16 << 20;
