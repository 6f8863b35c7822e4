//! Removes old stored searches, a page at a time, on the calling thread, which may block.

use std::time::Duration;

use galley_proto::v1::PruneResponse;
use tonic::Status;

use crate::scheduler_thread::{SchedulerHandle, wall_clock};
use crate::store::{Key, Keyspace, SearchHead};

/// Removes the searches of other engine versions, and also those that are older than `older_than`.
pub(crate) fn prune(
    scheduler: &SchedulerHandle,
    older_than: Option<Duration>,
) -> Result<PruneResponse, Status> {
    let since = older_than.map(|age| wall_clock().saturating_sub(age));
    let is_old = move |head: SearchHead| {
        !head.is_of_this_engine() || since.is_some_and(|since| head.stored <= since)
    };
    let store = scheduler.ask_now(|it, _| it.check_not_restoring().map(|()| it.store.reader()))?;
    let (mut next, mut counts) = (Keyspace::Search.key(), PruneResponse::default());
    while let page = store.scan(&Keyspace::Search.key(), &next, 2000)
        && let Some((last, _)) = page.last()
    {
        next = last.successor();
        let seen = page.len() as u64;
        let old = page.into_iter().filter(|(_, it)| store.decode_head(it).is_some_and(is_old));
        let old: Vec<Key> = old.map(|(key, _)| key).collect();
        let removed = scheduler.call_now(move |it, _| {
            let mut removed = 0;
            for key in old {
                // A job may have stored a new search under this key in the meantime.
                if it.store.stored_head(&key).is_some_and(is_old) {
                    it.store.remove(key);
                    removed += 1;
                }
            }
            removed
        })?;
        (counts.removed, counts.kept) = (counts.removed + removed, counts.kept + seen - removed);
    }
    Ok(counts)
}
