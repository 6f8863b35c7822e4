//! A coordinator for one process: the same services, reached without a port.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use galley_plumbing::Connection;
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Server;

use crate::scheduler::Scheduler;
use crate::server::open_scheduler;
use crate::store::{Shelf, SledDisk};
use crate::{Coordinator, Settings, StoreError, grpc};

/// A running coordinator that only this process can reach. It needs a tokio runtime.
pub struct Embedded {
    coordinator: Coordinator,
    connection: Connection,
    server: JoinHandle<()>,
}

fn local_settings(state: &Path) -> Settings {
    // The worker cannot die alone, and a laptop's sleep must not count as its death.
    Settings { lease: Duration::from_secs(600), largest_upload: u64::MAX, ..Settings::new(state) }
}

impl Embedded {
    /// For a local run. Only its searches last: the jobs of earlier runs are cleared away.
    ///
    /// A store serves one process at a time, so `state` holds numbered ones, and a run takes the
    /// first that is free. It then takes over what other runs have left in the later ones.
    pub fn for_run(state: &Path) -> Result<Embedded, StoreError> {
        let mut folders = (1..).map(|number| state.join(format!("local-{number}")));
        let (mut scheduler, folder) = loop {
            let folder: PathBuf = folders.next().expect("the numbers do not end");
            match open_scheduler(&local_settings(&folder)) {
                Err(StoreError::Locked(_)) => {}
                opened => break (opened?, folder),
            }
        };
        scheduler.delete_all_jobs();
        for folder in folders.take_while(|folder| folder.exists()) {
            match open_scheduler(&local_settings(&folder)) {
                Err(StoreError::Locked(_)) => {}
                other => take_over(&mut scheduler, other?)?,
            }
        }
        Embedded::start(scheduler, local_settings(&folder))
    }

    /// For a stopped coordinator's store, to back it up or restore it.
    pub fn for_store(state: &Path) -> Result<Embedded, StoreError> {
        Embedded::start(open_scheduler(&local_settings(state))?, local_settings(state))
    }

    /// Whether a coordinator has kept its store in this folder.
    pub fn is_store(state: &Path) -> bool {
        SledDisk::exists(state)
    }

    fn start(scheduler: Scheduler, settings: Settings) -> Result<Embedded, StoreError> {
        let coordinator = Coordinator::around(scheduler, settings)?;
        let (connection, incoming) = Connection::in_process();
        let incoming = UnboundedReceiverStream::new(incoming).map(Ok::<_, std::io::Error>);
        let router =
            Server::builder().add_routes(grpc::routes(&coordinator.desk, &coordinator.settings));
        let server = tokio::spawn(async move { drop(router.serve_with_incoming(incoming).await) });
        Ok(Embedded { coordinator, connection, server })
    }

    /// The way to its services.
    pub fn connection(&self) -> Connection {
        self.connection.clone()
    }

    /// Completes if its store fails. [`Embedded::close`] then tells why.
    pub async fn failed(&self) {
        drop(self.coordinator.desk.endings.clone().wait_for(|_| false).await);
    }

    /// Stops it, and closes its store.
    pub async fn close(self) -> Result<()> {
        self.server.abort();
        self.coordinator.close().await
    }
}

/// Moves the searches over. Each is durable in its new home before it leaves the old one.
fn take_over(ours: &mut Scheduler, mut theirs: Scheduler) -> Result<(), StoreError> {
    theirs.delete_all_jobs();
    let shelf = Shelf::Search.key();
    while let page = theirs.store.scan(&shelf, &shelf, 5000)
        && !page.is_empty()
    {
        for (key, bytes) in page {
            theirs.store.decode_search(&bytes).into_iter().for_each(|it| ours.store.publish(it));
            theirs.store.remove(key);
        }
        ours.commit()?;
        theirs.commit()?;
    }
    theirs.commit()
}
