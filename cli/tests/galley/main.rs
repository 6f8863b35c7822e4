//! The three programs as users run them.

mod access;
mod app;
mod archives;
mod certificates;
mod cluster;
mod convert;
#[cfg(target_os = "linux")]
mod crashes;
mod cross_check;
mod editors;
mod faults;
mod hostile_input;
#[cfg(unix)]
mod interrupts;
mod limits;
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "`crashes` uses the rest"))]
mod mock_coordinator;
mod nightly;
mod observability;
mod operation;
mod platforms;
mod slow_links;
mod solve;
mod stores;
mod terminal;
mod verify;
mod webhooks;

use galley_testbed::{Site, essence};
use serde_json::Value;

/// A second or so of search in each kind of play.
const MIDDLING: &str = include_str!("middling.inp");

/// A site with `sampler.olv`, `middling.inp`, and `endless.inp`, whose search no test outlasts.
fn site() -> Site {
    let site = Site::default();
    site.write("sampler.olv", include_str!("../../../examples/sampler.olv"));
    site.write("middling.inp", MIDDLING);
    site.write("endless.inp", "BeginProblem InitialGameArray Stipulation #20 EndProblem");
    site
}

/// The report of one local thread that never pauses.
fn calm_report(site: &Site, files: &str) -> Vec<Value> {
    site.run(&format!("galley verify {files} --state calm --threads 1 --unit-budget 1day --time-limit none --report calm.jsonl"));
    essence(site.report("calm.jsonl"))
}

fn total(report: &[Value], field: &str) -> f64 {
    report.iter().map(|line| line[field].as_f64().unwrap()).sum()
}
