//! The `galley-coordinator` program.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::Parser;
use clap::builder::TypedValueParser;
use galley_coordinator::{Coordinator, Settings};
use galley_plumbing::{TelemetryArgs, Token, parse_duration};
use tokio::net::TcpListener;
use tonic::transport::Identity;

/// Cuts cook-checking jobs into work units for Galley's workers, and keeps their results.
#[derive(Parser)]
#[command(version = galley_engine::VERSION)]
struct Args {
    /// The address for gRPC
    #[arg(long, env = "GALLEY_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7117")]
    listen: SocketAddr,
    /// The address for the web pages, /metrics and /healthz [default: none]
    #[arg(long, env = "GALLEY_HTTP", value_name = "ADDR")]
    http: Option<SocketAddr>,
    /// The folder of the store
    #[arg(long, env = "GALLEY_STATE", value_name = "DIR", default_value = "galley-state")]
    state: PathBuf,
    /// How long a worker may be silent before its work units go to others
    #[arg(long, env = "GALLEY_LEASE", value_name = "D", default_value_t = usual().lease.into(), value_parser = parse_duration.map(humantime::Duration::from))]
    lease: humantime::Duration,
    /// The share of results to run again on another worker, from 0 to 1
    #[arg(long, env = "GALLEY_AUDIT", value_name = "FRACTION", default_value_t = usual().audit)]
    audit: f64,
    /// The most that the files of one job may hold, once they are unpacked
    #[arg(long, env = "GALLEY_MAX_UPLOAD", value_name = "SIZE", default_value_t = ByteSize(usual().largest_upload))]
    max_upload: ByteSize,
    /// The most records that one job may have
    #[arg(long, env = "GALLEY_MAX_RECORDS", value_name = "N", default_value_t = usual().most_records)]
    max_records: u64,
    /// A folder in and below which schedules may read archives; may be repeated [default: none]
    #[arg(long, env = "GALLEY_ARCHIVE_ROOT", value_name = "DIR")]
    archive_root: Vec<PathBuf>,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    telemetry: TelemetryArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
struct Access {
    /// The token that workers must show; prefer the variable or a file to the flag
    #[arg(long, env = "GALLEY_WORKER_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    worker_token: Option<Token>,
    /// A file that holds it
    #[arg(long, env = "GALLEY_WORKER_TOKEN_FILE", value_name = "FILE")]
    worker_token_file: Option<PathBuf>,
    /// The token that clients must show
    #[arg(long, env = "GALLEY_CLIENT_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    client_token: Option<Token>,
    /// A file that holds it
    #[arg(long, env = "GALLEY_CLIENT_TOKEN_FILE", value_name = "FILE")]
    client_token_file: Option<PathBuf>,
    /// Serve gRPC over TLS with this PEM certificate chain
    #[arg(long, env = "GALLEY_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, env = "GALLEY_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Listen beyond loopback without tokens, although anyone who can connect can forge a verdict
    #[arg(long, env = "GALLEY_INSECURE", value_parser = clap::builder::BoolishValueParser::new())]
    insecure: bool,
}

/// The library's defaults are the program's.
fn usual() -> Settings {
    Settings::new("")
}

impl Args {
    fn settings(&self) -> Result<Settings> {
        let access = &self.access;
        let mut settings = Settings::new(&self.state);
        ensure!((0.0..=1.0).contains(&self.audit), "--audit must be from 0 to 1");
        ensure!(*self.lease <= Duration::from_secs(24 * 3600), "--lease must be at most a day");
        (settings.lease, settings.audit) = (*self.lease, self.audit);
        settings.largest_upload = self.max_upload.as_u64();
        settings.most_records = self.max_records;
        for root in &self.archive_root {
            ensure!(root.is_dir(), "the archive root {} is no folder", root.display());
            settings.archive_roots.push(std::path::absolute(root)?);
        }
        let workers =
            Token::choose(access.worker_token.as_ref(), access.worker_token_file.as_deref())?;
        let clients =
            Token::choose(access.client_token.as_ref(), access.client_token_file.as_deref())?;
        ensure!(workers.is_none() || workers != clients, "the two tokens must differ");
        let is_guarded = workers.is_some() && clients.is_some();
        for address in self.http.iter().chain([&self.listen]) {
            ensure!(
                address.ip().is_loopback() || is_guarded || access.insecure,
                "{address} is not a loopback address: set a worker token and a client token, or give --insecure"
            );
        }
        (settings.worker_token, settings.client_token) = (workers, clients);
        if let (Some(certificate), Some(key)) = (&access.tls_cert, &access.tls_key) {
            settings.tls = Some(Identity::from_pem(read(certificate)?, read(key)?));
        } else if !self.listen.ip().is_loopback() {
            tracing::warn!("without TLS, problems and tokens cross the network in the clear");
        }
        Ok(settings)
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

async fn listen(address: SocketAddr, service: &str) -> Result<TcpListener> {
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    tracing::info!(service, address = %listener.local_addr()?, "listening");
    Ok(listener)
}

#[tokio::main]
async fn main() -> ExitCode {
    run(galley_plumbing::parse_args(std::env::args_os()))
        .await
        .map(|()| ExitCode::SUCCESS)
        .unwrap_or_else(|error| {
            eprintln!("galley-coordinator: {error:#}");
            ExitCode::from(2)
        })
}

async fn run(args: Args) -> Result<()> {
    let telemetry = args.telemetry.start("galley-coordinator", "warn,galley=info")?;
    let stop = galley_plumbing::on_interrupt()?;
    let coordinator = Coordinator::open(args.settings()?);
    let coordinator =
        coordinator.with_context(|| format!("cannot open {}", args.state.display()))?;
    let http = match args.http {
        Some(address) => Some(listen(address, "http").await?),
        None => None,
    };
    let outcome = coordinator.serve(listen(args.listen, "grpc").await?, http, stop).await;
    telemetry.finish().await;
    outcome
}
