//! `galley app`: a coordinator, a worker and their pages in one process.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use galley_coordinator::{Embedded, StoreError};
use galley_plumbing::Token;
use tokio::net::TcpListener;

use crate::inputs;
use crate::local_worker::LocalWorker;
use crate::text::warn;

/// The browser keeps the user's problems under the page's address, so that should be the same at
/// every start. The later ports are for when another program has the first, and 0 is any port.
const USUAL_PORTS: [u16; 4] = [7119, 17119, 27119, 0];

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The address of the pages [default: 127.0.0.1:7119]
    #[arg(long, value_name = "ADDR")]
    http: Option<SocketAddr>,
    /// The folder in which the app keeps its store [default: the user's state folder]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_browser: bool,
    /// A file with the password that the pages ask for; needed for an address beyond loopback
    #[arg(long, value_name = "FILE")]
    client_token_file: Option<PathBuf>,
    #[command(flatten)]
    worker: LocalWorker,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let token = Token::choose(None, args.client_token_file.as_deref())?;
    if let Some(address) = args.http {
        ensure!(
            address.ip().is_loopback() || token.is_some(),
            "{address} is not a loopback address: give --client-token-file"
        );
    }
    let stop = galley_plumbing::on_interrupt()?;
    let state = inputs::state_folder(args.state.as_deref())?;
    let (store, address_file) = (state.join("app"), state.join("app-address"));
    let coordinator = match Embedded::for_app(&store) {
        Err(StoreError::Locked(_)) if let Some(address) = running_app(&address_file) => {
            println!("Galley is running already, at {}", show_page(address, &args));
            return Ok(ExitCode::SUCCESS);
        }
        opened => opened.with_context(|| format!("cannot open {}", store.display()))?,
    };
    let serve = async {
        let listener = listen(args.http).await?;
        let address = listener.local_addr()?;
        fs::write(&address_file, address.to_string())?;
        println!("Galley is running at {}", show_page(address, &args));
        println!(
            "To end it, press Quit in the page or close this window. Checks carry on at the next start."
        );
        Ok(coordinator.serve_pages(listener, token, stop.clone()).await?)
    };
    // The worker returns once it has been told to stop, and has handed back what it has proved.
    let work = galley_worker::run(coordinator.connection(), args.worker.settings(), stop.clone());
    let outcome = tokio::select! {
        biased;
        () = coordinator.failed() => Err(anyhow!("the store failed")),
        outcome = work => outcome,
        outcome = serve => outcome,
    };
    coordinator.close().await.and(outcome).map(|()| ExitCode::SUCCESS)
}

/// The address of the app that has the store open, if it answers there.
fn running_app(address_file: &Path) -> Option<SocketAddr> {
    let address = fs::read_to_string(address_file).ok()?.parse().ok()?;
    std::net::TcpStream::connect(reachable(address)).ok().map(|_| address)
}

async fn listen(given: Option<SocketAddr>) -> Result<TcpListener> {
    let usual = USUAL_PORTS.map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let addresses = given.as_ref().map_or(&usual[..], std::slice::from_ref);
    TcpListener::bind(addresses).await.with_context(|| format!("cannot listen on {}", addresses[0]))
}

/// An address such as `0.0.0.0` says where to listen, and is none that a browser can open.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip().is_unspecified() {
        true => (Ipv4Addr::LOCALHOST, address.port()).into(),
        false => address,
    }
}

/// Opens the editor in the user's browser, and returns its URL.
fn show_page(address: SocketAddr, args: &Args) -> String {
    let url = format!("http://{}/problem", reachable(address));
    if !args.no_browser
        && let Err(error) = open::that_detached(&url)
    {
        warn(format!("galley: no browser could be started ({error}); open the address yourself"));
    }
    url
}
