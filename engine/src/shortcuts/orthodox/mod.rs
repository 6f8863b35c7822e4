//! The shortcuts of orthodox chess. Unlike the fairy ones they always apply, since the rules never
//! vary.

mod checks;
mod defences;
mod distance;

mod harmless;
mod helpmate;
mod possible_mates;
mod self_twomover;
mod selfmate;
#[cfg(test)]
mod tests;
mod twomover;

use super::{Arrivals, Orthodoxy, Shortcuts};
use crate::board::{Side, SquareSet, at_best_speed};
use crate::pruning::Pruning;
use crate::rules::orthodox::position::Position;
use crate::rules::orthodox::step::Step;
use crate::rules::orthodox::{Orthodox, any_move, generate};
use crate::rules::{Describe, Game, Manner, Move};

impl Shortcuts for Orthodox {
    fn orthodoxy(&self, _: &Position) -> Option<Orthodoxy> {
        Some(Orthodoxy {
            holes: SquareSet::EMPTY,
            keeps_mates: true,
            kings_have_fairy_moves: false,
            has_dummies: false,
        })
    }

    fn fewest_half_moves(&self, from: &Position, to: &Position) -> usize {
        if self.prunings.has(Pruning::Tally) { distance::fewest_half_moves(from, to) } else { 0 }
    }

    fn fewest_moves(&self, from: &Position, to: &Position, side: Side) -> usize {
        if self.prunings.has(Pruning::Tally) { distance::fewest_moves(from, to, side) } else { 0 }
    }

    fn placement_of_mover(&self, at: &Position) -> Option<u64> {
        let [_, kinds @ ..] = at.placement();
        let own = at.sides[!at.to_move].0;
        Some(kinds.into_iter().fold(0, |all: u64, kind| all.rotate_left(21) ^ kind & own))
    }

    fn defence_rank(&self, at: &Position, defence: Step) -> i32 {
        at_best_speed(
            #[inline(always)]
            || defences::rank(at, defence),
        )
    }

    fn deep_defence_rank(&self, at: &Position, defence: Step, length: u16) -> i32 {
        at_best_speed(
            #[inline(always)]
            || defences::deep_rank(at, defence, length),
        )
    }

    #[inline(always)]
    fn replay(&self, at: &Position, remembered: Step) -> Option<Position> {
        generate::replay(at, remembered)
    }

    fn any_successor_within(
        &self,
        at: &Position,
        arrivals: &Arrivals,
        mut wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        let is_wanted = |step: Step| {
            arrivals[step.departure().index()].contains(step.arrival())
                || self.manner(at, step) != Manner::Quiet
        };
        at_best_speed(
            #[inline(always)]
            || any_move(at, |step| is_wanted(step) && wanted(step, &at.after(step))),
        )
    }

    fn any_mating_try(
        &self,
        at: &Position,
        mut wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        let offer = |step| wanted(step, &at.after(step));
        if self.prunings.has(Pruning::ChecksOnly) {
            let filters = self.prunings.has(Pruning::FlightFilter);
            at_best_speed(
                #[inline(always)]
                || checks::any_check(at, filters, offer),
            )
        } else {
            any_move(at, offer)
        }
    }

    fn any_penultimate_try_within(
        &self,
        at: &Position,
        must_check: bool,
        arrivals: &Arrivals,

        wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        if must_check && self.prunings.has(Pruning::Snares) {
            at_best_speed(
                #[inline(always)]
                || helpmate::any_preparing_try(at, wanted),
            )
        } else {
            self.any_successor_within(at, arrivals, wanted)
        }
    }

    fn series_helpmate_candidates(&self, at: &Position, out: &mut Vec<Step>) {
        let is_listed = self.prunings.has(Pruning::Snares)
            && at_best_speed(
                #[inline(always)]
                || helpmate::list_first_of_two(at, out).is_some(),
            );
        if !is_listed {
            self.candidates(at, out);
        }
    }

    fn twomover_candidates(&self, at: &Position, out: &mut Vec<Step>) {
        let is_listed = self.prunings.has(Pruning::FlightsInTwo)
            && at_best_speed(
                #[inline(always)]
                || twomover::list_attacks(at, out).is_some(),
            );
        if !is_listed {
            self.candidates(at, out);
        }
    }

    fn selfmate_candidates(&self, at: &Position, out: &mut Vec<Step>) {
        let is_listed = self.prunings.has(Pruning::Snares)
            && at_best_speed(
                #[inline(always)]
                || self_twomover::list_attacks(at, out).is_some(),
            );
        if !is_listed {
            self.candidates(at, out);
        }
    }

    fn any_ready_check(
        &self,
        at: &Position,
        mut wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        at_best_speed(
            #[inline(always)]
            || checks::any_check(at, false, |step| wanted(step, &at.after(step))),
        )
    }

    fn any_compelling_try(
        &self,
        at: &Position,
        wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        if self.prunings.has(Pruning::HarmlessDefence) {
            at_best_speed(
                #[inline(always)]
                || selfmate::any_compelling_try(at, self.prunings, wanted),
            )
        } else {
            self.any_successor(at, wanted)
        }
    }

    fn must_mate(&self, at: &Position) -> bool {
        let mates = |next: &Position| self.is_mate(next);
        if self.prunings.has(Pruning::HarmlessDefence) {
            at_best_speed(
                #[inline(always)]
                || selfmate::must_mate(at, mates),
            )
        } else {
            self.has_move(at) && !any_move(at, |step| !mates(&at.after(step)))
        }
    }
}
