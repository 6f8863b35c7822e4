//! The loop over a position's moves, which is where a search pauses and resumes.
//!
//! A hard limit strikes in the middle of a move. The deepest loop that has finished anything
//! catches it, and pauses as if that move had not been begun in this run. Every solution is found
//! in such a loop, and no check point lies between the end of a move and its being counted as
//! finished. So the solutions of a stopped run are exactly those of the moves that it has finished.

use serde::{Deserialize, Serialize};

use super::{Aim, Arrivals, Budget};
use crate::board::{Key, at_best_speed};
use crate::limits::{self, Bounds, Held, Memory, Shortage, TableAccess};
use crate::pruning::{Pruning, Prunings};
use crate::rules::{Move, MoveId};
use crate::shortcuts::Searchable;

/// How far the search has come in one position.
///
/// A *cursor* is a list of levels, each reached by the `current` move of the one before. It is all
/// that a paused search needs to resume.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Level {
    /// The length now being tried: in battle play the attacker's moves, otherwise the stage.
    pub(crate) length: u16,
    /// The lengths after `length`, up to this one, are still to be searched with all moves.
    pub(crate) last_length: u16,
    /// The moves that are finished at this length or left to another slice, in sorted order.
    #[serde(with = "by_differences")]
    pub(crate) done: Vec<MoveId>,
    /// The move that was being searched when the pause came.
    pub(crate) current: Option<MoveId>,
}

impl Level {
    /// The `last_length` of a level in a proof of the general search. Its `length` names a node.
    pub(super) const OF_PROOF: u16 = 0;

    pub(crate) fn is_of_proof(&self) -> bool {
        self.last_length == Level::OF_PROOF
    }

    pub(crate) fn fresh(length: u16, last_length: u16) -> Level {
        Level { length, last_length, done: vec![], current: None }
    }

    pub(crate) fn is_done(&self, id: MoveId) -> bool {
        self.done.binary_search(&id).is_ok()
    }
}

/// Stores each move id as its difference from the one before. A fairy position may have a hundred
/// thousand moves, and small numbers take fewer bytes.
mod by_differences {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::rules::MoveId;

    pub(super) fn serialize<S: Serializer>(ids: &[MoveId], out: S) -> Result<S::Ok, S::Error> {
        let mut last = 0;
        out.collect_seq(ids.iter().map(|id| id.0.wrapping_sub(std::mem::replace(&mut last, id.0))))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<MoveId>, D::Error> {
        let mut last = 0_u128;
        let sum = |difference| {
            last = last.wrapping_add(difference);
            MoveId(last)
        };
        Ok(Vec::deserialize(from)?.into_iter().map(sum).collect())
    }
}

/// The budget has run out. [`SearchContext::into_levels`] tells where.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paused;

/// What one thread needs to search one task.
pub(crate) struct SearchContext<'a, G: Searchable> {
    pub(crate) aim: &'a Aim<G>,
    pub(crate) prunings: Prunings,
    pub(crate) budget: Budget<'a>,
    /// The moves of every position on the current line, one list after another.
    pub(super) moves: Vec<G::Move>,
    pub(crate) notes: TableAccess<'a>,
    /// Whether the table may take facts that rest on the earlier runs which have left the cursor.
    /// Those may have been made on other machines.
    pub(crate) trusts_cursor: bool,
    /// The cursor of a pause. It is filled from the deepest position upwards as the search returns.
    levels: Vec<Level>,
    /// What has stopped the search, if a hard limit has.
    pub(crate) shortage: Option<Shortage>,
    /// Counts the bytes of `moves` against the memory limit.
    held: Held,
}

