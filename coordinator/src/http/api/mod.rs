//! What the pages' scripts ask for. The answers are JSON, as `web/src/common/types.js` describes it.

mod editor;
mod entries;
mod jobs;
mod marking;
mod progress;
mod upload;
mod vary;

use std::time::Duration;

use axum::Json;
use axum::Router;
use axum::extract::State;
use axum::routing::{delete, get, post};
use tonic::Status;

use super::{Failure, Site};

type Reply<T> = Result<Json<T>, Failure>;

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/api/choices", get(editor::choices))
        .route("/api/preview", post(editor::preview))
        .route("/api/paste", post(editor::paste))
        .route("/api/texts", post(editor::texts))
        .route("/api/play", post(editor::play))
        .route("/api/checks", post(jobs::check))
        .route("/api/jobs", post(upload::submit))
        .route("/api/jobs/{job}", delete(jobs::delete))
        .route("/api/jobs/{job}/cancel", post(jobs::cancel))
        .route("/api/jobs/{job}/resume", post(jobs::resume))
        .route("/api/jobs/{job}/progress", get(progress::progress))
        .route("/api/jobs/{job}/entries", get(entries::page))
        .route("/api/jobs/{job}/entries/{number}", get(entries::one))
        .route("/api/jobs/{job}/entries/{number}/solution", get(entries::solution))
        .route("/api/jobs/{job}/duplicates", get(entries::duplicates))
        .route("/api/jobs/{job}/marked", post(marking::marked))
        .route("/api/neighbours", post(vary::start))
        .route("/api/jobs/{job}/suggestions", post(vary::suggestions))
        .route("/api/quit", post(quit))
        .route("/jobs/{job}/findings", get(entries::findings))
}

/// The app ends a moment later, so that the page is sure to get the answer.
async fn quit(State(site): State<Site>) -> Reply<()> {
    let quit = site
        .quit
        .ok_or(Status::not_found("a shared coordinator cannot be ended from its pages"))?;
    tokio::spawn(async move {
        tokio::time::sleep(Duration::from_millis(200)).await;
        quit.cancel();
    });
    Ok(Json(()))
}
