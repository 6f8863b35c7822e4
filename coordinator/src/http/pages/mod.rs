//! The pages. The coordinator writes their tables, and scripts draw their diagrams.

mod job;
mod layout;
mod overview;
mod schedule;

use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use layout::Page;
use maud::html;

use super::Site;

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/", get(overview::overview))
        .route("/problem", get(editor))
        .route("/jobs/{job}", get(job::job))
        .route("/schedules/{name}", get(schedule::schedule))
}

async fn editor(State(site): State<Site>) -> Response {
    let body = html! { div #editor {} };
    Page { title: "Check a problem", body, scripts: &["/editor.js"] }.on(&site)
}
