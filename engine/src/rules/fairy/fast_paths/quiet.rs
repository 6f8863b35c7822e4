//! Plays quiet steps, and decides whether they are legal, without making a draft.
//!
//! With `IGNORES_QUIET_MOVES`, no effect acts on a quiet step, so playing it only shifts one unit.
//! Where there is no effect but promotion, a capture only shifts one unit and removes another.
//!
//! Legality needs less than that. With `KEEPS_LOOKS_IN_QUIET_MOVES` and `PROMOTES_AT_ONCE`, the
//! board after the step is known without playing it. Three things could then make the step illegal:
//!
//! - An effect could refuse it. `ALLOWS_QUIET_MOVES` rules that out.
//! - It could leave its own king in check. With `USUAL_CHECK` and `SPARES_OTHER_KINGS`, a check
//!   needs a unit that observes the king, so there is none if the king has no possible observer.
//! - A lookahead could forbid it. With `ALLOWS_SAFE_CHECKS`, none forbids a step that leaves its
//!   king that safe. With only `ALLOWS_SAFE_MOVES`, the enemy king must have no possible observer
//!   either.
//!
//! Conversely, the step is illegal if an enemy has an open route to the king, and the rules give
//! `LEAVES_CHECK_ALONE`, `KEEPS_POWERS` and `UNRESTRAINED_CHECKS`. In all other cases, and while an
//! effect of an earlier move is pending, the step is played and tested in full.
//!
//! A capture is judged in the same way if every effect gives `KEEPS_LOOKS_IN_CAPTURES` and
//! `ALLOWS_EVERY_MOVE`. So is a promotion with `USUAL_PROMOTION`, unless a check may be forbidden,
//! since the new kind has no other say in whether the step is legal.
//!
//! An effect with a scope gives its guarantees about quiet moves only outside that scope, so a step
//! within it is played and tested in full too.

use super::sight::ObservationModel;
use crate::board::{Kind, Side, Square, SquareSet};
use crate::rules::fairy::walks::Field;
use crate::rules::fairy::{Draft, Motion, Ply, Position, Step, View};

/// What it would take to open one of a unit's routes to a square.
#[derive(Default)]
pub(crate) struct ClosedRoutes {
    /// A quiet step can open a route only by leaving or entering one of these squares. For a rook
    /// behind a single blocker, that is the blocker's square.
    pub(crate) opening_squares: SquareSet,
    /// A move of any kind can open a route only by changing one of these squares.
    pub(crate) concerns: SquareSet,
    /// Some route needs a hurdle, as a grasshopper's does. Otherwise, adding a unit opens none.
    pub(crate) has_hurdles: bool,
}

/// Room in which the steps of one position are played in turn. Using it again costs less than a
/// new copy of the position for each step.
pub(crate) struct Scratch<'a> {
    before: &'a Position,
    /// For the steps that only shift a unit.
    after: Option<Position>,
    /// The square on which the last of those arrived.
    arrival: Square,
    /// For all others.
    draft: Option<Draft<'a>>,
}

