//! The shortcuts of fairy chess. Each is off unless the rules in use guarantee what it needs.

mod capture_impact;
mod distance;
mod free_units;
mod net;
mod orthodoxy;
mod penultimate;
mod reach;
#[cfg(test)]
mod tests;

use penultimate::PenultimateFilter;

use super::{Arrivals, Orthodoxy, Shortcuts};
use crate::board::{BySide, Side, Square, SquareSet, at_best_speed};
use crate::pruning::Pruning;
use crate::rules::Game;
use crate::rules::fairy::{Fairy, Limit, Ply, Position, Steps};

impl Shortcuts for Fairy {
    fn orthodoxy(&self, start: &Position) -> Option<Orthodoxy> {
        self.view(start).orthodoxy()
    }

    fn fewest_half_moves(&self, from: &Position, to: &Position) -> usize {
        self.view(from).fewest_half_moves(to)
    }

    fn fewest_moves(&self, from: &Position, to: &Position, side: Side) -> usize {
        self.view(from).fewest_moves(side, to)
    }

    fn lacks_moves_to_end(
        &self,
        at: &Position,
        side: Side,
        must_check: bool,
        moves: BySide<usize>,
    ) -> bool {
        self.may_end_within(at, side, must_check, moves) == Some(false)
    }

    fn defence_rank(&self, at: &Position, defence: Ply) -> i32 {
        let step = defence.step;
        50 * i32::from(step.captures()) + 20 * i32::from(at.royals.contains(step.from))
    }

    fn replay(&self, at: &Position, remembered: Ply) -> Option<Position> {
        if self.has_ending_in_check && self.in_check(at, !at.to_move) {
            return None;
        }
        self.view(at).replay(remembered)
    }

    fn any_successor_within(
        &self,
        at: &Position,
        arrivals: &Arrivals,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, &|_, _| true, &mut wanted);
        }
        self.view(at)
            .any_successor(&|from| Limit::of_quiet_steps(arrivals[from.index()]), &mut wanted)
    }

    fn any_mating_try(
        &self,
        at: &Position,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        self.any_ending(at, true, &|_, _| true, &mut wanted)
    }

    fn any_stalemating_try(
        &self,
        at: &Position,
        filter: impl Fn(Ply, &Position) -> bool,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        self.any_ending(at, false, &filter, &mut wanted)
    }

    fn any_penultimate_try_within(
        &self,
        at: &Position,
        must_check: bool,
        arrivals: &Arrivals,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        self.any_preparation(at, must_check, arrivals, &mut wanted)
    }

    fn selfmate_candidates(&self, at: &Position, out: &mut Vec<Ply>) {
        if !self.lacks_moves_to_end(at, !at.to_move, true, BySide([2; 2])) {
            self.candidates(at, out);
        }
    }

    /// A move that forces a mate also allows one.
    fn any_compelling_try(
        &self,
        at: &Position,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        self.any_preparation(at, true, &[SquareSet::ALL; 64], &mut wanted)
    }

    fn must_mate(&self, at: &Position) -> bool {
        // Ranking the moves costs more than finding that none of them mates.
        let is_ranked = !self.rules.preferences[at.to_move].is_empty() && self.filters_last_move();
        (!is_ranked || self.any_mating_try(at, |_, _| true))
            && !self.any_successor(at, |_, next| !self.is_mate(next))
            && self.has_move(at)
    }
}

impl Fairy {
    /// Offers legal moves whose outcome matters until `wanted` accepts one. It may leave out those
    /// that are no mate or, without `must_check`, no stalemate.
    #[inline(never)]
    fn any_ending(
        &self,
        at: &Position,
        must_check: bool,
        outcome_matters: &dyn Fn(Ply, &Position) -> bool,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, outcome_matters, wanted);
        }
        let (view, side) = (self.view(at), at.to_move);
        // Ranking all steps costs more than finding that none of them matters.
        let mut preferred = Steps::new();
        let mut is_preferred = |ply: Ply| {
            self.rules.preferences[side].is_empty() || {
                if preferred.is_empty() {
                    view.list_preferred_steps(&mut preferred);
                }
                preferred.contains(&ply.step)
            }
        };
        let mut offer = |ply, after: &Position| {
            (must_check || !self.in_check(after, side))
                && outcome_matters(ply, after)
                && is_preferred(ply)
                && view.is_legal(ply, after)
                && wanted(ply, after)
        };
        view.any_likely_ending(must_check, &mut offer).unwrap_or_else(|| {
            let skips_quiet = must_check && self.rules.prunings.has(Pruning::ChecksOnly);
            let matters = |ply, after: &Position| {
                (!skips_quiet || self.in_check(after, after.to_move)) && outcome_matters(ply, after)
            };
            view.any_legal(&|_| Limit::NONE, &matters, wanted)
        })
    }

    /// Offers the legal moves until `wanted` accepts one. It may leave out quiet steps that end
    /// outside `arrivals`, and moves after which the opponent cannot mate or, without `must_check`,
    /// cannot stalemate.
    #[inline(never)]
    fn any_preparation(
        &self,
        at: &Position,
        must_check: bool,
        arrivals: &Arrivals,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, &|_, _| true, wanted);
        }
        let view = self.view(at);
        let filter = at_best_speed(
            #[inline(always)]
            || PenultimateFilter::of(view, must_check),
        );
        let limit = |from: Square| {
            let limit = filter.as_ref().map_or(Limit::NONE, |it| it.limit(view, from));
            Limit { arrivals: limit.arrivals & arrivals[from.index()], ..limit }
        };
        view.any_successor(&limit, &mut |ply, next| {
            // A capture with choices may have dozens of outcomes, which seldom recur and are slow to
            // play again. So it pays to look at the replies at once, and not in the table first.
            let lacks_reply = || {
                ply.step.captures()
                    && ply.choices != 0
                    && self.rules.prunings.has(Pruning::FlightsInTwo)
                    && view.of(next).any_likely_ending(must_check, &mut |_, _| true) == Some(false)
            };
            filter.as_ref().is_none_or(|it| it.admits(view, ply.step))
                && !lacks_reply()
                && wanted(ply, next)
        })
    }
}
