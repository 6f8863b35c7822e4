use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Server, ServerTlsConfig};

use crate::scheduler::Scheduler;
use crate::scheduler_thread::{self, SchedulerHandle};
use crate::store::{SledDisk, Store, StoreError};
use crate::{Settings, grpc, http, nightly};

/// A coordinator whose store is open.
pub struct Coordinator {
    pub(crate) scheduler: SchedulerHandle,
    pub(crate) settings: Settings,
    outcome: oneshot::Receiver<Result<(), StoreError>>,
}

pub(crate) fn open_scheduler(settings: &Settings) -> Result<Scheduler, StoreError> {
    let store = Store::new(SledDisk::open(&settings.state)?);
    let mut scheduler =
        Scheduler::new(store, settings.lease, fastrand::u64(..), scheduler_thread::wall_clock());
    scheduler.commit().map(|()| scheduler)
}

impl Coordinator {
    /// Opens the store, or creates it, and carries on with the jobs that it holds.
    pub fn open(settings: Settings) -> Result<Coordinator, StoreError> {
        Coordinator::around(open_scheduler(&settings)?, settings)
    }

    pub(crate) fn around(
        scheduler: Scheduler,
        settings: Settings,
    ) -> Result<Coordinator, StoreError> {
        let (scheduler, outcome) = SchedulerHandle::spawn(scheduler)?;
        Ok(Coordinator { scheduler, settings, outcome })
    }

    /// Serves gRPC, and pages if there is an HTTP listener, and runs the schedules, until `stop`
    /// or a failure of the store.
    ///
    /// Calls that are under way are simply cut off: peers retry, just as they do after a crash.
    pub async fn serve(
        self,
        grpc: TcpListener,
        http: Option<TcpListener>,
        stop: CancellationToken,
    ) -> Result<()> {
        let mut server = Server::builder()
            .initial_connection_window_size(galley_plumbing::WINDOW)
            .http2_keepalive_interval(Some(Duration::from_secs(10)))
            .http2_keepalive_timeout(Some(galley_plumbing::PING_TIMEOUT));
        if let Some(identity) = self.settings.tls.clone() {
            let tls = server.tls_config(ServerTlsConfig::new().identity(identity));
            server = tls.context("the TLS certificate or its key is not usable")?;
        }
        let routes = grpc::with_standard_services(grpc::routes(&self.scheduler, &self.settings))?;
        let calls = server
            .add_routes(routes)
            .serve_with_incoming(TcpIncoming::from(grpc).with_nodelay(Some(true)));
        let pages = async {
            match http {
                Some(listener) => {
                    http::serve(listener, (&self.scheduler, &self.settings), None).await
                }
                None => std::future::pending().await,
            }
        };
        let mut endings = self.scheduler.endings.clone();
        let served = tokio::select! {
            ended = calls => ended.context("the gRPC server failed"),
            ended = pages => ended.context("the HTTP server failed"),
            () = nightly::keep(&self.scheduler, &self.settings) => Ok(()),
            // No value meets the condition, so this waits for the scheduler's thread to end.
            _ = endings.wait_for(|_| false) => Ok(()),
            () = stop.cancelled() => Ok(()),
        };
        self.close().await.and(served)
    }

    pub(crate) async fn close(self) -> Result<()> {
        self.scheduler.close();
        Ok(self.outcome.await.context("the scheduler crashed")??)
    }
}
