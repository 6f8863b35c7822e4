//! Runs one slice, by the search that its stipulation calls for.

use super::sharing::Exchange;
use super::{Ending, Progress, Slice};
use crate::limits::{self, Memory, Shortage};
use crate::plan::{Span, Stages, Targets};
use crate::rules::{Move, MoveId};
use crate::search::{Battle, Budget, Paused, Prover, SearchContext, Situation, SliceStart, Walk};
use crate::shortcuts::Searchable;
use crate::solver::{Collector, Engine, ReplayCache, Solver, with_engine};
use crate::stipulation::{Graph, Shape};

impl dyn Solver + '_ {
    /// Runs a slice within all limits. `None` if it does not belong to this task.
    pub(crate) fn run(&self, slice: &Slice, memory: &Memory, budget: Budget) -> Option<Progress> {
        let outcome = budget.hard.enforce(memory, || self.search(slice, memory, budget, None));
        outcome.unwrap_or_else(|shortage| Progress::none(slice, shortage))
    }

    /// Runs a slice within the hard limits that are in force already, and the soft one of `budget`.
    /// `None` if the slice does not belong to this task.
    pub(super) fn search(
        &self,
        slice: &Slice,
        memory: &Memory,
        budget: Budget,
        exchange: Option<&mut Exchange>,
    ) -> Option<Progress> {
        with_engine!(self, |engine| progress(
            engine,
            slice,
            context(engine, memory, budget, exchange)
        ))
    }
}

fn context<'a, G: Searchable>(
    engine: &'a Engine<G>,
    memory: &'a Memory,
    budget: Budget<'a>,
    exchange: Option<&'a mut Exchange>,
) -> SearchContext<'a, G> {
    let Some(Exchange { table, incoming, outgoing }) = exchange else {
        return engine.context(memory, budget);
    };
    let mut context = engine.context_with_table(table, memory, budget);
    // A table that shares facts is known to rest on the work of others anyway.
    context.trusts_cursor = outgoing.is_some();
    context.notes.share(incoming, outgoing.as_mut());
    context
}

fn progress<'a, G: Searchable>(
    engine: &'a Engine<G>,
    slice: &Slice,
    mut context: SearchContext<'a, G>,
) -> Option<Progress> {
    if let Shape::General(graph) = &engine.shape {
        return general_progress(engine, graph, slice, context);
    }
    let (mut cache, plies) = (ReplayCache::new(engine), slice.path.len());
    cache.follow(engine, slice.stage, &slice.moves())?;
    let path: Vec<_> = (0..plies).map(|ply| cache.half_move(ply).1).collect();
    engine.aim.game.prepare(cache.position(plies));
    let (start, at) = (cache.position(0).clone(), cache.position(plies).clone());
    let defences = slice.path.iter().enumerate().skip(1).step_by(2);
    let after_defences: Vec<_> = (defences.filter(|_| context.trusts_cursor))
        .map(|(ply, defence)| (cache.position(ply + 1).clone(), defence.length))
        .collect();
    let (mut found, mut keys_on_path) = (Collector::new(engine, cache), vec![]);
    context.budget = context.budget.begun();
    let (cursor, mut targets) = (&slice.levels[..], slice.targets);
    let length = cursor.first()?.length;
    let (outcome, mut context) = match &engine.shape {
        Shape::Battle(shape) => {
            let mut battle = Battle::new(context, *shape, engine.task.restrictions);
            let outcome = limits::attempt(|| match path.last() {
                None if slice.hunts => {
                    battle.hunt_keys(&at, &cursor[0], &mut found).map(|()| false)
                }
                None => battle.find_keys(&at, cursor, &mut found).map(|()| false),
                Some(_) if plies % 2 == 0 => battle.wins_by_a_move_left(&at, cursor),
                Some(&attack) => battle.defends(&at, attack, length, cursor),
            });
            if matches!(outcome, Ok(Ok(_))) {
                keys_on_path.extend(after_defences.iter().map(|(at, length)| {
                    let left = battle.left_after(at, *length);
                    (battle.key(at, left).0, left)
                }));
            }
            (outcome, battle.context)
        }
        Shape::Line(shape) => {
            let mut search = Stages::new(context, &engine.task, shape, targets, &mut found);
            let slice_start = SliceStart { start: &start, path: &path, promises: &slice.promises };
            let outcome = search.find_lines(&slice_start, cursor).map(|()| false);
            targets = search.targets;
            (Ok(outcome), search.context)
        }
        Shape::General(_) => unreachable!("the general search has been run above"),
    };
    let outcome = outcome.unwrap_or_else(|shortage| Err(context.stop_at(cursor, shortage)));
    Some(Progress { keys_on_path, ..result_of(slice, targets, outcome, context, found) })
}

fn general_progress<'a, G: Searchable>(
    engine: &'a Engine<G>,
    graph: &'a Graph,
    slice: &Slice,
    context: SearchContext<'a, G>,
) -> Option<Progress> {
    let (mut cache, cursor) = (ReplayCache::new(engine), &slice.levels[..]);
    let (line, node, sequel) = cache.follow_slice(engine, slice.stage, &slice.moves())?;
    cursor.first()?;
    let first_moves = (!engine.task.move_range.is_whole()).then(|| first_moves(engine));
    let mut found = Collector::new(engine, ReplayCache::new(engine));
    let mut report =
        |stage, line: &[MoveId], budget: &mut Budget| found.add_marked(stage, line, budget);
    let mut walk = Walk::new(Prover::new(context, graph), first_moves.as_deref(), &mut report);
    let here: Situation<G> = cache.situation(engine, line.len());
    let outcome = limits::attempt(|| match slice.path.is_empty() {
        true => walk.run(&engine.start, cursor),
        false => walk.run_below((slice.stage, line), (node, sequel), here, cursor),
    });
    let mut context = walk.prover.context;
    let outcome = outcome.unwrap_or_else(|shortage| Err(context.stop_at(cursor, shortage)));
    Some(result_of(slice, Targets::begun(Span::ALL), outcome.map(|()| false), context, found))
}

/// The first moves that lie in the task's range.
fn first_moves<G: Searchable>(engine: &Engine<G>) -> Vec<MoveId> {
    let numbered = engine.numbered(&engine.start).into_iter();
    numbered
        .filter_map(|(number, each)| engine.task.move_range.after(number).map(|_| each.id()))
        .collect()
}

/// What a run of `slice` has shown. If it has paused, `targets` are the ones that are left.
fn result_of<G: Searchable>(
    slice: &Slice,
    targets: Targets,
    outcome: Result<bool, Paused>,
    context: SearchContext<G>,
    found: Collector<G>,
) -> Progress {
    let (mut shortage, is_undecided) = (context.shortage, context.aim.game.is_undecided());
    let ending = match outcome {
        Ok(true) => Ending::Succeeded,
        Ok(false) => Ending::Exhausted,
        Err(Paused) => {
            let rest = Slice { targets, ..slice.resuming(context.into_levels()) };
            shortage.take_if(|it| *it == Shortage::Time && rest.is_further_than(slice));
            Ending::Paused(rest)
        }
    };
    Progress { solutions: found.solutions, ending, is_undecided, shortage, keys_on_path: vec![] }
}
