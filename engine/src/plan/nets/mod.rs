//! Plans help and series play under fairy rules, and forced mates under any, by their mating nets.
//!
//! A *net* places a few units around a king: one that checks, and others that guard or block its
//! flights. It grows by finding a move that the king's side could still make, and trying every way
//! in which a further unit could make that move illegal. A real mate that contains a net has no such
//! move, so it contains one of the larger nets too. Hence every mate contains a finished net.
//!
//! The search keeps the nets whose units can still get to their places in time. A position without
//! any is given up, and a quiet step is not even played unless it leaves one within reach. Distances
//! come from the rules' own tables, and are never more than the true ones. Where a position has too
//! many nets to list, the search goes on without them, and tries again a half move later.
//!
//! The nets only leave out positions from which no line at all reaches the goal. So the search is
//! cut, paused and remembered just as one without a plan is.
//!
//! | Files | Job |
//! | --- | --- |
//! | `tables`, `distances`, `crossings`, `escapes` | What the rules allow, worked out once for a task |
//! | `net`, `weaver`, `parries`, `remedies`, `immobility`, `forced`, `listing` | List the nets of a position |
//! | `board`, `hopes`, `guide`, `breadth` | Follow them through the search, as far as that pays |

mod board;
mod breadth;
mod crossings;
mod distances;
mod escapes;
mod forced;

mod guide;
mod hopes;
mod immobility;
mod listing;
mod moves;
mod net;
mod parries;
mod remedies;
mod tables;

#[cfg(test)]
mod tests;
mod weaver;

use std::sync::Arc;

#[cfg(any(test, feature = "differential"))]
pub(crate) use breadth::with_eager_nets;
pub(crate) use guide::NetGuide;
use listing::Listing;
use moves::Moves;
use net::MOST_UNITS;
pub(crate) use tables::Tables;

use crate::limits::TableAccess;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::Fairy;
use crate::rules::{Game, Goal};
use crate::stipulation::{Schedule, leaves_no_move};

/// A search of fewer positions is over before the tables could be made.
const LEAST_POSITIONS: f64 = 10_000.0;

/// Whether nets could help with this stage, as far as can be told without making the tables.
pub(super) fn suit(task: &Task, goal: Goal, schedule: &Schedule) -> bool {
    let is_worth_it = |game: Fairy| {
        let breadth = || breadth::breadths(&game, &game.set_up(&task.setup), &schedule.movers)[0];
        tables::are_plannable(&game.rules) && breadth() >= LEAST_POSITIONS
    };
    leaves_no_move(goal)
        && (3..=Moves::MOST_HALF_MOVES).contains(&schedule.movers.len())
        && task.setup.diagram.units().count() <= MOST_UNITS
        && task.fairy_game(Prunings::default()).is_ok_and(is_worth_it)
}

/// The planner's tables for a task, or `None` if its rules cannot be planned. They are kept beside
/// the task's transposition table, for the next slice.
pub(super) fn tables(task: &Task, notes: &TableAccess) -> Arc<Option<Tables>> {
    super::kept_or_made(notes, || Tables::of(task), |it| it.bytes + Listing::MOST_BYTES)
}
