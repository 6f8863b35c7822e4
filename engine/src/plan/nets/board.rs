//! A position in the planner's terms, and what a half move has changed in it.

use smallvec::SmallVec;

use super::hopes::Shift;
use super::moves::Moves;
use super::tables::Tables;
use crate::board::{Side, Square, SquareSet, Unit};
use crate::plan::forms::Placement;

pub(super) struct Board {
    pub(super) occupied: SquareSet,
    forms: [u8; 64],
}

/// What one half move has done.
pub(super) struct Change {
    pub(super) shifts: SmallVec<[Shift; Change::MOST_SHIFTS]>,
    pub(super) newcomer: Option<Placement>,
}

impl Change {
    /// A capture concerns its two units, and perhaps one that is in the way of each.
    const MOST_SHIFTS: usize = 4;
}

impl Board {
    /// Returns `None` if a unit has a form that the tables lack.
    #[inline(always)]
    pub(super) fn of(
        tables: &Tables,
        units: impl Iterator<Item = (Square, Unit)>,
    ) -> Option<Board> {
        let mut board = Board { occupied: SquareSet::EMPTY, forms: [0; 64] };
        for (on, unit) in units {
            board.occupied |= on;
            board.forms[on.index()] = tables.forms.find(unit)?;
        }
        Some(board)
    }

    #[inline(always)]
    fn placement(&self, on: Square) -> Placement {
        Placement { form: self.forms[on.index()], on }
    }

    pub(super) fn placements(&self) -> impl Iterator<Item = Placement> {
        self.occupied.into_iter().map(|on| self.placement(on))
    }

    /// Works out what a half move of `side` has done to the units, and returns `None` if the links
    /// of their forms cannot explain it. It does not matter whether two units are told apart
    /// rightly, since the nets cover all that those links allow.
    #[inline(always)]
    pub(super) fn change(
        &self,
        tables: &Tables,
        before: &[Option<Placement>],
        side: Side,
    ) -> Option<Change> {
        let (mut shifts, mut new) =
            (SmallVec::<[Shift; Change::MOST_SHIFTS]>::new(), self.occupied);
        for (unit, &from) in before.iter().enumerate() {
            let Some(from) = from else { continue };
            if self.occupied.contains(from.on) && self.placement(from.on) == from {
                new -= from.on;
            } else {
                shifts.push(Shift { unit, from, to: None });
            }
        }
        if shifts.len() > Change::MOST_SHIFTS {
            return None;
        } else if self.assign(tables, &mut shifts, new, Moves::one(side)) {
            return Some(Change { shifts, newcomer: None });
        }
        let has_left_one = |from: &Placement| {
            let left = tables.forms.get(from.form).leaves[side];
            new.contains(from.on) && left.is_some_and(|it| it.form == self.forms[from.on.index()])
        };
        let on = shifts.iter().map(|it| it.from).find(has_left_one)?.on;
        let is_explained = self.assign(tables, &mut shifts, new - on, Moves::one(side));
        is_explained.then(|| Change { shifts, newcomer: Some(self.placement(on)) })
    }

    /// Finds a different one of the shifted units for each of the `new` squares, within the budget.
    fn assign(&self, tables: &Tables, shifts: &mut [Shift], new: SquareSet, budget: Moves) -> bool {
        let Some(to) = new.first().map(|on| self.placement(on)) else { return true };
        for index in 0..shifts.len() {
            if let Shift { from, to: None, .. } = shifts[index]
                && let Some(left) = budget.pay(tables.distances(from.form).cost(from.on, to))
            {
                shifts[index].to = Some(to);
                if self.assign(tables, shifts, new - to.on, left) {
                    return true;
                }
                shifts[index].to = None;
            }
        }
        false
    }
}
