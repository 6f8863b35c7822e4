use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use galley_proto::v1;
use galley_proto::v1::cluster_server::Cluster;
use tokio::runtime::Handle;
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, Service, Stream, stream, stream_of};
use crate::prune::prune;
use crate::space::{self, refusal};
use crate::store::{PAGE_BYTES, export};
use crate::threads::blocking;

#[tonic::async_trait]
impl Cluster for Service {
    type WorkersStream = Stream<v1::Worker>;
    type BackupStream = Stream<v1::Chunk>;

    async fn workers(&self, _: Request<v1::WorkersRequest>) -> Reply<Self::WorkersStream> {
        stream_of(self.scheduler.call(|it, now| it.list_workers(now)).await?)
    }

    async fn readmit(&self, request: Request<v1::ReadmitRequest>) -> Reply<v1::ReadmitResponse> {
        self.scheduler.ask(move |it, _| it.readmit(&request.get_ref().name)).await?;
        Ok(Response::new(v1::ReadmitResponse {}))
    }

    async fn backup(&self, _: Request<v1::BackupRequest>) -> Reply<Self::BackupStream> {
        let snapshot = self.scheduler.ask(|it, _| it.snapshot()).await?;
        stream(|sender| blocking(move || export::write(&snapshot, sender).map_err(refusal)))
    }

    async fn restore(&self, request: Request<Streaming<v1::Chunk>>) -> Reply<v1::RestoreResponse> {
        let (service, chunks) = (self.clone(), request.into_inner());
        let jobs = blocking(move || service.load(service.receive_export(chunks)?)).await?;
        Ok(Response::new(v1::RestoreResponse { jobs }))
    }

    async fn prune(&self, request: Request<v1::PruneRequest>) -> Reply<v1::PruneResponse> {
        let (scheduler, age) = (self.scheduler.clone(), request.get_ref().older_than_seconds);
        blocking(move || prune(&scheduler, age.map(Duration::from_secs))).await.map(Response::new)
    }
}

impl Service {
    /// Keeps an export in a nameless file beside the store, and checks it.
    fn receive_export(&self, mut chunks: Streaming<v1::Chunk>) -> Result<File, Status> {
        let mut file = tempfile::tempfile_in(&self.settings.state).map_err(refusal)?;
        while let Some(chunk) = Handle::current().block_on(chunks.message())? {
            space::check_disk(&self.settings.state)?;
            file.write_all(&chunk.data).map_err(refusal)?;
        }
        // The export is not compressed, and the store that is made from it will take no more space
        // than the export does.
        let bytes = file.stream_position().map_err(refusal)?;
        space::check(&self.scheduler, &self.settings.state, bytes / 3, 0)?;
        let checked = file.rewind().and_then(|()| export::check_export(&mut file));
        checked.and_then(|()| file.rewind()).map(|()| file).map_err(refusal)
    }

    /// Returns the number of jobs in the export.
    fn load(&self, export: File) -> Result<u64, Status> {
        self.scheduler.ask_now(|it, _| it.begin_restore())?;
        let put = |page| {
            space::check_disk(&self.settings.state)?;
            self.scheduler.call_now(|it, _| it.put_all(page))
        };
        let (mut page, mut bytes) = (vec![], 0);
        let read = export::read(export, |pair| {
            bytes += pair.0.0.len() + pair.1.len();
            page.push(pair);
            if bytes > PAGE_BYTES {
                bytes = 0;
                put(std::mem::take(&mut page)).map_err(|it| io::Error::other(it.message()))?;
            }
            Ok(())
        });
        let loaded = read.map_err(refusal).and_then(|()| put(page));
        let is_whole = loaded.is_ok();
        let jobs = self.scheduler.call_now(move |it, _| it.end_restore(is_whole))?;
        loaded.map(|()| jobs)
    }
}
