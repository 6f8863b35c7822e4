//! What a running coordinator has used of its machine, as Linux reports it.

use std::path::Path;

use anyhow::{Context, Result};
use galley_testbed::Coordinator;

pub(crate) fn peak_mebibytes(coordinator: &Coordinator) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", coordinator.process.id()))?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(peak.context("Linux reports a process's peak memory")?.parse::<u64>()? >> 10)
}

/// Of all the files in and below a folder.
pub(crate) fn mebibytes_in(folder: &Path) -> Result<f64> {
    let files = walkdir::WalkDir::new(folder).into_iter();
    let bytes: Result<u64> = files.map(|file| Ok(file?.metadata()?.len())).sum();
    Ok(bytes? as f64 / f64::from(1 << 20))
}

/// Whose processor time is meant.
#[derive(Clone, Copy)]
pub(crate) enum Whose {
    Own,
    /// That of the children that have been waited for.
    Children,
}

/// What `work` returns, and the processor time meanwhile.
pub(crate) fn timed<T>(whose: Whose, work: impl FnOnce() -> T) -> Result<(T, f64)> {
    let before = seconds(whose)?;
    let value = work();
    Ok((value, seconds(whose)? - before))
}

#[cfg(unix)]
fn seconds(whose: Whose) -> Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(match whose {
        Whose::Own => UsageWho::RUSAGE_SELF,
        Whose::Children => UsageWho::RUSAGE_CHILDREN,
    })?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

#[cfg(not(unix))]
fn seconds(_: Whose) -> Result<f64> {
    anyhow::bail!("this benchmark needs Unix")
}
