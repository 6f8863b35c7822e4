//! Turns the records of format 1 into today's. Those that are not named here are the same in both.

use std::collections::BTreeSet;
use std::time::Duration;

use galley_archive::Effort;
use serde::Deserialize;

use super::{Keyspace, Pair, SearchHead, SearchRecord, ShutOut, StoreError, json};

#[derive(Deserialize)]
struct OldSearch {
    engine: String,
    digest: [u8; 32],
    is_complete: bool,
    effort: Effort,
    extra_time: Duration,
    workers: BTreeSet<String>,
    announced: Option<String>,
    ledgers: Vec<Vec<u8>>,
}

impl From<OldSearch> for SearchRecord {
    fn from(old: OldSearch) -> SearchRecord {
        let OldSearch {
            engine,
            digest,
            is_complete,
            effort,
            extra_time,
            workers,
            announced,
            ledgers,
        } = old;
        let head = SearchHead { engine, is_complete, effort, stored: Duration::ZERO, workers };
        SearchRecord { head, digest: Some(digest), extra_time, announced, ledgers, changes: vec![] }
    }
}

pub(super) fn upgrade((key, value): Pair) -> Result<Pair, StoreError> {
    let is_on = |keyspace: Keyspace| key.starts_with(&keyspace.key());
    let value = if is_on(Keyspace::Search) || is_on(Keyspace::Todo) {
        searches(&value).map_err(|error| StoreError::Damaged(error.to_string()))?
    } else if is_on(Keyspace::ShutOut) {
        json(&ShutOut::distrusted(String::new()))
    } else {
        value
    };
    Ok((key, value))
}

fn searches(mut old: &[u8]) -> postcard::Result<Vec<u8>> {
    let mut new = vec![];
    while !old.is_empty() {
        let (record, rest) = postcard::take_from_bytes::<OldSearch>(old)?;
        new.extend(SearchRecord::from(record).to_bytes());
        old = rest;
    }
    Ok(new)
}
