//! Recognises the trees that a fast search can solve, and reads that search's parameters from them.
//!
//! A fast search that ignored one node of a tree would give a wrong verdict. So every node has to
//! match a known pattern. Any other tree has no shape, even if it happens to mean the same as one
//! that has.

mod battle;
mod line;

use std::ops::RangeInclusive;

pub(crate) use battle::{BattleShape, DefenderGoal};
pub(crate) use line::{EarlyEnd, LineShape, Schedule};

use super::Tree;
use super::tree::Stance::Helps;
use crate::board::Side;
use crate::rules::Goal;

/// The fast search that solves a tree, with its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One side resists throughout, and a solution is a key.
    Battle(BattleShape),
    /// Nobody resists before the last move, and a solution is a whole line.
    Line(LineShape),
}

impl Shape {
    /// Gives `None` if no fast search fits the tree.
    pub(crate) fn of(tree: &Tree) -> Option<Shape> {
        BattleShape::of(tree).map(Shape::Battle).or_else(|| LineShape::of(tree).map(Shape::Line))
    }

    pub(crate) fn as_battle(&self) -> Option<BattleShape> {
        if let Shape::Battle(battle) = self { Some(*battle) } else { None }
    }

    pub(crate) fn as_line(&self) -> Option<&LineShape> {
        if let Shape::Line(line) = self { Some(line) } else { None }
    }

    pub(crate) fn is_battle(&self) -> bool {
        matches!(self, Shape::Battle(_))
    }

    pub(crate) fn goal(&self) -> Goal {
        match self {
            Shape::Battle(battle) => battle.goal,
            Shape::Line(line) => line.goal,
        }
    }

    /// The side whose move reaches the goal: White in `#2` and `h#2`, and Black in `s#2`.
    pub(crate) fn achiever(&self) -> Side {
        match self {
            Shape::Battle(battle) => battle.achiever(),
            Shape::Line(line) => line.achiever,
        }
    }

    /// Each length that a solution may have is searched as a stage of its own, from the shortest
    /// up. For example, `h#2.5` has stages 1 to 3, of 1, 3 and 5 half moves, and `exact-h#2.5` has
    /// only stage 3.
    pub(crate) fn stages(&self) -> RangeInclusive<u16> {
        match self {
            Shape::Battle(battle) => battle.shortest()..=battle.moves,
            Shape::Line(line) => line.stages(),
        }
    }

    /// Who moves when in one stage. A stage of battle play is taken at its full length.
    pub(crate) fn schedule(&self, stage: u16) -> Schedule {
        match self {
            Shape::Battle(battle) => {
                let round = [battle.attacker, !battle.attacker];
                Schedule { movers: round.repeat(stage.into()), introduction: 0 }
            }
            Shape::Line(line) => line.schedule(stage),
        }
    }

    /// Whether the stipulation fails if the side that starts can reach the goal at once, as White
    /// can in a spoilt `r#2`.
    pub(crate) fn starter_is_under_reflex(&self) -> bool {
        match self {
            Shape::Battle(battle) => battle.is_reflex,
            Shape::Line(line) => line.starter_is_under_reflex(),
        }
    }
}

/// A move that a side chooses freely.
struct OwnMove<'a> {
    side: Side,
    /// The goal that the side must not be able to reach in its place, as in reflex play.
    reflex_goal: Option<Goal>,
    then: &'a Tree,
}

impl OwnMove<'_> {
    fn of(tree: &Tree) -> Option<OwnMove<'_>> {
        let (forbidden, tree) =
            tree.as_unless().map_or((None, tree), |(it, then)| (Some(it), then));
        let (side, Helps, then) = tree.as_move()? else { return None };
        let reflex_goal = match forbidden.map(Tree::as_goal_move) {
            None => None,
            Some(Some((obliged, Helps, goal))) if obliged == side => Some(goal),
            Some(_) => return None,
        };
        Some(OwnMove { side, reflex_goal, then })
    }
}
