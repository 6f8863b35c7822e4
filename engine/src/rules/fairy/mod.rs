//! Fairy chess: a game whose rules are put together from hooks.
//!
//! | Folder | Job |
//! | --- | --- |
//! | `state` | Positions and moves as data |
//! | `walks` | How each kind of piece moves, as tables |
//! | `hooks` | What a condition may install in the [`Rules`], and what it guarantees |
//! | `play` | Applies the hooks to a position: steps, effects, check and legality |
//! | `fast_paths` | Quicker answers to the same questions, where the guarantees allow them |
//! | `two_units` | Finds out what captures do, by playing them on an empty board |
//! | `journeys` | Where a unit could get in so many moves, and what it would have in sight |
//! | `model` | Games whose positions or moves are of another kind altogether |
//!
//! A move comes about in three parts. A [`View`], which is a position together with its rules,
//! lists the *steps* that units may try, such as "the pawn goes from b7 to b8". Each step is played
//! on a [`Draft`], a copy of the position that the effects edit, once for every choice that they
//! offer. A step with its choices, such as b7-b8=Q, is a [`Ply`]. Last, the position that the ply
//! leads to is tested for legality.

mod describe;
mod fast_paths;
mod goals;
mod hooks;
mod journeys;
mod model;
mod play;
mod state;
mod two_units;
pub(crate) mod walks;

pub(crate) use fast_paths::FastPaths;
pub(crate) use fast_paths::escapes::KingSteps;
pub(crate) use fast_paths::quiet::Scratch;
pub(crate) use fast_paths::sight::Relocation;
#[cfg(test)]
pub(crate) use hooks::audit::{Audit, take_audit};
pub(crate) use hooks::guarantees::Guarantees;
pub(crate) use hooks::kinds::*;
pub(crate) use hooks::rules::Rules;
pub(crate) use hooks::task_facts::{StatedRule, TaskFacts, Topic};
pub(crate) use journeys::Journeys;
pub(crate) use model::modelled::{Chosen, Modelled, Node, passing_on};
pub(crate) use model::{
    FinalDiagram, Model, ModelFactory, Offer, State, Wanted, compound_id, digest,
};
pub(crate) use play::draft::{Draft, Illegal};
pub(crate) use play::generate::Limit;
pub(crate) use play::legality::{Answer, Test, Turn};
pub(crate) use play::promotion::{self, Promotions};
#[cfg(any(test, feature = "differential"))]
pub(crate) use play::questions::QUESTIONS_LEFT;
pub(crate) use play::questions::may_ask_further;
pub(crate) use play::view::{Layer, Power, Powers, View};
pub(crate) use state::choices::Choices;
pub(crate) use state::fields::{FieldAllocator, StateField, square_from_bits, square_to_bits};
pub(crate) use state::position::{Buried, Position};
pub(crate) use state::step::{Motion, PendingPromotion, Ply, Step, Steps};
pub(crate) use two_units::{CaptureRules, TwoUnits};
pub(crate) use walks::GameArray;

use super::{Game, Setup, Umpire};
use crate::board::{Floor, Key, Side, SquareSet, Traits};
use crate::limits::Held;

/// The game that a set of finished [`Rules`] defines.
pub(crate) struct Fairy {
    pub(crate) rules: Rules,
    /// Whether some goal lets a move leave its own king in check. Only
    /// [`Fairy::any_move_or_ending`] then knows which moves there are.
    pub(crate) has_ending_in_check: bool,
    journeys: journeys::Cache,
}

