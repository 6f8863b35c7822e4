use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::{Changes, Disk, Key, Pairs, StoreError};

/// A disk for tests and simulations. Clones share it, so it outlives the scheduler that "crashes". It also
/// counts the bytes that have been written to it.
#[derive(Clone, Default)]
pub(crate) struct MemoryDisk(
    pub(crate) Arc<Mutex<BTreeMap<Key, Vec<u8>>>>,
    pub(crate) Arc<AtomicUsize>,
);

impl Disk for MemoryDisk {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn scan(&self, prefix: &Key, first: &Key) -> Pairs<'_> {
        let (prefix, mut from) = (prefix.clone(), Bound::Included(first.clone()));
        Box::new(std::iter::from_fn(move || {
            let map = self.0.lock().unwrap();
            let (key, value) = map.range((from.clone(), Bound::Unbounded)).next()?;
            from = Bound::Excluded(key.clone());
            key.starts_with(&prefix).then(|| Ok((key.clone(), value.clone())))
        }))
    }

    fn commit(&self, changes: Changes) -> Result<(), StoreError> {
        let mut map = self.0.lock().unwrap();
        for (key, value) in changes {
            self.1.fetch_add(value.as_ref().map_or(0, Vec::len), Ordering::Relaxed);
            match value {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(())
    }

    fn spare_bytes(&self) -> u64 {
        0
    }
}
