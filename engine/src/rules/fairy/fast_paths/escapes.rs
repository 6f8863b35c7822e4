//! Finds a legal move without listing all steps, which ends most tests for mate and stalemate.
//!
//! These tests try only the likeliest steps: the king's, those that meet a check, and quiet ones.
//! They answer "yes" only for a step that the side does have, and whose legality `quiet.rs` or the
//! full rules have shown. After any other answer the caller goes through all steps.
//!
//! They need `FastPaths::has_free_king`, under which one legal step is enough to end such a test.

use super::sight::Dangers;
use super::successors::Lines;
use crate::board::{Kind, Side, Square, SquareSet, Unit, at_best_speed};

use crate::rules::fairy::{Answer, Guarantees, Limit, Motion, Step, Test, View};

/// The steps that the rules guarantee a king.
#[derive(Clone, Copy)]
pub(crate) struct KingSteps {
    pub(crate) king: Square,
    /// The squares to which it may step, unless they are observed.
    pub(crate) flights: SquareSet,
    /// Whether an enemy unit on one of its squares does not close it, unless that unit is royal.
    pub(crate) captures: bool,
}

impl View<'_> {
    /// The result is `None` if the side has no king, or the rules do not guarantee its steps.
    #[inline(always)]
    pub(crate) fn king_steps(self, side: Side) -> Option<KingSteps> {
        let (rules, at) = (self.rules, self.at);
        let king = at.royals_of(side).first().filter(|_| rules.fast_paths.has_free_king[side])?;
        let kind = at.kind(king);
        let is_free = kind == Kind::KING
            || rules.guarantee(Guarantees::KEEPS_FLIGHTS)
                && kind.halves().is_none()
                && !kind.is_pawn();
        let routes = self.routes(kind, side);
        let captures = rules.fast_paths.has_free_captures && routes.captures_as_it_moves();
        let victims = if captures { at.sides[!side] - at.royals } else { SquareSet::EMPTY };
        let flights = self.ready_arrivals(king, side) - (at.blocked() - victims);
        is_free.then_some(KingSteps { king, flights, captures })
    }

    /// The squares to which the unit's walk leads whatever else is on the board, as far as the
    /// geometry allows it and no effect with a scope is concerned.
    #[inline(always)]
    pub(crate) fn ready_arrivals(self, from: Square, side: Side) -> SquareSet {
        let arrivals = self.routes(self.at.kind(from), side).ready_arrivals(from);
        (arrivals & self.rules.geometry[side][from.index()]) - self.scope_of(from, side)
    }

    /// Whether the king has a step that is plainly legal.
    #[inline(always)]
    pub(crate) fn has_plain_flight(self) -> bool {
        let (at, side) = (self.at, self.at.to_move);
        let Some(KingSteps { king, flights, .. }) = self.king_steps(side) else { return false };
        let has_neutral_king = at.royals.meets(at.sides[side] & at.sides[!side]);
        if at.royals_of(side).has_several() || has_neutral_king || self.has_pending_effect() {
            return false;
        }
        let safe = flights - self.dangers(king, side, flights).possible;
        safe.any()
            && (!self.rules.fast_paths.may_forbid_checks || self.flees_without_check(king, safe))
    }

    #[inline(never)]
    fn flees_without_check(self, king: Square, flights: SquareSet) -> bool {
        flights.into_iter().any(|to| !self.may_check(Step::new(Motion::Quiet, king, to)))
    }

    /// Whether the side to move has a quiet step that is plainly legal, with a unit that is not
    /// royal.
    #[inline(never)]
    pub(crate) fn has_plain_step(self) -> bool {
        let (side, fast_paths) = (self.at.to_move, &self.rules.fast_paths);
        if !fast_paths.has_free_king[side]
            || !fast_paths.has_plain_quiet_steps
            || self.has_pending_effect()
        {
            return false;
        }
        at_best_speed(
            #[inline(always)]
            || {
                let lines = Lines::of(self, side);
                for from in self.at.sides[side] - self.at.royals {
                    let safe = lines.judge(self, from, SquareSet::ALL).0
                        & self.rules.geometry[side][from.index()];
                    if safe.any()
                        && safe.meets(self.quiet_arrivals(self.own_power(from), side))
                        && !self.is_immobilised(from, side)
                    {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Whether the king has a possible observer, and one of the usual parries refutes a mate: a
    /// capture of that unit or by the king, or a step that closes the route.
    #[inline(never)]
    pub(crate) fn has_plain_parry(self) -> bool {
        let (at, side) = (self.at, self.at.to_move);
        let is_free = self.rules.fast_paths.has_free_king[side];
        let Some(king) = at.royals_of(side).first().filter(|_| is_free) else { return false };
        at_best_speed(
            #[inline(always)]
            || {
                let checkers = self.possible_observers((at.sides[!side] - king, !side), king);
                let Some(checker) = checkers.first() else { return false };
                let line = self.line_of_check(checker, !side, king);
                self.any_step_within(
                    SquareSet::ALL,
                    #[inline(always)]
                    |from| match from == king {
                        true => Limit { arrivals: SquareSet::EMPTY, victims: SquareSet::ALL },
                        false => Limit {
                            arrivals: if line.contains(from) { SquareSet::ALL } else { line },
                            victims: checker.into(),
                        },
                    },
                    #[inline(always)]
                    |step| self.quick_legality(step).unwrap_or_else(|| self.parries(step, king)),
                )
            },
        )
    }

    /// The squares on which an open route of the checker depends.
    #[inline(always)]
    fn line_of_check(self, checker: Square, by: Side, king: Square) -> SquareSet {
        let field = self.field(self.own_power(checker), by);
        let mut routes = self.routes(self.at.kind(checker), by).against(checker, king).iter();
        routes.find(|it| it.is_open(field)).map_or(SquareSet::EMPTY, |it| it.concerns())
    }

    /// Plays a capture that would be legal without its effects, and tells whether it refutes a mate.
    #[inline(never)]
    fn parries(self, step: Step, king: Square) -> bool {
        let view = View { may_look_ahead: false, ..self };
        let king = if step.from == king { step.to } else { king };
        step.captures()
            && self.possible_observers_after(step, self.at.to_move, king).is_empty()
            && view.best_outcome(step, |ply, after| view.allows(ply, after, Test::Mate))
                == Answer::Yes
    }

    /// Some of the empty squares from which this unit would have a legal quiet step, if it were put
    /// there and its side were to move.
    pub(crate) fn squares_with_plain_step(self, unit: Unit) -> SquareSet {
        let (at, fast_paths) = (self.at, &self.rules.fast_paths);
        let is_plain = |side: &Side| {
            fast_paths.has_free_units[*side]
                && !fast_paths.has_scopes
                && !fast_paths.may_forbid_checks
                && !self.has_pending_effect()
                && !unit.is_royal()
                && unit.kind.halves().is_none()
        };
        let Some(side) = unit.colour.side().filter(is_plain) else { return SquareSet::EMPTY };
        let mut empty = !at.blocked();
        if unit.kind.is_pawn() {
            empty -= self.rules.promotions.all_squares();
        }
        let (routes, safe) =
            (self.routes(unit.kind, side), empty - Lines::of(self, side).opening_squares());
        let has_step = |on: &Square| {
            safe.meets(routes.ready_arrivals(*on) & self.rules.geometry[side][on.index()])
        };
        empty.into_iter().filter(has_step).collect()
    }

    /// On which of these squares the side's king could be captured, if it stood there in place of
    /// whatever does, as far as that is known without making those positions.
    #[inline(always)]
    pub(crate) fn dangers_to_king(self, king: Square, side: Side, squares: SquareSet) -> Dangers {
        let at = self.at;
        let is_alone = at.royals_of(side) == king.into() && !at.sides[!side].contains(king);
        if self.rules.fast_paths.check_needs_king_capture && is_alone && at.passed.is_empty() {
            self.dangers(king, side, squares)
        } else {
            Dangers { possible: squares, certain: SquareSet::EMPTY }
        }
    }
}
