//! A job's whole report, as a file to save.

use std::io::{self, BufWriter, Write};

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use galley_archive::{ReportFormat, ReportWriter};
use galley_proto::CHUNK;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::Failure;
use crate::scheduler_thread::SchedulerHandle;
use crate::threads::blocking;

/// Such as `loyd-job-3` for job 3, which is named `archives/loyd.olv`.
fn file_stem(job: u64, name: &str) -> String {
    let last = name.rsplit(['/', '\\']).find(|it| !it.is_empty()).unwrap_or_default();
    let words = last.split('.').next().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    let words: String = words.filter(|it| !it.is_empty()).flat_map(|it| [it, "-"]).collect();
    format!("{}job-{job}", &words[..words.floor_char_boundary(100)])
}

pub(super) async fn report(
    State(scheduler): State<SchedulerHandle>,
    Path((job, name)): Path<(u64, String)>,
) -> Result<impl IntoResponse, Failure> {
    let ending = name.strip_prefix("report.").unwrap_or_default();
    let format =
        ReportFormat::for_ending(ending).ok_or(Status::not_found("there is no such report"))?;
    let record = scheduler.ask(move |it, _| it.ended_job(job)).await?;
    let stem = file_stem(job, &record.settings.name);
    let disposition = format!(
        "inline; filename*=UTF-8''{}.{ending}",
        utf8_percent_encode(&stem, NON_ALPHANUMERIC)
    );
    let (sender, chunks) = mpsc::channel(2);
    tokio::spawn(blocking(move || {
        let write = || {
            let out = BufWriter::with_capacity(CHUNK, Pipe(sender.clone()));
            let mut writer =
                ReportWriter::start(format, out, &record.settings.name, &record.verdicts)?;
            crate::report::read(&scheduler, job, |line| Ok(writer.add(&line)?))
                .map_err(io::Error::other)?;
            writer.finish().map(drop)
        };
        // The response then breaks off, and cannot be taken for a whole one.
        write().err().into_iter().for_each(|error| drop(sender.blocking_send(Err(error))));
        Ok(())
    }));
    let kind = match format {
        ReportFormat::Html => "text/html; charset=utf-8",
        ReportFormat::Csv => "text/csv; charset=utf-8",
        _ => "application/octet-stream",
    };
    let headers = [(CONTENT_TYPE, kind.into()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, Body::from_stream(ReceiverStream::new(chunks))))
}

/// Feeds a response, no faster than the client reads.
struct Pipe(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Ok(bytes.into()));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
