//! Help and series play: a search for every line that follows a schedule to the goal.
//!
//! The transposition table holds the dead positions, from which no line reaches the goal. Other
//! positions are searched again when they recur, so that every order of moves is listed.

use std::ops::Range;

use smallvec::SmallVec;

use super::context::{Level, Node, Paused, SearchContext, Searcher};
use super::promise::Pending;
use super::{Guide, Promise, Promises};
use crate::board::{BySide, Key, Side, SquareSet, at_best_speed};
use crate::limits::{self, Bounds, Held};
use crate::rules::{Goal, Move, MoveId};
use crate::search::SolutionSink;
use crate::shortcuts::Searchable;
use crate::stipulation::{EarlyEnd, LineShape, Restrictions, Schedule, leaves_no_move};

/// Where a slice starts: the diagram, the moves from there, and the promises that its lines keep.
pub(crate) struct SliceStart<'a, G: Searchable> {
    pub(crate) start: &'a G::Position,
    pub(crate) path: &'a [G::Move],
    pub(crate) promises: &'a [Promise],
}

/// The search of one stage, under one guide.
pub(crate) struct LineSearch<'r, 'a, G: Searchable, U> {
    context: &'r mut SearchContext<'a, G>,
    stage: &'r Stage<'r>,
    guide: &'r mut U,
    found: &'r mut dyn SolutionSink<G>,
    slice_start: &'r SliceStart<'r, G>,
    line: Vec<G::Move>,
    /// The moves that [`LineSearch::last_two`] need not try again if it pauses.
    finished: Vec<MoveId>,
    /// A buffer for [`LineSearch::drop_dead_moves`], which is kept to avoid allocations.
    keyed: Vec<(G::Move, Key)>,
    /// Counts the final positions that were reached, even if another guide reports their lines. A
    /// position is dead only if searching it has left this count unchanged.
    finals_reached: usize,
    /// This is mixed into the table's keys, since a position that is dead under one guide may be
    /// alive under another.
    salt: u64,
}

/// One length of help or series play, with what the search works out for it in advance.
pub(crate) struct Stage<'a> {
    shape: &'a LineShape,
    /// The option `KeepMatingPiece`.
    keeps_mating_piece: bool,
    /// The number of this stage, and that of the last one that the slice has to search.
    pub(crate) lengths: (u16, u16),
    pub(crate) schedule: Schedule,
    promises: Promises<'a>,
    /// For each half move, a hash of the schedule from there on. It is part of the table's keys, so
    /// that the last two moves of `h#3` can use the entries of `h#2`.
    schedule_hashes: Vec<u64>,
}

impl<'a, G: Searchable, U> Searcher<'a, G> for LineSearch<'_, 'a, G, U> {
    fn context(&mut self) -> &mut SearchContext<'a, G> {
        self.context
    }
}

impl<'r, 'a, G: Searchable, U: Guide> LineSearch<'r, 'a, G, U> {
    pub(crate) fn new(
        context: &'r mut SearchContext<'a, G>,
        stage: &'r Stage<'r>,
        guide: &'r mut U,
        found: &'r mut dyn SolutionSink<G>,
        slice_start: &'r SliceStart<'r, G>,
    ) -> Self {
        let (line, finished, keyed) = Default::default();
        LineSearch {
            context,
            stage,
            guide,
            found,
            slice_start,
            line,
            finished,
            keyed,
            finals_reached: 0,
            salt: 0,
        }
    }

    /// Searches a batch of targets, which may have been begun before.
    pub(crate) fn run(
        mut self,
        (batch, resumes): (Range<u128>, bool),
        cursor: &[Level],
    ) -> Result<(), Paused> {
        self.context.notes.set_fact_lifetime(U::IS_SHORT_LIVED.then_some(resumes));
        if U::IS_SHORT_LIVED {
            let words = [batch.start, batch.start >> 64, batch.end, batch.end >> 64];
            let stage = Key::START.with(self.stage.lengths.0.into());
            self.salt = words.into_iter().fold(stage, |key, word| key.with(word as u64)).0[0];
        }
        match self.follow() {
            Some((at, pending, state)) => self.extend(&at, pending, &state, cursor),
            None => Ok(()),
        }
    }