impl<'a, G: Searchable> SearchContext<'a, G> {
    pub(crate) fn new(
        aim: &'a Aim<G>,
        task: &'a str,
        prunings: Prunings,
        memory: &'a Memory,
        budget: Budget<'a>,
    ) -> SearchContext<'a, G> {
        let remembers = prunings.has(Pruning::Transpositions) && memory.bytes() > 0;
        let notes = TableAccess(remembers.then(|| memory.open(task)));
        let (moves, (levels, shortage, held)) = (Vec::with_capacity(256), Default::default());
        SearchContext {
            aim,
            prunings,
            budget: budget.begun(),
            moves,
            notes,
            trusts_cursor: false,
            levels,
            shortage,
            held,
        }
    }

    pub(crate) fn into_levels(mut self) -> Vec<Level> {
        self.levels.reverse();
        self.levels
    }

    /// Whether a pause has recorded any level so far.
    pub(super) fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Forgets the levels that a pause has recorded so far, and pauses at `cursor` instead.
    pub(super) fn fall_back_to(&mut self, cursor: &[Level]) -> Paused {
        self.levels = cursor.iter().rev().cloned().collect();
        Paused
    }

    /// Pauses after a stop that no loop has caught, and that so has left the cursor as it was.
    #[cold]
    pub(crate) fn stop_at(&mut self, cursor: &[Level], shortage: Shortage) -> Paused {
        self.shortage = Some(shortage);
        self.fall_back_to(cursor)
    }

    /// What the transposition table knows of a position.
    #[inline]
    pub(super) fn probe(&self, key: Key) -> Bounds {
        self.notes.get(key)
    }

    /// Stores a result in the transposition table, unless an undecided rule may have spoilt it.
    #[inline]
    pub(super) fn store(&mut self, key: Key, bounds: Bounds) {
        if !self.aim.game.is_undecided() {
            self.notes.put(key, bounds);
        }
    }

    /// Appends the candidates of a position to `moves`, and tells where they start.
    #[inline]
    pub(super) fn list_moves(&mut self, at: &G::Position) -> usize {
        let first = self.moves.len();
        self.aim.game.candidates(at, &mut self.moves);
        first
    }

    /// Like [`SearchContext::list_moves`], but may leave out quiet steps that end elsewhere than
    /// `arrivals` allows.
    #[inline]
    pub(super) fn list_moves_within(&mut self, at: &G::Position, arrivals: &Arrivals) -> usize {
        let first = self.moves.len();
        self.aim.game.any_successor_within(at, arrivals, |each, _| {
            self.moves.push(each);
            false
        });
        first
    }

    /// Drops the moves that are done, and brings the one under way to the front.
    fn resume(&mut self, first: usize, level: &Level) {
        let mut moves = self.moves.split_off(first);
        moves.retain(|each| !level.is_done(each.id()));
        moves.sort_by_key(|each| Some(each.id()) != level.current);
        self.moves.append(&mut moves);
    }

    /// Pauses in a position that was begun in this run, with these of its moves finished.
    #[cold]
    pub(crate) fn pause_after(
        &mut self,
        (length, last_length): (u16, u16),
        mut done: Vec<MoveId>,
        current: Option<MoveId>,
    ) -> Paused {
        done.sort_unstable();
        self.levels.push(Level { length, last_length, done, current });
        Paused
    }

    #[cold]
    fn pause(&mut self, node: &Node<'_, G>, finished: usize, current: Option<MoveId>) -> Paused {
        let mut done = node.cursor.first().map(|level| level.done.clone()).unwrap_or_default();
        done.extend(self.moves[node.first..finished].iter().map(|each| each.id()));
        self.moves.truncate(node.first);
        self.pause_after(node.lengths, done, current)
    }

    /// Turns a stop into a pause, unless the position has nothing to keep.
    #[cold]
    fn stop(&mut self, node: &Node<'_, G>, state: LoopState, shortage: Shortage) -> Paused {
        if !node.may_pause || node.cursor.is_empty() && !state.has_finished_one {
            limits::stop(shortage);
        }
        let id = self.moves.get(state.index).map(|each| each.id());
        let (current, below) = match node.cursor {
            [level, below @ ..] if level.current.is_some() && level.current == id => (id, below),
            _ => (None, &[][..]),
        };
        self.stop_at(below, shortage);
        self.pause(node, state.index, current)
    }
}

