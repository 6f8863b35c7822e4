//! The `galley` program.

mod client;
mod command_line;
mod commands;
mod display;
mod double_click;
mod draft;
mod findings;
mod inputs;
mod job_args;
mod latex;
mod left_running;
mod local_worker;
mod outputs;
mod runner;
mod suggestions;
mod summary;
mod text;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use commands::{
    app, backup, convert, duplicates, jobs, mark, prune, rules, schedule, solve, vary, verify,
};
use galley_plumbing::{Remote, TelemetryArgs};

/// Cook-checks chess problems: finds every solution, and says whether a problem is sound.
#[derive(Parser)]
#[command(name = "galley", version = galley_engine::VERSION)]
enum Command {
    /// Set up and check problems in your browser; a double-click on the program does the same
    App(Traced<app::Args>),
    /// Cook-check files, or folders of them; wait; print the findings and a summary
    Verify(Traced<verify::Args>),
    /// Read problems in any known format, and print their solutions as Popeye does
    Solve(solve::Args),
    /// Check the neighbours of a problem: superfluous units, other placements, twins and repairs
    Vary(Traced<vary::Args>),
    /// Write the verdicts into a copy of an Olive or PGN file
    Mark(Traced<mark::Args>),
    /// List the records that repeat an earlier one, also if mirrored, rotated or shifted
    Duplicates(duplicates::Args),
    /// Write archives in any known format again, for Popeye or for Olive
    Convert(convert::Args),
    /// List the fairy conditions, or explain one
    Rules(rules::Args),
    /// Hand files to a coordinator, and print the job's number without waiting
    Submit(Traced<jobs::Submit>),
    /// List a coordinator's jobs
    Jobs(Remote),
    /// Follow a job to its end; leaving does not affect it
    Watch(jobs::Target),
    /// Write the report of a job that has ended; without flags, as JSON lines to standard output
    Report(jobs::Report),
    /// Stop a job; its progress is kept for the next
    Cancel(jobs::Target),
    /// Remove a job and its report, to reuse their space
    Delete(jobs::Target),
    /// List a coordinator's workers, and why any is shut out
    Workers(jobs::Workers),
    /// Keep checks that repeat, such as a nightly one, in a coordinator
    #[command(subcommand)]
    Schedule(schedule::Command),
    /// Write a checksummed export of a coordinator's store
    Backup(backup::Args),
    /// Load an export into an empty store
    Restore(backup::Args),
    /// Remove old stored searches; jobs and reports stay
    Prune(prune::Args),
}

#[derive(clap::Args)]
struct Traced<T: clap::Args> {
    #[command(flatten)]
    args: T,
    #[command(flatten)]
    telemetry: TelemetryArgs,
}

impl<T: clap::Args> Traced<T> {
    async fn run(self, command: impl AsyncFnOnce(T) -> Result<ExitCode>) -> Result<ExitCode> {
        let telemetry = self.telemetry.start("galley", "galley=warn")?;
        let outcome = command(self.args).await;
        telemetry.finish().await;
        outcome
    }
}

fn main() -> ExitCode {
    galley_worker::search_if_child();
    let (mut args, is_double_clicked) = (command_line::read(), double_click::is_double_clicked());
    args.extend(is_double_clicked.then(|| "app".into()));
    let outcome = match galley_plumbing::parse_args(args) {
        // It needs no runtime, and Olive starts it for every problem.
        Command::Solve(args) => solve::run(&args),
        command => run_with_runtime(command),
    };
    outcome.unwrap_or_else(|error| {
        let is_pipe = |it: &std::io::Error| it.kind() == std::io::ErrorKind::BrokenPipe;
        if !error.downcast_ref().is_some_and(is_pipe) {
            text::warn(format!("galley: {error:#}"));
        }
        if is_double_clicked {
            double_click::let_user_read();
        }
        ExitCode::from(2)
    })
}

fn run_with_runtime(command: Command) -> Result<ExitCode> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let outcome = runtime.block_on(async {
        // The commands that search listen for themselves, since they have work to save.
        if !matches!(
            command,
            Command::App(_) | Command::Verify(_) | Command::Vary(_) | Command::Mark(_)
        ) {
            galley_plumbing::clean_up_on_interrupt(draft::discard_all)?;
        }
        match command {
            Command::App(traced) => traced.run(app::run).await,
            Command::Verify(traced) => traced.run(verify::run).await,
            Command::Solve(args) => solve::run(&args),
            Command::Vary(traced) => traced.run(vary::run).await,
            Command::Mark(traced) => traced.run(mark::run).await,
            Command::Duplicates(args) => duplicates::run(&args),
            Command::Rules(args) => rules::run(&args),
            Command::Convert(args) => convert::run(&args),
            Command::Schedule(command) => schedule::run(command).await,
            Command::Submit(traced) => traced.run(jobs::submit).await,
            Command::Jobs(remote) => jobs::list(remote).await,
            Command::Watch(target) => jobs::watch(target).await,
            Command::Report(report) => jobs::report(report).await,
            Command::Cancel(target) => jobs::cancel(target).await,
            Command::Delete(target) => jobs::delete(target).await,
            Command::Workers(args) => jobs::workers(args).await,
            Command::Backup(args) => backup::backup(args).await,
            Command::Restore(args) => backup::restore(args).await,
            Command::Prune(args) => prune::run(args).await,
        }
    });
    runtime.shutdown_background();
    outcome
}
