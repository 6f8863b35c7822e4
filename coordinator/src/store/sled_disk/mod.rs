//! sled, with the precautions that it needs.
//!
//! - Other versions of sled open its folder as an empty database, and a flipped bit can make it
//!   drop its latest commits, both without an error. Two small files beside it expose that.
//! - After a failed write it serves values that never became durable, so any error is final.
//! - It hardly ever shrinks its file, so space is given back by copying into a new one.

mod folder;
mod groups;
#[cfg(test)]
mod tests;
mod tree;

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::Path;

pub(crate) use folder::set_aside;
use folder::{Folder, sync_names};
use tree::SledTree;

use super::{Changes, Disk, FORMAT, Key, PAGE_BYTES, Pairs, StoreError, format_1};

pub(crate) struct SledDisk {
    tree: SledTree,
    /// Holds the number of commits, and is locked for as long as the store is open.
    commits_file: File,
}

impl SledDisk {
    /// Creates the store if there is none, and migrates one of an earlier format.
    pub(crate) fn open(state: &Path) -> Result<SledDisk, StoreError> {
        let (mut commits_file, folder) = (lock(state)?, Folder(state));
        let format = folder.format()?;
        if format.is_none() {
            folder.mark_format()?;
        }
        folder.tidy()?;
        let mut tree = SledTree::open(&folder.tree())?;

        let mut recorded = vec![];
        commits_file.read_to_end(&mut recorded)?;
        let recorded = recorded.first_chunk().copied().map_or(0, u64::from_be_bytes);
        if let lost @ 1.. = recorded.saturating_sub(tree.commits()) {
            tree.close()?;
            return Err(StoreError::Damaged(format!("its last {lost} commits are missing")));
        }
        if tree.is_format_1 || format == Some(1) {
            tracing::info!(state = %state.display(), "migrating the store to format {FORMAT}");
            tree = rebuild(tree, &folder)?;
        } else if tree.commits() == 0 {
            tree.sync_new_files().and_then(|()| sync_names(state))?;
        }
        Ok(SledDisk { tree, commits_file })
    }

    pub(crate) fn exists(state: &Path) -> bool {
        Folder(state).format_file().is_file()
    }

    /// Whether the store has this release's format.
    pub(crate) fn is_current(state: &Path) -> Result<bool, StoreError> {
        Ok(Folder(state).format()? == Some(FORMAT))
    }

    /// Gives the space that a closed store does not use back to the file system.
    pub(crate) fn compact(state: &Path) -> Result<(), StoreError> {
        let SledDisk { tree, commits_file: _locked } = SledDisk::open(state)?;
        Ok(rebuild(tree, &Folder(state))?.close()?)
    }

    /// Copies a closed store file by file, which unlike opening it writes nothing to its disk.
    pub(crate) fn copy(state: &Path, to: &Path) -> Result<(), StoreError> {
        let mut commits_file = lock(state)?;
        copy_files(state, to)?;
        std::io::copy(&mut commits_file, &mut File::create(to.join(COMMITS_FILE))?)?;
        Ok(())
    }
}

const COMMITS_FILE: &str = "commits";

fn lock(state: &Path) -> Result<File, StoreError> {
    fs::create_dir_all(state)?;
    let mut options = File::options();
    let commits_file = options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(state.join(COMMITS_FILE))?;
    match commits_file.try_lock() {
        Ok(()) => Ok(commits_file),
        Err(fs::TryLockError::WouldBlock) => Err(StoreError::Locked(state.into())),
        Err(fs::TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Copies the store's own files. It leaves out whatever else the folder holds, and the file
/// `commits`, which Windows lets nobody read but the holder of its lock.
fn copy_files(state: &Path, to: &Path) -> std::io::Result<()> {
    let is_ours = |it: &walkdir::DirEntry| {
        let name = it.file_name().to_string_lossy();
        it.depth() != 1 || name == "format" || name.starts_with("sled")
    };
    for entry in walkdir::WalkDir::new(state).into_iter().filter_entry(is_ours) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(state).map_err(std::io::Error::other)?);
        if entry.path().is_dir() {
            fs::create_dir_all(copy)?
        } else {
            _ = fs::copy(entry.path(), copy)?
        }
    }
    Ok(())
}

/// Copies a tree into a new one of this release's format, which then takes its place.
fn rebuild(old: SledTree, folder: &Folder) -> Result<SledTree, StoreError> {
    let copied = SledTree::open(&folder.draft()).and_then(|draft| {
        let copied = copy_pairs(&old, &draft);
        draft.close()?;
        copied
    });
    old.close()?;
    if let Err(error) = copied {
        // The draft may be what has filled the disk.
        drop(folder.tidy());
        return Err(error);
    }
    folder.adopt_draft()?;
    SledTree::open(&folder.tree())
}

fn copy_pairs(old: &SledTree, new: &SledTree) -> Result<(), StoreError> {
    let (mut changes, mut bytes) = (Changes::new(), 0);
    let (least, greatest) = (Key::default(), Key(vec![u8::MAX]));
    let pairs: Pairs = match old.is_format_1 {
        true => Box::new(old.scan(&least, &least, &greatest).map(|pair| format_1::upgrade(pair?))),
        false => groups::scan(old, &least, &least),
    };
    for pair in pairs {
        let (key, value) = pair?;
        bytes += key.0.len() + value.len();
        changes.insert(key, Some(value));
        if bytes > PAGE_BYTES {
            groups::apply(new, std::mem::take(&mut changes), old.commits())?;
            bytes = 0;
        }
    }
    groups::apply(new, changes, old.commits())?;
    new.sync()?;
    Ok(new.sync_new_files()?)
}

impl Disk for SledDisk {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        groups::get(&self.tree, key)
    }

    fn scan(&self, prefix: &Key, first: &Key) -> Pairs<'_> {
        groups::scan(&self.tree, prefix, first)
    }

    fn commit(&self, changes: Changes) -> Result<(), StoreError> {
        let commit = self.tree.commits() + 1;
        groups::apply(&self.tree, changes, commit)?;
        self.tree.sync()?;
        // The count is written after the sync, and is never synced itself. So it may lag behind the
        // tree, and if it is ahead, the tree has lost commits.
        (&self.commits_file).rewind()?;
        Ok((&self.commits_file).write_all(&commit.to_be_bytes())?)
    }

    fn spare_bytes(&self) -> u64 {
        self.tree.spare_bytes()
    }
}
