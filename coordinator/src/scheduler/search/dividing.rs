//! Divides what a paused work unit has left, to give work to threads that would be idle. Finding
//! where to cut plays moves, so it is done on another thread while the result is on its way in.

use std::time::Duration;

use galley_engine::{Division, Ledger, Slice, processor_time};

use super::{Change, Search};
use crate::scheduler::background::confined;
use crate::store::JobSettings;

/// The most pieces that a slice is cut into, and the fewest while only a few slices are running.
const MOST_PIECES: usize = 64;
const FEWEST_PIECES: usize = 4;
/// With this many slices running, one can count on others to pause soon and be divided too.
const MANY_RUNNING: usize = 32;
/// Each slice then supplies this many times its share of the missing slices, since some end or
/// cannot be cut. More pieces would be smaller, end sooner, and flood the coordinator with results.
const SHARES: usize = 4;
/// A slice that takes longer than this to divide is run whole.
const DIVISION_LIMIT: Duration = Duration::from_millis(200);
/// After a slice has taken too long to divide, the search runs this long before dividing is tried
/// again.
const PAUSE: Duration = Duration::from_secs(4);
/// Dividing counts towards the time limit only beyond this, so that an ordinary search does not
/// get less far on many threads than on one.
const FREE_TIME: Duration = Duration::from_millis(200);

/// Until a search has had this much time for each thread, threads are idle only because it is still
/// being divided. Needless work that began then would take them from work that is needed.
const TIME_TO_SPREAD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct DivisionState {
    spent: Duration,
    /// The search time before which nothing is divided.
    not_before: Duration,
    /// The last try gave no second slice to run.
    was_in_vain: bool,
}

/// What has come of trying to divide a slice.
pub(in crate::scheduler) struct Cut {
    division: Option<Division>,
    spent: Duration,
    has_given_up: bool,
}

impl Cut {
    pub(in crate::scheduler) fn of(ledger: &Ledger, slice: &Slice, pieces: usize) -> Cut {
        let started = processor_time();
        let outcome = confined(DIVISION_LIMIT, || ledger.division_into(slice, pieces));
        let spent = processor_time().saturating_sub(started);
        Cut { has_given_up: outcome.is_err(), division: outcome.ok().flatten(), spent }
    }
}

fn piece_count(missing: usize, running: usize) -> usize {
    match running {
        ..MANY_RUNNING => (1 + missing).clamp(FEWEST_PIECES, MOST_PIECES),
        _ => (1 + (SHARES * missing).div_ceil(running)).min(MOST_PIECES),
    }
}

impl Search {
    /// How many pieces to cut `rest` into, if fewer than `wanted` slices are free. Those of longer
    /// lengths do not count, since they should run only if this length cannot use the threads.
    pub(in crate::scheduler) fn pieces_for(
        &self,
        rest: &Slice,
        wanted: usize,
        settings: &JobSettings,
    ) -> Option<usize> {
        let as_urgent =
            |part: usize| self.ledgers[part].ready().take_while(|it| !rest.precedes(it));
        let free = self.running_parts(settings).flat_map(as_urgent).take(wanted).count();
        let missing = wanted.saturating_sub(free + self.affinity.held_count());
        (missing > 0 && self.effort.time >= self.dividing.not_before)
            .then(|| piece_count(missing, self.taken))
    }

    /// Whether a pause is likely to give work to another thread.
    pub(in crate::scheduler) fn divides_well(&self) -> bool {
        !self.dividing.was_in_vain
    }

    /// Enters the cut of a slice that has just paused, and returns the piece that goes on where it
    /// paused.
    pub(in crate::scheduler) fn divide(&mut self, part: usize, rest: Slice, cut: Cut) -> Slice {
        let free_time = FREE_TIME.saturating_sub(self.dividing.spent);
        self.charge(cut.spent.saturating_sub(free_time));
        self.dividing.spent += cut.spent;
        self.dividing.was_in_vain = cut.division.as_ref().is_none_or(|it| it.ready().count() < 2);
        if cut.has_given_up {
            self.dividing.not_before = self.effort.time + PAUSE;
        }
        self.replace(part, rest, cut.division)
    }

    /// Lets the strategies of a proof game take turns after a pause, and returns the slice that is
    /// next in place of `rest`.
    pub(in crate::scheduler) fn take_turns(&mut self, part: usize, rest: Slice) -> Slice {
        let division = self.ledgers[part].next_turn(&rest);
        self.replace(part, rest, division)
    }

    /// Returns the first ready piece, or else `rest` itself. A slice that has failed stays whole, so
    /// that it keeps its history of failures.
    fn replace(&mut self, part: usize, rest: Slice, division: Option<Division>) -> Slice {
        let has_failed = self.failure_history(&(part, rest.clone())).is_some();
        let Some(division) = division.filter(|_| !has_failed) else { return rest };
        let first = division.ready().next().cloned();
        self.change(Change::Division(part, division));
        first.unwrap_or(rest)
    }

    /// Starts the next length early if the free slices are too few for the `idle` threads. If more
    /// threads than the `busy` ones have nothing to do, it also starts work that may turn out to be
    /// needless.
    pub(in crate::scheduler) fn occupy(
        &mut self,
        idle: usize,
        busy: usize,
        settings: &JobSettings,
    ) {
        let missing = idle.saturating_sub(self.free_count(settings));
        if missing > 0 {
            let has_spread = self.effort.time >= TIME_TO_SPREAD * (idle + busy) as u32;
            let speculative = if missing > busy && has_spread { missing } else { 0 };
            self.ledgers.iter_mut().for_each(|ledger| ledger.start_early(speculative));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_is_cut_finely_only_while_few_others_are_running() {
        assert_eq!(piece_count(1, 8), FEWEST_PIECES);
        assert_eq!(piece_count(10_000, 1), MOST_PIECES);
        assert_eq!(piece_count(5_000, 5_000), 5);
        assert_eq!(piece_count(1_000, 10_000), 2);
    }
}
