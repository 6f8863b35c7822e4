//! Work that the scheduler hands to other threads, so that its own thread never stalls.
//!
//! Whatever parses text, plays moves or reads much of the store is a background task. It starts
//! after the next commit, and so sees every write that was staged before it was created.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use galley_engine::{Budget, Shortage};

use super::Scheduler;
use crate::store::Store;

/// Applies the result of a background task to the scheduler, on the scheduler's thread.
pub(crate) type Callback = Box<dyn FnOnce(&mut Scheduler) + Send>;

pub(crate) struct BackgroundTask {
    work: Box<dyn FnOnce(&Store) -> Callback + Send>,
}

impl BackgroundTask {
    pub(super) fn new<T: Send + 'static>(
        work: impl FnOnce(&Store) -> T + Send + 'static,
        callback: impl FnOnce(&mut Scheduler, T) + Send + 'static,
    ) -> BackgroundTask {
        let work = move |store: &Store| -> Callback {
            let outcome = work(store);
            Box::new(move |scheduler| callback(scheduler, outcome))
        };
        BackgroundTask { work: Box::new(work) }
    }

    /// A panic is passed on to the scheduler, which would otherwise wait for the background task
    /// for ever.
    pub(crate) fn run(self, store: &Store) -> Callback {
        catch_unwind(AssertUnwindSafe(|| (self.work)(store)))
            .unwrap_or_else(|panic| Box::new(|_| resume_unwind(panic)))
    }
}

/// Calls the engine within limits. A user's problem may need any amount of time or memory, or may
/// make the engine panic. The error completes a sentence such as "judging it ...".
pub(crate) fn confined<T>(limit: Duration, work: impl FnOnce() -> T) -> Result<T, &'static str> {
    match catch_unwind(AssertUnwindSafe(|| Budget::default().at_most(limit).confine(work))) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(Shortage::Memory)) => Err("needs too much memory"),
        Ok(Err(_)) => Err("takes too long"),
        Err(_) => Err("made the engine panic"),
    }
}
