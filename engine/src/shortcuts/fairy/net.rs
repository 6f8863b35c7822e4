//! Skips last moves that cannot mate or stalemate, because they leave a flight or give no check.
//!
//! A mate has several *needs*: the attacker must observe the king's square, and must observe or
//! fill each *flight*, which is an empty square that the king is free to step to. A stalemate has
//! the same needs, but for the check. Take a need that has no possible observer now. A quiet step
//! can meet it in only three ways:
//!
//! - The unit arrives where it has the square in sight, perhaps after a promotion.
//! - It opens another unit's route to the square, by leaving a line or by becoming a hurdle.
//! - It arrives on the flight itself.
//!
//! A step that does none of these for some need is not played. Say that a black king on h8 has the
//! unguarded flight g8. No knight can attack both squares at once, so the quiet steps of a white
//! knight are skipped, unless they open a line or fill the flight.
//!
//! The argument about the check needs `KEEPS_LOOKS_IN_QUIET_MOVES`, `PROMOTES_AT_ONCE`,
//! `USUAL_CHECK`, `SPARES_OTHER_KINGS`, and `KEEPS_POWERS` or `OBSERVES_BY_OWN_WALK`. An unobserved
//! flight must also be a legal move, which needs `ALLOWS_QUIET_MOVES`, `ALLOWS_SAFE_MOVES`,
//! `KEEPS_FLIGHTS_OF_KINGS` and no strict preference. The defender must have just one king, which
//! is not neutral, and no effect may be pending.
//!
//! With `FastPaths::has_free_captures`, the king may also flee by capturing a unit that is neither
//! royal nor observed. The square of such a unit is then a flight too, and filling a flight is not
//! enough. For a stalemate, [`FreeUnits`] adds the needs that come from the king's other units.
//!
//! A capture is treated like a quiet step if its effects cannot help (see [`CaptureImpact`]), no
//! route to a need depends on the victim's square, and the victim is not royal. If the victim
//! returns to the board and no such route needs a hurdle, it can do no more than block one flight,
//! so the capture has to meet all the other needs. Every other kind of step is played.
//!
//! An effect with a scope gives its guarantees about quiet moves only outside that scope. So a
//! step within it is played, and a square that the king could reach only within it is no flight.
//!
//! Without `ALLOWS_SAFE_CHECKS`, a flight may be illegal because it gives check. It then counts
//! only if the king screens no defender from the attacker's king, and every capture whose effects
//! may change the board is played.

use std::cell::Cell;

use super::capture_impact::CaptureImpact;
use super::free_units::FreeUnits;
use crate::board::{Kind, Square, SquareSet, at_best_speed};
use crate::limits;
use crate::pruning::Pruning;
use crate::rules::Goal;
use crate::rules::fairy::walks::Field;
use crate::rules::fairy::{Guarantees, Limit, Motion, Ply, Position, Scratch, Step, View};

/// A side with more units than this has all its moves played.
const MOST_ATTACKERS: usize = 16;

/// The squares that the side to move must observe after its move, and how far it does so already.
struct Net<'a> {
    view: View<'a>,
    king: Square,
    /// The king's square, if the move must check.
    check: SquareSet,
    flights: SquareSet,
    /// Whether the king could capture a unit that fills a flight.
    king_captures: bool,
    free_units: FreeUnits,
    guarded: SquareSet,
    guarded_twice: SquareSet,
    /// For each attacker, in the order of their squares, the needs that it is counted as guarding.
    guarded_by: [SquareSet; MOST_ATTACKERS],
    /// For each need, by its [`slot`], the squares that a step must leave or enter to open a route
    /// to it.
    opening_squares: [SquareSet; 16],
    /// The union of those squares.
    any_opening_squares: SquareSet,
    /// The squares on which any of those routes depends.
    lines: SquareSet,
    has_hurdles: bool,
    capture_impact: CaptureImpact,
    /// Whether a move that checks is of no use.
    forbids_check: bool,
    /// Where checks may be forbidden, the squares that the king would have in sight from a flight.
    seen_from_flights: SquareSet,
    /// Likewise the squares that the other defenders have in sight.
    seen_by_defenders: SquareSet,
}

/// The arrival squares with which one unit could meet the needs.
#[derive(Clone, Copy, Default)]
struct Closing {
    /// On these it could take away every flight, and check if it must.
    all_needs: SquareSet,
    /// On these it could leave one flight, which a victim that returns may block.
    all_but_a_flight: SquareSet,
    /// On these it could also stop the free units.
    with_free_units: SquareSet,
}

