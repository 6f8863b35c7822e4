//! The page of one schedule: what has changed from run to run.

use axum::extract::{Path, State};
use axum::response::Response;
use galley_archive::{Change, ChangeKind, Heading};
use galley_proto::v1;
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::layout::{Page, moment, table, tally, text};
use crate::http::{Failure, Site};
use crate::scheduler::Scheduler;
use crate::store::RunRecord;

/// The page lists the changes of this many runs.
const RUNS_IN_FULL: usize = 7;

pub(super) fn times(schedule: &v1::Schedule) -> Markup {
    html! { code { (schedule.cron) } " " (schedule.time_zone) }
}

/// A change links to its diagram in the run's job or, if the problem is gone, in the earlier one's.
fn change_row(change: &Change, job: Option<u64>, earlier_job: Option<u64>) -> [Markup; 3] {
    let Heading { file, record, line, stipulation, .. } = &change.heading;
    let job = if change.kind == ChangeKind::Removed { earlier_job } else { job };
    let encoded = utf8_percent_encode(file, NON_ALPHANUMERIC);
    let problem = html! {
        (change.credits.authors.join("; ")) " " (stipulation)
        p.quiet {
            @match job {
                Some(job) => a href={ "/jobs/" (job) "?file=" (encoded) "&record=" (record) } { (file) ":" (line) },
                None => { (file) ":" (line) }
            }
        }
    };
    let kind =
        html! { span.bad[change.is_worse] { (change.kind) @if change.is_worse { ", worse" } } };
    [kind, problem, text(&change.message)]
}

pub(super) async fn schedule(
    State(site): State<Site>,
    Path(name): Path<String>,
) -> Result<Response, Failure> {
    let find = move |it: &mut Scheduler, _| {
        it.schedule(&name).map(|record| (it.show_schedule(&record), record, it.all_jobs()))
    };
    let (schedule, record, jobs) = site.scheduler.ask(find).await?;
    let runs = site.scheduler.read(move |store| store.history(&record)).await?;
    // Old runs keep their changes, but not their jobs.
    let job_of = |run: &RunRecord| run.job.filter(|id| jobs.iter().any(|job| job.id == *id));
    let run_row = |run: &RunRecord| {
        [
            job_of(run).map_or(
                text(run.number),
                |job| html! { a href={ "/jobs/" (job) } { (run.number) } },
            ),
            moment(run.started.as_secs()),
            html! {
                span.bad[run.worse > 0 || run.failure.is_some()] { (run.summary()) }
                @if let Some(outcome) = &run.webhook { span.quiet { "; webhook " (outcome) } }
            },
            tally(&run.verdicts),
        ]
    };
    let changes_of = |run: &RunRecord| {
        let earlier = runs.iter().find(|it| Some(it.number) == run.compared_with);
        let rows =
            run.changes.iter().map(|it| change_row(it, job_of(run), earlier.and_then(job_of)));
        table(["Change", "Problem", "Details"], rows)
    };
    let live = html! {
        p {
            (times(&schedule)) " · "
            @if schedule.folder.is_empty() { "uploaded files" } @else { (schedule.folder) }
            @if let Some(next) = schedule.next_unix_seconds { " · next run " (moment(next)) }
        }
        @for run in runs.iter().filter(|run| run.changed > 0).take(RUNS_IN_FULL) {
            h2 { "Changes in run " (run.number) }
            (changes_of(run))
        }
        h2 { "History" }
        (table(["Run", "Started", "Result", "Verdicts"], runs.iter().map(run_row)))
    };
    let (title, body) = (format!("Schedule {}", schedule.name), html! { div #live { (live) } });
    Ok(Page { title: &title, body, scripts: &["/live.js"] }.on(&site))
}
