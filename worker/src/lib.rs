//! A worker pulls work units from a coordinator, runs the engine and returns the results. It keeps
//! nothing that matters, so it may join, leave or die at any time.
//!
//! The `session` talks to the coordinator. The `supervisor` gives each work unit to a `Searcher`
//! and watches it. That is either `threads` of this process, or a `child` process with such
//! threads, which a problem can exhaust or hang without harm to the worker.

mod activity;
mod child;
mod clock;
mod searcher;
mod session;
mod supervisor;
mod threads;
mod unit;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use galley_plumbing::Connection;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use activity::Activity;
pub use child::search_if_child;
use session::Session;
use supervisor::{Recall, Supervisor};

/// How long a worker that is told to stop lets its searches look for a place to pause.
const PAUSING: Duration = Duration::from_secs(1);

/// How much longer it waits for searches that it has stopped, before it takes them to have hung.
const STOPPING: Duration = Duration::from_secs(3);

/// How long a worker that is told to stop tries to hand its work back.
const PARTING: Duration = Duration::from_secs(10);

/// How a worker uses its machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Shown by `galley workers`, and recorded with its results.
    pub name: String,
    /// Work units run at once.
    pub threads: usize,
    /// Bytes for transposition tables, all threads together.
    pub memory: u64,
    /// It leaves after this long with nothing to search.
    pub idle_exit: Option<Duration>,
    /// Search in a child process of this program, so that no problem can kill or hang the worker.
    /// The program's `main` must then begin with [`search_if_child`].
    pub in_child_process: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        let name = format!("{}-{}", gethostname::gethostname().display(), std::process::id());
        // The rest is for stacks and solutions, and for the coordinator of a local run.
        let tables = |limit: u64| limit.saturating_sub(128 << 20) / 4 * 3;
        let memory = galley_plumbing::memory_limit().map_or(1 << 30, tables);
        let threads = galley_plumbing::cores();
        Settings { name, threads, memory, idle_exit: None, in_child_process: false }
    }
}

/// Works until `stop` is cancelled or it has been idle too long, and then hands back what it has
/// proved so far.
///
/// It waits for a coordinator that is away. It fails if it is turned down for good, as for its
/// token, its engine version or wrong results; if the coordinator's certificate is bad; or if it
/// cannot start its child process.
pub async fn run(
    connection: Connection,
    settings: Settings,
    stop: CancellationToken,
) -> Result<()> {
    let (activity, stop, idle_exit) = (Activity::default(), stop.child_token(), settings.idle_exit);
    let stop_when_idle = async {
        if let Some(length) = idle_exit {
            activity.pause_of(length).await;
            tracing::info!("there is nothing to do");
            stop.cancel();
        }
        std::future::pending().await
    };
    tokio::select! {
        outcome = serve(connection, settings, &activity, &stop) => outcome,
        never = stop_when_idle => never,
    }
}

async fn serve(
    connection: Connection,
    settings: Settings,
    activity: &Activity,
    stop: &CancellationToken,
) -> Result<()> {
    let (threads, supervisor) = (settings.threads, Arc::new(Supervisor::new(&settings)));
    let _closing = supervisor.close_on_drop();
    let recall = Recall { pause: stop.clone(), stop: CancellationToken::new() };
    let session = Arc::new(Session::new(connection, settings, recall.clone()));
    // A worker that cannot search should fail before it is given any work.
    let ready = async { tokio::try_join!(supervisor.prepare(), session.join()) };
    let Some(ready) = stop.run_until_cancelled(ready).await else { return Ok(()) };
    ready?;

    let mut slots = JoinSet::new();
    for _ in 0..threads {
        slots.spawn(work(session.clone(), supervisor.clone(), activity.clone(), stop.clone()));
    }
    let all_stopped = async {
        while let Some(slot) = slots.join_next().await {
            slot??;
        }
        session.leave().await;
        Ok(())
    };
    let given_up = async {
        stop.cancelled().await;
        tracing::info!("leaving");
        clock::sleep_while_awake(PAUSING).await;
        recall.stop.cancel();
        clock::sleep_while_awake(STOPPING).await;
        supervisor.close();
        clock::sleep_while_awake(PARTING - PAUSING - STOPPING).await;
        tracing::warn!("leaving without handing work back; it will be done again");
    };
    let outcome = tokio::select! {
        biased;
        () = given_up => Ok(()),
        outcome = all_stopped => outcome,
        outcome = session.keep_alive() => outcome,
    };
    stop.cancel();
    supervisor.close();
    activity.pause().await;
    outcome
}

/// One thread's round. The next work unit is fetched while a bundle's results are still being
/// stored. A single slice is delivered first, so that what is left of it can come back to this
/// table.
async fn work(
    session: Arc<Session>,
    supervisor: Arc<Supervisor>,
    activity: Activity,
    stop: CancellationToken,
) -> Result<()> {
    let mut delivery = JoinSet::new();
    while let Some(leased) = stop.run_until_cancelled(session.lease()).await {
        let Some(unit) = leased? else { continue };
        let (attempt, job) = (unit.attempt, unit.job);
        let recall = session.begin(attempt);
        let results = activity.during(supervisor.run(unit, &recall)).await?;
        delivery.join_next().await.transpose()?.transpose()?;
        let session = session.clone();
        let is_bundle = results.len() > 1;
        delivery.spawn(async move { session.finish(attempt, job, results).await });
        if !is_bundle {
            delivery.join_next().await.transpose()?.transpose()?;
        }
    }
    delivery.join_next().await.transpose()?.transpose().map(drop)
}
