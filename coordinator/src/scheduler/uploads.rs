//! The archives that schedules keep in the store, message by message.

use super::{Denial, Scheduler};
use crate::store::{Keyspace, Origin};

/// The most messages that are removed in one step. It is low because each may hold a whole chunk of
/// a file.
const CLEARED_AT_ONCE: usize = 32;

impl Scheduler {
    pub(crate) fn create_upload(&mut self) -> Result<u64, Denial> {
        self.check_not_restoring().map(|()| self.next_number("uploads"))
    }

    /// Marks a schedule's upload as no longer needed. It is removed over the next ticks.
    pub(crate) fn discard(&mut self, origin: &Origin) {
        if let Origin::Upload(upload) = origin {
            self.discarded.insert(*upload);
        }
    }

    /// Finds the uploads that belong to no schedule, because a restart came while they were being
    /// stored or removed.
    pub(super) fn find_stray_uploads(&mut self) {
        let (schedules, mut next) = (self.schedules(), 0);
        self.discarded.clear();
        while let [(key, _)] =
            &self.store.scan(&Keyspace::Upload.key(), &Keyspace::Upload.of(next), 1)[..]
        {
            let origin = Origin::Upload(key.job());
            if schedules.iter().all(|schedule| schedule.origin != origin) {
                self.discard(&origin);
            }
            next = key.job() + 1;
        }
    }

    /// Removes one page of a discarded upload, and tells whether there was anything to do.
    pub(super) fn clear_uploads(&mut self) -> bool {
        let Some(&upload) = self.discarded.first() else { return false };
        let page = self.store.scan(
            &Keyspace::Upload.of(upload),
            &Keyspace::Upload.of(upload),
            CLEARED_AT_ONCE,
        );
        if page.is_empty() {
            self.discarded.remove(&upload);
        }
        page.into_iter().for_each(|(key, _)| self.store.remove(key));
        true
    }
}
