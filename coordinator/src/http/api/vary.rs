//! Checks the neighbours of the editor's problem. The page sends the same request twice: to start the
//! job, and to have its report read.

use axum::Json;
use axum::extract::{Path, State};
use galley_archive::editor::Form;
use galley_archive::vary::{Changes, MOST_SOLUTIONS, Suggestions};
use galley_engine::Refusal;
use galley_proto::v1;
use serde::Deserialize;
use tonic::Status;

use super::jobs::{EDITORS_PRIORITY, Started, checked};
use super::{Reply, editor};
use crate::http::Site;
use crate::report;
use crate::threads::blocking;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    request_id: String,
    form: Form,
    changes: Changes,
    /// The processor time for each neighbour.
    seconds: u64,
}

fn refused(refusal: Refusal) -> Status {
    Status::invalid_argument(refusal.cause)
}

pub(super) async fn start(
    State(site): State<Site>,
    Json(request): Json<Request>,
) -> Reply<Started> {
    let Request { request_id, form, changes, seconds } = request;
    let write = move || Ok::<_, Refusal>(form.subject().neighbourhood(&changes)?.file());
    let file = editor::read(write).await?.map_err(refused)?;
    let settings = checked(v1::JobSettings {
        name: "Neighbours from the editor".into(),
        request_id,
        time_limit_micros: Some(seconds.saturating_mul(1_000_000)),
        priority: EDITORS_PRIORITY / 2,
        max_solutions: MOST_SOLUTIONS,
        ..Default::default()
    })?;
    let start =
        move || site.start_job(settings, |intake| intake.read("neighbours", file.as_bytes()));
    Ok(Json(blocking(start).await?))
}

pub(super) async fn suggestions(
    State(site): State<Site>,
    Path(job): Path<u64>,
    Json(Request { request_id, form, changes, .. }): Json<Request>,
) -> Reply<Suggestions> {
    let record = site.scheduler.ask(move |it, _| it.ended_job(job)).await?;
    if record.settings.request_id != request_id {
        return Err(Status::not_found("the job is not about these neighbours").into());
    }
    let (subject, turn) =
        (editor::read(move || form.subject()).await?, site.searches.acquire_owned().await);
    let compare = move || {
        let (_until_the_search_ends, mut lines) = (turn, vec![]);
        let neighbourhood = subject.neighbourhood(&changes).map_err(refused)?;
        report::read(&site.scheduler, job, |line| {
            lines.push(line);
            Ok(())
        })?;
        neighbourhood.suggestions(&lines, galley_plumbing::cores()).map_err(refused)
    };
    Ok(Json(blocking(compare).await?))
}
