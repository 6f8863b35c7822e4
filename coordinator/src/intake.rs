//! Makes a job of archives while they are being read, so that no archive has to fit in memory.
//!
//! This code blocks, so it runs on a thread of its own. That also means that it is not cancelled if
//! a client hangs up, and can still clean up.

use std::io::Read;
use std::ops::ControlFlow;

use bytesize::ByteSize;
use galley_archive::{Allowance, Entry, ReadOptions};
use galley_proto::v1::submit_request::Part;
use tonic::Status;

use crate::Settings;
use crate::scheduler::{Denial, Scheduler};
use crate::scheduler_thread::SchedulerHandle;
use crate::space::SpooledUpload;
use crate::store::{EntryBlock, JobRecord, JobSettings};
use crate::upload::Files;

/// After so many entries, the job shows how far the reading has come.
const SHOWN_EVERY: u64 = 10_000;

pub(crate) fn read_options(job: &JobSettings) -> Result<ReadOptions, Status> {
    let mut options = ReadOptions::default();
    if !job.rulebook.is_empty() {
        options.rulebook = Some(job.rulebook.parse().map_err(Status::invalid_argument)?);
    }
    if !job.stipulation.is_empty() {
        let stipulated = options.set_stipulation(&job.stipulation);
        stipulated.map_err(|refusal| Status::invalid_argument(refusal.cause))?;
    }
    Ok(options)
}

/// A job that is being read.
pub(crate) struct Intake<'a> {
    scheduler: &'a SchedulerHandle,
    settings: &'a Settings,
    options: ReadOptions,
    job: u64,
    entries: u64,
    block: EntryBlock,
    spooled: SpooledUpload<'a>,
}

impl<'a> Intake<'a> {
    /// Creates a job, calls `feed` to read its files, and calls `start` to start it. If either
    /// fails, the job is deleted.
    pub(crate) fn run(
        (scheduler, settings): (&'a SchedulerHandle, &'a Settings),
        job: JobSettings,
        feed: impl FnOnce(&mut Intake) -> Result<(), Status>,
        start: impl FnOnce(&mut Scheduler, u64) -> Result<JobRecord, Denial> + Send + 'static,
    ) -> Result<JobRecord, Status> {
        let spooled = SpooledUpload::new(scheduler, &settings.state)?;
        let mut options = read_options(&job)?;
        options.allowance = Some(Allowance::new(settings.largest_upload));
        let job = scheduler.ask_now(|it, now| it.create_job(job, now))?;
        let mut intake = Intake {
            scheduler,
            settings,
            options,
            job,
            entries: 0,
            block: EntryBlock::default(),
            spooled,
        };
        let read = feed(&mut intake).and_then(|()| intake.store());
        read.and_then(|()| scheduler.ask_now(move |it, _| start(it, job)))
            .inspect_err(|_| drop(scheduler.ask_now(move |it, _| it.delete_job(job))))
    }

    pub(crate) fn add(&mut self, entry: &Entry) -> Result<(), Status> {
        let (job, count, most) = (self.job, self.entries + 1, self.settings.most_records);
        if count > most {
            let cause = format!("the job has more records than the coordinator's limit of {most}");
            return Err(Status::resource_exhausted(cause));
        }
        self.entries = count;
        self.block.push(entry);
        if self.block.is_full() {
            self.end_block()?;
        }
        if count.is_multiple_of(SHOWN_EVERY) {
            self.spooled.check_room(count)?;
            self.scheduler.ask_now(move |it, _| it.add_entries(job, count, vec![]))?;
        }
        Ok(())
    }

    fn end_block(&mut self) -> Result<(), Status> {
        self.block.take(self.job, self.entries).map_or(Ok(()), |block| self.spooled.push(block))
    }

    fn store(mut self) -> Result<(), Status> {
        self.end_block()?;
        let Intake { scheduler, job, entries, spooled, .. } = self;
        spooled.store(entries, |blocks| {
            scheduler.ask_now(move |it, _| it.add_entries(job, entries, blocks))
        })
    }

    pub(crate) fn read(&mut self, name: &str, source: impl Read) -> Result<(), Status> {
        let mut added = Ok(());
        galley_archive::read(name, &self.options.clone(), source, |entry| {
            added = self.add(&entry);
            if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if self.options.allowance.as_ref().is_some_and(Allowance::is_exceeded) {
            let largest = ByteSize(self.settings.largest_upload);
            let cause = format!(
                "unpacked, the job's files are larger than the coordinator's limit of {largest}"
            );
            return Err(Status::resource_exhausted(cause));
        }
        added
    }

    /// Reads the files of an upload, whose parts `next` gives.
    pub(crate) fn read_upload(
        &mut self,
        next: impl FnMut() -> Result<Option<Part>, Status>,
    ) -> Result<(), Status> {
        let mut files = Files::new(next, self.settings);
        while let Some(name) = files.next_file()? {
            self.read(&name, &mut files)?;
        }
        Ok(())
    }
}
