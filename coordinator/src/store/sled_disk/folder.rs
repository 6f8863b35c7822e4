//! The files of a store's folder, and the steps by which one sled tree takes the place of another.
//!
//! A new tree is built in `sled.draft`. Renaming that to `sled.next` is the one step that decides:
//! before it the old tree counts, and after it the new one. Every opening finishes or undoes
//! whatever a kill has left.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::store::{FORMAT, StoreError};

pub(super) struct Folder<'a>(pub(super) &'a Path);

/// Makes a folder's list of names durable. Windows cannot open a folder as a file, and logs such
/// changes by itself.
pub(super) fn sync_names(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn remove_if_there(folder: &Path) -> io::Result<()> {
    if folder.exists() { patiently(|| fs::remove_dir_all(folder)) } else { Ok(()) }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Windows does not move a folder while a file in it is open, and virus scanners open each file
/// that has just been written. So there a step that fails is tried again for two seconds.
fn patiently(mut step: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let retries = if cfg!(windows) { 40 } else { 0 };
    for _ in 0..retries {
        if step().is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    step()
}

/// Moves a damaged store out of the way, and returns where it is now.
pub(crate) fn set_aside(state: &Path) -> io::Result<PathBuf> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let place = state.with_extension(format!("damaged-{}", now.as_millis()));
    rename(state, &place).map(|()| place)
}

impl Folder<'_> {
    pub(super) fn tree(&self) -> PathBuf {
        self.0.join("sled")
    }

    pub(super) fn draft(&self) -> PathBuf {
        self.0.join("sled.draft")
    }

    fn next(&self) -> PathBuf {
        self.0.join("sled.next")
    }

    pub(super) fn format_file(&self) -> PathBuf {
        self.0.join("format")
    }

    /// The format that the folder is marked with. `None` if it holds no store yet.
    pub(super) fn format(&self) -> Result<Option<u32>, StoreError> {
        let text = match fs::read(self.format_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => vec![],
            text => text?,
        };
        match String::from_utf8_lossy(&text).trim().parse() {
            Ok(known @ 1..=FORMAT) => Ok(Some(known)),
            Ok(newer) if newer > FORMAT => Err(StoreError::NewerFormat(newer)),
            _ if text.is_empty() && !self.tree().exists() => Ok(None),
            _ => Err(StoreError::Damaged("its `format` file is missing or unreadable".into())),
        }
    }

    /// From now on, releases that know only earlier formats leave the store alone.
    pub(super) fn mark_format(&self) -> io::Result<()> {
        let draft = self.format_file().with_extension("draft");
        let mut file = File::create(&draft)?;
        writeln!(file, "{FORMAT}")?;
        file.sync_all()?;
        drop(file);
        rename(&draft, &self.format_file())?;
        sync_names(self.0)
    }

    /// Makes the draft, which must be whole, durable and closed, the store's tree.
    pub(super) fn adopt_draft(&self) -> io::Result<()> {
        // The mark comes first, or an older release might still write to the tree that is replaced.
        self.mark_format()?;
        rename(&self.draft(), &self.next())?;
        sync_names(self.0)?;
        self.tidy()
    }

    pub(super) fn tidy(&self) -> io::Result<()> {
        remove_if_there(&self.draft())?;
        if self.next().exists() {
            remove_if_there(&self.tree())?;
            rename(&self.next(), &self.tree())?;
            sync_names(self.0)?;
        }
        Ok(())
    }
}

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_file_that_a_scanner_holds_for_a_moment_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let [from, to] = ["from", "to"].map(|name| folder.path().join(name));
        let held = File::options().write(true).create_new(true).share_mode(0).open(&from).unwrap();
        assert!(fs::rename(&from, &to).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(100));
            drop(held);
        });
        rename(&from, &to).unwrap();
    }
}
