use std::path::Path;

use anyhow::{Result, ensure};
use galley_testbed::{Site, essence, verify_under_chaos};

/// Every problem must be one that finishes, since a time limit would make the reports differ.
pub(crate) fn run(path: &Path, rounds: u64) -> Result<()> {
    let (site, args) =
        (Site::default(), format!("{} --time-limit none", std::path::absolute(path)?.display()));
    site.run(&format!("galley verify {args} --threads 1 --unit-budget 1day --report calm.jsonl"));
    let calm = site.report("calm.jsonl");
    let seconds = |report: &[serde_json::Value]| {
        report.iter().filter_map(|it| it["seconds"].as_f64()).sum::<f64>()
    };
    println!("calm: {} entries, {:.1} s of search", calm.len(), seconds(&calm));
    for seed in 0..rounds {
        let (report, done) =
            verify_under_chaos(&site, &format!("{args} --unit-budget 100ms"), seed, 200);
        println!("seed {seed}: {:.1} s of search recorded, {done:?}", seconds(&report));
        ensure!(essence(report) == essence(calm.clone()), "the reports differ");
    }
    Ok(())
}
