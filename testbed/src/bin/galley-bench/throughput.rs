//! How many results a second one coordinator can store.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use galley_engine::Budget;
use galley_proto::v1::Item;
use galley_testbed::{Coordinator, MockWorker, Site};
use tokio::task::JoinSet;

use crate::usage::peak_mebibytes;

/// Before the count begins the workers really search, so that the slices have their usual sizes.
const WARM_UP: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 500)]
    workers: usize,
    /// Have all work on one search, divided into so many slices [default: one search for every ten workers]
    #[arg(long)]
    slices: Option<u32>,
    /// Have the workers run the engine for each result, although that takes processor time from the coordinator
    #[arg(long)]
    search: bool,
    #[arg(long, default_value_t = 20)]
    seconds: u64,
}

/// Runs the engine for the shortest possible time.
fn search_briefly(item: &Item) -> Vec<u8> {
    MockWorker::honest(item, Budget::default().until(&AtomicBool::new(true)))
}

/// Every work unit is one slice, and every result is a pause that the coordinator enters and
/// stores.
pub(crate) fn run(options: &Options) -> Result<()> {
    let site = Site::default();
    let endless =
        (0..=if options.slices.is_some() { 0 } else { options.workers / 10 }).map(|extra| {
            format!(
                "BeginProblem InitialGameArray Stipulation exact-#{} EndProblem\n",
                20 + extra % 400
            )
        });
    site.write("deep.inp", endless.collect::<String>());
    let coordinator = site.coordinator("state", "--lease 1h");
    let url = coordinator.url();
    site.run(&format!("galley submit deep.inp --coordinator {url} --time-limit none")).expect(0);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    if let Some(slices) = options.slices {
        runtime.block_on(divide(&coordinator, slices))?;
    }

    let (acknowledged, is_searching) =
        (Arc::new(AtomicU64::new(0)), Arc::new(AtomicBool::new(true)));
    let join = |number| runtime.block_on(MockWorker::join(&url, &format!("mock-{number}")));
    for mut worker in (0..options.workers).map(join).collect::<Result<Vec<_>, _>>()? {
        let (acknowledged, is_searching) = (acknowledged.clone(), is_searching.clone());
        runtime.spawn(async move {
            while let Ok(unit) = worker.lease().await {
                let answer =
                    if is_searching.load(Relaxed) { search_briefly } else { MockWorker::paused };
                if let Some(unit) = unit
                    && worker.finish(&unit, answer).await.is_ok()
                {
                    acknowledged.fetch_add(1, Relaxed);
                }
            }
        });
    }
    std::thread::sleep(WARM_UP);
    is_searching.store(options.search, Relaxed);

    let slices_before = coordinator.metric("slices_open");
    let (before, started) = (acknowledged.load(Relaxed), Instant::now());
    std::thread::sleep(Duration::from_secs(options.seconds));
    let rate = (acknowledged.load(Relaxed) - before) as f64 / started.elapsed().as_secs_f64();
    ensure!(coordinator.metric("problems_pending") > 0, "the workers ran out of work");
    ensure!(coordinator.metric("unit_failures_total") == 0, "the coordinator refused results");
    let [present, stale, slices_after] =
        ["workers", "results_stale_total", "slices_open"].map(|name| coordinator.metric(name));
    let memory = peak_mebibytes(&coordinator)?;
    println!(
        "{present} workers, {slices_before} to {slices_after} open slices: {rate:.0} results a second, \
         {stale} stale, peak memory {memory} MiB"
    );
    Ok(())
}

/// Plays a worker with many threads until the search has been divided for them. It goes a little
/// further than asked, since the warm-up finishes some slices.
async fn divide(coordinator: &Coordinator, slices: u32) -> Result<()> {
    let (enough, threads) = (slices + slices / 8, slices + slices / 5);
    let mut worker = MockWorker::join_with_threads(&coordinator.url(), "large", threads).await?;
    loop {
        let mut units = vec![];
        while let Ok(unit) = tokio::time::timeout(Duration::from_millis(300), worker.lease()).await
        {
            units.extend(unit?);
        }
        if coordinator.metric("slices_open") >= enough.into() {
            return Ok(worker.leave().await?);
        }
        for some in units.chunks(100) {
            let mut results = JoinSet::new();
            for unit in some {
                let (mut worker, unit) = (worker.clone(), unit.clone());
                results.spawn(async move { worker.finish(&unit, search_briefly).await });
            }
            results.join_all().await.into_iter().collect::<Result<(), _>>()?;
        }
    }
}
