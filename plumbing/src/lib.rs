//! What Galley's three programs share and that is not chess: connections, retries, logging,
//! signals, limits and help.

mod allowance;
mod connection;
mod help;
mod retry;
mod signal;
mod telemetry;
mod token;

pub use allowance::{cores, memory_limit};
pub use connection::{ConnectArgs, Connection, Credentials, PING_TIMEOUT, Remote, WINDOW};
pub use help::parse_args;
pub use retry::{Backoff, explain, is_transient};
pub use signal::{clean_up_on_interrupt, on_interrupt, on_interrupt_with};
pub use telemetry::{Telemetry, TelemetryArgs, continue_trace, traceparent};
pub use token::Token;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Reads a flag such as `5ms` or `2h`, which must be more than zero.
pub fn parse_duration(text: &str) -> Result<std::time::Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration.as_micros() > 0 => Ok(duration),
        _ => Err("expected a time with its unit, such as 500ms, 30s or 2h".into()),
    }
}

/// A path as reports give it: with `/` on every system, so that they can be compared.
pub fn portable_name(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
