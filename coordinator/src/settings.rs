use std::path::PathBuf;
use std::time::Duration;

use galley_plumbing::Token;

/// How a coordinator runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folder of its store.
    pub state: PathBuf,
    /// How long a worker may be silent before its work units go to others.
    pub lease: Duration,
    /// The share of results, from 0 to 1, that are run again on another worker.
    pub audit: f64,
    /// The most bytes in the files of one job, as they are sent and also once they are unpacked.
    pub largest_upload: u64,
    /// The most records in one job.
    pub most_records: u64,
    /// The folders in and below which schedules may read archives.
    pub archive_roots: Vec<PathBuf>,
    /// If set, workers must show it.
    pub worker_token: Option<Token>,
    /// If set, clients must show it.
    pub client_token: Option<Token>,
    /// A certificate chain and its private key, both PEM, to serve TLS.
    pub tls: Option<tonic::transport::Identity>,
}

impl Settings {
    /// The defaults, with the store in this folder.
    pub fn new(state: impl Into<PathBuf>) -> Settings {
        Settings {
            state: state.into(),
            lease: Duration::from_secs(15),
            audit: 0.0,
            largest_upload: 4 << 30,
            most_records: 10_000_000,
            archive_roots: vec![],
            worker_token: None,
            client_token: None,
            tls: None,
        }
    }
}
