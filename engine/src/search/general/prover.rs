//! Decides whether a node of a stipulation holds in a position: an AND/OR search.
//!
//! It uses the shortcuts of the battle search, under the same switches. The table is keyed by the
//! position together with the node's meaning, so a fact is used only for the question that it
//! answers. Remembered refutations only change the order of the defences. The games' generators
//! for the last moves are used only at nodes that mean just what the generator is made for.

use std::cmp::Reverse;

use super::Situation;
use crate::board::{Key, SquareSet};
use crate::limits::{self, Bounds};
use crate::pruning::Pruning;
use crate::rules::Goal;
use crate::search::context::{self, Level, Paused, SearchContext, Searcher};
use crate::search::refutations::Refutations;
use crate::shortcuts::Searchable;
use crate::stipulation::tree::Stance;
use crate::stipulation::{DefenderGoal, Demand, Graph, Guard, MoveNode, Node, NodeId};

/// A proof of so few half moves never pauses, since starting it again costs less.
pub(super) const QUICK: u16 = 3;
/// These are added to the ranks of the remembered defences, the likeliest first.
const BONUSES: [i32; 3] = [60, 60, 30];

pub(crate) struct Prover<'a, G: Searchable> {
    pub(crate) context: SearchContext<'a, G>,
    pub(crate) graph: &'a Graph,
    refutations: Refutations<G::Move>,
}

impl<'a, G: Searchable> Searcher<'a, G> for Prover<'a, G> {
    fn context(&mut self) -> &mut SearchContext<'a, G> {
        &mut self.context
    }
}