/// How far the loop over a position's moves has come.
#[derive(Clone, Copy)]
struct LoopState {
    /// The index of the first unfinished move in [`SearchContext::moves`].
    index: usize,
    has_finished_one: bool,
}

/// A position whose moves have been listed.
pub(super) struct Node<'a, G: Searchable> {
    pub(super) at: &'a G::Position,
    /// Where its moves start in [`SearchContext::moves`].
    pub(super) first: usize,
    /// The cursor from this position down. It is empty for a fresh start.
    pub(super) cursor: &'a [Level],
    /// [`Level::length`] and [`Level::last_length`], should the search pause here.
    pub(super) lengths: (u16, u16),
    /// This is false near the leaves, where starting again is cheaper than recording a cursor.
    pub(super) may_pause: bool,
}

/// A search that walks the tree of moves.
pub(super) trait Searcher<'a, G: Searchable>: Sized {
    fn context(&mut self) -> &mut SearchContext<'a, G>;

    /// Hands each legal move to `decides`, with the cursor that resumes it, until that says yes.
    /// It pauses only after finishing a move, so any budget makes progress.
    #[inline(always)]
    fn any_move(
        &mut self,
        node: Node<'_, G>,
        mut decides: impl FnMut(&mut Self, G::Move, &G::Position, &[Level]) -> Result<bool, Paused>,
    ) -> Result<bool, Paused> {
        self.any_admitted(
            node,
            |_, _| Some(()),
            #[inline(always)]
            |searcher, each, (), next, below| decides(searcher, each, next, below),
        )
    }

    /// Like [`Searcher::any_move`], but skips a move unplayed if `admits` gives `None` for it.
    /// Otherwise `decides` also gets what `admits` gave.
    #[inline(always)]
    fn any_admitted<T>(
        &mut self,
        node: Node<'_, G>,
        admits: impl Fn(&mut Self, G::Move) -> Option<T>,
        decides: impl FnMut(&mut Self, G::Move, &T, &G::Position, &[Level]) -> Result<bool, Paused>,
    ) -> Result<bool, Paused> {
        let context = self.context();
        if G::IS_SLOW {
            context.held.cover(&context.moves);
        }
        if let Some(level) = node.cursor.first() {
            context.resume(node.first, level);
        }
        let mut state = LoopState { index: node.first, has_finished_one: false };
        let outcome = limits::attempt(|| {
            at_best_speed(
                #[inline(always)]
                || any_from(self, &node, &mut state, admits, decides),
            )
        });
        outcome.unwrap_or_else(|shortage| Err(self.context().stop(&node, state, shortage)))
    }
}

#[inline(always)]
fn any_from<'a, G: Searchable, W: Searcher<'a, G>, T>(
    searcher: &mut W,
    node: &Node<'_, G>,
    state: &mut LoopState,
    admits: impl Fn(&mut W, G::Move) -> Option<T>,
    mut decides: impl FnMut(&mut W, G::Move, &T, &G::Position, &[Level]) -> Result<bool, Paused>,
) -> Result<bool, Paused> {
    let (aim, end) = (searcher.context().aim, searcher.context().moves.len());
    let mut decided = false;
    for index in node.first..end {
        let each = searcher.context().moves[index];
        let Some(pass) = &admits(searcher, each) else { continue };
        let Some(next) = &aim.game.play(node.at, each) else { continue };
        let below = match node.cursor {
            [level, below @ ..] if level.current == Some(each.id()) => below,
            _ => &[],
        };
        decided = decides(searcher, each, pass, next, below)
            .map_err(|Paused| searcher.context().pause(node, index, Some(each.id())))?;
        if decided {
            break;
        }
        if node.may_pause {
            *state = LoopState { index: index + 1, has_finished_one: true };
            if index + 1 < end && searcher.context().budget.spend() {
                return Err(searcher.context().pause(node, index + 1, None));
            }
        }
    }
    searcher.context().moves.truncate(node.first);
    Ok(decided)
}
