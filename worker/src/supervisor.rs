//! Finds a searcher for each work unit, watches the work unit, and says which item a crash or a
//! hang hit.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use anyhow::Result;
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{ItemResult, Unit};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::child::{Allowance, Child};
use crate::clock::sleep_while_awake;
use crate::searcher::{Halt, Searcher};
use crate::threads::Threads;
use crate::{Settings, unit};

/// The signals that end a work unit early, one for each kind of [`Halt`].
#[derive(Clone, Default)]
pub(crate) struct Recall {
    pub(crate) pause: CancellationToken,
    pub(crate) stop: CancellationToken,
}

impl Recall {
    /// One that follows this one, and may also be given alone.
    pub(crate) fn child(&self) -> Recall {
        Recall { pause: self.pause.child_token(), stop: self.stop.child_token() }
    }
}

pub(crate) struct Supervisor {
    searchers: Searchers,
    /// Every searcher that may be running a work unit. It is `None` once the supervisor is closed.
    in_use: Mutex<Option<Vec<Weak<dyn Searcher>>>>,
}

enum Searchers {
    Threads(Arc<Threads>),
    Children {
        /// The child that runs all work units but the suspects.
        shared: tokio::sync::Mutex<Option<Arc<Child>>>,
        allowance: Allowance,
    },
}

impl Supervisor {
    pub(crate) fn new(settings: &Settings) -> Supervisor {
        let searchers = if settings.in_child_process {
            Searchers::Children { shared: None.into(), allowance: Allowance::of(settings) }
        } else {
            Searchers::Threads(Threads::new(settings.memory).into())
        };
        Supervisor { searchers, in_use: Some(vec![]).into() }
    }

    /// Starts the child process, if there is to be one.
    pub(crate) async fn prepare(&self) -> Result<()> {
        self.searcher(false).await.map(drop)
    }

    /// The results of those items that were started. It fails only if no child can be started.
    pub(crate) async fn run(&self, unit: Unit, recall: &Recall) -> Result<Vec<ItemResult>> {
        Ok(match self.searcher(unit.is_suspect).await? {
            Some(searcher) => watch(&*searcher, unit, recall).await,
            None => vec![],
        })
    }

    /// Aborts all searchers, and blames no item for it. Later work units go back without results.
    pub(crate) fn close(&self) {
        let searchers = self.in_use().take().unwrap_or_default();
        searchers.iter().filter_map(Weak::upgrade).for_each(|searcher| searcher.abort());
    }

    /// For a future that may be dropped while its tasks still hold the supervisor.
    pub(crate) fn close_on_drop(&self) -> impl Drop {
        struct Closing<'a>(&'a Supervisor);
        impl Drop for Closing<'_> {
            fn drop(&mut self) {
                self.0.close();
            }
        }
        Closing(self)
    }

    fn in_use(&self) -> MutexGuard<'_, Option<Vec<Weak<dyn Searcher>>>> {
        self.in_use.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` once the supervisor is closed.
    async fn searcher(&self, is_for_suspect: bool) -> Result<Option<Arc<dyn Searcher>>> {
        let searcher = self.searchers.choose(is_for_suspect).await?;
        let mut in_use = self.in_use();
        let Some(in_use) = in_use.as_mut() else {
            searcher.abort();
            return Ok(None);
        };
        let this = Arc::downgrade(&searcher);
        in_use.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&this));
        in_use.push(this);
        Ok(Some(searcher))
    }
}

impl Searchers {
    async fn choose(&self, is_for_suspect: bool) -> Result<Arc<dyn Searcher>> {
        let (mut shared, allowance) = match self {
            Searchers::Threads(threads) => return Ok(threads.clone()),
            Searchers::Children { shared, allowance } => (shared.lock().await, *allowance),
        };
        if is_for_suspect {
            // A child that no work unit is using would only hold memory that the suspect may need.
            shared.take_if(|child| Arc::strong_count(child) == 1);
            drop(shared);
            return Ok(Arc::new(Child::launch(allowance.of_one_thread()).await?));
        }
        let child = match shared.take().filter(|child| child.is_alive()) {
            Some(child) => child,
            None => Arc::new(Child::launch(allowance).await?),
        };
        Ok(shared.insert(child).clone())
    }
}

/// Runs a work unit to its end, and returns the results of those items that were started.
pub(crate) async fn watch(searcher: &dyn Searcher, unit: Unit, recall: &Recall) -> Vec<ItemResult> {
    let (job, attempt, items) = (unit.job, unit.attempt, unit.items.len());
    let span = tracing::debug_span!("run", job, attempt, items);
    let span = galley_plumbing::continue_trace(span, &unit.traceparent);
    let (deadline, has_hung) =
        (Duration::from_micros(unit.deadline_micros), AtomicBool::new(false));
    let mut reports = searcher.start(unit.clone());

    let collect = async {
        let (mut results, mut is_running) = (vec![], false);
        while let Some(report) = reports.recv().await {
            if !is_running {
                tracing::debug!("work unit begun");
            }
            results.extend(report.result);
            is_running = !report.is_last;
        }
        let cause = match has_hung.load(Relaxed) {
            true => Some(hung_after(deadline)),
            false => searcher.crash(),
        };
        if is_running && let Some((item, cause)) = unit.items.get(results.len()).zip(cause) {
            results.push(ItemResult { crashed: true, ..unit::failure(item, cause) });
        }
        log_failures(&unit, &results);
        results
    };
    let pass_on = async |signal: &CancellationToken, halt| {
        signal.cancelled().await;
        searcher.halt(attempt, halt);
    };
    let keep_deadline = async {
        // On a busy machine a sound search can take this long, so it is first asked to pause.
        sleep_while_awake(deadline / 2).await;
        searcher.halt(attempt, Halt::Pause);
        sleep_while_awake(deadline / 2).await;
        has_hung.store(true, Relaxed);
        searcher.give_up(attempt);
    };
    let steer = async {
        let (pause, stop) =
            (pass_on(&recall.pause, Halt::Pause), pass_on(&recall.stop, Halt::Stop));
        tokio::join!(pause, stop, keep_deadline);
        std::future::pending().await
    };
    tokio::select! {
        biased;
        results = collect.instrument(span) => results,
        never = steer => never,
    }
}

fn hung_after(deadline: Duration) -> String {
    let deadline = Duration::from_secs(deadline.as_secs().max(1));
    format!("the search hung, and was killed after {}", humantime::format_duration(deadline))
}

fn log_failures(unit: &Unit, results: &[ItemResult]) {
    for (item, result) in unit.items.iter().zip(results) {
        if let Some(Outcome::Failure(failure)) = &result.outcome {
            tracing::error!(task = item.task, failure, "an item failed");
        }
    }
}
