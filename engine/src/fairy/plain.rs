//! Judges a quiet step without playing it.
//!
//! Where a quiet move only shifts its unit and no rule can refuse it, the board after it is known.
//! If there the king has no open route to it, no rule that merely restrains units can make that a
//! check, so the move is legal. If a route is open and that is all that check takes, it is illegal.
//! A lookahead that only concerns checks is satisfied if no route to the enemy king is open either.

use super::position::Position;
use super::promotion::may_promote;
use super::rules::{Bearing, Effect, Rules, Stage};
use super::step::{Motion, Ply, Step};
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
        let is_shared = (at.royals | from).meets(at.sides[side] & at.sides[!side]);
        if !self.rules.is_legality_plain
            || step.motion != Motion::Quiet
            || may_promote(at.kind(from), to)
            || is_shared
        {
            return None;
        }
        let royals = at.royals_of(side);
        let field = |by| self.field_after(step, by);
        for king in if royals.contains(from) { (royals - from) | to } else { royals } {
            let suspects = self.with_open_route((at.sides[!side], !side), king, field(!side));
            if suspects.any() {
                return self.are_surely_checking(suspects, !side).then_some(false);
            }
        }
        let may_check = |king| self.may_open_route(step, king);
        (self.rules.lookaheads.is_empty() || !at.royals_of(!side).into_iter().any(may_check))
            .then_some(true)
    }

    /// Offers the legal moves until `wanted` accepts one. A quiet step that touches none of the
    /// squares on which the routes to its own king depend cannot be a self-check.
    #[inline]
    pub(super) fn any_successor(self, mut wanted: impl FnMut(Ply, &Position) -> bool) -> bool {
        let (rules, side) = (self.rules, self.at.to_move);
        let is_plain = rules.is_legality_plain
            && rules.lookaheads.is_empty()
            && rules.preferences[side].is_empty();
        let Some((king, lines)) = is_plain.then(|| self.lines_to_king(!side)).flatten() else {
            return self.any_legal(|_| true, |_, _| true, wanted);
        };
        let delicate = lines | king | self.at.sides[!side];
        self.any_step(SquareSet::ALL, |step| {
            let is_safe = matches!(step.motion, Motion::Quiet | Motion::Stride)
                && !delicate.meets(SquareSet::of(step.from) | step.to);
            self.any_outcome(step, |ply, after| {
                (is_safe || self.is_legal(ply, after)) && wanted(ply, after)
            })
        })
    }

    /// The board that the units of `by` meet after a quiet step.
    #[inline(always)]
    fn field_after(self, Step { from, to, .. }: Step, by: Side) -> Field {
        let shifted = |set: SquareSet| if set.contains(from) { (set - from) | to } else { set };
        let units = shifted(self.at.units());
        Field { units, enemies: shifted(self.at.sides[!by]), blocked: units | self.at.holes }
    }

    /// False only if the mover's side has no open route to `king` after a quiet step.
    #[inline(always)]
    pub(super) fn may_open_route(self, step: Step, king: Square) -> bool {
        let (side, kind) = (self.at.to_move, self.at.kind(step.from));
        let field = self.field_after(step, side);
        kind.halves().is_some()
            || self.routes(kind, side).may_capture(step.to, king, field)
            || self.with_open_route((self.at.sides[side] - step.from, side), king, field).any()
    }

    /// Whether the king has a quiet move that is plainly legal. That ends most tests for mate and
    /// stalemate before any list of steps is made.
    #[inline(always)]
    pub(super) fn has_plain_flight(self) -> bool {
        let (rules, side) = (self.rules, self.at.to_move);
        let is_free = rules.is_legality_plain
            && rules.restraints.iter().all(|it| !it.immobilises)
            && rules.preferences[side].iter().all(|it| !it.is_strict);
        self.at.royals_of(side).first().filter(|_| is_free).is_some_and(|king| {
            let allowed = rules.geometry[side][king.index()];
            (self.quiet_arrivals(self.own_power(king), side) & allowed).into_iter().any(|to| {
                let step = Step::new(Motion::Quiet, king, to);
                self.judge_plainly(step) == Some(true)
                    && rules.step_filters.iter().all(|test| test(self, step, side))
            })
        })
    }
}
