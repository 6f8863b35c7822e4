//! Lets machines that search one task use what the others have proved.
//!
//! A fact is an entry of a transposition table. It holds for the whole task, whichever slice has
//! proved it, so a run may take in any facts before it starts, and one that never arrives costs
//! only time.

use super::{Progress, Slice};
use crate::limits::{CostliestFacts, Fact, Memory};
use crate::refusal::Refusal;
use crate::search::Budget;

/// What one run is told by others, and how much it is to tell them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sharing<'a> {
    /// Only runs with the same number use the same table. A wrong fact spoils a table for good, so
    /// whoever has come to doubt a fact goes on under a new number.
    pub table: u64,
    /// Facts that other runs of the task have returned, one after another.
    pub facts: &'a [u8],
    /// The most facts that this run is to return.
    pub wanted: usize,
}

impl Sharing<'_> {
    /// The size of one fact.
    pub const FACT_BYTES: usize = Fact::BYTES;
}

/// A [`Sharing`] while its run goes on.
pub(super) struct Exchange<'a> {
    pub(super) table: String,
    pub(super) incoming: &'a [u8],
    pub(super) outgoing: Option<CostliestFacts>,
}

impl Slice {
    /// Like [`Slice::run`], and also returns the facts that took the most work, the costliest
    /// first. The result is only as good as the facts that its table has been given.
    pub fn run_sharing(
        &self,
        task: &str,
        memory: &Memory,
        budget: Budget,
        Sharing { table, facts, wanted }: Sharing,
    ) -> Result<(Progress, Vec<u8>), Refusal> {
        let mut exchange = Exchange {
            table: format!("{table} {task}"),
            incoming: facts,
            outgoing: (wanted > 0).then(|| CostliestFacts::new(wanted)),
        };
        let progress = self.run_text(task, memory, budget, Some(&mut exchange))?;
        Ok((progress, exchange.outgoing.map(CostliestFacts::into_bytes).unwrap_or_default()))
    }
}
