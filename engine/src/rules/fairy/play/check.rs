//! Check has one definition: the opponent has a capture that, played with all its effects, leaves
//! the side with a royal unit less. What becomes of the capturer itself does not count, though it
//! be a king that changes sides. Self-check, lookaheads and preferences do not bind it.
//!
//! Two shortcuts follow from the effects' [`Bearing`]. If none can remove a king that is not the
//! victim, only captures of a king need be tried. If moreover none can stop or undo such a
//! capture, it need not be played.

use super::draft::Draft;
use super::legality::Answer;
use super::view::{Layer, View};
use crate::board::{Side, Square, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::{Bearing, Ply, Position, Step};

impl View<'_> {
    #[inline]
    pub(crate) fn in_check(self, side: Side) -> bool {
        match self.rules.check.len() {
            0 => self.can_capture_king(side, !side),
            count => self.in_check_under(count, side),
        }
    }

    /// By the first `count` rules that redefine check.
    fn in_check_under(self, count: usize, side: Side) -> bool {
        match count.checked_sub(1) {
            None => self.can_capture_king(side, !side),
            Some(last) => {
                self.rules.check[last](self, side, &|view, side| view.in_check_under(last, side))
            }
        }
    }

    #[inline]
    pub(crate) fn can_capture_king(self, side: Side, by: Side) -> bool {
        let king = self.at.royals_of(side);
        let is_simple = self.rules.bearing < Bearing::MayFell
            && self.rules.prunings.has(Pruning::CheckShortcuts);
        if let Some(king) = king.first().filter(|_| is_simple && !king.has_several()) {
            let possible_observers = self.possible_observers((self.at.sides[by] - king, by), king);
            let is_ep_pawn = self.ep_pawn_for(by).contains(king);
            if possible_observers.is_empty()
                || !is_ep_pawn && self.are_surely_checking(possible_observers, by)
            {
                return possible_observers.any();
            }
        }
        self.can_capture_king_in_full(side, by)
    }

    /// Whether an open route is all that it takes.
    #[inline(always)]
    pub(crate) fn are_surely_checking(self, possible_observers: SquareSet, by: Side) -> bool {
        let rules = self.rules;
        rules.bearing <= Bearing::Harmless
            && rules.powers.is_empty()
            && rules.restraints.is_empty()
            && rules.check_filters.is_empty()
            && possible_observers.into_iter().any(|on| self.has_listed_routes(on, by))
    }

    #[inline(never)]
    fn can_capture_king_in_full(self, side: Side, by: Side) -> bool {
        let royals = self.at.royals_of(side);
        let has_shortcuts = self.rules.prunings.has(Pruning::CheckShortcuts);
        let bearing = if has_shortcuts { self.rules.bearing } else { Bearing::MayFell };
        let others = |at: &Position, capturer: Option<Square>| {
            let is_counted = capturer.is_some_and(|on| at.royals_of(side).contains(on));
            at.count_royals(side.into()) - usize::from(is_counted)
        };
        let falls =
            |draft: &Draft| others(&draft.at, draft.mover) < others(self.at, Some(draft.step.from));
        match bearing {
            Bearing::Exempt | Bearing::Harmless if self.rules.check_filters.is_empty() => {
                royals.into_iter().any(|king| self.is_observed(king, by, Layer::Armed))
            }
            Bearing::Exempt | Bearing::Harmless => self.any_threat(royals, by, |_| true),
            Bearing::MaySave => self.can_capture_so_that(royals, by, &falls),
            Bearing::MayFell => {
                let friends = if self.rules.captures_friends { self.at.units() } else { royals };
                royals.any() && self.can_capture_so_that(self.at.sides[!by] | friends, by, &falls)
            }
        }
    }

    #[inline(always)]
    fn any_threat(
        self,
        victims: SquareSet,
        by: Side,
        mut wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        victims.into_iter().any(|victim| {
            self.any_observation((self.at.sides[by], by), victim, Layer::Armed, |step, _| {
                self.rules.check_filters.iter().all(|test| test(self, step, by)) && wanted(step)
            })
        })
    }

    /// Whether `by` could capture one of the victims with an outcome that `wanted` accepts.
    pub(crate) fn can_capture_so_that(
        self,
        victims: SquareSet,
        by: Side,
        wanted: &dyn Fn(&Draft) -> bool,
    ) -> bool {
        self.any_threat(victims, by, |step| {
            let mut choices = Some(0);
            while let Some(code) = choices {
                let mut draft = Draft::new(self, by, Ply { step, choices: code }, None);
                if draft.play(Bearing::Harmless).is_ok() && wanted(&draft) {
                    return true;
                }
                choices = self.next_choices(&draft);
            }
            false
        })
    }

    #[inline(always)]
    pub(crate) fn next_choices(self, draft: &Draft) -> Option<u32> {
        let code = draft.choices.next()?;
        let fits = if code >> Ply::CHOICE_BITS == 0 { Answer::Yes } else { Answer::Undecided };
        self.rules.settle(fits).then_some(code as u32)
    }
}
