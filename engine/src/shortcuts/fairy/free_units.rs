//! Skips last moves that cannot stalemate, because they leave a move to a unit besides the king.
//!
//! A defender is *free* if its walk leads to an empty square whatever else is on the board, and no
//! attacker is on a line to the king that the defender could open. With `FastPaths::has_free_units`
//! that step is legal unless it leaves the king a possible observer. In a stalemate the king is not
//! in check, so a last move that has no effects can take the step away in only three ways:
//!
//! - It captures the defender.
//! - It arrives on the defender's only such square.
//! - It pins the defender: it arrives with the king in sight, by a route that the defender screens.
//!
//! Say that Black has a rook and a knight that are free. White's king pins nothing and captures only
//! one of them, so none of its steps is played.
//!
//! A neutral unit can be free too, if it has a step that cannot check its own king, but then the
//! attacker may also move it.
//!
//! Where a check may be forbidden, the step must not be able to give one, by itself or by opening a
//! line. The last move can change that if it is made by a king or by a neutral unit.

use crate::board::{Kind, Square, SquareSet};
use crate::rules::fairy::View;

/// Two free defenders rule out nearly every move, so no more are looked for.
#[derive(Clone, Copy, Default)]
pub(super) struct FreeUnits([Option<FreeUnit>; 2]);

#[derive(Clone, Copy)]
struct FreeUnit {
    on: Square,
    /// Where its steps end.
    arrivals: SquareSet,
}

impl FreeUnit {
    /// The squares of `among` on which the attacker on `from` could make all this unit's steps give
    /// check, if it arrives as this kind.
    #[inline(always)]
    fn made_to_check(
        self,
        view: View,
        (from, kind): (Square, Kind),
        among: SquareSet,
    ) -> SquareSet {
        let (at, side, mut squares) = (view.at, !view.at.to_move, SquareSet::EMPTY);
        if at.royals.contains(from) {
            let usual = view.routes(kind, !side).possible_arrivals(from);
            squares = among - usual;
            for to in among & usual {
                if (self.arrivals - view.sight_of(self.on, side).towards(to) - to).is_empty()
                    || view.screens((at.sides[side], side), to).contains(self.on)
                {
                    squares |= to;
                }
            }
        } else if at.sides[side].contains(from) {
            for target in at.royals_of(!side) {
                if view.screens_as(kind, side, target).contains(self.on) {
                    squares |= view.sight_as(kind, from, side).towards(target);
                }
            }
        }
        squares
    }
}

impl FreeUnits {
    /// Finds free units of the side that is not to move, whose only king stands on this square.
    #[inline(always)]
    pub(super) fn of(view: View, king: Square) -> FreeUnits {
        let (rules, at, side) = (view.rules, view.at, !view.at.to_move);
        let (mut found, mut count) = (FreeUnits::default(), 0);
        let mut units = at.sides[side] - king;
        if !rules.fast_paths.has_free_units[side] || units.is_empty() {
            return found;
        }
        units -= view.screens((at.sides[!side], !side), king);
        let spared = match rules.fast_paths.may_forbid_checks {
            true => at.royals_of(!side),
            false => SquareSet::EMPTY,
        };
        for target in spared {
            units -= view.screens((at.sides[side], side), target);
        }
        for on in units {
            let mut arrivals = view.ready_arrivals(on, side) - at.blocked();
            let is_neutral = at.sides[!side].contains(on);
            if at.kind(on).is_pawn() && (is_neutral || !rules.fast_paths.has_plain_promotions) {
                arrivals -= rules.promotions.all_squares();
            }
            if is_neutral {
                arrivals -= view.sight_of(on, !side).towards(king);
            }
            for target in spared {
                arrivals -= view.sight_of(on, side).towards(target);
            }
            if arrivals.any() && at.kind(on).halves().is_none() {
                found.0[count] = Some(FreeUnit { on, arrivals });
                count += 1;
                if count == found.0.len() {
                    break;
                }
            }
        }
        found
    }

    /// The squares of `among` on which the attacker on `from` could stop all these units, if it
    /// arrives as this kind and captures only there.
    #[inline(always)]
    pub(super) fn stopping(
        self,
        view: View,
        king: Square,
        (from, kind): (Square, Kind),
        mut among: SquareSet,
    ) -> SquareSet {
        let side = view.at.to_move;
        for unit in self.0.into_iter().flatten().filter(|it| it.on != from) {
            let mut stopping = SquareSet::of(unit.on);
            if !unit.arrivals.has_several() {
                stopping |= unit.arrivals;
            }
            if view.screens_as(kind, side, king).contains(unit.on) {
                stopping |= view.sight_as(kind, from, side).towards(king);
            }
            if view.rules.fast_paths.may_forbid_checks {
                stopping |= unit.made_to_check(view, (from, kind), among);
            }
            among &= stopping;
        }
        among
    }
}
