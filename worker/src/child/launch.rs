//! Starts a child process, and makes sure that it has this process's engine.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use galley_engine::{VERSION, quoted};
use galley_plumbing::Backoff;

use super::{ARGUMENT, Allowance, Child, is_child};
use crate::clock::sleep_while_awake;
use crate::searcher::Searcher;

/// A start can fail by ill luck: the memory that killed the last child may still be short, or a
/// signal may come before the child has learnt to ignore it.
const TRIES: u32 = 6;

/// Enough to load the program from a busy network file system.
const START_LIMIT: Duration = Duration::from_secs(60);

impl Child {
    pub(crate) async fn launch(allowance: Allowance) -> Result<Child> {
        // Otherwise each child would start a worker, and with it another child.
        ensure!(!is_child(), "this program's `main` does not call `search_if_child`");
        let (mut backoff, mut tries) = (Backoff::default(), 1);
        let (child, engine) = loop {
            match try_launch(allowance).await {
                Err(_) if tries < TRIES => backoff.pause().await,
                launched => break launched.context("cannot start a process to search in")?,
            }
            tries += 1;
        };
        ensure!(
            engine == VERSION,
            "the program was replaced while it ran, and now has engine {}; start it again",
            quoted(&engine)
        );
        Ok(child)
    }
}

/// The child, and the version of its engine.
async fn try_launch(allowance: Allowance) -> Result<(Child, String)> {
    let mut command = this_program()?;
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (child, greeting) = Child::adopt(command.spawn()?, allowance)?;
    let engine = tokio::select! {
        greeting = greeting => greeting.ok(),
        () = sleep_while_awake(START_LIMIT) => None,
    };
    match engine {
        Some(engine) => Ok((child, engine)),
        None => Err(anyhow!(child.crash().unwrap_or("it does not answer".into()))),
    }
}

/// This link leads to the running program even after an upgrade has replaced its file.
#[cfg(target_os = "linux")]
fn this_program() -> io::Result<Command> {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("/proc/self/exe");
    command.arg0(std::env::current_exe()?);
    Ok(command)
}

#[cfg(all(unix, not(target_os = "linux")))]
fn this_program() -> io::Result<Command> {
    std::env::current_exe().map(Command::new)
}

/// Windows sends Ctrl-C and the closing of a window to each process on that console, so the child
/// has no console.
#[cfg(windows)]
fn this_program() -> io::Result<Command> {
    use std::os::windows::process::CommandExt;
    const DETACHED_PROCESS: u32 = 0x8;
    let mut command = Command::new(std::env::current_exe()?);
    command.creation_flags(DETACHED_PROCESS);
    Ok(command)
}