    /// Plays the slice's path, unless its promises or the guide forbid that.
    fn follow(&mut self) -> Option<(G::Position, Pending, U::State)> {
        let (stage, mut at) = (self.stage, self.slice_start.start.clone());
        let (mut pending, mut state) = (stage.promises.at_start(), self.guide.start()?);
        for (ply, &played) in self.slice_start.path.iter().enumerate() {
            pending = stage.promises.after(pending, ply, stage.schedule.movers[ply], played)?;
            if self.guide.is_hopeless(ply, self.context.aim.game.units(&at)) {
                return None;
            }
            state = self.guided(&state, &at, played)?;
            at = self
                .next_position(&at, played, &self.context.aim.game.play(&at, played)?, &mut None)?
                .clone();
            self.line.push(played);
        }
        Some((at, pending, state))
    }

    #[inline(always)]
    fn guided(&mut self, state: &U::State, at: &G::Position, played: G::Move) -> Option<U::State> {
        if U::ALLOWS_EVERY_MOVE {
            return Some(state.clone());
        }
        let game = &self.context.aim.game;
        self.guide.after(state, game.to_move(at), &game.summary(at, played))
    }

    /// Searches every continuation of the current line, which has led to `at`.
    fn extend(
        &mut self,
        at: &G::Position,
        pending: Pending,
        state: &U::State,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let (stage, ply) = (self.stage, self.line.len());
        let left = stage.schedule.movers.len() - ply;
        if self.context.aim.is_out_of_reach(at, left) {
            return Ok(());
        } else if left == 1 {
            return self.finish_by_itself(at, cursor);
        }
        // In `hs#2.5` the diagram itself may force the goal. `next_position` tests later positions.
        let may_be_over = ply == 0
            && stage.shape.early_end == EarlyEnd::GoalForced
            && stage.shape.achiever_opens_help_play();
        if self.fails_by_reflex(at, ply) || may_be_over && self.can_finish(at) {
            return Ok(());
        }
        let key = self.key(at, ply, pending, state);
        if self.context.probe(key).fails_within > 0 {
            return Ok(());
        }
        let reached_before = self.finals_reached;
        match left {
            _ if self.guide.foresees_failure(state, &mut self.context.notes) => {}
            _ if self.guide.is_hopeless(ply, self.context.aim.game.units(at)) => {}
            3.. if self.lacks_moves(at) => {}
            2 if self.lacks_own_ending(at) => {}
            2 if cursor.is_empty() => self.last_two(at, state)?,
            _ => self.branch(at, pending, state, cursor)?,
        }
        if self.finals_reached == reached_before && cursor.is_empty() {
            self.context.store(key, Bounds { fails_within: left as u16, wins_within: 0 });
        }
        Ok(())
    }

    /// The table's key for a position with at least two half moves to go.
    #[inline(always)]
    fn key(&self, at: &G::Position, ply: usize, pending: Pending, state: &U::State) -> Key {
        let key = self.context.aim.game.key(at).with(self.stage.schedule_hashes[ply] ^ self.salt);
        self.guide.qualify(self.stage.promises.qualify(key, pending, ply), state)
    }

    fn branch(
        &mut self,
        at: &G::Position,
        pending: Pending,
        state: &U::State,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let (stage, ply) = (self.stage, self.line.len());
        let first = match self.guide.arrivals() {
            Some(arrivals) => self.context.list_moves_within(at, arrivals),
            None if self.heads_for_diagram() => self.list_moves_in_reach(at),
            None => self.context.list_moves(at),
        };
        let is_quick = !G::IS_SLOW && U::IS_STATELESS;
        if is_quick && cursor.is_empty() && self.context.notes.outgrows_cache() {
            at_best_speed(
                #[inline(always)]
                || self.drop_dead_moves(at, first, pending, state),
            );
        }
        let side = stage.schedule.movers[ply];
        let node = Node { at, first, cursor, lengths: self.lengths(ply), may_pause: true };
        self.any_admitted(
            node,
            #[inline(always)]
            |search, played| {
                let pending = stage.promises.after(pending, ply, side, played)?;
                Some((pending, search.guided(state, at, played)?))
            },
            #[inline(always)]
            |search, played, (pending, state), next, below| {
                if let Some(next) = search.next_position(at, played, next, &mut None) {
                    search.line.push(played);
                    search.extend(next, *pending, state, below)?;
                    search.line.pop();
                }
                Ok(false)
            },
        )
        .map(drop)
    }

