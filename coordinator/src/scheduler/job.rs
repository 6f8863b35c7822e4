//! A running job. It may have millions of entries, so only some of them have an open search at any
//! time.
//!
//! An entry goes through four steps. It is *admitted*, which puts it in line. A background task
//! opens its search, workers run that, and another background task judges it. Its progress is in
//! the store all along, so an entry that a background task holds can safely be dropped and admitted
//! again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tracing::Span;

use super::background::BackgroundTask;
use super::batch::{self, BatchProcessor, Conclusion, Decision, Next, PendingEntry};
use super::search::{Search, next_serial};
use super::{Scheduler, Time};
use crate::store::{JobRecord, Keyspace, Store};

/// The most tasks that a job's open searches may have together. This bounds the job's memory,
/// however many entries and twins it has.
const MOST_OPEN: usize = 20_000;
/// The most entries that are admitted in one step, so that workers are not kept waiting.
const ADMITTED_AT_ONCE: usize = 512;
/// The most entries in one batch, and the most batches that a job has under way at a time.
const BATCH: usize = 256;
const MOST_BATCHES: usize = 4;

pub(super) struct Job {
    pub(super) record: JobRecord,
    /// The open searches, by the number of their entry.
    pub(super) searches: BTreeMap<u64, Search>,
    /// How many tasks the open searches have together.
    pub(super) tasks: usize,
    /// The rank and entry of each search that has a slice to hand out. The lowest rank goes first;
    /// see [`Search::due_rank`].
    pub(super) queue: BTreeSet<(u32, u64)>,
    /// How many searches in the queue have rank 0, which means that they are untried.
    pub(super) fresh: usize,
    /// Where to go on looking in the store for entries that were admitted earlier but are no longer
    /// in memory, as after a restart. `None` once all have been found.
    pub(super) next_entry: Option<u64>,
    /// The job's seconds of search so far, divided by its priority. The job with the lowest value
    /// is served next.
    pub(super) served: f64,
    pub(super) units_running: usize,
    /// After a restart, searches that had begun are not handed out before this time. That lets the
    /// work units that were running report first.
    pub(super) held_until: Time,
    pub(super) span: Span,
    pending: PendingEntries,
    is_changed: bool,
    changed_searches: BTreeSet<u64>,
    /// The searches that may be due for an early verdict.
    reviewed: BTreeSet<u64>,
}

/// The entries that wait for a background task to open or judge their searches.
struct PendingEntries {
    serial: u64,
    to_judge: BTreeMap<u64, Box<Search>>,
    to_open: BTreeSet<u64>,
    /// All entries that wait here or are in a batch that is under way.
    entries: BTreeSet<u64>,
    batches: usize,
}

impl Default for PendingEntries {
    fn default() -> PendingEntries {
        let (to_judge, to_open, entries, batches) = Default::default();
        PendingEntries { serial: next_serial(), to_judge, to_open, entries, batches }
    }
}

impl PendingEntries {
    fn add(&mut self, (number, search): PendingEntry) {
        self.entries.insert(number);
        match search {
            Some(search) => _ = self.to_judge.insert(number, search),
            None => _ = self.to_open.insert(number),
        }
    }

    /// Judging frees memory, and so comes before opening.
    fn take_batch(&mut self, may_open: bool) -> VecDeque<PendingEntry> {
        let next = || match self.to_judge.pop_first() {
            Some((number, search)) => Some((number, Some(search))),
            None if may_open => Some((self.to_open.pop_first()?, None)),
            None => None,
        };
        std::iter::from_fn(next).take(BATCH).collect()
    }
}

impl Job {
    pub(super) fn new(record: JobRecord, served: f64) -> Job {
        let span = tracing::info_span!(parent: None, "job", job = record.id);
        Job {
            span: galley_plumbing::continue_trace(span, &record.settings.traceparent),
            record,
            searches: BTreeMap::new(),
            tasks: 0,
            queue: BTreeSet::new(),
            fresh: 0,
            next_entry: Some(0),
            served,
            units_running: 0,
            held_until: Time::ZERO,
            pending: PendingEntries::default(),
            is_changed: true,
            changed_searches: BTreeSet::new(),
            reviewed: BTreeSet::new(),
        }
    }

