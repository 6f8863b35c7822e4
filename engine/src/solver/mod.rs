//! Chooses the game for a task, and hides that choice from everything above the search.

mod any_engine;
mod bounded_search;
mod collector;
mod move_numbers;
#[cfg(test)]
mod node_counts;
mod replay_cache;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) use any_engine::{AnyEngine, with_engine};
pub(crate) use bounded_search::BoundedSearch;
pub(crate) use collector::{Collector, Solution};
pub(crate) use replay_cache::{Ply, ReplayCache};

use crate::board::{Diagram, Language};
use crate::limits::Memory;
use crate::plan::Method;
use crate::popeye::{Numbering, Written, single_spaced};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::Modelled;
use crate::rules::orthodox::Orthodox;
use crate::rules::{Goal, Move, MoveId, MoveRecord, MoveSummary};
use crate::search::{Aim, Budget, Paused, SearchContext};
use crate::shortcuts::Searchable;
use crate::stipulation::{SequelId, Shape};

/// A task together with the game that implements its rules. The trait hides which game that is.
///
/// A solver caches the last path that it was given, so a path costs only the moves in which it
/// differs from the one before.
pub(crate) trait Solver: Send + Sync {
    fn task(&self) -> &Task;

    /// The search that fits the task, with its parameters.
    fn shape(&self) -> &Shape;

    /// The engine behind this solver, for work that is generic over the game. See [`with_engine`].
    fn engine(&self) -> AnyEngine<'_>;

    /// The legal moves after `path` in a stage; none if the path cannot be played.
    fn moves_after(&self, stage: u16, path: &[MoveId]) -> Vec<(MoveId, MoveSummary)>;

    /// The ways in which the path of a slice can go on. These are its legal moves, except in the
    /// general search, whose paths also name sequels.
    fn branches_after(&self, stage: u16, path: &[MoveId]) -> Vec<MoveId>;

    /// The legal moves after `path`, each with the number that the option `MoveNumbers` gives it.
    fn numbered_moves(&self, stage: u16, path: &[MoveId]) -> Vec<(u32, MoveId)>;

    /// The part that each move of a line has in its solution, where that may have several lines.
    fn plies(&self, stage: u16, moves: &[MoveId]) -> Vec<Ply>;

    /// A key, or a whole line, with its signs.
    fn write(&self, stage: u16, moves: &[MoveId]) -> Vec<Written>;

    /// What the last move of `path` does, if the path can be played.
    fn summary(&self, stage: u16, path: &[MoveId]) -> Option<MoveSummary>;

    /// The whole description of the last move of `path`, if the path can be played.
    fn record(&self, stage: u16, path: &[MoveId]) -> Option<MoveRecord>;

    /// A solution of help or series play as a numbered line, or a key as `1.Qa1-a8`. `skipped`
    /// half moves are passed over before its first. It is empty if it cannot be played.
    fn notate(&self, stage: u16, moves: &[MoveId], language: Language, skipped: usize) -> String;

    /// Whether solutions from elsewhere can all be played, and have the right text. It is quickest
    /// with them in the order in which they were found.
    fn are_playable(&self, solutions: &[Solution]) -> bool;

    /// The position after `path`, or an empty board if it cannot be played.
    fn diagram_after(&self, stage: u16, path: &[MoveId]) -> Diagram;

    /// In battle play, a defence that refutes the last attack of `path`.
    fn refutation(
        &self,
        path: &[MoveId],
        bounded_search: &BoundedSearch,
    ) -> Result<Option<MoveId>, Paused>;

    /// In battle play, the attacks that win soonest after `path`, which ends in a defence.
    fn quickest_wins(
        &self,
        path: &[MoveId],
        bounded_search: &BoundedSearch,
    ) -> Result<Vec<MoveId>, Paused>;

    /// How a stage is searched, which decides where it is best cut.
    fn method(&self, stage: u16) -> Method;
}

/// A solver that uses the fastest game that can play the task's rules.
pub(crate) fn for_task(task: &Task, prunings: Prunings) -> Box<dyn Solver> {
    if task.is_orthodox() {
        return Box::new(Engine::new(Orthodox::new(prunings), task, prunings));
    }
    let game = task.fairy_game(prunings).expect("the rules of a checked task do not clash");
    if game.needs_model() {
        return Box::new(Engine::new(Modelled::new(game), task, prunings));
    }
    Box::new(Engine::new(game, task, prunings))
}

