//! `galley verify`. A local run is the cluster in one process, and takes the same path.

use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use galley_coordinator::{Embedded, StoreError};
use galley_plumbing::ConnectArgs;
use galley_proto::v1;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::client::{Client, TOO_OLD_TO_CROSS_CHECK, is_pipe};
use crate::display::Display;
use crate::job_args::JobArgs;
use crate::left_running::{JobState, LeftRunning};
use crate::local_worker::LocalWorker;
use crate::outputs::{OutputArgs, Outputs};
use crate::text::warn;
use crate::{draft, inputs, summary};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    worker: LocalWorker,
    /// The local store [default: the user's state folder]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Use a cluster, such as http://127.0.0.1:7117
    #[arg(long, value_name = "URL", help_heading = "Cluster")]
    coordinator: Option<String>,
    #[command(flatten, next_help_heading = "Cluster")]
    connect: ConnectArgs,
}

/// The exit status of a shell's child that was interrupted.
const INTERRUPTED: u8 = 130;

/// How long an interrupted run waits for a cluster to cancel its job.
const CANCEL_LIMIT: Duration = Duration::from_secs(3);

struct Run {
    settings: v1::JobSettings,
    files: Vec<PathBuf>,
    outputs: Outputs,
    interrupt: CancellationToken,
    /// A local job ends with the process, so only a cluster's has this.
    left_running: Option<Arc<LeftRunning>>,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let (settings, files) = (args.job.settings(), inputs::gather(&args.job.paths)?);
    let left_running =
        args.coordinator.as_ref().map(|url| Arc::new(LeftRunning::at(url, &args.connect)));
    let interrupt = galley_plumbing::on_interrupt_with({
        let left_running = left_running.clone();
        move || {
            draft::discard_all();
            left_running.inspect(|it| it.tell());
        }
    })?;
    let run = Run { settings, files, outputs: args.outputs.prepare()?, interrupt, left_running };
    let span = tracing::info_span!("verify", name = run.settings.name);
    match &args.coordinator {
        Some(url) => on_cluster(run, url, &args.connect).instrument(span).await,
        None => locally(run, &args).instrument(span).await,
    }
}

async fn on_cluster(run: Run, url: &str, connect: &ConnectArgs) -> Result<ExitCode> {
    let (interrupt, left_running) = (run.interrupt.clone(), run.left_running.clone());
    let Some(reached) = interrupt.run_until_cancelled(Client::reach(url, connect)).await else {
        return Ok(INTERRUPTED.into());
    };
    let mut client = reached?;
    client.interrupt = interrupt.clone();
    let outcome = run.through(&client, interrupt.clone()).await;
    if !interrupt.is_cancelled() {
        return outcome;
    }
    if let Err(error) = outcome {
        warn(format!("galley: interrupted: {error:#}"));
    }
    left_running.inspect(|it| it.tell());
    Ok(INTERRUPTED.into())
}

async fn locally(run: Run, args: &Args) -> Result<ExitCode> {
    let (settings, files, interrupt) =
        (run.settings.clone(), run.files.clone(), run.interrupt.clone());
    let outcome = on_local_store(run, args).await;
    let is_damage = |it: &anyhow::Error| matches!(it.downcast_ref(), Some(StoreError::Damaged(_)));
    if !outcome.as_ref().is_err_and(is_damage) {
        return outcome;
    }
    // The damage came to light during the run, and the store has been set aside.
    ensure!(
        !files.iter().any(|it| is_pipe(it)),
        "a pipe cannot be read twice, so run the command again"
    );
    let again =
        Run { settings, files, outputs: args.outputs.prepare()?, interrupt, left_running: None };
    on_local_store(again, args).await
}

async fn on_local_store(run: Run, args: &Args) -> Result<ExitCode> {
    let state = inputs::state_folder(args.state.as_deref())?;
    let coordinator =
        Embedded::for_run(&state).with_context(|| format!("cannot open {}", state.display()))?;

    // On an interrupt the worker hands back what it has proved, and only then is the job cancelled.
    let (stop, stopped) = (run.interrupt.clone(), CancellationToken::new());
    let work = async {
        galley_worker::run(coordinator.connection(), args.worker.settings(), stop).await?;
        stopped.cancel();
        std::future::pending().await
    };
    let client = Client::on(&coordinator.connection());
    let outcome = tokio::select! {
        biased;
        () = coordinator.failed() => Err(anyhow!("the store failed")),
        outcome = work => outcome,
        outcome = run.through(&client, stopped.clone()) => outcome,
    };
    coordinator.close().await.and(outcome)
}

impl Run {
    /// Once `stopped`, the job is cancelled; what it has found is still reported.
    async fn through(self, client: &Client, stopped: CancellationToken) -> Result<ExitCode> {
        self.note(JobState::Submitting);
        let submitted =
            self.interrupt.run_until_cancelled(client.submit(&self.settings, &self.files));
        let Some(job) = submitted.await.transpose()?.map(|job| job.id) else {
            return Ok(INTERRUPTED.into());
        };
        self.note(JobState::Running(job));
        let ended = self.follow(client, job, &stopped).await?;
        self.note(JobState::None);
        // An older release may have taken over the store while the job was running.
        ensure!(ended.cross_check || !self.settings.cross_check, TOO_OLD_TO_CROSS_CHECK);

        let comparison = self.outputs.deliver(client, job, &self.settings.name).await?;
        comparison.iter().try_for_each(|it| summary::list(&it.changes))?;
        let status = summary::conclude(&ended)?;
        let status = comparison.as_ref().map_or(Ok(status), summary::compare)?;
        if !stopped.is_cancelled() {
            return Ok(status);
        }
        warn("galley: interrupted; run it again, without --fresh, to carry on");
        Ok(INTERRUPTED.into())
    }

    /// Shows the job until it has ended, and cancels it once `stopped`.
    async fn follow(
        &self,
        client: &Client,
        job: u64,
        stopped: &CancellationToken,
    ) -> Result<v1::Job> {
        let mut display = Display::new(None)?;
        display.shows_findings = !self.outputs.has_baseline();
        let mut watching = pin!(client.watch(job, |update| display.show(update)));
        tokio::select! {
            biased;
            () = stopped.cancelled() => {}
            ended = &mut watching => return ended,
        }
        let limit = if self.left_running.is_some() { CANCEL_LIMIT } else { Duration::MAX };
        let cancelled = tokio::time::timeout(limit, client.cancel(job)).await;
        cancelled.map_err(|_| anyhow!("the coordinator does not answer"))??;
        self.note(JobState::None);
        watching.await
    }

    fn note(&self, state: JobState) {
        self.left_running.iter().for_each(|it| it.note(state));
    }
}
