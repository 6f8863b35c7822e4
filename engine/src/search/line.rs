//! Help and series play: a search for every line that follows a schedule to the goal.
//!
//! The table holds the positions from which no line does. Live positions are searched again when
//! they recur, which is how every order of moves comes to be listed.

use std::ops::Range;

use smallvec::SmallVec;

use super::context::{Level, Node, Paused, SearchContext, Searcher};
use super::promise::Pending;
use super::{Guide, Promise, Promises};
use crate::board::Key;
use crate::limits::{self, Bounds, Held};
use crate::rules::{Goal, Move, MoveId};
use crate::search::Findings;
use crate::shortcuts::Searchable;
use crate::stipulation::{EarlyEnd, LineShape, Restrictions, Schedule, leaves_no_move};

/// Where a slice starts.
pub(crate) struct Outset<'a, G: Searchable> {
    pub(crate) start: &'a G::Position,
    pub(crate) path: &'a [G::Move],
    pub(crate) promises: &'a [Promise],
}

/// The search of one stage, under one guide.
pub(crate) struct LineSearch<'r, 'a, G: Searchable, U> {
    context: &'r mut SearchContext<'a, G>,
    stage: &'r Stage<'r>,
    guide: &'r mut U,
    found: &'r mut dyn Findings<G>,
    outset: &'r Outset<'r, G>,
    line: Vec<G::Move>,
    /// What [`LineSearch::last_two`] need not try again, should it pause.
    finished: Vec<MoveId>,
    /// Counts the solutions that other guides own too. Where one was met, nothing is dead.
    met: usize,
    /// Keeps apart what is learnt under different guides.
    salt: u64,
}

