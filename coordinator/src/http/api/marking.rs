//! Writes a job's verdicts into a copy of one of its files. The coordinator keeps no uploaded file, so
//! the page sends it again, and each of its records must be one that the job has checked.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use axum::body::{Body, to_bytes};
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use galley_archive::Entry;
use galley_archive::marking::{Archive, LARGEST};
use serde::Deserialize;
use tonic::Status;

use crate::http::{Failure, Site};
use crate::intake::read_options;
use crate::report;
use crate::store::EntryReader;
use crate::threads::blocking;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    /// The file's name, whose ending may tell its format.
    name: String,
    /// Whether the missing solutions are added.
    #[serde(default)]
    solutions: bool,
}

pub(super) async fn marked(
    State(site): State<Site>,
    Path(job): Path<u64>,
    Query(Options { name, solutions }): Query<Options>,
    body: Body,
) -> Result<impl IntoResponse, Failure> {
    let largest =
        usize::try_from(site.settings.largest_upload).map_or(LARGEST, |it| it.min(LARGEST));
    let too_large =
        |_| Status::resource_exhausted("the file is too large, or its upload broke off");
    let bytes = to_bytes(body, largest).await.map_err(too_large)?;
    let (record, store) =
        site.scheduler.ask(move |it, _| Ok((it.ended_job(job)?, it.store.reader()))).await?;
    let turn = site.searches.acquire_owned().await;
    let mark = move || {
        let _until_the_search_ends = turn;
        let archive = Archive::new(&name, &read_options(&record.settings)?, bytes.into());
        let archive = archive.map_err(|refusal| Status::invalid_argument(refusal.cause))?;
        // A claim has the problem and the intention, and so all that a verdict depends on.
        let hasher = RandomState::new();
        let key = |entry: &Entry| {
            hasher.hash_one(serde_json::json!([entry.heading.record, entry.claim]).to_string())
        };
        let places: HashMap<_, _> = archive.entries().iter().map(key).zip(0..).collect();
        let (mut lines, mut entries, mut numbers) =
            (vec![None; places.len()], EntryReader::new(&store), 0..);
        report::read(&site.scheduler, job, |line| {
            let entry = numbers.next().and_then(|number| entries.get(job, number));
            entry
                .and_then(|it| places.get(&key(&it)))
                .into_iter()
                .for_each(|&place| lines[place] = Some(line.clone()));
            Ok(())
        })?;
        let stranger = |number| {
            format!(
                "record {number} of this file is not as the job has checked it; check the file again"
            )
        };
        let known = lines
            .into_iter()
            .zip(1..)
            .map(|(line, number)| line.ok_or_else(|| Status::invalid_argument(stranger(number))));
        Ok(archive.marked(
            &known.collect::<Result<Vec<_>, _>>()?,
            solutions,
            galley_plumbing::cores(),
        ))
    };
    let marked = blocking(mark).await?;
    let unmarked = ("galley-unmarked", marked.unmarked.len().to_string());
    Ok(([(CONTENT_TYPE, "application/octet-stream")], [unmarked], marked.bytes))
}
