//! Any tree at all, laid out for the general search.
//!
//! Each repetition is unrolled into one node for each number of rounds that are left. The rounds
//! share what follows them, so the graph grows only with the sum of their numbers.

use std::sync::OnceLock;

use super::{BattleShape, DefenderGoal, Demand, Sequel, Shape};
use crate::board::{BySide, Key, Side};
use crate::rules::Goal;
use crate::stipulation::tree::{Note, Stance, Tree, repeat};

/// Names a node of a [`Graph`]. A paused search stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub(crate) u16);

/// A node of the [`Tree`], with its branches named by their ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Goal(Goal),
    Move(MoveNode),
    All(Vec<NodeId>),
    Any(Vec<NodeId>),
    First(Vec<NodeId>),
    /// The same battle play at each length, from the shortest up. If one holds, so do all later
    /// ones, and only the first that holds gives solutions.
    Shortest(Vec<NodeId>),
    Not(NodeId),
    Noted(Note, NodeId),
    /// Only a restricted graph has these.
    Demand(Demand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveNode {
    pub(crate) side: Side,
    pub(crate) stance: Stance,
    pub(crate) then: NodeId,
    /// More rounds could follow it, so that a line which ends with it is a short one.
    pub(crate) is_early: bool,
    /// Set for the key of a mate or selfmate in two, for which games have special generators.
    pub(crate) twomover: Option<DefenderGoal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    node: Node,
    /// The most half moves that follow from here.
    height: u16,
    /// The most moves that each side has from here.
    moves_left: BySide<u16>,
    /// Nodes with the same digest hold in the same positions.
    digest: u64,
    /// Whether some move from here is part of a solution.
    shows_moves: bool,
    goal_of_reply: Option<Goal>,
    sequels: OnceLock<Vec<Sequel>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Graph {
    entries: Vec<Entry>,
    /// The alternatives at the root, which are searched one after another.
    pub(super) stages: Vec<NodeId>,
    /// The nodes that must not hold after a key, since it would then be the key of shorter play.
    pub(super) shorter_wins: Vec<NodeId>,
    /// The tree's first goal, and the side that is to reach it.
    pub(super) goal: (Side, Goal),
    /// Every solution ends in the diagram of a proof game or `a=>b`.
    pub(crate) heads_for_diagram: bool,
}

/// Where in the tree a node is being laid out.
#[derive(Clone, Copy, Default)]
struct Place {
    /// What [`Tree::Again`] stands for.
    again: Option<NodeId>,
    is_in_round: bool,
    has_moved: bool,
    /// The next move is a key.
    is_key: bool,
    /// What must not hold after the next move, since that move would be the key of shorter play.
    shorter_win: Option<NodeId>,
    twomover: Option<DefenderGoal>,
}

impl Graph {
    /// Taller graphs could overflow the stack of the search.
    const TALLEST: u16 = 1000;

    /// Gives `None` if the tree is too large, or if it has no move or no goal to show.
    pub(crate) fn of(tree: &Tree) -> Option<Graph> {
        let goals = tree.goals(Side::White);
        let (goal, heads_for_diagram) = (*goals.first()?, tree.always_ends_in(Goal::is_diagram));
        let (entries, stages, shorter_wins) = Default::default();
        let mut graph = Graph { entries, stages, shorter_wins, goal, heads_for_diagram };
        let root = graph.lay_out(tree, Place::default())?;
        graph.add_stages(root, &[])?;
        (graph.shows_moves(root) && graph.height(root) <= Graph::TALLEST).then_some(graph)
    }

    pub(super) fn add(&mut self, node: Node) -> Option<NodeId> {
        let id = NodeId(self.entries.len().try_into().ok()?);
        let (label, branches) = match &node {
            Node::Goal(goal) => {
                (goal.to_string().bytes().fold(0, |it, b| it << 8 | b as u64), &[][..])
            }
            Node::Move(it) => {
                (1 + 2 * it.side as u64 + it.stance as u64, std::slice::from_ref(&it.then))
            }
            Node::All(branches) => (5, &branches[..]),
            Node::Any(branches) | Node::First(branches) => (6, &branches[..]),
            Node::Shortest(branches) => (6, &branches[branches.len() - 1..]),
            Node::Not(branch) => (7, std::slice::from_ref(branch)),
            Node::Noted(note, branch) => (8 + *note as u64, std::slice::from_ref(branch)),
            Node::Demand(it) => (it.label(), it.question().map_or(&[][..], std::slice::from_ref)),
        };
        let digest =
            branches.iter().fold(Key::START.with(label), |key, &it| key.with(self.digest(it)));
        let is_move = matches!(node, Node::Move(_));
        let height = branches.iter().map(|&it| self.height(it)).max().unwrap_or(0);
        let is_hidden =
            matches!(node, Node::Not(_) | Node::Noted(Note::Hidden, _) | Node::Demand(_));
        let shows_moves = is_move || !is_hidden && branches.iter().any(|&it| self.shows_moves(it));
        let plays = is_move || matches!(node, Node::Demand(it) if it.question().is_some());
        let (height, sequels) = (height.checked_add(plays.into())?, OnceLock::new());
        let moves_of = |side: Side| {
            let later = branches.iter().map(|&it| self.moves_left(it)[side]).max().unwrap_or(0);
            later + u16::from(matches!(node, Node::Move(it) if it.side == side))
        };
        let (moves_left, digest) = (BySide(Side::BOTH.map(moves_of)), digest.0[0]);
        let goal_of_reply = self.find_goal_of_reply(&node);
        let entry = Entry { node, height, moves_left, digest, shows_moves, goal_of_reply, sequels };
        self.entries.push(entry);
        Some(id)
    }

    fn lay_out(&mut self, tree: &Tree, place: Place) -> Option<NodeId> {
        let mut each = |branches: &[Tree]| -> Option<Vec<NodeId>> {
            branches.iter().map(|it| self.lay_out(it, place)).collect()
        };
        let aside = Place { has_moved: true, ..Place::default() };
        let node = match tree {
            Tree::Goal(goal) => Node::Goal(*goal),
            Tree::Again => return place.again,
            Tree::All(branches) => Node::All(each(branches)?),
            Tree::Any(branches) => Node::Any(each(branches)?),
            Tree::First(branches) => Node::First(each(branches)?),
            Tree::Not(branch) => Node::Not(self.lay_out(branch, aside)?),
            Tree::Noted(Note::Hidden, branch) => {
                Node::Noted(Note::Hidden, self.lay_out(branch, aside)?)
            }
            Tree::Noted(note, branch) => {
                let is_key = place.is_key || *note == Note::Keys;
                Node::Noted(*note, self.lay_out(branch, Place { is_key, ..place })?)
            }
            Tree::Repeat { last, .. } if place.is_key && matches!(**last, Tree::Repeat { .. }) => {
                return self.keys_from_least_length(tree, place);
            }
            Tree::Repeat { .. } => return self.unroll(tree, place),
            &Tree::Move { side, stance, ref then } => {
                let Place { again, is_in_round, twomover, .. } = place;
                let mut then = self.lay_out(then, Place { again, is_in_round, ..aside })?;
                if let Some(shorter_win) = place.shorter_win {
                    self.shorter_wins.push(shorter_win);
                    let is_new = self.add(Node::Not(shorter_win))?;
                    then = self.add(Node::All(vec![is_new, then]))?;
                }
                Node::Move(MoveNode { side, stance, then, is_early: is_in_round, twomover })
            }
        };
        self.add(node)
    }

    fn unroll(&mut self, tree: &Tree, place: Place) -> Option<NodeId> {
        let Tree::Repeat { times, round, last } = tree else { return None };
        let may_end_early = *times.start() == 0 && round.has_defence_before_again();
        let twomover = BattleShape::of(&Shape::plain(tree))
            .filter(|it| {
                it.goal == Goal::Mate && !it.exact && it.is_direct() == it.attacker_may_reach
            })
            .map(|it| it.defender);
        let inner = Place { has_moved: true, is_key: false, shorter_win: None, ..place };
        // The play with no round left, with one left, and so on.
        let mut rests = vec![self.lay_out(last, inner)?];
        let mut keys = rests.clone();
        for count in 1..=*times.end() {
            let again = match may_end_early {
                true => self.by_length(&rests, Node::Shortest)?,
                false => rests[rests.len() - 1],
            };
            let twomover = twomover.filter(|_| count == 1);
            let inner = Place { again: Some(again), is_in_round: true, twomover, ..inner };
            if may_end_early && place.is_key {
                let shorter_win = self.opening(rests[rests.len() - 1]).map(|it| it.then);
                keys.push(self.lay_out(round, Place { shorter_win, ..inner })?);
            }
            let shorter_win = place.shorter_win.filter(|_| count == *times.end());
            rests.push(self.lay_out(round, Place { shorter_win, ..inner })?);
        }
        match (may_end_early, place.is_key, place.has_moved) {
            (false, ..) => self.by_length(rests.get(usize::from(*times.start())..)?, Node::Any),
            (true, true, _) => self.by_length(&keys, Node::Any),
            (true, false, true) => self.by_length(&rests, Node::Shortest),
            // Every first move of a parry series is wanted, however soon it wins.
            (true, false, false) => rests.pop(),
        }
    }

    /// Battle play such as `3:7a[#]d` has some rounds that must be played, and then some that may.
    /// It is laid out once for each length, so that a key is known to be short.
    fn keys_from_least_length(&mut self, tree: &Tree, place: Place) -> Option<NodeId> {
        let Tree::Repeat { times, round, last } = tree else { return None };
        let Tree::Repeat { times: further, round: later_round, last } = &**last else {
            return None;
        };
        let (mut keys, mut shorter_win) = (vec![], None);
        for most in further.clone() {
            let rest = repeat(0..=most, *later_round.clone(), *last.clone());
            let play = repeat(times.clone(), *round.clone(), rest);
            keys.push(self.unroll(&play, Place { shorter_win, ..place })?);
            let with_any_key = self.unroll(&play, place)?;
            shorter_win = self.opening(with_any_key).map(|it| it.then);
        }
        self.by_length(&keys, Node::Any)
    }

    /// Joins the lengths of some play, of which all but the last are short.
    fn by_length(&mut self, lengths: &[NodeId], join: fn(Vec<NodeId>) -> Node) -> Option<NodeId> {
        let (&full, shorter) = lengths.split_last()?;
        if shorter.is_empty() {
            return Some(full);
        }
        // The node for a short length is made once, since there is a list for each longer one.
        let mut branches = Vec::with_capacity(lengths.len());
        for &length in shorter {
            let short = Node::Noted(Note::Short, length);
            let mut later = (length.0..).zip(&self.entries[length.0.into()..]);
            let known = later.find(|(_, it)| it.node == short).map(|(id, _)| NodeId(id));
            branches.push(known.or_else(|| self.add(short))?);
        }
        branches.push(full);
        self.add(join(branches))
    }

    /// Makes a stage of each alternative at the root, under the `notes` that stand above it.
    fn add_stages(&mut self, id: NodeId, notes: &[Note]) -> Option<()> {
        match self.node(id).clone() {
            Node::Any(branches) => branches.iter().try_for_each(|&it| self.add_stages(it, notes)),
            Node::Noted(note, branch) if self.shows_moves(id) => {
                self.add_stages(branch, &[notes, &[note]].concat())
            }
            _ => {
                let stage = notes.iter().try_fold(id, |id, &it| self.add(Node::Noted(it, id)))?;
                self.stages.push(stage);
                Some(())
            }
        }
    }

    /// The first move that a node shows.
    fn opening(&self, id: NodeId) -> Option<MoveNode> {
        match self.node(id) {
            Node::Move(node) => Some(*node),
            _ => self.opening(*self.branches(id).iter().find(|&&it| self.shows_moves(it))?),
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> {
        (0..=u16::MAX).take(self.entries.len()).map(NodeId)
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.entries[usize::from(id.0)].node
    }

    /// The nodes below this one that are about the same position.
    pub(crate) fn branches(&self, id: NodeId) -> &[NodeId] {
        match self.node(id) {
            Node::Goal(_) | Node::Move(_) | Node::Demand(_) => &[],
            Node::All(all) | Node::Any(all) | Node::First(all) | Node::Shortest(all) => all,
            Node::Not(branch) | Node::Noted(_, branch) => std::slice::from_ref(branch),
        }
    }

    /// Whether `inner` is this node, or lies below it with no move in between.
    pub(crate) fn contains(&self, id: NodeId, inner: NodeId) -> bool {
        id == inner || self.branches(id).iter().any(|&it| self.contains(it, inner))
    }

    /// The most half moves that follow from a node.
    #[inline]
    pub(crate) fn height(&self, id: NodeId) -> u16 {
        self.entries[usize::from(id.0)].height
    }

    /// The most moves that each side has from a node on.
    #[inline]
    pub(crate) fn moves_left(&self, id: NodeId) -> BySide<u16> {
        self.entries[usize::from(id.0)].moves_left
    }

    /// Whether a node can hold only if the last move has reached this goal.
    pub(crate) fn needs(&self, id: NodeId, goal: Goal) -> bool {
        match self.node(id) {
            Node::Goal(own) => *own == goal,
            Node::All(branches) => branches.iter().any(|&it| self.needs(it, goal)),
            Node::Noted(_, branch) => self.needs(*branch, goal),
            _ => false,
        }
    }

    /// Mate or stalemate, if a move of this node works only where the opponent can give that at once.
    #[inline]
    pub(crate) fn goal_of_reply(&self, id: NodeId) -> Option<Goal> {
        self.entries[usize::from(id.0)].goal_of_reply
    }

    fn find_goal_of_reply(&self, node: &Node) -> Option<Goal> {
        let Node::Move(own) = node else { return None };
        let reply = self.needed_move(own.then).filter(|it| it.side != own.side)?;
        [Goal::Mate, Goal::Stalemate].into_iter().find(|&goal| self.needs(reply.then, goal))
    }

    /// Whether a move of this node works only if it checks, or if the same side can then allow a mate
    /// in one. That is so two moves before the end of a parry series helpmate.
    pub(crate) fn checks_or_prepares_helpmate(&self, node: &MoveNode) -> bool {
        let is_such = |&id: &NodeId| match self.node(id) {
            Node::Move(next) => {
                next.side == node.side && self.goal_of_reply(id) == Some(Goal::Mate)
            }
            _ => self.needs(id, Goal::Check),
        };
        match self.node(node.then) {
            Node::Any(branches) => branches.iter().all(is_such),
            _ => is_such(&node.then),
        }
    }

    /// A move that has to come next for a node to hold, if there is such a one.
    fn needed_move(&self, id: NodeId) -> Option<MoveNode> {
        match self.node(id) {
            Node::Move(node) => Some(*node),
            Node::All(branches) => branches.iter().find_map(|&it| self.needed_move(it)),
            Node::Noted(_, branch) => self.needed_move(*branch),
            _ => None,
        }
    }

    /// A hash of a node's meaning.
    #[inline]
    pub(crate) fn digest(&self, id: NodeId) -> u64 {
        self.entries[usize::from(id.0)].digest
    }

    pub(super) fn shows_moves(&self, id: NodeId) -> bool {
        self.entries[usize::from(id.0)].shows_moves
    }

    /// The ways in which a line can go on, or end, where a node has to hold.
    pub(crate) fn sequels(&self, id: NodeId) -> &[Sequel] {
        self.entries[usize::from(id.0)].sequels.get_or_init(|| Sequel::all(self, id))
    }

    pub(crate) fn stage_count(&self) -> u16 {
        self.stages.len() as u16
    }

    /// What has to hold in the diagram, in a stage. Stages count from 1.
    pub(crate) fn stage(&self, stage: u16) -> Option<NodeId> {
        self.stages.get(usize::from(stage).checked_sub(1)?).copied()
    }

    /// The ways in which the longest play can start.
    pub(crate) fn openings(&self) -> &[Sequel] {
        self.sequels(self.stages[self.stages.len() - 1])
    }

    /// Whether the longest play starts with a defence, so that there is no key to find.
    pub(crate) fn starts_after_key(&self) -> bool {
        self.openings().iter().any(|it| it.is_key && it.is_defence(self))
    }

    /// Whether that is so of any stage.
    pub(crate) fn may_start_after_key(&self) -> bool {
        let mut openings = self.stages.iter().flat_map(|&it| self.sequels(it));
        openings.any(|it| it.is_key && it.is_defence(self))
    }

    /// The goal that the side to move must not be able to reach in the diagram, if there is one.
    pub(crate) fn reflex_goal(&self, starter: Side) -> Option<Goal> {
        let forbidden = |id: NodeId| {
            let &Node::Not(id) = self.node(id) else { return None };
            let Node::Move(MoveNode { side, stance: Stance::Helps, then, .. }) = self.node(id)
            else {
                return None;
            };
            if let Node::Goal(goal) = *self.node(*then) {
                (*side == starter).then_some(goal)
            } else {
                None
            }
        };
        let guards = self.openings().last()?.guards.iter();
        guards.filter(|it| it.holds).find_map(|it| forbidden(it.node))
    }

    /// The movers of a stage's longest line.
    pub(super) fn longest_line(&self, stage: u16) -> Vec<Side> {
        let next = |id| {
            let moves = self.sequels(id).iter().filter_map(|it| it.next_move(self));
            moves.max_by_key(|&(id, _)| self.height(id)).map(|(_, node)| node)
        };
        let line = std::iter::successors(self.stage(stage).and_then(next), |it| next(it.then));
        line.map(|it| it.side).collect()
    }
}
