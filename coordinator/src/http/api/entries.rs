//! A job's entries with their diagrams: its findings while it runs, and its report afterwards.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, Query, State};
use galley_archive::{Commentary, Exhibit, ReportLine};
use galley_engine::Mark;
use serde::Deserialize;
use serde_json::{Value, json};
use tonic::Status;

use super::Reply;
use crate::http::Site;
use crate::http::download::Print;
use crate::report;
use crate::scheduler_thread::SchedulerHandle;
use crate::store::Phase;
use crate::threads::blocking;

/// A reply ends after this long, since a page takes a silent coordinator for a stopped one.
const LONG_ENOUGH: Duration = Duration::from_millis(250);
/// A browser cannot hold more. Of a job with more entries, those that are not C+ are sent.
const MOST_ENTRIES: u64 = 50_000;

#[derive(Deserialize)]
pub(super) struct Seen {
    #[serde(default)]
    seen: u64,
}

pub(super) async fn findings(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
    Query(Seen { seen }): Query<Seen>,
) -> Reply<Value> {
    let ((update, is_last), phase) =
        scheduler.ask(move |it, now| Ok((it.watch(job, seen, now)?, it.job(job)?.phase))).await?;
    let play_over = move || {
        let (started, mut exhibits) = (Instant::now(), vec![]);
        for finding in &update.findings {
            exhibits.push(json!(Exhibit::of(&report::parse(finding)?)));
            if started.elapsed() > LONG_ENOUGH {
                break;
            }
        }
        let is_last = is_last && exhibits.len() == update.findings.len();
        Ok(json!({ "exhibits": exhibits, "last": is_last, "ended": phase == Phase::Ended }))
    };
    Ok(Json(blocking(play_over).await?))
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The number of the first entry, from 0.
    #[serde(default)]
    from: u64,
    /// With these two, only that record is sent.
    file: Option<String>,
    record: Option<u64>,
}

/// Some entries of a job that has ended, each with its number, and the number from which to go on.
pub(super) async fn page(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
    Query(Wanted { from, file, record }): Query<Wanted>,
) -> Reply<Value> {
    let all = scheduler.ask(move |it, _| it.ended_job(job)).await?.entries;
    let omits_sound = all > MOST_ENTRIES && record.is_none();
    let is_wanted = move |ReportLine { heading, mark, .. }: &ReportLine| match record {
        Some(record) => heading.record == record && file.as_ref() == Some(&heading.file),
        None => !omits_sound || *mark != Mark::Sound,
    };
    let read = move || {
        let (started, mut entries, mut next) = (Instant::now(), vec![], from);
        report::read_from(&scheduler, (job, from), |text| {
            let line = report::parse(text)?;
            entries.extend(is_wanted(&line).then(|| json!([next, Exhibit::of(&line)])));
            next += 1;
            let is_enough = started.elapsed() > LONG_ENOUGH;
            Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let next = Some(next).filter(|next| *next < all);
        Ok(
            json!({ "entries": entries, "next": next, "omits_sound": omits_sound, "most": MOST_ENTRIES }),
        )
    };
    Ok(Json(blocking(read).await?))
}

fn line(scheduler: &SchedulerHandle, job: u64, number: u64) -> Result<ReportLine, Status> {
    let mut line = None;
    report::read_from(scheduler, (job, number), |text| {
        line = Some(report::parse(text)?);
        Ok(ControlFlow::Break(()))
    })?;
    line.ok_or(Status::not_found("the job has no such entry"))
}

/// One entry with all its twins and solutions.
pub(super) async fn one(
    State(scheduler): State<SchedulerHandle>,
    Path((job, number)): Path<(u64, u64)>,
) -> Reply<Value> {
    Ok(Json(blocking(move || Ok(json!(Exhibit::in_full(&line(&scheduler, job, number)?)))).await?))
}

/// One entry's solution as a magazine prints it.
pub(super) async fn solution(
    State(site): State<Site>,
    Path((job, number)): Path<(u64, u64)>,
    Query(print): Query<Print>,
) -> Reply<String> {
    let turn = site.searches.acquire_owned().await;
    let search = move || {
        let (_until_the_search_ends, mut lines) = (turn, [line(&site.scheduler, job, number)?]);
        Commentary::new(Some(print.notation())).add_to(&mut lines, 1);
        Ok(lines[0].solution.take().unwrap_or_default())
    };
    Ok(Json(blocking(search).await?))
}

/// The first entries that repeat an earlier one, and how many there are in all.
pub(super) async fn duplicates(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
) -> Reply<Value> {
    const MOST_LISTED: usize = 1000;
    let compare = move || {
        let (mut commentary, mut listed, mut count) = (Commentary::new(None), vec![], 0);
        report::read(&scheduler, job, |line| {
            let mut lines = [line];
            commentary.add_to(&mut lines, 1);
            if let [ReportLine { heading, duplicate: Some(duplicate), .. }] = lines {
                count += 1;
                let text = || format!("Record {} of {}: {duplicate}", heading.record, heading.file);
                listed.extend((count <= MOST_LISTED).then(text));
            }
            Ok(())
        })?;
        Ok(json!({ "listed": listed, "count": count }))
    };
    Ok(Json(blocking(compare).await?))
}
