//! sled, with the precautions that it needs.
//!
//! - On Linux its `flush` does not reach the platter, so the file is synced as well.
//! - Other versions of sled open its folder as an empty database, and a flipped bit can make it
//!   drop its latest commits, both without an error. Two small files beside it expose that.
//! - After a failed write it serves values that never became durable, so any error is final.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::{Changes, Disk, FORMAT, Key, Pairs, StoreError};

/// No shelf starts with this byte, so scans of shelves never meet it.
const COMMITS: &[u8] = b"\0commits";

pub(crate) struct SledDisk {
    db: sled::Db,
    folder: PathBuf,
    data: File,
    /// Holds the number of commits, and is locked for as long as the store is open.
    witness: File,
    commits: u64,
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> StoreError {
        match error {
            sled::Error::Io(error) => error.into(),
            other => StoreError::Damaged(other.to_string()),
        }
    }
}

impl SledDisk {
    pub(crate) fn open(state: &Path) -> Result<SledDisk, StoreError> {
        fs::create_dir_all(state)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut witness = options.open(state.join("commits"))?;
        witness.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => StoreError::Locked(state.into()),
            fs::TryLockError::Error(error) => error.into(),
        })?;
        check_format(state)?;

        let folder = state.join("sled");
        let db = open_sled(&folder)?;
        let number = |bytes: &[u8]| bytes.first_chunk().copied().map_or(0, u64::from_be_bytes);
        let commits = db.get(COMMITS)?.map_or(0, |bytes| number(&bytes));
        let mut witnessed = vec![];
        witness.read_to_end(&mut witnessed)?;
        if commits < number(&witnessed) {
            let lost = number(&witnessed) - commits;
            return Err(StoreError::Damaged(format!("its last {lost} commits are missing")));
        }
        let data = options.open(folder.join("db"))?;
        let disk = SledDisk { db, folder, data, witness, commits };
        if commits == 0 {
            disk.sync_new_files(state)?;
        }
        Ok(disk)
    }

    pub(crate) fn exists(state: &Path) -> bool {
        state.join("format").is_file()
    }

    fn sync_new_files(&self, state: &Path) -> io::Result<()> {
        if cfg!(unix) {
            for path in [&state.join("format"), &self.folder.join("conf"), &self.folder, state] {
                File::open(path)?.sync_all()?;
            }
        }
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        // Large pages go to files of their own, which sled never syncs. Syncing the whole file
        // system covers them, but waits for every other writer, so it is done only if need be.
        #[cfg(target_os = "linux")]
        if fs::read_dir(self.folder.join("blobs"))?.next().is_some() {
            return Ok(rustix::fs::syncfs(&self.data)?);
        }
        self.data.sync_data()
    }
}

fn check_format(state: &Path) -> Result<(), StoreError> {
    let file = state.join("format");
    let text = match fs::read_to_string(&file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        text => text?,
    };
    match text.trim().parse() {
        Ok(FORMAT) => Ok(()),
        Ok(newer) if newer > FORMAT => Err(StoreError::NewerFormat(newer)),
        _ if text.is_empty() && !state.join("sled").exists() => {
            Ok(fs::write(file, format!("{FORMAT}\n"))?)
        }
        _ => Err(StoreError::Damaged("its `format` file is missing or unreadable".into())),
    }
}

fn open_sled(folder: &Path) -> Result<sled::Db, StoreError> {
    let config = sled::Config::new().path(folder).cache_capacity(32 << 20);
    let mut tries = 0;
    loop {
        let opened = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| config.open()));
        match opened.map_err(|_| StoreError::Damaged("sled cannot read it".into()))? {
            // Our own lock is held, so this is sled's, which lingers for a moment after a close.
            Err(sled::Error::Io(error)) if error.to_string().contains("lock") && tries < 100 => {
                tries += 1;
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            opened => return Ok(opened?),
        }
    }
}

impl Disk for SledDisk {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.db.get(&key.0)?.map(|value| value.to_vec()))
    }

    fn scan(&self, first: &Key) -> Pairs<'_> {
        let pairs = self.db.range(first.0.clone().max(vec![1])..);
        Box::new(
            pairs.map(|pair| Ok(pair.map(|(key, value)| (Key(key.to_vec()), value.to_vec()))?)),
        )
    }

    fn commit(&mut self, changes: Changes) -> Result<(), StoreError> {
        let mut batch = sled::Batch::default();
        for (Key(key), value) in changes {
            match value {
                Some(value) => batch.insert(key, value),
                None => batch.remove(key),
            }
        }
        self.commits += 1;
        batch.insert(COMMITS, &self.commits.to_be_bytes());
        self.db.apply_batch(batch)?;
        self.db.flush()?;
        self.sync()?;
        // Written after the sync and never synced itself, so it may lag but cannot run ahead.
        self.witness.rewind()?;
        Ok(self.witness.write_all(&self.commits.to_be_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(disk: &mut SledDisk, key: &[u8]) {
        disk.commit([(Key(key.into()), Some(b"value".into()))].into()).unwrap();
    }

    #[test]
    fn a_second_opening_is_refused_until_the_first_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let mut disk = SledDisk::open(folder.path()).unwrap();
        put(&mut disk, b"key");
        assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::Locked(_))));
        drop(disk);
        let disk = SledDisk::open(folder.path()).unwrap();
        let pairs: Vec<_> = disk.scan(&Key::default()).map(Result::unwrap).collect();
        assert_eq!(pairs, [(Key(b"key".into()), b"value".into())]);
    }

    #[test]
    fn a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("format"), "2\n").unwrap();
        assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::NewerFormat(2))));
    }

    #[test]
    fn lost_commits_are_noticed() {
        let folder = tempfile::tempdir().unwrap();
        put(&mut SledDisk::open(folder.path()).unwrap(), b"key");
        fs::rename(folder.path().join("sled"), folder.path().join("elsewhere")).unwrap();
        assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::Damaged(_))));
    }
}
