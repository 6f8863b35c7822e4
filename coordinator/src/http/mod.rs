//! The HTTP port: pages for people, and a health check and metrics for machines.

mod access;
mod data;
mod layout;
mod metrics;
mod pages;

use std::net::SocketAddr;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tonic::{Code, Status};

use crate::Settings;
use crate::scheduler_thread::SchedulerHandle;

const SCRIPT: &str = "text/javascript; charset=utf-8";

pub(crate) fn routes(
    scheduler: &SchedulerHandle,
    settings: &Settings,
    address: SocketAddr,
) -> Router {
    let asset =
        |kind: &'static str, text: &'static str| get(async move || ([(CONTENT_TYPE, kind)], text));
    Router::new()
        .route("/", get(pages::overview))
        .route("/jobs/{job}", get(pages::job))
        .route("/jobs/{job}/findings", get(data::findings))
        .route("/jobs/{job}/{report}", get(data::report))
        .route("/schedules/{name}", get(pages::schedule))
        .route("/style.css", asset("text/css; charset=utf-8", galley_archive::STYLE))
        .route("/viewer.js", asset(SCRIPT, galley_archive::VIEWER))
        .route("/live.js", asset(SCRIPT, include_str!("live.js")))
        .route_layer(from_fn_with_state(access::Gate::new(settings, address), access::check))
        .route("/healthz", get(metrics::health))
        .route("/metrics", get(metrics::metrics))
        .with_state(scheduler.clone())
}

/// Why there is no page, as plain text.
struct Failure(Status);

impl From<Status> for Failure {
    fn from(status: Status) -> Failure {
        Failure(status)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let code = match self.0.code() {
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::FailedPrecondition => StatusCode::CONFLICT,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        (code, self.0.message().to_owned()).into_response()
    }
}