impl<'a, G: Searchable> Prover<'a, G> {
    pub(crate) fn new(context: SearchContext<'a, G>, graph: &'a Graph) -> Prover<'a, G> {
        Prover { context, graph, refutations: Refutations::new() }
    }

    pub(crate) fn holds(
        &mut self,
        id: NodeId,
        here: Situation<G>,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let graph = self.graph;
        match graph.node(id) {
            Node::Move(node) => self.move_holds((id, node), here, cursor),
            Node::Demand(Demand::Threat(threat)) => self.is_threatened(*threat, here.at),
            Node::Demand(Demand::Refutations(win, count)) => {
                self.has_refutations((*win, *count), here.at)
            }
            _ if graph.height(id) == 0 => Ok(self.context.aim.meets(graph, id, here)),
            Node::Not(branch) => Ok(!self.holds(*branch, here, cursor)?),
            Node::All(branches) => {
                self.passes(branches.iter().map(|&node| Guard { node, holds: true }), here, cursor)
            }
            // The longest play holds whenever a shorter one does, so it may be tried alone.
            Node::Shortest(lengths) if !self.context.prunings.has(Pruning::Deepening) => {
                self.holds(lengths[lengths.len() - 1], here, cursor)
            }
            _ => {
                let failing = graph.branches(id).iter().map(|&node| Guard { node, holds: false });
                Ok(!self.passes(failing, here, cursor)?)
            }
        }
    }

    /// Whether the position passes every guard. They are tried in order, so a cursor within one of
    /// them shows that those before it have been passed.
    pub(crate) fn passes(
        &mut self,
        guards: impl Iterator<Item = Guard>,
        here: Situation<G>,
        mut cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (graph, resumed) = (self.graph, cursor.first().map(|level| NodeId(level.length)));
        for guard in guards.skip_while(|it| resumed.is_some_and(|id| !graph.contains(it.node, id)))
        {
            if self.holds(guard.node, here, std::mem::take(&mut cursor))? != guard.holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    pub(super) fn key(&self, id: NodeId, at: &G::Position) -> Key {
        self.context.aim.game.key(at).with(self.graph.digest(id))
    }

    /// Whether the diagram of a proof game is too far away for the moves that a node has left.
    #[inline]
    pub(super) fn is_out_of_reach(&self, id: NodeId, at: &G::Position) -> bool {
        self.graph.heads_for_diagram && self.context.aim.is_beyond(at, self.graph.moves_left(id))
    }

    /// Whether a node takes longer to search than to look up. An orthodox helpmate in one does not,
    /// since few moves pass its filter.
    #[inline]
    pub(super) fn uses_table(&self, id: NodeId, node: &MoveNode) -> bool {
        match (self.graph.height(id), node.stance) {
            (3.., _) => true,
            (_, Stance::Resists) => false,
            _ if G::IS_SLOW => true,
            (height, _) => height == 2 && self.graph.goal_of_reply(id) != Some(Goal::Mate),
        }
    }

    fn move_holds(
        &mut self,
        (id, node): (NodeId, &MoveNode),
        here: Situation<G>,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (height, mut passed) = (self.graph.height(id), None);
        let Some(at) = self.context.aim.turn_of(node.side, here.at, &mut passed) else {
            return Ok(false);
        };
        if self.is_out_of_reach(id, at) {
            return Ok(false);
        }
        // A resumed search has not seen the earlier moves itself, and so leaves the table alone.
        let key = (cursor.is_empty() && self.uses_table(id, node)).then(|| self.key(id, at));
        if let Some(known) = key.map(|key| self.context.probe(key))
            && known != Bounds::default()
        {
            return Ok(known.wins_within > 0);
        }
        let holds = match node.stance {
            Stance::Helps => self.has_move_that_works((id, node), at, cursor)?,
            Stance::Resists => !self.defends((id, node), at, here.last.map(|it| it.1), cursor)?,
        };
        if let Some(key) = key {
            let (wins_within, fails_within) = if holds { (height, 0) } else { (0, height) };
            self.context.store(key, Bounds { fails_within, wins_within });
        }
        Ok(holds)
    }

    fn has_move_that_works(
        &mut self,
        (id, node): (NodeId, &MoveNode),
        at: &G::Position,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (aim, graph, then) = (self.context.aim, self.graph, node.then);
        match graph.node(then) {
            Node::Goal(goal) => return Ok(aim.can_reach_goal(*goal, at)),
            Node::Move(reply) if reply.side != node.side && reply.stance == Stance::Resists => {
                if let Node::Goal(goal) = *graph.node(reply.then) {
                    return Ok(aim.any_compelling(goal, at, |_, _| true));
                }
            }
            _ => {}
        }
        limits::work(8);
        let first = self.context.moves.len();
        match node.twomover {
            Some(DefenderGoal::Never) => aim.game.twomover_candidates(at, &mut self.context.moves),
            Some(DefenderGoal::Compelled) => {
                aim.game.selfmate_candidates(at, &mut self.context.moves);
            }
            _ if graph.checks_or_prepares_helpmate(node) => {
                aim.game.series_helpmate_candidates(at, &mut self.context.moves);
            }
            _ if graph.height(id) <= QUICK => {
                let works = |played, next: &G::Position| {
                    self.holds_at_once(then, Situation::after(at, played, next))
                };
                return Ok(match graph.goal_of_reply(id) {
                    Some(goal) => {
                        let anywhere = &[SquareSet::ALL; 64];
                        aim.game.any_penultimate_try_within(at, goal == Goal::Mate, anywhere, works)
                    }
                    None if graph.needs(then, Goal::Mate) => aim.game.any_mating_try(at, works),
                    None => aim.game.any_successor(at, works),
                });
            }
            _ => aim.game.candidates(at, &mut self.context.moves),
        }
        let listed = self.listed(id, at, first, cursor);
        self.any_move(listed, |prover, played, next, below| {
            prover.holds(then, Situation::after(at, played, next), below)
        })
    }

    /// [`Prover::holds`] for a node that is too low to pause.
    #[inline(always)]
    fn holds_at_once(&mut self, id: NodeId, here: Situation<G>) -> bool {
        self.holds(id, here, &[]).expect("a quick proof does not pause")
    }

    fn listed<'p>(
        &self,
        id: NodeId,
        at: &'p G::Position,
        first: usize,
        cursor: &'p [Level],
    ) -> context::Node<'p, G> {
        let may_pause = self.graph.height(id) > QUICK;
        context::Node { at, first, cursor, lengths: (id.0, Level::OF_PROOF), may_pause }
    }

    /// Whether the side to move has a refutation. Having no legal move refutes too.
    fn defends(
        &mut self,
        (id, node): (NodeId, &MoveNode),
        at: &G::Position,
        attack: Option<G::Move>,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (aim, height, then) = (self.context.aim, self.graph.height(id), node.then);
        if let Node::Goal(goal) = *self.graph.node(then) {
            return Ok(!aim.must_reach_goal(goal, at));
        }
        limits::work(4);
        let attack = attack.filter(|_| self.context.prunings.has(Pruning::Refutations));
        let remembered = attack.map_or([None; 3], |it| self.refutations.against(it, height));
        let guesses = height <= QUICK + 1 && self.context.prunings.has(Pruning::Guesses);
        let refutes = |prover: &mut Self, defence, next: &G::Position, below: &[Level]| {
            let refutes = !prover.holds(then, Situation::after(at, defence, next), below)?;
            if let Some(attack) = attack.filter(|_| refutes) {
                prover.refutations.note(attack, height, defence);
            }
            Ok(refutes)
        };
        for defence in remembered.into_iter().flatten().filter(|_| guesses) {
            if let Some(next) = aim.game.replay(at, defence)
                && refutes(self, defence, &next, &[])?
            {
                return Ok(true);
            }
        }
        let mut has_move = !cursor.is_empty();
        let refuted = if height < QUICK {
            aim.game.any_successor(at, |defence, next| {
                has_move = true;
                refutes(self, defence, next, &[]).expect("a quick proof does not pause")
            })
        } else {
            let first = self.context.list_moves(at);
            self.context.moves[first..].sort_by_cached_key(|&defence| {
                match remembered.iter().position(|&it| it == Some(defence)) {
                    Some(_) if guesses => Reverse(i32::MIN),
                    place => Reverse(
                        aim.game.defence_rank(at, defence) + place.map_or(0, |it| BONUSES[it]),
                    ),
                }
            });
            let listed = self.listed(id, at, first, cursor);
            self.any_move(listed, |prover, defence, next, below| {
                has_move = true;
                refutes(prover, defence, next, below)
            })?
        };
        Ok(refuted || !has_move)
    }
}
