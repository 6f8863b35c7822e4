//! A simulated worker, with one thread and a table of its own.

use std::time::Duration;

use anyhow::{Context, Result};
use galley_engine::{Budget, Memory, Sharing, Slice};
use galley_proto::micros;
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{Item, ItemResult, Unit};

/// The time that one unit of the engine's work stands for, before scaling.
pub(super) const WORK_UNIT: Duration = Duration::from_nanos(100);

pub(super) struct Worker {
    memory: Memory,
    /// The virtual time of one unit of work.
    pace: Duration,
    /// The attempt whose lease its heartbeats renew.
    pub(super) attempt: Option<u64>,
    /// It has been told to stop, and will leave once it has reported.
    pub(super) is_leaving: bool,
}

impl Worker {
    pub(super) fn new(table_bytes: u64, scale: u32) -> Worker {
        let (memory, pace) = (Memory::new(table_bytes), WORK_UNIT * scale);
        Worker { memory, pace, attempt: None, is_leaving: false }
    }

    /// Runs a work unit at once. Each result says how much virtual time it has taken.
    pub(super) fn run(&self, unit: &Unit) -> Result<Vec<ItemResult>> {
        let work = Duration::from_micros(unit.item_budget_micros).div_duration_f64(self.pace);
        unit.items.iter().map(|item| self.run_item(item, work as u64)).collect()
    }

    fn run_item(&self, item: &Item, work: u64) -> Result<ItemResult> {
        let slice = Slice::from_bytes(&item.slice.as_ref().context("an item has no slice")?.slice)?;
        let given = item.sharing.as_ref().context("only audits and cross-checks share nothing")?;
        let mut sharing = Sharing::default();
        (sharing.table, sharing.facts, sharing.wanted) =
            (given.table, &given.facts, given.wanted as usize);
        let (before, budget) = (Budget::work_done(), Budget::default().for_work(work));
        let (progress, facts) = slice.run_sharing(&item.task, &self.memory, budget, sharing)?;
        Ok(ItemResult {
            slice: item.slice.clone(),
            micros: micros(self.pace.mul_f64((Budget::work_done() - before) as f64)),
            outcome: Some(Outcome::Progress(progress.to_bytes())),
            crashed: false,
            facts,
        })
    }
}
