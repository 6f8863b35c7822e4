//! Judges a quiet step without playing it.
//!
//! Where a quiet move only shifts its unit and no rule can refuse it, the board after it is known.
//! If there the king has no open route to it, no rule that merely restrains units can make that a
//! check, so the move is legal. If a route is open and that is all that check takes, it is illegal.
//! A lookahead that only concerns checks is satisfied if no route to the enemy king is open either.

use super::rules::{Bearing, Effect, Rules, Stage};
use super::step::{Motion, Step};
use super::view::View;
use super::walks::Field;
use crate::board::{Side, Square, SquareSet};
use crate::pruning::Pruning;

impl Rules {
    /// Whether a quiet move that is no promotion only shifts its unit, and check needs a route.
    pub(super) fn has_plain_checks(&self) -> bool {
        let edits =
            |it: &Effect| !it.captures_only && !matches!(it.stage, Stage::Promote | Stage::Judge);
        !self.effects.iter().any(edits)
            && self.bearing < Bearing::MayFell
            && self.powers.is_empty()
            && self.check.is_empty()
            && self.preludes.is_empty()
    }

    pub(super) fn has_plain_legality(&self) -> bool {
        self.prunings.has(Pruning::PlainSteps)
            && self.has_plain_checks()
            && self.effects.iter().all(|it| it.captures_only || it.stage != Stage::Judge)
            && self.lookaheads.iter().all(|it| it.concerns_checks_only)
    }
}

impl View<'_> {
    /// Whether the step is legal, if that is plain to see.
    #[inline(always)]
    pub(super) fn judge_plainly(self, step: Step) -> Option<bool> {
        let (at, side) = (self.at, self.at.to_move);
        let Step { from, to, .. } = step;
        let may_promote = to.rank() % 7 == 0 && at.kind(from).is_pawn();
        let is_shared = (at.royals | from).meets(at.sides[side] & at.sides[!side]);
        if !self.rules.is_legality_plain || step.motion != Motion::Quiet || may_promote || is_shared
        {
            return None;
        }
        let shifted = |set: SquareSet| if set.contains(from) { (set - from) | to } else { set };
        let units = shifted(at.units());
        let field =
            |by: Side| Field { units, enemies: shifted(at.sides[!by]), blocked: units | at.holes };
        for king in shifted(at.royals_of(side)) {
            let suspects = self.with_open_route((at.sides[!side], !side), king, field(!side));
            if suspects.any() {
                return self.are_surely_checking(suspects, !side).then_some(false);
            }
        }
        let may_check = |king: Square| {
            let kind = at.kind(from);
            kind.halves().is_some()
                || self.routes(kind, side).may_capture(to, king, field(side))
                || self.with_open_route((at.sides[side] - from, side), king, field(side)).any()
        };
        (self.rules.lookaheads.is_empty() || !at.royals_of(!side).into_iter().any(may_check))
            .then_some(true)
    }
}
