//! Starts, stops and deletes jobs, by the same calls as gRPC does.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use galley_archive::editor::Form;
use galley_proto::v1;
use galley_proto::v1::submit_request::Part;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tonic::Status;

use super::{Reply, editor};
use crate::grpc::job_settings;
use crate::http::{Failure, Site};
use crate::intake::Intake;
use crate::scheduler::{Denial, Scheduler};
use crate::scheduler_thread::SchedulerHandle;
use crate::store::{EntryReader, JobRecord, JobSettings};
use crate::threads::blocking;

/// Somebody is waiting for the editor's check, so it gets the largest share of the workers.
pub(super) const EDITORS_PRIORITY: u32 = 100;

#[derive(Serialize)]
pub(super) struct Started {
    pub(super) job: u64,
}

impl Site {
    /// Starts a job with the entries that `feed` adds. It blocks.
    pub(super) fn start_job(
        &self,
        settings: JobSettings,
        feed: impl FnOnce(&mut Intake) -> Result<(), Status>,
    ) -> Result<Started, Status> {
        let job =
            Intake::run((&self.scheduler, &self.settings), settings, feed, Scheduler::start_job)?;
        Ok(Started { job: job.id })
    }
}

pub(super) fn checked(settings: v1::JobSettings) -> Result<JobSettings, Status> {
    job_settings::checked(Some(Part::Settings(settings)), String::new())
}

#[derive(Deserialize)]
pub(super) struct Check {
    /// The page sends a check again if the answer is lost, and then gets the first job.
    request_id: String,
    form: Form,
}

/// The job has no time limit, since the page has a button to stop it.
pub(super) async fn check(
    State(site): State<Site>,
    Json(Check { request_id, form }): Json<Check>,
) -> Result<Response, Failure> {
    let entry = match editor::read(move || form.entry()).await? {
        Ok(entry) => entry,
        Err(mistakes) => {
            let mistakes = Json(json!({ "mistakes": mistakes }));
            return Ok((StatusCode::UNPROCESSABLE_ENTITY, mistakes).into_response());
        }
    };
    let name = format!("{} from the editor", entry.heading.stipulation);
    let settings = checked(v1::JobSettings {
        name,
        request_id,
        priority: EDITORS_PRIORITY,
        ..Default::default()
    })?;
    let started = blocking(move || site.start_job(settings, |intake| intake.add(&entry))).await?;
    Ok(Json(started).into_response())
}

/// Starts a job with the entries of one that has ended. Each unfinished search carries on, and gets
/// the time limit once more.
pub(super) async fn resume(State(site): State<Site>, Path(job): Path<u64>) -> Reply<Started> {
    let (old, store) =
        site.scheduler.ask(move |it, _| Ok((it.ended_job(job)?, it.store.reader()))).await?;
    let (request_id, traceparent) = Default::default();
    let settings =
        JobSettings { fresh: false, adds_time: true, request_id, traceparent, ..old.settings };
    let copy = move |intake: &mut Intake| {
        let (mut entries, gone) =
            (EntryReader::new(&store), || Status::not_found("the job was deleted"));
        (0..old.entries)
            .try_for_each(|number| intake.add(&entries.get(job, number).ok_or_else(gone)?))
    };
    Ok(Json(blocking(move || site.start_job(settings, copy)).await?))
}

pub(super) async fn cancel(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
) -> Reply<()> {
    Ok(Json(scheduler.ask(move |it, _| it.cancel_job(job).map(drop)).await?))
}

#[derive(Clone, Deserialize)]
pub(super) struct Asker {
    request_id: Option<String>,
}

impl Asker {
    /// The editor names its request too. It may remember a job's number from another store, where
    /// that meant another job.
    pub(super) fn job(&self, scheduler: &Scheduler, id: u64) -> Result<JobRecord, Denial> {
        let is_meant = |job: &JobRecord| {
            self.request_id.as_ref().is_none_or(|it| *it == job.settings.request_id)
        };
        Some(scheduler.job(id)?).filter(is_meant).ok_or(Denial::NoSuchJob(id))
    }
}

pub(super) async fn delete(
    State(scheduler): State<SchedulerHandle>,
    Path(job): Path<u64>,
    Query(asker): Query<Asker>,
) -> Reply<()> {
    let delete = move |it: &mut Scheduler, _| asker.job(it, job).and_then(|_| it.delete_job(job));
    Ok(Json(scheduler.ask(delete).await.map(drop)?))
}