/// Why a search under some rules settles less than usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caveat {
    /// There is nothing to search.
    Refused(&'static str),
    /// What is found is only for information.
    Explored(&'static str),
    /// The solutions are listed as usual, but are not those of the problem that the record means.
    NoVerdict(&'static str),
    /// The record may mean other rules, so a fault is no C-.
    Doubtful(&'static str),
}

/// What the rules ask of a diagram's kings.
pub(crate) struct Kings {
    pub(crate) are_royal: bool,
    /// Each side must have a king, unless an option excuses it.
    pub(crate) are_needed: bool,
    pub(crate) may_be_many: bool,
}

impl Kings {
    pub(crate) const ORTHODOX: Kings =
        Kings { are_royal: true, are_needed: true, may_be_many: false };
}

impl Fairy {
    fn new(rules: Rules) -> Fairy {
        let has_ending_in_check =
            rules.task.goals.iter().any(|&(_, it)| rules.may_end_in_check(it));
        Fairy { rules, has_ending_in_check, journeys: journeys::Cache::default() }
    }

    pub(crate) fn kings(&self) -> Kings {
        let Rules { kings_are_royal: are_royal, may_lack_kings, may_have_many_kings, .. } =
            self.rules;
        Kings {
            are_royal,
            are_needed: are_royal && !may_lack_kings,
            may_be_many: may_have_many_kings,
        }
    }

    pub(crate) fn caveats(&self) -> &[Caveat] {
        &self.rules.caveats
    }

    pub(crate) fn floors(&self) -> &[Floor] {
        &self.rules.floors
    }

    /// Whether the search has to see these rules as a [`Modelled`] game.
    pub(crate) fn needs_model(&self) -> bool {
        self.rules.model.is_some()
    }

    /// Whether the rules guarantee enough for some last moves to be left unplayed.
    pub(crate) fn filters_last_move(&self) -> bool {
        self.rules.fast_paths.has_plain_checks
    }

    /// Whether the rules guarantee that a king may step to any empty square which no enemy
    /// observes.
    #[cfg(any(test, feature = "differential"))]
    pub(crate) fn counts_on_flights(&self) -> bool {
        self.rules.fast_paths.has_free_king.0.contains(&true)
    }

    /// Whether some rule may forbid a move because it checks.
    #[cfg(any(test, feature = "differential"))]
    pub(crate) fn forbids_checks(&self) -> bool {
        self.rules.fast_paths.may_forbid_checks
    }

    /// Whether every move is one unit's move, a pass or a turn of the board, which are all that
    /// solution texts are taken to write.
    pub(crate) fn has_usual_notation(&self) -> bool {
        let moves_no_unit = self.rules.special_moves.iter().all(|it| it.is_ignored_in_endings);
        !self.needs_model() && moves_no_unit && !self.rules.has_joint_moves
    }

    #[inline(always)]
    pub(crate) fn view<'a>(&'a self, at: &'a Position) -> View<'a> {
        View::new(&self.rules, at)
    }
}

impl Game for Fairy {
    type Position = Position;
    type Move = Ply;

    const IS_SLOW: bool = true;

    fn set_up(&self, setup: &Setup) -> Position {
        let mut at = Position::new(setup, |mut unit| {
            if unit.kind.is_king() && self.rules.kings_are_royal {
                unit.traits = unit.traits | Traits::ROYAL;
            }
            unit
        });
        self.rules.preparations.iter().for_each(|prepare| prepare(&self.rules, &mut at));
        at
    }

    fn to_move(&self, at: &Position) -> Side {
        at.to_move
    }

    fn candidates(&self, at: &Position, out: &mut Vec<Ply>) {
        let (first, mut held) = (out.len(), Held::default());
        self.any_successor(at, |ply, _| {
            // The caller accounts for the list's memory, but only once the list is complete.
            if out.len() == out.capacity() {
                held.set(2 * size_of_val(&out[first..]));
            }
            out.push(ply);
            false
        });
    }

    #[inline(always)]
    fn play(&self, at: &Position, candidate: Ply) -> Option<Position> {
        match self.view(at).only_shifts(candidate.step) {
            true => Some(at.after_shift(candidate.step)),
            false => self.view(at).after_draft(candidate),
        }
    }

    fn pass(&self, at: &Position) -> Position {
        let mut next = at.clone();
        next.to_move = !at.to_move;
        next
    }

    fn null_move(&self, at: &Position) -> Position {
        let mut next = self.pass(at);
        next.passed = SquareSet::EMPTY;
        self.rules.on_null_move.iter().for_each(|hook| hook(&self.rules, &mut next));
        next
    }

    fn in_check(&self, at: &Position, side: Side) -> bool {
        self.view(at).in_check(side)
    }

    fn key(&self, at: &Position) -> Key {
        at.key(self.view(at).may_capture_en_passant())
    }

    fn is_undecided(&self) -> bool {
        self.rules.is_undecided()
    }

    fn any_successor(&self, at: &Position, mut wanted: impl FnMut(Ply, &Position) -> bool) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, &|_, _| true, &mut wanted);
        }
        self.view(at).any_successor(&|_| Limit::NONE, &mut wanted)
    }

    fn any_successor_where(
        &self,
        at: &Position,
        filter: impl Fn(Ply, &Position) -> bool,
        mut wanted: impl FnMut(Ply, &Position) -> bool,
    ) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, &filter, &mut wanted);
        }
        self.view(at).any_legal(&|_| Limit::NONE, &filter, &mut wanted)
    }

    fn has_move(&self, at: &Position) -> bool {
        if self.has_ending_in_check {
            return self.any_move_or_ending(at, &|_, _| true, &mut |_, _| true);
        }
        self.rules.settle(self.view(at).can_move(Test::Play))
    }

    fn is_mate(&self, at: &Position) -> bool {
        self.rules.settle(self.view(at).is_mate())
    }

    fn is_stalemate(&self, at: &Position) -> bool {
        self.rules.settle(self.view(at).is_stalemate())
    }
}

impl Umpire for Fairy {}
