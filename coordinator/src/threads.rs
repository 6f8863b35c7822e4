//! The threads that parse, replay and judge. All have the large stack that the engine needs.

use std::io;

use galley_engine::STACK_BYTES;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::oneshot;
use tonic::Status;

fn failed(error: impl ToString) -> Status {
    Status::aborted(format!("the coordinator failed: {}", error.to_string()))
}

/// Runs `work` on a thread of its own, which may wait for a client or for the scheduler.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let (runtime, (reply, answer)) = (Handle::current(), oneshot::channel());
    let run = move || {
        let _within = runtime.enter();
        drop(reply.send(work()));
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(failed)?;
    answer.await.map_err(|_| failed("a thread panicked"))?
}

/// A pool with a thread for each core. It starts work in the order in which that comes.
#[derive(Clone)]
pub(crate) struct Pool(Handle);

impl Pool {
    pub(crate) fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.0.spawn_blocking(work);
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        self.0.spawn_blocking(work).await.map_err(|error| Status::unavailable(error.to_string()))
    }
}

/// One pool for short work and one for long. Dropping them waits for the work that has begun.
pub(crate) struct Pools([Runtime; 2]);

impl Pools {
    pub(crate) fn new() -> io::Result<Pools> {
        // With a single thread, one slow problem would hold up all the others.
        let threads = galley_plumbing::cores().max(2);
        let pool = || {
            let mut builder = Builder::new_current_thread();
            builder
                .max_blocking_threads(threads)
                .thread_stack_size(STACK_BYTES)
                .thread_name("background")
                .build()
        };
        Ok(Pools([pool()?, pool()?]))
    }

    pub(crate) fn urgent(&self) -> Pool {
        Pool(self.0[0].handle().clone())
    }

    pub(crate) fn normal(&self) -> Pool {
        Pool(self.0[1].handle().clone())
    }
}
