//! What the pages' scripts ask for. The answers are JSON, as `web/src/common/types.js` describes it.

mod editor;
mod entries;
mod jobs;
mod progress;
mod upload;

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
        .route("/api/quit", post(quit))
        .route("/jobs/{job}/findings", get(entries::findings))
}

async fn quit(State(site): State<Site>) -> Reply<()> {
    site.quit
        .ok_or(Status::not_found("a shared coordinator cannot be ended from its pages"))?
        .cancel();
    Ok(Json(()))
}
