//! Lists every line of a stipulation, with the variations after each defence.
//!
//! A line is followed only where its sequel's guards hold, and past a defence only once every
//! defence has been proved to fail. So each line that is reported belongs to a whole solution. A
//! move's node from which no line leads does not hold, and the table remembers that.

use smallvec::SmallVec;

use super::prover::QUICK;
use super::{Prover, Situation};
use crate::board::Key;
use crate::limits::{self, Bounds};
use crate::rules::{Move, MoveId};
use crate::search::Budget;
use crate::search::context::{self, Level, Paused, SearchContext, Searcher};
use crate::shortcuts::Searchable;
use crate::stipulation::tree::Stance;
use crate::stipulation::{Guard, MoveNode, NodeId, Sequel, SequelId};

/// Takes a stage and a line, and may exhaust the budget to make the search pause.
type Report<'r> = &'r mut dyn FnMut(u16, &[MoveId], &mut Budget);

pub(crate) struct Walk<'r, 'a, G: Searchable> {
    pub(crate) prover: Prover<'a, G>,
    report: Report<'r>,
    /// The first moves to try, if not all are wanted.
    first_moves: Option<&'r [MoveId]>,
    stage: u16,
    /// The moves so far, each marked with its sequel.
    line: Vec<MoveId>,
    lines_found: usize,
}

impl<'a, G: Searchable> Searcher<'a, G> for Walk<'_, 'a, G> {
    fn context(&mut self) -> &mut SearchContext<'a, G> {
        &mut self.prover.context
    }
}

impl<'r, 'a, G: Searchable> Walk<'r, 'a, G> {
    pub(crate) fn new(
        prover: Prover<'a, G>,
        first_moves: Option<&'r [MoveId]>,
        report: Report<'r>,
    ) -> Self {
        Walk { prover, report, first_moves, stage: 0, line: vec![], lines_found: 0 }
    }

    /// Searches the stages of the cursor's first level from the diagram.
    pub(crate) fn run(&mut self, start: &G::Position, mut cursor: &[Level]) -> Result<(), Paused> {
        let (graph, last) = (self.prover.graph, cursor[0].last_length);
        for stage in cursor[0].length..=last {
            let Some(root) = graph.stage(stage) else { break };
            let (fresh, resumed) = ([Level::fresh(stage, last)], std::mem::take(&mut cursor));
            self.stage = stage;
            let place = if resumed.is_empty() { &fresh } else { resumed };
            self.go_on(root, Situation::diagram(start), place)?;
        }
        Ok(())
    }

    /// Searches below a `line` that has led to `here`, where `node` has to hold. If a `sequel` is
    /// given, its guards have been passed, and only its moves are tried.
    pub(crate) fn run_below(
        &mut self,
        (stage, line): (u16, Vec<MoveId>),
        (node, sequel): (NodeId, Option<u16>),
        here: Situation<G>,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        (self.stage, self.line) = (stage, line);
        match sequel {
            None => self.go_on(node, here, cursor),
            Some(index) => self.try_moves(SequelId { node, index }, here, cursor),
        }
    }

    /// Follows each sequel of a node. Like the loop over moves, it turns a hard limit into a pause
    /// once it has anything to keep.
    fn go_on(&mut self, node: NodeId, here: Situation<G>, cursor: &[Level]) -> Result<(), Paused> {
        let (level, found_before) = (cursor.first(), self.lines_found);
        for (index, sequel) in (0..).zip(self.prover.graph.sequels(node)) {
            let id = MoveId(u128::from(index));
            let below = match level {
                Some(level) if level.is_done(id) => continue,
                Some(level) if level.current == Some(id) => &cursor[1..],
                _ => &[],
            };
            let found_so_far = self.lines_found;
            let follow = || self.follow((SequelId { node, index }, sequel), here, below);
            match limits::attempt(follow) {
                Ok(Ok(())) => continue,
                Ok(Err(Paused)) => {}
                Err(shortage) if level.is_none() && found_so_far == found_before => {
                    limits::stop(shortage)
                }
                Err(shortage) => drop(self.prover.context.stop_at(below, shortage)),
            }
            let mut done = level.map(|it| it.done.clone()).unwrap_or_default();
            done.extend((0..id.0).map(MoveId).filter(|&it| level.is_none_or(|at| !at.is_done(it))));
            let lengths = (self.stage, level.map_or(self.stage, |it| it.last_length));
            let current = self.prover.context.has_levels().then_some(id);
            return Err(self.prover.context.pause_after(lengths, done, current));
        }
        Ok(())
    }

