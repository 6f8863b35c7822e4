//! The background task that opens new searches and judges those that are over, for a batch of
//! entries at a time.
//!
//! It also encodes all that has to be stored, so that the scheduler's thread only has to write the
//! bytes.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use galley_archive::{Entry, ReportLine};
use galley_engine::{Judgement, Verdict};
use tracing::Span;

use super::Time;
use super::background::confined;
use super::search::{Search, SearchState, is_finding, table_number};
use crate::store::{EntryReader, JobSettings, LineRecord, PAGE_BYTES, Publication, Store, json};

/// A batch ends early after this long, so that slow problems do not hold back their neighbours.
const LONG_ENOUGH: Duration = Duration::from_millis(250);
/// Roughly the memory that an open search takes for each of its tasks, slices and solutions.
const BYTES_PER_ITEM: usize = 1000;
/// Opening parses the tasks and may judge the search that a cross-check repeats.
const OPENING_LIMIT: Duration = Duration::from_secs(60);

/// The number of an entry that waits for a batch. With a search, which is over, the entry is to be
/// judged. Without one, its search is to be opened.
pub(super) type PendingEntry = (u64, Option<Box<Search>>);

pub(super) struct BatchProcessor {
    pub(super) job: u64,
    pub(super) submitted: Time,
    pub(super) settings: JobSettings,
    pub(super) is_cancelled: bool,
    pub(super) span: Span,
    pub(super) now: Time,
}

/// What is to be done about one entry.
pub(super) struct Decision {
    pub(super) number: u64,
    /// A line that watchers are to be told of.
    pub(super) finding: Option<Vec<u8>>,
    pub(super) next: Next,
}

pub(super) enum Next {
    Search(Box<Search>),
    Conclude(Box<Conclusion>),
}

/// An entry's final line.
pub(super) struct Conclusion {
    /// The line without its solutions, which is enough to update the job's counts.
    pub(super) brief: LineRecord,
    pub(super) bytes: Vec<u8>,
    pub(super) publications: Vec<Publication>,
    /// Whether stored results gave the verdict, so that nothing was searched.
    pub(super) is_reused: bool,
}

pub(super) fn drop_solutions(line: &mut ReportLine) {
    for twin in &mut line.judgement.twins {
        (twin.solutions, twin.set_play) = Default::default();
    }
}

/// Encodes a line for watchers, who do not get its solutions.
pub(super) fn finding(mut line: ReportLine) -> Vec<u8> {
    drop_solutions(&mut line);
    json(&line)
}

impl Decision {
    /// The decision to end an entry with this line. If `is_told`, watchers are sent the line too.
    pub(super) fn final_line(number: u64, mut record: LineRecord, is_told: bool) -> Decision {
        let bytes = json(&record);
        drop_solutions(&mut record.line);
        let finding = is_told.then(|| json(&record.line));
        let conclusion =
            Conclusion { brief: record, bytes, publications: vec![], is_reused: false };
        Decision { number, finding, next: Next::Conclude(conclusion.into()) }
    }

    fn bytes(&self) -> usize {
        match &self.next {
            Next::Search(search) => search.size() * BYTES_PER_ITEM,
            Next::Conclude(conclusion) => conclusion.bytes.len(),
        }
    }
}

impl BatchProcessor {
    /// Decides on each entry in turn, until the batch has used up its time or its bytes. Returns
    /// the decisions, and the entries that it did not reach.
    pub(super) fn process(
        &self,
        mut batch: VecDeque<PendingEntry>,
        store: &Store,
    ) -> (Vec<Decision>, VecDeque<PendingEntry>) {
        let (mut entries, started) = (EntryReader::new(store), Instant::now());
        let (mut decisions, mut bytes) = (vec![], 0);
        while bytes < PAGE_BYTES
            && started.elapsed() < LONG_ENOUGH
            && let Some((number, search)) = batch.pop_front()
        {
            let decision = match search {
                Some(search) => Some(self.decide(number, search, false, store)),
                None => entries.get(self.job, number).map(|entry| self.open(number, entry, store)),
            };
            bytes += decision.as_ref().map_or(0, Decision::bytes);
            decisions.extend(decision);
        }
        (decisions, batch)
    }

    fn open(&self, number: u64, entry: Entry, store: &Store) -> Decision {
        let (entry, own) = (Arc::new(entry), store.progress(self.job, number));
        let is_new = own.0.is_empty();
        let line = match confined(OPENING_LIMIT, || {
            Search::open(entry.clone(), own, &self.settings, store)
        }) {
            Ok(Ok(mut search)) => {
                let (file, record) = (&entry.heading.file, entry.heading.record);
                search.span = tracing::debug_span!(parent: &self.span, "problem", file, record);
                let name = [self.job, self.submitted.as_nanos() as u64, number];
                search.facts.table = table_number(name, store);
                let has_begun = search.with_first().any(|it| it.effort.units > 0);
                let is_reused = has_begun && is_new && search.is_over(&self.settings);
                let mut decision = self.decide(number, search.into(), has_begun, store);
                if let Next::Conclude(conclusion) = &mut decision.next {
                    conclusion.is_reused = is_reused;
                }
                return decision;
            }
            Ok(Err(refusal)) => ReportLine::refused(&entry, &refusal),
            Err(cause) => {
                let judgement = Judgement::withdrawn(&format!("setting it up {cause}"));
                ReportLine::judged(&entry, judgement, Default::default())
            }
        };
        let is_told = is_finding(&line);
        Decision::final_line(number, LineRecord::new(&entry, line, BTreeSet::new()), is_told)
    }

    /// Decides whether a search goes on or gets its final line. `has_news` says that it has results
    /// which have not been judged, and which may show a fault before it ends.
    fn decide(
        &self,
        number: u64,
        mut search: Box<Search>,
        has_news: bool,
        store: &Store,
    ) -> Decision {
        let BatchProcessor { settings, is_cancelled, .. } = self;
        let has_moved_on = search.begin_cross_check(None, settings, *is_cancelled, store);
        if !is_cancelled && !search.is_over(settings) {
            // A fault is told at once, and again with its full count before a cross-check begins.
            let fault = (has_news || has_moved_on).then(|| search.early_fault(settings)).flatten();
            let news = fault.filter(|line| search.announce(line.judgement.verdict) || has_moved_on);
            return Decision { number, finding: news.map(finding), next: Next::Search(search) };
        }
        let line = search
            .line(settings, if *is_cancelled { SearchState::Cancelled } else { SearchState::Over });
        tracing::debug!(parent: &search.span, verdict = %line.judgement.verdict, "judged");
        // If watchers were sent an early verdict, they get the final line too, even if it is a C+.
        // They are not sent a line that is incomplete only because the job was cancelled.
        let is_moot = *is_cancelled && line.judgement.verdict == Verdict::Incomplete;
        let is_told = search.announced.is_some() || is_finding(&line) && !is_moot;
        let record = LineRecord::new(&search.entry, line, search.workers.clone());
        let mut decision = Decision::final_line(number, record, is_told);
        if let Next::Conclude(conclusion) = &mut decision.next {
            conclusion.publications = search.publications(self.now);
        }
        decision
    }
}
