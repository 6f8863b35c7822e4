//! Finds the files that the user means, and how they are to be read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use galley_archive::{Folder, ReadOptions};
use galley_engine::Rulebook;
use galley_proto::v1;
use same_file::Handle;

use crate::text::warn;

#[derive(clap::Args)]
pub(crate) struct Reading {
    /// The stipulation of records that state none, such as '#2'
    #[arg(long, value_name = "TEXT", value_parser = parse_stipulation)]
    pub(crate) stipulation: Option<String>,
    /// The reading of rules on which sources differ: popeye or pdb [default: pdb for PDB's
    /// exports, and otherwise popeye]
    #[arg(long, value_name = "NAME")]
    pub(crate) rulebook: Option<Rulebook>,
}

fn parse_stipulation(text: &str) -> Result<String> {
    ReadOptions::default().set_stipulation(text)?;
    Ok(text.into())
}

impl Reading {
    /// The settings of a new job that is read in this way, and has all other defaults.
    pub(crate) fn settings(&self, name: String) -> v1::JobSettings {
        v1::JobSettings {
            name,
            request_id: format!("{:032x}", fastrand::u128(..)),
            rulebook: self.rulebook.map(|it| it.to_string()).unwrap_or_default(),
            stipulation: self.stipulation.clone().unwrap_or_default(),
            ..Default::default()
        }
    }

    pub(crate) fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default();
        options.rulebook = self.rulebook;
        self.stipulation.iter().try_for_each(|it| options.set_stipulation(it))?;
        Ok(options)
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// As reports have it.
pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { galley_plumbing::portable_name(path) }
}

/// A file that is named is always taken, and must be readable. In a folder, hidden files are left
/// out, and files in no known format are passed over with a word on stderr. One that cannot be read
/// is taken, so that the report has a line for it.
pub(crate) fn gather(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = vec![];
    for path in paths {
        if is_stdin(path) || !path.metadata().with_context(|| cannot_read(path))?.is_dir() {
            // A pipe must not be opened twice.
            if !is_stdin(path) && path.is_file() {
                File::open(path).with_context(|| cannot_read(path))?;
            }
            files.push(path.clone());
            continue;
        }
        let folder = Folder::walk(path, |_| Ok(())).with_context(|| cannot_read(path))?;
        for other in folder.others {
            warn(format!("galley: passing over {}, which is in no known format", name(&other)));
        }
        ensure!(!folder.archives.is_empty(), "{} holds no archive", path.display());
        files.extend(folder.archives);
    }
    Ok(files)
}

/// The bytes of a file or of standard input. If it cannot be opened, reading them fails with the cause.
pub(crate) fn open(path: &Path) -> Box<dyn Read + Send> {
    if is_stdin(path) { Box::new(io::stdin()) } else { Folder::open(path) }
}

/// Refuses an output that is one of the inputs, under whatever name. Either may be a standard
/// stream that the shell has opened.
pub(crate) fn protect(files: &[PathBuf], output: Option<&Path>) -> Result<()> {
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
    let Some(output) = output.map_or_else(|| Handle::stdout().ok().filter(is_file), open) else {
        return Ok(());
    };
    for path in files {
        let input = if is_stdin(path) { Handle::stdin().ok() } else { open(path) };
        ensure!(
            input.as_ref() != Some(&output),
            "the output would overwrite the input {}; write to another file",
            name(path)
        );
    }
    Ok(())
}

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", name(path))
}

/// Where local runs keep their stores.
pub(crate) fn state_folder(given: Option<&Path>) -> Result<PathBuf> {
    // `dirs` would link Windows's shell, and a program that does is told of no log-off or shutdown.
    let base = match cfg!(windows) {
        true => std::env::var_os("LOCALAPPDATA").map(PathBuf::from),
        false => dirs::state_dir().or_else(dirs::data_local_dir),
    };
    let usual = || base.map(|it| it.join("galley"));
    given.map(PathBuf::from).or_else(usual).context("there is no home folder; give --state")
}
