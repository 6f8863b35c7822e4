//! The hunt for keys and cooks in long battle play.
//!
//! The full search proves each length before the next, so it may never get to the stipulated one.
//! Beside it runs a search by proof numbers, which gets there at once. Each key that it finds is a
//! true one. It proves nothing else, and the search is complete with or without it.

use serde::{Deserialize, Serialize};

use super::divide::without;
use super::slice::{Ending, Slice};
use crate::problem::Task;
use crate::rules::MoveId;
use crate::search::Level;
use crate::solver::Solver;

/// Shorter problems are solved before a hunt would pay.
const LEAST_MOVES: u16 = 5;

/// Once a key is known, the full search uses up this many budgets for each one that the hunt does.
/// Until then they take turns.
const SHARE: u8 = 7;

/// The state of the hunt for one task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hunt {
    slice: Slice,
    /// The hunt runs again when the full search has used up so many more budgets.
    wait: u8,
    #[serde(skip)]
    pub(super) is_taken: bool,
}

impl Hunt {
    pub(super) fn of(task: &Task) -> Option<Hunt> {
        let is_long = task.shape().as_battle().is_some_and(|it| it.moves >= LEAST_MOVES);
        let slice = Slice::hunt(task);
        (is_long && !task.is_restricted()).then_some(Hunt { slice, wait: 1, is_taken: false })
    }

    pub(super) fn slice(&self) -> &Slice {
        &self.slice
    }

    pub(super) fn is_ready(&self) -> bool {
        self.wait == 0 && !self.is_taken
    }

    /// Notes that the full search has used up a budget.
    pub(super) fn earn(&mut self) {
        self.wait = self.wait.saturating_sub(1);
    }

    /// What is left to hunt after a run.
    pub(super) fn after(ending: Ending, has_key: bool) -> Option<Hunt> {
        let Ending::Paused(slice) = ending else { return None };
        Some(Hunt { slice, wait: if has_key { SHARE } else { 1 }, is_taken: false })
    }
}

impl Slice {
    /// The slice with which a hunt starts.
    pub(crate) fn hunt(task: &Task) -> Slice {
        Slice { hunts: true, ..Slice::whole(task) }
    }

    /// A slice of the hunt that holds one first move at one length. That is what an audit runs for
    /// a key, since another run of the whole hunt could find other proofs.
    pub(crate) fn only(&self, solver: &dyn Solver, first_move: MoveId, length: u16) -> Slice {
        let mut others = solver.branches_after(length, &[]);
        others.retain(|&id| id != first_move);
        without(&self.resuming(vec![Level::fresh(length, length)]), &others)
    }
}