impl<'a> Scratch<'a> {
    #[inline(always)]
    pub(crate) fn of(before: &'a Position) -> Scratch<'a> {
        Scratch { before, after: None, arrival: Square::new(0, 0), draft: None }
    }

    /// A draft of the ply, which has not been played yet.
    #[inline(always)]
    pub(crate) fn draft(&mut self, view: View<'a>, side: Side, ply: Ply) -> &mut Draft<'a> {
        match &mut self.draft {
            Some(draft) => draft.restart(side, ply),
            empty => empty.insert(Draft::new(view, side, ply, None)),
        }
    }

    #[inline(always)]
    pub(crate) fn shifted(&mut self, step: Step) -> &Position {
        let after = self.after.get_or_insert_with(|| self.before.clone());
        after.restore_kind(self.before, std::mem::replace(&mut self.arrival, step.to));
        after.shift(self.before, step);
        after
    }
}

impl View<'_> {
    /// Whether an earlier move has left an effect for the next to carry out.
    #[inline(always)]
    pub(crate) fn has_pending_effect(self) -> bool {
        self.rules.pending_effects.iter().any(|&pending| self.at.state(pending) != 0)
    }

    /// The squares on which a quiet move of this unit may set off an effect that has a scope.
    #[inline(always)]
    pub(crate) fn scope_of(self, from: Square, side: Side) -> SquareSet {
        if self.rules.fast_paths.has_scopes {
            self.join_scopes(from, side)
        } else {
            SquareSet::EMPTY
        }
    }

    #[inline(never)]
    fn join_scopes(self, from: Square, side: Side) -> SquareSet {
        let unit = self.at.unit(from);
        // A scope speaks of the unit as it sets out, and says nothing of a pawn that has promoted.
        let promotions = if unit.kind.is_pawn() {
            self.rules.promotions.all_squares()
        } else {
            SquareSet::EMPTY
        };
        let scopes = self.rules.effects.iter().filter_map(|it| it.scope.as_ref());
        scopes.fold(promotions, |all, scope| all | scope(unit, side, from))
    }

    #[inline(always)]
    pub(crate) fn is_in_scope(self, step: Step) -> bool {
        self.rules.fast_paths.has_scopes
            && self.join_scopes(step.from, self.side_of(step)).contains(step.to)
    }

    /// Whether [`Position::shift`] is all that the step does.
    #[inline(always)]
    pub(crate) fn only_shifts(self, step: Step) -> bool {
        let fast_paths = &self.rules.fast_paths;
        let has_no_effect = match step.motion {
            Motion::Quiet => fast_paths.quiet_moves_only_shift,
            Motion::Capture => {
                fast_paths.captures_only_shift && !self.at.royals.contains(step.other)
            }
            _ => false,
        };
        has_no_effect
            && step.pending_promotion.is_none()
            && !self.rules.promotions.may_promote(self.at.kind(step.from), step.to)
            && !self.has_pending_effect()
            && !self.is_in_scope(step)
    }

    /// Whether the step is legal, preferences aside, or `None` if it must be played to find out.
    #[inline(always)]
    pub(crate) fn quick_legality(self, step: Step) -> Option<bool> {
        let (at, side, fast_paths) = (self.at, self.at.to_move, &self.rules.fast_paths);
        let Step { from, to, other, motion, .. } = step;
        let is_shared = (at.royals | from).meets(at.sides[side] & at.sides[!side]);
        let is_plain = match motion {
            Motion::Quiet => true,
            // A royal pawn could be captured en passant.
            Motion::DoubleStep => !at.royals.contains(from),
            Motion::Capture => fast_paths.has_plain_captures && !at.royals.contains(other),
            _ => false,
        };
        if !fast_paths.has_plain_legality
            || !is_plain
            || !fast_paths.has_plain_promotions
                && self.rules.promotions.may_promote(at.kind(from), to)
            || is_shared
            || self.has_pending_effect()
            || self.is_in_scope(step)
        {
            return None;
        }
        for king in at.royals_of(side).shifted(from, to) {
            let possible_observers = self.possible_observers_after(step, side, king);
            if possible_observers.any() {
                return self.are_surely_checking(possible_observers, !side).then_some(false);
            }
        }
        (!fast_paths.may_forbid_checks || !self.may_check(step)).then_some(true)
    }

    /// The enemies that may observe the target after a step of this side that has no effects.
    #[inline(always)]
    pub(super) fn possible_observers_after(
        self,
        step: Step,
        side: Side,
        target: Square,
    ) -> SquareSet {
        let enemies = self.at.sides[!side] - step.other;
        self.possible_observers_in((enemies, !side), target, self.field_after(step, !side))
    }

    /// Whether the kind's table of routes holds every way in which it observes.
    #[inline(always)]
    pub(crate) fn observes_by_routes(self, kind: Kind) -> bool {
        self.rules.fast_paths.observation_model == ObservationModel::Route
            && kind.halves().is_none()
    }

    /// What it would take to open the unit's routes to a target that it has in sight. The result is
    /// `None` if the unit is a possible observer of the target already.
    #[inline(always)]
    pub(crate) fn closed_routes(
        self,
        from: Square,
        side: Side,
        target: Square,
        field: Field,
    ) -> Option<ClosedRoutes> {
        let kind = self.at.kind(from);
        let routes = self.routes(kind, side);
        if !self.observes_by_routes(kind) {
            return None;
        } else if let Some(way) = routes.sufficient_way(from, target) {
            let blockers = way & field.blocked;
            let opening_squares = if blockers.has_several() { SquareSet::EMPTY } else { blockers };
            let closed = ClosedRoutes { opening_squares, concerns: way, has_hurdles: false };
            return blockers.any().then_some(closed);
        }
        let mut closed = ClosedRoutes::default();
        for route in routes.against(from, target) {
            if route.is_open(field) {
                return None;
            }
            closed.opening_squares |= route.opening_square(field);
            closed.concerns |= route.concerns();
            closed.has_hurdles |= route.has_hurdles();
        }
        Some(closed)
    }

    /// The board after a step that has no effects, as the units of `by` see it.
    #[inline(always)]
    fn field_after(self, step: Step, by: Side) -> Field {
        let (units, enemies) =
            (step.applied_to(self.at.units()), step.applied_to(self.at.sides[!by]));
        Field { units, enemies, blocked: units | self.at.holes }
    }

    /// This is false only if no enemy king has a possible observer after a step that has no
    /// effects.
    #[inline(always)]
    pub(super) fn may_check(self, step: Step) -> bool {
        let (side, kind) = (self.at.to_move, self.at.kind(step.from));
        let field = self.field_after(step, side);
        let others = (self.at.sides[side] - step.from - step.other, side);
        for king in self.at.royals_of(!side) {
            let checks = self.sight_of(step.from, side).from(step.to).contains(king)
                && (!self.observes_by_routes(kind)
                    || self.routes(kind, side).may_capture(step.to, king, field));
            if checks || self.possible_observers_in(others, king, field).any() {
                return true;
            }
        }
        false
    }
}
