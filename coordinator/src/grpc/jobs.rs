use std::io::{BufWriter, Write};
use std::time::Duration;

use galley_proto::v1::jobs_server::Jobs;
use galley_proto::{CHUNK, v1};
use tokio::runtime::Handle;
use tonic::{Request, Response, Streaming};

use super::{Reply, Service, Stream, job_settings, stream, stream_of};
use crate::intake::Intake;
use crate::report;
use crate::scheduler::{Scheduler, notes};
use crate::threads::blocking;

/// How often a watcher hears of progress.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

#[tonic::async_trait]
impl Jobs for Service {
    type ListStream = Stream<v1::Job>;
    type WatchStream = Stream<v1::WatchResponse>;
    type ReportStream = Stream<v1::Chunk>;

    async fn submit(&self, request: Request<Streaming<v1::SubmitRequest>>) -> Reply<v1::Job> {
        let trace = request.metadata().get("traceparent").and_then(|it| it.to_str().ok());
        let traceparent = trace.unwrap_or_default().chars().take(100).collect();
        let (mut parts, Service { scheduler, settings }) = (request.into_inner(), self.clone());
        let job =
            job_settings::checked(parts.message().await?.and_then(|it| it.part), traceparent)?;
        let next = move || Ok(Handle::current().block_on(parts.message())?.and_then(|it| it.part));
        let receive = move || {
            Intake::run(
                (&scheduler, &settings),
                job,
                |it| it.read_upload(next),
                Scheduler::start_job,
            )
        };
        Ok(Response::new(blocking(receive).await?.into()))
    }

    async fn list(&self, _: Request<v1::ListRequest>) -> Reply<Self::ListStream> {
        stream_of(
            self.scheduler
                .call(|it, _| it.all_jobs().into_iter().map(Into::into).collect())
                .await?,
        )
    }

    async fn watch(&self, request: Request<v1::WatchRequest>) -> Reply<Self::WatchStream> {
        let (v1::WatchRequest { job, mut findings_seen }, mut scheduler) =
            (request.into_inner(), self.scheduler.clone());
        stream(|sender| async move {
            loop {
                scheduler.endings.mark_unchanged();
                let (mut response, is_last) =
                    scheduler.ask(move |it, now| it.watch(job, findings_seen, now)).await?;
                if is_last {
                    let job = scheduler.ask(move |it, _| it.job(job)).await?;
                    response.notes = scheduler.read(move |store| notes(&job, store)).await?;
                }
                let has_findings = !response.findings.is_empty();
                findings_seen += response.findings.len() as u64;
                sender.send(response).await?;
                if is_last {
                    return Ok(());
                } else if !has_findings {
                    drop(tokio::time::timeout(WATCH_INTERVAL, scheduler.endings.changed()).await);
                }
            }
        })
    }

    async fn report(&self, request: Request<v1::JobRequest>) -> Reply<Self::ReportStream> {
        let (job, scheduler) = (request.get_ref().job, self.scheduler.clone());
        stream(|sender| {
            blocking(move || {
                let mut out = BufWriter::with_capacity(CHUNK, sender);
                report::read_text(&scheduler, job, |line| Ok(writeln!(out, "{line}")?))?;
                Ok(out.flush()?)
            })
        })
    }

    async fn cancel(&self, request: Request<v1::JobRequest>) -> Reply<v1::Job> {
        Ok(Response::new(
            self.scheduler.ask(move |it, _| it.cancel_job(request.get_ref().job)).await?.into(),
        ))
    }

    async fn delete(&self, request: Request<v1::JobRequest>) -> Reply<v1::Job> {
        Ok(Response::new(
            self.scheduler.ask(move |it, _| it.delete_job(request.get_ref().job)).await?.into(),
        ))
    }
}