impl dyn Solver + '_ {
    /// A line as reports have it, with each half move as `spell` gives it.
    pub(crate) fn report(
        &self,
        stage: u16,
        moves: &[MoveId],
        spell: impl Fn(usize, &Written) -> String,
    ) -> String {
        let (task, mut line) = (self.task(), String::new());
        let mut numbering = Numbering::of(task, stage, task.stipulation.starts_late().into());
        for (ply, written) in self.write(stage, moves).iter().enumerate() {
            numbering.append(&mut line, written, &spell(ply, written));
        }
        single_spaced(&line)
    }

    pub(crate) fn solution(&self, stage: u16, moves: Vec<MoveId>) -> Solution {
        let skipped = self.task().stipulation.starts_late().into();
        let text = single_spaced(&self.notate(stage, &moves, Language::English, skipped));
        Solution { stage, text, moves }
    }
}

/// The [`Solver`] for one kind of game.
pub(crate) struct Engine<G: Searchable> {
    pub(crate) aim: Aim<G>,
    pub(crate) task: Task,
    pub(crate) shape: Shape,
    pub(crate) start: G::Position,
    /// The name of the search, by which it finds its table.
    name: OnceLock<String>,
    prunings: Prunings,
    /// The cache is taken out while it is in use. If a hard limit unwinds the stack meanwhile, it
    /// is dropped and not left half changed.
    cache: Mutex<Option<ReplayCache<G>>>,
}

impl<G: Searchable> Engine<G> {
    pub(crate) fn new(game: G, task: &Task, prunings: Prunings) -> Engine<G> {
        let (start, shape) = (game.set_up(&task.setup), task.shape());
        let (aim, name) = (Aim::new(game, task, shape.goal()), Default::default());
        Engine { aim, task: task.clone(), shape, start, name, prunings, cache: Mutex::default() }
    }

    pub(crate) fn context<'a>(
        &'a self,
        memory: &'a Memory,
        budget: Budget<'a>,
    ) -> SearchContext<'a, G> {
        let name = self.name.get_or_init(|| self.prunings.label(&self.task));
        self.context_with_table(name, memory, budget)
    }

    /// A context whose table has this name, under which no other task may be searched.
    pub(crate) fn context_with_table<'a>(
        &'a self,
        name: &'a str,
        memory: &'a Memory,
        budget: Budget<'a>,
    ) -> SearchContext<'a, G> {
        SearchContext::new(&self.aim, name, self.prunings, memory, budget)
    }

    pub(crate) fn written(
        &self,
        at: &G::Position,
        played: G::Move,
        next: &G::Position,
        reaches: Option<Goal>,
    ) -> Written {
        let game = &self.aim.game;
        let side = game.to_move(at);
        let (record, checks) = (game.record(at, played, next), game.shows_check(next));
        Written { side, record, checks, reaches, is_late: false, is_renumbered: false }
    }

    fn cache(&self) -> MutexGuard<'_, Option<ReplayCache<G>>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_cache<T>(&self, job: impl FnOnce(&mut ReplayCache<G>) -> T) -> T {
        let kept = self.cache().take();
        let mut cache = kept.unwrap_or_else(|| ReplayCache::new(self));
        let outcome = job(&mut cache);
        *self.cache() = Some(cache);
        outcome
    }

    /// Hands `job` the cache with `path` played in it, or gives `None` if the path cannot be
    /// played.
    pub(crate) fn along<T>(
        &self,
        stage: u16,
        path: &[MoveId],
        job: impl FnOnce(&mut ReplayCache<G>) -> T,
    ) -> Option<T> {
        self.with_cache(|cache| cache.follow(self, stage, path).map(|()| job(cache)))
    }
}

