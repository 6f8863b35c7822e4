//! What check is under fairy rules.
//!
//! A side is in check if the opponent has a capture that, played with all its effects, leaves the
//! side with one royal unit fewer. What becomes of the capturer itself does not count, even if it
//! is a king that changes sides. The capture may expose the capturer's own king, and need not
//! satisfy lookaheads or ordinary preferences.
//!
//! Two fast paths follow from the guarantees. With `SPARES_OTHER_KINGS`, no capture of another unit
//! can cost a king, so only the captures of a king are tried. With `LEAVES_CHECK_ALONE`, such a
//! capture always succeeds, so it need not even be played.

use std::cell::Cell;

use super::draft::Draft;
use super::legality::Answer;
use super::view::{Layer, View};
use crate::board::{Side, Square, SquareSet};
use crate::rules::fairy::{CheckTest, Choices, Guarantees, Ply, Step};

impl View<'_> {
    #[inline]
    pub(crate) fn in_check(self, side: Side) -> bool {
        match self.rules.check.len() {
            0 => self.can_capture_king(side, !side),
            count => {
                self.in_check_under(count, side, &|view, side| view.can_capture_king(side, !side))
            }
        }
    }

    /// Whether the side is in check, as the first `count` rules that redefine the `usual` test have it.
    fn in_check_under(self, count: usize, side: Side, usual: CheckTest) -> bool {
        match count.checked_sub(1) {
            None => usual(self, side),
            Some(last) => self.rules.check[last](self, side, &|view, side| {
                view.in_check_under(last, side, usual)
            }),
        }
    }

    /// Whether the unit on `from` attacks the enemy king. If there is none, it may attack one that a
    /// rule of check imagines, as on a royal square.
    pub(crate) fn attacks_king(self, from: Square, by: Side) -> bool {
        let attacks = |view: View| {
            let attacker = (view.at.sides[by] & from, by);
            let mut kings = view.at.royals_of(!by).into_iter();
            kings.any(|king| view.is_observed_by(attacker, king, Layer::Playable))
        };
        if self.at.royals_of(!by).any() {
            return attacks(self);
        }
        let is_found = Cell::new(false);
        self.in_check_under(self.rules.check.len(), !by, &|view, _| {
            is_found.set(is_found.get() || attacks(view));
            false
        });
        is_found.get()
    }

    #[inline]
    pub(crate) fn can_capture_king(self, side: Side, by: Side) -> bool {
        let (king, mut attackers) = (self.at.royals_of(side), self.at.sides[by]);
        let is_simple = self.rules.fast_paths.check_needs_king_capture;
        if let Some(king) = king.first().filter(|_| is_simple && !king.has_several()) {
            let possible_observers = self.possible_observers((self.at.sides[by] - king, by), king);
            let is_ep_pawn = self.ep_pawn_for(by).contains(king);
            if possible_observers.is_empty()
                || !is_ep_pawn && self.are_surely_checking(possible_observers, by)
            {
                return possible_observers.any();
            }
            let needs_no_capture = self.rules.guarantee(Guarantees::LEAVES_CHECK_ALONE)
                && self.rules.check_filters.is_empty();
            if needs_no_capture {
                return self.is_observed_by_some((possible_observers, by), king, Layer::Armed);
            }
            attackers = possible_observers;
        }
        self.can_capture_king_in_full(side, (attackers, by))
    }

    /// Whether one of these possible observers of a king is certain to give check, because the
    /// rules ask for nothing more than an open route.
    #[inline(always)]
    pub(crate) fn are_surely_checking(self, possible_observers: SquareSet, by: Side) -> bool {
        const NEEDS: Guarantees = Guarantees::LEAVES_CHECK_ALONE
            .union(Guarantees::KEEPS_POWERS)
            .union(Guarantees::UNRESTRAINED_CHECKS);
        self.rules.guarantee(NEEDS)
            && possible_observers.into_iter().any(|on| self.has_listed_routes(on, by))
    }

    /// `attackers` includes every unit that observes one of the side's kings.
    #[inline(never)]
    fn can_capture_king_in_full(self, side: Side, (attackers, by): (SquareSet, Side)) -> bool {
        let royals = self.at.royals_of(side);
        let loses_king = |draft: &Draft| {
            draft.at.royals_besides(side, draft.mover)
                < self.at.royals_besides(side, Some(draft.step.from))
        };
        if !self.rules.fast_paths.check_needs_king_capture {
            let friends = if self.rules.captures_friends { self.at.units() } else { royals };
            royals.any() && self.can_capture_so_that(self.at.sides[!by] | friends, by, &loses_king)
        } else if !self.rules.guarantee(Guarantees::LEAVES_CHECK_ALONE) {
            self.can_capture_so_that(royals, by, &loses_king)
        } else if self.rules.check_filters.is_empty() {
            royals.into_iter().any(|king| self.is_observed_by((attackers, by), king, Layer::Armed))
        } else {
            self.any_threat(royals, (attackers, by), |_| true)
        }
    }

    #[inline(always)]
    fn any_threat(
        self,
        victims: SquareSet,
        (attackers, by): (SquareSet, Side),
        mut wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        victims.into_iter().any(|victim| {
            self.any_observation((attackers, by), victim, Layer::Armed, |step, _| {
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
        self.any_threat(victims, (self.at.sides[by], by), |step| {
            let mut choices = Some(0);
            while let Some(code) = choices {
                let mut draft = Draft::new(self, by, Ply { step, choices: code }, None);
                if draft.play_in_check_test().is_ok() && wanted(&draft) {
                    return true;
                }
                choices = self.next_choices(&draft);
            }
            false
        })
    }

    /// The choices with which to play the draft's step next. If they are too many to number, the
    /// search is undecided.
    #[inline(always)]
    pub(crate) fn next_choices(self, draft: &Draft) -> Option<u64> {
        let code = draft.choices.next()?;
        let fits = if code == Choices::OVERFLOW { Answer::Undecided } else { Answer::Yes };
        self.rules.settle(fits).then_some(code)
    }
}
