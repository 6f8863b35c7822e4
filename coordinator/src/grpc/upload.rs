//! Reads archives as they stream in, so that none has to fit in memory.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::time::Duration;

use bytes::{Buf, Bytes};
use bytesize::ByteSize;
use galley_archive::Entry;
use galley_engine::{Rulebook, Strictness};
use galley_proto::v1::submit_request::Part;
use galley_proto::v1::{self, SubmitRequest};
use tokio::runtime::Handle;
use tonic::{Request, Status, Streaming};

use super::{Service, space};
use crate::store::{JobRecord, JobSettings};

const ENTRIES_AT_ONCE: usize = 2000;
const LONGEST_NAME: usize = 1024;

impl Service {
    pub(super) async fn receive_job(
        &self,
        request: Request<Streaming<SubmitRequest>>,
    ) -> Result<JobRecord, Status> {
        let trace = request.metadata().get("traceparent").and_then(|it| it.to_str().ok());
        let traceparent = trace.unwrap_or_default().chars().take(100).collect();
        let mut parts = request.into_inner();
        let Some(Part::Settings(settings)) = parts.message().await?.and_then(|it| it.part) else {
            return Err(Status::invalid_argument("a job starts with its settings"));
        };
        let rulebook = rulebook(&settings)?;
        let settings = checked(settings, rulebook, traceparent)?;
        let service = self.clone();
        // On its own thread it also runs to its end, and so tidies up, if the client hangs up.
        let upload = tokio::task::spawn_blocking(move || {
            let (runtime, desk) = (Handle::current(), &service.desk);
            space::check(&service.settings.state).map_err(space::refusal)?;
            let id = runtime.block_on(desk.call(|it, now| it.create_job(settings, now)))?;
            let room = service.settings.largest_upload;
            let files = Files { parts, room, limit: room, chunk: Bytes::new(), stop: None };
            match service.read_files(id, rulebook, files) {
                Ok(()) => runtime.block_on(desk.ask(move |it, _| it.start_job(id))),
                Err(status) => {
                    runtime.block_on(desk.ask(move |it, _| it.delete_job(id))).and(Err(status))
                }
            }
        });
        upload
            .await
            .map_err(|error| Status::aborted(format!("reading the upload failed: {error}")))?
    }

    fn read_files(&self, id: u64, rulebook: Rulebook, mut files: Files) -> Result<(), Status> {
        let store = |entries: Vec<Entry>| {
            space::check(&self.settings.state).map_err(space::refusal)?;
            Handle::current().block_on(self.desk.ask(move |it, _| it.add_entries(id, &entries)))
        };
        let (mut entries, mut stored) = (vec![], Ok(()));
        while let Some(name) = files.next_file()? {
            // The source keeps its own error, which the next call returns.
            drop(galley_archive::read(&name, rulebook, &mut files, |entry| {
                entries.push(entry);
                if entries.len() == ENTRIES_AT_ONCE {
                    stored = store(std::mem::take(&mut entries));
                }
                if stored.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            }));
            stored.clone()?;
        }
        store(entries)
    }
}

/// The rest of a submission. Reading yields the current file.
struct Files {
    parts: Streaming<SubmitRequest>,
    room: u64,
    limit: u64,
    chunk: Bytes,
    /// What ended the current file: the name of the next, the end of the upload, or a fault.
    stop: Option<Result<Option<String>, Status>>,
}

impl Files {
    fn next_file(&mut self) -> Result<Option<String>, Status> {
        loop {
            match self.stop.take() {
                Some(stop) => return stop,
                None => self.receive(),
            }
        }
    }

    fn receive(&mut self) {
        let message = Handle::current().block_on(self.parts.message());
        self.chunk.clear();
        self.stop = Some(match message.map(|it| it.and_then(|it| it.part)) {
            Ok(Some(Part::Chunk(chunk))) if chunk.len() as u64 <= self.room => {
                self.room -= chunk.len() as u64;
                self.chunk = chunk.into();
                return;
            }
            Ok(Some(Part::Chunk(_))) => Err(Status::resource_exhausted(format!(
                "the upload is larger than the coordinator's limit of {}",
                ByteSize(self.limit)
            ))),
            Ok(Some(Part::File(name))) if name.len() <= LONGEST_NAME => Ok(Some(name)),
            Ok(Some(Part::File(_))) => Err(Status::invalid_argument("a file's name is too long")),
            Ok(Some(Part::End(_))) => Ok(None),
            Ok(_) => Err(Status::invalid_argument("the upload stopped before its end")),
            Err(status) => Err(status),
        });
    }
}

impl Read for Files {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() && self.stop.is_none() {
            self.receive();
        }
        let count = buffer.len().min(self.chunk.len());
        self.chunk.copy_to_slice(&mut buffer[..count]);
        Ok(count)
    }
}

fn rulebook(given: &v1::JobSettings) -> Result<Rulebook, Status> {
    match given.rulebook.as_str() {
        "" => Ok(Rulebook::default()),
        name => name.parse().map_err(Status::invalid_argument),
    }
}

fn checked(
    given: v1::JobSettings,
    rulebook: Rulebook,
    traceparent: String,
) -> Result<JobSettings, Status> {
    let within = |name: &str, value: u64, default: u64, most: u64| match value {
        0 => Ok(default),
        _ if value <= most => Ok(value),
        _ => Err(Status::invalid_argument(format!("{name} is above the limit of {most}"))),
    };
    let mut strictness = Strictness::default();
    let default_cap = strictness.most_solutions as u64;
    strictness.most_solutions =
        within("the cap on solutions", given.max_solutions.into(), default_cap, 100_000)? as usize;
    strictness.promotion_choice_is_fault = given.promotion_choice_is_fault;
    let day = 24 * 3600 * 1_000_000;
    let unit_budget =
        within("the unit budget in microseconds", given.unit_budget_micros, 1_000_000, day)?;
    Ok(JobSettings {
        name: given.name.chars().filter(|it| !it.is_control()).take(200).collect(),
        request_id: given.request_id.chars().take(200).collect(),
        time_limit: given.time_limit_micros.map(Duration::from_micros),
        unit_budget: Duration::from_micros(unit_budget),
        fresh: given.fresh,
        rulebook: rulebook.to_string(),
        priority: within("the priority", given.priority.into(), 10, 100)? as u32,
        strictness,
        traceparent,
    })
}
