//! Keeps the listings that take long, so that no thread and no later slice has to repeat them.
//!
//! A listing is made in *parts*, one for each ending and square of the king. What a part has found
//! is entered as soon as it is complete. So a search that is stopped in a listing loses only one
//! part, and threads that need the same listing share the work.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::listing::Listing;
use crate::board::Key;

/// The order to make one part of a listing.
pub(super) struct Part {
    pub(super) number: usize,
    pub(super) most_visits: u32,
    /// The size of the parts that are complete.
    pub(super) bytes_so_far: usize,
}

/// The nets of a part, and the visits that they took. It is `None` if they were too many.
pub(super) type PartOutcome = Option<(Listing, u32)>;

struct Begun {
    listing: Listing,
    /// The parts that are not complete. The one that was handed out last comes last.
    open: Vec<usize>,
    parts: usize,
    visits: u32,
}

enum Progress {
    Begun(Begun),
    /// It is `None` if the nets were too many.
    Over(Option<Arc<Listing>>),
}

type Shared = Arc<Mutex<Progress>>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Begun {
    /// The share of its visits and bytes that the listing may have used after the next part. A
    /// listing that is far too large is given up early in this way.
    fn share(&self) -> f64 {
        let complete = self.parts - self.open.len();
        (0.25 + 2.0 * (complete + 1) as f64 / self.parts as f64).min(1.0)
    }

    fn next_part(&mut self, most_visits: u32) -> Part {
        let number = self.open[0];
        self.open.rotate_left(1);
        let most_visits = (f64::from(most_visits) * self.share()) as u32;
        let bytes_so_far = self.listing.bytes();
        Part { number, most_visits: most_visits.saturating_sub(self.visits), bytes_so_far }
    }
}

impl Progress {
    fn enter(&mut self, number: usize, outcome: PartOutcome) {
        let Progress::Begun(begun) = self else { return };
        // Another thread may have been quicker with this part.
        let Some(place) = begun.open.iter().position(|&it| it == number) else { return };
        let most_bytes = (Listing::MOST_BYTES as f64 * begun.share()) as usize;
        let fits = |(nets, _): &(Listing, u32)| begun.listing.bytes() + nets.bytes() <= most_bytes;
        let Some((nets, visits)) = outcome.filter(fits) else {
            return *self = Progress::Over(None);
        };
        begun.listing.append(&nets);
        begun.visits += visits;
        begun.open.remove(place);
        if begun.open.is_empty() {
            *self = Progress::Over(Some(Arc::new(std::mem::take(&mut begun.listing))));
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self, Progress::Over(None))
    }
}

/// Holds the last listing that took long, and the last few positions whose nets proved too many.
#[derive(Default)]
pub(super) struct Shelf(Mutex<Vec<(Key, Shared)>>);

impl Shelf {
    const MOST_ENTRIES: usize = 64;
    /// A listing that takes more visits than this is kept.
    const SLOW_LISTING: u32 = 20_000;

    /// Completes the listing that `key` names, by calling `weave` for the parts that it lacks.
    /// Returns `None` if the nets are too many.
    pub(super) fn listing(
        &self,
        key: Key,
        (parts, most_visits): (usize, u32),
        mut weave: impl FnMut(&Part) -> PartOutcome,
    ) -> Option<Arc<Listing>> {
        let fresh = || match Listing::default() {
            listing if parts == 0 => Progress::Over(Some(Arc::new(listing))),
            listing => {
                Progress::Begun(Begun { listing, open: (0..parts).collect(), parts, visits: 0 })
            }
        };
        let known = (most_visits > Shelf::SLOW_LISTING).then(|| self.recall(key)).flatten();
        let (mut shared, mut visits) = (known.unwrap_or_else(|| Arc::new(fresh().into())), 0);
        loop {
            let part = match &mut *locked(&shared) {
                Progress::Over(outcome) => return outcome.clone(),
                Progress::Begun(begun) => begun.next_part(most_visits),
            };
            let outcome = weave(&part);
            visits += outcome.as_ref().map_or(part.most_visits, |(_, visits)| *visits);
            locked(&shared).enter(part.number, outcome);
            if visits > Shelf::SLOW_LISTING {
                shared = self.recall(key).unwrap_or_else(|| self.keep(key, shared));
            }
        }
    }

    fn recall(&self, key: Key) -> Option<Shared> {
        let mut entries = locked(&self.0);
        let index = entries.iter().position(|(known, _)| *known == key)?;
        entries[..=index].rotate_right(1);
        Some(entries[0].1.clone())
    }

    fn keep(&self, key: Key, shared: Shared) -> Shared {
        let (mut entries, takes_room) = (locked(&self.0), !locked(&shared).has_failed());
        entries.retain(|(_, other)| !takes_room || locked(other).has_failed());
        entries.insert(0, (key, shared.clone()));
        entries.truncate(Shelf::MOST_ENTRIES);
        shared
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{self, Shortage};

    #[test]
    fn a_listing_that_was_stopped_goes_on_with_the_parts_that_it_lacks() {
        let (shelf, mut made) = (Shelf::default(), vec![]);
        let mut list_until = |last: usize| {
            limits::attempt(|| {
                shelf.listing(Key::START, (5, 1_000_000), |part| {
                    if made.len() == last {
                        limits::stop(Shortage::Time);
                    }
                    made.push(part.number);
                    Some((Listing::default(), 30_000))
                })
            })
        };
        assert!(list_until(2).is_err());
        assert!(list_until(5).is_ok_and(|listing| listing.is_some()));
        assert!(list_until(5).is_ok_and(|listing| listing.is_some()));
        made.sort_unstable();
        assert_eq!(made, [0, 1, 2, 3, 4]);
    }
}
