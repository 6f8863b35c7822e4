//! The goals that only the fairy game can judge.
//!
//! Circuits, exchanges and kisses depend on where each unit stood in the diagram. A double mate,
//! a countermate and an automate leave the mover's own king in check. Such a move is legal only
//! for a side that has this goal and reaches it, and the game ends with it.

use super::{Answer, Fairy, Limit, Ply, Position, Rules, Scratch, Step, Steps, Test, Turn};
use crate::board::{Square, SquareSet, attacks};
use crate::rules::{Describe, Game, Goal};

impl Rules {
    /// Whether a move that reaches this goal may leave the mover's own king in check. A side can be
    /// stalemated in check only by paralysis.
    pub(super) fn may_end_in_check(&self, goal: Goal) -> bool {
        goal.ends_in_check() || goal == Goal::AutoStalemate && self.endings.all_paralysed.is_some()
    }
}

impl Fairy {
    pub(super) fn reaches_by_origins(
        &self,
        goal: Goal,
        at: &Position,
        played: Ply,
        next: &Position,
    ) -> bool {
        let origin = |on: Square| {
            next.units().contains(on).then(|| self.rules.diagram_square(next.unit(on))).flatten()
        };
        let is_home = |on: Square| origin(on) == Some(on);
        let has_exchanged = |on: Square, side| {
            origin(on).is_some_and(|home| {
                home != on && origin(home) == Some(on) && next.sides[side].contains(home)
            })
        };
        let kisses = |kisser: Square, kissed_origin| {
            let mut neighbours = (attacks::king(kisser) & next.units()).into_iter();
            neighbours.any(|on| {
                origin(on) == Some(kissed_origin)
                    && attacks::king(on) & next.units() == kisser.into()
            })
        };
        let mover = || match self.view(at).only_shifts(played.step) {
            true => Some(played.step.to),
            false => self.lands_on(at, played),
        };
        let reborn = || self.rebirths(at, played).into_iter();
        match goal {
            Goal::Circuit => mover().is_some_and(is_home),
            Goal::Exchange => mover().is_some_and(|on| has_exchanged(on, at.to_move)),
            Goal::CircuitByRebirth => reborn().any(is_home),
            Goal::ExchangeByRebirth => reborn().any(|on| has_exchanged(on, !at.to_move)),
            Goal::Kiss(square) => mover().is_some_and(|on| kisses(on, square)),
            _ => false,
        }
    }

    /// Whether the side to move stands as it must before a move that reaches the goal.
    pub(super) fn may_try_for(&self, goal: Goal, at: &Position) -> bool {
        match goal {
            Goal::CounterMate => self.is_mate(at),
            Goal::DoubleMate => self.rules.settle(self.view(at).can_move(Test::Play)),
            _ => true,
        }
    }

    /// Whether a move from `at` to `next` leaves its own side as the goal asks.
    pub(super) fn ends_in_check(&self, goal: Goal, at: &Position, next: &Position) -> bool {
        let is_in_check = |side| self.in_check(next, side);
        is_in_check(at.to_move)
            && match goal {
                Goal::AutoStalemate => self.is_paralysed(&self.null_move(next)),
                Goal::AutoMate => self.is_mated_for_good(&self.null_move(next)),
                _ => {
                    is_in_check(!at.to_move)
                        && self.is_mated_for_good(next)
                        && self.is_mated_for_good(&self.null_move(next))
                }
            }
    }

    /// Whether the side to move is mated, and cannot even escape by capturing the enemy king.
    fn is_mated_for_good(&self, at: &Position) -> bool {
        let (view, enemy_kings) = (self.view(at), at.royals - at.royals_of(at.to_move));
        let escapes = |step: Step| {
            step.captures()
                && enemy_kings.contains(step.other)
                && (view.draft(Ply { step, choices: 0 }, None))
                    .is_some_and(|it| !view.of(&it.at).in_check(at.to_move))
        };
        self.is_mate(at) && !view.any_step(SquareSet::ALL, |_| SquareSet::ALL, escapes)
    }

    /// Offers the legal moves of a task whose goal may leave the mover in check, until `wanted`
    /// accepts one. An outcome that `matters` turns down is skipped.
    pub(crate) fn any_move_or_ending(
        &self,
        at: &Position,
        matters: &dyn Fn(Ply, &Position) -> bool,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        let (view, side) = (self.view(at), at.to_move);
        if view.in_check(!side) {
            return false;
        } else if view.any_legal(&|_| Limit::NONE, matters, wanted) {
            return true;
        }
        // A side that must prefer some moves may end the game only by one that ranks as high.
        let rank = |step| view.rank(step, side, false);
        let mut preferred = Steps::new();
        if !self.rules.preferences[side].is_empty() {
            view.list_preferred_steps(&mut preferred);
        }
        let least = preferred.into_iter().map(rank).max();
        let strict_rank = view.highest_strict_rank(side);
        let is_preferred = |step| {
            least.is_none_or(|least| rank(step) >= least)
                && strict_rank.is_none_or(|it| view.rank(step, side, true) == it)
        };
        let goals: Vec<_> = (self.rules.task.goals.iter())
            .filter(|(achiever, goal)| *achiever == side && self.rules.may_end_in_check(*goal))
            .filter(|(_, goal)| self.may_try_for(*goal, at))
            .collect();
        let is_allowed = |ply, after: &Position| {
            let turn = Turn { before: view, ply, after: view.of(after) };
            let answers = self.rules.lookaheads.iter().map(|it| (it.allows)(turn));
            self.rules.settle(answers.min().unwrap_or(Answer::Yes))
        };
        let mut scratch = Scratch::of(at);
        let offer = |step| {
            is_preferred(step)
                && view.any_outcome_on(&mut scratch, step, |ply, after| {
                    goals.iter().any(|(_, goal)| self.ends_in_check(*goal, at, after))
                        && is_allowed(ply, after)
                        && matters(ply, after)
                        && wanted(ply, after)
                })
        };
        !goals.is_empty() && view.any_step(SquareSet::ALL, |_| SquareSet::ALL, offer)
    }
}
