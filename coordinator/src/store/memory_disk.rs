use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex};

use super::{Changes, Disk, Key, Pairs, StoreError};

/// A disk for tests. Clones share it, so it outlives the scheduler that "crashes".
#[derive(Clone, Default)]
pub(crate) struct MemoryDisk(pub(crate) Arc<Mutex<BTreeMap<Key, Vec<u8>>>>);

impl Disk for MemoryDisk {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn scan(&self, first: &Key) -> Pairs<'_> {
        let mut from = Bound::Included(first.clone());
        Box::new(std::iter::from_fn(move || {
            let map = self.0.lock().unwrap();
            let (key, value) = map.range((from.clone(), Bound::Unbounded)).next()?;
            from = Bound::Excluded(key.clone());
            Some(Ok((key.clone(), value.clone())))
        }))
    }

    fn commit(&mut self, changes: Changes) -> Result<(), StoreError> {
        let mut map = self.0.lock().unwrap();
        for (key, value) in changes {
            match value {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(())
    }
}
