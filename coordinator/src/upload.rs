//! The messages of an upload: their limits, and the files that they make up.

use std::io::{self, Read};

use bytes::{Buf, Bytes};
use bytesize::ByteSize;
use galley_proto::v1::submit_request::Part;
use tonic::Status;

use crate::Settings;

const LONGEST_NAME: usize = 1024;

/// What an upload may still hold.
pub(crate) struct Limits {
    room: u64,
    largest: ByteSize,
}

impl Limits {
    pub(crate) fn of(settings: &Settings) -> Limits {
        Limits { room: settings.largest_upload, largest: ByteSize(settings.largest_upload) }
    }

    /// Counts some bytes of a file.
    pub(crate) fn take(&mut self, bytes: usize) -> Result<(), Status> {
        self.room = self.room.checked_sub(bytes as u64).ok_or_else(|| {
            let cause =
                format!("the upload is larger than the coordinator's limit of {}", self.largest);
            Status::resource_exhausted(cause)
        })?;
        Ok(())
    }

    /// Checks what follows an upload's settings.
    pub(crate) fn admit(&mut self, part: Option<Part>) -> Result<Part, Status> {
        match part {
            Some(Part::Chunk(chunk)) => self.take(chunk.len()).map(|()| Part::Chunk(chunk)),
            Some(Part::File(name)) if name.len() > LONGEST_NAME => {
                Err(Status::invalid_argument("a file's name is too long"))
            }
            Some(Part::Unreadable(cause)) if cause.len() > LONGEST_NAME => {
                Err(Status::invalid_argument("the reason why a file cannot be read is too long"))
            }
            None | Some(Part::Settings(_)) => {
                Err(Status::invalid_argument("the upload stopped before its end"))
            }
            Some(part) => Ok(part),
        }
    }
}

/// The files of an upload. Reading yields the current one.
pub(crate) struct Files<F> {
    next: F,
    limits: Limits,
    chunk: Bytes,
    /// Why the client could not read the rest of the current file.
    fault: Option<String>,
    /// What ended the current file: the name of the next, the end of the upload, or a fault.
    stop: Option<Result<Option<String>, Status>>,
}

impl<F: FnMut() -> Result<Option<Part>, Status>> Files<F> {
    /// `next` gives the parts that follow the upload's settings.
    pub(crate) fn new(next: F, settings: &Settings) -> Files<F> {
        Files { next, limits: Limits::of(settings), chunk: Bytes::new(), fault: None, stop: None }
    }

    pub(crate) fn next_file(&mut self) -> Result<Option<String>, Status> {
        loop {
            match self.stop.take() {
                Some(stop) => {
                    self.fault = None;
                    return stop;
                }
                None => self.receive(),
            }
        }
    }

    fn receive(&mut self) {
        self.chunk.clear();
        match (self.next)().and_then(|part| self.limits.admit(part)) {
            Ok(Part::Chunk(chunk)) => self.chunk = chunk.into(),
            Ok(Part::Unreadable(cause)) => self.fault = Some(cause),
            Ok(Part::File(name)) => self.stop = Some(Ok(Some(name))),
            other => self.stop = Some(other.map(|_| None)),
        }
    }
}

impl<F: FnMut() -> Result<Option<Part>, Status>> Read for Files<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() && self.fault.is_none() && self.stop.is_none() {
            self.receive();
        }
        if let Some(cause) = &self.fault {
            return Err(io::Error::other(cause.clone()));
        }
        let count = buffer.len().min(self.chunk.len());
        self.chunk.copy_to_slice(&mut buffer[..count]);
        Ok(count)
    }
}
