//! A slice of a search, and the progress that running it makes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sharing::Exchange;
use super::turns::Turn;
use crate::limits::{Memory, Shortage};
use crate::plan::{Span, Targets};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::refusal::Refusal;
use crate::rules::MoveId;
use crate::search::{Budget, Level, Promise};
use crate::solver::{self, Solution};

/// A part of a search: some of the moves in one position. Running it twice is harmless.
///
/// Slices sort by stage and then by path, so that those below one position lie together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slice {
    /// The stage that the path belongs to.
    pub(crate) stage: u16,
    /// The moves that lead from the diagram to the position.
    pub(crate) path: Vec<Step>,
    /// The slice was cut off to wait for the others at and below its position.
    pub(crate) waits: bool,
    /// In battle play, it belongs to the hunt for keys and cooks.
    pub(crate) hunts: bool,
    /// In a proof game, its place among the slices that take turns.
    pub(crate) turn: Turn,
    /// In help and series play, the targets of the plan that the slice covers.
    pub(crate) targets: Targets,
    /// In help and series play, the slice covers only the lines that keep these.
    pub(crate) promises: Vec<Promise>,
    /// The estimated share of the stage's lines that keep the promises, in 2^-32.
    pub(crate) promised_share: u32,
    /// The cursor from the slice's position down, which tells which moves are left.
    pub(crate) levels: Vec<Level>,
}

/// A move of a slice's path. The same move at another length is another question, with another
/// answer, so the length is a part of the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The [`Level::length`] at which the move is tried.
    pub(crate) length: u16,
    pub(crate) id: MoveId,
}

/// What running a slice has shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub(crate) solutions: Vec<Solution>,
    pub(crate) ending: Ending,
    /// The run met a position whose legality the rules leave open, so nothing in it is proved.
    pub(crate) is_undecided: bool,
    pub(crate) shortage: Option<Shortage>,
    /// If a run of battle play shares facts and has finished, the table's key and the attacker's
    /// moves for the position after each defence of the path. Only the ledger learns the outcome of
    /// those positions, and with these it can turn that into facts.
    pub(crate) keys_on_path: Vec<([u64; 2], u16)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// Every move of the slice was tried.
    Exhausted,
    /// In battle play below the first move: one of its moves wins, or refutes.
    Succeeded,
    /// The budget ran out, and this is left.
    Paused(Slice),
}

/// Bytes that this version of the engine did not write.
#[derive(Debug, thiserror::Error)]
#[error("the search state cannot be decoded: {0}")]
pub struct Garbled(postcard::Error);

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("search state is plain data of known length")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Garbled> {
    postcard::from_bytes(bytes).map_err(Garbled)
}

impl Slice {
    pub(super) fn whole(task: &Task) -> Slice {
        let (first, last) = task.stages().into_inner();
        Slice {
            path: vec![],
            stage: first,
            waits: false,
            hunts: false,
            turn: Turn::FIRST,
            targets: Targets::ALL,
            promises: vec![],
            promised_share: u32::MAX,
            levels: vec![Level::fresh(first, last)],
        }
    }

    /// The same position, searched from these levels on.
    pub(crate) fn resuming(&self, levels: Vec<Level>) -> Slice {
        self.at(self.path.clone(), levels)
    }

    /// These targets of the slice's position, with none of their moves done.
    pub(super) fn afresh(&self, span: Span, (length, last_length): (u16, u16)) -> Slice {
        let levels = vec![Level::fresh(length, last_length)];
        Slice { targets: Targets::untouched(span), ..self.resuming(levels) }
    }

    /// A slice at or below this one's position, under the same promises.
    pub(super) fn at(&self, path: Vec<Step>, levels: Vec<Level>) -> Slice {
        let stage = if path.is_empty() { levels[0].length } else { self.stage };
        Slice { path, stage, waits: false, promises: self.promises.clone(), levels, ..*self }
    }

    /// A slice for the position after a move of this one, at its present length.
    pub(super) fn after(&self, id: MoveId, levels: Vec<Level>) -> Slice {
        let step = Step { length: self.levels[0].length, id };
        self.at([&self.path[..], &[step]].concat(), levels)
    }

