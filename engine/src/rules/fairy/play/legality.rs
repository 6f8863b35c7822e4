//! Decides which moves are legal. An *outcome* of a step is the position that one of its plies
//! leads to.

use std::ops::Not;

use super::draft::Draft;
use super::view::View;
use crate::board::{Colour, Square, SquareSet};
use crate::rules::Event;
use crate::rules::fairy::{Limit, Ply, Position, Scratch, Step, Steps};

/// The answer to a question that may be undecidable, as under a rule that refers to itself. The
/// variants are in the order of truth, so `min` is "and", and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    No,
    Undecided,
    Yes,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Answer {
        if holds { Answer::Yes } else { Answer::No }
    }
}

impl Not for Answer {
    type Output = Answer;

    fn not(self) -> Answer {
        [Answer::Yes, Answer::Undecided, Answer::No][self as usize]
    }
}

/// A move that has passed every test but the lookaheads.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub(crate) before: View<'a>,
    pub(crate) ply: Ply,
    pub(crate) after: View<'a>,
}

/// Why a move's legality is asked for. Some lookaheads do not bind a move that refutes a mate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    /// The move is to be played.
    Play,
    /// The move is to show that its side is not mated.
    Mate,
}

impl<'a> View<'a> {
    /// Plays a move that is known to be possible.
    pub(crate) fn draft(self, ply: Ply, events: Option<&'a mut Vec<Event>>) -> Option<Draft<'a>> {
        let mut draft = Draft::new(self, self.side_of(ply.step), ply, events);
        self.play_out(&mut draft).then_some(draft)
    }

    #[inline(never)]
    pub(crate) fn after_draft(self, ply: Ply) -> Option<Position> {
        let mut draft = Draft::new(self, self.side_of(ply.step), ply, None);
        self.play_out(&mut draft).then_some(draft.at)
    }

    /// Plays a draft, and tells whether its effects allow it. A move that is made with an enemy
    /// unit is played as the enemy's, but uses up the turn of the side that makes it.
    #[inline(always)]
    fn play_out(self, draft: &mut Draft) -> bool {
        let is_allowed = draft.play().is_ok();
        if draft.side != self.at.to_move {
            (draft.at.to_move, draft.at.passed) = (draft.side, SquareSet::EMPTY);
        }
        is_allowed
    }

    /// Offers the step's outcomes until `wanted` accepts one. Those that remove a royal unit for
    /// good are left out, unless the rules allow that.
    pub(crate) fn any_outcome(
        self,
        step: Step,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        self.any_drafted_outcome(&mut Scratch::of(self.at), step, wanted)
    }

    #[inline(never)]
    fn any_drafted_outcome(
        self,
        scratch: &mut Scratch<'a>,
        step: Step,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        let (mut choices, side) = (Some(0), self.side_of(step));
        while let Some(code) = choices {
            let ply = Ply { step, choices: code };
            let draft = scratch.draft(self, side, ply);
            if self.play_out(draft) && self.keeps_royals(&draft.at) && wanted(ply, &draft.at) {
                return true;
            }
            choices = self.next_choices(draft);
        }
        false
    }

    /// Like [`View::any_outcome`], but a step that needs no draft is played on the scratch copy.
    #[inline(always)]
    pub(crate) fn any_outcome_on(
        self,
        scratch: &mut Scratch<'a>,
        step: Step,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        if self.only_shifts(step) {
            wanted(Ply { step, choices: 0 }, scratch.shifted(step))
        } else {
            self.any_drafted_outcome(scratch, step, &mut wanted)
        }
    }

    #[inline(always)]
    fn keeps_royals(self, after: &Position) -> bool {
        let count = |at: &Position| at.count_royals(Colour::Neutral);
        self.at.royals == after.royals
            || count(after) >= count(self.at)
            || self.rules.kings_may_be_captured
    }

    /// Whether an outcome is legal, preferences aside.
    #[inline]
    pub(crate) fn allows(self, ply: Ply, after: &Position, test: Test) -> Answer {
        let mut answer = Answer::from(!self.of(after).in_check(self.at.to_move));
        if answer == Answer::No || self.rules.lookaheads.is_empty() {
            return answer;
        }
        let before =
            View { depth_left: if self.may_look_ahead { self.depth_left } else { 0 }, ..self };
        let turn = Turn { before, ply, after: before.of(after) };
        for lookahead in &self.rules.lookaheads {
            if answer != Answer::No && (test == Test::Play || lookahead.binds_mate_test) {
                answer = answer.min((lookahead.allows)(turn));
            }
        }
        answer
    }

    /// Offers the legal moves until `wanted` accepts one. Steps outside a unit's `limit` may be left
    /// out. An outcome that `outcome_matters` turns down is skipped before the costly test of its
    /// legality.
    #[inline(never)]
    pub(crate) fn any_legal(
        self,
        limit: &dyn Fn(Square) -> Limit,
        outcome_matters: &dyn Fn(Ply, &Position) -> bool,
        wanted: &mut dyn FnMut(Ply, &Position) -> bool,
    ) -> bool {
        let mut scratch = Scratch::of(self.at);
        let mut offer = |step| {
            self.any_outcome_on(&mut scratch, step, |ply, after| {
                outcome_matters(ply, after) && self.is_legal(ply, after) && wanted(ply, after)
            })
        };
        if self.rules.preferences[self.at.to_move].is_empty() {
            return self.any_step_within(SquareSet::ALL, limit, &mut offer);
        }
        let mut steps = Steps::new();
        self.list_preferred_steps(&mut steps);
        let is_within = |step: &Step| !limit(step.from).excludes(*step);
        steps.iter().copied().filter(is_within).any(&mut offer)
    }

    #[inline]
    pub(crate) fn is_legal(self, ply: Ply, after: &Position) -> bool {
        self.rules.settle(self.allows(ply, after, Test::Play))
    }

    /// The best answer that `judge` gives for a step of these units. Only strict preferences are
    /// applied, since under the others a side that has any legal move also has a preferred one.
    #[inline(always)]
    pub(crate) fn find(self, among: SquareSet, judge: impl Fn(Step) -> Answer) -> Answer {
        let (mut answer, side) = (Answer::No, self.at.to_move);
        let required = self.highest_strict_rank(side);
        self.any_step(
            among,
            |_| SquareSet::ALL,
            |step| {
                if required.is_none_or(|rank| self.rank(step, side, true) == rank) {
                    answer = answer.max(judge(step));
                }
                answer == Answer::Yes
            },
        );
        answer
    }

    #[inline(never)]
    pub(crate) fn best_outcome(
        self,
        step: Step,
        judge: impl Fn(Ply, &Position) -> Answer,
    ) -> Answer {
        let mut answer = Answer::No;
        self.any_outcome(step, &mut |ply, after| {
            answer = answer.max(judge(ply, after));
            answer == Answer::Yes
        });
        answer
    }

    /// Whether one of these steps leads to a legal move.
    #[inline(always)]
    pub(crate) fn find_legal(
        self,
        among: SquareSet,
        step_matters: impl Fn(Step) -> bool,
        test: Test,
    ) -> Answer {
        self.find(among, |step| match step_matters(step).then(|| self.quick_legality(step)) {
            None => Answer::No,
            Some(Some(is_legal)) => is_legal.into(),
            Some(None) => self.best_outcome(step, |ply, after| self.allows(ply, after, test)),
        })
    }

    pub(crate) fn can_move(self, test: Test) -> Answer {
        if self.has_plain_flight() || self.has_plain_step() {
            Answer::Yes
        } else {
            self.can_step(SquareSet::ALL, |_| true, test)
        }
    }

    /// Moves that need no further lookahead are tried first, so that an endless line is entered
    /// only if the answer depends on it.
    fn can_step(self, among: SquareSet, counts: impl Fn(Step) -> bool, test: Test) -> Answer {
        let search = |view: View| view.find_legal(among, &counts, test);
        let at_once = search(View { may_look_ahead: false, ..self });
        if at_once == Answer::Undecided {
            search(View { may_look_ahead: true, ..self })
        } else {
            at_once
        }
    }

    pub(crate) fn is_mate(self) -> Answer {
        if self.has_plain_flight()
            || self.has_plain_parry()
            || !self.in_check(self.at.to_move)
            || self.are_all_paralysed()
        {
            return Answer::No;
        }
        let passes_tests = self.rules.endings.mate_tests.iter().all(|holds| holds(self));
        if passes_tests { self.is_cornered(Test::Mate) } else { Answer::No }
    }

    pub(crate) fn is_stalemate(self) -> Answer {
        if self.are_all_paralysed() {
            Answer::Yes
        } else if self.has_plain_flight() || self.in_check(self.at.to_move) || self.has_plain_step()
        {
            Answer::No
        } else {
            self.is_cornered(if self.rules.endings.judges_stalemate_like_mate {
                Test::Mate
            } else {
                Test::Play
            })
        }
    }

    /// Whether the side to move is as short of moves as a mate or a stalemate demands. Usually that
    /// means that it has none.
    #[inline]
    fn is_cornered(self, test: Test) -> Answer {
        let counts = |step| !self.rules.is_ignored_in_endings(step);
        if !self.rules.endings.tests.iter().all(|holds| holds(self)) {
            Answer::No
        } else if self.rules.endings.flights == 0 {
            !self.can_step(SquareSet::ALL, counts, test)
        } else {
            match self.has_flights(self.rules.endings.flights, test) {
                Answer::No => Answer::No,
                answer => answer.min(!self.can_step(!self.at.royals, counts, test)),
            }
        }
    }

    /// Whether the king of the side to move has exactly this many legal moves.
    #[cold]
    fn has_flights(self, wanted: usize, test: Test) -> Answer {
        let (mut certain, mut possible) = (0, 0);
        let count = |step: Step| {
            !step.motion.is_special()
                && self.any_outcome(step, &mut |ply, after| {
                    let answer = self.allows(ply, after, test);
                    certain += usize::from(answer == Answer::Yes);
                    possible += usize::from(answer != Answer::No);
                    certain > wanted
                })
        };
        self.any_step(self.at.royals, |_| SquareSet::ALL, count);
        match (certain..=possible).contains(&wanted) {
            true if certain < possible => Answer::Undecided,
            is_possible => is_possible.into(),
        }
    }

    pub(crate) fn are_all_paralysed(self) -> bool {
        self.rules.endings.all_paralysed.is_some_and(|holds| holds(self))
    }

    /// Plays a move from another position, if it is legal in this one. It declines if the side has
    /// a preference, since all its moves would have to be ranked anyway.
    pub(crate) fn replay(self, ply: Ply) -> Option<Position> {
        let is_offered = self.rules.preferences[self.at.to_move].is_empty()
            && self.any_step(ply.step.from.into(), |_| ply.step.to.into(), |step| step == ply.step);
        if is_offered && ply.choices == 0 && self.only_shifts(ply.step) {
            let is_legal = self.quick_legality(ply.step);
            let after = (is_legal != Some(false)).then(|| self.at.after_shift(ply.step))?;
            return (is_legal.is_some() || self.is_legal(ply, &after)).then_some(after);
        }
        let draft = is_offered.then(|| self.draft(ply, None)).flatten()?;
        let is_same = draft.choices.is_spent() && self.keeps_royals(&draft.at);
        (is_same && self.is_legal(ply, &draft.at)).then_some(draft.at)
    }
}
