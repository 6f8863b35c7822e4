//! Saves a search at a cost that does not grow with its size, and opens it again.
//!
//! A small search is written whole each time. For a large one, only the changes are written, as
//! *updates*. Once the updates are larger than the whole record, the record is written again and
//! they are dropped.

use std::sync::Arc;
use std::time::Duration;

use galley_archive::Entry;
use galley_engine::{Division, Ledger, Progress, Refusal};
use serde::{Deserialize, Serialize};

use super::{Search, TaskSlice, digest};
use crate::scheduler::Time;
use crate::store::{JobSettings, Publication, SearchHead, SearchRecord, SearchUpdate, Store};

/// Up to this size, a record is as cheap to write as an update.
const SMALL: usize = 2 << 10;
/// A record may have so many bytes of updates beyond its own size before it is written whole again.
const SLACK: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub(super) enum Change {
    Result(TaskSlice, Progress, Duration),
    Division(usize, Division),
}

impl Change {
    /// Returns the facts that the ledger draws from the change.
    fn enter_in(self, ledgers: &mut [Ledger]) -> Vec<u8> {
        match self {
            Change::Result((part, slice), progress, time) => {
                ledgers[part].record_run(&slice, progress, time).unwrap_or_default()
            }
            Change::Division(part, division) => {
                ledgers[part].apply(division);
                vec![]
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Journal {
    /// Whether this job has added to the search, which is then worth publishing.
    is_own: bool,
    /// The size of the search's record in this job. It is zero if there is no record, or if the
    /// stored one is of another search.
    record_bytes: usize,
    updates: u64,
    /// The size of the updates. Their solutions are not counted, since a whole record would hold
    /// those too.
    update_bytes: usize,
    unsaved: Vec<u8>,
    pub(super) new_workers: Vec<String>,
}

impl Search {
    /// Opens an entry's search. It carries on from the job's own progress, or else from a published
    /// search unless the job is `--fresh`.
    pub(in crate::scheduler) fn open(
        entry: Arc<Entry>,
        (own, updates): (Vec<SearchRecord>, u64),
        settings: &JobSettings,
        store: &Store,
    ) -> Result<Search, Refusal> {
        let claim = entry.claim.as_ref().map_err(Refusal::clone)?;
        let announced = own.last().and_then(|record| record.announced.clone());
        let mut own = own.into_iter().filter(|record| record.head.is_of_this_engine());
        let mut search = Search::new(entry.clone(), digest(claim));
        if !search.resume(own.next(), settings, store) {
            search.ledgers = claim.tasks().map(Ledger::new).collect::<Result<_, _>>()?;
        }
        search.announced = announced;
        let second = own.next();
        let has_second = second.is_some();
        if search.begin_cross_check(second, settings, false, store) != has_second {
            search.journal.record_bytes = 0;
        }
        search.journal.updates = updates;
        Ok(search)
    }

    /// Takes over the stored progress that applies, and tells whether there was any.
    pub(super) fn resume(
        &mut self,
        own: Option<SearchRecord>,
        settings: &JobSettings,
        store: &Store,
    ) -> bool {
        if let Some(own) = &own {
            self.extra_time = own.extra_time;
            self.journal.is_own = true;
            self.journal.record_bytes = own.ledgers.iter().map(Vec::len).sum();
            self.journal.update_bytes = own.changes.len();
        } else if settings.adds_time {
            self.extra_time = store.time_spent(&self.digest);
        }
        let shared = || (!settings.fresh).then(|| store.stored_search(&self.digest)).flatten();
        let Some(record) = own.or_else(shared) else { return false };
        let ledgers = record.ledgers.iter().map(|bytes| Ledger::from_bytes(bytes));
        let Some(mut ledgers) = store.check::<Vec<_>>(ledgers.collect()) else { return false };
        let mut changes = &record.changes[..];
        while !changes.is_empty()
            && let Some((change, rest)) = store.check(postcard::take_from_bytes::<Change>(changes))
        {
            change.enter_in(&mut ledgers);
            changes = rest;
        }
        (self.ledgers, self.effort, self.workers) =
            (ledgers, record.head.effort, record.head.workers);
        self.facts.may_have_spread = true;
        self.solution_bytes = self.ledgers.iter().flat_map(Ledger::solutions).map(str::len).sum();
        true
    }

    /// Applies a change to the ledgers, and notes it for the next save. Every change must go
    /// through here. Returns the facts that follow from it.
    pub(super) fn change(&mut self, change: Change) -> Vec<u8> {
        let (before, journal) = (self.journal.unsaved.len(), &mut self.journal);
        postcard::to_io(&change, &mut journal.unsaved).expect("a change is plain data");
        let solutions: usize = match &change {
            Change::Result(_, progress, _) => progress.solutions().map(str::len).sum(),
            Change::Division(..) => 0,
        };
        // The moves of a solution take about as many bytes as its text.
        journal.update_bytes += (journal.unsaved.len() - before).saturating_sub(2 * solutions);
        journal.is_own = true;
        change.enter_in(&mut self.ledgers)
    }

    /// Counts time that gave no result towards the limit.
    pub(in crate::scheduler) fn charge(&mut self, time: Duration) {
        self.effort.time = self.effort.time.saturating_add(time);
    }

    pub(in crate::scheduler) fn save(&mut self, job: u64, entry: u64, store: &mut Store) {
        let journal = &mut self.journal;
        let (changes, new_workers) =
            (std::mem::take(&mut journal.unsaved), std::mem::take(&mut journal.new_workers));
        let is_small = journal.updates == 0 && journal.record_bytes + changes.len() <= SMALL;
        if is_small
            || journal.record_bytes == 0
            || journal.update_bytes > journal.record_bytes + SLACK
        {
            let bytes: Vec<_> =
                self.with_first().map(|search| search.to_record().to_bytes()).collect();
            let bytes = bytes.concat();
            let is_own = self.journal.is_own;
            self.journal = Journal { is_own, record_bytes: bytes.len(), ..Journal::default() };
            return store.put_progress(job, entry, bytes);
        }
        let (is_complete, effort, announced) =
            (self.is_complete(), self.effort, self.announced.clone());
        let update = SearchUpdate { is_complete, effort, new_workers, announced, changes };
        store.put_update(job, entry, self.journal.updates, &update);
        self.journal.updates += 1;
    }

    /// The searches that this job has added to, encoded so that later jobs can carry on from them.
    pub(in crate::scheduler) fn publications(&self, now: Time) -> Vec<Publication> {
        let own = self.with_first().filter(|search| search.journal.is_own);
        own.filter_map(|search| search.to_record().for_later_jobs(now)).collect()
    }

    fn is_complete(&self) -> bool {
        self.ledgers.iter().all(Ledger::is_complete)
    }

    fn to_record(&self) -> SearchRecord {
        let head = SearchHead {
            engine: galley_engine::VERSION.into(),
            is_complete: self.is_complete(),
            effort: self.effort,
            stored: Time::ZERO,
            workers: self.workers.clone(),
        };
        SearchRecord {
            head,
            digest: Some(self.digest),
            extra_time: self.extra_time,
            announced: self.announced.clone(),
            ledgers: self.ledgers.iter().map(Ledger::to_bytes).collect(),
            changes: vec![],
        }
    }
}
