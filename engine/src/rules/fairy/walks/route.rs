//! A route is one way to move, with the squares that must be empty or occupied for it.
//!
//! A grasshopper's route from a1 to a4, for example, needs a2 empty and a hurdle on a3.

use crate::board::{Square, SquareSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) to: Square,
    /// The square on which it captures. That is `to`, except for a locust or a marine piece.
    pub(crate) victim: Square,
    /// The squares that must be empty.
    pub(crate) clear: SquareSet,
    /// The squares that must each hold a hurdle.
    pub(crate) hurdles: SquareSet,
    pub(super) hurdle: Hurdle,
    pub(crate) is_quiet: bool,
    pub(crate) captures: bool,
    /// Whether it is a pawn's capture, and so can also capture en passant.
    pub(super) is_pawn_capture: bool,
    /// On how many of the unit's tracks it lies. A rose's first leap lies on two circles.
    pub(crate) tracks: u8,
}

/// What counts as a hurdle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hurdle {
    Unit,
    Enemy,
    /// A unit or a hole.
    Obstacle,
}

/// The occupied squares, as one moving unit sees them.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) units: SquareSet,
    pub(crate) enemies: SquareSet,
    /// Units and holes.
    pub(crate) blocked: SquareSet,
}

impl Field {
    /// The same board with an enemy on this square, in place of whatever stands there.
    #[inline(always)]
    pub(crate) fn with_enemy(self, on: Square) -> Field {
        Field { units: self.units | on, enemies: self.enemies | on, blocked: self.blocked | on }
    }
}

impl Route {
    pub(crate) fn to(to: Square, clear: SquareSet) -> Route {
        let (hurdles, hurdle) = (SquareSet::EMPTY, Hurdle::Unit);
        Route {
            to,
            victim: to,
            clear,
            hurdles,
            hurdle,
            is_quiet: true,
            captures: true,
            is_pawn_capture: false,
            tracks: 1,
        }
    }

    pub(super) fn over(self, hurdle: Square) -> Route {
        Route { hurdles: self.hurdles | hurdle, ..self }
    }

    pub(super) fn as_pawn_capture(self) -> Route {
        Route { is_quiet: false, is_pawn_capture: true, ..self }
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, field: Field) -> bool {
        (self.clear & field.blocked | self.missing_hurdles(field)).is_empty()
    }

    #[inline(always)]
    fn missing_hurdles(&self, field: Field) -> SquareSet {
        self.hurdles - [field.units, field.enemies, field.blocked][self.hurdle as usize]
    }

    /// For a closed route, the square that a unit must leave or enter to open it. The set is empty
    /// if no single move could open it.
    #[inline(always)]
    pub(crate) fn opening_square(&self, field: Field) -> SquareSet {
        let (blockers, missing) = (self.clear & field.blocked, self.missing_hurdles(field));
        match missing.any() {
            _ if blockers.has_several() || missing.has_several() => SquareSet::EMPTY,
            true => missing,
            false => blockers,
        }
    }

    #[inline(always)]
    pub(crate) fn has_hurdles(&self) -> bool {
        self.hurdles.any()
    }

    /// The squares whose contents decide whether the route is open.
    #[inline(always)]
    pub(crate) fn concerns(&self) -> SquareSet {
        self.clear | self.hurdles
    }
}
