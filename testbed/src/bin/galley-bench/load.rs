//! How much one coordinator can take.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use galley_engine::Budget;
use galley_testbed::{Coordinator, MockWorker, Site};

/// Up to 2^21 distinct legal positions. In all of them 1.Rg8 is the only mate in one,
/// whatever stands on seven squares in the far corner.
fn archive(count: u64) -> String {
    let kinds = ["", "White P", "Black P", "White S", "Black S", "White B", "White Q", "White R"];
    let mut text = String::from("BeginProblem\n");
    for number in 0..count {
        text += "Pieces White Kh6 Rg1 Sf6 Pa5b5c5d4e3f2 Black Kh8";
        for (place, square) in ["a2", "b2", "c2", "a3", "b3", "a4", "b1"].into_iter().enumerate() {
            let kind = kinds[(number >> (3 * place) & 7) as usize];
            text.extend([" ", kind, if kind.is_empty() { "" } else { square }]);
        }
        text += " Stipulation #1 NextProblem\n";
    }
    text + "EndProblem\n"
}

/// Each simulated worker searches for the shortest possible time and reports a pause, so every
/// unit is one slice, and every result rewrites a search in the store.
pub(crate) fn throughput(workers: usize, duration: Duration) -> Result<()> {
    let site = Site::default();
    let endless = (0..=workers / 10).map(|extra| {
        format!(
            "BeginProblem InitialGameArray Stipulation exact-#{} EndProblem\n",
            20 + extra % 400
        )
    });
    site.write("deep.inp", endless.collect::<String>());
    let coordinator = site.coordinator("state", "--lease 60s");
    let url = coordinator.url();

    let acknowledged = Arc::new(AtomicU64::new(0));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    for number in 0..workers {
        let mut worker = runtime.block_on(MockWorker::join(&url, &format!("mock-{number}")))?;
        let acknowledged = acknowledged.clone();
        runtime.spawn(async move {
            let pause = AtomicBool::new(true);
            while let Ok(unit) = worker.lease().await {
                let answer = |item: &_| MockWorker::honest(item, Budget::default().until(&pause));
                if let Some(unit) = unit
                    && worker.finish(&unit, answer).await.is_ok()
                {
                    acknowledged.fetch_add(1, Relaxed);
                }
            }
        });
    }
    site.run(&format!("galley submit deep.inp --coordinator {url} --time-limit none")).expect(0);
    let before = acknowledged.load(Relaxed);
    std::thread::sleep(duration);
    let rate = (acknowledged.load(Relaxed) - before) as f64 / duration.as_secs_f64();
    ensure!(coordinator.metric("problems_pending") > 0, "the workers ran out of work");
    let (present, stale) =
        (coordinator.metric("workers"), coordinator.metric("results_stale_total"));
    let memory = peak_mebibytes(&coordinator)?;
    println!(
        "{present} workers, {rate:.0} results a second, {stale} stale, peak memory {memory} MiB"
    );
    Ok(())
}

pub(crate) fn volume(count: u64) -> Result<()> {
    let site = Site::default();
    site.write("many.inp", archive(count));
    let mut coordinator = site.coordinator("state", "");
    let (url, started) = (coordinator.url(), Instant::now());
    site.run(&format!("galley submit many.inp --coordinator {url}")).expect(0);
    let upload = started.elapsed().as_secs_f64();

    let _worker = site.worker(&url, "");
    while coordinator.metric("problems_pending") > count / 2 {
        std::thread::sleep(Duration::from_millis(100));
    }
    let (memory, killed) = (peak_mebibytes(&coordinator)?, Instant::now());
    coordinator.restart(&site);
    coordinator.await_metric("results_total", 1);
    let restart = killed.elapsed().as_secs_f64();

    let summary = site.run(&format!("galley watch 1 --coordinator {url}")).stdout;
    let total = started.elapsed().as_secs_f64();
    ensure!(summary.contains(&format!("\n{count} entries")), "the job did not end");
    let memory = memory.max(peak_mebibytes(&coordinator)?);
    let disk = std::fs::metadata(site.path("state/sled/db"))?.len() >> 20;
    println!(
        "{count} problems: upload {upload:.1} s, in all {total:.1} s, from kill -9 to the next result \
         {restart:.1} s, peak memory {memory} MiB, store {disk} MiB"
    );
    Ok(())
}

fn peak_mebibytes(coordinator: &Coordinator) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", coordinator.process.id()))?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(peak.context("Linux reports a process's peak memory")?.parse::<u64>()? >> 10)
}
