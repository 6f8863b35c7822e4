//! One sled database, which holds values of any size although it is given only small ones.
//!
//! sled writes a page of more than 128 KiB to a file of its own, and never syncs that file. A page
//! has about twenty values at most, so each value is compressed and cut into pieces of a few KiB.
//! The first stands under the value's key, after the number of those that follow. The others stand
//! apart, where no scan meets them.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use crate::store::packing::{pack, unpack};
use crate::store::{Changes, Key, Pairs, StoreError};

const PIECE: usize = 3000;
/// The first bytes of the keys that belong to no keyspace: those of the tree's own counts, and
/// those of a value's later pieces.
const OWN: u8 = 0;
const LATER: u8 = 0xff;
const COMMITS: &[u8] = b"\0commits";
/// A tree of format 1 lacks this key. It holds its values whole and uncompressed.
const LIVE_BYTES: &[u8] = b"\0live bytes";
/// sled's file grows to about this multiple of the keys and values in it.
const SLACK: u64 = 3;

pub(super) struct SledTree {
    db: sled::Db,
    file: File,
    folder: PathBuf,
    pub(super) is_format_1: bool,
    commits: AtomicU64,
    live_bytes: AtomicU64,
    /// Keeps a reader from joining pieces of two different values.
    writing: RwLock<()>,
}

/// sled panics on some kinds of damage.
fn guarded<T>(work: impl FnOnce() -> Result<T, StoreError>) -> Result<T, StoreError> {
    let panicked = |_| Err(StoreError::Damaged("sled cannot read it".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
}

fn later_key(key: &Key, number: u32) -> Vec<u8> {
    [&[LATER], &key.0[..], &number.to_be_bytes()].concat()
}

/// The number of later pieces, and the first piece.
fn split_head(head: &[u8]) -> Result<(u32, &[u8]), StoreError> {
    postcard::take_from_bytes(head).map_err(|error| StoreError::Damaged(error.to_string()))
}

/// sled's threads hold its file for a moment after it has been dropped.
fn await_release(folder: &Path) -> io::Result<()> {
    match File::open(folder.join("db")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        file => file?.lock(),
    }
}

impl SledTree {
    pub(super) fn open(folder: &Path) -> Result<SledTree, StoreError> {
        await_release(folder)?;
        guarded(|| {
            let db = sled::Config::new().path(folder).cache_capacity(16 << 20).open()?;
            let number = |key| {
                let bytes = db.get(key)?;
                sled::Result::Ok(
                    bytes.and_then(|it| it.first_chunk().copied()).map(u64::from_be_bytes),
                )
            };
            let (commits, live_bytes) = (number(COMMITS)?, number(LIVE_BYTES)?);
            Ok(SledTree {
                file: File::options().write(true).open(folder.join("db"))?,
                folder: folder.into(),
                is_format_1: commits.is_some() && live_bytes.is_none(),
                commits: commits.unwrap_or(0).into(),
                live_bytes: live_bytes.unwrap_or(0).into(),
                writing: RwLock::default(),
                db,
            })
        })
    }

    /// Returns once its folder can be moved.
    pub(super) fn close(self) -> io::Result<()> {
        let folder = self.folder.clone();
        drop(self);
        await_release(&folder)
    }

    pub(super) fn commits(&self) -> u64 {
        self.commits.load(Relaxed)
    }

    pub(super) fn spare_bytes(&self) -> u64 {
        let length = self.file.metadata().map_or(0, |it| it.len());
        length.saturating_sub(self.live_bytes.load(Relaxed) * SLACK)
    }

    pub(super) fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        let packed = guarded(|| {
            let _reading = self.writing.read().unwrap_or_else(PoisonError::into_inner);
            let Some(head) = self.db.get(&key.0)? else { return Ok(None) };
            let (later, first) = split_head(&head)?;
            let mut packed = first.to_vec();
            for number in 0..later {
                let missing = || StoreError::Damaged("a piece of a value is missing".into());
                packed
                    .extend_from_slice(&self.db.get(later_key(key, number))?.ok_or_else(missing)?);
            }
            Ok(Some(packed))
        });
        packed?.as_deref().map(unpack).transpose()
    }

    /// The pairs whose keys begin with `prefix`, from `first` up to `end`.
    pub(super) fn scan(&self, prefix: &Key, first: &Key, end: &Key) -> Pairs<'_> {
        let mut heads =
            self.db.range(first.0.clone().max(vec![OWN + 1])..end.0.clone().min(vec![LATER]));
        let prefix = prefix.clone();
        let mut next = move || {
            while let Some((key, head)) = heads.next().transpose()?
                && key.starts_with(&prefix.0)
            {
                let key = Key(key.to_vec());
                let value = match self.is_format_1 {
                    true => Some(head.to_vec()),
                    false if let (0, packed) = split_head(&head)? => Some(unpack(packed)?),
                    false => self.get(&key)?,
                };
                if let Some(value) = value {
                    return Ok(Some((key, value)));
                }
            }
            Ok(None)
        };
        Box::new(std::iter::from_fn(move || guarded(&mut next).transpose()))
    }

    /// Applies the changes as one batch, which is the commit with this number.
    pub(super) fn apply(&self, changes: Changes, commit: u64) -> Result<(), StoreError> {
        guarded(|| {
            let (mut batch, mut live_bytes) =
                (sled::Batch::default(), self.live_bytes.load(Relaxed));
            let size = |key: &Key, head: &[u8], later: u32| {
                (key.0.len() + head.len()) as u64 + u64::from(later) * PIECE as u64
            };
            for (key, value) in changes {
                if let Some(head) = self.db.get(&key.0)? {
                    let (later, _) = split_head(&head)?;
                    live_bytes = live_bytes.saturating_sub(size(&key, &head, later));
                    batch.remove(&key.0[..]);
                    (0..later).for_each(|number| batch.remove(later_key(&key, number)));
                }
                let Some(packed) = value.as_deref().map(pack) else { continue };
                let mut pieces = packed.chunks(PIECE);
                let (first, later) = (pieces.next().unwrap_or_default(), pieces.len() as u32);
                let mut head = postcard::to_stdvec(&later).expect("a number is plain data");
                head.extend_from_slice(first);
                live_bytes += size(&key, &head, later);
                (0..)
                    .zip(pieces)
                    .for_each(|(number, it)| batch.insert(later_key(&key, number), it));
                batch.insert(key.0, head);
            }
            batch.insert(COMMITS, &commit.to_be_bytes());
            batch.insert(LIVE_BYTES, &live_bytes.to_be_bytes());
            let _writing = self.writing.write().unwrap_or_else(PoisonError::into_inner);
            self.db.apply_batch(batch)?;
            self.commits.store(commit, Relaxed);
            self.live_bytes.store(live_bytes, Relaxed);
            Ok(())
        })
    }

    /// Makes all that has been applied durable. On Linux, sled's `flush` does not reach the disk.
    pub(super) fn sync(&self) -> Result<(), StoreError> {
        guarded(|| Ok(self.db.flush()?))?;
        Ok(self.file.sync_data()?)
    }

    /// Makes the files of a new tree durable, which [`SledTree::sync`] takes for granted.
    pub(super) fn sync_new_files(&self) -> io::Result<()> {
        File::options().write(true).open(self.folder.join("conf"))?.sync_all()?;
        super::folder::sync_names(&self.folder)
    }
}
