//! Builds [`Restrictions`] into a graph, as further conditions that its nodes must meet.
//!
//! The search then needs no state of its own for them. `NonTrivial` allows a number of defences
//! along a whole variation, so a node gets one copy for each number that can be left when play
//! reaches it. What must *not* hold, such as the mate that a reflexmate forbids, is never
//! restricted. Hence every solution of the restricted graph is a true one.

use rustc_hash::FxHashMap;

use super::graph::{Graph, MoveNode, Node, NodeId};
use crate::board::Side;
use crate::rules::Goal;
use crate::stipulation::tree::{Note, Stance};
use crate::stipulation::{NonTrivial, Restrictions};

/// What a restriction demands of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    /// The king of the side to move has at most so many moves.
    Flights(u16),
    /// The last move, if there is one, has left this side a unit besides its king.
    MatingPiece(Side),
    /// The side to move is in check, or this node would hold if it did not have to move.
    Threat(NodeId),
    /// The side to move has just so many moves after which the node does not hold.
    Refutations(NodeId, u16),
}

impl Demand {
    /// The node that has to be searched to decide the demand.
    pub(super) fn question(&self) -> Option<&NodeId> {
        match self {
            Demand::Flights(_) | Demand::MatingPiece(_) => None,
            Demand::Threat(node) | Demand::Refutations(node, _) => Some(node),
        }
    }

    /// Tells the demands apart in a digest, where their questions count separately.
    pub(super) fn label(self) -> u64 {
        let (kind, number): (u64, u16) = match self {
            Demand::Flights(most) => (0, most),
            Demand::MatingPiece(side) => (1, side as u16),
            Demand::Threat(_) => (2, 0),
            Demand::Refutations(_, count) => (3, count),
        };
        1 << 63 | kind << 16 | u64::from(number)
    }
}

impl Graph {
    /// Gives `None` if the restricted graph is too large.
    pub(crate) fn restricted(mut self, restrictions: Restrictions) -> Option<Graph> {
        if restrictions.any() {
            let (stages, spare) =
                (self.stages.clone(), restrictions.non_trivial.map(|it| it.spare));
            let mut copier = Copier { graph: &mut self, restrictions, copies: Default::default() };
            let copies = stages.into_iter().map(|it| copier.copy(it, spare.unwrap_or(0)));
            self.stages = copies.collect::<Option<_>>()?;
        }
        Some(self)
    }

    /// Whether some defence is followed by an attack. Only such play heeds the restrictions that
    /// are about defences.
    pub(crate) fn has_battle_play(&self) -> bool {
        self.ids().any(|id| self.as_defence(id).is_some())
    }

    /// The defence at this node, if an attack can follow it.
    fn as_defence(&self, id: NodeId) -> Option<MoveNode> {
        let &Node::Move(node) = self.node(id) else { return None };
        (node.stance == Stance::Resists && self.moves_left(id)[!node.side] > 0).then_some(node)
    }

    /// The test for check and the defence, if this is the branch that parries in a parry series.
    fn as_parry(&self, id: NodeId) -> Option<(NodeId, MoveNode)> {
        let Node::All(branches) = self.node(id) else { return None };
        let &[check, defence] = &branches[..] else { return None };
        Some((check, self.as_defence(defence)?)).filter(|_| self.needs(check, Goal::Check))
    }
}

/// Adds the restricted copies of nodes to their graph.
struct Copier<'a> {
    graph: &'a mut Graph,
    restrictions: Restrictions,
    /// The copy of each node, for each number of non-trivial defences that are still to spare.
    copies: FxHashMap<(NodeId, u16), NodeId>,
}

