//! A worker's conversation with its coordinator, carried on across outages and restarts.

use std::collections::HashMap;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, anyhow};
use bytesize::ByteSize;
use galley_engine::VERSION;
use galley_plumbing::{Backoff, Connection, Credentials, explain, is_transient};
use galley_proto::v1::work_client::WorkClient;
use galley_proto::v1::{self, ItemResult, Unit};
use prost::Message;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Code, Response, Status};

use crate::Settings;
use crate::supervisor::{self, Recall};
use crate::threads::Threads;

type Client = WorkClient<InterceptedService<Channel, Credentials>>;

/// Longer than a call with a small request should take, even one that waits for a work unit.
const CALL_LIMIT: Duration = Duration::from_secs(60);

/// A large request is given the time that it needs at this rate, which is 32 kbit/s.
const LEAST_BYTES_PER_SECOND: u64 = 4000;

pub(crate) struct Session {
    id: u64,
    connection: Connection,
    settings: Settings,
    heartbeat_micros: AtomicU64,
    /// Held while joining, so that the threads do not all run the self-test.
    joining: tokio::sync::Mutex<()>,
    joins: AtomicU64,
    /// The attempts that have not been acknowledged.
    attempts: Mutex<HashMap<u64, Recall>>,
    recall_of_all: Recall,
}

impl Session {
    pub(crate) fn new(
        connection: Connection,
        settings: Settings,
        recall_of_all: Recall,
    ) -> Session {
        Session {
            id: fastrand::u64(..),
            connection,
            settings,
            heartbeat_micros: 0.into(),
            joining: Default::default(),
            joins: 0.into(),
            attempts: Mutex::default(),
            recall_of_all,
        }
    }

    pub(crate) async fn join(&self) -> Result<()> {
        self.join_after(0).await
    }

    /// Joins, unless another thread has done so since the count of joins was `seen`.
    async fn join_after(&self, seen: u64) -> Result<()> {
        let _joining = self.joining.lock().await;
        if self.joins.load(Relaxed) > seen {
            return Ok(());
        }
        let welcome = self.persist(CALL_LIMIT, |client| self.introduce(client)).await;
        let welcome = welcome.map_err(final_error)?;
        self.heartbeat_micros.store(welcome.heartbeat_micros, Relaxed);
        self.joins.fetch_add(1, Relaxed);
        let Settings { name, threads, memory, .. } = &self.settings;
        tracing::info!(name, threads, memory = %ByteSize(*memory), "joined");
        Ok(())
    }

    async fn introduce(&self, mut client: Client) -> Result<Response<v1::JoinResponse>, Status> {
        let test = client.self_test(v1::SelfTestRequest { engine: VERSION.into() }).await?;
        let limit = galley_proto::micros(CALL_LIMIT);
        let unit = Unit {
            items: test.into_inner().items,
            item_budget_micros: limit,
            budget_micros: limit,
            deadline_micros: limit,
            ..Unit::default()
        };
        // It runs here, where no other work unit's crash can make it fail.
        let self_test = supervisor::watch(&Threads::new(1 << 20), unit, &Recall::default()).await;
        let request = v1::JoinRequest {
            session: self.id,
            name: self.settings.name.clone(),
            engine: VERSION.into(),
            threads: self.settings.threads.try_into().unwrap_or(u32::MAX),
            self_test,
            machine: gethostname::gethostname().to_string_lossy().into(),
            reports_crashes: self.settings.in_child_process,
        };
        client.join(request).await
    }

    /// Repeats a call until the coordinator answers it. A try that outlasts `limit` leaves the next
    /// one twice as long, since the link may just be slow.
    async fn persist<T, F>(
        &self,
        mut limit: Duration,
        call: impl Fn(Client) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let mut backoff = Backoff::default();
        loop {
            let outcome = tokio::time::timeout(limit, call(client_on(&self.connection))).await;
            let outcome = outcome.unwrap_or_else(|_| {
                limit = limit.saturating_mul(2);
                Err(Status::deadline_exceeded("no answer"))
            });
            match outcome {
                Err(status) if is_transient(&status) => {
                    if backoff.is_fresh() {
                        tracing::warn!(cause = explain(&status), "waiting for the coordinator");
                    }
                    backoff.pause().await;
                }
                outcome => return outcome.map(Response::into_inner),
            }
        }
    }

