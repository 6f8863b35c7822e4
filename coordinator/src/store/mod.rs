//! What the coordinator keeps, and how it reaches the disk.
//!
//! Changes are staged in memory and committed as one atomic batch. Nothing is acknowledged before
//! the commit. So any failure, even of a read, is simply remembered and makes the next commit fail,
//! which stops the coordinator. That spares the scheduler from handling errors.

mod entries;
mod error;
pub(crate) mod export;
mod format_1;
mod key;
#[cfg(any(test, feature = "simulation"))]
pub(crate) mod memory_disk;
mod note_tally;
mod packing;
mod records;
mod schedule;
mod searches;
mod sled_disk;
mod snapshot;
mod spool;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use entries::{EntryBlock, EntryReader};
pub use error::StoreError;
pub(crate) use key::{Key, Keyspace};
pub(crate) use note_tally::{NoteTally, OTHER_NOTES};
pub(crate) use records::{
    AuditRecord, DoubtedEntry, JobRecord, JobSettings, LineRecord, Phase, ShutOut, Withdrawal,
};
pub(crate) use schedule::{Origin, RunPhase, RunRecord, ScheduleRecord};
pub(crate) use searches::{Publication, SearchHead, SearchRecord, SearchUpdate};
pub(crate) use sled_disk::{SledDisk, set_aside};
pub(crate) use snapshot::Snapshot;
pub(crate) use spool::Spool;

/// The layout of keys and values that this release writes. `docs/store.md` describes it.
pub(crate) const FORMAT: u32 = 2;

/// Long ranges of the store are handled in pages, so that no step takes long. A page ends with the
/// value that takes it past this size.
pub(crate) const PAGE_BYTES: usize = 1 << 20;

pub(crate) type Pair = (Key, Vec<u8>);
/// `None` removes a key.
pub(crate) type Changes = BTreeMap<Key, Option<Vec<u8>>>;
pub(crate) type Pairs<'a> = Box<dyn Iterator<Item = Result<Pair, StoreError>> + 'a>;

/// An ordered map on a disk. One thread commits, and any may read.
pub(crate) trait Disk: Send + Sync {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError>;

    /// The pairs whose keys begin with `prefix`, from `first` on.
    fn scan(&self, prefix: &Key, first: &Key) -> Pairs<'_>;

    /// Applies all of the changes or none, and returns once they would survive a power cut.
    fn commit(&self, changes: Changes) -> Result<(), StoreError>;

    /// An estimate of the space that its files hold and do not use.
    fn spare_bytes(&self) -> u64;
}

/// What a store has in common with its readers.
struct Shared {
    disk: Box<dyn Disk>,
    failure: Mutex<Option<StoreError>>,
}

pub(crate) struct Store {
    shared: Arc<Shared>,
    staged: Changes,
    snapshots: Vec<snapshot::Handle>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("records are plain data")
}

/// The first pairs, up to `most` of them and about [`PAGE_BYTES`].
pub(crate) fn page(mut pairs: impl Iterator<Item = Pair>, most: usize) -> Vec<Pair> {
    let (mut page, mut bytes) = (vec![], 0);
    while page.len() < most
        && bytes < PAGE_BYTES
        && let Some(pair) = pairs.next()
    {
        bytes += pair.1.len();
        page.push(pair);
    }
    page
}

impl Store {
    pub(crate) fn new(disk: impl Disk + 'static) -> Store {
        let shared = Arc::new(Shared { disk: Box::new(disk), failure: None.into() });
        Store { shared, staged: Changes::new(), snapshots: vec![] }
    }

    /// Returns a reader for another thread. It sees what has been committed, and if one of its
    /// reads fails, so does this store's next commit.
    pub(crate) fn reader(&self) -> Reader {
        Reader(Store { shared: self.shared.clone(), staged: Changes::new(), snapshots: vec![] })
    }

    pub(crate) fn spare_bytes(&self) -> u64 {
        self.shared.disk.spare_bytes()
    }

