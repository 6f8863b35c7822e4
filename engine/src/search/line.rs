//! Help and series play: a search for every line that follows a schedule to the goal.
//!
//! The table holds the positions from which no line does. Live positions are searched again when
//! they recur, which is how every order of moves comes to be listed.

use std::borrow::Cow;

use super::promise::Pending;
use super::table::Bounds;
use super::walk::{Level, Node, Paused, Walk, Walker};
use super::{Promise, Promises, Schedule};
use crate::game::{Game, Key};
use crate::problem::{Play, Task};

/// A search pauses after this many lines, so that a flood is reported and not hoarded.
const MOST_LINES: usize = 1024;

pub(crate) struct LineSearch<'a, G: Game> {
    pub(crate) walk: Walk<'a, G>,
    task: &'a Task,
    line: Vec<G::Move>,
    /// The solutions, each with its stage.
    pub(crate) found: Vec<(Vec<G::Move>, u16)>,
}

struct Stage<'a> {
    lengths: (u16, u16),
    schedule: Schedule,
    promises: Promises<'a>,
    /// For each half move, a digest of the schedule from there on. Stages that end alike share
    /// what they learn.
    endings: Vec<u64>,
}

impl<'a, G: Game> Walker<'a, G> for LineSearch<'a, G> {
    fn walk(&mut self) -> &mut Walk<'a, G> {
        &mut self.walk
    }
}

