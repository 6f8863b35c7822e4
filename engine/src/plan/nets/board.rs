//! A position in the planner's terms, and what a half move has changed in it.

use smallvec::SmallVec;

use super::hopes::Shift;
use super::moves::Moves;
use super::tables::Tables;
use crate::board::{Square, SquareSet, Unit};
use crate::plan::forms::Placement;

pub(super) struct Board {
    occupied: SquareSet,
    forms: [u8; 64],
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

    /// Works out which of the units have been shifted by a half move that costs `price`, and
    /// returns `None` if the links of their forms cannot explain it. It does not matter whether two
    /// units are told apart rightly, since the nets cover all that those links allow.
    #[inline(always)]
    pub(super) fn shifts(
        &self,
        tables: &Tables,
        before: &[Option<Placement>],
        price: Moves,
    ) -> Option<SmallVec<[Shift; 2]>> {
        let (mut shifts, mut new) = (SmallVec::<[Shift; 2]>::new(), self.occupied);
        for (unit, &from) in before.iter().enumerate() {
            let Some(from) = from else { continue };
            if self.occupied.contains(from.on) && self.placement(from.on) == from {
                new -= from.on;
            } else {
                shifts.push(Shift { unit, from, to: None });
            }
        }
        if shifts.len() > 2 || new.len() as usize > shifts.len() {
            return None;
        }
        let mut new = new.into_iter().map(|on| self.placement(on));
        let [first, second] = [new.next(), new.next()];
        for order in [[first, second], [second, first]].into_iter().take(shifts.len().max(1)) {
            let mut left = Some(price);
            for (shift, to) in shifts.iter_mut().zip(order) {
                shift.to = to;
                let cost = |to| tables.distances(shift.from.form).cost(shift.from.on, to);
                left = left.and_then(|left| left.pay(to.map_or(Moves::NONE, cost)));
            }
            if left.is_some() {
                return Some(shifts);
            }
        }
        None
    }
}
