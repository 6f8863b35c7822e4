//! Orthodox chess on bitboards. It knows nothing of fairy rules.

mod describe;
pub(crate) mod generate;
pub(crate) mod position;
pub(crate) mod step;

use position::Position;
use step::Step;

use super::{Game, Setup};
use crate::board::{Key, Side, at_best_speed};
use crate::pruning::Prunings;
use crate::rules::Umpire;

pub(crate) struct Orthodox {
    pub(crate) prunings: Prunings,
}

impl Orthodox {
    pub(crate) fn new(prunings: Prunings) -> Orthodox {
        Orthodox { prunings }
    }
}

#[inline(always)]
pub(crate) fn any_move(at: &Position, wanted: impl FnMut(Step) -> bool) -> bool {
    generate::any_move(at, |_, _, all| all, wanted)
}

impl Game for Orthodox {
    type Position = Position;
    type Move = Step;

    fn set_up(&self, setup: &Setup) -> Position {
        Position::new(setup)
    }

    fn to_move(&self, at: &Position) -> Side {
        at.to_move
    }

    fn candidates(&self, at: &Position, out: &mut Vec<Step>) {
        at_best_speed(
            #[inline(always)]
            || {
                any_move(at, |step| {
                    out.push(step);
                    false
                })
            },
        );
    }

    #[inline(always)]
    fn play(&self, at: &Position, candidate: Step) -> Option<Position> {
        Some(at.after(candidate))
    }

    fn pass(&self, at: &Position) -> Position {
        at.after_pass()
    }

    #[inline(always)]
    fn in_check(&self, at: &Position, side: Side) -> bool {
        at.in_check(side)
    }

    #[inline(always)]
    fn key(&self, at: &Position) -> Key {
        at.key()
    }

    fn any_successor(
        &self,
        at: &Position,
        mut wanted: impl FnMut(Step, &Position) -> bool,
    ) -> bool {
        any_move(at, |step| wanted(step, &at.after(step)))
    }

    fn is_mate(&self, at: &Position) -> bool {
        at_best_speed(
            #[inline(always)]
            || at.in_check(at.to_move) && !generate::has_move(at),
        )
    }

    fn has_move(&self, at: &Position) -> bool {
        at_best_speed(
            #[inline(always)]
            || generate::has_move(at),
        )
    }
}

impl Umpire for Orthodox {}