    /// The moves of the path.
    pub(crate) fn moves(&self) -> Vec<MoveId> {
        self.path.iter().map(|step| step.id).collect()
    }

    /// Whether this slice should be run before `other`. The hunt for cooks comes first, and then
    /// the shorter lengths and the earlier turns.
    pub fn precedes(&self, other: &Slice) -> bool {
        let rank = |it: &Slice| (!it.hunts, it.stage, it.turn.round);
        rank(self) < rank(other)
    }

    /// Whether anything is finished in this slice, which a run has left of the `earlier` one.
    pub(crate) fn is_further_than(&self, earlier: &Slice) -> bool {
        self.levels != earlier.levels || self.targets.from != earlier.targets.from
    }

    /// A score that is higher the more of this slice's positions are likely to be in the table of a
    /// worker that has run `earlier`.
    pub fn kinship(&self, earlier: &Slice) -> usize {
        let promises = self.promises.iter().filter(|it| earlier.promises.contains(it)).count();
        let path = self.path.iter().zip(&earlier.path).take_while(|(a, b)| a.id == b.id).count();
        let carries_on = self
            .levels
            .first()
            .zip(earlier.levels.first())
            .is_some_and(|(now, then)| then.done.iter().all(|&done| now.is_done(done)));
        2 * (promises + path) + usize::from(carries_on)
    }

    /// Searches this slice of `task`, which is the text that [`crate::Ledger::task`] gives.
    pub fn run(&self, task: &str, memory: &Memory, budget: Budget) -> Result<Progress, Refusal> {
        self.run_text(task, memory, budget, None)
    }

    pub(super) fn run_text(
        &self,
        task: &str,
        memory: &Memory,
        budget: Budget,
        mut exchange: Option<&mut Exchange>,
    ) -> Result<Progress, Refusal> {
        let search = || {
            let (prunings, text) = Prunings::of_label(task);
            let parsed: Task = text.parse()?;
            let progress = (parsed.stages().contains(&self.stage))
                .then(|| {
                    solver::for_task(&parsed, prunings).search(
                        self,
                        memory,
                        budget,
                        exchange.as_deref_mut(),
                    )
                })
                .flatten();
            if progress.as_ref().is_some_and(Progress::is_finished)
                && *self == Slice::whole(&parsed)
            {
                memory.forget(exchange.map_or(task, |it| &it.table));
            }
            Ok(progress)
        };
        let outcome = budget.hard.enforce(memory, search);
        (outcome.unwrap_or_else(|shortage| Ok(Progress::none(self, shortage)))?)
            .ok_or(Refusal::invalid("the slice does not belong to the task"))
    }

    /// For a peer with the same [`crate::VERSION`].
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Undoes [`Slice::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Slice, Garbled> {
        decode(bytes)
    }
}

impl Progress {
    /// The progress of a run that was stopped before it had begun to search.
    pub(crate) fn none(slice: &Slice, shortage: Shortage) -> Option<Progress> {
        let rest = (!slice.levels.is_empty()).then(|| slice.resuming(slice.levels.clone()))?;
        let (ending, shortage) = (Ending::Paused(rest), Some(shortage));
        let (solutions, is_undecided, keys_on_path) = Default::default();
        Some(Progress { solutions, ending, is_undecided, shortage, keys_on_path })
    }

    /// Why running what is left in the same way would get no further: the hard limit came before
    /// anything was done, or the next step needs more memory than there is.
    pub fn shortage(&self) -> Option<Shortage> {
        self.shortage
    }

    /// What is left of the slice, if anything is.
    pub fn rest(&self) -> Option<&Slice> {
        if let Ending::Paused(rest) = &self.ending { Some(rest) } else { None }
    }

    /// Whether nothing of the slice is left.
    pub fn is_finished(&self) -> bool {
        !matches!(self.ending, Ending::Paused(_))
    }

    /// The solutions that the run came upon, in Popeye's English notation.
    pub fn solutions(&self) -> impl Iterator<Item = &str> {
        self.solutions.iter().map(|solution| solution.text.as_str())
    }

    /// For a peer with the same [`crate::VERSION`].
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Undoes [`Progress::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Progress, Garbled> {
        decode(bytes)
    }
}
