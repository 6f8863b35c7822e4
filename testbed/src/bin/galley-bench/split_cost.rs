use std::time::Duration;

use anyhow::{Result, ensure};
use galley_engine::{Budget, Ledger, Memory};

use crate::stipulation;
use crate::usage::{Whose, timed};

/// The first work unit pauses this soon, as it does when a cluster has idle threads.
const FIRST_LOOK: Duration = Duration::from_millis(2);

pub(crate) fn run(problem: &str, least_units: u32) -> Result<()> {
    let (whole, unsplit) = timed(Whose::Own, || search(problem, Duration::MAX, 1))?;
    // Battle play is cut where a work unit pauses. Help play can be cut before anything has run.
    let is_help = stipulation(problem).contains('h');
    let budget = Duration::from_secs_f64(unsplit) / if is_help { 1 } else { 4 * least_units };
    let (pieces, split) = timed(Whose::Own, || search(problem, budget, least_units as usize))?;
    let ((whole, _), (pieces, units)) = (whole?, pieces?);
    ensure!(whole.solutions().eq(pieces.solutions()), "the solutions differ: {problem}");
    ensure!(units >= least_units, "there were only {units} work units: {problem}");
    let growth = split / unsplit;
    println!(
        "{:8} unsplit {unsplit:6.2} s  in {units:5} work units {split:6.2} s  {growth:.2}x",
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
        let budget = if units == 0 && threads > 1 { FIRST_LOOK } else { budget };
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
