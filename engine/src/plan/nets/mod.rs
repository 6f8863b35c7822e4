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
//! | `certainty`, `tables`, `distances`, `crossings`, `escapes` | What the rules allow, worked out once for a task |
//! | `net`, `weaver`, `parries`, `remedies`, `batteries`, `immobility`, `forced` | Find the nets of a position |
//! | `listing`, `shelf` | Keep them, for other threads and later slices too |
//! | `board`, `hopes`, `guide`, `breadth` | Follow them through the search, as far as that pays |
//! | `newcomers` | Allows for what moves leave behind |

mod batteries;
mod board;
mod breadth;
mod certainty;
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
mod newcomers;
mod parries;
mod remedies;
mod shelf;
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
use crate::rules::Goal;
use crate::stipulation::{Schedule, leaves_no_move};

/// Whether nets could help with this stage, as far as can be told without looking at the rules.
pub(super) fn suit(task: &Task, goal: Goal, schedule: &Schedule) -> bool {
    // Shorter orthodox play is over before the tables could be made.
    let fewest_half_moves = if task.is_orthodox() && !breadth::is_eager() { 5 } else { 3 };
    leaves_no_move(goal)
        && (fewest_half_moves..=Moves::MOST_HALF_MOVES).contains(&schedule.movers.len())
        && task.setup.diagram.units().count() <= MOST_UNITS
}

/// Whether the rules of a game allow nets.
#[cfg(any(test, feature = "differential"))]
pub(crate) fn apply(view: crate::rules::fairy::View) -> bool {
    certainty::Certainty::of(view).is_some()
}

/// The planner's tables for a task, or `None` if it is not planned, and whether they are kept beside
/// the task's transposition table. What is kept includes room for one listing.
pub(super) fn tables(task: &Task, notes: &TableAccess) -> (Arc<Option<Tables>>, bool) {
    let tables =
        super::kept_or_made(notes, || Tables::of(task), |it| it.bytes + Listing::MOST_BYTES);
    let is_kept = notes.kept().is_some_and(|kept| Arc::ptr_eq(&kept, &tables));
    (tables, is_kept)
}
