//! The gRPC services. They translate, and leave every decision to the scheduler.

mod access;
mod cluster;
pub(crate) mod job_settings;
mod jobs;
mod schedules;
mod work;

use std::io::{self, Write};
use std::pin::Pin;

use galley_proto::v1::cluster_server::ClusterServer;
use galley_proto::v1::jobs_server::JobsServer;
use galley_proto::v1::schedules_server::SchedulesServer;
use galley_proto::v1::work_server::WorkServer;
use galley_proto::{CHUNK, LARGEST_MESSAGE, v1};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;
use tonic::{Response, Status};

use crate::Settings;
use crate::scheduler::Denial;
use crate::scheduler_thread::SchedulerHandle;
use access::Guard;

type Stream<T> = Pin<Box<dyn tokio_stream::Stream<Item = Result<T, Status>> + Send>>;
type Reply<T> = Result<Response<T>, Status>;

#[derive(Clone)]
struct Service {
    scheduler: SchedulerHandle,
    settings: Settings,
}

pub(crate) fn routes(scheduler: &SchedulerHandle, settings: &Settings) -> Routes {
    let service = Service { scheduler: scheduler.clone(), settings: settings.clone() };
    let clients = Guard::new("client", settings.client_token.as_ref());
    let workers = Guard::new("worker", settings.worker_token.as_ref());
    let work = WorkServer::new(service.clone()).max_decoding_message_size(LARGEST_MESSAGE);
    Routes::new(InterceptedService::new(work, workers))
        .add_service(JobsServer::with_interceptor(service.clone(), clients.clone()))
        .add_service(SchedulesServer::with_interceptor(service.clone(), clients.clone()))
        .add_service(ClusterServer::with_interceptor(service, clients))
}

/// Adds gRPC's standard health and reflection services. They reveal nothing, and need no token.
pub(crate) fn with_standard_services(routes: Routes) -> anyhow::Result<Routes> {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(galley_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(routes
        .add_service(tonic_health::server::health_reporter().1)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

impl From<Denial> for Status {
    fn from(denial: Denial) -> Status {
        let message = denial.to_string();
        match denial {
            Denial::NoSuchJob(_)
            | Denial::NoSuchSchedule(_)
            | Denial::NotJoined
            | Denial::NotShutOut(_) => Status::not_found(message),
            Denial::ScheduleExists(_) => Status::already_exists(message),
            Denial::StillRunning(_) | Denial::IsBaseline(..) | Denial::HasJobs => {
                Status::failed_precondition(message)
            }
            Denial::ShutOut(..) => Status::permission_denied(message),
            Denial::Restoring => Status::unavailable(message),
        }
    }
}

/// Sends the messages of one response stream.
struct StreamSender<T>(mpsc::Sender<Result<T, Status>>);

impl<T> StreamSender<T> {
    /// Fails once the client has hung up.
    async fn send(&self, message: T) -> Result<(), Status> {
        self.0.send(Ok(message)).await.map_err(|_| Status::cancelled("the client has gone"))
    }
}

impl Write for StreamSender<v1::Chunk> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let data = &bytes[..bytes.len().min(CHUNK)];
        let sent = self.0.blocking_send(Ok(v1::Chunk { data: data.into() }));
        sent.map(|()| data.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A response stream that `produce` feeds, no faster than the client reads.
fn stream<T, F>(produce: impl FnOnce(StreamSender<T>) -> F) -> Reply<Stream<T>>
where
    T: Send + 'static,
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let (sender, receiver) = mpsc::channel(2);
    let producing = produce(StreamSender(sender.clone()));
    tokio::spawn(async move {
        if let Err(status) = producing.await {
            drop(sender.send(Err(status)).await);
        }
    });
    Ok(Response::new(Box::pin(ReceiverStream::new(receiver))))
}

fn stream_of<T: Send + 'static>(messages: Vec<T>) -> Reply<Stream<T>> {
    Ok(Response::new(Box::pin(tokio_stream::iter(messages.into_iter().map(Ok)))))
}
