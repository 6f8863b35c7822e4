//! What a flood of solutions costs the coordinator, beside what it costs the worker.

use anyhow::{Result, ensure};
use galley_testbed::{Process, Site};

use crate::usage::{Whose, mebibytes_in, timed};

/// It has far more solutions than the highest cap.
pub(crate) const POSITION: &str = "Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Ra8 Sb8 Pa7";

/// Ends a process, and returns the processor time that it and its children have had in all.
fn seconds_of(process: &mut Process) -> Result<f64> {
    Ok(timed(Whose::Children, || process.stop())?.1)
}

/// The coordinator's time includes its start, and sending the findings and the report.
pub(crate) fn run(solutions: u32) -> Result<()> {
    let site = Site::default();
    site.write("flood.inp", format!("BeginProblem {POSITION} Stipulation h#4 EndProblem"));
    let mut coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    let mut worker = site.worker(&url, "");
    let flags = format!("--max-solutions {solutions} --time-limit none --report flood.jsonl");
    site.run(&format!("galley verify flood.inp --coordinator {url} {flags}")).expect(1);
    let found = site.report("flood.jsonl")[0]["twins"][0]["solutions"].as_array().map(Vec::len);
    ensure!(found == Some(solutions as usize), "the report has {found:?} solutions");

    let (worker, coordinator) = (seconds_of(&mut worker)?, seconds_of(&mut coordinator.process)?);
    let (store, report) =
        (mebibytes_in(&site.path("state"))?, mebibytes_in(&site.path("flood.jsonl"))?);
    println!(
        "{solutions} solutions: coordinator {coordinator:.2} s, worker {worker:.2} s, \
         store {store:.1} MiB, report {report:.1} MiB"
    );
    Ok(())
}
