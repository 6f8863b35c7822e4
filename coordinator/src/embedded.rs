//! A coordinator for one process: the same services, reached without a port.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use galley_plumbing::{Connection, Token};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::transport::Server;

use crate::scheduler::Scheduler;
use crate::scheduler_thread::wall_clock;
use crate::server::open_scheduler;
use crate::store::{self, Keyspace, SledDisk};
use crate::{Coordinator, Settings, StoreError, grpc, http, space};

/// A running coordinator that only this process can reach. It needs a tokio runtime.
pub struct Embedded {
    coordinator: Coordinator,
    connection: Connection,
    server: JoinHandle<()>,
    is_local: bool,
}

fn local_settings(state: &Path) -> Settings {
    // The lease is long because the worker is in this process and cannot die by itself, and a
    // laptop's sleep must not count as its death.
    Settings { lease: Duration::from_secs(600), largest_upload: u64::MAX, ..Settings::new(state) }
}

impl Embedded {
    /// Starts a coordinator for a local run. It keeps the searches of earlier runs, and deletes
    /// their jobs.
    ///
    /// A store serves one process at a time, so `state` holds numbered stores. A run takes the
    /// first that is free and that no later release has written. It then moves into that store the
    /// searches that other runs have left in those with higher numbers. A damaged store is set
    /// aside, since it holds nothing that cannot be searched again.
    pub fn for_run(state: &Path) -> Result<Embedded, StoreError> {
        let mut folders = local_folders(state);
        let (mut scheduler, folder) = loop {
            let folder = folders.next().expect("the numbers do not end");
            let opened = match open_local(&folder) {
                Err(StoreError::Damaged(cause)) => {
                    set_aside(&folder, &cause).and_then(|()| open_local(&folder))
                }
                opened => opened,
            };
            match opened {
                Err(StoreError::Locked(_) | StoreError::NewerFormat(_)) => {}
                opened => break (opened?, folder),
            }
        };
        for folder in folders.take_while(|folder| folder.exists()) {
            match open_local(&folder).and_then(|other| take_over(&mut scheduler, other)) {
                Err(StoreError::Locked(_) | StoreError::NewerFormat(_)) => {}
                Err(StoreError::Damaged(cause)) => set_aside(&folder, &cause)?,
                taken => taken?,
            }
        }
        Ok(Embedded { is_local: true, ..Embedded::start(scheduler, local_settings(&folder))? })
    }

    /// Starts the app's coordinator, which keeps its jobs in the folder `store` from one start to the
    /// next. A damaged store is set aside, since the app's user has no other way to get past it.
    pub fn for_app(store: &Path) -> Result<Embedded, StoreError> {
        let settings = local_settings(store);
        let mut scheduler = match open_scheduler(&settings) {
            Err(StoreError::Damaged(cause)) => {
                set_aside(store, &cause).and_then(|()| open_scheduler(&settings))
            }
            opened => opened,
        }?;
        scheduler.readmit_all();
        scheduler.expect_no_late_results();
        Ok(Embedded { is_local: true, ..Embedded::start(scheduler, settings)? })
    }

    /// Opens a stopped coordinator's store, to restore or prune it.
    pub fn for_store(state: &Path) -> Result<Embedded, StoreError> {
        Embedded::start(open_scheduler(&local_settings(state))?, local_settings(state))
    }

    /// Like [`Embedded::for_store`], but it works on a copy in the empty folder `scratch` if the
    /// store's disk is nearly full, or if opening the store would migrate it.
    pub fn for_backup(state: &Path, scratch: &Path) -> Result<Embedded, StoreError> {
        if SledDisk::is_current(state)? && space::has_room_to_open(state) {
            return Embedded::for_store(state);
        }
        SledDisk::copy(state, scratch)?;
        Embedded::for_store(scratch)
    }

    /// Whether a coordinator has kept its store in this folder.
    pub fn is_store(state: &Path) -> bool {
        SledDisk::exists(state)
    }

