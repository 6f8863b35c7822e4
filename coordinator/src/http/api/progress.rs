//! How far the editor's check has come.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use galley_proto::v1;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::Reply;
use super::jobs::Asker;
use crate::scheduler::Scheduler;
use crate::scheduler_thread::SchedulerHandle;
use crate::store::Phase;

/// The answer waits this long for the job to end, so that the page hears of the end at once.
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) async fn progress(
    State(mut scheduler): State<SchedulerHandle>,
    Path(id): Path<u64>,
    Query(asker): Query<Asker>,
) -> Reply<Value> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        scheduler.endings.mark_unchanged();
        let asker = asker.clone();
        let look =
            move |it: &mut Scheduler, now| Ok((asker.job(it, id)?, it.watch(id, u64::MAX, now)?.0));
        let (job, update) = scheduler.ask(look).await?;
        let has_ended = job.phase == Phase::Ended;
        if has_ended || timeout_at(deadline, scheduler.endings.changed()).await.is_err() {
            return Ok(Json(json!({
                "ended": has_ended,
                "judged": job.judged(),
                "entries": job.entries,
                "findings": job.findings,
                "threads": update.worker_threads,
                "seconds_left": update.micros_left.map(|left| left / 1_000_000 + 1),
                "search": update.searches.first().map(search),
            })));
        }
    }
}

fn search(search: &v1::Search) -> Value {
    let coverage = search.coverage.as_ref().map(|it| {
        json!({
            "complete_up_to": it.complete_up_to,
            "open_length": it.open_length,
            "first_moves": it.first_moves,
            "open_count": it.open_count,
        })
    });
    json!({
        "share": search.share_proved,
        "count": search.solution_count,
        "solutions": search.solutions,
        "coverage": coverage,
    })
}
