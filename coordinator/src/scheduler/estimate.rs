//! Estimates how long a search will still take.
//!
//! The engine judges that by the share of moves or targets that is left. But the quick ones end
//! first, so those that are left take longer than their share. The engine's figure is therefore
//! raised if it has lately been falling more slowly than time has passed.

use std::collections::VecDeque;
use std::time::Duration;

use galley_engine::{Ledger, Outlook};
use galley_proto::v1;

/// The fall is measured from the last estimate at which the search had had at most this share of
/// its present time.
const EARLIER: f64 = 0.85;
/// The figure is never raised beyond this share of the time so far.
const MOST_RAISED: f64 = 0.4;
/// A search that has not ended is taken to need at least this share of its time so far. On many
/// workers, the last few defences look like almost nothing, and can take a quarter of the time.
const LEAST_LEFT: f64 = 0.12;

/// What the engine makes of a search at one moment. This plays moves.
pub(super) struct Reading {
    /// The seconds of search so far, and those that the engine expects to follow.
    spent: f64,
    left: f64,
    coverage: Option<v1::Coverage>,
}

impl Reading {
    pub(super) fn of(ledgers: &[Ledger], spent: Duration) -> Reading {
        let (outlooks, spent): (Vec<_>, _) =
            (ledgers.iter().map(Ledger::outlook).collect(), spent.as_secs_f64());
        let known = outlooks.iter().filter_map(|it| it.time_left).map(|it| it.as_secs_f64());
        // A task that has not been run is taken to need as long as the others.
        let scale = outlooks.len() as f64 / known.clone().count().max(1) as f64;
        let left = (spent + known.sum::<f64>()) * scale - spent;
        Reading { spent, left, coverage: outlooks.into_iter().find_map(coverage) }
    }
}

fn coverage(outlook: Outlook) -> Option<v1::Coverage> {
    let coverage = outlook.coverage?;
    let open = coverage.open_first_moves.into_iter().zip(outlook.first_move_shares);
    let mut open: Vec<_> =
        open.map(|(text, share_proved)| v1::FirstMove { text, share_proved }).collect();
    open.sort_by(|one, other| other.share_proved.total_cmp(&one.share_proved));
    Some(v1::Coverage {
        complete_up_to: coverage.complete_up_to.unwrap_or_default(),
        open_length: coverage.open_length,
        first_moves: coverage.first_moves as u32,
        open_count: coverage.open_count as u32,
        open_first_moves: open,
    })
}

/// How far a search had come when it was last looked at.
#[derive(Default)]
pub(super) struct Estimate {
    pub(super) coverage: Option<v1::Coverage>,
    /// The seconds of search that it will have taken when it ends.
    total: Option<f64>,
    /// Some earlier readings' seconds spent and left, the oldest first.
    history: VecDeque<(f64, f64)>,
}

impl Estimate {
    pub(super) fn update(&mut self, Reading { spent, left, coverage }: Reading) {
        while self.history.get(1).is_some_and(|(then, _)| *then <= EARLIER * spent) {
            self.history.pop_front();
        }
        let fall = self.history.front().filter(|(then, earlier)| *then < spent && *earlier > left);
        let at_that_rate =
            fall.map_or(f64::INFINITY, |(then, earlier)| left * (spent - then) / (earlier - left));
        self.total = Some(spent + left.max(at_that_rate.min(MOST_RAISED * spent)));
        self.coverage = coverage;
        // Keeping only readings that differ by a hundredth keeps the history short.
        if self.history.back().is_none_or(|(then, _)| spent > 1.01 * then) {
            self.history.push_back((spent, left));
        }
    }

    /// The seconds that the whole search will take, now that it has had so many.
    pub(super) fn total(&self, spent: f64) -> Option<f64> {
        self.total.map(|total| total.max(spent * (1.0 + LEAST_LEFT)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_after(readings: [(f64, f64); 2]) -> f64 {
        let mut estimate = Estimate::default();
        readings
            .into_iter()
            .for_each(|(spent, left)| estimate.update(Reading { spent, left, coverage: None }));
        (estimate.total(readings[1].0).unwrap() - readings[1].0).round()
    }

    #[test]
    fn an_estimate_is_raised_if_it_is_tiny_or_falls_more_slowly_than_time_passes() {
        assert_eq!(left_after([(80.0, 35.0), (100.0, 15.0)]), 15.0);
        assert_eq!(left_after([(80.0, 35.0), (100.0, 1.0)]), 12.0);
        assert_eq!(left_after([(80.0, 10.0), (100.0, 5.0)]), 20.0);
        assert_eq!(left_after([(80.0, 1.0), (100.0, 1.0)]), 40.0);
        assert_eq!(left_after([(80.0, 400.0), (100.0, 500.0)]), 500.0);
    }
}
