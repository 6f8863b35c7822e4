//! The page of one job: its progress, its downloads and its entries.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::response::Response;
use galley_engine::{CrossCheck, Verdict};
use galley_proto::v1;
use maud::{Markup, html};

use super::layout::{Page, table, tally, text};
use crate::http::{Failure, Site};
use crate::store::{JobRecord, Phase};

const REPORTS: [(&str, &str); 4] =
    [("html", "HTML"), ("csv", "CSV"), ("xml", "JUnit"), ("jsonl", "JSON lines")];

pub(super) fn progress(job: &JobRecord) -> Markup {
    html! {
        @match job.phase {
            Phase::Uploading => "being read",
            Phase::Ended if job.is_cancelled => "cancelled",
            Phase::Ended => "finished",
            _ => { progress value=(job.judged()) max=(job.entries) {} (job.judged()) " of " (job.entries) },
        }
    }
}

/// The buttons that `live.js` works.
pub(super) fn actions(job: &JobRecord) -> Markup {
    let button = |action: &str, label: &str| {
        html! { button data-action=(action) data-job=(job.id) data-name=(job.settings.name) { (label) } }
    };
    html! {
        span.actions {
            @if job.phase != Phase::Ended {
                @if !job.is_cancelled { (button("cancel", "Cancel")) }
            } @else if job.verdicts.contains_key(&Verdict::Incomplete) {
                (button("resume", "Carry on"))
            }
            (button("delete", "Delete"))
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
    State(site): State<Site>,
    Path(id): Path<u64>,
) -> Result<Response, Failure> {
    let (job, (update, _)) =
        site.scheduler.ask(move |it, now| Ok((it.job(id)?, it.watch(id, u64::MAX, now)?))).await?;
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
    let body = html! {
        div #live {
            p.status { span { (progress(&job)) } (tally(&job.verdicts)) (actions(&job)) }
            @if !job.cross_checks.is_empty() {
                p {
                    "Cross-check:"
                    @for (outcome, count) in &job.cross_checks {
                        " " span.bad[*outcome == CrossCheck::Differs] { (count) " " (outcome) }
                    }
                }
            }
            @if job.phase == Phase::Ended {
                p.downloads {
                    "Download the report:"
                    @for (ending, name) in REPORTS {
                        " " a href={ "/jobs/" (id) "/report." (ending) } download { (name) }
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
        }
        div #tools data-job=(id) {}
        div #viewer data-source={ "/jobs/" (id) "/findings" } data-entries={ "/api/jobs/" (id) "/entries" } {}
    };
    let title = format!("Job {id}: {}", job.settings.name);
    Ok(Page { title: &title, body, scripts: &["/viewer.js", "/live.js"] }.on(&site))
}