    fn note<T>(&self, outcome: Result<T, StoreError>) -> Option<T> {
        outcome.map_err(|error| _ = lock(&self.shared.failure).get_or_insert(error)).ok()
    }

    pub(crate) fn get_bytes(&self, key: &Key) -> Option<Vec<u8>> {
        self.staged.get(key).cloned().unwrap_or_else(|| self.note(self.shared.disk.get(key))?)
    }

    pub(crate) fn put_bytes(&mut self, key: Key, value: Vec<u8>) {
        self.staged.insert(key, Some(value));
    }

    pub(crate) fn remove(&mut self, key: Key) {
        self.staged.insert(key, None);
    }

    /// The pairs whose keys begin with `prefix`, from `first` on, read as they are asked for.
    pub(crate) fn range(&self, prefix: Key, first: &Key) -> impl Iterator<Item = Pair> + use<'_> {
        let stored = self.shared.disk.scan(&prefix, first).map_while(|pair| self.note(pair));
        let staged = self.staged.range(first..).take_while(move |it| it.0.starts_with(&prefix));
        overlay(stored, staged)
    }

    /// A [`page`] of [`Store::range`]. Only an empty one shows that there is no more.
    pub(crate) fn scan(&self, prefix: &Key, first: &Key, most: usize) -> Vec<Pair> {
        page(self.range(prefix.clone(), first), most)
    }

    pub(crate) fn all(&self, prefix: Key) -> impl Iterator<Item = Pair> + use<'_> {
        self.range(prefix.clone(), &prefix)
    }

    /// Records that outlive the engine are JSON, so that they can gain fields.
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.decode(&self.get_bytes(key)?)
    }

    pub(crate) fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Option<T> {
        self.check(serde_json::from_slice(bytes))
    }

    pub(crate) fn put(&mut self, key: Key, record: &impl Serialize) {
        self.put_bytes(key, json(record));
    }

    /// Unwraps a value that was decoded from the store. An error means that the store is damaged,
    /// and makes the next commit fail.
    pub(crate) fn check<T>(&self, decoded: Result<T, impl ToString>) -> Option<T> {
        self.note(decoded.map_err(|error| StoreError::Damaged(error.to_string())))
    }

    pub(crate) fn commit(&mut self) -> Result<(), StoreError> {
        if let Some(failure) = lock(&self.shared.failure).take() {
            return Err(failure);
        } else if self.staged.is_empty() {
            return Ok(());
        }
        self.preserve_for_snapshots()?;
        self.shared.disk.commit(std::mem::take(&mut self.staged))
    }

    /// For long operations that commit as they go: a failure is kept for the next [`Store::commit`].
    pub(crate) fn commit_early(&mut self) -> bool {
        let outcome = self.commit();
        self.note(outcome).is_some()
    }

    /// Like [`Store::commit_early`], but saves the wait for the disk while little is staged.
    pub(crate) fn commit_if_large(&mut self) -> bool {
        self.staged.len() < 1000 && lock(&self.shared.failure).is_none() || self.commit_early()
    }
}

/// A store that can only be read.
pub(crate) struct Reader(Store);

impl std::ops::Deref for Reader {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.0
    }
}

/// The pairs as they are after the changes. Both come in the order of their keys.
fn overlay<'a>(
    pairs: impl Iterator<Item = Pair>,
    changes: impl Iterator<Item = (&'a Key, &'a Option<Vec<u8>>)>,
) -> impl Iterator<Item = Pair> {
    let (mut pairs, mut changes) = (pairs.peekable(), changes.peekable());
    std::iter::from_fn(move || {
        while let Some((key, value)) =
            changes.next_if(|(key, _)| pairs.peek().is_none_or(|(next, _)| *key <= next))
        {
            pairs.next_if(|(next, _)| next == key);
            if let Some(value) = value {
                return Some((key.clone(), value.clone()));
            }
        }
        pairs.next()
    })
}
