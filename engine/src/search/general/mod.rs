//! The search of any stipulation tree, for play that no special search fits.
//!
//! It has two parts. The [`Prover`] decides whether a node holds in a position, and stops at the
//! first move that settles that. The [`Walk`] lists every line, and calls on the prover wherever
//! a line may only go on under some condition, such as that every defence fails.
//!
//! A paused search has levels of three kinds. The walk's levels alternate between the sequels of a
//! position and the moves of one sequel, and so does the path of a slice. Below them may come the
//! levels of a proof, each of which names the node whose moves it is trying.

mod demands;
mod prover;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use prover::Prover;
pub(crate) use walk::Walk;

use super::Aim;
use crate::board::Side;
use crate::rules::Goal;
use crate::shortcuts::Searchable;
use crate::stipulation::tree::Note;
use crate::stipulation::{Demand, Graph, Node, NodeId};

/// A position, and how it came about.
pub(crate) struct Situation<'p, G: Searchable> {
    pub(crate) at: &'p G::Position,
    /// The move that has led here, after the position in which it was played.
    pub(crate) last: Option<(&'p G::Position, G::Move)>,
}

impl<G: Searchable> Clone for Situation<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Searchable> Copy for Situation<'_, G> {}

impl<'p, G: Searchable> Situation<'p, G> {
    pub(crate) fn diagram(at: &'p G::Position) -> Self {
        Situation { at, last: None }
    }

    #[inline(always)]
    pub(crate) fn after(at: &'p G::Position, played: G::Move, next: &'p G::Position) -> Self {
        Situation { at: next, last: Some((at, played)) }
    }
}

impl<G: Searchable> Aim<G> {
    /// The position with `side` to move. If the other side has to pass for that, the new position
    /// is stored in `passed`. A side that is in check cannot pass.
    #[inline]
    pub(crate) fn turn_of<'p>(
        &self,
        side: Side,
        at: &'p G::Position,
        passed: &'p mut Option<G::Position>,
    ) -> Option<&'p G::Position> {
        if self.game.to_move(at) == side {
            Some(at)
        } else {
            (!self.game.in_check(at, !side)).then(|| &*passed.insert(self.game.pass(at)))
        }
    }

    /// Whether a node holds from which no move follows.
    pub(crate) fn meets(&self, graph: &Graph, id: NodeId, here: Situation<G>) -> bool {
        let meets = |branch: &NodeId| self.meets(graph, *branch, here);
        match graph.node(id) {
            Node::Goal(goal) => here
                .last
                .is_some_and(|(before, played)| self.reaches(*goal, before, played, here.at)),
            Node::Noted(Note::LastMove, _) if here.last.is_none() => true,
            Node::Demand(Demand::Flights(most)) => {
                self.game.count_flights(here.at) <= (*most).into()
            }
            Node::Demand(Demand::MatingPiece(side)) => {
                here.last.is_none() || !self.game.is_bare(here.at, *side)
            }
            Node::All(branches) => branches.iter().all(meets),
            Node::Not(branch) => !meets(branch),
            _ => graph.branches(id).iter().any(meets),
        }
    }

    /// The goal whose sign is written after a line that ends where this node has to hold.
    pub(crate) fn sign(&self, graph: &Graph, id: NodeId, here: Situation<G>) -> Option<Goal> {
        match graph.node(id) {
            Node::Goal(goal) => self.meets(graph, id, here).then_some(*goal),
            Node::Not(_) | Node::Noted(Note::Hidden | Note::LastMove, _) => None,
            _ if graph.height(id) == 0 && !self.meets(graph, id, here) => None,
            _ => graph.branches(id).iter().find_map(|&it| self.sign(graph, it, here)),
        }
    }
}