    /// Returns the record for a change, and marks it to be saved with the next commit.
    pub(super) fn edit(&mut self) -> &mut JobRecord {
        self.is_changed = true;
        &mut self.record
    }

    pub(super) fn save(&mut self, store: &mut Store) {
        let id = self.record.id;
        if std::mem::take(&mut self.is_changed) {
            store.put(Keyspace::Job.of(id), &self.record);
        }
        for number in std::mem::take(&mut self.changed_searches) {
            self.searches.entry(number).and_modify(|search| {
                search.save(id, number, store);
                search.facts.release();
            });
        }
    }

    /// Admits more entries if fewer than `wanted` are untried or waiting to be opened. Tells
    /// whether it did anything.
    pub(super) fn admit(&mut self, wanted: usize, store: &mut Store) -> bool {
        let (id, waiting) = (self.record.id, self.pending.entries.len());
        if self.fresh + waiting >= wanted || self.tasks + waiting >= MOST_OPEN {
            return false;
        }
        let numbers: Vec<_> = if let Some(first) = self.next_entry {
            let todo =
                store.scan(&Keyspace::Todo.of(id), &Keyspace::Todo.at(id, first), ADMITTED_AT_ONCE);
            self.next_entry = todo.last().map(|(key, _)| key.number() + 1);
            todo.iter().map(|(key, _)| key.number()).collect()
        } else if self.record.unadmitted > 0 {
            let JobRecord { entries, unadmitted, .. } = self.edit();
            let numbers: Vec<_> =
                (*entries - *unadmitted..*entries).take(ADMITTED_AT_ONCE).collect();
            *unadmitted -= numbers.len() as u64;
            numbers
                .iter()
                .for_each(|&number| store.put_bytes(Keyspace::Todo.at(id, number), vec![]));
            numbers
        } else {
            return false;
        };
        for number in numbers {
            if !self.searches.contains_key(&number) && !self.pending.entries.contains(&number) {
                self.pending.add((number, None));
            }
        }
        true
    }

    /// Drops every entry that waits for a batch or is in one. They will be admitted again from the
    /// store.
    pub(super) fn reset_pending(&mut self) {
        (self.pending, self.next_entry) = (PendingEntries::default(), Some(0));
    }

    /// Returns the background tasks that the job needs now: early verdicts, and batches of entries.
    pub(super) fn background_tasks(&mut self, now: Time) -> Vec<BackgroundTask> {
        let reviewed = std::mem::take(&mut self.reviewed);
        let mut background_tasks: Vec<_> =
            reviewed.into_iter().filter_map(|it| self.early_verdict(it)).collect();
        while self.pending.batches < MOST_BATCHES
            && let batch = self.pending.take_batch(self.tasks < MOST_OPEN)
            && !batch.is_empty()
        {
            background_tasks.push(self.batch_task(batch, now));
        }
        background_tasks
    }

    fn batch_task(&mut self, batch: VecDeque<PendingEntry>, now: Time) -> BackgroundTask {
        let JobRecord { id, ref settings, is_cancelled, submitted, .. } = self.record;
        let processor = BatchProcessor {
            job: id,
            submitted,
            settings: settings.clone(),
            is_cancelled,
            span: self.span.clone(),
            now,
        };
        let (serial, count) = (self.pending.serial, batch.len());
        self.pending.batches += 1;
        let apply = move |it: &mut Scheduler, (decisions, left): (Vec<_>, VecDeque<_>)| {
            let Some(job) = it.jobs.get_mut(&id).filter(|job| job.pending.serial == serial) else {
                return;
            };
            it.store.check(
                (decisions.len() + left.len() == count).then_some(()).ok_or("an entry is missing"),
            );
            job.pending.batches -= 1;
            left.into_iter().for_each(|entry| job.pending.add(entry));
            decisions.into_iter().for_each(|decision| job.carry_out(decision, &mut it.store));
        };
        BackgroundTask::new(move |store| processor.process(batch, store), apply)
    }

