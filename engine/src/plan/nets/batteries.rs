//! The checks that a parry could give. Such a parry is no flaw in a zugzwang, where it may be the
//! mate, nor under a rule that may forbid checks.
//!
//! The other king is not in check before the parry. So a check after it comes along a route that
//! depends on one of the squares which the parry changes.

use super::net::{Net, Parry};
use super::weaver::{Prospect, Weaver, Woven};
use crate::board::{Square, SquareSet};
use crate::plan::forms::Placement;

/// A parry that would be no flaw if it gave check.
#[derive(Clone, Copy)]
struct Attempt {
    /// The square of the king that it would check.
    king: Square,
    moved: Placement,
    changed: SquareSet,
    occupied: SquareSet,
}

impl Weaver<'_> {
    /// In a zugzwang the king's moves are left out, since `forced.rs` tries those by itself.
    #[inline(always)]
    fn attempt(&self, net: &Net, parry: &Parry) -> Option<Attempt> {
        let king = net.kings[!net.side].filter(|_| self.excuses_checks(net))?;
        let flight = parry.king.filter(|_| self.tables.certainty.may_forbid_checks);
        let fleeing = || flight.map(|on| (net.king(), Placement { on, ..self.placed(net.king()) }));
        let (from, moved) = parry.mover.or_else(fleeing)?;
        let victim = net.attackers() - parry.attackers;
        let changed = (net.occupied ^ parry.occupied) | victim | from | moved.on;
        Some(Attempt { king, moved, changed, occupied: parry.occupied })
    }

    #[inline(always)]
    fn may_check(&self, net: &Net, attempt: Attempt, checker: Placement) -> bool {
        let Attempt { king, changed, occupied, .. } = attempt;
        self.tables.new_checks(net.side, checker, king, occupied, changed).next().is_some()
    }

    /// Whether a parry is no flaw, because a placed unit might give check after it.
    #[inline(always)]
    pub(super) fn may_give_check(&self, net: &Net, parry: &Parry) -> bool {
        let Some(attempt) = self.attempt(net, parry) else { return false };
        for on in net.units[net.side] - attempt.changed {
            if self.may_check(net, attempt, self.placed(on)) {
                return true;
            }
        }
        self.may_check(net, attempt, attempt.moved)
    }

    /// Tries the further units whose check a parry would discover.
    pub(super) fn add_batteries(&mut self, net: &Net, parry: &Parry) -> Woven {
        let Some(attempt) = self.attempt(net, parry) else { return Ok(()) };
        for prospect in 0..self.prospects.len() {
            let Prospect { form, sights, .. } = self.prospects[prospect];
            let options =
                sights[net.side].map_or(SquareSet::EMPTY, |_| self.options(net, prospect));
            if options.is_empty() {
                continue;
            }
            let checkers = self.tables.new_checkers(net.side, form, attempt.king, attempt.changed);
            for on in options & checkers {
                if self.may_check(net, attempt, Placement { form, on }) {
                    self.exhaust(net, prospect, on)?;
                }
            }
        }
        Ok(())
    }
}
