//! The page on which archives are dropped, with the jobs, the schedules and the workers.

use axum::extract::{Query, State};
use axum::response::Response;
use galley_proto::v1;
use maud::{Markup, html};
use serde::Deserialize;

use super::job::{actions, progress};
use super::layout::{Page, moment, table, tally, text};
use super::schedule::times;
use crate::http::{Failure, Site};
use crate::store::{JobRecord, Phase};

const JOBS_ON_A_PAGE: usize = 100;

#[derive(Deserialize)]
pub(super) struct Paging {
    /// How many of the newest jobs are left out.
    #[serde(default)]
    skip: usize,
}

pub(super) async fn overview(
    State(site): State<Site>,
    Query(Paging { skip }): Query<Paging>,
) -> Result<Response, Failure> {
    let (mut jobs, workers, schedules) = (site.scheduler)
        .call(|it, now| (it.all_jobs(), it.list_workers(now), it.list_schedules()))
        .await?;
    jobs.sort_by_key(|job| (job.phase == Phase::Ended, std::cmp::Reverse(job.id)));
    let job_row = |job: &JobRecord| {
        let link = html! { a href={ "/jobs/" (job.id) } { (job.id) ". " (job.settings.name) } };
        [link, progress(job), tally(&job.verdicts), moment(job.submitted.as_secs()), actions(job)]
    };
    let worker_row = |worker: &v1::Worker| {
        let name = html! { (worker.name) @if !worker.shut_out.is_empty() { span.bad { " shut out: " (worker.shut_out) } } };
        [name, text(worker.threads), text(worker.units_running), text(worker.units_finished)]
    };
    let schedule_row = |schedule: &v1::Schedule| {
        let last = schedule.last_run.iter();
        [
            html! { a href={ "/schedules/" (schedule.name) } { (schedule.name) } },
            times(schedule),
            schedule.next_unix_seconds.map_or(text("never"), moment),
            html! { @for run in last { span.bad[run.worse > 0 || !run.failure.is_empty()] { (run.summary) } } },
        ]
    };
    let skip = skip.min(jobs.len());
    let shown = jobs.iter().skip(skip).take(JOBS_ON_A_PAGE);
    // The app has one worker, and no way to add a schedule.
    let is_cluster = site.quit.is_none();
    let body = html! {
        div #upload data-limit=(site.settings.largest_upload) {}
        div #live {
            h2 { "Jobs" }
            (table(["Job", "Progress", "Verdicts", "Submitted", ""], shown.map(job_row)))
            (pager(skip, jobs.len()))
            @if is_cluster {
                h2 { "Schedules" }
                (table(["Schedule", "When", "Next run", "Last run"], schedules.iter().map(schedule_row)))
            }
            @if is_cluster || workers.iter().any(|it| !it.shut_out.is_empty()) {
                h2 { "Workers" }
                (table(["Worker", "Threads", "Work units running", "Work units finished"], workers.iter().map(worker_row)))
            }
        }
    };
    Ok(Page { title: "Archives and jobs", body, scripts: &["/live.js"] }.on(&site))
}

fn pager(skip: usize, jobs: usize) -> Markup {
    let end = jobs.min(skip + JOBS_ON_A_PAGE);
    html! {
        nav.pager hidden[skip == 0 && end == jobs] {
            @if skip > 0 { a href={ "/?skip=" (skip.saturating_sub(JOBS_ON_A_PAGE)) } { "Newer" } }
            span.quiet { "Jobs " (end.min(skip + 1)) " to " (end) " of " (jobs) }
            @if end < jobs { a href={ "/?skip=" (end) } { "Older" } }
        }
    }
}
