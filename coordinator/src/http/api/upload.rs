//! Makes a job of the files that a page sends as a multipart form.
//!
//! The form is turned into the parts of a gRPC upload, and so meets the same limits. A field's name
//! says what it is: a `file` that the user has named, one that was `found` in a folder, or the reason
//! why a file is `unreadable`.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use galley_proto::v1;
use galley_proto::v1::submit_request::Part;
use multer::{Field, Multipart};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio_stream::StreamExt;
use tonic::Status;

use super::{Reply, jobs};
use crate::Settings;
use crate::http::Site;
use crate::threads::blocking;
use crate::upload::Limits;

/// So much of a file is more than enough to tell its format.
const HEAD: usize = 1 << 20;
/// The parser holds whatever is not yet a part, so an endless header must not be read for ever.
const MOST_HELD: u64 = 64 << 20;
/// The reply names only so many of the files that were passed over.
const MOST_NAMED: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    #[serde(default)]
    name: String,
    #[serde(default)]
    request_id: String,
    /// The processor time for each problem. Without it there is no limit.
    seconds: Option<u64>,
    /// For the records that state none.
    #[serde(default)]
    stipulation: String,
    #[serde(default)]
    cross_check: bool,
}

pub(super) async fn submit(
    State(site): State<Site>,
    Query(options): Query<Options>,
    headers: HeaderMap,
    body: Body,
) -> Reply<Value> {
    let Options { name, request_id, seconds, stipulation, cross_check } = options;
    let time_limit_micros = seconds.map(|it| it.saturating_mul(1_000_000));
    let settings = v1::JobSettings {
        name,
        request_id,
        time_limit_micros,
        stipulation,
        cross_check,
        ..Default::default()
    };
    let mut form = Form::new(&headers, body, &site.settings)?;
    let receive = move || {
        let mut next = || Handle::current().block_on(form.next_part()).map(Some);
        let started = jobs::checked(settings)
            .and_then(|settings| site.start_job(settings, |intake| intake.read_upload(&mut next)));
        // A browser shows a refusal only if it could send all, and otherwise reports an outage.
        while matches!(next(), Ok(Some(part)) if !matches!(part, Part::End(_))) {}
        let named = &form.passed_over[..form.passed_over.len().min(MOST_NAMED)];
        Ok(json!({ "job": started?.job, "passed_over": form.passed_over.len(), "named": named }))
    };
    Ok(Json(blocking(receive).await?))
}

struct Form {
    fields: Multipart<'static>,
    /// The file that is being read.
    field: Option<Field<'static>>,
    ready: VecDeque<Part>,
    /// The bytes that the parser has taken since it last gave something back.
    held: Arc<AtomicU64>,
    /// The files that are passed over count too, since they have to be received.
    limits: Limits,
    has_archive: bool,
    passed_over: Vec<String>,
}

fn broken(error: multer::Error) -> Status {
    Status::invalid_argument(format!("the upload is broken: {error}"))
}

impl Form {
    fn new(headers: &HeaderMap, body: Body, settings: &Settings) -> Result<Form, Status> {
        let kind = headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let held = Arc::<AtomicU64>::default();
        let count = held.clone();
        let bytes = body.into_data_stream().map(move |chunk| {
            let chunk = chunk.map_err(io::Error::other)?;
            match count.fetch_add(chunk.len() as u64, Relaxed) {
                ..MOST_HELD => Ok(chunk),
                _ => Err(io::Error::other("a header has no end")),
            }
        });
        Ok(Form {
            fields: Multipart::new(bytes, multer::parse_boundary(kind).map_err(broken)?),
            field: None,
            ready: VecDeque::new(),
            held,
            limits: Limits::of(settings),
            has_archive: false,
            passed_over: vec![],
        })
    }

    async fn next_part(&mut self) -> Result<Part, Status> {
        loop {
            if let Some(part) = self.ready.pop_front() {
                return Ok(part);
            } else if let Some(chunk) = self.next_chunk().await? {
                return Ok(Part::Chunk(chunk.into()));
            }
            self.field = self.fields.next_field().await.map_err(broken)?;
            match &self.field {
                Some(field) => {
                    let [kind, name] =
                        [field.name(), field.file_name()].map(|it| it.unwrap_or("?").to_owned());
                    self.begin_file(&kind, name).await?;
                }
                None if self.has_archive => return Ok(Part::End(true)),
                None => {
                    return Err(Status::invalid_argument(
                        "no file is in a format that Galley reads",
                    ));
                }
            }
        }
    }

    /// More of the current field, unless it has ended.
    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Status> {
        let Some(field) = &mut self.field else { return Ok(None) };
        let chunk = field.chunk().await.map_err(broken)?;
        self.held.store(0, Relaxed);
        self.limits.take(chunk.as_ref().map_or(0, Bytes::len))?;
        self.field.take_if(|_| chunk.is_none());
        Ok(chunk)
    }

    /// As with `galley verify`, a file in a folder is passed over if it is in no known format.
    async fn begin_file(&mut self, kind: &str, name: String) -> Result<(), Status> {
        self.limits.admit(Some(Part::File(name.clone())))?;
        let mut head = vec![];
        while head.len() < HEAD
            && let Some(chunk) = self.next_chunk().await?
        {
            head.extend(chunk);
        }
        let content = match kind {
            "found" if !galley_archive::is_archive(&name, &head[..]) => {
                while self.next_chunk().await?.is_some() {}
                self.passed_over.push(name);
                return Ok(());
            }
            "file" | "found" => Part::Chunk(head),
            "unreadable" => Part::Unreadable(String::from_utf8_lossy(&head).into()),
            _ => return Err(Status::invalid_argument("the upload has a field that is no file")),
        };
        self.has_archive = true;
        self.ready.extend([Part::File(name), content]);
        Ok(())
    }
}
