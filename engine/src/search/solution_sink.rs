//! Where a search hands in its solutions.

use super::Budget;
use crate::shortcuts::Searchable;

/// Receives each solution as soon as a search finds it.
pub(crate) trait SolutionSink<G: Searchable> {
    /// Takes a key or a whole line. It may exhaust the budget, to make the search pause.
    fn add(&mut self, stage: u16, line: &[G::Move], budget: &mut Budget);
}
