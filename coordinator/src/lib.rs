//! The coordinator cuts jobs into work units, hands them to workers over gRPC, and records the
//! progress of every search in its store.
//!
//! [`Coordinator`] serves a cluster. [`Embedded`] is the same coordinator for one process.
//!
//! The code uses these words:
//!
//! - A *job* checks some archives, and has an *entry* for each of their records. An entry ends with
//!   a *line* in the job's report.
//! - A *task* is one thing to solve: a twin, or one half of a duplex. An entry's *search* has a
//!   *ledger* for each task, which holds the solutions found and the *slices* (the parts of the
//!   search) that are still open.
//! - A *work unit* is what one thread of a worker is given: one slice, or a bundle of small ones.
//!   The worker holds it on a *lease*, which its heartbeats renew.
//! - A *fact* is an entry of a worker's transposition table. The costliest travel with results and
//!   work units, so that other workers need not prove them again.
//! - A *watcher* is a client that follows a job. It is sent each *finding*, which is the line of an
//!   entry that is C-, C? or an error.
//! - A search is *published* when it is stored for later jobs to reuse.

mod embedded;
mod grpc;
mod http;
mod intake;
mod nightly;
mod prune;
mod report;
mod scheduler;
mod scheduler_thread;
mod self_test;
mod server;
mod settings;
#[cfg(feature = "simulation")]
pub mod simulation;
mod space;
mod store;
mod threads;
mod upload;

pub use embedded::Embedded;
pub use server::Coordinator;
pub use settings::Settings;
pub use store::StoreError;
pub use store::export::check_export;
