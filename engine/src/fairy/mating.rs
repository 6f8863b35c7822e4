//! The moves that may mate: those that check.
//!
//! Where the rules promise that a quiet move only shifts its unit, that every unit keeps its own
//! walk, and that check needs a route to the king, most quiet steps need not even be played.
//! Restraints and filters can only take checks away. So if no route to the king is open now, a
//! step must open one: the mover's own from its new square, or another unit's, by leaving or
//! entering a square on which that route depends.

use super::position::Position;
use super::promotion::may_promote;
use super::step::{Motion, Ply, Step};
use super::view::View;
use crate::board::{Side, Square, SquareSet};
use crate::pruning::Pruning;

impl View<'_> {
    /// Offers legal moves, all checks among them, until `wanted` accepts one.
    pub(super) fn any_check(self, wanted: impl FnMut(Ply, &Position) -> bool) -> bool {
        let side = self.at.to_move;
        let filters = self.rules.prunings.has(Pruning::ChecksOnly);
        let lines = filters.then(|| self.lines_to_king(side)).flatten();
        let may_check = |step: Step| {
            let Some((king, lines)) = lines else { return true };
            let kind = self.at.kind(step.from);
            !matches!(step.motion, Motion::Quiet | Motion::Stride)
                || may_promote(kind, step.to)
                || (lines.meets(SquareSet::of(step.from) | step.to)
                    || self.routes(kind, side).victims(step.to).contains(king))
                    && self.may_open_route(step, king)
        };
        self.any_legal(may_check, |_, after| !filters || self.of(after).in_check(!side), wanted)
    }

    /// The king that `side` attacks, and the squares on which its routes there depend, if the
    /// argument holds.
    pub(super) fn lines_to_king(self, side: Side) -> Option<(Square, SquareSet)> {
        let rules = self.rules;
        let royals = self.at.royals_of(!side);
        let king = royals.first().filter(|_| rules.are_checks_plain && !royals.has_several())?;
        let mut lines = SquareSet::EMPTY;
        for from in self.at.sides[side] {
            let power = self.own_power(from);
            let routes = self.routes(power.walk, side);
            if from == king || power.walk.halves().is_some() || routes.roams() {
                return None;
            }
            for route in routes.against(from, king) {
                if route.is_open(self.field(power, side)) {
                    return None;
                }
                lines |= route.concerns();
            }
        }
        Some((king, lines))
    }
}
