//! Lists the legal moves, and judges most quiet steps as sets of squares.
//!
//! By the argument of `quiet.rs`, a quiet step is legal if it leaves its king no possible observer.
//! Only the few steps that leave or enter a line to the king can change that, so the lines are found
//! once for the position. Where a check may be forbidden, the same is done for the enemy king.

use std::cell::Cell;

use crate::board::{Side, Square, SquareSet, at_best_speed};
use crate::rules::fairy::{Limit, Motion, Ply, Position, Scratch, Step, Steps, View};

/// What the lines to the kings mean for the quiet steps of one side.
pub(super) struct Lines {
    /// A step that neither leaves nor enters one of these squares opens no route to its own king.
    pins: SquareSet,
    /// The same holds for these squares and the enemy king. The set is empty if checks are allowed.
    batteries: SquareSet,
    /// A step of a unit that is neither royal nor neutral is illegal unless it ends on one of these.
    parries: SquareSet,
}

impl Lines {
    #[inline(always)]
    pub(super) fn of(view: View, side: Side) -> Lines {
        let (pins, parries) = Lines::towards_kings(view, side);
        let batteries = match view.rules.fast_paths.may_forbid_checks {
            true => Lines::towards_kings(view, !side).0,
            false => SquareSet::EMPTY,
        };
        Lines { pins, batteries, parries }
    }

    /// Returns the squares by which a quiet step could open a route to one of the side's kings, and
    /// those on which it could close a route that is a check now.
    #[inline(always)]
    fn towards_kings(view: View, side: Side) -> (SquareSet, SquareSet) {
        let (at, mut opening_squares) = (view.at, SquareSet::EMPTY);
        for king in at.royals_of(side) {
            for from in at.sides[!side] - king {
                if !view.sight_of(from, !side).from(from).contains(king) {
                    continue;
                }
                let field = view.field(view.own_power(from), !side);
                if let Some(closed) = view.closed_routes(from, !side, king, field) {
                    opening_squares |= closed.opening_squares;
                    continue;
                }
                let is_check = view.rules.fast_paths.open_routes_capture
                    && view.has_listed_routes(from, !side);
                let way = view.routes(at.kind(from), !side).sufficient_way(from, king);
                return (SquareSet::ALL, way.filter(|_| is_check).unwrap_or(SquareSet::ALL));
            }
        }
        (opening_squares, SquareSet::ALL)
    }

    /// The squares by which a quiet step could open a route that makes it illegal.
    #[inline(always)]
    pub(super) fn opening_squares(&self) -> SquareSet {
        self.pins | self.batteries
    }

    /// Returns two sets of arrival squares for the unit's quiet steps: those on which a step is
    /// surely legal, and those of `wanted` on which it may be.
    #[inline(always)]
    pub(super) fn judge(
        &self,
        view: View,
        from: Square,
        wanted: SquareSet,
    ) -> (SquareSet, SquareSet) {
        let (at, side, kind) = (view.at, view.at.to_move, view.at.kind(from));
        let (mut safe, mut illegal) = (SquareSet::EMPTY, SquareSet::EMPTY);
        if wanted.is_empty() || (at.royals | from).meets(at.sides[side] & at.sides[!side]) {
            return (safe, wanted);
        } else if !at.royals.contains(from) {
            safe = if self.pins.contains(from) { SquareSet::EMPTY } else { !self.pins };
            illegal = !self.parries;
        } else if !at.royals_of(side).has_several() && !kind.is_pawn() {
            let squares = (view.routes(kind, side).ready_arrivals(from) & wanted) - at.blocked();
            let dangers = view.dangers(from, side, squares);
            (safe, illegal) = (squares - dangers.possible, dangers.certain);
        }
        if view.rules.fast_paths.may_forbid_checks {
            safe -= if self.batteries.contains(from) { SquareSet::ALL } else { self.batteries };
            for king in at.royals_of(!side) {
                safe -= view.sight_of(from, side).towards(king);
            }
        }
        let mut unsure = view.scope_of(from, side);
        if kind.is_pawn() {
            unsure |= view.rules.promotions.all_squares();
        }
        (safe - unsure, wanted - (illegal - unsure))
    }
}

impl<'a> View<'a> {
    /// Offers the legal moves until `wanted` accepts one. Steps outside a unit's `limit` may be left
    /// out.
    #[inline(never)]
    pub(crate) fn any_successor(
        self,
        limit: &dyn Fn(Square) -> Limit,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        let (fast_paths, side) = (&self.rules.fast_paths, self.at.to_move);
        if !fast_paths.has_plain_legality || self.has_pending_effect() {
            return self.any_legal(limit, &|_, _| true, wanted);
        }
        let mut scratch = Scratch::of(self.at);
        if !self.rules.preferences[side].is_empty() {
            let mut steps = Steps::new();
            self.list_preferred_steps(&mut steps);
            let mut within = steps.iter().filter(|step| !limit(step.from).excludes(**step));
            return within.any(|&step| self.any_legal_outcome(&mut scratch, step, false, wanted));
        }
        at_best_speed(
            #[inline(always)]
            || {
                let (lines, safe) = (Lines::of(self, side), Cell::new(SquareSet::EMPTY));
                self.any_step_within(
                    SquareSet::ALL,
                    #[inline(always)]
                    |from| {
                        let limit = limit(from);
                        let (legal, arrivals) = lines.judge(self, from, limit.arrivals);
                        safe.set(legal);
                        Limit { arrivals, ..limit }
                    },
                    #[inline(always)]
                    |step| {
                        let is_safe = step.motion == Motion::Quiet && safe.get().contains(step.to);
                        if is_safe && fast_paths.quiet_moves_only_shift {
                            wanted(Ply { step, choices: 0 }, scratch.shifted(step))
                        } else {
                            self.any_legal_outcome(&mut scratch, step, is_safe, wanted)
                        }
                    },
                )
            },
        )
    }

    /// Offers the legal outcomes of a step until `wanted` accepts one. If the step `is_safe`, all
    /// are known to be legal.
    #[inline(never)]
    fn any_legal_outcome(
        self,
        scratch: &mut Scratch<'a>,
        step: Step,
        is_safe: bool,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        at_best_speed(
            #[inline(always)]
            || {
                let is_legal = if is_safe { Some(true) } else { self.quick_legality(step) };
                is_legal != Some(false)
                    && self.any_outcome_on(scratch, step, |ply, after| {
                        (is_legal.is_some() || self.is_legal(ply, after)) && wanted(ply, after)
                    })
            },
        )
    }
}
