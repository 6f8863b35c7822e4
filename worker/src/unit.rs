//! Runs the items of one work unit on the calling thread, and survives their panics.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use bytesize::ByteSize;
use galley_engine::{Budget, Memory, Sharing, Slice, processor_time};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{Item, ItemResult, Unit};
use prost::Message;

use crate::searcher::{Halt, Report};

/// A bundle ends early once its results are this large.
const ENOUGH_BYTES: usize = 1 << 20;

/// A result of this size still fits in one message with those before it.
const LARGEST_RESULT: usize = galley_proto::LARGEST_MESSAGE - 2 * ENOUGH_BYTES;

/// A result has no more facts than this, however many the coordinator asks for.
const MOST_FACTS: usize = LARGEST_RESULT / 4 / Sharing::FACT_BYTES;

/// The flags by which another thread halts a work unit.
#[derive(Default)]
pub(crate) struct Flags {
    pause: AtomicBool,
    stop: AtomicBool,
}

impl Flags {
    pub(crate) fn raise(&self, halt: Halt) {
        match halt {
            Halt::Pause => self.pause.store(true, Relaxed),
            Halt::Stop => self.stop.store(true, Relaxed),
        }
    }
}

/// Returns the last report, and hands the earlier ones to `report`.
pub(crate) fn run(unit: &Unit, memory: &Memory, flags: &Flags, report: impl Fn(Report)) -> Report {
    let budget = Budget::default().until(&flags.pause).stopped_by(&flags.stop);
    let whole = budget.for_time(Duration::from_micros(unit.budget_micros));
    let (attempt, mut result, mut bytes) = (unit.attempt, None, 0);
    for item in &unit.items {
        report(Report { attempt, result, is_last: false });
        let budget = budget.for_time(Duration::from_micros(unit.item_budget_micros));
        let limit = unit.item_limit_micros.map(Duration::from_micros);
        let ended = run_item(item, memory, limit.map_or(budget, |limit| budget.at_most(limit)));
        bytes += ended.encoded_len();
        result = Some(ended);
        if whole.is_over() || bytes > ENOUGH_BYTES {
            break;
        }
    }
    Report { attempt, result, is_last: true }
}

/// The result of an item that could not be run.
pub(crate) fn failure(item: &Item, cause: String) -> ItemResult {
    let outcome = Some(Outcome::Failure(cause));
    ItemResult { slice: item.slice.clone(), outcome, ..ItemResult::default() }
}

fn run_item(item: &Item, memory: &Memory, budget: Budget) -> ItemResult {
    let started = processor_time();
    let searched = panic::catch_unwind(AssertUnwindSafe(|| search(item, memory, budget)));
    let result = sendable(item, searched.unwrap_or_else(|panic| Err(describe(&*panic))));
    ItemResult { micros: galley_proto::micros(processor_time().saturating_sub(started)), ..result }
}

/// The bytes of a run's progress, and those of the facts that it has to share.
type Searched = (Vec<u8>, Vec<u8>);

fn search(item: &Item, memory: &Memory, budget: Budget) -> Result<Searched, String> {
    let bytes = item.slice.as_ref().map_or(&[][..], |it| &it.slice);
    let slice = Slice::from_bytes(bytes).map_err(|error| error.to_string())?;
    let outcome = match &item.sharing {
        Some(given) => {
            let mut sharing = Sharing::default();
            (sharing.table, sharing.facts) = (given.table, &given.facts);
            sharing.wanted = (given.wanted as usize).min(MOST_FACTS);
            slice.run_sharing(&item.task, memory, budget, sharing)
        }
        None => slice.run(&item.task, memory, budget).map(|progress| (progress, vec![])),
    };
    outcome.map(|(progress, facts)| (progress.to_bytes(), facts)).map_err(|error| error.to_string())
}

/// The coordinator would refuse a larger message for good, and that would end the worker.
fn sendable(item: &Item, searched: Result<Searched, String>) -> ItemResult {
    let (outcome, facts) = match searched {
        Ok((progress, facts)) => (Some(Outcome::Progress(progress)), facts),
        Err(cause) => return failure(item, cause),
    };
    let result = ItemResult { slice: item.slice.clone(), outcome, facts, ..ItemResult::default() };
    match result.encoded_len() {
        ..=LARGEST_RESULT => result,
        bytes => {
            failure(item, format!("its result of {} is too large to send", ByteSize(bytes as u64)))
        }
    }
}

fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied();
    let text = text.or(panic.downcast_ref::<String>().map(String::as_str));
    format!("the engine panicked: {}", text.unwrap_or("no message"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_no_message_could_carry_becomes_a_failure() {
        let outcome =
            |bytes| sendable(&Item::default(), Ok((vec![0; bytes], vec![]))).outcome.unwrap();
        assert!(matches!(outcome(LARGEST_RESULT - 100), Outcome::Progress(_)));
        let too_large = Outcome::Failure("its result of 32.0 MiB is too large to send".into());
        assert!(outcome(galley_proto::LARGEST_MESSAGE) == too_large);
    }
}
