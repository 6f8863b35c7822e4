//! `galley verify`.

use std::cell::Cell;
use std::process::ExitCode;

use anyhow::Result;
use tracing::Instrument;

use crate::job_args::JobArgs;
use crate::outputs::OutputArgs;
use crate::runner::{INTERRUPTED, RunArgs, Runner};
use crate::{inputs, summary};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let (settings, files) = (args.job.settings(), inputs::gather(&args.job.paths)?);
    let run = args.run.start()?;
    let prepared = Cell::new(Some(args.outputs.prepare()?));
    let verify = async |runner: &Runner| {
        let outputs = prepared.take().map_or_else(|| args.outputs.prepare(), Ok)?;
        let Some(job) = runner.check(&settings, &files, !outputs.replaces_findings()).await? else {
            return Ok(INTERRUPTED.into());
        };
        let delivery = outputs.deliver(runner.client, job.id, &settings.name, args.run.threads());
        let comparison = delivery.await?;
        comparison.iter().try_for_each(|it| summary::list(&it.changes))?;
        let status = summary::conclude(&job)?;
        Ok(runner.conclude(comparison.as_ref().map_or(Ok(status), summary::compare)?))
    };
    run.with(&files, verify).instrument(tracing::info_span!("verify", name = settings.name)).await
}
