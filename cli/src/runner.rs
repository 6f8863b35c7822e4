//! Runs jobs and waits for them. A local run is the cluster in one process, and takes the same path.

use std::io::Write;
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use galley_archive::ReportLine;
use galley_coordinator::{Embedded, StoreError};
use galley_plumbing::ConnectArgs;
use galley_proto::v1;
use tokio_util::sync::CancellationToken;

use crate::client::{Client, TOO_OLD_TO_CROSS_CHECK, is_pipe};
use crate::display::Display;
use crate::left_running::{JobState, LeftRunning};
use crate::local_worker::LocalWorker;
use crate::text::warn;
use crate::{draft, inputs};

/// Where the searches are run.
#[derive(clap::Args)]
pub(crate) struct RunArgs {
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
pub(crate) const INTERRUPTED: u8 = 130;

/// How long an interrupted run waits for a cluster to cancel its job.
const CANCEL_LIMIT: Duration = Duration::from_secs(3);

/// A run that listens for interrupts, and has not reached its coordinator yet.
pub(crate) struct Run<'a> {
    args: &'a RunArgs,
    interrupt: CancellationToken,
    /// A local job ends with the process, so only a cluster's has this.
    left_running: Option<Arc<LeftRunning>>,
}

/// Hands jobs to the coordinator of a run.
pub(crate) struct Runner<'a> {
    pub(crate) client: &'a Client,
    run: &'a Run<'a>,
    /// Once this is cancelled, so is the job; what it has found is still reported.
    stopped: CancellationToken,
}

impl RunArgs {
    pub(crate) fn start(&self) -> Result<Run<'_>> {
        let left_running =
            self.coordinator.as_ref().map(|url| Arc::new(LeftRunning::at(url, &self.connect)));
        let interrupt = galley_plumbing::on_interrupt_with({
            let left_running = left_running.clone();
            move || {
                draft::discard_all();
                left_running.inspect(|it| it.tell());
            }
        })?;
        Ok(Run { args: self, interrupt, left_running })
    }

    /// The threads for the work that this process does itself.
    pub(crate) fn threads(&self) -> usize {
        self.worker.settings().threads
    }
}

impl Run<'_> {
    /// `work` reads these files, and is done again if the local store turns out to be damaged.
    pub(crate) async fn with(
        &self,
        files: &[PathBuf],
        work: impl AsyncFn(&Runner) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        if let Some(url) = &self.args.coordinator {
            return self.on_cluster(url, work).await;
        }
        let outcome = self.on_local_store(&work).await;
        let is_damage =
            |it: &anyhow::Error| matches!(it.downcast_ref(), Some(StoreError::Damaged(_)));
        if !outcome.as_ref().is_err_and(is_damage) {
            return outcome;
        }
        // The damage came to light during the run, and the store has been set aside.
        ensure!(
            !files.iter().any(|it| is_pipe(it)),
            "a pipe cannot be read twice, so run the command again"
        );
        self.on_local_store(&work).await
    }

    async fn on_cluster(
        &self,
        url: &str,
        work: impl AsyncFn(&Runner) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let (interrupt, reaching) = (&self.interrupt, Client::reach(url, &self.args.connect));
        let Some(reached) = interrupt.run_until_cancelled(reaching).await else {
            return Ok(INTERRUPTED.into());
        };
        let mut client = reached?;
        client.interrupt = interrupt.clone();
        let outcome =
            work(&Runner { client: &client, run: self, stopped: interrupt.clone() }).await;
        if !interrupt.is_cancelled() {
            return outcome;
        }
        if let Err(error) = outcome {
            warn(format!("galley: interrupted: {error:#}"));
        }
        self.left_running.iter().for_each(|it| it.tell());
        Ok(INTERRUPTED.into())
    }

    async fn on_local_store(
        &self,
        work: &impl AsyncFn(&Runner) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let state = inputs::state_folder(self.args.state.as_deref())?;
        let coordinator = Embedded::for_run(&state)
            .with_context(|| format!("cannot open {}", state.display()))?;

        // On an interrupt the worker hands back what it has proved, and only then is the job cancelled.
        let (stop, stopped) = (self.interrupt.clone(), CancellationToken::new());
        let search = async {
            galley_worker::run(coordinator.connection(), self.args.worker.settings(), stop).await?;
            stopped.cancel();
            std::future::pending().await
        };
        let client = Client::on(&coordinator.connection());
        let runner = Runner { client: &client, run: self, stopped: stopped.clone() };
        let outcome = tokio::select! {
            biased;
            () = coordinator.failed() => Err(anyhow!("the store failed")),
            outcome = search => outcome,
            outcome = work(&runner) => outcome,
        };
        coordinator.close().await.and(outcome)
    }
}

impl Runner<'_> {
    /// The job once it has ended, or `None` if the run was interrupted before it had begun.
    pub(crate) async fn check(
        &self,
        settings: &v1::JobSettings,
        files: &[PathBuf],
        shows_findings: bool,
    ) -> Result<Option<v1::Job>> {
        self.note(JobState::Submitting);
        let submitted = self.run.interrupt.run_until_cancelled(self.client.submit(settings, files));
        let Some(job) = submitted.await.transpose()?.map(|job| job.id) else { return Ok(None) };
        self.note(JobState::Running(job));
        let ended = self.follow(job, shows_findings).await?;
        self.note(JobState::None);
        // An older release may have taken over the store while the job was running.
        ensure!(ended.cross_check || !settings.cross_check, TOO_OLD_TO_CROSS_CHECK);
        Ok(Some(ended))
    }

    /// The whole report of a job that has ended.
    pub(crate) async fn lines(&self, job: u64) -> Result<Vec<ReportLine>> {
        let mut report = vec![];
        self.client.report(job, |bytes| Ok(report.write_all(bytes)?)).await?;
        let lines = serde_json::Deserializer::from_slice(&report).into_iter();
        lines.collect::<Result<_, _>>().context("the coordinator is a newer Galley")
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.is_cancelled()
    }

    /// The exit status of a run that has otherwise come to this one.
    pub(crate) fn conclude(&self, status: ExitCode) -> ExitCode {
        if !self.is_stopped() {
            return status;
        }
        warn("galley: interrupted; run it again, without --fresh, to carry on");
        INTERRUPTED.into()
    }

    /// Shows the job until it has ended, and cancels it once the run is stopped.
    async fn follow(&self, job: u64, shows_findings: bool) -> Result<v1::Job> {
        let (client, mut display) = (self.client, Display::new(None)?);
        display.shows_findings = shows_findings;
        let mut watching = pin!(client.watch(job, |update| display.show(update)));
        tokio::select! {
            biased;
            () = self.stopped.cancelled() => {}
            ended = &mut watching => return ended,
        }
        let limit = if self.run.left_running.is_some() { CANCEL_LIMIT } else { Duration::MAX };
        let cancelled = tokio::time::timeout(limit, client.cancel(job)).await;
        cancelled.map_err(|_| anyhow!("the coordinator does not answer"))??;
        self.note(JobState::None);
        watching.await
    }

    fn note(&self, state: JobState) {
        self.run.left_running.iter().for_each(|it| it.note(state));
    }
}