    fn follow(
        &mut self,
        (id, sequel): (SequelId, &Sequel),
        here: Situation<G>,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        if cursor.first().is_some_and(|it| !it.is_of_proof()) {
            return self.try_moves(id, here, cursor);
        }
        // Near the end, it is quicker to find out first whether any move works.
        let (graph, near) = (self.prover.graph, if G::IS_SLOW { QUICK } else { QUICK + 1 });
        let own_guard = (sequel.next_move(graph))
            .filter(|&(id, it)| it.stance == Stance::Resists || graph.height(id) <= near)
            .map(|(node, _)| Guard { node, holds: true });
        if !self.prover.passes(sequel.guards.iter().copied().chain(own_guard), here, cursor)? {
            return Ok(());
        } else if sequel.target.is_some() {
            return self.try_moves(id, here, &[]);
        }
        self.report_line();
        Ok(())
    }

    fn report_line(&mut self) {
        if !self.line.is_empty() {
            (self.report)(self.stage, &self.line, &mut self.prover.context.budget);
        }
        self.lines_found += 1;
    }

    /// Drops the listed moves after which no sequel can lead to the diagram of a proof game. That is
    /// so for most, and takes much longer to show by following each.
    fn drop_moves_out_of_reach(&mut self, then: NodeId, at: &G::Position, first: usize) {
        let Prover { context, graph, .. } = &mut self.prover;
        let (aim, graph) = (context.aim, *graph);
        let sequels = graph.sequels(then);
        let may_lead_on = |here: Situation<G>, sequel: &Sequel| {
            let is_beyond = |target| aim.is_beyond(here.at, graph.moves_left(target));
            let may_pass = |it: &Guard| {
                graph.height(it.node) > 0 || aim.meets(graph, it.node, here) == it.holds
            };
            !sequel.target.is_some_and(is_beyond) && sequel.guards.iter().all(may_pass)
        };
        let is_useless = |played: &mut G::Move| {
            aim.game.play(at, *played).is_none_or(|next| {
                !sequels.iter().any(|it| may_lead_on(Situation::after(at, *played, &next), it))
            })
        };
        context.moves.extract_if(first.., is_useless).for_each(drop);
    }

    /// Brings the table's entries for the positions after the listed moves into the processor's
    /// cache. Fetching them together hides the latency of the memory, and changes nothing else.
    fn fetch_entries(&self, then: NodeId, at: &G::Position, first: usize) {
        let Prover { context, graph, .. } = &self.prover;
        let mut next_moves = graph.sequels(then).iter().filter_map(|it| it.next_move(graph));
        let is_probed = |(id, node): &(NodeId, MoveNode)| {
            node.stance == Stance::Helps && self.prover.uses_table(*id, node)
        };
        let Some((id, node)) = next_moves.find(is_probed) else { return };
        let game = &context.aim.game;
        let key_after = |&played: &G::Move| {
            let next = game.play(at, played)?;
            let next = if game.to_move(&next) == node.side { next } else { game.pass(&next) };
            Some(self.prover.key(id, &next))
        };
        let keys: SmallVec<[Key; 64]> =
            context.moves[first..].iter().filter_map(key_after).collect();
        context.notes.fetch(keys.into_iter());
    }

    fn try_moves(
        &mut self,
        id: SequelId,
        here: Situation<G>,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let (aim, graph, mut passed) = (self.prover.context.aim, self.prover.graph, None);
        let sequel = &graph.sequels(id.node)[usize::from(id.index)];
        let Some((target, node)) = sequel.next_move(graph) else { return Ok(()) };
        let Some(at) = aim.turn_of(node.side, here.at, &mut passed) else { return Ok(()) };
        let key = self.prover.key(target, at);
        if self.prover.is_out_of_reach(target, at)
            || self.prover.context.probe(key).fails_within > 0
        {
            return Ok(());
        }
        let wanted = self.first_moves.filter(|_| self.line.is_empty());
        let (found_before, first) = (self.lines_found, self.prover.context.list_moves(at));
        if !G::IS_SLOW {
            if graph.heads_for_diagram && !sequel.is_key {
                self.drop_moves_out_of_reach(node.then, at, first);
            }
            self.fetch_entries(node.then, at, first);
        }
        let lengths = (self.stage, self.stage);
        let listed = context::Node { at, first, cursor, lengths, may_pause: true };
        self.any_move(listed, |walk, played, next, below| {
            if wanted.is_none_or(|it| it.contains(&played.id())) {
                let here = Situation::after(at, played, next);
                walk.line.push(id.mark(played.id()));
                if !sequel.is_key {
                    walk.go_on(node.then, here, below)?;
                } else if walk.prover.holds(node.then, here, below)? {
                    walk.report_line();
                }
                walk.line.pop();
            }
            Ok(false)
        })?;
        if self.lines_found == found_before && cursor.is_empty() && wanted.is_none() {
            let bounds = Bounds { fails_within: graph.height(target), wins_within: 0 };
            self.prover.context.store(key, bounds);
        }
        Ok(())
    }
}
