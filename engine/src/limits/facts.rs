//! Facts that leave one transposition table for another, and the choice of those that are worth it.

use std::cmp::Reverse;

use super::{Bounds, work_done};
use crate::board::Key;

/// What has been proved of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub(crate) key: Key,
    pub(crate) bounds: Bounds,
}

impl Fact {
    pub(crate) const BYTES: usize = 20;

    pub(crate) fn append_to(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.key.0.into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(self.bounds.fails_within.to_le_bytes());
        bytes.extend(self.bounds.wins_within.to_le_bytes());
    }

    /// The facts that [`Fact::append_to`] has written. It leaves out any whose lengths the table
    /// has no room for, which no search can have stored.
    pub(crate) fn all_in(bytes: &[u8]) -> impl Iterator<Item = Fact> {
        let facts = bytes.as_chunks::<{ Fact::BYTES }>().0.iter().map(|bytes| {
            let (words, lengths) = (bytes.as_chunks().0, bytes[16..].as_chunks().0);
            let key = Key([words[0], words[1]].map(u64::from_le_bytes));
            let [fails_within, wins_within] = [lengths[0], lengths[1]].map(u16::from_le_bytes);
            Fact { key, bounds: Bounds { fails_within, wins_within } }
        });
        facts.filter(|fact| (1..1 << 12).contains(&fact.length()))
    }

    /// This fact's bounds, tightened by what is `known` of the same position.
    pub(super) fn joined_with(self, known: Bounds) -> Bounds {
        let wins = [self.bounds.wins_within, known.wins_within].into_iter().filter(|&it| it > 0);
        Bounds {
            fails_within: self.bounds.fails_within.max(known.fails_within),
            wins_within: wins.min().unwrap_or(0),
        }
    }

    fn length(self) -> u16 {
        self.bounds.fails_within.max(self.bounds.wins_within)
    }
}

/// Collects the facts of one run that took the most work to prove.
///
/// The searches do not say what a fact has cost. But they go depth first, so the proof of a fact
/// began at about the time when the last fact of at least its length was stored.
pub(crate) struct CostliestFacts {
    wanted: usize,
    /// Facts with their costs. There are at most twice as many as are wanted.
    facts: Vec<(u64, Fact)>,
    least_cost: u64,
    /// The length and the reading of [`work_done`] for each fact that no fact of the same or a
    /// greater length has followed. The first entry stands for the start of the run.
    stored: Vec<(u16, u64)>,
}

impl CostliestFacts {
    /// A fact that takes less work than this is proved again as quickly as it is sent.
    const LEAST_COST: u64 = 8;

    pub(crate) fn new(wanted: usize) -> CostliestFacts {
        let stored = vec![(u16::MAX, work_done())];
        CostliestFacts { wanted, facts: vec![], least_cost: CostliestFacts::LEAST_COST, stored }
    }

    pub(super) fn note(&mut self, fact: Fact) {
        let (length, now) = (fact.length(), work_done());
        while self.stored.pop_if(|(earlier, _)| *earlier < length).is_some() {}
        let cost = self.stored.last().map_or(0, |(_, begun)| now - begun);
        self.stored.pop_if(|(earlier, _)| *earlier == length);
        self.stored.push((length, now));
        if cost >= self.least_cost {
            self.facts.push((cost, fact));
            if self.facts.len() > 2 * self.wanted {
                self.keep_wanted();
            }
        }
    }

    fn keep_wanted(&mut self) {
        if self.facts.len() > self.wanted {
            self.facts.select_nth_unstable_by_key(self.wanted, |(cost, _)| Reverse(*cost));
            self.least_cost = self.facts[self.wanted].0 + 1;
            self.facts.truncate(self.wanted);
        }
    }

    /// The costlier facts come first. They are sorted only to within a factor of two, since that
    /// is much quicker.
    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.keep_wanted();
        self.facts.sort_by_key(|(cost, _)| cost.leading_zeros());
        let mut bytes = Vec::with_capacity(self.facts.len() * Fact::BYTES);
        self.facts.iter().for_each(|(_, fact)| fact.append_to(&mut bytes));
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::work;

    fn failure(name: u64, fails_within: u16) -> Fact {
        Fact { key: Key::START.with(name), bounds: Bounds { fails_within, wins_within: 0 } }
    }

    #[test]
    fn a_fact_costs_the_work_of_the_shorter_ones_before_it() {
        let mut costliest = CostliestFacts::new(3);
        let run = [(200, 2), (900, 2), (10, 3), (200, 2), (50, 2), (60, 2), (70, 2), (10, 3)];
        for (name, (amount, length)) in (0..).zip(run) {
            work(amount);
            costliest.note(failure(name, length));
        }
        let facts: Vec<_> = Fact::all_in(&costliest.into_bytes()).collect();
        assert_eq!(facts, [failure(2, 3), failure(1, 2), failure(7, 3)]);
    }

    #[test]
    fn joining_keeps_the_tighter_of_each_bound() {
        let bounds = |fails_within, wins_within| Bounds { fails_within, wins_within };
        let joined = |new, known| Fact { key: Key::START, bounds: new }.joined_with(known);
        assert_eq!(joined(bounds(2, 0), bounds(3, 7)), bounds(3, 7));
        assert_eq!(joined(bounds(4, 6), bounds(3, 7)), bounds(4, 6));
        assert_eq!(joined(bounds(0, 6), bounds(3, 0)), bounds(3, 6));
    }
}
