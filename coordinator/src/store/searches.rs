//! How searches are stored. A search is written with every result, so it is encoded with postcard,
//! which is more compact than JSON.
//!
//! A job writes a large search whole only now and then, and in between adds updates to it. Every
//! version of the engine can read the fields here, but the bytes of ledgers and changes can be read
//! only by the version that wrote them.

use std::collections::BTreeSet;
use std::time::Duration;

use galley_archive::Effort;
use serde::{Deserialize, Serialize};

use super::{Key, Keyspace, Store};

/// The beginning of a [`SearchRecord`], which can be decoded without the rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchHead {
    pub(crate) engine: String,
    pub(crate) is_complete: bool,
    pub(crate) effort: Effort,
    /// When it was offered to later jobs, since the Unix epoch.
    pub(crate) stored: Duration,
    pub(crate) workers: BTreeSet<String>,
}

/// A search, finished or not.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchRecord {
    pub(crate) head: SearchHead,
    /// The digest under which the search is published. A published record leaves it out, since it
    /// is the record's key.
    pub(crate) digest: Option<[u8; 32]>,
    /// The time that its job allows the search on top of the time limit.
    pub(crate) extra_time: Duration,
    /// The verdict that watchers were last sent.
    pub(crate) announced: Option<String>,
    pub(crate) ledgers: Vec<Vec<u8>>,
    /// The encoded changes that have yet to be applied to the ledgers.
    pub(crate) changes: Vec<u8>,
}

/// What one commit adds to a [`SearchRecord`].
#[derive(Serialize, Deserialize)]
pub(crate) struct SearchUpdate {
    pub(crate) is_complete: bool,
    pub(crate) effort: Effort,
    pub(crate) new_workers: Vec<String>,
    pub(crate) announced: Option<String>,
    pub(crate) changes: Vec<u8>,
}

/// A search that is ready to be offered to later jobs.
pub(crate) struct Publication {
    key: Key,
    head: SearchHead,
    bytes: Vec<u8>,
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(record).expect("records are plain data")
}

impl SearchHead {
    pub(crate) fn is_of_this_engine(&self) -> bool {
        self.engine == galley_engine::VERSION
    }
}

impl SearchRecord {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    pub(crate) fn for_later_jobs(mut self, now: Duration) -> Option<Publication> {
        let key = Keyspace::Search.named(&self.digest.take()?);
        (self.head.stored, self.announced) = (Duration::from_secs(now.as_secs()), None);
        Some(Publication { key, bytes: self.to_bytes(), head: self.head })
    }

    fn update(&mut self, update: SearchUpdate) {
        (self.head.is_complete, self.head.effort) = (update.is_complete, update.effort);
        self.head.workers.extend(update.new_workers);
        self.announced = update.announced;
        self.changes.extend(update.changes);
    }
}

impl Store {
    /// How far a job has come with an entry: its search, and perhaps that search's cross-check.
    /// Any engine may have made them. Also returns how many updates the last one has had.
    pub(crate) fn progress(&self, job: u64, entry: u64) -> (Vec<SearchRecord>, u64) {
        let whole = self.get_bytes(&Keyspace::Todo.at(job, entry)).unwrap_or_default();
        let (mut records, mut bytes, mut updates) = (Vec::<SearchRecord>::new(), &whole[..], 0);
        while !bytes.is_empty()
            && let Some((record, rest)) = self.check(postcard::take_from_bytes(bytes))
        {
            records.push(record);
            bytes = rest;
        }
        if let Some(last) = records.last_mut() {
            for (_, bytes) in self.all(Keyspace::Update.at(job, entry)) {
                self.check(postcard::from_bytes(&bytes)).into_iter().for_each(|it| last.update(it));
                updates += 1;
            }
        }
        (records, updates)
    }

    /// Replaces a job's progress with an entry by these records, which stand one after another.
    pub(crate) fn put_progress(&mut self, job: u64, entry: u64, records: Vec<u8>) {
        self.remove_progress(job, entry);
        self.put_bytes(Keyspace::Todo.at(job, entry), records);
    }

    /// Adds an update to a job's progress with an entry. The updates are numbered from 0.
    pub(crate) fn put_update(&mut self, job: u64, entry: u64, number: u64, update: &SearchUpdate) {
        self.put_bytes(Keyspace::Update.at(job, entry).and(number), encode(update));
    }

    pub(crate) fn remove_progress(&mut self, job: u64, entry: u64) {
        let updates: Vec<Key> = self.all(Keyspace::Update.at(job, entry)).map(|it| it.0).collect();
        updates.into_iter().for_each(|key| self.remove(key));
        self.remove(Keyspace::Todo.at(job, entry));
    }

    pub(crate) fn decode_head(&self, record: &[u8]) -> Option<SearchHead> {
        self.check(postcard::from_bytes(record))
    }

    /// Returns the published search for a problem, unless another version of the engine made it.
    pub(crate) fn stored_search(&self, digest: &[u8; 32]) -> Option<SearchRecord> {
        let bytes = self.get_bytes(&Keyspace::Search.named(digest))?;
        self.decode_head(&bytes).filter(SearchHead::is_of_this_engine)?;
        self.check(postcard::from_bytes(&bytes))
    }

    pub(crate) fn stored_head(&self, key: &Key) -> Option<SearchHead> {
        self.decode_head(&self.get_bytes(key)?)
    }

    /// The time that a problem has had, even if another engine spent it.
    pub(crate) fn time_spent(&self, digest: &[u8; 32]) -> Duration {
        self.stored_head(&Keyspace::Search.named(digest))
            .map_or(Duration::ZERO, |head| head.effort.time)
    }

    /// Offers a search to later jobs, unless it is another engine's or the one on offer has come further.
    pub(crate) fn publish(&mut self, Publication { key, head, bytes }: Publication) {
        let is_ahead = |other: SearchHead| {
            other.is_of_this_engine() && (other.is_complete || other.effort.time > head.effort.time)
        };
        if head.is_of_this_engine()
            && (head.is_complete || !self.stored_head(&key).is_some_and(is_ahead))
        {
            self.put_bytes(key, bytes);
        }
    }

    /// Offers a search that another store has published.
    pub(crate) fn adopt(&mut self, key: Key, head: SearchHead, bytes: Vec<u8>) {
        self.publish(Publication { key, head, bytes });
    }
}
