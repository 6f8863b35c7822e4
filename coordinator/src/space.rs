//! Keeps uploads from filling the disk that running jobs need.

use std::io;
use std::path::Path;

use bytesize::ByteSize;
use tonic::Status;

use crate::scheduler_thread::SchedulerHandle;
use crate::store::{self, Pair, Spool};

/// The store must keep this much room, as free space on its disk or unused space in its file.
const FLOOR: u64 = 64 << 20;
/// This much is left on the disk in any case, since sled may grow its file before it reuses it.
const DISK_FLOOR: u64 = 8 << 20;
/// About what the report line and the stored search of an entry will take.
const PER_ENTRY: u64 = 1000;
/// sled takes up to this many times the space of the values that it is given.
const SLACK: u64 = 3;

/// Turns an error of the disk into a status that clients do not retry, since trying again would not
/// help.
pub(crate) fn refusal(error: io::Error) -> Status {
    Status::failed_precondition(error.to_string())
}

fn available(state: &Path) -> u64 {
    fs4::available_space(state).unwrap_or(u64::MAX)
}

/// Opening a store writes sled's whole table of pages, which for a large one is tens of megabytes.
pub(crate) fn has_room_to_open(state: &Path) -> bool {
    available(state) > 4 * FLOOR
}

fn lack(needed: u64, free: u64) -> Status {
    let (needed, free) = (ByteSize(needed), ByteSize(free));
    Status::failed_precondition(format!(
        "the store's disk has {free} free, and this needs {needed}"
    ))
}

/// Fails unless the store has room for `bytes` more, and for the results of its pending entries and
/// of `entries` more. It blocks.
pub(crate) fn check(
    scheduler: &SchedulerHandle,
    state: &Path,
    bytes: u64,
    entries: u64,
) -> Result<(), Status> {
    let (spare, pending) =
        scheduler.call_now(|it, _| (it.store.spare_bytes(), it.pending_entries()))?;
    let needed = FLOOR + SLACK * bytes + PER_ENTRY * (pending + entries);
    check_disk(state)?;
    let free = available(state).saturating_add(spare);
    if free < needed { Err(lack(needed, free)) } else { Ok(()) }
}

/// Refuses if the disk is all but full.
pub(crate) fn check_disk(state: &Path) -> Result<(), Status> {
    let free = available(state);
    if free < DISK_FLOOR { Err(lack(FLOOR, free)) } else { Ok(()) }
}

/// An upload that waits in a spool file. None of it enters the store unless all of it fits. Its
/// methods block.
pub(crate) struct SpooledUpload<'a> {
    scheduler: &'a SchedulerHandle,
    state: &'a Path,
    spool: Spool,
    /// The size of the spool when the room was last checked.
    checked: u64,
}

impl<'a> SpooledUpload<'a> {
    pub(crate) fn new(
        scheduler: &'a SchedulerHandle,
        state: &'a Path,
    ) -> Result<SpooledUpload<'a>, Status> {
        check(scheduler, state, 0, 0)?;
        Ok(SpooledUpload {
            scheduler,
            state,
            spool: Spool::new(state).map_err(refusal)?,
            checked: 0,
        })
    }

    pub(crate) fn push(&mut self, pair: Pair) -> Result<(), Status> {
        self.spool.push(pair).map_err(refusal)?;
        if self.spool.bytes > self.checked + DISK_FLOOR / 8 {
            self.check_room(0)?;
        }
        Ok(())
    }

    /// Checks that there is room for what has come so far, which holds this many entries.
    pub(crate) fn check_room(&mut self, entries: u64) -> Result<(), Status> {
        self.checked = self.spool.bytes;
        check(self.scheduler, self.state, self.spool.bytes, entries)
    }

    /// Checks the room once more, and hands the upload to `put`, page by page.
    pub(crate) fn store(
        mut self,
        entries: u64,
        mut put: impl FnMut(Vec<Pair>) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.check_room(entries)?;
        let mut failure = None;
        let pairs = self.spool.into_pairs().map_err(refusal)?;
        let mut pairs = pairs.map_while(|pair| pair.map_err(|error| failure = Some(error)).ok());
        while let page = store::page(&mut pairs, 1000)
            && !page.is_empty()
        {
            check_disk(self.state)?;
            put(page)?;
        }
        drop(pairs);
        failure.map_or(Ok(()), |error| Err(refusal(error)))
    }
}
