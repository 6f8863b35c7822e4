//! A job's whole report, as a file to save.

use std::io::{self, BufWriter, Write};

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use galley_archive::{Commentary, Language, Notation, ReportFormat, ReportWriter};
use galley_proto::CHUNK;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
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

/// How solutions are to be printed.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Print {
    language: Language,
    figurines: bool,
    /// A sheet is to name no composer, source or file.
    anonymous: bool,
    /// A report is to have the solutions, as a sheet always does.
    solutions: bool,
}

impl Print {
    pub(super) fn notation(self) -> Notation {
        let mut notation = Notation::default();
        (notation.language, notation.figurines) = (self.language, self.figurines);
        notation
    }
}

pub(super) async fn report(
    State(scheduler): State<SchedulerHandle>,
    Path((job, name)): Path<(u64, String)>,
    Query(print): Query<Print>,
) -> Result<impl IntoResponse, Failure> {
    let (kind, ending) = name.split_once('.').unwrap_or_default();
    let format = match (kind, ReportFormat::for_ending(ending)) {
        ("sheet", Some(ReportFormat::Html)) => ReportFormat::HtmlSheet,
        ("report", Some(format)) | ("sheet", Some(format @ ReportFormat::Latex)) => format,
        _ => return Err(Status::not_found("there is no such report").into()),
    };
    format.check(print.notation()).map_err(Status::invalid_argument)?;
    let is_anonymous = print.anonymous && format.is_sheet();
    let record = scheduler.ask(move |it, _| it.ended_job(job)).await?;
    let stem = file_stem(job, if is_anonymous { "" } else { &record.settings.name });
    let disposition = format!(
        "inline; filename*=UTF-8''{}.{ending}",
        utf8_percent_encode(&stem, NON_ALPHANUMERIC)
    );
    let (sender, chunks) = mpsc::channel(2);
    tokio::spawn(blocking(move || {
        let write = || {
            let out = BufWriter::with_capacity(CHUNK, Pipe(sender.clone()));
            let mut writer = match is_anonymous {
                true => ReportWriter::start_anonymous(format, out)?,
                false => ReportWriter::start(format, out, &record.settings.name, &record.verdicts)?,
            };
            let has_solutions = print.solutions || format.is_sheet();
            let mut commentary = has_solutions.then(|| Commentary::new(Some(print.notation())));
            let add = |line| {
                let mut lines = [line];
                commentary.iter_mut().for_each(|it| it.add_to(&mut lines, 1));
                // Searching for the play takes long, so it ends as soon as nobody is waiting.
                if sender.is_closed() {
                    return Err(Status::cancelled("the browser has hung up"));
                }
                Ok(writer.add(&lines[0])?)
            };
            crate::report::read(&scheduler, job, add).map_err(io::Error::other)?;
            writer.finish().map(drop)
        };
        // The response then breaks off, and cannot be taken for a whole one.
        write().err().into_iter().for_each(|error| drop(sender.blocking_send(Err(error))));
        Ok(())
    }));
    let kind = match format {
        ReportFormat::Html | ReportFormat::HtmlSheet => "text/html; charset=utf-8",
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
