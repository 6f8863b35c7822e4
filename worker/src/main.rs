//! The `galley-worker` program.

use std::num::NonZeroU16;
use std::process::ExitCode;

use bytesize::ByteSize;
use clap::Parser;
use galley_plumbing::{ConnectArgs, Connection, TelemetryArgs};
use galley_worker::Settings;

/// Searches for a Galley coordinator. On SIGTERM it hands its work back and leaves.
#[derive(Parser)]
#[command(version = galley_engine::VERSION)]
struct Args {
    /// The coordinator's address
    #[arg(
        long,
        env = "GALLEY_COORDINATOR",
        value_name = "URL",
        default_value = "http://127.0.0.1:7117"
    )]
    coordinator: String,
    /// Solver threads [default: all cores]
    #[arg(long, env = "GALLEY_THREADS", value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Hash memory, all threads together
    #[arg(long, env = "GALLEY_MEMORY", value_name = "SIZE", default_value = "1GiB")]
    memory: ByteSize,
    /// The name under which its results are recorded [default: host and process]
    #[arg(long, env = "GALLEY_NAME")]
    name: Option<String>,
    #[command(flatten)]
    connect: ConnectArgs,
    #[command(flatten)]
    telemetry: TelemetryArgs,
}

#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    run(Args::parse()).await.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("galley-worker: {error:#}");
        ExitCode::from(2)
    })
}

async fn run(args: Args) -> anyhow::Result<()> {
    let telemetry = args.telemetry.start("galley-worker", "warn,galley=info")?;
    let mut settings = Settings::default();
    settings.name = args.name.unwrap_or(settings.name);
    settings.threads = args.threads.map_or(settings.threads, |threads| threads.get().into());
    settings.memory = args.memory.as_u64();
    let connection = Connection::to(&args.coordinator, &args.connect)?;
    let outcome = galley_worker::run(connection, settings, galley_plumbing::on_interrupt()?).await;
    telemetry.finish().await;
    outcome
}
