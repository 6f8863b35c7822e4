//! Goals: whether a move reaches one, and whether a side can or must.

use crate::board::{BySide, Side};
use crate::limits;
use crate::problem::Task;
use crate::rules::{Goal, Manner};
use crate::shortcuts::Searchable;
use crate::stipulation::leaves_no_move;

/// A game together with the goal that is to be reached in it.
pub(crate) struct Aim<G: Searchable> {
    pub(crate) game: G,
    pub(crate) goal: Goal,
    /// The diagram that a proof game or `a=>b` has to reach.
    destination: Option<G::Position>,
}

impl<G: Searchable> Aim<G> {
    /// The work that is counted for trying every move of a position. Only mate has a filter that
    /// avoids this.
    const EVERY_MOVE: usize = 8;

    pub(crate) fn new(game: G, task: &Task, goal: Goal) -> Aim<G> {
        let destination = task.destination.clone().map(|it| game.depict(it, task.setup.to_move));
        Aim { game, goal, destination }
    }

    pub(crate) fn is_reached(&self, at: &G::Position, played: G::Move, next: &G::Position) -> bool {
        self.reaches(self.goal, at, played, next)
    }

    /// Whether `played`, which leads from `at` to `next`, reaches a goal.
    #[inline(always)]
    pub(crate) fn reaches(
        &self,
        goal: Goal,
        at: &G::Position,
        played: G::Move,
        next: &G::Position,
    ) -> bool {
        let game = &self.game;
        match goal {
            Goal::Mate => game.is_mate(next),
            Goal::Stalemate => game.is_stalemate(next),
            Goal::DoubleStalemate => {
                game.is_stalemate(next) && !game.has_move(&game.null_move(next))
            }
            Goal::MateOrStalemate => game.is_mate(next) || game.is_stalemate(next),
            Goal::Check => game.in_check(next, game.to_move(next)),
            Goal::Capture => game.manner(at, played).is_capture(),
            Goal::Target(square) => game.lands_on(at, played) == Some(square),
            Goal::AnyMove => true,
            Goal::Castling => game.manner(at, played) == Manner::Castling,
            Goal::EnPassant => game.manner(at, played) == Manner::EnPassant,
            Goal::AutoStalemate => {
                let passed = game.null_move(next);
                game.is_paralysed(&passed)
                    || game.is_stalemate(&passed) && !game.in_check(next, game.to_move(next))
            }
            Goal::WinOfPiece => {
                game.manner(at, played).is_capture() && game.rebirths(at, played).is_empty()
            }
            Goal::LastRank => {
                game.lands_on(at, played).is_some_and(|on| on.rank() == game.to_move(at).rank(7))
            }
            Goal::DoubleMate
            | Goal::CounterMate
            | Goal::AutoMate
            | Goal::Circuit
            | Goal::CircuitByRebirth
            | Goal::Exchange
            | Goal::ExchangeByRebirth
            | Goal::Kiss(_) => game.reaches_fairy_goal(goal, at, played, next),
            Goal::ProofGame | Goal::AToB => {
                self.destination.as_ref().is_some_and(|wanted| game.same_diagram(next, wanted))
            }
        }
    }

    /// Whether the goal is a diagram that differs too much from `at` to be reached in so few half
    /// moves.
    #[inline(always)]
    pub(crate) fn is_out_of_reach(&self, at: &G::Position, half_moves: usize) -> bool {
        G::IS_SLOW
            && self
                .destination
                .as_ref()
                .is_some_and(|wanted| self.game.fewest_half_moves(at, wanted) > half_moves)
    }

    /// Like [`Aim::is_out_of_reach`], with a number of moves for each side, and for quick games too.
    pub(super) fn is_beyond(&self, at: &G::Position, moves: BySide<u16>) -> bool {
        let Some(wanted) = &self.destination else { return false };
        let lacks_moves = |side| self.game.fewest_moves(at, wanted, side) > moves[side].into();
        self.game.fewest_half_moves(at, wanted) > moves.0.iter().map(|&it| usize::from(it)).sum()
            || Side::BOTH.into_iter().any(lacks_moves)
    }

    /// Offers the moves that reach the goal until `wanted` accepts one.
    #[inline]
    pub(crate) fn any_reaching(
        &self,
        goal: Goal,
        at: &G::Position,
        mut wanted: impl FnMut(G::Move) -> bool,
    ) -> bool {
        let reaches = |each, next: &G::Position| self.reaches(goal, at, each, next);
        if goal == Goal::Mate {
            let mates = |each, next: &G::Position| self.game.is_mate(next) && wanted(each);
            return self.game.any_mating_try(at, mates);
        }
        limits::work(Self::EVERY_MOVE);
        if leaves_no_move(goal) {
            self.game.any_stalemating_try(at, reaches, |each, _| wanted(each))
        } else {
            self.game.any_successor_where(at, reaches, |each, _| wanted(each))
        }
    }

    /// Whether the side to move has a move that reaches the task's goal.
    #[inline(always)]
    pub(crate) fn can_reach(&self, at: &G::Position) -> bool {
        self.can_reach_goal(self.goal, at)
    }

    #[inline(never)]
    pub(super) fn can_reach_goal(&self, goal: Goal, at: &G::Position) -> bool {
        self.any_reaching(goal, at, |_| true)
    }

    /// Whether the side to move has a move, and reaches the task's goal with every one.
    #[inline(always)]
    pub(crate) fn must_reach(&self, at: &G::Position) -> bool {
        self.must_reach_goal(self.goal, at)
    }

    #[inline(never)]
    pub(super) fn must_reach_goal(&self, goal: Goal, at: &G::Position) -> bool {
        if goal == Goal::Mate {
            return self.game.must_mate(at);
        }
        limits::work(1);
        let mut has_move = false;
        let misses = |each, next: &G::Position| {
            has_move = true;
            !self.reaches(goal, at, each, next)
        };
        !self.game.any_successor(at, misses) && has_move
    }

    /// Offers the moves after which the opponent must reach the goal, until `wanted` accepts one.
    #[inline]
    pub(crate) fn any_compelling(
        &self,
        goal: Goal,
        at: &G::Position,
        mut wanted: impl FnMut(G::Move, &G::Position) -> bool,
    ) -> bool {
        let compels =
            |each, next: &G::Position| self.must_reach_goal(goal, next) && wanted(each, next);
        if goal == Goal::Mate {
            self.game.any_compelling_try(at, compels)
        } else {
            self.game.any_successor(at, compels)
        }
    }
}