/// Numbers the squares so that a king's square and its eight neighbours all differ. Two needs that
/// share a slot, as under a king with another walk, only let more steps through.
#[inline(always)]
fn slot(square: Square) -> usize {
    usize::from(square.rank() % 4 * 4 + square.file() % 4)
}

impl<'a> Net<'a> {
    #[inline(always)]
    fn of(view: View<'a>, must_check: bool) -> Option<Net<'a>> {
        let (rules, at, side) = (view.rules, view.at, view.at.to_move);
        let royals = at.royals_of(!side);
        let is_plain = rules.fast_paths.has_plain_checks && !view.has_pending_effect();
        let is_alone = !royals.has_several() && !royals.meets(at.sides[side]);
        let fits = at.sides[side].len() as usize <= MOST_ATTACKERS;
        let king = royals.first().filter(|_| is_plain && is_alone && fits)?;
        let mut net = Net {
            view,
            king,
            check: SquareSet::EMPTY,
            flights: SquareSet::EMPTY,
            king_captures: false,
            free_units: FreeUnits::default(),
            guarded: SquareSet::EMPTY,
            guarded_twice: SquareSet::EMPTY,
            guarded_by: [SquareSet::EMPTY; _],
            any_opening_squares: SquareSet::EMPTY,
            forbids_check: false,
            opening_squares: [SquareSet::EMPTY; 16],
            lines: SquareSet::EMPTY,
            has_hurdles: false,
            capture_impact: CaptureImpact::under(rules),
            seen_from_flights: SquareSet::EMPTY,
            seen_by_defenders: SquareSet::EMPTY,
        };
        if must_check && rules.prunings.has(Pruning::ChecksOnly) {
            net.check = royals;
        }
        if rules.prunings.has(Pruning::FlightFilter) {
            if let Some(steps) = view.king_steps(!side) {
                (net.flights, net.king_captures) = (steps.flights, steps.captures);
                if rules.fast_paths.may_forbid_checks {
                    net.drop_checking_flights();
                }
            }
            // The same filter serves for that goal, which a mate reaches too.
            let may_mate = || rules.task.goals.iter().any(|(_, it)| *it == Goal::MateOrStalemate);
            if !must_check && !may_mate() && rules.endings.all_paralysed.is_none() {
                (net.forbids_check, net.free_units) = (true, FreeUnits::of(view, king));
            }
        }
        net.survey();
        Some(net)
    }

    /// Where a check may be forbidden, a flight counts only if it surely gives none.
    #[inline(always)]
    fn drop_checking_flights(&mut self) {
        let (view, side) = (self.view, !self.view.at.to_move);
        let sight = view.sight_of(self.king, side);
        self.seen_by_defenders = view.seen_by((view.at.sides[side] - self.king, side));
        for target in view.at.royals_of(!side) {
            self.flights -=
                if self.screens_from(target) { SquareSet::ALL } else { sight.towards(target) };
        }
        for flight in self.flights {
            self.seen_from_flights |= sight.from(flight);
        }
    }

    /// Whether the king's step could open another defender's route to this square.
    #[inline(always)]
    fn screens_from(&self, target: Square) -> bool {
        let (view, side) = (self.view, !self.view.at.to_move);
        self.seen_by_defenders.contains(target)
            && view.screens((view.at.sides[side] - self.king, side), target).contains(self.king)
    }

    /// The arrival squares of the unit on `from` after which a flight might give check.
    #[inline(always)]
    fn exposing(&self, from: Square, kind: Kind) -> SquareSet {
        let (view, at, side) = (self.view, self.view.at, self.view.at.to_move);
        let mut exposing = SquareSet::EMPTY;
        if at.sides[!side].contains(from) {
            for target in at.royals_of(side) {
                if view.screens_as(kind, !side, target).contains(self.king) {
                    exposing |= view.sight_as(kind, from, !side).towards(target);
                }
            }
        } else if at.royals.contains(from) {
            // It is not worth looking at the squares that only an unusual step could reach.
            let usual = view.routes(kind, side).possible_arrivals(from);
            exposing = self.seen_from_flights | (self.seen_by_defenders - usual);
            for to in self.seen_by_defenders - exposing {
                if self.screens_from(to) {
                    exposing |= to;
                }
            }
        }
        exposing
    }

    /// Finds out which needs have a possible observer, and what would open a route to the others.
    #[inline(always)]
    fn survey(&mut self) {
        let (view, at, side) = (self.view, self.view.at, self.view.at.to_move);
        let unseen = self.flights - view.seen_by((at.sides[side], side));
        // Three flights that no unit has in sight rule out nearly every step, and save looking at
        // the routes to the others.
        if unseen.len() >= 3 {
            self.flights = unseen;
        }
        let units = at.units() - self.king;
        let field =
            Field { units, enemies: at.sides[!side] - self.king, blocked: units | at.holes };
        for (index, from) in at.sides[side].into_iter().enumerate() {
            let needs = (self.check | self.flights) - self.guarded_twice;
            let mut guarded = view.sight_of(from, side).from(from) & needs;
            for need in guarded - view.routes(at.kind(from), side).ready_victims(from) {
                if let Some(closed) = view.closed_routes(from, side, need, field.with_enemy(need)) {
                    guarded -= need;
                    self.opening_squares[slot(need)] |= closed.opening_squares;
                    self.any_opening_squares |= closed.opening_squares;
                    self.lines |= closed.concerns;
                    self.has_hurdles |= closed.has_hurdles;
                }
            }
            self.guarded_by[index % MOST_ATTACKERS] = guarded;
            self.guarded_twice |= self.guarded & guarded;
            self.guarded |= guarded;
        }
    }

    /// The needs that the other units do not meet once the unit on `from` has left.
    #[inline(always)]
    fn needs_without(&self, from: Square) -> SquareSet {
        let earlier = self.view.at.sides[self.view.at.to_move].0 & ((1 << from.index()) - 1);
        let own = self.guarded_by[earlier.count_ones() as usize % MOST_ATTACKERS];
        let mut needs = (self.check | self.flights) - self.guarded_twice - (self.guarded - own);
        if self.any_opening_squares.contains(from) {
            for need in needs {
                if self.opening_squares[slot(need)].contains(from) {
                    needs -= need;
                }
            }
        }
        needs
    }

    /// Where the unit on `from` could meet the needs, if it arrives as this kind.
    #[inline(always)]
    fn closing(&self, from: Square, kind: Kind) -> Closing {
        let (view, side) = (self.view, self.view.at.to_move);
        let sight = view.sight_as(kind, from, side);
        let meeting = |need| sight.towards(need) | self.opening_squares[slot(need)];
        let needs = self.needs_without(from);
        let mut all_needs =
            if needs.meets(self.check) { meeting(self.king) } else { SquareSet::ALL };
        let may_spare = self.capture_impact == CaptureImpact::VictimReturns;
        let mut all_but_a_flight = SquareSet::EMPTY;
        let exposing = match view.rules.fast_paths.may_forbid_checks && self.flights.any() {
            true => self.exposing(from, kind),
            false => SquareSet::EMPTY,
        };
        let is_safe_from_king = !self.king_captures || view.at.royals.contains(from);
        let filling = if is_safe_from_king { SquareSet::ALL } else { SquareSet::EMPTY };
        for flight in needs - self.check {
            let spoilers = meeting(flight) | filling & flight | exposing;
            if may_spare {
                all_but_a_flight = all_but_a_flight & spoilers | all_needs;
            }
            all_needs &= spoilers;
            if (all_needs | all_but_a_flight).is_empty() {
                return Closing::default();
            }
        }
        all_but_a_flight |= all_needs;
        let with_free_units = self.free_units.stopping(view, self.king, (from, kind), all_needs);
        Closing { all_needs, all_but_a_flight, with_free_units }
    }

    /// The units whose capture can be judged by the capturer's arrival square.
    #[inline(always)]
    fn plain_victims(&self) -> SquareSet {
        let at = self.view.at;
        let victims = match self.capture_impact {
            CaptureImpact::Nothing => SquareSet::ALL,
            CaptureImpact::VictimReturns if !self.has_hurdles => !at.sides[at.to_move],
            _ => SquareSet::EMPTY,
        };
        victims - self.lines - at.royals
    }

    /// The useful arrival squares for a capture of a plain victim.
    #[inline(always)]
    fn after_capture(&self, closing: Closing, lands_on_victim: bool) -> SquareSet {
        match self.capture_impact {
            CaptureImpact::Nothing if lands_on_victim => closing.with_free_units,
            CaptureImpact::Nothing => closing.all_needs,
            _ => closing.all_but_a_flight,
        }
    }

    /// Includes every step of the unit that [`Net::admits`].
    #[inline(always)]
    fn limit(&self, from: Square, closing: Closing) -> Limit {
        let (view, side, kind) = (self.view, self.view.at.to_move, self.view.at.kind(from));
        let promotions =
            if kind.is_pawn() { view.rules.promotions.all_squares() } else { SquareSet::EMPTY };
        let lands_on_victim = view.routes(kind, side).lands_on_victims()
            && kind.halves().is_none()
            && view.rules.guarantee(Guarantees::ADDS_NO_STEPS);
        let ends = self.after_capture(closing, lands_on_victim) | promotions;
        let victims = if lands_on_victim || ends.is_empty() { ends } else { SquareSet::ALL };
        Limit {
            arrivals: closing.with_free_units | promotions | view.scope_of(from, side),
            victims: victims | !self.plain_victims(),
        }
    }

    /// Whether the step has to be played. `closing` is the result of [`Net::closing`] for its unit.
    #[inline(always)]
    fn admits(&self, step: Step, closing: Closing) -> bool {
        let (promotions, kind) = (&self.view.rules.promotions, self.view.at.kind(step.from));
        let is_plain = match step.motion {
            Motion::Quiet | Motion::DoubleStep => !self.view.is_in_scope(step),
            Motion::Capture => self.plain_victims().contains(step.other),
            _ => false,
        };
        let closes = |closing: Closing| match step.captures() {
            true => self.after_capture(closing, step.other == step.to).contains(step.to),
            false => closing.with_free_units.contains(step.to),
        };
        if !is_plain {
            return true;
        } else if !promotions.may_promote(kind, step.to) {
            return closes(closing) && !(self.forbids_check && self.surely_checks(step));
        } else if closes(closing) {
            return true;
        } else {
            for &kind in promotions.open_to(kind) {
                if closes(self.closing(step.from, kind)) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a step that has no effects and does not promote is quiet, and checks by its own way.
    #[inline(always)]
    fn surely_checks(&self, step: Step) -> bool {
        let (view, side) = (self.view, self.view.at.to_move);
        let way = view.routes(view.at.kind(step.from), side).sufficient_way(step.to, self.king);
        way.is_some_and(|way| !way.meets(view.at.blocked() - step.from))
            && !step.captures()
            && view.rules.fast_paths.open_routes_capture
            && view.has_listed_routes(step.from, side)
    }

    /// Whether the position after a step that was played may be an ending, by the quickest tests.
    #[inline(always)]
    fn may_be_ending(&self, after: &Position) -> bool {
        let view = self.view.of(after);
        // Under restraints, most possible observers may give no check.
        let lacks_check = self.check.any()
            && !match view.rules.guarantee(Guarantees::UNRESTRAINED_CHECKS) {
                true => view.may_be_in_check(after.to_move),
                false => view.in_check(after.to_move),
            };
        !(lacks_check
            || self.forbids_check && view.in_check(after.to_move)
            || view.rules.prunings.has(Pruning::FlightFilter) && view.has_plain_flight())
    }
}

impl View<'_> {
    /// Offers outcomes, legal or not, until `wanted` accepts one. It may leave out those that are no
    /// mate or, without `must_check`, no stalemate. The result is `None`, and nothing is offered,
    /// if the rules do not guarantee enough for this position.
    #[inline(never)]
    pub(super) fn any_likely_ending(
        self,
        must_check: bool,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> Option<bool> {
        limits::work(2);
        at_best_speed(
            #[inline(always)]
            || {
                let net = Net::of(self, must_check)?;
                let (closing, mut scratch) = (Cell::default(), Scratch::of(self.at));
                Some(self.any_step_within(
                    SquareSet::ALL,
                    #[inline(always)]
                    |from| {
                        closing.set(net.closing(from, self.at.kind(from)));
                        net.limit(from, closing.get())
                    },
                    #[inline(always)]
                    |step| {
                        net.admits(step, closing.get())
                            && self.any_outcome_on(
                                &mut scratch,
                                step,
                                #[inline(always)]
                                |ply, after| net.may_be_ending(after) && wanted(ply, after),
                            )
                    },
                ))
            },
        )
    }
}
