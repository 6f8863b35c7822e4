//! Stalemate and zugzwang, where every unit of the defending side must be captured or stopped.
//!
//! Most placements fail because the unit has more steps than its friends could block. Trying every
//! order of blockers would find that out slowly, so it is counted instead.

use smallvec::SmallVec;

use super::net::{Net, Parry};
use super::weaver::{NEWCOMER, Weaver, Woven};
use crate::board::{Side, Square, SquareSet};
use crate::plan::forms::Placement;
use crate::rules::fairy::walks::Route;

/// The squares through which a step could bear on a king.
#[derive(Clone, Copy, Default)]
pub(super) struct Lines {
    /// A unit that leaves one of these may open a line, as a pinned one does.
    pub(super) left: SquareSet,
    /// A unit that enters one of these may become a hurdle.
    pub(super) entered: SquareSet,
}

impl Weaver<'_> {
    /// Tries every place for a unit that must not be free to move.
    pub(super) fn stop_unit(&mut self, net: &Net, unit: u8) -> Woven {
        let mut lines = self.lines(net, net.side);
        if self.excuses_checks(net) {
            let Lines { left, entered } = self.lines(net, !net.side);
            lines = Lines { left: lines.left | left, entered: lines.entered | entered };
        }
        let friends = self.blockers(&Net { decided: net.decided | 1 << unit, ..*net }, true);
        let anyone = self.blockers(&Net { decided: net.decided | 1 << unit, ..*net }, false);
        for prospect in 0..self.prospects.len() {
            if self.prospects[prospect].unit != unit {
                continue;
            }
            let form = self.prospects[prospect].form;
            let sight = &self.tables.routes(net.side, form).sight;
            let is_pawn = self.tables.forms.get(form).unit.kind.is_pawn();
            let checks = match net.kings[!net.side].filter(|_| self.excuses_checks(net)) {
                Some(king) if is_pawn => sight.towards(king) | self.tables.promotion_squares,
                Some(king) => sight.towards(king),
                None => SquareSet::EMPTY,
            };
            for on in self.options(net, prospect) {
                let placed = Placement { form, on };
                let steps = self.sure_steps(net, placed) - checks - lines.entered;
                let (count, squares) =
                    if self.captures_alike(net, placed, steps) { friends } else { anyone };
                if lines.left.contains(on) || steps.len() <= count && (steps - squares).is_empty() {
                    self.exhaust(net, prospect, on)?;
                }
            }
        }
        Ok(())
    }

    /// The lines along which some unit, placed or not, could check a side's king.
    pub(super) fn lines(&self, net: &Net, side: Side) -> Lines {
        let mut lines = Lines::default();
        let Some(king) = net.kings[side] else { return lines };
        let mut add = |unit: Placement| {
            let decisive = self.tables.forms.get(unit.form).decisive;
            for route in self.tables.routes(!side, unit.form).against(unit.on, king) {
                lines.left |= route.clear | route.to | decisive;
                lines.entered |= route.hurdles | decisive;
            }
        };
        net.units[!side].into_iter().for_each(|on| add(self.placed(on)));
        for (index, prospect) in self.prospects.iter().enumerate() {
            let sources = prospect.sights[!side].map_or(SquareSet::EMPTY, |it| it.towards(king));
            for on in self.options(net, index) & sources {
                add(Placement { form: prospect.form, on });
            }
        }
        lines
    }

    /// How many further units could stand in a defender's way, and on which squares. Enemies are
    /// left out where it would just capture them.
    #[inline(always)]
    fn blockers(&self, net: &Net, captures_enemies: bool) -> (u32, SquareSet) {
        let (mut units, mut squares) = (0_u64, SquareSet::EMPTY);
        for (index, prospect) in self.prospects.iter().enumerate() {
            let options = self.options(net, index);
            if options.any() && !(captures_enemies && prospect.sights[!net.side].is_some()) {
                (units, squares) = (units | 1 << prospect.unit, squares | options);
            }
        }
        (if units >> NEWCOMER != 0 { squares.len() } else { units.count_ones() }, squares)
    }

    /// The empty squares to which a defender can step unless a unit stands on that very square.
    #[inline(always)]
    fn sure_steps(&self, net: &Net, defender: Placement) -> SquareSet {
        let steps = self.tables.routes(net.side, defender.form).ready_arrivals(defender.on);
        match self.tables.seen_by_left(net.side, defender).contains(net.king()) {
            true => SquareSet::EMPTY,
            false => (steps & self.tables.allowed(net.side, defender.on)) - net.occupied,
        }
    }

    /// Whether a defender could capture on each of these squares just as it could step there. A
    /// pin or a check after the capture is then one after the step too.
    #[inline(always)]
    pub(super) fn captures_alike(
        &self,
        net: &Net,
        defender: Placement,
        squares: SquareSet,
    ) -> bool {
        let routes = self.tables.routes(net.side, defender.form);
        let is_alike = |to: Square| {
            let is_plain = |it: &Route| it.to == to && it.concerns().is_empty();
            routes.against(defender.on, to).iter().any(is_plain)
        };
        self.tables.has_plain_captures() && squares.into_iter().all(is_alike)
    }

    /// Some parries of one defender that blockers cannot all stop. So one of them has to be made
    /// illegal, or a mate, in another way.
    #[inline(always)]
    pub(super) fn unblockable_parries(&self, net: &Net) -> Option<SmallVec<[Parry; 4]>> {
        for from in net.defenders() {
            let steps = self.sure_steps(net, self.placed(from));
            if steps.is_empty() {
                continue;
            }
            let (count, squares) =
                self.blockers(net, self.captures_alike(net, self.placed(from), steps));
            let parry = |to| self.defence_by(net, from, &Route::to(to, SquareSet::EMPTY));
            let unblockable = |it| Parry { spoilers: SquareSet::EMPTY, ..it };
            if let Some(parry) = (steps - squares).into_iter().find_map(parry) {
                return Some([unblockable(parry)].into_iter().collect());
            } else if steps.len() > count {
                let parries = (steps & squares).into_iter().filter_map(parry).map(unblockable);
                let parries: SmallVec<_> = parries.take(count as usize + 1).collect();
                if parries.len() > count as usize {
                    return Some(parries);
                }
            }
        }
        None
    }
}
