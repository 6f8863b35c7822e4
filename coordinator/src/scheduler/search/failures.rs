//! What has gone wrong with the slices of one search, and what follows from that.

use std::collections::{BTreeMap, BTreeSet};

use super::TaskSlice;

/// A slice is set aside, and not tried again, once the weights of its failures add up to this.
const MOST_WEIGHT: u32 = 6;

/// What went wrong with an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::scheduler) enum SliceFailure {
    /// The engine panicked or hung, or its result made no sense.
    Failed(String),
    /// The process that ran it died.
    Died(String),
    /// The worker went silent, although it is one that reports a crash of its search. So the cause
    /// is nearly always its machine, and not the slice.
    Lost,
    ShortOfMemory,
}

impl SliceFailure {
    pub(in crate::scheduler) fn worker_died() -> SliceFailure {
        SliceFailure::Died(SliceFailure::Lost.cause().into())
    }

    fn weight(&self) -> u32 {
        match self {
            SliceFailure::Lost => 1,
            SliceFailure::Failed(_) => 2,
            SliceFailure::Died(_) | SliceFailure::ShortOfMemory => 3,
        }
    }

    pub(in crate::scheduler) fn cause(&self) -> &str {
        match self {
            SliceFailure::Failed(cause) | SliceFailure::Died(cause) => cause,
            SliceFailure::Lost => "its workers kept dying, perhaps for lack of memory",
            SliceFailure::ShortOfMemory => "it needs more memory than --memory allows",
        }
    }
}

/// The failures of one slice, each with the name of its worker.
pub(in crate::scheduler) type FailureHistory = Vec<(String, SliceFailure)>;

#[derive(Default)]
pub(super) struct FailureTracker {
    all: BTreeMap<TaskSlice, FailureHistory>,
    /// The slices that were running when a process died. Until they have run again, no other slice
    /// of the search is handed out, since those would probably kill workers too.
    pub(super) suspects: BTreeSet<TaskSlice>,
    /// The slices that have failed too often, and are not tried again.
    pub(super) set_aside: BTreeSet<TaskSlice>,
    /// A slice that was running in two processes that died. It ends the whole search.
    pub(super) fatal: Option<TaskSlice>,
}

impl FailureTracker {
    pub(super) fn of(&self, task_slice: &TaskSlice) -> Option<&FailureHistory> {
        self.all.get(task_slice)
    }

    pub(super) fn last_cause(&self, task_slice: &TaskSlice) -> Option<&str> {
        self.of(task_slice)?.last().map(|(_, failure)| failure.cause())
    }

    /// The slices that have failed on this worker.
    pub(super) fn failed_by(&self, worker: &str) -> Vec<TaskSlice> {
        let failed = self.all.iter().filter(|(_, history)| history.iter().any(|it| it.0 == worker));
        failed.map(|(task_slice, _)| task_slice.clone()).collect()
    }

    pub(super) fn remove(&mut self, task_slice: &TaskSlice) -> FailureHistory {
        self.suspects.remove(task_slice);
        self.set_aside.remove(task_slice);
        self.fatal.take_if(|fatal| fatal == task_slice);
        self.all.remove(task_slice).unwrap_or_default()
    }

    /// Sets the history of a slice that has none, and decides from it whether the slice is fatal,
    /// set aside or a suspect.
    pub(super) fn insert(&mut self, task_slice: TaskSlice, history: FailureHistory) {
        let deaths = history.iter().filter(|it| matches!(it.1, SliceFailure::Died(_))).count();
        if deaths > 1 {
            self.fatal = Some(task_slice.clone());
        } else if history.iter().map(|it| it.1.weight()).sum::<u32>() >= MOST_WEIGHT {
            self.set_aside.insert(task_slice.clone());
        } else if deaths == 1 {
            self.suspects.insert(task_slice.clone());
        }
        if !history.is_empty() {
            self.all.insert(task_slice, history);
        }
    }
}
