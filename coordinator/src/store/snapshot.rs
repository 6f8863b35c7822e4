//! One moment of the store, read at leisure while commits go on.
//!
//! sled has no snapshots. So before each commit, the old values of the keys that a snapshot has yet
//! to read are put aside for it in memory. That needs no disk, which may be full.

use std::io;
use std::sync::{Arc, Mutex, Weak};

use super::{Changes, Key, Pair, Shared, Store, StoreError, lock, overlay, page};

/// A snapshot that would need more memory than this is given up.
const MOST_PRESERVED: usize = 256 << 20;
/// What a map spends on an item, besides its bytes.
const OVERHEAD: usize = 100;

#[derive(Default)]
pub(super) struct Cursor {
    next: Key,
    /// The changes that lead from the present back to the snapshot.
    undo: Changes,
    undo_bytes: usize,
}

pub(super) type Handle = Weak<Mutex<Cursor>>;

pub(crate) struct Snapshot {
    shared: Arc<Shared>,
    cursor: Arc<Mutex<Cursor>>,
}

fn weight(key: &Key, value: &Option<Vec<u8>>) -> usize {
    OVERHEAD + key.0.len() + value.as_ref().map_or(0, Vec::len)
}

impl Store {
    /// The store as of its last commit.
    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let cursor = Arc::default();
        self.snapshots.push(Arc::downgrade(&cursor));
        Snapshot { shared: self.shared.clone(), cursor }
    }

    pub(super) fn preserve_for_snapshots(&mut self) -> Result<(), StoreError> {
        self.snapshots.retain(|handle| handle.strong_count() > 0);
        for cursor in self.snapshots.iter().filter_map(Weak::upgrade) {
            let cursor = &mut *lock(&cursor);
            for (key, _) in self.staged.range(&cursor.next..) {
                if cursor.undo_bytes <= MOST_PRESERVED && !cursor.undo.contains_key(key) {
                    let old = self.shared.disk.get(key)?;
                    cursor.undo_bytes += weight(key, &old);
                    cursor.undo.insert(key.clone(), old);
                }
            }
            if cursor.undo_bytes > MOST_PRESERVED {
                cursor.undo.clear();
            }
        }
        Ok(())
    }
}

impl Snapshot {
    /// Returns the next page of the snapshot. An empty page means that there is no more.
    pub(crate) fn next_page(&self) -> io::Result<Vec<Pair>> {
        let cursor = &mut *lock(&self.cursor);
        if cursor.undo_bytes > MOST_PRESERVED {
            let advice = "take it over a faster link, or when the cluster is less busy";
            return Err(io::Error::other(format!(
                "the store changed too much during the backup; {advice}"
            )));
        }
        let mut failure = None;
        let present = self.shared.disk.scan(&Key::default(), &cursor.next);
        let present = present.map_while(|pair| pair.map_err(|error| failure = Some(error)).ok());
        let page = page(overlay(present, cursor.undo.iter()), 1000);
        if let Some(failure) = failure {
            return Err(io::Error::other(failure));
        } else if let Some((last, _)) = page.last() {
            cursor.next = last.successor();
            let ahead = cursor.undo.split_off(&cursor.next);
            let passed = std::mem::replace(&mut cursor.undo, ahead);
            cursor.undo_bytes -= passed.iter().map(|(key, old)| weight(key, old)).sum::<usize>();
        }
        Ok(page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Keyspace;
    use crate::store::memory_disk::MemoryDisk;

    #[test]
    fn a_snapshot_shows_one_moment_whatever_is_committed_meanwhile() {
        let (mut store, mut dice) =
            (Store::new(MemoryDisk::default()), fastrand::Rng::with_seed(1));
        let mut stir = |store: &mut Store| {
            for _ in 0..5000 {
                let key = Keyspace::Line.of(dice.u64(..10_000));
                match dice.u8(..3) {
                    0 => store.remove(key),
                    _ => store.put_bytes(key, vec![dice.u8(..)]),
                }
            }
            let staged: Vec<_> = store.all(Key::default()).collect();
            store.commit().unwrap();
            assert!(store.all(Key::default()).eq(staged));
        };
        (0..3).for_each(|_| stir(&mut store));
        let (moment, snapshot) = (store.all(Key::default()).collect::<Vec<_>>(), store.snapshot());
        let pages = std::iter::from_fn(|| {
            stir(&mut store);
            Some(snapshot.next_page().unwrap()).filter(|page| !page.is_empty())
        });
        let pages: Vec<_> = pages.collect();
        assert!(pages.len() > 3 && pages.concat() == moment);
    }
}
