//! Recognises the trees that a fast search can solve, and reads that search's parameters from them.
//!
//! A fast search that ignored one node of a tree would give a wrong verdict. So every node has to
//! match a known pattern. Any other tree goes to the general search, even if it happens to mean the
//! same as one that matches.

mod battle;
mod graph;
mod line;
mod restricted;
mod sequel;

use std::ops::RangeInclusive;

pub(crate) use battle::{BattleShape, DefenderGoal};
pub(crate) use graph::{Graph, MoveNode, Node, NodeId};
pub(crate) use line::{EarlyEnd, LineShape, Schedule};
pub(crate) use restricted::Demand;
pub(crate) use sequel::{Guard, Sequel, SequelId};

use super::Tree;
use super::tree::Note;
use super::tree::Stance::Helps;
use crate::board::Side;
use crate::rules::Goal;

/// The search that solves a tree, with its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One side resists throughout, and a solution is a key.
    Battle(BattleShape),
    /// Nobody resists before the last move, and a solution is a whole line.
    Line(LineShape),
    /// Any other play. A solution is a key, or one line with the variations that branch off it.
    General(Graph),
}

impl Shape {
    /// Gives `None` if the tree is too large for any search, or asks for no move.
    pub(crate) fn of(tree: &Tree) -> Option<Shape> {
        let plain = Shape::plain(tree);
        let battle = BattleShape::of(&plain).map(Shape::Battle);
        // A line stands for a key only if it has one move, and is then listed otherwise.
        let is_keys = matches!(tree, Tree::Noted(Note::Keys, _));
        let line = || LineShape::of(&plain).filter(|_| !is_keys).map(Shape::Line);
        battle.or_else(line).or_else(|| Graph::of(tree).map(Shape::General))
    }

    /// The tree without the notes that a fast search has no use for.
    fn plain(tree: &Tree) -> Tree {
        tree.mapped(&|node| match node {
            Tree::Noted(Note::Keys | Note::Renumbered | Note::Obliged, branch) => *branch,
            other => other,
        })
    }

    pub(crate) fn as_graph(&self) -> Option<&Graph> {
        if let Shape::General(graph) = self { Some(graph) } else { None }
    }

    pub(crate) fn as_battle(&self) -> Option<BattleShape> {
        if let Shape::Battle(battle) = self { Some(*battle) } else { None }
    }

    pub(crate) fn as_line(&self) -> Option<&LineShape> {
        if let Shape::Line(line) = self { Some(line) } else { None }
    }

    /// See [`LineShape::reciprocal`].
    pub(crate) fn reciprocal_goal(&self) -> Option<Goal> {
        self.as_line()?.reciprocal
    }

    pub(crate) fn is_battle(&self) -> bool {
        matches!(self, Shape::Battle(_))
    }

    pub(crate) fn goal(&self) -> Goal {
        match self {
            Shape::Battle(battle) => battle.goal,
            Shape::Line(line) => line.goal,
            Shape::General(graph) => graph.goal.1,
        }
    }

    /// The side whose move reaches the goal: White in `#2` and `h#2`, and Black in `s#2`.
    pub(crate) fn achiever(&self) -> Side {
        match self {
            Shape::Battle(battle) => battle.achiever(),
            Shape::Line(line) => line.achiever,
            Shape::General(graph) => graph.goal.0,
        }
    }

    /// Each length that a solution may have is searched as a stage of its own, from the shortest
    /// up. For example, `h#2.5` has stages 1 to 3, of 1, 3 and 5 half moves, and `exact-h#2.5` has
    /// only stage 3.
    pub(crate) fn stages(&self) -> RangeInclusive<u16> {
        match self {
            Shape::Battle(battle) => battle.shortest()..=battle.moves,
            Shape::Line(line) => line.stages(),
            Shape::General(graph) => 1..=graph.stage_count(),
        }
    }

    /// Who moves when in one stage. If the stage has lines of several kinds, this is a longest one.
    pub(crate) fn schedule(&self, stage: u16) -> Schedule {
        match self {
            Shape::Battle(battle) => {
                let round = [battle.attacker, !battle.attacker];
                Schedule { movers: round.repeat(stage.into()), introduction: 0 }
            }
            Shape::Line(line) => line.schedule(stage),
            Shape::General(graph) => {
                Schedule { movers: graph.longest_line(stage), introduction: 0 }
            }
        }
    }

    /// The goal that the side that starts must not be able to reach at once, as White must not mate
    /// in `r#2`.
    pub(crate) fn reflex_goal(&self, starter: Side) -> Option<Goal> {
        match self {
            Shape::Battle(battle) => battle.is_reflex.then_some(battle.goal),
            Shape::Line(line) => line.starter_is_under_reflex().then_some(line.goal),
            Shape::General(graph) => graph.reflex_goal(starter),
        }
    }

    /// Whether some solutions are keys, which are listed with their tree of variations.
    pub(crate) fn has_keys(&self) -> bool {
        let has_keys = |graph: &Graph| graph.openings().iter().any(|it| it.is_key);
        self.is_battle() || self.as_graph().is_some_and(has_keys)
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