    fn early_verdict(&mut self, number: u64) -> Option<BackgroundTask> {
        let search = self.searches.get_mut(&number)?;
        let (copy, serial) = (search.begin_early_verdict()?, search.serial);
        let (id, settings) = (self.record.id, self.record.settings.clone());
        let judge = move |_: &Store| {
            copy.early_fault(&settings).map(|line| (line.judgement.verdict, batch::finding(line)))
        };
        Some(BackgroundTask::new(judge, move |it, fault| {
            let Some(job) = it.jobs.get_mut(&id) else { return };
            let Some(search) = job.search_mut(number, serial) else { return };
            search.end_early_verdict();
            if let Some((_, finding)) = fault.filter(|(verdict, _)| search.announce(*verdict)) {
                job.announce(finding, &mut it.store);
                job.note_progress(number);
            }
            job.reviewed.insert(number);
        }))
    }

    pub(super) fn carry_out(
        &mut self,
        Decision { number, finding, next }: Decision,
        store: &mut Store,
    ) {
        self.pending.entries.remove(&number);
        let is_announced = finding.is_some();
        finding.into_iter().for_each(|finding| self.announce(finding, store));
        match next {
            Next::Search(search) => {
                self.tasks += search.ledgers.len();
                self.searches.insert(number, *search);
                self.changed_searches.extend(is_announced.then_some(number));
                self.review(number, store);
            }
            Next::Conclude(conclusion) => {
                let Conclusion { brief, bytes, publications, is_reused } = *conclusion;
                self.edit().count(number, &brief);
                self.record.reused += u64::from(is_reused);
                publications.into_iter().for_each(|it| store.publish(it));
                store.put_bytes(Keyspace::Line.at(self.record.id, number), bytes);
                store.remove_progress(self.record.id, number);
            }
        }
    }

    /// An entry's search, unless another has taken its place.
    pub(super) fn search_mut(&mut self, number: u64, serial: u64) -> Option<&mut Search> {
        self.searches.get_mut(&number).filter(|search| search.serial == serial)
    }

    /// Marks a search whose ledgers have changed, so that it is saved with the next commit.
    pub(super) fn note_progress(&mut self, number: u64) {
        self.changed_searches.insert(number);
    }

    /// Call this after any change to a search. It updates the search's place in the queue or, if
    /// the search is over, puts it in line to be judged.
    pub(super) fn review(&mut self, number: u64, store: &mut Store) {
        let Some(search) = self.searches.get(&number) else { return };
        if !self.record.is_cancelled && !search.is_over(&self.record.settings) {
            self.reviewed.insert(number);
            self.requeue(number);
        } else if let Some(mut search) = self.close(number) {
            if self.changed_searches.remove(&number) {
                search.save(self.record.id, number, store);
            }
            self.pending.add((number, Some(search.into())));
        }
    }

    /// Removes a search from the open ones, and from the queue.
    fn close(&mut self, number: u64) -> Option<Search> {
        self.set_rank(number, None);
        self.searches.remove(&number).inspect(|search| self.tasks -= search.ledgers.len())
    }

    /// Drops an entry's search, whether it is open or waits for a batch. It must not be in a batch
    /// that is under way.
    pub(super) fn forget(&mut self, number: u64) {
        self.close(number);
        self.pending.entries.remove(&number);
        self.pending.to_open.remove(&number);
        self.pending.to_judge.remove(&number);
    }

    pub(super) fn requeue(&mut self, number: u64) {
        let Some(search) = self.searches.get(&number) else { return };
        let rank = search.has_free(&self.record.settings).then(|| search.due_rank());
        self.set_rank(number, rank);
    }

    fn set_rank(&mut self, number: u64, rank: Option<u32>) {
        let Some(search) = self.searches.get_mut(&number) else { return };
        if let Some(old) = std::mem::replace(&mut search.rank, rank) {
            self.queue.remove(&(old, number));
            self.fresh -= usize::from(old == 0);
        }
        self.queue.extend(rank.map(|rank| (rank, number)));
        self.fresh += usize::from(rank == Some(0));
    }

    /// Tells watchers of a line.
    pub(super) fn announce(&mut self, finding: Vec<u8>, store: &mut Store) {
        store.put_bytes(Keyspace::Finding.at(self.record.id, self.record.findings), finding);
        self.edit().findings += 1;
    }
}
