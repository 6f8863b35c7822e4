//! The one thread that owns the scheduler and the store.
//!
//! It takes all the requests that are waiting, commits once for all of them, and only then answers.
//! So an answer means that the change is on disk, and a slow disk makes the batches larger, not the
//! queue longer. The thread only updates state, and hands the scheduler's slow work to other
//! threads as background tasks.

use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};

use galley_proto::v1::Unit;
use tokio::sync::{oneshot, watch};
use tonic::Status;

use crate::scheduler::{BackgroundTask, Callback, Denial, LeaseReply, Scheduler, Time, Waiters};
use crate::store::{Store, StoreError};
use crate::threads::{self, Pool, Pools};

/// How often an idle scheduler is woken to see whether anything is due.
const TICK: Duration = Duration::from_millis(50);

/// Sends the reply to a call. It is run once the commit is made.
type Answer = Box<dyn FnOnce() + Send>;
type Call = Box<dyn FnOnce(&mut Scheduler, Time) -> Option<Answer> + Send>;

enum Request {
    Call(Call),
    Lease(u64, oneshot::Sender<LeaseReply>),
    Callback(Callback),
    Close,
}

/// A handle through which other threads send requests to the scheduler's thread.
#[derive(Clone)]
pub(crate) struct SchedulerHandle {
    requests: mpsc::Sender<Request>,
    /// The threads for short work that a worker is waiting for.
    pub(crate) urgent: Pool,
    /// Its value changes whenever a job ends, and the channel closes when the thread ends.
    pub(crate) endings: watch::Receiver<u64>,
}

pub(crate) fn wall_clock() -> Time {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn closed<E>(_: E) -> Status {
    Status::unavailable("the coordinator is stopping")
}

impl SchedulerHandle {
    /// Starts the thread. The receiver tells how the thread ended, once the store is closed.
    pub(crate) fn spawn(
        scheduler: Scheduler,
    ) -> std::io::Result<(SchedulerHandle, oneshot::Receiver<Result<(), StoreError>>)> {
        let (requests, inbox) = mpsc::channel();
        let (ended, endings) = watch::channel(0);
        let (report, outcome) = oneshot::channel();
        let (pools, callbacks) = (Pools::new()?, requests.clone());
        let handle = SchedulerHandle { requests, urgent: pools.urgent(), endings };
        std::thread::Builder::new().name("scheduler".into()).spawn(move || {
            let outcome = serve(scheduler, &inbox, &ended, |task, store| {
                let (store, callbacks) = (store.reader(), callbacks.clone());
                pools
                    .normal()
                    .spawn(move || drop(callbacks.send(Request::Callback(task.run(&store)))));
            });
            // The store stays open until the background tasks that are reading it have ended.
            drop((ended, inbox));
            drop(pools);
            drop(report.send(outcome));
        })?;
        Ok((handle, outcome))
    }

    /// Runs `action` on the scheduler, and returns once what it did is durable.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Scheduler, Time) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let (reply, answer) = oneshot::channel();
        let action: Call = Box::new(move |scheduler, now| {
            let value = action(scheduler, now);
            Some(Box::new(move || drop(reply.send(value))))
        });
        self.requests.send(Request::Call(action)).map_err(closed)?;
        answer.await.map_err(closed)
    }

    /// Like [`SchedulerHandle::call`], but it does not wait for the disk. So the answer may not be
    /// durable, and must not be shown to a client.
    pub(crate) async fn peek<T: Send + 'static>(
        &self,
        action: impl FnOnce(&Scheduler) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let (reply, answer) = oneshot::channel();
        let action: Call = Box::new(move |scheduler, _| {
            drop(reply.send(action(scheduler)));
            None
        });
        self.requests.send(Request::Call(action)).map_err(closed)?;
        answer.await.map_err(closed)
    }

    /// Reads what has been committed to the store, on a thread of its own.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Store) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let store = self.peek(|it| it.store.reader()).await?;
        let value = threads::blocking(move || Ok(read(&store))).await?;
        // A failed read makes the next commit fail. Waiting for a commit turns that into an error
        // here.
        self.call(|_, _| ()).await.map(|()| value)
    }

    /// Like [`SchedulerHandle::call`], for a action that may be denied.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Scheduler, Time) -> Result<T, Denial> + Send + 'static,
    ) -> Result<T, Status> {
        Ok(self.call(action).await??)
    }

    /// Like [`SchedulerHandle::call`], on a thread that may block.
    pub(crate) fn call_now<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Scheduler, Time) -> T + Send + 'static,
    ) -> Result<T, Status> {
        tokio::runtime::Handle::current().block_on(self.call(action))
    }

    /// Like [`SchedulerHandle::ask`], on a thread that may block.
    pub(crate) fn ask_now<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Scheduler, Time) -> Result<T, Denial> + Send + 'static,
    ) -> Result<T, Status> {
        Ok(self.call_now(action)??)
    }

    /// Waits a while for a work unit.
    pub(crate) async fn lease(&self, session: u64) -> Result<Option<Unit>, Status> {
        let (reply, answer) = oneshot::channel();
        self.requests.send(Request::Lease(session, reply)).map_err(closed)?;
        Ok(answer.await.map_err(closed)??)
    }

    pub(crate) fn close(&self) {
        drop(self.requests.send(Request::Close));
    }
}

fn serve(
    mut scheduler: Scheduler,
    inbox: &mpsc::Receiver<Request>,
    ended: &watch::Sender<u64>,
    start: impl Fn(BackgroundTask, &Store),
) -> Result<(), StoreError> {
    // The wall clock is read once, so that setting it cannot expire a lease.
    let (epoch, started) = (wall_clock(), Instant::now());
    let mut waiters = Waiters::new();
    let (mut is_busy, mut is_open) = (true, true);
    while is_open {
        let first = inbox.recv_timeout(if is_busy { Duration::ZERO } else { TICK });
        // Once the last `SchedulerHandle` has been dropped, no more requests can come.
        is_open = !ended.is_closed();
        // The time is read before the inbox is emptied. So every heartbeat that came before `now`
        // is handled before any lease expires.
        let now = epoch + started.elapsed();
        let mut answers = vec![];
        for request in first.into_iter().chain(inbox.try_iter()).collect::<Vec<_>>() {
            match request {
                Request::Call(action) => answers.extend(action(&mut scheduler, now)),
                Request::Callback(callback) => callback(&mut scheduler),
                Request::Lease(session, reply) => waiters.add(session, reply, now),
                Request::Close => is_open = false,
            }
        }
        is_busy = scheduler.tick(now);
        // Leases are not stored, so work units need not wait for the disk.
        for (caller, reply) in waiters.serve(&mut scheduler, now, oneshot::Sender::is_closed) {
            drop(caller.send(reply));
        }
        scheduler.commit()?;
        answers.into_iter().for_each(|answer| answer());
        scheduler
            .take_background_tasks()
            .into_iter()
            .for_each(|task| start(task, &scheduler.store));
        let count = scheduler.counters.jobs_ended;
        ended.send_if_modified(|known| std::mem::replace(known, count) != count);
    }
    Ok(())
}
