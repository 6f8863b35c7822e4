//! The last move but one of a helpmate or helpstalemate: only steps after which the king's field
//! could be covered.
//!
//! Whatever the side plays quietly, the opponent's last move then brings one unit to a square that
//! it could reach on some board. Count as covered every square that is occupied, or in the sight of
//! one of the opponent's units then. A flight that is not covered is legal, as in [`super::net`].
//! So a step of the king must go where all its flights could be covered, and a step of another unit
//! must fill the only one that could not.

use super::capture_impact::CaptureImpact;
use crate::board::{Kind, Side, Square, SquareSet, attacks};
use crate::pruning::Pruning;
use crate::rules::fairy::walks::Sight;
use crate::rules::fairy::{Guarantees, View};

/// What the argument needs, besides a king whose flights are legal unless they are observed.
const NEEDS: Guarantees = Guarantees::ADDS_ONLY_TO_CAPTURES
    .union(Guarantees::NEVER_REVIVES_A_KING)
    .union(Guarantees::FLAT_BOARD);

/// The quiet steps that are worth playing.
pub(crate) struct PenultimateFilter {
    king: Square,
    king_to: SquareSet,
    others_to: SquareSet,
    pawns_to: SquareSet,
}

impl PenultimateFilter {
    #[inline(always)]
    pub(crate) fn of(view: View, must_check: bool) -> Option<PenultimateFilter> {
        let (rules, at, side) = (view.rules, view.at, view.at.to_move);
        let (king, _) = view.king_steps(side).filter(|&(king, _)| view.may_argue_about(king))?;
        let (none, ends) = (SquareSet::EMPTY, rules.promotions.all_squares());
        let mut found = PenultimateFilter { king, king_to: none, others_to: none, pawns_to: ends };
        let (mut seen, mut seen_twice) = (none, none);
        for from in at.sides[!side] {
            let sight = view.sight_of(from, !side).from(from);
            (seen, seen_twice) = (seen | sight, seen_twice | seen & sight);
        }
        // Where a capture may do more than remove its victim, there must be none to make.
        if CaptureImpact::under(rules) != CaptureImpact::Nothing
            || !rules.guarantee(Guarantees::ADDS_NO_STEPS)
            || rules.relocation().is_some()
        {
            if seen.meets(view.prey(!side) - king) {
                return None;
            }
            // A pawn can also be captured en passant.
            (found.others_to, found.pawns_to) = (seen, SquareSet::ALL);
        }
        let filled = at.blocked() - king;
        for from in at.sides[!side] {
            let kind = at.kind(from);
            let others = seen_twice | (seen - view.sight_of(from, !side).from(from));
            let mut consider = |sight: &Sight, to: Square| {
                let observed = others | sight.from(to);
                found.add(
                    if must_check { observed } else { SquareSet::ALL },
                    observed | filled | to,
                );
            };
            let arrivals = view.routes(kind, !side).possible_arrivals(from);
            let sight = view.sight_of(from, !side);
            for to in if kind.halves().is_some() { SquareSet::ALL } else { arrivals } {
                consider(sight, to);
                if rules.promotions.may_promote(kind, to) {
                    for &kind in rules.promotions.open_to(kind) {
                        consider(view.sight_as(kind, from, !side), to);
                    }
                }
            }
        }
        Some(found)
    }

    /// Allows for one last move, by where it could check and what it could cover.
    #[inline(always)]
    fn add(&mut self, checked: SquareSet, covered: SquareSet) {
        self.king_to |= checked - (!covered).neighbours();
        let flights = attacks::king(self.king) - covered;
        if checked.contains(self.king) & !flights.has_several() {
            self.others_to |= if flights.any() { flights } else { SquareSet::ALL };
        }
    }

    /// Includes the arrivals of a unit's quiet steps that are worth playing.
    #[inline(always)]
    pub(crate) fn limit(&self, view: View, from: Square) -> SquareSet {
        let (at, side) = (view.at, view.at.to_move);
        if from == self.king {
            return self.king_to;
        } else if at.sides[!side].contains(from) {
            return SquareSet::ALL;
        }
        let mut limit = self.others_to;
        if at.kind(from).is_pawn() || at.kind(from).has_double_step() {
            limit |= self.pawns_to;
        }
        if view.rules.fast_paths.may_forbid_checks {
            let sight = view.sight_of(from, side);
            limit =
                view.king_range(!side).into_iter().fold(limit, |all, it| all | sight.towards(it));
        }
        limit
    }
}

impl View<'_> {
    /// Whether the king on this square flees as an orthodox one does, and the opponent's last move
    /// is a step of some unit's walk that leaves the king where it is.
    #[inline(always)]
    fn may_argue_about(self, king: Square) -> bool {
        let (rules, at, side) = (self.rules, self.at, self.at.to_move);
        rules.prunings.has(Pruning::FlightsInTwo)
            && rules.fast_paths.has_open_board[side]
            && rules.guarantee(NEEDS)
            && !self.has_pending_effect()
            && at.kind(king) == Kind::KING
            && at.royals_of(side) - at.sides[!side] == SquareSet::of(king)
            && !at.royals_of(side).has_several()
            && !at.unmoved.meets(at.sides[!side] & (SquareSet::file(4) | at.royals))
            && (!rules.fast_paths.may_forbid_checks || self.gives_no_check_by_fleeing(king))
    }

    /// Whether the other king stays out of sight, unless a unit comes to see it or a flight is next
    /// to it. Such a flight counts as covered.
    fn gives_no_check_by_fleeing(self, king: Square) -> bool {
        let (at, side) = (self.at, self.at.to_move);
        let sees_it = |from| self.sight_of(from, side).from(from).meets(self.king_range(!side));
        self.rules.relocation().is_none()
            && !at.sides[side].meets(at.sides[!side])
            && at.royals_of(!side).into_iter().all(|on| at.kind(on) == Kind::KING)
            && !(at.sides[side] - king).into_iter().any(sees_it)
    }

    /// Where the side's kings are, or could be after a step.
    #[inline(always)]
    fn king_range(self, side: Side) -> SquareSet {
        self.at.royals_of(side) | self.at.royals_of(side).neighbours()
    }
}
