//! Real Galley processes on loopback, for tests and benchmarks. Anything unexpected panics.

mod chaos;
#[cfg(target_os = "linux")]
mod descendant;
mod link;
mod mock_worker;
mod process;
mod site;

pub use chaos::{Disturbances, verify_under_chaos};
#[cfg(target_os = "linux")]
pub use descendant::Descendant;
pub use link::Link;
pub use mock_worker::MockWorker;
#[cfg(unix)]
pub use nix::sys::signal::Signal;
pub use process::{Process, wait_until};
pub use site::{Coordinator, Outcome, Site, essence};
