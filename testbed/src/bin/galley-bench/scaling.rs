use std::time::Instant;

use anyhow::{Result, ensure};
use galley_testbed::{Site, essence};

use crate::stipulation;

/// The median of this many runs counts.
const RUNS: usize = 3;

pub(crate) fn run(problem: &str) -> Result<()> {
    let (alone, by_threads) = gain(problem, on_threads)?;
    let (_, by_workers) = gain(problem, on_workers)?;
    println!(
        "{:8} one thread {alone:5.1} s  two threads {by_threads:.2}x  two workers {by_workers:.2}x",
        stipulation(problem)
    );
    Ok(())
}

/// The seconds that one takes, and how many times as fast two are.
fn gain(problem: &str, solve: fn(&Site, u64) -> (f64, String)) -> Result<(f64, f64)> {
    let (mut times, mut expected) = ([vec![], vec![]], None);
    for count in [1, 2].repeat(RUNS) {
        let site = Site::default();
        site.write("deep.inp", problem);
        let (seconds, found) = solve(&site, count as u64);
        ensure!(found == *expected.get_or_insert(found.clone()), "the results differ: {problem}");
        times[count - 1].push(seconds);
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let [one, two] = times.map(|times| times[RUNS / 2]);
    Ok((one, one / two))
}

fn on_threads(site: &Site, count: u64) -> (f64, String) {
    let started = Instant::now();
    let listing = site.run(&format!("galley solve -regression --threads {count} deep.inp")).stdout;
    (started.elapsed().as_secs_f64(), listing)
}

fn on_workers(site: &Site, count: u64) -> (f64, String) {
    let coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    let _workers: Vec<_> = (0..count).map(|_| site.worker(&url, "")).collect();
    coordinator.await_metric("workers", count);
    let started = Instant::now();
    site.run(&format!(
        "galley verify deep.inp --coordinator {url} --time-limit none --report r.jsonl"
    ));
    (started.elapsed().as_secs_f64(), format!("{:?}", essence(site.report("r.jsonl"))))
}
