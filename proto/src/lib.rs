//! Galley's gRPC interface. The `.proto` files are the contract, and this is their generated code.
//!
//! Messages gain fields over time, so build them with `..Default::default()`.

use std::time::Duration;

/// The package `galley.v1`.
#[allow(missing_docs, clippy::all)]
pub mod v1 {
    tonic::include_proto!("galley.v1");
}

/// The encoded descriptors, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest message that Galley's programs accept. Files and reports travel in chunks.
pub const LARGEST_MESSAGE: usize = 32 << 20;

/// The size of those chunks.
pub const CHUNK: usize = 256 << 10;

/// A duration as the messages carry it.
pub fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}