impl<'a, G: Game> LineSearch<'a, G> {
    pub(crate) fn new(walk: Walk<'a, G>, task: &'a Task) -> LineSearch<'a, G> {
        LineSearch { walk, task, line: vec![], found: vec![] }
    }

    /// Searches the stages of the cursor's first level from `at`, which `path` has led to.
    pub(crate) fn find_lines(
        &mut self,
        at: &G::Position,
        path: Vec<G::Move>,
        promises: &[Promise],
        mut cursor: &[Level],
    ) -> Result<(), Paused> {
        self.line = path;
        let last = cursor[0].last_length;
        for number in cursor[0].length..=last {
            let stage = Stage::new(self.task, (number, last), promises);
            let mut pending = Some(stage.promises.at_start());
            for (ply, &played) in self.line.iter().enumerate() {
                let side = stage.schedule.movers[ply];
                pending = pending.and_then(|it| stage.promises.after(it, ply, side, played));
            }
            if let Some(pending) = pending {
                self.extend(&stage, at, pending, cursor)?;
            }
            cursor = &[];
        }
        Ok(())
    }

    fn extend(
        &mut self,
        stage: &Stage,
        at: &G::Position,
        pending: Pending,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let ply = self.line.len();
        let left = stage.schedule.movers.len() - ply;
        if left == 1 {
            self.finish(stage, at);
            return Ok(());
        }
        let opens_late = ply == 0 && self.task.stipulation.starts_late();
        if self.must_reflect(stage, at, ply) || opens_late && self.is_obliged_to_end(at) {
            return Ok(());
        }
        let key = self.walk.aim.game.key(at).with(stage.endings[ply]);
        let key = stage.promises.qualify(key, pending, ply);
        if self.walk.recall(key).fails_within > 0 {
            return Ok(());
        }
        let found_before = self.found.len();
        if left == 2 {
            self.last_two(stage, at);
        } else {
            self.branch(stage, at, pending, cursor)?;
        }
        if self.found.len() == found_before && cursor.is_empty() {
            self.walk.remember(key, Bounds { fails_within: left as u16, wins_within: 0 });
        }
        Ok(())
    }

    fn branch(
        &mut self,
        stage: &Stage,
        at: &G::Position,
        pending: Pending,
        cursor: &[Level],
    ) -> Result<(), Paused> {
        let (ply, first) = (self.line.len(), self.walk.list_moves(at));
        let side = stage.schedule.movers[ply];
        // Only the diagram has later stages to go on to.
        let lengths = if ply == 0 { stage.lengths } else { (stage.lengths.0, stage.lengths.0) };
        let node = Node { at, first, cursor, lengths, may_pause: true };
        self.any_move(node, |search, played, next, below| {
            if let Some(pending) = stage.promises.after(pending, ply, side, played)
                && let Some(next) = search.go_on(stage, at, played, next)
            {
                search.line.push(played);
                search.extend(stage, &next, pending, below)?;
                search.line.pop();
            }
            Ok(false)
        })
        .map(drop)
    }

    fn last_two(&mut self, stage: &Stage, at: &G::Position) {
        let aim = self.walk.aim;
        let compelled = self.is_compelled();
        let mut follow = |played, next: &G::Position| {
            if let Some(next) = self.go_on(stage, at, played, next) {
                self.line.push(played);
                self.finish(stage, &next);
                self.line.pop();
            }
            false
        };
        if compelled {
            aim.any_compelling(at, follow);
        } else {
            aim.game.any_successor(at, &mut follow);
        }
    }

    #[inline]
    fn finish(&mut self, stage: &Stage, at: &G::Position) {
        let aim = self.walk.aim;
        let key = G::IS_SLOW.then(|| aim.game.key(at).with(stage.endings[self.line.len()]));
        if key.is_some_and(|key| self.walk.recall(key).fails_within > 0) {
            return;
        }
        if if self.is_compelled() { aim.must_reach(at) } else { aim.can_reach(at) } {
            self.collect(stage, at);
        } else if let Some(key) = key {
            self.walk.remember(key, Bounds { fails_within: 1, wins_within: 0 });
        }
    }

    #[cold]
    fn collect(&mut self, stage: &Stage, at: &G::Position) {
        self.walk.aim.any_reaching(at, |last| {
            self.found.push(([&self.line[..], &[last]].concat(), stage.lengths.0));
            false
        });
        if self.found.len() >= MOST_LINES {
            self.walk.budget.exhaust();
        }
    }

    /// Whether the last move has to be forced, as in a helpselfmate.
    fn is_compelled(&self) -> bool {
        matches!(self.task.stipulation.play, Play::Selfplay | Play::HelpSelf)
    }

    /// In reflex play, the side that is to suffer the goal must not be able to reach it.
    fn must_reflect(&self, stage: &Stage, at: &G::Position, ply: usize) -> bool {
        matches!(self.task.stipulation.play, Play::Reflex | Play::HelpReflex)
            && stage.is_victims_turn(ply)
            && self.walk.aim.can_reach(at)
    }

    /// Whether the side that makes the last move would have to make it now.
    fn is_obliged_to_end(&self, at: &G::Position) -> bool {
        match self.task.stipulation.play {
            Play::Direct | Play::Help => false,
            Play::Selfplay | Play::HelpSelf => self.walk.aim.must_reach(at),
            Play::Reflex | Play::SemiReflex | Play::HelpReflex => self.walk.aim.can_reach(at),
        }
    }

    /// The position for the next half move, unless this one ends the play too early or is a check
    /// within a series.
    #[inline]
    fn go_on<'p>(
        &self,
        stage: &Stage,
        at: &G::Position,
        played: G::Move,
        next: &'p G::Position,
    ) -> Option<Cow<'p, G::Position>> {
        let (aim, movers, ply) = (self.walk.aim, &stage.schedule.movers, self.line.len());
        let ends_early = match self.task.stipulation.play {
            Play::Direct | Play::Help => {
                !aim.ends_play_by_itself()
                    && !stage.is_victims_turn(ply)
                    && ply >= stage.schedule.introduction
                    && aim.is_reached(at, played, next)
            }
            _ => {
                ply + 2 < movers.len() && stage.is_victims_turn(ply) && self.is_obliged_to_end(next)
            }
        };
        if ends_early {
            None
        } else if movers[ply + 1] != movers[ply] {
            Some(Cow::Borrowed(next))
        } else {
            (!aim.game.in_check(next, !movers[ply])).then(|| Cow::Owned(aim.game.pass(next)))
        }
    }
}

impl<'a> Stage<'a> {
    fn new(task: &Task, lengths: (u16, u16), promises: &'a [Promise]) -> Stage<'a> {
        let schedule = Schedule::of(task, lengths.0);
        let mut digest = Key::START;
        let mut endings = vec![0; schedule.movers.len()];
        for (ply, &side) in schedule.movers.iter().enumerate().rev() {
            digest = digest.with(side as u64 * 2 + u64::from(ply < schedule.introduction));
            endings[ply] = digest.0[0];
        }
        Stage { lengths, promises: Promises::new(promises, &schedule), schedule, endings }
    }

    /// Whether the half move, after any introduction, is by the side that does not make the last.
    fn is_victims_turn(&self, ply: usize) -> bool {
        let movers = &self.schedule.movers;
        ply >= self.schedule.introduction && Some(&movers[ply]) != movers.last()
    }
}
