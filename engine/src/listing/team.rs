//! Puts several threads on one problem.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread::{self, Scope};
use std::time::Duration;

use super::Style;
use crate::solver::Solver;
use crate::split::{Ledger, Progress, Slice};

/// While a thread is idle, the others pause this often so that their work can be divided.
const WHEN_SHARING: Duration = Duration::from_millis(5);
/// Otherwise they pause only so that solutions get printed.
const WHEN_BUSY: Duration = Duration::from_millis(500);

/// Searches until the ledger is complete, the budget is over, or `watch` has seen enough.
pub(super) fn search(
    solver: &dyn Solver,
    ledger: &mut Ledger,
    style: &Style,
    mut watch: impl FnMut(&mut Ledger) -> ControlFlow<()>,
) {
    let recall = AtomicBool::new(false);
    let run = |slice: &Slice, time| {
        let budget = style.budget.for_time(time).until(&recall);
        solver.run(slice, style.memory, budget).expect("a ledger's slices belong to its task")
    };
    let mut is_wanted = |ledger: &mut Ledger| {
        watch(ledger).is_continue() && !ledger.is_complete() && !style.budget.is_over()
    };

    // Most problems are finished before it would pay to start a thread.
    let alone = if style.threads > 1 { WHEN_SHARING } else { WHEN_BUSY };
    loop {
        let Some(slice) = ledger.ready().next().cloned() else { return };
        ledger.record(&slice, run(&slice, alone));
        if !is_wanted(ledger) {
            return;
        } else if style.threads > 1 {
            break;
        }
    }

    let (assign, assignments) = mpsc::channel::<(Slice, Duration)>();
    let (report, reports) = mpsc::channel::<(Slice, thread::Result<Progress>)>();
    let assignments = Mutex::new(assignments);
    thread::scope(|scope| {
        for _ in 0..style.threads {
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
        // Dropped on the way out, even by a panic, which ends the threads.
        let assign = assign;
        let mut running = HashSet::new();
        let mut wanted = true;
        loop {
            if wanted {
                let slices = share_out(ledger, &running, style.threads - running.len());
                let busy = running.len() + slices.len() == style.threads;
                recall.store(!busy && !running.is_empty() && slices.is_empty(), Relaxed);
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
            ledger
                .record(&slice, progress.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            if wanted && !is_wanted(ledger) {
                wanted = false;
                recall.store(true, Relaxed);
            }
        }
    });
}

/// Up to `hands` slices that nobody is running, dividing as needed.
fn share_out(ledger: &mut Ledger, running: &HashSet<Slice>, hands: usize) -> Vec<Slice> {
    loop {
        let free = ledger.ready().filter(|slice| !running.contains(slice));
        let free: Vec<_> = free.take(hands).cloned().collect();
        if free.len() == hands || !free.iter().any(|slice| ledger.divide(slice)) {
            return free;
        }
    }
}

/// Applies `work` to every item, on up to `threads` threads, and keeps the order.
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
    thread::scope(|scope| {
        (1..threads.min(items.len())).for_each(|_| spawn(scope, drain));
        drain();
    });
    let mut results = results.into_inner().expect("nothing panics while adding a result");
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let builder = thread::Builder::new().stack_size(crate::STACK_BYTES);
    builder.spawn_scoped(scope, work).expect("the system can start a thread");
}