    /// Takes those moves off the list that [`LineSearch::branch`] would reject, or that lead to a
    /// position which the table knows to be dead. In long play that is most of them, and looking
    /// them all up at once hides the latency of the memory.
    #[inline(always)]
    fn drop_dead_moves(&mut self, at: &G::Position, first: usize, due: Pending, state: &U::State) {
        let (stage, ply, game) = (self.stage, self.line.len(), &self.context.aim.game);
        let [side, next_side, _, ..] = stage.schedule.movers[ply..] else { return };
        limits::work(self.context.moves.len() - first);
        self.keyed.clear();
        for index in first..self.context.moves.len() {
            let played = self.context.moves[index];
            if let Some(pending) = stage.promises.after(due, ply, side, played)
                && let Some(state) = &self.guided(state, at, played)
                && let Some(next) = game.play(at, played)
            {
                let next = if next_side == side { game.pass(&next) } else { next };
                self.keyed.push((played, self.key(&next, ply + 1, pending, state)));
            }
        }
        let SearchContext { notes, moves, .. } = &mut *self.context;
        notes.fetch(self.keyed.iter().map(|(_, key)| *key));
        let alive = self.keyed.iter().filter(|(_, key)| notes.get(*key).fails_within == 0);
        moves.truncate(first);
        moves.extend(alive.map(|(played, _)| *played));
    }

    /// Whether it pays to ask if the diagram is still within reach before asking if a move is legal.
    fn heads_for_diagram(&self) -> bool {
        G::IS_SLOW && self.context.aim.goal.is_diagram()
    }

    /// Lists the legal moves that leave the diagram within reach, and tells where they start.
    fn list_moves_in_reach(&mut self, at: &G::Position) -> usize {
        let (aim, first) = (self.context.aim, self.context.moves.len());
        let left = self.stage.schedule.movers.len() - self.line.len() - 1;
        let (moves, mut held) = (&mut self.context.moves, Held::default());
        let is_in_reach = |_, next: &G::Position| !aim.is_out_of_reach(next, left);
        aim.game.any_successor_where(at, is_in_reach, |each, _| {
            moves.push(each);
            held.add(2 * size_of::<G::Move>());
            false
        });
        first
    }

    /// The lengths to record for a pause at this ply. Only the root has later stages to go on to.
    fn lengths(&self, ply: usize) -> (u16, u16) {
        let lengths @ (stage, _) = self.stage.lengths;
        if ply == 0 { lengths } else { (stage, stage) }
    }

