//! The editor's questions about a problem. None of them changes anything.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use galley_archive::editor::{self, Form, Pasted, Play, PlayRequest, Preview, Texts};
use galley_engine::Choices;
use serde::Deserialize;
use tonic::Status;

use super::Reply;
use crate::http::Site;
use crate::scheduler::confined;
use crate::threads::blocking;

/// Reading one problem takes a millisecond, unless its rules are very costly.
const READING_LIMIT: Duration = Duration::from_secs(5);

/// Reads what the user has entered, on a thread of its own and within limits.
pub(super) async fn read<T: Send + 'static>(
    read: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    let refuse = |cause| Status::invalid_argument(format!("reading the problem {cause}"));
    blocking(move || confined(READING_LIMIT, read).map_err(refuse)).await
}

pub(super) async fn choices() -> Reply<Choices> {
    Ok(Json(read(galley_engine::choices).await?))
}

pub(super) async fn preview(Json(form): Json<Form>) -> Reply<Preview> {
    Ok(Json(read(move || form.preview()).await?))
}

pub(super) async fn texts(Json(form): Json<Form>) -> Reply<Texts> {
    Ok(Json(read(move || form.texts()).await?))
}

#[derive(Deserialize)]
pub(super) struct Paste {
    text: String,
    /// For a text that states none.
    stipulation: String,
}

pub(super) async fn paste(Json(Paste { text, stipulation }): Json<Paste>) -> Reply<Pasted> {
    Ok(Json(read(move || editor::paste(&text, &stipulation)).await?))
}

/// Stops a search when its handler is dropped, which happens when the browser hangs up.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The variations explain a verdict and never decide one, so they are searched here and not stored.
pub(super) async fn play(
    State(site): State<Site>,
    Json(request): Json<PlayRequest>,
) -> Reply<Play> {
    let turn = site.searches.acquire_owned().await;
    let guard = StopOnDrop(Arc::default());
    let stop = guard.0.clone();
    let search = move || {
        let _until_the_search_ends = turn;
        request.search(&stop).map_err(|refusal| Status::invalid_argument(refusal.cause))
    };
    Ok(Json(blocking(search).await?))
}
