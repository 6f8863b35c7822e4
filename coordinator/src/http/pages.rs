//! The three pages: the overview, one job, and one schedule.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::response::Response;
use galley_archive::Change;
use galley_engine::CrossCheck;
use galley_proto::v1;
use maud::{Markup, html};

use super::Failure;
use super::layout::{moment, page, table, tally, text};
use crate::scheduler::Scheduler;
use crate::scheduler_thread::SchedulerHandle;
use crate::store::{JobRecord, Phase, RunRecord};

const MOST_JOBS: usize = 100;
/// A schedule's page lists the changes of this many runs.
const RUNS_IN_FULL: usize = 7;

pub(super) async fn overview(
    State(scheduler): State<SchedulerHandle>,
) -> Result<Response, Failure> {
    let (mut jobs, workers, schedules) = scheduler
        .call(|it, now| (it.all_jobs(), it.list_workers(now), it.list_schedules()))
        .await?;
    jobs.sort_by_key(|job| (job.phase == Phase::Ended, std::cmp::Reverse(job.id)));
    let job_row = |job: &JobRecord| {
        let link = html! { a href={ "/jobs/" (job.id) } { (job.id) ". " (job.settings.name) } };
        [link, progress(job), tally(&job.verdicts), moment(job.submitted.as_secs())]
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
    let live = html! {
        h2 { "Jobs" }
        (table(["Job", "Progress", "Verdicts", "Submitted"], jobs.iter().take(MOST_JOBS).map(job_row)))
        h2 { "Schedules" }
        (table(["Schedule", "When", "Next run", "Last run"], schedules.iter().map(schedule_row)))
        h2 { "Workers" }
        (table(["Worker", "Threads", "Work units running", "Work units finished"], workers.iter().map(worker_row)))
    };
    Ok(page("Overview", live, html! {}))
}

fn times(schedule: &v1::Schedule) -> Markup {
    html! { code { (schedule.cron) } " " (schedule.time_zone) }
}

fn progress(job: &JobRecord) -> Markup {
    html! {
        @match job.phase {
            Phase::Uploading => "being read",
            Phase::Ended if job.is_cancelled => "cancelled",
            Phase::Ended => "finished",
            _ => { progress value=(job.judged()) max=(job.entries) {} (job.judged()) " of " (job.entries) },
        }
    }
}

fn first_moves(coverage: &v1::Coverage) -> Markup {
    html! {
        "Length " (coverage.open_length)
        @if coverage.open_count > 0 { ": " (coverage.open_count) " of " (coverage.first_moves) " first moves" }
        @if !coverage.complete_up_to.is_empty() { p.quiet { "Complete up to length " (coverage.complete_up_to) } }
        @let (begun, untouched): (Vec<_>, Vec<_>) = coverage.open_first_moves.iter().partition(|it| it.share_proved > 0.0);
        @for first_move in begun { div { progress value=(first_move.share_proved) {} " " (first_move.text) } }
        @if !untouched.is_empty() {
            p.quiet { (untouched.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", ")) }
        }
    }
}

pub(super) async fn job(
    State(scheduler): State<SchedulerHandle>,
    Path(id): Path<u64>,
) -> Result<Response, Failure> {
    let (job, (update, _)) =
        scheduler.ask(move |it, now| Ok((it.job(id)?, it.watch(id, u64::MAX, now)?))).await?;
    let left = update.micros_left.map(|left| Duration::from_secs(left / 1_000_000 + 1));
    let search_row = |search: &v1::Search| {
        let v1::Search { file, record, stipulation, .. } = search;
        [
            html! { (file) " record " (record) ", " (stipulation) @if search.is_cross_check { ", cross-check" } },
            html! { progress value=(search.share_proved) {} (format!("{:.1}%", search.share_proved * 100.0)) },
            text(search.solution_count),
            html! { @if let Some(coverage) = &search.coverage { (first_moves(coverage)) } },
        ]
    };
    let live = html! {
        p { (progress(&job)) " " (tally(&job.verdicts)) }
        @if !job.cross_checks.is_empty() {
            p {
                "Cross-check:"
                @for (outcome, count) in &job.cross_checks {
                    " " span.bad[*outcome == CrossCheck::Differs] { (count) " " (outcome) }
                }
            }
        }
        @if job.phase == Phase::Ended {
            p {
                "The whole report:"
                @for (ending, name) in [("html", "HTML"), ("csv", "CSV"), ("xml", "JUnit"), ("jsonl", "JSON lines")] {
                    " " a href={ "/jobs/" (id) "/report." (ending) } { (name) }
                }
            }
        } @else if update.worker_threads == 0 {
            p.open { "Waiting for a worker." }
        } @else if let Some(left) = left {
            p.quiet { "About " (humantime::format_duration(left)) " left." }
        }
        @if !update.searches.is_empty() {
            (table(["Longest searches", "Proved", "Solutions so far", "Still open"], update.searches.iter().map(search_row)))
        }
    };
    let findings =
        html! { h2 { "Findings" } div #viewer data-source={ "/jobs/" (id) "/findings" } {} };
    Ok(page(&format!("Job {id}: {}", job.settings.name), live, findings))
}

pub(super) async fn schedule(
    State(scheduler): State<SchedulerHandle>,
    Path(name): Path<String>,
) -> Result<Response, Failure> {
    let find = move |it: &mut Scheduler, _| {
        it.schedule(&name).map(|record| (it.show_schedule(&record), record, it.all_jobs()))
    };
    let (schedule, record, jobs) = scheduler.ask(find).await?;
    let runs = scheduler.read(move |store| store.history(&record)).await?;
    let run_row = |run: &RunRecord| {
        let job = run.job.filter(|id| jobs.iter().any(|job| job.id == *id));
        [
            job.map_or(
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
    let change_row = |change: &Change| {
        [
            html! { span.bad[change.is_worse] { (change.kind) @if change.is_worse { ", worse" } } },
            html! { (change.credits.authors.join("; ")) " " (change.heading.stipulation) p.quiet { (change.heading.file) ":" (change.heading.line) } },
            text(&change.message),
        ]
    };
    let live = html! {
        p {
            (times(&schedule)) " · "
            @if schedule.folder.is_empty() { "uploaded files" } @else { (schedule.folder) }
            @if let Some(next) = schedule.next_unix_seconds { " · next run " (moment(next)) }
        }
        @for run in runs.iter().filter(|run| run.changed > 0).take(RUNS_IN_FULL) {
            h2 { "Changes in run " (run.number) }
            (table(["Change", "Problem", "Details"], run.changes.iter().map(change_row)))
        }
        h2 { "History" }
        (table(["Run", "Started", "Result", "Verdicts"], runs.iter().map(run_row)))
    };
    Ok(page(&format!("Schedule {}", schedule.name), live, html! {}))
}
