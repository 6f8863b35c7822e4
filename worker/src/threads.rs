//! Searches in this process, with a thread for each work unit.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use galley_engine::Memory;
use galley_proto::v1::Unit;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::searcher::{Halt, Report, Searcher};
use crate::unit::{self, Flags};

/// Its work units are stopped when it is dropped.
pub(crate) struct Threads {
    memory: Arc<Memory>,
    running: Arc<Running>,
}

/// The flags of each attempt that is running.
#[derive(Default)]
struct Running(Mutex<HashMap<u64, Arc<Flags>>>);

impl Running {
    fn lock(&self) -> MutexGuard<'_, HashMap<u64, Arc<Flags>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Threads {
    /// With this many bytes for tables.
    pub(crate) fn new(memory: u64) -> Threads {
        Threads { memory: Memory::new(memory).into(), running: Arc::default() }
    }

    /// Starts a work unit, whose own thread will call `report`.
    pub(crate) fn spawn(&self, unit: Unit, report: impl Fn(Report) + Clone + Send + 'static) {
        let (attempt, unit, flags) = (unit.attempt, Arc::new(unit), Arc::<Flags>::default());
        self.running.lock().insert(attempt, flags.clone());
        let search = {
            let (memory, running) = (self.memory.clone(), self.running.clone());
            let (unit, report) = (unit.clone(), report.clone());
            move || {
                let last = unit::run(&unit, &memory, &flags, &report);
                running.lock().remove(&attempt);
                report(last);
            }
        };
        let thread = std::thread::Builder::new().stack_size(galley_engine::STACK_BYTES);
        if let Err(error) = thread.spawn(search) {
            self.running.lock().remove(&attempt);
            let cause = format!("no thread could be started: {error}");
            let result = unit.items.first().map(|item| unit::failure(item, cause));
            report(Report { attempt, result, is_last: true });
        }
    }
}

impl Searcher for Threads {
    fn start(&self, unit: Unit) -> UnboundedReceiver<Report> {
        let (sender, reports) = mpsc::unbounded_channel();
        self.spawn(unit, move |report| drop(sender.send(report)));
        reports
    }

    fn halt(&self, attempt: u64, halt: Halt) {
        if let Some(flags) = self.running.lock().get(&attempt) {
            flags.raise(halt);
        }
    }

    /// A thread cannot be killed. One that does not stop is waited for.
    fn give_up(&self, attempt: u64) {
        self.halt(attempt, Halt::Stop);
    }

    fn abort(&self) {
        self.running.lock().values().for_each(|flags| flags.raise(Halt::Stop));
    }

    fn crash(&self) -> Option<String> {
        None
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.abort();
    }
}
