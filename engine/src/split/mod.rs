//! Cutting a search into slices, and joining their results so that nothing is lost.
//!
//! A [`Ledger`] starts with one slice for the whole task. A slice that outlasts its budget comes
//! back smaller. The ledger divides slices when workers are idle, and the search is complete when
//! no slice is left. Threads and machines work the same way.

mod audit;
mod choose_promise;
mod divide;
mod estimate;
mod hunt;
mod ledger;
mod open;
mod outlook;
mod plausible;
mod range;
mod run;
mod sharing;
mod slice;
#[cfg(test)]
mod tests;
mod turns;

pub use audit::Audit;
pub use divide::Division;
pub use ledger::Ledger;
pub use outlook::{Coverage, Outlook};
pub use sharing::Sharing;
pub(crate) use slice::Ending;
pub use slice::{Garbled, Progress, Slice};
