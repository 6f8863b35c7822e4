//! Reads a job's report from the store, on the calling thread, which may block.

use std::ops::ControlFlow;

use galley_archive::ReportLine;
use serde::Deserialize;
use serde_json::value::RawValue;
use tonic::Status;

use crate::scheduler_thread::SchedulerHandle;
use crate::store::Keyspace;

/// A stored line, of which only the part that clients get is looked at.
#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    line: &'a RawValue,
}

/// Hands over each line of the report of a job that has ended, as JSON.
pub(crate) fn read_text(
    scheduler: &SchedulerHandle,
    job: u64,
    mut take: impl FnMut(&str) -> Result<(), Status>,
) -> Result<(), Status> {
    read_from(scheduler, (job, 0), |line| take(line).map(ControlFlow::Continue))
}

/// Like [`read_text`], from the entry with this number, and until `take` breaks off.
pub(crate) fn read_from(
    scheduler: &SchedulerHandle,
    (job, mut next): (u64, u64),
    mut take: impl FnMut(&str) -> Result<ControlFlow<()>, Status>,
) -> Result<(), Status> {
    let (record, store) =
        scheduler.ask_now(move |it, _| Ok((it.ended_job(job)?, it.store.reader())))?;
    while let page = store.scan(&Keyspace::Line.of(job), &Keyspace::Line.at(job, next), 1000)
        && !page.is_empty()
    {
        for (key, bytes) in page {
            let stored = store.check(serde_json::from_slice::<Stored>(&bytes));
            let stored =
                stored.filter(|_| key.number() == next).ok_or_else(|| changed(scheduler, job))?;
            if take(stored.line.get())?.is_break() {
                return Ok(());
            }
            next += 1;
        }
    }
    if next >= record.entries { Ok(()) } else { Err(changed(scheduler, job)) }
}

/// Why a line is missing: the job has been deleted, a result withdrawn, or the store has failed.
fn changed(scheduler: &SchedulerHandle, job: u64) -> Status {
    let denial = scheduler.ask_now(move |it, _| it.ended_job(job)).err();
    denial.unwrap_or_else(|| Status::aborted("the report changed while it was being read"))
}

pub(crate) fn read(
    scheduler: &SchedulerHandle,
    job: u64,
    mut take: impl FnMut(ReportLine) -> Result<(), Status>,
) -> Result<(), Status> {
    read_text(scheduler, job, |line| take(parse(line)?))
}

pub(crate) fn parse(line: &str) -> Result<ReportLine, Status> {
    serde_json::from_str(line).map_err(|error| Status::data_loss(error.to_string()))
}
