//! Keeps, for each position on the present line, the nets that are still within reach.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::distances::Distances;
use super::listing::{Hope, Listing};
use super::moves::Moves;
use super::net::Target;
use super::tables::Tables;
use crate::board::{Square, SquareSet};
use crate::limits::{self, Held};
use crate::plan::forms::Placement;

/// One unit's part in a half move. It has no placement afterwards if it has left the board.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub(super) unit: usize,
    pub(super) from: Placement,
    pub(super) to: Option<Placement>,
}

/// Where a unit's journey begins, unless it has left the board.
#[derive(Clone, Copy)]
struct Origin<'a>(Option<(&'a Distances, Square)>);

impl Origin<'_> {
    #[inline(always)]
    fn cost(self, target: Target) -> Moves {
        match (self.0, target) {
            (Some((distances, on)), Target::At(to)) => distances.cost(on, to),
            (Some(_), Target::Captured) => Moves::CAPTURE,
            (None, Target::At(_)) => Moves::NEVER,
            (_, Target::Anywhere) | (None, Target::Captured) => Moves::NONE,
        }
    }
}

/// Copies the hopes that can afford a half move to the start of `kept`, and counts them. Each
/// journey names a unit that has moved, with its origins before and after the move.
#[inline(always)]
fn sift(
    listing: &Listing,
    (hopes, kept): (&[Hope], &mut [Hope]),
    price: Moves,
    journeys: &[(usize, Origin, Origin)],
) -> usize {
    let mut count = 0;
    'hopes: for &hope in hopes {
        let (mut budget, mut cost) = (hope.spare, price);
        for &(unit, was, is) in journeys {
            let target = listing.target(hope, unit);
            let rest = is.cost(target);
            if rest == Moves::NEVER {
                continue 'hopes;
            }
            (budget, cost) = (budget + was.cost(target), cost + rest);
        }
        if let Some(spare) = budget.pay(cost) {
            kept[count] = hope;
            kept[count].spare = spare;
            count += 1;
        }
    }
    count
}

/// The hopes of all positions from the one whose nets were listed, one range after another.
pub(super) struct Hopes<'a> {
    tables: &'a Tables,
    listing: Arc<Listing>,
    stack: Vec<Hope>,
    held: Held,
}

impl<'a> Hopes<'a> {
    /// Starts with the range of all the listed nets. Returns `None` if memory is short.
    pub(super) fn new(tables: &'a Tables, listing: Arc<Listing>) -> Option<Hopes<'a>> {
        let mut held = Held::default();
        let has_room = held.try_set(size_of_val(&listing.hopes[..]));
        has_room.then(|| Hopes { tables, stack: listing.hopes.clone(), listing, held })
    }

    /// Keeps those hopes of the position before that can afford a half move, which costs `price`.
    /// The ranges of all later positions are dropped. The result is `None` if memory is short.
    #[inline(always)]
    pub(super) fn after(
        &mut self,
        before: Range<usize>,
        price: Moves,
        shifts: &[Shift],
    ) -> Option<Range<usize>> {
        limits::work(1 + before.len() / 32);
        let first = before.end;
        if self.stack.len() < first + before.len() {
            self.held.try_set((first + before.len()) * size_of::<Hope>()).then_some(())?;
            self.stack.reserve_exact(first + before.len() - self.stack.len());
            self.stack.resize(first + before.len(), self.stack[0]);
        }
        let (earlier, later) = self.stack.split_at_mut(first);
        let origin =
            |it: Option<Placement>| Origin(it.map(|it| (self.tables.distances(it.form), it.on)));
        let journeys: SmallVec<[_; 4]> =
            shifts.iter().map(|it| (it.unit, origin(Some(it.from)), origin(it.to))).collect();
        let (listing, hopes) = (&*self.listing, &earlier[before]);
        // Nearly every move shifts one unit, and the loop is faster if the compiler knows that.
        let kept = match journeys[..] {
            [journey] => sift(listing, (hopes, later), price, &[journey]),
            _ => sift(listing, (hopes, later), price, &journeys),
        };
        Some(first..first + kept)
    }

    /// Keeps those hopes of the last range that pass a test of their targets and spare moves.
    #[inline(always)]
    pub(super) fn retain(
        &mut self,
        range: Range<usize>,
        passes: impl Fn(&[Target], Moves) -> bool,
    ) -> Range<usize> {
        limits::work(range.len() / 8);
        let mut end = range.start;
        for index in range.clone() {
            let hope = self.stack[index];
            if passes(self.listing.targets(hope), hope.spare) {
                self.stack[end] = hope;
                end += 1;
            }
        }
        range.start..end
    }

    /// The squares among `wanted` to which a unit can step, at this price and without changing its
    /// form, so that some hope of the range is left.
    #[inline(always)]
    pub(super) fn arrivals(
        &self,
        range: Range<usize>,
        (unit, from): (usize, Placement),
        price: Moves,
        wanted: SquareSet,
    ) -> SquareSet {
        let (distances, mut missing) = (self.tables.distances(from.form), wanted);
        for &hope in &self.stack[range] {
            match self.listing.target(hope, unit) {
                Target::At(to) => {
                    let Some(journeys) = distances.to(to.form) else { continue };
                    let cost = journeys.costs[from.on.index()][to.on.index()];
                    if let Some(budget) = (hope.spare + cost).pay(price) {
                        missing -= journeys.towards[to.on.index()].within(budget);
                    }
                }
                _ if hope.spare.pay(price).is_some() => return wanted,
                _ => {}
            }
            if missing.is_empty() {
                break;
            }
        }
        wanted - missing
    }
}
