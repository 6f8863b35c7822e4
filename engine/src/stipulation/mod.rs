//! What a problem asks for.
//!
//! A stipulation is a [`Tree`] of who moves, who helps, who resists and which goals end the play.
//! [`Stipulation`] is its spelling: a conventional one such as `h#2.5`, or a [`Structured`] one.
//! [`Shape`] is what the searches read from a tree: which of them applies, and with which
//! parameters.
//!
//! ```text
//! Stipulation --tree()--> Tree --Shape::of()--> Shape::Battle, Shape::Line or Shape::General
//! ```

mod restrictions;
mod shape;
mod spelling;
mod structured;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

pub(crate) use restrictions::{NonTrivial, Restrictions};
pub(crate) use shape::{
    BattleShape, DefenderGoal, Demand, EarlyEnd, Graph, Guard, LineShape, MoveNode, Node, NodeId,
    Schedule, Sequel, SequelId, Shape,
};
pub(crate) use spelling::{Form, Play, Stipulation};
pub(crate) use structured::Structured;
pub(crate) use tree::Tree;

use crate::rules::Goal;

/// Whether the opponent has no move once this goal is reached.
pub(crate) fn leaves_no_move(goal: Goal) -> bool {
    matches!(goal, Goal::Mate | Goal::Stalemate | Goal::DoubleStalemate | Goal::MateOrStalemate)
}
