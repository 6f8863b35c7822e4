//! Keeps what rehearsals have learnt while a search is paused, beside the task's transposition table.
//!
//! A nogood is a fact about the task, whatever the slice or the stage. A search that was stopped in
//! the middle of a rehearsal has left no part of one, since no check point lies within an entry.

use std::sync::{Arc, Mutex, PoisonError};

use super::Rehearsals;
use crate::limits::TableAccess;

/// One entry for each thread that has paused, with its bytes.
type Shelf = Mutex<Vec<(Rehearsals, usize)>>;

fn take_all(notes: &TableAccess) -> Vec<(Rehearsals, usize)> {
    let take = |shelf: Arc<Shelf>| {
        std::mem::take(&mut *shelf.lock().unwrap_or_else(PoisonError::into_inner))
    };
    notes.kept().map(take).unwrap_or_default()
}

/// The entries are dropped if the memory has no room for them.
fn put_back(notes: &TableAccess, entries: Vec<(Rehearsals, usize)>) {
    let bytes = entries.iter().map(|(_, bytes)| bytes).sum();
    notes.keep(Arc::new(Shelf::new(entries)), bytes);
}

impl Rehearsals {
    /// Takes over from an earlier search of the task, or else starts afresh.
    pub(in super::super) fn resume(notes: &TableAccess) -> Rehearsals {
        let mut entries = take_all(notes);
        let (mut rehearsals, _) = entries.pop().unwrap_or_default();
        put_back(notes, entries);
        rehearsals.graph.room.reclaim();
        rehearsals.nogoods.room.reclaim();
        rehearsals
    }

    pub(in super::super) fn shelve(mut self, notes: &TableAccess) {
        let bytes = self.graph.room.release() + self.nogoods.room.release();
        let mut entries = take_all(notes);
        entries.push((self, bytes));
        put_back(notes, entries);
    }
}
