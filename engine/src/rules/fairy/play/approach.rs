//! Captures for which a unit first goes to another square, by way of [`Approach`].

use super::view::{Power, View};
use crate::board::{Side, Square, SquareSet};
use crate::rules::fairy::walks::Sight;
use crate::rules::fairy::{Approach, Step};

impl View<'_> {
    /// The view in which units capture from where they stand.
    #[inline(always)]
    pub(crate) fn without_approach(self) -> Self {
        self.rules.approach.as_ref().and_then(|it| self.without(it.exemption)).unwrap_or(self)
    }

    /// Offers the steps by which a power captures on `victim` after an approach. This view must be
    /// exempt from the approach.
    #[inline(never)]
    pub(super) fn any_capture_after(
        self,
        approach: &Approach,
        (from, side): (Square, Side),
        power: Power,
        victim: Square,
        wanted: &mut dyn FnMut(Step) -> bool,
    ) -> bool {
        self.at.units().contains(victim) && {
            let starts = (approach.starts)(self, power.start, side, victim);
            self.any_capture_from(starts, (from, side), power, victim, wanted)
        }
    }

    /// Offers the steps by which a power would capture on `victim` if it set out from one of these
    /// squares. They do not tell from which, so each is offered once.
    pub(crate) fn any_capture_from(
        self,
        starts: SquareSet,
        (from, side): (Square, Side),
        power: Power,
        victim: Square,
        wanted: &mut dyn FnMut(Step) -> bool,
    ) -> bool {
        let mut offered = SquareSet::EMPTY;
        let mut offer = |step: Step| {
            let is_new = !offered.contains(step.to);
            offered |= step.to;
            is_new && wanted(Step { from, start: power.start, ..step })
        };
        if power.walk.borrows() {
            return starts.into_iter().any(|start| {
                let at = self.at.with_shifted(from, start);
                let mut powers = self.of(&at).borrowed_powers(start, side).into_iter();
                powers.any(|it| self.of(&at).any_capture_on((start, side), it, victim, &mut offer))
            });
        }
        // Most squares have no route to the victim at all, which the table of sight tells at once.
        let has_table = power.walk.halves().is_none()
            && power.first_rank_advance == self.rules.first_rank_advance
            && !self.ep_pawn_for(side).contains(victim);
        let sight =
            if has_table { &self.routes(power.walk, side).sight } else { Sight::EVERYTHING };
        (starts & sight.towards(victim)).into_iter().any(|start| {
            let onward = Power { start, hidden: power.hidden | from, ..power };
            self.any_capture_on((from, side), onward, victim, &mut offer)
        })
    }
}