    /// The stores that local runs have kept under a state folder.
    pub fn local_stores(state: &Path) -> Vec<PathBuf> {
        local_folders(state).take_while(|folder| Embedded::is_store(folder)).collect()
    }

    /// Gives back to the file system the space that a closed store holds and does not use. It needs
    /// room for a copy of what the store does use.
    pub fn compact(state: &Path) -> Result<(), StoreError> {
        SledDisk::compact(state)
    }

    fn start(scheduler: Scheduler, settings: Settings) -> Result<Embedded, StoreError> {
        let coordinator = Coordinator::around(scheduler, settings)?;
        let (connection, incoming) = Connection::in_process();
        let incoming = UnboundedReceiverStream::new(incoming).map(Ok::<_, std::io::Error>);
        let router = Server::builder()
            .add_routes(grpc::routes(&coordinator.scheduler, &coordinator.settings));
        let server = tokio::spawn(async move { drop(router.serve_with_incoming(incoming).await) });
        Ok(Embedded { coordinator, connection, server, is_local: false })
    }

    /// A connection to its gRPC services.
    pub fn connection(&self) -> Connection {
        self.connection.clone()
    }

    /// Serves its pages for as long as the future is kept. They ask for `token` if there is one, and
    /// their Quit button cancels `quit`.
    pub async fn serve_pages(
        &self,
        listener: TcpListener,
        token: Option<Token>,
        quit: CancellationToken,
    ) -> std::io::Result<()> {
        let Coordinator { scheduler, settings, .. } = &self.coordinator;
        let largest_upload = Settings::new("").largest_upload;
        let settings = Settings { client_token: token, largest_upload, ..settings.clone() };
        http::serve(listener, (scheduler, &settings), Some(quit)).await
    }

    /// Completes if its store fails. [`Embedded::close`] then tells why.
    pub async fn failed(&self) {
        drop(self.coordinator.scheduler.endings.clone().wait_for(|_| false).await);
    }

    /// Stops it, and closes its store. If that of a local run has turned out to be damaged, it is
    /// set aside, and the error is still [`StoreError::Damaged`].
    pub async fn close(self) -> Result<()> {
        self.server.abort();
        let folder = self.coordinator.settings.state.clone();
        let closed = self.coordinator.close().await;
        if let Some(StoreError::Damaged(cause)) =
            closed.as_ref().err().and_then(|it| it.downcast_ref())
            && self.is_local
        {
            set_aside(&folder, cause)?;
        }
        closed
    }
}

fn local_folders(state: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |number| state.join(format!("local-{number}")))
}

fn open_local(folder: &Path) -> Result<Scheduler, StoreError> {
    let mut scheduler = open_scheduler(&local_settings(folder))?;
    scheduler.clear_for_local_run(wall_clock());
    scheduler.commit().map(|()| scheduler)
}

fn set_aside(folder: &Path, cause: &str) -> Result<(), StoreError> {
    let place = store::set_aside(folder)?;
    tracing::warn!(
        "the local store is damaged ({cause}), so a new one is started; the old one is now {}, and may be deleted",
        place.display()
    );
    Ok(())
}

/// Moves the searches over. Each is durable in its new home before it leaves the old one.
fn take_over(ours: &mut Scheduler, mut theirs: Scheduler) -> Result<(), StoreError> {
    let keyspace = Keyspace::Search.key();
    // If our own store fails, its next commit reports that. Returning the error here would make the
    // caller take their store for damaged.
    while let page = theirs.store.scan(&keyspace, &keyspace, 5000)
        && !page.is_empty()
    {
        for (key, bytes) in page {
            if let Some(head) = theirs.store.decode_head(&bytes) {
                ours.store.adopt(key.clone(), head, bytes);
            }
            theirs.store.remove(key);
        }
        if !ours.store.commit_early() {
            return Ok(());
        }
        theirs.commit()?;
    }
    theirs.commit()
}
