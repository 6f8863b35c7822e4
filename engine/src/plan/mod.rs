//! Planning: first decide how the play ends, then search only the moves that lead there.
//!
//! A planner grows a tree of decisions, whose leaves are *targets*. The target of a helpmate is a
//! mating picture, such as "the king on h8, mated by the rook on the h-file". That of a proof game
//! is a strategy, which tells for each unit where it ends or is captured. Every solution fits some
//! target, and is reported under the first that it fits. A target becomes a [`Guide`], which
//! rejects the moves that leave it out of reach. The planner never judges a solution: the line
//! search does, by the real rules.
//!
//! Every estimate here errs towards "still possible".

mod cast;
mod diagram;
mod mate;
mod span;
mod stages;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use span::{Point, Span};
pub(crate) use stages::{Stages, Targets};

use crate::board::{BySide, Side};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::Goal;
use crate::search::{Guide, Paused, Unguided};
use crate::shortcuts::Orthodoxy;
use crate::stipulation::Schedule;

/// Searches the targets that a planner finds, in the order of their points.
pub(crate) trait Director {
    /// Whether to stop before the targets from `next` on.
    fn is_due(&mut self, next: Point) -> bool;

    /// Searches the next targets, which all lie within `batch`. `guide` holds them.
    fn play(&mut self, guide: &mut impl Guide, batch: Span) -> Result<(), Paused>;

    /// Stops, with no target left before `next`.
    fn pause(&mut self, next: Point) -> Paused;
}

/// How one stage of help or series play is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Every line is searched, without a plan.
    Plain,
    /// The mating or stalemating pictures are listed, and the lines to each are searched.
    Pictures(Orthodoxy),
    /// The strategies of a proof game are listed, and the lines of each are searched.
    Strategies(Orthodoxy),
    /// The lines of a proof game are searched at once, and pruned by counting the moves still
    /// needed.
    Tally,
}

/// What a planner needs to know of the schedule: how many moves each side has, and who moves last.
#[derive(Clone, Copy)]
struct Clock {
    moves: BySide<u8>,
    last_mover: Side,
}

impl Clock {
    /// Longer play is not planned, so that a count of moves fits in a byte with room for "never".
    const MOST_MOVES: usize = 100;

    fn of(schedule: &Schedule) -> Option<Clock> {
        let count = |side| schedule.movers.iter().filter(|&&mover| mover == side).count();
        let (moves, last_mover) = (Side::BOTH.map(count), *schedule.movers.last()?);
        let fits = moves.iter().all(|&moves| moves <= Clock::MOST_MOVES);
        fits.then(|| Clock { moves: BySide(moves.map(|moves| moves as u8)), last_mover })
    }

    /// The number of a side's moves, not counting the last move of the play.
    fn early_moves(self, side: Side) -> u8 {
        self.moves[side] - u8::from(side == self.last_mover)
    }
}

impl Method {
    /// Shorter play is over before a plan could be made.
    const FEWEST_HALF_MOVES: usize = 4;

    pub(crate) fn choose(
        task: &Task,
        schedule: &Schedule,
        orthodoxy: Option<Orthodoxy>,
        prunings: Prunings,
    ) -> Method {
        let is_long = schedule.movers.len() >= Method::FEWEST_HALF_MOVES;
        let (Some(orthodoxy), Some(clock), true) = (orthodoxy, Clock::of(schedule), is_long) else {
            return Method::Plain;
        };
        let has_cast = cast::Cast::fits(&task.setup);
        match task.stipulation.goal {
            Goal::Mate | Goal::Stalemate
                if prunings.has(Pruning::Pictures) && has_cast && mate::suits(task, orthodoxy) =>
            {
                Method::Pictures(orthodoxy)
            }
            Goal::ProofGame | Goal::AToB if !orthodoxy.has_dummies => {
                if prunings.has(Pruning::Strategies) && has_cast && diagram::suits(task, clock) {
                    Method::Strategies(orthodoxy)
                } else if prunings.has(Pruning::Tally) {
                    Method::Tally
                } else {
                    Method::Plain
                }
            }
            _ => Method::Plain,
        }
    }

    /// Whether the stage has many targets, among which it can be divided. Otherwise it is one
    /// target, at the first point.
    pub(crate) fn has_targets(self) -> bool {
        matches!(self, Method::Pictures(_) | Method::Strategies(_))
    }

    /// Hands the director every target within `span`.
    pub(crate) fn run(
        self,
        task: &Task,
        schedule: &Schedule,
        prunings: Prunings,
        span: Span,
        director: &mut impl Director,
    ) -> Result<(), Paused> {
        match (self, Clock::of(schedule)) {
            (Method::Pictures(orthodoxy), Some(clock)) => {
                mate::run(task, clock, orthodoxy, span, director)
            }
            (Method::Strategies(orthodoxy), Some(clock)) => {
                diagram::run(task, (clock, orthodoxy, prunings), span, director)
            }
            _ if !span.contains(Span::ALL.from) => Ok(()),
            (Method::Tally, Some(clock)) => {
                director.play(&mut diagram::Tally::new(task, clock), span)
            }
            _ => director.play(&mut Unguided, span),
        }
    }
}
