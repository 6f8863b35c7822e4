//! What the supervisor asks of whatever runs its work units, and what it hears back.

use galley_proto::v1::{ItemResult, Unit};
use tokio::sync::mpsc::UnboundedReceiver;

/// Runs several work units at once, which share their tables.
pub(crate) trait Searcher: Send + Sync {
    /// The reports end with the work unit, or with the searcher's death.
    fn start(&self, unit: Unit) -> UnboundedReceiver<Report>;

    /// Does nothing if the attempt is over.
    fn halt(&self, attempt: u64, halt: Halt);

    /// Ends an attempt that has hung, even at the cost of the others.
    fn give_up(&self, attempt: u64);

    /// Ends all its work units by the most forceful means that it has.
    fn abort(&self);

    /// Why it died, unless it lives or was aborted.
    fn crash(&self) -> Option<String>;
}

/// The ways to end a work unit early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub(crate) enum Halt {
    /// At the next good place.
    Pause = 0,
    /// Wherever it is.
    Stop = 1,
}

/// Sent before each item begins, and after the last. So the item that follows the results is
/// the one that is running.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Report {
    #[prost(fixed64, tag = 1)]
    pub(crate) attempt: u64,
    /// Of the item that has just ended, if one has.
    #[prost(message, optional, tag = 2)]
    pub(crate) result: Option<ItemResult>,
    #[prost(bool, tag = 3)]
    pub(crate) is_last: bool,
}
