//! Makes a search's line of the report, either at its end or as an *early verdict* while it goes
//! on. Judging plays moves, so it runs in a background task.

use std::time::Duration;

use galley_archive::ReportLine;
use galley_engine::{CrossCheck, Judgement, Ledger, Mark, Verdict};

use super::Search;
use crate::scheduler::background::confined;
use crate::store::JobSettings;

/// The engine limits the steps that judging may take, so only a bug in the engine can reach this
/// time limit.
pub(super) const JUDGING_LIMIT: Duration = Duration::from_secs(30);
/// A search up to this size is judged again at each new solution.
const SMALL: usize = 64;
/// Between two early verdicts, a larger search runs this long for each solution and slice beyond
/// `SMALL`. So early verdicts cost a small part of the search, however large it grows.
const PAUSE_PER_ITEM: Duration = Duration::from_millis(1);

/// Whether a search goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scheduler) enum SearchState {
    Running,
    Over,
    Cancelled,
}

/// When to judge a search that has not ended.
#[derive(Default)]
pub(super) struct EarlyVerdictState {
    /// Whether the search has a solution or a complete task that no verdict has taken into account.
    pub(super) has_news: bool,
    is_under_way: bool,
    /// The search time before which it is not judged again.
    not_before: Duration,
}

/// Whether a line is one that watchers have to act on.
pub(in crate::scheduler) fn is_finding(line: &ReportLine) -> bool {
    !matches!(line.mark, Mark::Sound | Mark::NotVerifiable)
}

impl Search {
    /// A copy to judge while the search goes on, if an early verdict is due.
    pub(in crate::scheduler) fn begin_early_verdict(&mut self) -> Option<Search> {
        let EarlyVerdictState { has_news, is_under_way, not_before } = self.early;
        if !has_news || is_under_way || self.effort.time < not_before {
            return None;
        }
        let pause = PAUSE_PER_ITEM * self.size().saturating_sub(SMALL) as u32;
        self.early = EarlyVerdictState {
            has_news: false,
            is_under_way: true,
            not_before: self.effort.time + pause,
        };
        let (ledgers, effort, first) = (self.ledgers.clone(), self.effort, self.first.clone());
        Some(Search { ledgers, effort, first, ..Search::new(self.entry.clone(), self.digest) })
    }

    pub(in crate::scheduler) fn end_early_verdict(&mut self) {
        self.early.is_under_way = false;
    }

    /// Notes that watchers are told of a verdict, and tells whether it is new to them.
    pub(in crate::scheduler) fn announce(&mut self, verdict: Verdict) -> bool {
        self.announced.replace(verdict.to_string()) != self.announced
    }

    /// Returns the search's line if that already shows a fault.
    pub(in crate::scheduler) fn early_fault(&self, settings: &JobSettings) -> Option<ReportLine> {
        let line = self.line(settings, SearchState::Running);
        (line.mark == Mark::Unsound || line.cross_check == Some(CrossCheck::Differs))
            .then_some(line)
    }

    pub(in crate::scheduler) fn line(
        &self,
        settings: &JobSettings,
        state: SearchState,
    ) -> ReportLine {
        match &self.first {
            Some(first) => first.line(self, settings, state),
            None => ReportLine::judged(&self.entry, self.judge(settings, state), self.effort),
        }
    }

    pub(super) fn judge(&self, settings: &JobSettings, state: SearchState) -> Judgement {
        let claim = self.entry.claim.as_ref().expect("only a claim is searched");
        let mut judgement =
            match confined(JUDGING_LIMIT, || claim.judge(&self.ledgers, settings.strictness)) {
                Ok(judgement) => judgement,
                Err(cause) => return Judgement::withdrawn(&format!("judging it {cause}")),
            };
        if judgement.verdict == Verdict::Incomplete {
            let exceeds_cap =
                |it: &Ledger| it.solutions().len() > settings.strictness.most_solutions;
            let too_many = self.ledgers.iter().any(exceeds_cap) || self.exceeds_solution_bytes();
            let too_many = too_many.then(|| "it has too many solutions to list".into());
            if let Some(reason) = self.obstacle(settings, state).or(too_many) {
                judgement.message = format!("{}; {reason}", judgement.message);
            }
        }
        judgement
    }

    /// Says why the search cannot go on with the tasks that are still open, if there are any.
    pub(super) fn obstacle(&self, settings: &JobSettings, state: SearchState) -> Option<String> {
        self.open_parts(settings).next()?;
        let mut set_aside = self.failures.fatal.iter().chain(&self.failures.set_aside);
        match set_aside.find(|it| self.is_open(it)).and_then(|it| self.failures.last_cause(it)) {
            Some(cause) => Some(format!("a work unit was set aside: {cause}")),
            None if state == SearchState::Cancelled => Some("the job was cancelled".into()),
            None => self.time_left(settings).is_zero().then(|| "the time limit was reached".into()),
        }
    }
}