    /// Like [`Session::persist`], and joins again if the coordinator has forgotten this worker.
    async fn call<T, F>(&self, limit: Duration, call: impl Fn(Client) -> F) -> Result<T>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        loop {
            let joins = self.joins.load(Relaxed);
            match self.persist(limit, &call).await {
                Err(status) if status.code() == Code::NotFound => self.join_after(joins).await?,
                outcome => return outcome.map_err(final_error),
            }
        }
    }

    pub(crate) async fn lease(&self) -> Result<Option<Unit>> {
        let request = v1::LeaseRequest { session: self.id };
        let lease = |mut client: Client| async move { client.lease(request).await };
        Ok(self.call(CALL_LIMIT, lease).await?.unit)
    }

    fn attempts(&self) -> MutexGuard<'_, HashMap<u64, Recall>> {
        self.attempts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts renewing an attempt's lease, and returns the signals by which it may be recalled.
    pub(crate) fn begin(&self, attempt: u64) -> Recall {
        self.attempts().entry(attempt).or_insert_with(|| self.recall_of_all.child()).clone()
    }

    pub(crate) async fn finish(
        &self,
        attempt: u64,
        job: u64,
        results: Vec<ItemResult>,
    ) -> Result<()> {
        let request = &v1::FinishRequest { session: self.id, attempt, job, results };
        let sending = Duration::from_secs(request.encoded_len() as u64 / LEAST_BYTES_PER_SECOND);
        let finish = |mut client: Client| async move { client.finish(request.clone()).await };
        self.call(CALL_LIMIT + sending, finish).await?;
        self.attempts().remove(&attempt);
        Ok(())
    }

    /// Renews the leases and passes on the recalls. Returns only with a final error.
    pub(crate) async fn keep_alive(&self) -> Result<()> {
        loop {
            let interval = Duration::from_micros(self.heartbeat_micros.load(Relaxed));
            tokio::time::sleep(interval).await;
            let reply = self.call(CALL_LIMIT, |client| self.beat(client, interval / 2)).await?;
            let attempts = self.attempts();
            let recalled = reply.recalled.iter().filter_map(|it| attempts.get(it));
            recalled.for_each(|recall| recall.pause.cancel());
            let unwanted = reply.unwanted.iter().filter_map(|it| attempts.get(it));
            unwanted.for_each(|recall| recall.stop.cancel());
        }
    }

    /// On a slow link a heartbeat can wait behind a large result for longer than a lease. So one
    /// that is late is sent again, on a connection of its own.
    async fn beat(
        &self,
        mut usual: Client,
        late: Duration,
    ) -> Result<Response<v1::HeartbeatResponse>, Status> {
        let attempts = self.attempts().keys().copied().collect();
        let request = v1::HeartbeatRequest { session: self.id, attempts };
        let again = async {
            tokio::time::sleep(late).await;
            client_on(&self.connection.for_small_calls()).heartbeat(request.clone()).await
        };
        tokio::select! {
            reply = usual.heartbeat(request.clone()) => reply,
            reply = again => reply,
        }
    }

    /// If this fails, the coordinator will notice the silence.
    pub(crate) async fn leave(&self) {
        drop(client_on(&self.connection).leave(v1::LeaveRequest { session: self.id }).await);
    }
}

fn client_on(connection: &Connection) -> Client {
    WorkClient::new(connection.service()).max_decoding_message_size(galley_proto::LARGEST_MESSAGE)
}

fn final_error(status: Status) -> anyhow::Error {
    // Only a status that arose on this side has a source.
    match status.source() {
        Some(_) => anyhow!(explain(&status)),
        None => anyhow!("the coordinator refuses this worker: {}", status.message()),
    }
}
