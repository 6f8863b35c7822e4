//! The cheapest assignment of units to targets, by the Hungarian method.
//!
//! What is kept of it is a *price* for each target. A unit's *value* is the most that it could earn by
//! going to some target, at one for each move, and zero if nothing is worth the way. Whatever the
//! prices are, an assignment costs at least the sum of the prices less the sum of the values. The
//! method only finds the prices for which that bound is highest.

use std::array::from_fn;

pub(super) const MOST_TARGETS: usize = 32;

/// A number for each target. The work on all of them compiles to a few vector instructions.
pub(super) type Row = [u8; MOST_TARGETS];

/// The distance to a target that is out of reach. It is more moves than any game has.
pub(super) const NEVER: u8 = 120;

/// The value of a unit that has these distances.
#[inline(always)]
pub(super) fn value(prices: &Row, distances: &Row) -> u8 {
    (0..MOST_TARGETS).fold(0, |most, it| most.max(prices[it].saturating_sub(distances[it])))
}

/// By how much each price could rise before it makes this unit worth more.
#[inline(always)]
pub(super) fn margins(prices: &Row, distances: &Row, value: u8) -> Row {
    from_fn(|it| value.saturating_add(distances[it]).saturating_sub(prices[it]))
}

#[inline(always)]
pub(super) fn least(one: &Row, other: &Row) -> Row {
    from_fn(|it| one[it].min(other[it]))
}

#[inline(always)]
pub(super) fn sum(row: &Row) -> u16 {
    row.iter().map(|&it| u16::from(it)).sum()
}

/// The best prices for so many targets, given each unit's distances. Returns `None` if some target
/// cannot be reached.
pub(super) fn prices(units: &[Row], targets: usize) -> Option<Row> {
    let (mut prices, mut values) = ([0; MOST_TARGETS], [0_u8; 64]);
    let (mut target_of, mut unit_of) = ([None::<u8>; 64], [None::<u8>; MOST_TARGETS]);
    // Most targets have their unit in place already.
    for (unit, distances) in (0..).zip(units) {
        let is_reached = |&it: &usize| distances[it] == 0 && unit_of[it].is_none();
        if let Some(target) = (0..targets).find(is_reached) {
            (target_of[usize::from(unit)], unit_of[target]) = (Some(target as u8), Some(unit));
        }
    }
    let mut cost = 0;
    for first in (0..targets)
        .filter(|&it| unit_of[it].is_none())
        .collect::<smallvec::SmallVec<[usize; 32]>>()
    {
        // Dijkstra's search for a free unit. It goes on from a unit that is taken to that unit's target.
        let (mut gaps, mut sources) = ([u8::MAX; 64], [0; 64]);
        let (mut target, mut reached) = (first, 0_u64);
        let mut unit = loop {
            let mut nearest = (u8::MAX, 0);
            for unit in (0..units.len()).filter(|&it| reached >> it & 1 == 0) {
                let gap = units[unit][target] + values[unit] - prices[target];
                if gap < gaps[unit] {
                    (gaps[unit], sources[unit]) = (gap, target);
                }
                nearest = nearest.min((gaps[unit], unit));
            }
            let (gap, unit) = nearest;
            cost = gap.saturating_add(cost);
            if cost >= NEVER {
                return None;
            }
            prices[first] += gap;
            for other in 0..units.len() {
                match target_of[other].filter(|_| reached >> other & 1 != 0) {
                    Some(its_target) => {
                        prices[usize::from(its_target)] += gap;
                        values[other] += gap;
                    }
                    None => gaps[other] -= gap,
                }
            }
            reached |= 1 << unit;
            let Some(next) = target_of[unit] else { break unit };
            target = next.into();
        };
        // Each unit on the way passes to the target from which it was reached.
        loop {
            target_of[unit] = Some(sources[unit] as u8);
            let Some(released) = unit_of[sources[unit]].replace(unit as u8) else { break };
            unit = released.into();
        }
    }
    Some(prices)
}