impl Copier<'_> {
    fn copy(&mut self, id: NodeId, spare: u16) -> Option<NodeId> {
        let longest = self.graph.moves_left(id).0.into_iter().max().unwrap_or(0);
        let spare = self.counted_from(longest).map_or(0, |_| spare);
        if longest == 0 {
            return Some(id);
        } else if let Some(&known) = self.copies.get(&(id, spare)) {
            return Some(known);
        }
        let node = match self.graph.node(id).clone() {
            Node::Move(node) => match self.graph.as_defence(id) {
                Some(_) => {
                    let may_end =
                        self.graph.sequels(node.then).iter().any(|it| it.target.is_none());
                    self.defence(node, may_end, spare)?
                }
                None => self.one_move(node, spare)?,
            },
            Node::Not(shorter) if self.graph.shorter_wins.contains(&shorter) => {
                Node::Not(self.copy(shorter, spare)?)
            }
            Node::Not(_) | Node::Goal(_) | Node::Demand(_) => return Some(id),
            Node::Noted(note, branch) => Node::Noted(note, self.copy(branch, spare)?),
            Node::All(branches) => Node::All(self.copy_each(&branches, spare)?),
            Node::Any(branches) => Node::Any(self.alternatives(&branches, spare)?),
            // A restriction may forbid at one length what it allows at a shorter one.
            Node::First(branches) | Node::Shortest(branches) => {
                Node::First(self.copy_each(&branches, spare)?)
            }
        };
        let copy = self.graph.add(node)?;
        self.copies.insert((id, spare), copy);
        Some(copy)
    }

    fn copy_each(&mut self, branches: &[NodeId], spare: u16) -> Option<Vec<NodeId>> {
        branches.iter().map(|&it| self.copy(it, spare)).collect()
    }

    /// The length within which a defence is trivial, if the attacker has more moves than that.
    fn counted_from(&self, moves_left: u16) -> Option<u16> {
        let length = self.restrictions.non_trivial.map(|NonTrivial { length, .. }| length);
        length.filter(|&it| it < moves_left)
    }

    /// In a parry series, a move without check is restricted like any other attack. It has no
    /// defences, and so leaves one more to spare.
    fn alternatives(&mut self, branches: &[NodeId], spare: u16) -> Option<Vec<NodeId>> {
        let (&[goes_on, _], Some((check, defence))) =
            (branches, branches.last().and_then(|&it| self.graph.as_parry(it)))
        else {
            return self.copy_each(branches, spare);
        };
        let mut conditions = self.conditions_on_attack(defence, spare)?;
        conditions.push(self.copy(goes_on, spare.saturating_add(1))?);
        let parry = self.defence(defence, false, spare)?;
        let parry = Node::All(vec![check, self.graph.add(parry)?]);
        Some(vec![self.graph.add(Node::All(conditions))?, self.graph.add(parry)?])
    }

    fn one_move(&mut self, node: MoveNode, spare: u16) -> Option<Node> {
        let copy = Node::Move(MoveNode { then: self.copy(node.then, spare)?, ..node });
        if !self.restrictions.keeps_mating_piece {
            return Some(copy);
        }
        let has_piece = self.graph.add(Node::Demand(Demand::MatingPiece(self.graph.goal.0)))?;
        Some(Node::All(vec![has_piece, self.graph.add(copy)?]))
    }

    /// As in Popeye, a trivial defence may hold out one move longer unless this `is_self_play`.
    fn defence(&mut self, node: MoveNode, is_self_play: bool, spare: u16) -> Option<Node> {
        let mut conditions = self.conditions_on_attack(node, spare)?;
        let play = match self.counted_from(self.graph.moves_left(node.then)[!node.side]) {
            None => self.one_move(node, spare)?,
            Some(length) => {
                let trivial = self.within(node, length + u16::from(!is_self_play), spare)?;
                let most = spare.saturating_add(1);
                let with_count = |count| {
                    let demand = Node::Demand(Demand::Refutations(trivial, count));
                    let play = self.one_move(node, most - count)?;
                    let both = vec![self.graph.add(demand)?, self.graph.add(play)?];
                    self.graph.add(Node::All(both))
                };
                Node::Any((0..=most).map(with_count).collect::<Option<_>>()?)
            }
        };
        conditions.push(self.graph.add(play)?);
        Some(Node::All(conditions))
    }

    /// What `MaxFlightsquares` and `Threat` demand of the attack that comes before a defence.
    fn conditions_on_attack(&mut self, defence: MoveNode, spare: u16) -> Option<Vec<NodeId>> {
        let moves_left = self.graph.moves_left(defence.then)[!defence.side];
        let flights = self.restrictions.flights.filter(|_| moves_left > 1);
        let mut demands = Vec::from_iter(flights.map(Demand::Flights));
        if let Some(length) = self.restrictions.threat.filter(|&it| it <= moves_left) {
            demands.push(Demand::Threat(self.within(defence, length, spare)?));
        }
        demands.into_iter().map(|it| self.graph.add(Node::Demand(it))).collect()
    }

    /// The restricted play after a defence, in which the attacker has only so many moves.
    fn within(&mut self, defence: MoveNode, moves: u16, spare: u16) -> Option<NodeId> {
        let shortened = self.shortened(defence.then, !defence.side, moves)?;
        self.copy(shortened, spare)
    }

    /// The node without those of its lengths in which `side` has more than so many moves.
    fn shortened(&mut self, id: NodeId, side: Side, moves: u16) -> Option<NodeId> {
        let node = self.graph.node(id).clone();
        let is_condition = matches!(node, Node::Not(_) | Node::Noted(Note::Hidden, _));
        if is_condition || self.graph.moves_left(id)[side] <= moves {
            return Some(id);
        }
        let branches = self.graph.branches(id).to_vec().into_iter();
        let branches = branches.map(|it| self.shortened(it, side, moves)).collect::<Option<_>>()?;
        // A move has no branches, so it becomes a node that never holds.
        let is_all = matches!(node, Node::All(_));
        self.graph.add(if is_all { Node::All(branches) } else { Node::First(branches) })
    }
}
