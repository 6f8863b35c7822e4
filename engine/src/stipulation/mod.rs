//! What a problem asks for.
//!
//! A stipulation is a [`Tree`] of who moves, who helps, who resists and which goals end the play.
//! [`Stipulation`] is the conventional spelling of the usual trees, such as `h#2.5`. [`Shape`] is
//! what the fast searches read from a tree: which of them applies, and with which parameters.
//!
//! ```text
//! Stipulation --tree()--> Tree --Shape::of()--> Shape::Battle or Shape::Line, or no fast search
//! ```

mod restrictions;
mod shape;
mod spelling;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

pub(crate) use restrictions::{NonTrivial, Restrictions};
pub(crate) use shape::{BattleShape, DefenderGoal, EarlyEnd, LineShape, Schedule, Shape};
pub(crate) use spelling::{Play, Stipulation};
pub(crate) use tree::Tree;

use crate::rules::Goal;

/// Whether the opponent has no move once this goal is reached.
pub(crate) fn leaves_no_move(goal: Goal) -> bool {
    matches!(goal, Goal::Mate | Goal::Stalemate | Goal::DoubleStalemate | Goal::MateOrStalemate)
}
