use std::time::Duration;

use anyhow::{Result, ensure};
use galley_engine::{Budget, Ledger, Memory};
use nix::sys::resource::UsageWho::RUSAGE_SELF;

use crate::{stipulation, timed};

/// As many slices are kept ready as a cluster of this many threads would ask for.
const THREADS: usize = 64;

pub(crate) fn run(problem: &str, least_units: u32) -> Result<()> {
    let (whole, unsplit) = timed(RUSAGE_SELF, || search(problem, Duration::MAX, 1))?;
    let budget = Duration::from_secs_f64(unsplit) / least_units;
    let (pieces, split) = timed(RUSAGE_SELF, || search(problem, budget, THREADS))?;
    let ((whole, _), (pieces, units)) = (whole?, pieces?);
    ensure!(whole.solutions().eq(pieces.solutions()), "the solutions differ: {problem}");
    let growth = split / unsplit;
    println!(
        "{:8} unsplit {unsplit:6.2} s  in {units:5} units {split:6.2} s  {growth:.2}x",
        stipulation(problem)
    );
    Ok(())
}

/// Plays rounds in which every thread runs one slice, each time with an empty table.
fn search(problem: &str, budget: Duration, threads: usize) -> Result<(Ledger, u32)> {
    let (mut ledger, mut units) = (Ledger::new(problem)?, 0);
    while !ledger.is_complete() {
        let ready: Vec<_> = ledger.ready().take(threads).cloned().collect();
        let missing = if units == 0 { 0 } else { threads - ready.len() };
        if ready.iter().filter(|slice| ledger.divide(slice)).take(missing).count() > 0 {
            continue;
        }
        for slice in ready {
            let progress = slice.run(
                ledger.task(),
                &Memory::new(1 << 30),
                Budget::default().for_time(budget),
            )?;
            ledger.record(&slice, progress);
            units += 1;
        }
    }
    Ok((ledger, units))
}
