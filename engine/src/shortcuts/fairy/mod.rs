//! The shortcuts of fairy chess. Each is off unless the rules in use guarantee what it needs.

mod capture_impact;
mod distance;
mod net;
mod orthodoxy;
mod penultimate;
#[cfg(test)]
mod tests;

use penultimate::PenultimateFilter;

use super::{Orthodoxy, Shortcuts};
use crate::board::{Side, Square, SquareSet, at_best_speed};
use crate::pruning::Pruning;
use crate::rules::Game;
use crate::rules::fairy::{Fairy, Ply, Position};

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

    fn defence_rank(&self, at: &Position, defence: Ply) -> i32 {
        let step = defence.step;
        50 * i32::from(step.captures()) + 20 * i32::from(at.royals.contains(step.from))
    }

    fn replay(&self, at: &Position, remembered: Ply) -> Option<Position> {
        self.view(at).replay(remembered)
    }

    fn any_successor_within(
        &self,
        at: &Position,
        arrivals: &[SquareSet; 64],
        wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        at_best_speed(
            #[inline(always)]
            || self.view(at).any_successor(|from| arrivals[from.index()], wanted),
        )
    }

    fn any_mating_try(&self, at: &Position, wanted: impl FnMut(Ply, &Position) -> bool) -> bool {
        let filters = self.rules.prunings.has(Pruning::ChecksOnly);
        let checks = |_, after: &Position| {
            !filters || self.in_check(after, after.to_move) && !self.view(after).has_plain_flight()
        };
        at_best_speed(
            #[inline(always)]
            || self.view(at).any_ending(true, checks, wanted),
        )
    }

    fn any_stalemating_try(
        &self,
        at: &Position,
        filter: impl Fn(Ply, &Position) -> bool,
        wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        at_best_speed(
            #[inline(always)]
            || self.view(at).any_ending(false, filter, wanted),
        )
    }

    fn any_penultimate_try_within(
        &self,
        at: &Position,
        must_check: bool,
        arrivals: &[SquareSet; 64],
        wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        let view = self.view(at);
        at_best_speed(
            #[inline(always)]
            || {
                let filter = PenultimateFilter::of(view, must_check);
                let limit = |from: Square| {
                    filter.as_ref().map_or(SquareSet::ALL, |it| it.limit(view, from))
                        & arrivals[from.index()]
                };
                view.any_successor(limit, wanted)
            },
        )
    }

    fn must_mate(&self, at: &Position) -> bool {
        // Ranking the moves costs more than finding that none of them mates.
        let is_ranked = !self.rules.preferences[at.to_move].is_empty() && self.filters_last_move();
        (!is_ranked || self.any_mating_try(at, |_, _| true))
            && !self.any_successor(at, |_, next| !self.is_mate(next))
            && self.has_move(at)
    }
}