    /// The last two half moves are most of the work, so they have a leaner loop. It pauses only if
    /// there are very many solutions or the rules are slow, and [`LineSearch::branch`] then does
    /// the rest.
    fn last_two(&mut self, at: &G::Position, state: &U::State) -> Result<(), Paused> {
        let ply = self.line.len();
        self.finished.clear();
        let outcome = limits::attempt(|| match G::IS_SLOW {
            true => self.last_two_by_table(at, state),
            false => self.last_two_in_turn(at, state),
        });
        let current = match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(Paused)) => self.line.get(ply).map(|played| played.id()),
            Err(shortage) if self.finished.is_empty() => limits::stop(shortage),
            Err(shortage) => {
                self.context.stop_at(&[], shortage);
                None
            }
        };
        Err(self.context.pause_after(
            self.lengths(ply),
            std::mem::take(&mut self.finished),
            current,
        ))
    }

    fn last_two_in_turn(&mut self, at: &G::Position, state: &U::State) -> Result<(), Paused> {
        let (aim, is_compelled) = (self.context.aim, self.is_compelled());
        let arrivals = self.guide.arrivals().copied();
        let mut pauses = |played, next: &G::Position| {
            self.guided(state, at, played).is_some()
                && self.next_position(at, played, next, &mut None).is_some_and(|next| {
                    !aim.is_out_of_reach(next, 1) && self.finish_after(played, next, None).is_err()
                })
        };
        let has_paused = match &arrivals {
            _ if is_compelled => aim.any_compelling(aim.goal, at, pauses),
            Some(arrivals) => aim.game.any_successor_within(at, arrivals, &mut pauses),
            None => aim.game.any_successor(at, &mut pauses),
        };
        if has_paused { Err(Paused) } else { Ok(()) }
    }

    /// Under slow rules, most positions before the last move are in the table already. Fetching
    /// their entries together hides the latency of the memory.
    fn last_two_by_table(&mut self, at: &G::Position, state: &U::State) -> Result<(), Paused> {
        let (aim, schedule_hash) =
            (self.context.aim, self.stage.schedule_hashes[self.line.len() + 1]);
        let (mut keyed, mut held) = (SmallVec::<[(G::Move, Key); 32]>::new(), Held::default());
        let is_opponents_turn = self.stage.is_opponents_turn(self.line.len());
        let heads_for_diagram = self.heads_for_diagram();
        let arrivals = self.guide.arrivals().copied();
        let mut list = |played, next: &G::Position| {
            if self.guided(state, at, played).is_some()
                && let Some(next) = self.next_position(at, played, next, &mut None)
                && !aim.is_out_of_reach(next, 1)
            {
                if keyed.len() == keyed.capacity() {
                    held.set(2 * size_of_val(&keyed[..]));
                }
                keyed.push((played, aim.game.key(next).with(schedule_hash)));
            }
            false
        };
        if is_opponents_turn && leaves_no_move(aim.goal) {
            let arrivals = arrivals.as_ref().unwrap_or(&[SquareSet::ALL; 64]);
            aim.game.any_penultimate_try_within(at, aim.goal == Goal::Mate, arrivals, &mut list);
        } else if let Some(arrivals) = &arrivals {
            aim.game.any_successor_within(at, arrivals, &mut list);
        } else if heads_for_diagram {
            aim.game.any_successor_where(at, |_, next| !aim.is_out_of_reach(next, 1), &mut list);
        } else {
            aim.game.any_successor(at, &mut list);
        }
        self.context.notes.fetch(keyed.iter().map(|(_, key)| *key));
        for &(played, key) in &keyed {
            if self.context.probe(key).fails_within == 0
                && let Some(next) = &aim.game.play(at, played)
                && let Some(next) = self.next_position(at, played, next, &mut None)
            {
                self.finish_after(played, next, Some(key))?;
            }
        }
        Ok(())
    }

    /// Tries the last move after the last but one. A pause within it leaves `played` on the line.
    #[inline(always)]
    fn finish_after(
        &mut self,
        played: G::Move,
        next: &G::Position,
        key: Option<Key>,
    ) -> Result<(), Paused> {
        self.line.push(played);
        let reaches = self.finish(next, key, &[])?;
        self.line.pop();
        // Trying a failed orthodox move again after a pause costs less than recording it.
        if reaches || G::IS_SLOW {
            self.finished.push(played.id());
            if self.context.budget.is_due() {
                return Err(Paused);
            }
        }
        Ok(())
    }

    /// Tries the last move when [`LineSearch::last_two`] has not led to it, as in `h#0.5` or after
    /// a pause.
    fn finish_by_itself(&mut self, at: &G::Position, cursor: &[Level]) -> Result<(), Paused> {
        let schedule_hash = self.stage.schedule_hashes[self.line.len()];
        let key = G::IS_SLOW.then(|| self.context.aim.game.key(at).with(schedule_hash));
        if key.is_none_or(|key| self.context.probe(key).fails_within == 0) {
            self.finish(at, key, cursor)?;
        }
        Ok(())
    }

    /// Tells whether the last move reaches the goal. If not, that is remembered under `key`.
    #[inline(always)]
    fn finish(
        &mut self,
        at: &G::Position,
        key: Option<Key>,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let reaches = self.guide_allows_finish(at) && self.can_finish(at);
        if reaches {
            self.collect(at, cursor)?;
        } else if let Some(key) = key {
            self.context.store(key, Bounds { fails_within: 1, wins_within: 0 });
        }
        Ok(reaches)
    }

    /// Returns `false` if the guide can tell that no last move reaches the goal.
    #[inline(always)]
    fn guide_allows_finish(&mut self, at: &G::Position) -> bool {
        let aim = self.context.aim;
        let reaches = |each, next: &G::Position| aim.is_reached(at, each, next);
        !self.guide.judges_last_move()
            || !self.guide.is_hopeless(self.line.len(), aim.game.units(at))
                && self
                    .guide
                    .arrivals()
                    .is_none_or(|it| aim.game.any_successor_within(at, it, reaches))
    }

    /// Reports the current line with each last move that reaches the goal.
    #[cold]
    fn collect(&mut self, at: &G::Position, cursor: &[Level]) -> Result<(), Paused> {
        self.finals_reached += 1;
        let (first, lengths) = (self.context.moves.len(), self.lengths(self.line.len()));
        let (moves, mut held) = (&mut self.context.moves, Held::default());
        self.context.aim.any_reaching(self.context.aim.goal, at, |last| {
            moves.push(last);
            held.add(2 * size_of::<G::Move>());
            false
        });
        drop(held);
        let node = Node { at, first, cursor, lengths, may_pause: true };
        self.any_move(node, |search, last, _, _| {
            let line = [&search.line[..], &[last]].concat();
            if U::ALLOWS_EVERY_MOVE || search.is_owned(&line) {
                search.found.add(lengths.0, &line, &mut search.context.budget);
            }
            Ok(false)
        })
        .map(drop)
    }

    fn is_owned(&mut self, line: &[G::Move]) -> bool {
        let (game, mut records) = (&self.context.aim.game, vec![]);
        let mut at = Some(self.slice_start.start.clone());
        for (&side, &played) in self.stage.schedule.movers.iter().zip(line) {
            let Some(mut now) = at else { return false };
            if game.to_move(&now) != side {
                now = game.pass(&now);
            }
            records.push((side, game.summary(&now, played)));
            at = game.play(&now, played);
        }
        self.guide.owns(&records)
    }

    /// Whether the game can tell that the moves left are too few to mate or stalemate. It is not
    /// asked where a guide leads the search, since that knows better.
    fn lacks_moves(&self, at: &G::Position) -> bool {
        let (aim, movers) = (self.context.aim, &self.stage.schedule.movers[self.line.len()..]);
        let count = |side| movers.iter().filter(|&&mover| mover == side).count();
        G::IS_SLOW
            && U::ALLOWS_EVERY_MOVE
            && self.guide.arrivals().is_none()
            && leaves_no_move(aim.goal)
            && movers.last().is_some_and(|&last| {
                let moves = BySide(Side::BOTH.map(count));
                aim.game.lacks_moves_to_end(at, last, aim.goal == Goal::Mate, moves)
            })
    }

    /// Whether this is reciprocal play, and the opponent cannot reach its own goal with its last
    /// move.
    fn lacks_own_ending(&self, at: &G::Position) -> bool {
        self.stage.shape.reciprocal.is_some_and(|goal| !self.context.aim.can_reach_goal(goal, at))
    }

    /// Whether the last move has to be forced, as in a helpselfmate.
    fn is_compelled(&self) -> bool {
        self.stage.shape.is_compelled
    }

    /// Whether the achiever's opponent is to move and could reach the goal itself, which in reflex
    /// play it would have to.
    fn fails_by_reflex(&self, at: &G::Position, ply: usize) -> bool {
        self.stage.shape.is_reflex
            && self.stage.is_opponents_turn(ply)
            && self.context.aim.can_reach(at)
    }

    /// Whether the achiever, who is to move, can end the play here in the stipulated way.
    #[inline(always)]
    fn can_finish(&self, at: &G::Position) -> bool {
        let aim = self.context.aim;
        if self.is_compelled() { aim.must_reach(at) } else { aim.can_reach(at) }
    }

    /// The position for the next half move, or `None` if `played` ends the play too early or gives
    /// check within a series. If the same side moves again, the position is a new one, which is
    /// stored in `passed`.
    #[inline]
    fn next_position<'p>(
        &self,
        at: &G::Position,
        played: G::Move,
        next: &'p G::Position,
        passed: &'p mut Option<G::Position>,
    ) -> Option<&'p G::Position> {
        let stage = self.stage;
        let (aim, movers, ply) = (self.context.aim, &stage.schedule.movers, self.line.len());
        let ends_early = match stage.shape.early_end {
            EarlyEnd::Never => false,
            EarlyEnd::GoalReached => {
                !stage.is_opponents_turn(ply)
                    && ply >= stage.schedule.introduction
                    && aim.is_reached(at, played, next)
            }
            EarlyEnd::GoalForced => {
                ply + 2 < movers.len() && stage.is_opponents_turn(ply) && self.can_finish(next)
            }
        };
        let lacks_mating_piece =
            stage.keeps_mating_piece && aim.game.is_bare(next, stage.shape.achiever);
        if ends_early || lacks_mating_piece {
            None
        } else if movers[ply + 1] != movers[ply] {
            Some(next)
        } else {
            (!aim.game.in_check(next, !movers[ply])).then(|| &*passed.insert(aim.game.pass(next)))
        }
    }
}

impl<'a> Stage<'a> {
    pub(crate) fn new(
        shape: &'a LineShape,
        restrictions: Restrictions,
        lengths: (u16, u16),
        promises: &'a [Promise],
    ) -> Stage<'a> {
        let schedule = shape.schedule(lengths.0);
        let mut digest = Key::START;
        let mut schedule_hashes = vec![0; schedule.movers.len()];
        for (ply, &side) in schedule.movers.iter().enumerate().rev() {
            digest = digest.with(side as u64 * 2 + u64::from(ply < schedule.introduction));
            schedule_hashes[ply] = digest.0[0];
        }
        let promises = Promises::new(promises, &schedule);
        let keeps_mating_piece = restrictions.keeps_mating_piece;
        Stage { shape, keeps_mating_piece, lengths, schedule, promises, schedule_hashes }
    }

    /// Whether the achiever's opponent plays this half move. The moves of an introduction do not
    /// count.
    fn is_opponents_turn(&self, ply: usize) -> bool {
        ply >= self.schedule.introduction && self.schedule.movers[ply] != self.shape.achiever
    }
}
