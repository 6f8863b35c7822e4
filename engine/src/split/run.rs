//! Runs one slice, by the search that its stipulation calls for.

use super::{Ending, Progress, Slice};
use crate::limits::{self, Memory, Shortage};
use crate::plan::Stages;
use crate::search::{Battle, Budget, Paused, SliceStart};
use crate::shortcuts::Searchable;
use crate::solver::{Collector, Engine, ReplayCache, Solver, with_engine};
use crate::stipulation::Shape;

impl dyn Solver + '_ {
    /// Runs a slice within all limits. `None` if it does not belong to this task.
    pub(crate) fn run(&self, slice: &Slice, memory: &Memory, budget: Budget) -> Option<Progress> {
        let outcome = budget.hard.enforce(memory, || self.search(slice, memory, budget));
        outcome.unwrap_or_else(|shortage| Progress::none(slice, shortage))
    }

    /// Runs a slice within the hard limits that are in force already, and the soft one of `budget`.
    /// `None` if the slice does not belong to this task.
    pub(super) fn search(
        &self,
        slice: &Slice,
        memory: &Memory,
        budget: Budget,
    ) -> Option<Progress> {
        with_engine!(self, |engine| progress(engine, slice, memory, budget))
    }
}

fn progress<G: Searchable>(
    engine: &Engine<G>,
    slice: &Slice,
    memory: &Memory,
    budget: Budget,
) -> Option<Progress> {
    let (mut cache, plies) = (ReplayCache::new(engine), slice.path.len());
    cache.follow(engine, slice.stage, &slice.path)?;
    let path: Vec<_> = (0..plies).map(|ply| cache.half_move(ply).1).collect();
    engine.aim.game.prepare(cache.position(plies));
    let (start, at) = (cache.position(0).clone(), cache.position(plies).clone());
    let (context, mut found) = (engine.context(memory, budget), Collector::new(engine, cache));
    let (cursor, mut targets) = (&slice.levels[..], slice.targets);
    let length = cursor.first()?.length;
    let (outcome, mut context) = match &engine.shape {
        Shape::Battle(shape) => {
            let mut battle = Battle::new(context, *shape, slice.restrictions(&engine.task));
            let outcome = limits::attempt(|| match path.last() {
                None => battle.find_keys(&at, cursor, &mut found).map(|()| false),
                Some(_) if plies % 2 == 0 => battle.wins(&at, length, cursor),
                Some(&attack) => battle.defends(&at, attack, length, cursor),
            });
            (outcome, battle.context)
        }
        Shape::Line(shape) => {
            let mut search = Stages::new(context, &engine.task, shape, targets, &mut found);
            let slice_start = SliceStart { start: &start, path: &path, promises: &slice.promises };
            let outcome = search.find_lines(&slice_start, cursor).map(|()| false);
            targets = search.targets;
            (Ok(outcome), search.context)
        }
    };
    let outcome = outcome.unwrap_or_else(|shortage| Err(context.stop_at(cursor, shortage)));
    let mut shortage = context.shortage;
    let ending = match outcome {
        Ok(true) => Ending::Succeeded,
        Ok(false) => Ending::Exhausted,
        Err(Paused) => {
            let rest = Slice { targets, ..slice.resuming(context.into_levels()) };
            shortage.take_if(|it| *it == Shortage::Time && rest.is_further_than(slice));
            Ending::Paused(rest)
        }
    };
    let is_undecided = engine.aim.game.is_undecided();
    Some(Progress { solutions: found.solutions, ending, is_undecided, shortage })
}
