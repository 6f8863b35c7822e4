//! What runs in the child process.

use std::convert::Infallible;
use std::{io, process};

use super::pipe::{self, Order};
use super::{Allowance, is_child};
use crate::searcher::Searcher;
use crate::threads::Threads;

/// If a worker started this process as its child, searches for that worker and never returns.
/// Otherwise it does nothing.
///
/// A program that sets [`Settings::in_child_process`](crate::Settings::in_child_process) calls
/// this first in `main`, before it has any other thread.
pub fn search_if_child() {
    if is_child() {
        let Err(error) = serve();
        if error.kind() == io::ErrorKind::UnexpectedEof {
            process::exit(0);
        }
        eprintln!("{error}");
        process::exit(2);
    }
}

/// Returns when the parent has closed the pipe, or died.
fn serve() -> io::Result<Infallible> {
    // Terminals, Slurm and systemd signal the child along with its parent. Threads inherit this mask.
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]).thread_block()?;
    }
    // Lists of processes would call it `exe`, after the link through which it was started.
    #[cfg(target_os = "linux")]
    drop(std::fs::write("/proc/self/comm", "galley-search"));
    pipe::greet(&mut io::stdout())?;

    let mut orders = io::stdin().lock();
    let allowance: Allowance = pipe::read(&mut orders)?;
    allowance.impose();
    let threads = Threads::new(allowance.tables);
    loop {
        let order: Order = pipe::read(&mut orders)?;
        match order.start {
            Some(unit) => threads.spawn(unit, |report| {
                if pipe::write(&mut io::stdout().lock(), &report).is_err() {
                    process::exit(2);
                }
            }),
            None => threads.halt(order.attempt, order.halt()),
        }
    }
}
