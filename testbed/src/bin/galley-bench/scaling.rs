use std::time::Instant;

use anyhow::{Result, ensure};
use galley_testbed::{Site, essence};

use crate::stipulation;

pub(crate) fn run(problem: &str) -> Result<()> {
    let [(alone, expected), (together, found)] = [1, 2].map(|count| {
        let site = Site::default();
        site.write("deep.inp", problem);
        let coordinator = site.coordinator("state", "");
        let url = coordinator.url();
        let _workers: Vec<_> = (0..count).map(|_| site.worker(&url, "")).collect();
        coordinator.await_metric("workers", count);
        let started = Instant::now();
        site.run(&format!(
            "galley verify deep.inp --coordinator {url} --time-limit none --report r.jsonl"
        ));
        (started.elapsed().as_secs_f64(), essence(site.report("r.jsonl")))
    });
    ensure!(found == expected, "the reports differ: {problem}");
    let gain = alone / together;
    println!(
        "{:8} one worker {alone:6.1} s  two workers {together:6.1} s  {gain:.2}x",
        stipulation(problem)
    );
    Ok(())
}
