//! Pairs an edited problem with its earlier self where no id or source says that they are one.
//!
//! Two records are taken for one problem if they stand in the same file, have the same credits, and
//! share more than half their units. So a cooked problem that replaces another is still a new fault.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use galley_engine::Playback;

use super::Outcome;

/// Only so many earlier records before and after a record's own place are compared with it.
const NEIGHBOURS: usize = 32;

type Units = BTreeSet<(String, char, String)>;

fn units(outcome: &Outcome) -> Units {
    let figures = Playback::of(&outcome.first_task).map(|it| it.diagram()).unwrap_or_default();
    figures.into_iter().map(|it| (it.square, it.colour, it.code)).collect()
}

/// Gives partners from `free` to the later outcomes that have none.
pub(super) fn pair<'a>(
    free: &mut [Option<&'a Outcome>],
    later: &[Outcome],
    partners: &mut [Option<&'a Outcome>],
) {
    // The earlier records of each file and credits, by their number and their place in `free`.
    let mut groups = HashMap::<_, BTreeMap<(u64, usize), Units>>::new();
    for (index, outcome) in free.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?)))
    {
        let group = groups.entry((&outcome.heading.file, &outcome.credits)).or_default();
        group.insert((outcome.heading.record, index), units(outcome));
    }
    for (outcome, partner) in later.iter().zip(partners).filter(|(_, it)| it.is_none()) {
        let Some(group) = groups.get_mut(&(&outcome.heading.file, &outcome.credits)) else {
            continue;
        };
        let (own, place) = (units(outcome), (outcome.heading.record, 0));
        let near = group
            .range(..place)
            .rev()
            .take(NEIGHBOURS)
            .chain(group.range(place..).take(NEIGHBOURS));
        let alike = near.filter_map(|(key, other)| {
            let shared = own.intersection(other).count();
            (2 * shared > own.len().max(other.len())).then_some((shared, *key))
        });
        if let Some((_, key @ (_, index))) = alike.max_by_key(|(shared, _)| *shared) {
            group.remove(&key);
            *partner = free[index].take();
        }
    }
}
