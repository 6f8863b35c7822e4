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

mod assignment;
mod diagram;
mod forms;
mod mate;
mod material;
mod nets;
mod obstacles;
mod powers;
mod span;
mod stages;
#[cfg(test)]
mod tests;

use std::sync::Arc;

#[cfg(any(test, feature = "differential"))]
pub(crate) use assignment::{AssignmentGuide, Links};
#[cfg(any(test, feature = "differential"))]
pub(crate) use nets::{NetGuide, Tables as NetTables, apply as nets_apply, with_eager_nets};
pub(crate) use span::{Point, Span};
pub(crate) use stages::{Stages, Targets};

use crate::board::{BySide, Side};
use crate::limits::TableAccess;
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::Goal;
use crate::search::{Guide, Paused, Unguided};
use crate::shortcuts::Orthodoxy;
use crate::stipulation::{LineShape, Schedule};

/// Searches the targets that a planner finds, in the order of their points.
pub(crate) trait TargetSearch {
    /// Whether to stop before the targets from `next` on.
    fn is_due(&mut self, next: Point) -> bool;

    /// Searches the next targets, which all lie within `batch`. `guide` holds them.
    fn play(&mut self, guide: &mut impl Guide, batch: Span) -> Result<(), Paused>;

    /// The task's transposition table, beside which a planner may keep what it has learnt.
    fn notes(&self) -> &TableAccess<'_>;

    /// Stops, with no target left before `next`.
    fn pause(&mut self, next: Point) -> Paused;
}

/// A planner's tables, or `None` if the task cannot be planned. They are made only once, and then
/// kept beside the task's transposition table for as long as there is room.
fn kept_or_made<T: Send + Sync + 'static>(
    notes: &TableAccess,
    make: impl FnOnce() -> Option<T>,
    bytes: impl FnOnce(&T) -> usize,
) -> Arc<Option<T>> {
    notes.kept().unwrap_or_else(|| {
        let made = Arc::new(make());
        notes.keep(made.clone(), (*made).as_ref().map_or(0, bytes));
        made
    })
}

/// How one stage of help or series play is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// No targets are listed. Mating nets still lead the search where they apply.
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
struct MoveCounts {
    moves: BySide<u8>,
    last_mover: Side,
}

impl MoveCounts {
    /// Longer play is not planned, so that a count of moves fits in a byte with room for "never".
    const MOST_MOVES: usize = 100;

    fn of(schedule: &Schedule) -> Option<MoveCounts> {
        let count = |side| schedule.movers.iter().filter(|&&mover| mover == side).count();
        let (moves, last_mover) = (Side::BOTH.map(count), *schedule.movers.last()?);
        let fits = moves.iter().all(|&moves| moves <= MoveCounts::MOST_MOVES);
        fits.then(|| MoveCounts { moves: BySide(moves.map(|moves| moves as u8)), last_mover })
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
        let (Some(orthodoxy), Some(move_counts), true) =
            (orthodoxy, MoveCounts::of(schedule), is_long)
        else {
            return Method::Plain;
        };
        // A picture shows only the mate, and a net also how it is forced. In a series the mating side
        // has one move, which leaves so few pictures that they are quicker.
        let is_forced_mate = |it: &LineShape| it.is_compelled && it.goal == Goal::Mate;
        let is_left_to_nets = prunings.has(Pruning::Nets)
            && task.is_orthodox()
            && move_counts.early_moves(move_counts.last_mover) > 0
            && task.shape().as_line().is_some_and(is_forced_mate)
            && nets::suit(task, Goal::Mate, schedule);
        let has_material = material::Material::fits(&task.setup);
        match task.stipulation.goal {
            Goal::Mate | Goal::Stalemate
                if prunings.has(Pruning::Pictures)
                    && !is_left_to_nets
                    && has_material
                    && mate::suits(task, orthodoxy) =>
            {
                Method::Pictures(orthodoxy)
            }
            Goal::ProofGame | Goal::AToB if !orthodoxy.has_dummies => {
                if prunings.has(Pruning::Strategies)
                    && has_material
                    && diagram::suits(task, move_counts)
                {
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

    /// Hands the search every target within `span`.
    pub(crate) fn run(
        self,
        task: &Task,
        schedule: &Schedule,
        prunings: Prunings,
        span: Span,
        target_search: &mut impl TargetSearch,
    ) -> Result<(), Paused> {
        match (self, MoveCounts::of(schedule)) {
            (Method::Pictures(orthodoxy), Some(move_counts)) => {
                mate::run(task, move_counts, orthodoxy, span, target_search)
            }
            (Method::Strategies(orthodoxy), Some(move_counts)) => {
                diagram::run(task, (move_counts, orthodoxy, prunings), span, target_search)
            }
            _ if !span.contains(Span::ALL.from) => Ok(()),
            (Method::Tally, Some(move_counts)) => {
                target_search.play(&mut diagram::Tally::new(task, move_counts), span)
            }
            _ => target_search.play(&mut Unguided, span),
        }
    }
}
