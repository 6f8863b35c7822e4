//! Finds the files that the user means.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A file that is named is always taken. In a folder, hidden files are left out, and files in no
/// known format are passed over with a word on stderr.
pub(crate) fn gather(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = vec![];
    for path in paths {
        if !path.metadata().with_context(|| cannot_read(path))?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let is_shown = |it: &walkdir::DirEntry| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        };
        for found in WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let found = found.with_context(|| cannot_read(path))?.into_path();
            if !found.is_file() {
                continue;
            }
            let known = File::open(&found)
                .and_then(|file| galley_archive::is_archive(&found.to_string_lossy(), file));
            if known.with_context(|| cannot_read(&found))? {
                files.push(found);
            } else {
                eprintln!(
                    "galley: passing over {}, which is no Olive or Popeye file",
                    found.display()
                );
            }
        }
        ensure!(files.len() > before, "{} holds no Olive or Popeye file", path.display());
    }
    Ok(files)
}

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
