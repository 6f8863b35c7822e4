//! Puts several threads on one problem.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, mpsc};
use std::thread::{self, Scope};
use std::time::Duration;

use super::ListingContext;
use crate::limits::Shortage;
use crate::solver::Solver;
use crate::split::{Ledger, Progress, Slice};

/// While a thread is idle, the others pause this often so that their work can be divided.
const WHEN_SHARING: Duration = Duration::from_millis(5);
/// Otherwise they pause only so that solutions get printed.
const WHEN_BUSY: Duration = Duration::from_millis(500);

/// Searches until the ledger is complete, or `watch` has seen enough. After a shortage, the ledger
/// may lack solutions even if it is complete.
pub(super) fn search(
    solver: &dyn Solver,
    ledger: &mut Ledger,
    listing: &ListingContext,
    mut watch: impl FnMut(&mut Ledger) -> ControlFlow<()>,
) -> Result<(), Shortage> {
    let (should_pause, should_stop) = (AtomicBool::new(false), AtomicBool::new(false));
    let run = |slice: &Slice, time| {
        let budget = listing.budget.for_time(time).until(&should_pause).stopped_by(&should_stop);
        solver.run(slice, listing.memory, budget).expect("a ledger's slices belong to its task")
    };
    let mut outcome = Ok(());
    // Enters a result, and tells whether the search is to go on.
    let mut record = |ledger: &mut Ledger, slice: &Slice, progress: Progress| {
        let lacks_memory = progress.shortage() == Some(Shortage::Memory) && ledger.is_open(slice);
        outcome = outcome.and(listing.with_grace_period(|| ledger.record_in_turn(slice, progress)));
        if should_stop.load(Relaxed) || watch(ledger).is_break() || ledger.is_complete() {
            return false;
        } else if lacks_memory {
            outcome = Err(Shortage::Memory);
        } else if listing.budget.is_over() {
            outcome = Err(Shortage::Time);
        }
        outcome.is_ok()
    };

    // Most problems are finished before it would pay to start a thread.
    let alone = if listing.threads > 1 { WHEN_SHARING } else { WHEN_BUSY };
    loop {
        let Some(slice) = ledger.ready().next().cloned() else { return Ok(()) };
        if !record(ledger, &slice, run(&slice, alone)) {
            return outcome;
        } else if listing.threads > 1 {
            break;
        }
    }

    let (assign, assignments) = mpsc::channel::<(Slice, Duration)>();
    let (report, reports) = mpsc::channel::<(Slice, thread::Result<Progress>)>();
    let assignments = Mutex::new(assignments);
    thread::scope(|scope| {
        for _ in 0..listing.threads {
            spawn(scope, || {
                while let Some((slice, time)) =
                    assignments.lock().ok().and_then(|it| it.recv().ok())
                {
                    let attempt = std::panic::AssertUnwindSafe(|| run(&slice, time));
                    let progress = std::panic::catch_unwind(attempt);
                    drop(report.send((slice, progress)));
                }
            });
        }
        // Moving the sender here drops it on the way out, even after a panic, and that ends the
        // threads.
        let assign = assign;
        let mut running = HashSet::new();
        loop {
            if !should_stop.load(Relaxed) {
                let slices = slices_for_idle_threads(ledger, &running, listing);
                let busy = running.len() + slices.len() == listing.threads;
                should_pause.store(!busy && !running.is_empty() && slices.is_empty(), Relaxed);
                for slice in slices {
                    running.insert(slice.clone());
                    drop(assign.send((slice, if busy { WHEN_BUSY } else { WHEN_SHARING })));
                }
            }
            let Some((slice, progress)) = running.iter().next().and_then(|_| reports.recv().ok())
            else {
                return;
            };
            running.remove(&slice);
            let progress = progress.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if !record(ledger, &slice, progress) {
                should_stop.store(true, Relaxed);
            }
        }
    });
    outcome
}

/// Finds a slice for each idle thread, and divides slices if there are too few.
fn slices_for_idle_threads(
    ledger: &mut Ledger,
    running: &HashSet<Slice>,
    listing: &ListingContext,
) -> Vec<Slice> {
    let idle_threads = listing.threads - running.len();
    loop {
        let free = ledger.ready().filter(|slice| !running.contains(slice));
        let free: Vec<_> = free.take(idle_threads).cloned().collect();
        let mut divide = |slice| listing.budget.confine(|| ledger.divide(slice)) == Ok(true);
        if free.len() == idle_threads || !free.iter().any(&mut divide) {
            return free;
        }
    }
}

/// Applies `work` to every item, on up to `threads` new threads, and keeps the order.
pub(super) fn map<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(vec![]));
    let drain = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = work(item);
            results.lock().expect("nothing panics while adding a result").push((index, result));
        }
    };
    thread::scope(|scope| (0..threads.min(items.len())).for_each(|_| spawn(scope, drain)));
    let mut results = results.into_inner().expect("nothing panics while adding a result");
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let builder = thread::Builder::new().stack_size(crate::runtime::STACK_BYTES);
    builder.spawn_scoped(scope, work).expect("the system can start a thread");
}
