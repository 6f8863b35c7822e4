//! The ways in which further units can make a parry illegal.
//!
//! Take a real ending that contains a net. The parry is illegal there, so either a further unit
//! stands on a spoiler, or some unit observes the king afterwards. That is either a further unit, or
//! one of the net that has got the hurdles which it lacked. All three cases are tried.

use smallvec::SmallVec;

use super::escapes::Escape;
use super::net::{Net, Parry};
use super::weaver::{Weaver, Woven};
use crate::board::{Square, SquareSet};
use crate::plan::forms::Placement;

impl Weaver<'_> {
    #[inline(always)]
    pub(super) fn mend(&mut self, net: &Net, parry: &Parry) -> Woven {
        if let Some(king) = parry.king {
            if self.tables.has_hurdles {
                self.add_hurdles(net, parry, king)?;
            }
            self.add_guards(net, parry, king)?;
        }
        if self.excuses_checks(net) {
            self.add_batteries(net, parry)?;
        }
        for on in parry.spoilers - net.clear {
            for prospect in 0..self.prospects.len() {
                if self.options(net, prospect).contains(on)
                    && self.may_spoil(net, parry, prospect, on)
                {
                    self.exhaust(net, prospect, on)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a unit on a spoiler could stop the parry in some way that the other remedies do not
    /// cover.
    #[inline(always)]
    fn may_spoil(&self, net: &Net, parry: &Parry, prospect: usize, on: Square) -> bool {
        let prospect = &self.prospects[prospect];
        let differs = |it: Escape| {
            it.to != on || it.spoilers.any() || it.returns.any() && self.tables.has_hurdles
        };
        !parry.may_capture
            || prospect.sights[!net.side].is_none()
            || parry.mover.is_none()
                && self.escape(net, Placement { form: prospect.form, on }).is_none_or(differs)
    }

    /// Tries the hurdles with which a placed unit would observe the king after the parry.
    fn add_hurdles(&mut self, net: &Net, parry: &Parry, king: Square) -> Woven {
        let placed = parry.attackers.into_iter().map(|on| self.placed(on));
        for attacker in placed.chain(self.moved_neutral(parry)).collect::<SmallVec<[_; 16]>>() {
            for route in self.tables.clear_routes(!net.side, attacker, king, parry.occupied) {
                if let Some(next) = net.with_hurdles(route.hurdles - parry.occupied - parry.left) {
                    self.visit(&next)?;
                }
            }
        }
        Ok(())
    }

    /// Tries the further units that would observe the king after the parry.
    #[inline(always)]
    fn add_guards(&mut self, net: &Net, parry: &Parry, king: Square) -> Woven {
        let (tables, by) = (self.tables, !net.side);
        for prospect in 0..self.prospects.len() {
            let Some(sight) = self.prospects[prospect].sights[by] else { continue };
            for on in self.options(net, prospect) & sight.towards(king) {
                let guard = Placement { form: self.prospects[prospect].form, on };
                if tables.observes(by, guard, king, parry.scene()) {
                    self.exhaust(net, prospect, on)?;
                    continue;
                }
                for route in tables.clear_routes(by, guard, king, parry.occupied) {
                    let next = self.with(net, prospect, on);
                    if let Some(next) =
                        next.with_hurdles(route.hurdles - parry.occupied - parry.left)
                    {
                        self.visit(&next)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The flight for which the fewest placements of a guard or a blocker are within reach.
    #[inline(always)]
    pub(super) fn with_fewest_remedies(&self, net: &Net, flights: SquareSet) -> Option<Square> {
        let mut counts = [0; 16];
        for (index, prospect) in self.prospects.iter().enumerate() {
            let options = self.options(net, index);
            if options.is_empty() {
                continue;
            }
            for (count, flight) in counts.iter_mut().zip(flights) {
                let useful =
                    prospect.sights[!net.side].map_or(flight.into(), |it| it.towards(flight));
                *count += (options & useful).len();
            }
        }
        flights.into_iter().zip(counts).min_by_key(|&(_, count)| count).map(|(flight, _)| flight)
    }
}