impl<G: Searchable> Solver for Engine<G>
where
    for<'a> &'a Engine<G>: Into<AnyEngine<'a>>,
{
    fn engine(&self) -> AnyEngine<'_> {
        self.into()
    }

    fn task(&self) -> &Task {
        &self.task
    }

    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn moves_after(&self, stage: u16, path: &[MoveId]) -> Vec<(MoveId, MoveSummary)> {
        self.along(stage, path, |cache| cache.legal_moves(self, path.len())).unwrap_or_default()
    }

    fn branches_after(&self, stage: u16, path: &[MoveId]) -> Vec<MoveId> {
        let Shape::General(graph) = &self.shape else {
            return self.moves_after(stage, path).into_iter().map(|(id, _)| id).collect();
        };
        let branches = self.with_cache(|cache| {
            let (line, node, sequel) = cache.follow_slice(self, stage, path)?;
            let Some(index) = sequel else {
                return Some((0..graph.sequels(node).len() as u128).map(MoveId).collect());
            };
            let moves = cache.moves_of(self, line.len(), SequelId { node, index }).into_iter();
            Some(moves.map(|(id, _)| id).collect())
        });
        branches.unwrap_or_default()
    }

    fn numbered_moves(&self, stage: u16, path: &[MoveId]) -> Vec<(u32, MoveId)> {
        let numbered = self.along(stage, path, |cache| self.numbered(cache.position(path.len())));
        numbered.into_iter().flatten().map(|(number, each)| (number, each.id())).collect()
    }

    fn plies(&self, stage: u16, moves: &[MoveId]) -> Vec<Ply> {
        let plies = |cache: &mut ReplayCache<G>| {
            let ply = |index| match self.shape.reciprocal_goal() {
                Some(_) => Some(cache.reciprocal_ply(self, index, moves.len())),
                None => cache.ply(self, index),
            };
            (0..moves.len()).map_while(ply).collect()
        };
        self.along(stage, moves, plies).unwrap_or_default()
    }

    fn write(&self, stage: u16, moves: &[MoveId]) -> Vec<Written> {
        let write = |cache: &mut ReplayCache<G>| {
            (0..moves.len()).map(|ply| cache.written(self, ply, ply + 1 == moves.len())).collect()
        };
        self.along(stage, moves, write).unwrap_or_default()
    }

    fn summary(&self, stage: u16, path: &[MoveId]) -> Option<MoveSummary> {
        let last = path.len().checked_sub(1)?;
        self.along(stage, path, |cache| {
            let (at, chosen, _) = cache.half_move(last);
            self.aim.game.summary(at, chosen)
        })
    }

    fn record(&self, stage: u16, path: &[MoveId]) -> Option<MoveRecord> {
        let last = path.len().checked_sub(1)?;
        self.along(stage, path, |cache| {
            let (at, chosen, next) = cache.half_move(last);
            self.aim.game.record(at, chosen, next)
        })
    }

    fn notate(&self, stage: u16, moves: &[MoveId], language: Language, skipped: usize) -> String {
        let text =
            |cache: &mut ReplayCache<G>| cache.text(self, moves.len(), (language, skipped)).into();
        self.along(stage, moves, text).unwrap_or_default()
    }

    fn are_playable(&self, solutions: &[Solution]) -> bool {
        let stages = self.shape.stages();
        self.with_cache(|cache| {
            solutions.iter().all(|Solution { stage, text, moves }| {
                stages.contains(stage)
                    && !moves.is_empty()
                    && cache.follow(self, *stage, moves).is_some()
                    && cache.report(self, moves.len()) == *text
            })
        })
    }

    fn diagram_after(&self, stage: u16, path: &[MoveId]) -> Diagram {
        let diagram =
            |cache: &mut ReplayCache<G>| self.aim.game.diagram(cache.position(path.len()));
        self.along(stage, path, diagram).unwrap_or_default()
    }

    fn refutation(
        &self,
        path: &[MoveId],
        bounded_search: &BoundedSearch,
    ) -> Result<Option<MoveId>, Paused> {
        let last = path.len().checked_sub(1).ok_or(Paused)?;
        self.along(1, path, |cache| bounded_search.refutation(self, last, cache.half_move(last)))
            .ok_or(Paused)?
    }

    fn quickest_wins(
        &self,
        path: &[MoveId],
        bounded_search: &BoundedSearch,
    ) -> Result<Vec<MoveId>, Paused> {
        let plies = path.len();
        self.along(1, path, |cache| {
            bounded_search.quickest_wins(self, plies, cache.position(plies))
        })
        .ok_or(Paused)?
    }

    fn method(&self, stage: u16) -> Method {
        let Shape::Line(line) = &self.shape else { return Method::Plain };
        let (schedule, game) = (line.schedule(stage), &self.aim.game);
        Method::choose(&self.task, &schedule, game.orthodoxy(&self.start), self.prunings)
    }
}
