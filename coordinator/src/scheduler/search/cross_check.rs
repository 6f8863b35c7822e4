//! The second search of a job that asks for a cross-check.
//!
//! When an entry's search is over, a search without shortcuts takes its place in the job and keeps
//! the first one for comparison. To the rest of the scheduler it is a search like any other, with
//! its own tasks, time limit and stored result.

use std::sync::Arc;

use galley_archive::ReportLine;
use galley_engine::{CrossCheck, Judgement, Ledger};

use super::judging::JUDGING_LIMIT;
use super::{Search, SearchState};
use crate::scheduler::background::confined;
use crate::store::{JobSettings, SearchRecord, Store};

/// How the note on an unfinished cross-check begins.
pub(in crate::scheduler) const UNFINISHED_NOTE: &str = "the cross-check is unfinished";

/// A search that is over, and is being repeated.
pub(in crate::scheduler) struct FirstSearch {
    pub(super) search: Search,
    judgement: Judgement,
    /// For each task, whether all its solutions are known. Only those tasks are searched again.
    pub(super) is_complete: Vec<bool>,
}

/// Names the second search in the store, given the name of the first.
pub(in crate::scheduler) fn digest(first: &[u8; 32]) -> [u8; 32] {
    blake3::derive_key("galley cross-check", first)
}

impl Search {
    /// Replaces this search by its cross-check if that is due, and tells whether it did. `own` is
    /// the progress that this job has already made with the cross-check.
    pub(in crate::scheduler) fn begin_cross_check(
        &mut self,
        own: Option<SearchRecord>,
        settings: &JobSettings,
        is_cancelled: bool,
        store: &Store,
    ) -> bool {
        let is_wanted = settings.cross_check && self.first.is_none();
        if !is_wanted || !(is_cancelled || self.is_over(settings)) {
            return false;
        }
        let has_every_solution = |ledger: &Ledger| ledger.has_every_solution(settings.strictness);
        let is_complete: Vec<_> = self.ledgers.iter().map(has_every_solution).collect();
        if !is_complete.contains(&true) {
            return false;
        }
        let mut second = Search::new(self.entry.clone(), digest(&self.digest));
        if !second.resume(own, settings, store) {
            second.ledgers = self.ledgers.iter().map(Ledger::plain).collect();
        }
        // The verdict rests on both searches, so an audit that faults a worker of either withdraws it.
        second.workers.extend(self.workers.iter().cloned());
        (second.announced, second.span) = (self.announced.take(), self.span.clone());

        let judgement = self
            .judge(settings, if is_cancelled { SearchState::Cancelled } else { SearchState::Over });
        let search = std::mem::replace(self, second);
        self.first = Some(Arc::new(FirstSearch { search, judgement, is_complete }));
        true
    }
}

impl FirstSearch {
    /// The entry's line, after comparing the two searches. It shows the cost of the first search
    /// alone, so that a baseline does not take a cross-check for a slower search.
    pub(super) fn line(
        &self,
        second: &Search,
        settings: &JobSettings,
        state: SearchState,
    ) -> ReportLine {
        let (first, mut judgement) = (&self.search, self.judgement.clone());
        let compare =
            || judgement.cross_check(&first.ledgers, &second.ledgers, settings.strictness);
        let outcome = confined(JUDGING_LIMIT, compare).unwrap_or_else(|cause| {
            judgement = Judgement::withdrawn(&format!("comparing its two searches {cause}"));
            None
        });
        if outcome == Some(CrossCheck::Unfinished) && state != SearchState::Running {
            let reason = second.obstacle(settings, state);
            let reason =
                reason.unwrap_or_else(|| "not every twin has two complete searches".into());
            judgement.notes.push(format!("{UNFINISHED_NOTE}: {reason}"));
        }
        let mut line = ReportLine::judged(&first.entry, judgement, first.effort);
        line.cross_check = outcome;
        line
    }
}
