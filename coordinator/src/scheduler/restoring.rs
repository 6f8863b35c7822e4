//! Loads a backup, a page at a time. Until it is whole, clients are told to try again.

use super::{Denial, Scheduler};
use crate::store::{Keyspace, Pair, Snapshot, export};

impl Scheduler {
    pub(crate) fn check_not_restoring(&self) -> Result<(), Denial> {
        if self.is_restoring { Err(Denial::Restoring) } else { Ok(()) }
    }

    /// The store as of its last commit, for a backup.
    pub(crate) fn snapshot(&mut self) -> Result<Snapshot, Denial> {
        self.check_not_restoring().map(|()| self.store.snapshot())
    }

    pub(crate) fn begin_restore(&mut self) -> Result<(), Denial> {
        self.check_not_restoring()?;
        let has_jobs = !self.jobs.is_empty() || !self.all_jobs().is_empty();
        // Searches outlive their jobs, and may be newer than the export.
        let has_searches = self.store.all(Keyspace::Search.key()).next().is_some();
        if has_jobs || has_searches || !self.schedules().is_empty() {
            return Err(Denial::HasJobs);
        }
        export::begin_restore(&mut self.store);
        self.discarded.clear();
        self.is_restoring = true;
        Ok(())
    }

    /// Stores pairs as they are, for a restore or a schedule's upload.
    pub(crate) fn put_all(&mut self, pairs: Vec<Pair>) {
        pairs.into_iter().for_each(|(key, value)| self.store.put_bytes(key, value));
    }

    /// Ends a restore, and returns the number of jobs. If the export was not read to its end, which
    /// `is_whole` tells, the store is emptied again.
    pub(crate) fn end_restore(&mut self, is_whole: bool) -> u64 {
        if is_whole {
            export::end_restore(&mut self.store);
            self.renew_tables();
        }
        self.is_restoring = false;
        for attempt in self.leases.keys().copied().collect::<Vec<_>>() {
            self.end_lease(attempt);
        }
        self.load();
        self.all_jobs().len() as u64
    }
}