pub(crate) struct Stage<'a> {
    shape: &'a LineShape,
    /// The option `KeepMatingPiece`.
    keeps_mating_piece: bool,
    /// The number of this stage, and that of the last one that the slice has to search.
    pub(crate) lengths: (u16, u16),
    pub(crate) schedule: Schedule,
    promises: Promises<'a>,
    /// For each half move, a digest of the schedule from there on. Stages that end alike share
    /// what they learn.
    endings: Vec<u64>,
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
        found: &'r mut dyn Findings<G>,
        outset: &'r Outset<'r, G>,
    ) -> Self {
        let (line, finished) = (vec![], vec![]);
        LineSearch { context, stage, guide, found, outset, line, finished, met: 0, salt: 0 }
    }

    /// Searches a batch of targets, which may have been begun before.
    pub(crate) fn run(
        mut self,
        (batch, resumes): (Range<u128>, bool),
        cursor: &[Level],
    ) -> Result<(), Paused> {
        self.context.notes.change_subject(U::IS_PASSING.then_some(resumes));
        if U::IS_PASSING {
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
        let (stage, mut at) = (self.stage, self.outset.start.clone());
        let (mut pending, mut state) = (stage.promises.at_start(), self.guide.start()?);
        for (ply, &played) in self.outset.path.iter().enumerate() {
            pending = stage.promises.after(pending, ply, stage.schedule.movers[ply], played)?;
            state = self.guided(&state, &at, played)?;
            at = self
                .go_on(&at, played, &self.context.aim.game.play(&at, played)?, &mut None)?
                .clone();
            self.line.push(played);
        }
        Some((at, pending, state))
    }

    #[inline(always)]
    fn guided(&mut self, state: &U::State, at: &G::Position, played: G::Move) -> Option<U::State> {
        if U::IS_IDLE {
            return Some(state.clone());
        }
        let game = &self.context.aim.game;
        self.guide.after(state, game.to_move(at), &game.record(at, played))
    }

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
        // In `hs#2.5` the diagram itself may force the goal. Later positions are tested in `go_on`.
        let may_be_over = ply == 0
            && stage.shape.early_end == EarlyEnd::GoalForced
            && stage.shape.achiever_opens_help_play();
        if self.must_reflect(at, ply) || may_be_over && self.can_finish(at) {
            return Ok(());
        }
        let key = self.context.aim.game.key(at).with(stage.endings[ply] ^ self.salt);
        let key = self.guide.qualify(stage.promises.qualify(key, pending, ply), state);
        if self.context.recall(key).fails_within > 0 {
            return Ok(());
        }
        let met_before = self.met;
        match left {
            _ if self.guide.foresees_failure(state, &mut self.context.notes) => {}
            2 if cursor.is_empty() => self.last_two(at, state)?,
            _ => self.branch(at, pending, state, cursor)?,
        }
        if self.met == met_before && cursor.is_empty() {
            self.context.remember(key, Bounds { fails_within: left as u16, wins_within: 0 });
        }
        Ok(())
    }

    fn branch(
        &mut self,
        at: &G::Position,
        pending: Pending,
        state: &U::State,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let (stage, ply, first) = (self.stage, self.line.len(), self.context.list_moves(at));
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
                if let Some(next) = search.go_on(at, played, next, &mut None) {
                    search.line.push(played);
                    search.extend(next, *pending, state, below)?;
                    search.line.pop();
                }
                Ok(false)
            },
        )
        .map(drop)
    }

    /// Only the diagram has later stages to go on to.
    fn lengths(&self, ply: usize) -> (u16, u16) {
        let lengths @ (stage, _) = self.stage.lengths;
        if ply == 0 { lengths } else { (stage, stage) }
    }

    /// The last two half moves are most of the work, so they have a leaner loop. It pauses only
    /// in a flood or under slow rules, and [`LineSearch::branch`] then does the rest.
    fn last_two(&mut self, at: &G::Position, state: &U::State) -> Result<(), Paused> {
        let ply = self.line.len();
        self.finished.clear();
        let outcome = limits::attempt(|| match G::IS_SLOW && !self.is_compelled() {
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
        let (aim, is_filtered) = (self.context.aim, self.is_compelled() && !G::IS_SLOW);
        let mut pauses = |played, next: &G::Position| {
            self.guided(state, at, played).is_some()
                && self.go_on(at, played, next, &mut None).is_some_and(|next| {
                    !aim.is_out_of_reach(next, 1) && self.finish_after(played, next, None).is_err()
                })
        };
        let has_paused = match is_filtered {
            true => aim.any_compelling(at, pauses),
            false => aim.game.any_successor(at, &mut pauses),
        };
        if has_paused { Err(Paused) } else { Ok(()) }
    }

    /// Most of the last positions are in the table, and are best looked up together.
    fn last_two_by_table(&mut self, at: &G::Position, state: &U::State) -> Result<(), Paused> {
        let (aim, ending) = (self.context.aim, self.stage.endings[self.line.len() + 1]);
        let (mut keyed, mut held) = (SmallVec::<[(G::Move, Key); 32]>::new(), Held::default());
        let is_victims_turn = self.stage.is_victims_turn(self.line.len());
        let mut list = |played, next: &G::Position| {
            if self.guided(state, at, played).is_some()
                && let Some(next) = self.go_on(at, played, next, &mut None)
                && !aim.is_out_of_reach(next, 1)
            {
                if keyed.len() == keyed.capacity() {
                    held.set(2 * size_of_val(&keyed[..]));
                }
                keyed.push((played, aim.game.key(next).with(ending)));
            }
            false
        };
        if is_victims_turn && leaves_no_move(aim.goal) {
            aim.game.any_penultimate_try(at, aim.goal == Goal::Mate, &mut list);
        } else {
            aim.game.any_successor(at, &mut list);
        }
        self.context.notes.fetch(keyed.iter().map(|(_, key)| *key));
        for &(played, key) in &keyed {
            if self.context.recall(key).fails_within == 0
                && let Some(next) = &aim.game.play(at, played)
                && let Some(next) = self.go_on(at, played, next, &mut None)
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
        // An orthodox move that fails is sooner tried again than noted.
        if reaches || G::IS_SLOW {
            self.finished.push(played.id());
            if self.context.budget.is_due() {
                return Err(Paused);
            }
        }
        Ok(())
    }

    /// The last move, where [`LineSearch::last_two`] has not led to it.
    fn finish_by_itself(&mut self, at: &G::Position, cursor: &[Level]) -> Result<(), Paused> {
        let ending = self.stage.endings[self.line.len()];
        let key = G::IS_SLOW.then(|| self.context.aim.game.key(at).with(ending));
        if key.is_none_or(|key| self.context.recall(key).fails_within == 0) {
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
        let reaches = self.can_finish(at);
        if reaches {
            self.collect(at, cursor)?;
        } else if let Some(key) = key {
            self.context.remember(key, Bounds { fails_within: 1, wins_within: 0 });
        }
        Ok(reaches)
    }

    #[cold]
    fn collect(&mut self, at: &G::Position, cursor: &[Level]) -> Result<(), Paused> {
        self.met += 1;
        let (first, lengths) = (self.context.moves.len(), self.lengths(self.line.len()));
        let (moves, mut held) = (&mut self.context.moves, Held::default());
        self.context.aim.any_reaching(at, |last| {
            moves.push(last);
            held.add(2 * size_of::<G::Move>());
            false
        });
        drop(held);
        let node = Node { at, first, cursor, lengths, may_pause: true };
        self.any_move(node, |search, last, _, _| {
            let line = [&search.line[..], &[last]].concat();
            if U::IS_IDLE || search.is_owned(&line) {
                search.found.add(lengths.0, &line, &mut search.context.budget);
            }
            Ok(false)
        })
        .map(drop)
    }

    fn is_owned(&mut self, line: &[G::Move]) -> bool {
        let (game, mut told) = (&self.context.aim.game, vec![]);
        let mut at = Some(self.outset.start.clone());
        for (&side, &played) in self.stage.schedule.movers.iter().zip(line) {
            let Some(mut now) = at else { return false };
            if game.to_move(&now) != side {
                now = game.pass(&now);
            }
            told.push((side, game.record(&now, played)));
            at = game.play(&now, played);
        }
        self.guide.owns(&told)
    }

    /// Whether the last move has to be forced, as in a helpselfmate.
    fn is_compelled(&self) -> bool {
        self.stage.shape.is_compelled
    }

    /// In reflex play, the side that is to suffer the goal must not be able to reach it.
    fn must_reflect(&self, at: &G::Position, ply: usize) -> bool {
        self.stage.shape.is_reflex
            && self.stage.is_victims_turn(ply)
            && self.context.aim.can_reach(at)
    }

    /// Whether the achiever, who is to move, can end the play here in the stipulated way.
    #[inline(always)]
    fn can_finish(&self, at: &G::Position) -> bool {
        let aim = self.context.aim;
        if self.is_compelled() { aim.must_reach(at) } else { aim.can_reach(at) }
    }

    /// The position for the next half move, unless this one ends the play too early or is a check
    /// within a series. There it is kept in `passed`.
    #[inline]
    fn go_on<'p>(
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
                !stage.is_victims_turn(ply)
                    && ply >= stage.schedule.introduction
                    && aim.is_reached(at, played, next)
            }
            EarlyEnd::GoalForced => {
                ply + 2 < movers.len() && stage.is_victims_turn(ply) && self.can_finish(next)
            }
        };
        let is_disarmed = stage.keeps_mating_piece && aim.game.is_bare(next, stage.shape.achiever);
        if ends_early || is_disarmed {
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
        let mut endings = vec![0; schedule.movers.len()];
        for (ply, &side) in schedule.movers.iter().enumerate().rev() {
            digest = digest.with(side as u64 * 2 + u64::from(ply < schedule.introduction));
            endings[ply] = digest.0[0];
        }
        let promises = Promises::new(promises, &schedule);
        let keeps_mating_piece = restrictions.keeps_mating_piece;
        Stage { shape, keeps_mating_piece, lengths, schedule, promises, endings }
    }

    /// Whether the half move, after any introduction, is by the side that does not make the last.
    fn is_victims_turn(&self, ply: usize) -> bool {
        ply >= self.schedule.introduction && self.schedule.movers[ply] != self.shape.achiever
    }
}
