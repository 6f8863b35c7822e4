//! A worker pulls units from a coordinator, runs the engine and returns the results. It keeps
//! nothing that matters, so it may join, leave or die at any time.

mod session;
mod unit;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use galley_engine::Memory;
use galley_plumbing::Connection;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use session::Session;

/// How long a worker that is told to stop tries to hand its work back.
const PARTING: Duration = Duration::from_secs(10);

/// How a worker uses its machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Shown by `galley workers`, and recorded with its results.
    pub name: String,
    /// Units run at once.
    pub threads: usize,
    /// Bytes for transposition tables, all threads together.
    pub memory: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        let name = format!("{}-{}", gethostname::gethostname().display(), std::process::id());
        Settings { name, threads: galley_plumbing::cores(), memory: 1 << 30 }
    }
}

/// Works until `stop` is cancelled, and then hands back what it has proved so far.
///
/// It waits for a coordinator that is away. It fails only if it is turned down for good: for
/// its token, its engine version, or wrong results.
pub async fn run(
    connection: Connection,
    settings: Settings,
    stop: CancellationToken,
) -> Result<()> {
    let (threads, memory) = (settings.threads, Arc::new(Memory::new(settings.memory)));
    let session = Arc::new(Session::new(&connection, settings));
    let Some(joined) = stop.run_until_cancelled(session.join()).await else { return Ok(()) };
    joined?;

    let mut slots = JoinSet::new();
    for _ in 0..threads {
        slots.spawn(work(session.clone(), memory.clone(), stop.clone()));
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
        session.pause_all();
        tokio::time::sleep(PARTING).await;
        tracing::warn!("leaving without handing work back; it will be done again");
    };
    let outcome = tokio::select! {
        outcome = all_stopped => outcome,
        outcome = session.keep_alive() => outcome,
        () = given_up => Ok(()),
    };
    session.pause_all();
    outcome
}

/// One thread's round. The next unit is fetched while a bundle's results are still being stored.
/// A single slice is delivered first, so that what is left of it can come back to this table.
async fn work(session: Arc<Session>, memory: Arc<Memory>, stop: CancellationToken) -> Result<()> {
    let mut delivery = JoinSet::new();
    while let Some(leased) = stop.run_until_cancelled(session.lease()).await {
        let Some(unit) = leased? else { continue };
        let (attempt, job) = (unit.attempt, unit.job);
        let results = unit::run(unit, memory.clone(), session.begin(attempt, &stop)).await;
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
