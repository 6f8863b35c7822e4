//! The coordinator cuts jobs into units, hands them to workers over gRPC, and keeps the books of
//! every proof in its store.
//!
//! [`Coordinator`] serves a cluster. [`Embedded`] is the same coordinator for one process.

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
mod space;
mod store;
mod threads;
mod upload;

pub use embedded::Embedded;
pub use server::Coordinator;
pub use settings::Settings;
pub use store::StoreError;
pub use store::export::check_export;
