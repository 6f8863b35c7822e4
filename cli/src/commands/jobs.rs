//! The commands that manage a cluster's jobs.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use galley_engine::Mark;
use galley_plumbing::Remote;
use galley_proto::v1;
use tracing::Instrument;

use crate::client::{Client, refused};
use crate::display::{Display, moment, print_table, roughly};
use crate::inputs;
use crate::job_args::JobArgs;
use crate::outputs::OutputArgs;
use crate::summary::{self, Tally};

#[derive(clap::Args)]
pub(crate) struct Submit {
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The job's number
    job: u64,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Args)]
pub(crate) struct Report {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(clap::Args)]
pub(crate) struct Workers {
    /// Let a worker that was shut out join again, and with it the others of its machine
    #[arg(long, value_name = "NAME")]
    readmit: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn submit(args: Submit) -> Result<ExitCode> {
    let (files, settings) = (inputs::gather(&args.job.paths)?, args.job.settings());
    let span = tracing::info_span!("submit", name = settings.name);
    let job = Client::of(&args.remote).await?.submit(&settings, &files).instrument(span).await?;
    writeln!(io::stdout(), "{}", job.id)?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) async fn watch(target: Target) -> Result<ExitCode> {
    let client = Client::of(&target.remote).await?;
    let mut display = Display::new(Some(Duration::ZERO))?;
    let ended = client.watch(target.job, |update| display.show(update)).await?;
    drop(display);
    summary::conclude(&ended)
}

pub(crate) async fn report(Report { target, outputs }: Report) -> Result<ExitCode> {
    let (outputs, client) = (outputs.prepare()?, Client::of(&target.remote).await?);
    if outputs.is_empty() {
        let mut out = crate::text::stdout_for_file();
        client.report(target.job, |bytes| Ok(out.write_all(bytes)?)).await?;
        out.flush()?;
    }
    let title = format!("Job {}", target.job);
    match outputs.deliver(&client, target.job, &title, galley_plumbing::cores()).await? {
        Some(comparison) => {
            summary::list(&comparison.changes).and_then(|()| summary::compare(&comparison))
        }
        None => Ok(ExitCode::SUCCESS),
    }
}

pub(crate) async fn cancel(Target { job, remote }: Target) -> Result<ExitCode> {
    let job =
        Client::of(&remote).await?.jobs.cancel(v1::JobRequest { job }).await.map_err(refused)?;
    if job.get_ref().state() == v1::JobState::Finished {
        eprintln!("galley: job {} had finished already", job.get_ref().id);
    }
    Ok(ExitCode::SUCCESS)
}

pub(crate) async fn delete(Target { job, remote }: Target) -> Result<ExitCode> {
    Client::of(&remote).await?.jobs.delete(v1::JobRequest { job }).await.map_err(refused)?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) async fn list(remote: Remote) -> Result<ExitCode> {
    let mut jobs =
        Client::of(&remote).await?.jobs.list(v1::ListRequest {}).await.map_err(refused)?;
    let mut rows = vec![];
    while let Some(job) = jobs.get_mut().message().await.map_err(refused)? {
        rows.push([
            job.id.to_string(),
            job.state().as_str_name().trim_start_matches("JOB_STATE_").to_lowercase(),
            job.priority.to_string(),
            format!("{}/{}", job.verdicts.values().sum::<u64>(), job.entries),
            Tally::of(&job)?.count(Mark::Unsound).to_string(),
            roughly(Duration::from_micros(job.search_micros)),
            moment(job.submitted_unix_seconds),
            job.name,
        ]);
    }
    print_table(["JOB", "STATE", "PRIORITY", "CHECKED", "C-", "SEARCH", "SUBMITTED", "NAME"], rows)
}

pub(crate) async fn workers(Workers { readmit, remote }: Workers) -> Result<ExitCode> {
    let mut cluster = Client::of(&remote).await?.cluster;
    if let Some(name) = readmit {
        cluster.readmit(v1::ReadmitRequest { name }).await.map_err(refused)?;
    }
    let mut workers = cluster.workers(v1::WorkersRequest {}).await.map_err(refused)?;
    let mut rows = vec![];
    while let Some(worker) = workers.get_mut().message().await.map_err(refused)? {
        let state = match (worker.distrusted, worker.units_running) {
            (true, _) => "distrusted",
            (false, _) if !worker.shut_out.is_empty() => "shut out",
            (false, 0) => "idle",
            (false, _) => "busy",
        };
        rows.push([
            worker.name,
            state.into(),
            worker.threads.to_string(),
            worker.units_running.to_string(),
            worker.units_finished.to_string(),
            roughly(Duration::from_micros(worker.silent_micros)),
            worker.shut_out,
        ]);
    }
    print_table(["WORKER", "STATE", "THREADS", "RUNNING", "FINISHED", "SILENT", "REASON"], rows)
}
