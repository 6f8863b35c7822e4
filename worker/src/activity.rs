//! Tells when a worker has had nothing to search for a while.

use std::time::Duration;

use tokio::sync::watch;

/// The count of work units that are running. Those that only wait to be delivered are not among
/// them, or a worker whose coordinator has gone for good would never leave.
#[derive(Clone, Default)]
pub(crate) struct Activity(watch::Sender<usize>);

impl Activity {
    pub(crate) async fn during<T>(&self, unit: impl Future<Output = T>) -> T {
        self.0.send_modify(|running| *running += 1);
        let results = unit.await;
        self.0.send_modify(|running| *running -= 1);
        results
    }

    /// Returns once no work unit is running.
    pub(crate) async fn pause(&self) {
        drop(self.0.subscribe().wait_for(|&running| running == 0).await);
    }

    /// Returns once no work unit has run for so long.
    pub(crate) async fn pause_of(&self, length: Duration) {
        let mut running = self.0.subscribe();
        loop {
            drop(running.wait_for(|&running| running == 0).await);
            if tokio::time::timeout(length, running.changed()).await.is_err() {
                return;
            }
        }
    }
}
