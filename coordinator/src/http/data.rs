//! What the pages fetch or link to: a job's findings as they come, and its whole report.

use std::io::{self, BufWriter, Write};

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use galley_archive::{Exhibit, ReportFormat, ReportLine, ReportWriter};
use galley_proto::CHUNK;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::Failure;
use crate::scheduler_thread::SchedulerHandle;
use crate::threads::blocking;

#[derive(Deserialize)]
pub(super) struct Seen {
    #[serde(default)]
    seen: u64,
}

pub(super) async fn findings(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
    Query(Seen { seen }): Query<Seen>,
) -> Result<Json<Value>, Failure> {
    let (update, is_last) = scheduler.ask(move |it, now| it.watch(job, seen, now)).await?;
    let play_over = move || {
        let lines: Result<Vec<ReportLine>, _> =
            update.findings.iter().map(|it| serde_json::from_str(it)).collect();
        let lines = lines.map_err(|error| Status::data_loss(error.to_string()))?;
        Ok(
            json!({ "exhibits": lines.iter().map(Exhibit::of).collect::<Vec<_>>(), "last": is_last }),
        )
    };
    Ok(Json(blocking(play_over).await?))
}

pub(super) async fn report(
    State(scheduler): State<SchedulerHandle>,
    Path((job, name)): Path<(u64, String)>,
) -> Result<impl IntoResponse, Failure> {
    let format = name.strip_prefix("report.").and_then(ReportFormat::for_ending);
    let format = format.ok_or(Status::not_found("there is no such report"))?;
    let record = scheduler.ask(move |it, _| it.ended_job(job)).await?;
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
    Ok(([(CONTENT_TYPE, kind)], Body::from_stream(ReceiverStream::new(chunks))))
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
