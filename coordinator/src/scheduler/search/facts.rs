//! Passes what one worker has proved on to the others that search the same problem.
//!
//! A *fact* is an entry of a transposition table. Each result brings the costliest facts of its
//! run, and each work unit carries the latest ones that its worker has not been sent. They live
//! only in memory, since a lost one costs only time.
//!
//! A wrong fact would spoil the results of honest workers. So a worker's facts are passed on only
//! once the store lists it among the workers of the search, which is therefore withdrawn with it.
//! The search that takes its place has another *table number*. Workers keep a table for each
//! number, and a result counts only for the number that it was given.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use galley_engine::Sharing;

use crate::store::{Key, Keyspace, Store};

/// The key of a value that goes into every table number. It is drawn anew whenever the tables of
/// the workers may hold facts that the store does not account for.
pub(in crate::scheduler) fn generation_key() -> Key {
    Keyspace::Counter.named(b"tables")
}

/// The table number for a search that is opened now. `name` tells it from all other searches. It
/// stays the same across a restart, so that running work units and warm tables stay of use.
pub(in crate::scheduler) fn table_number(name: [u64; 3], store: &Store) -> u64 {
    let generation = store.get::<u64>(&generation_key()).unwrap_or(0);
    let words: Vec<_> = name.into_iter().chain([generation]).flat_map(u64::to_le_bytes).collect();
    u64::from_le_bytes(*blake3::hash(&words).as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

type Fact = [u8; Sharing::FACT_BYTES];

/// The latest facts of one task. Places count the facts that have ever been added.
#[derive(Default)]
struct Log {
    facts: VecDeque<Fact>,
    /// The place of the first of `facts`.
    start: usize,
    /// The facts before this place may be passed on.
    released: usize,
    /// For each worker's session, the place up to which it needs no facts.
    sent: BTreeMap<u64, usize>,
    /// For each worker's session, the places of the facts that it has given last.
    given: BTreeMap<u64, Range<usize>>,
}

impl Log {
    fn end(&self) -> usize {
        self.start + self.facts.len()
    }

    /// Returns the places of the new facts.
    fn add(&mut self, facts: &[u8], most_kept: usize) -> Range<usize> {
        let (facts, first) = (facts.as_chunks().0, self.end());
        let facts = &facts[..facts.len().min(most_kept)];
        let excess = (self.facts.len() + facts.len()).saturating_sub(most_kept);
        self.facts.drain(..excess);
        self.start += excess;
        // The costliest go in last, since a worker that cannot have all is sent the latest.
        self.facts.extend(facts.iter().rev());
        first..self.end()
    }

    /// Adds the latest facts that a worker lacks, until `out` has `most` of them.
    fn send(&mut self, session: u64, most: usize, out: &mut Vec<Fact>) {
        let sent = self.sent.insert(session, self.released).unwrap_or(0).max(self.start);
        let own = self.given.get(&session).cloned().unwrap_or_default();
        for Range { start, end } in [own.end..self.released, 0..own.start.min(self.released)] {
            let from = start.max(sent).max(end.saturating_sub(most - out.len()));
            if from < end {
                out.extend(self.facts.range(from - self.start..end - self.start));
            }
        }
    }
}

#[derive(Default)]
struct TaskFacts {
    /// The facts about divided positions. Each has taken several work units, so they go first.
    of_ledger: Log,
    of_runs: Log,
}

/// The facts of one search.
#[derive(Default)]
pub(in crate::scheduler) struct SharedFacts {
    pub(in crate::scheduler) table: u64,
    /// Whether the table of one worker may hold something that rests on the work of another.
    pub(in crate::scheduler) may_have_spread: bool,
    by_part: BTreeMap<usize, TaskFacts>,
}

impl SharedFacts {
    /// Takes the facts of a worker's result, and those that the ledger has drawn from it.
    pub(super) fn add(
        &mut self,
        (part, session): (usize, u64),
        [of_run, of_ledger]: [&[u8]; 2],
        most_kept: usize,
    ) {
        if !of_run.is_empty() || !of_ledger.is_empty() {
            let facts = self.by_part.entry(part).or_default();
            let places = facts.of_runs.add(of_run, most_kept / 2);
            facts.of_runs.given.insert(session, places);
            facts.of_ledger.add(of_ledger, most_kept / 2);
        }
    }

    /// Lets all facts so far be passed on. Call it when the search is saved for a commit.
    pub(in crate::scheduler) fn release(&mut self) {
        for log in self.by_part.values_mut().flat_map(|it| [&mut it.of_ledger, &mut it.of_runs]) {
            log.released = log.end();
        }
    }

    /// Up to `most` facts for a worker.
    pub(in crate::scheduler) fn for_worker(
        &mut self,
        part: usize,
        session: u64,
        most: usize,
    ) -> Vec<u8> {
        let mut out = vec![];
        if let Some(TaskFacts { of_ledger, of_runs }) = self.by_part.get_mut(&part) {
            of_ledger.send(session, most, &mut out);
            of_runs.send(session, most, &mut out);
        }
        out.into_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(names: &[u8]) -> Vec<u8> {
        names.iter().flat_map(|&name| [name; Sharing::FACT_BYTES]).collect()
    }

    #[test]
    fn a_worker_gets_each_saved_fact_once_and_the_costliest_if_it_cannot_have_all() {
        let mut shared = SharedFacts::default();
        shared.add((0, 7), [&facts(&[1, 2, 3]), &facts(&[9])], 8);
        assert!(shared.for_worker(0, 1, 10).is_empty());
        shared.release();
        assert_eq!(shared.for_worker(0, 1, 10), facts(&[9, 3, 2, 1]));
        assert_eq!(shared.for_worker(0, 2, 2), facts(&[9, 1]));
        assert!(shared.for_worker(0, 1, 10).is_empty() && shared.for_worker(1, 3, 10).is_empty());

        shared.add((0, 7), [&facts(&[4, 5, 6]), &[]], 8);
        shared.release();
        assert_eq!(shared.for_worker(0, 1, 10), facts(&[6, 5, 4]));
        assert_eq!(shared.for_worker(0, 3, 10), facts(&[9, 1, 6, 5, 4]));
    }

    #[test]
    fn a_worker_is_not_sent_back_what_it_has_just_given() {
        let mut shared = SharedFacts::default();
        for (session, name) in [(1, 10), (2, 20), (3, 30)] {
            shared.add((0, session), [&facts(&[name]), &[]], 8);
        }
        shared.release();
        assert_eq!(shared.for_worker(0, 2, 10), facts(&[30, 10]));
        assert_eq!(shared.for_worker(0, 3, 1), facts(&[20]));
    }
}
