//! Divides a search's slices, to give work to threads that would be idle. Finding where to cut
//! plays moves, so it runs in a background task.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use galley_engine::{Division, Ledger, processor_time};

use super::{Change, Search, TaskSlice};
use crate::scheduler::background::confined;
use crate::store::JobSettings;

/// The most slices that one round looks at, and the most divisions that it makes. Another round
/// follows if the slices are still too few.
const MOST_EXAMINED: usize = 64;
const MOST_DIVISIONS: usize = 256;
/// A slice that takes longer than this to divide is run whole. A round also ends once it has taken
/// this long.
const DIVISION_LIMIT: Duration = Duration::from_millis(200);
/// After a slice has taken too long to divide, the search runs this long before dividing is tried
/// again.
const PAUSE: Duration = Duration::from_secs(4);
/// Dividing counts towards the time limit only beyond this, so that an ordinary search does not
/// get less far on many threads than on one.
const FREE_TIME: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct DivisionState {
    is_under_way: bool,
    spent: Duration,
    /// The search time before which nothing is divided.
    not_before: Duration,
    /// Open slices that have been found not to divide.
    pub(super) indivisible: BTreeSet<TaskSlice>,
}

/// Slices that have been taken to be divided, and what has come of that.
#[derive(Default)]
pub(in crate::scheduler) struct DivisionRound {
    ledgers: BTreeMap<usize, Ledger>,
    taken: Vec<TaskSlice>,
    missing: usize,
    divisions: Vec<(usize, Division)>,
    indivisible: Vec<TaskSlice>,
    spent: Duration,
    has_given_up: bool,
}

impl DivisionRound {
    /// Divides the slices, level by level, until no more are missing or none can be divided.
    pub(in crate::scheduler) fn work_out(mut self) -> DivisionRound {
        let (mut queue, started) = (VecDeque::from(self.taken.clone()), processor_time());
        while self.missing > 0
            && self.divisions.len() < MOST_DIVISIONS
            && self.spent < DIVISION_LIMIT
            && !self.has_given_up
            && let Some((part, slice)) = queue.pop_front()
        {
            match confined(DIVISION_LIMIT, || self.ledgers[&part].division(&slice)) {
                Ok(Some(division)) => {
                    queue.extend(division.ready().map(|task_slice| (part, task_slice.clone())));
                    self.missing = (self.missing + 1).saturating_sub(division.ready().count());
                    self.divisions.push((part, division));
                }
                Ok(None) => self.indivisible.push((part, slice)),
                Err(_) => self.has_given_up = true,
            }
            self.spent = processor_time().saturating_sub(started);
        }
        self
    }
}

impl Search {
    /// Takes slices to divide, if fewer than `wanted` are free. A slice that has failed stays
    /// whole, so that it keeps its history of failures.
    pub(in crate::scheduler) fn begin_division(
        &mut self,
        wanted: usize,
        settings: &JobSettings,
    ) -> Option<DivisionRound> {
        let missing =
            wanted.checked_sub(self.free_count(settings)).filter(|&missing| missing > 0)?;
        if self.dividing.is_under_way || self.effort.time < self.dividing.not_before {
            return None;
        }
        let free = self.free(settings).take(MOST_EXAMINED).map(|(part, it)| (part, it.clone()));
        let may_divide = |it: &TaskSlice| {
            !self.dividing.indivisible.contains(it) && self.failure_history(it).is_none()
        };
        let taken: Vec<_> = free.filter(may_divide).take(missing).collect();
        taken.first()?;
        taken.iter().for_each(|task_slice| self.take(task_slice));
        self.dividing.is_under_way = true;
        let ledgers = taken.iter().map(|&(part, _)| (part, self.ledgers[part].blank())).collect();
        Some(DivisionRound { ledgers, taken, missing, ..DivisionRound::default() })
    }

    pub(in crate::scheduler) fn end_division(&mut self, round: DivisionRound) {
        self.dividing.is_under_way = false;
        round.taken.iter().for_each(|task_slice| self.put_back(task_slice));
        self.dividing.indivisible.extend(round.indivisible);
        let free_time = FREE_TIME.saturating_sub(self.dividing.spent);
        self.charge(round.spent.saturating_sub(free_time));
        self.dividing.spent += round.spent;
        if round.has_given_up {
            self.dividing.not_before = self.effort.time + PAUSE;
        }
        round.divisions.into_iter().for_each(|(part, it)| self.change(Change::Division(part, it)));
    }
}
