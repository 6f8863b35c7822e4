//! The HTTP port: pages for people, what their scripts ask for, and a health check and metrics for
//! machines.

mod access;
mod api;
mod download;
mod failure;
mod metrics;
mod pages;

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::extract::FromRef;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use axum::serve::ListenerExt;
use failure::Failure;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::Settings;
use crate::scheduler_thread::SchedulerHandle;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// What the handlers share.
#[derive(Clone)]
struct Site {
    scheduler: SchedulerHandle,
    settings: Arc<Settings>,
    /// The app has this, and its pages then offer to quit it.
    quit: Option<CancellationToken>,
    /// Bounds the searches for variations, each of which takes a core and a table of its own.
    searches: Arc<Semaphore>,
}

impl FromRef<Site> for SchedulerHandle {
    fn from_ref(site: &Site) -> SchedulerHandle {
        site.scheduler.clone()
    }
}

/// Serves the pages until the future is dropped. Their Quit button cancels `quit`.
pub(crate) async fn serve(
    listener: TcpListener,
    (scheduler, settings): (&SchedulerHandle, &Settings),
    quit: Option<CancellationToken>,
) -> io::Result<()> {
    let gate = access::Gate::new(settings, listener.local_addr()?);
    let searches = Semaphore::new(2 * galley_plumbing::cores() + 2).into();
    let site =
        Site { scheduler: scheduler.clone(), settings: settings.clone().into(), quit, searches };
    let asset =
        |kind: &'static str, text: &'static str| get(async move || ([(CONTENT_TYPE, kind)], text));
    // Every route above the gate passes through it.
    let routes = Router::new()
        .merge(pages::routes())
        .merge(api::routes())
        .route("/jobs/{job}/{report}", get(download::report))
        .route("/style.css", asset("text/css; charset=utf-8", galley_web::STYLE))
        .route("/icon.svg", asset("image/svg+xml", galley_web::ICON))
        .route("/viewer.js", asset(SCRIPT, galley_web::VIEWER))
        .route("/live.js", asset(SCRIPT, galley_web::LIVE))
        .route("/editor.js", asset(SCRIPT, galley_web::EDITOR))
        .route_layer(from_fn_with_state(gate, access::check))
        .route("/healthz", get(metrics::health))
        .route("/metrics", get(metrics::metrics))
        .with_state(site);
    axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await
}
