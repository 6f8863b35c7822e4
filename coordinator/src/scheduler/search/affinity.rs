//! Remembers which worker's table knows which part of a search.
//!
//! A slice that moves from worker to worker has many of its positions searched again by each. So
//! what is left of a slice is *held* for its worker, which asks for more work a moment after it has
//! reported.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::TaskSlice;
use crate::scheduler::Time;

/// After this long, a held slice may go to any worker.
pub(in crate::scheduler) const LONGEST_HOLD: Duration = Duration::from_millis(250);

struct Hold {
    task_slice: TaskSlice,
    session: u64,
    until: Time,
}

#[derive(Default)]
pub(super) struct Affinity {
    /// The slice that each worker was given last, by the worker's session.
    latest: BTreeMap<u64, TaskSlice>,
    /// The holds by their numbers, which rise with time.
    holds: BTreeMap<u64, Hold>,
    /// The session and the number of each hold.
    by_session: BTreeSet<(u64, u64)>,
    numbers: BTreeMap<TaskSlice, u64>,
    next_number: u64,
}

impl Affinity {
    pub(super) fn latest(&self, session: u64) -> Option<&TaskSlice> {
        self.latest.get(&session)
    }

    pub(super) fn hand_out(&mut self, task_slice: &TaskSlice, session: u64) {
        self.release(task_slice);
        self.latest.insert(session, task_slice.clone());
    }

    pub(super) fn hold(&mut self, task_slice: TaskSlice, session: u64, now: Time) {
        self.release(&task_slice);
        let (number, until) = (self.next_number, now + LONGEST_HOLD);
        self.next_number += 1;
        self.by_session.insert((session, number));
        self.numbers.insert(task_slice.clone(), number);
        self.holds.insert(number, Hold { task_slice, session, until });
    }

    fn release(&mut self, task_slice: &TaskSlice) {
        if let Some(number) = self.numbers.remove(task_slice)
            && let Some(hold) = self.holds.remove(&number)
        {
            self.by_session.remove(&(hold.session, number));
        }
    }

    /// Ends the oldest holds for as long as their slices are no longer open.
    pub(super) fn drop_closed(&mut self, is_open: impl Fn(&TaskSlice) -> bool) {
        while let Some(oldest) = { self.held().next().filter(|it| !is_open(it)).cloned() } {
            self.release(&oldest);
        }
    }

    pub(super) fn held_count(&self) -> usize {
        self.holds.len()
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &TaskSlice> {
        self.holds.values().map(|hold| &hold.task_slice)
    }

    /// The slices that are held for this worker, and then those whose time is up.
    pub(super) fn held_for(&self, session: u64, now: Time) -> impl Iterator<Item = &TaskSlice> {
        let own = self.by_session.range((session, 0)..=(session, u64::MAX));
        let lapsed = self.holds.values().take_while(move |hold| hold.until <= now);
        let others = lapsed.filter(move |hold| hold.session != session);
        own.map(|(_, number)| &self.holds[number]).chain(others).map(|hold| &hold.task_slice)
    }
}
