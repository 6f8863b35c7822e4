//! Finds the *possible observers* of a square: a set of units that is quick to compute, and that
//! includes every real observer. Most fast paths and shortcuts argue from its being empty.
//!
//! A unit's *sight* is the set of squares on which it could capture if the other units stood
//! suitably. A rook on a1 has the whole a-file and first rank in sight, whatever is in the way. A
//! *route* is one way to such a square, and it is *open* if the other units do stand suitably.
//!
//! The guarantees decide how small the set can be made:
//!
//! - With `KEEPS_POWERS`, a unit observes only by an open route of its own walk.
//! - With `CHANGES_ONLY_ROYAL_POWERS` that still holds for the other units, and every royal unit is
//!   a possible observer.
//! - With `OBSERVES_BY_OWN_WALK`, a rule may hide units or let them set out elsewhere, so routes
//!   prove nothing. The square must still be in the unit's [`Sight`], from where it sets out.
//! - With none of these, every unit is a possible observer.
//!
//! Restraints and filters need no guarantee, since they only take observations away.

use std::sync::OnceLock;

use crate::board::{Kind, Side, Square, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::walks::{Field, Sight};
use crate::rules::fairy::{Guarantees, Rules, View};

/// Given a unit and its square, returns the squares from which it may set out to capture.
type StartSquares = dyn Fn(&Rules, Kind, Side, Square) -> SquareSet + Send + Sync;

/// What the shortcuts need to know of a rule that lets units set out from another square.
pub(crate) struct Relocation {
    pub(crate) includes_kings: bool,
    pub(crate) start_squares: Box<StartSquares>,
    /// The sight tables by walk and side, each made when it is first needed.
    sights: Box<[[OnceLock<Box<Sight>>; 2]; 256]>,
}

impl Relocation {
    pub(crate) fn new(includes_kings: bool, start_squares: Box<StartSquares>) -> Relocation {
        let sights = Box::new([const { [const { OnceLock::new() }; 2] }; 256]);
        Relocation { includes_kings, start_squares, sights }
    }

    fn sight<'a>(&'a self, view: View, kind: Kind, side: Side) -> &'a Sight {
        self.sights[kind.walk()][side as usize].get_or_init(|| {
            let own = &view.routes(kind, side).sight;
            Box::new(Sight::tabulate(|from| {
                let start_squares = (self.start_squares)(view.rules, kind, side, from).into_iter();
                start_squares.fold(SquareSet::EMPTY, |seen, start| seen | own.from(start))
            }))
        })
    }
}

/// Which of some squares a king could be captured on.
#[derive(Clone, Copy)]
pub(crate) struct Dangers {
    /// On these it would have a possible observer.
    pub(crate) possible: SquareSet,
    /// On these it could be captured for certain.
    pub(crate) certain: SquareSet,
}

/// What a unit is known to need in order to observe a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ObservationModel {
    /// It needs an open route of its own walk.
    Route,
    /// It needs such a route, unless it is royal.
    RouteUnlessRoyal,
    /// It needs to have the square in sight.
    Sight,
    /// Nothing is known, so any unit may observe any square.
    #[default]
    Unknown,
}

impl ObservationModel {
    pub(crate) fn of(rules: &Rules) -> ObservationModel {
        // The sight after two relocations in a row is not tabulated.
        let relocations = rules.powers.iter().filter(|it| it.relocation.is_some()).count();
        if !rules.prunings.has(Pruning::CheckShortcuts) {
            ObservationModel::Unknown
        } else if rules.guarantee(Guarantees::KEEPS_POWERS) {
            ObservationModel::Route
        } else if rules.guarantee(Guarantees::CHANGES_ONLY_ROYAL_POWERS) {
            ObservationModel::RouteUnlessRoyal
        } else if rules.guarantee(Guarantees::OBSERVES_BY_OWN_WALK) && relocations <= 1 {
            ObservationModel::Sight
        } else {
            ObservationModel::Unknown
        }
    }
}

impl Rules {
    #[inline(always)]
    pub(crate) fn relocation(&self) -> Option<&Relocation> {
        self.powers.iter().find_map(|it| it.relocation.as_ref())
    }
}

impl<'a> View<'a> {
    /// The sight table of the unit on a square, if it were of this kind. The table can be trusted
    /// only under the observation models `Route` and `Sight`.
    #[inline(always)]
    pub(crate) fn sight_as(self, kind: Kind, on: Square, side: Side) -> &'a Sight {
        if kind.halves().is_some() {
            Sight::EVERYTHING
        } else if self.rules.fast_paths.has_relocation {
            self.relocated_sight(kind, on, side)
        } else {
            &self.routes(kind, side).sight
        }
    }

    #[inline(never)]
    fn relocated_sight(self, kind: Kind, on: Square, side: Side) -> &'a Sight {
        match self.rules.relocation() {
            Some(it) if it.includes_kings || !self.at.royals.contains(on) => {
                it.sight(self, kind, side)
            }
            _ => &self.routes(kind, side).sight,
        }
    }

    #[inline(always)]
    pub(crate) fn sight_of(self, on: Square, side: Side) -> &'a Sight {
        self.sight_as(self.at.kind(on), on, side)
    }

    /// Those of the units that may observe the target. Nearly every check test ends here, because
    /// there is none.
    #[inline(always)]
    pub(crate) fn possible_observers(
        self,
        (units, side): (SquareSet, Side),
        target: Square,
    ) -> SquareSet {
        let at = self.at;
        if self.ep_pawn_for(side).contains(target) {
            return units;
        }
        let field = Field { units: at.units(), enemies: at.sides[!side], blocked: at.blocked() };
        self.possible_observers_in((units, side), target, field)
    }

    /// Like [`View::possible_observers`], but on the board `field`, and without captures en
    /// passant.
    #[inline(always)]
    pub(crate) fn possible_observers_in(
        self,
        (units, side): (SquareSet, Side),
        target: Square,
        field: Field,
    ) -> SquareSet {
        let mut possible_observers = match self.rules.fast_paths.observation_model {
            ObservationModel::Route => SquareSet::EMPTY,
            ObservationModel::RouteUnlessRoyal => units & self.at.royals,
            ObservationModel::Sight => return self.with_sight((units, side), target),
            ObservationModel::Unknown => return units,
        };
        // This loop has no branch that depends on the position, and leaves few units for the next.
        let mut unblocked = SquareSet::EMPTY;
        for from in units {
            let kind = self.at.kind(from);
            let has_way = self.routes(kind, side).has_clear_way(from, target, field);
            unblocked |= SquareSet(u64::from(has_way | kind.halves().is_some()) << from.index());
        }
        for from in unblocked {
            let kind = self.at.kind(from);
            if kind.halves().is_some()
                || self.routes(kind, side).has_open_route(from, target, field)
            {
                possible_observers |= from;
            }
        }
        possible_observers
    }

    /// Where the side's king would have a possible observer, if it went to one of these squares in
    /// place of whatever stands there. Captures en passant are left out.
    #[inline(always)]
    pub(crate) fn dangers(self, king: Square, side: Side, squares: SquareSet) -> Dangers {
        let (at, model) = (self.at, self.rules.fast_paths.observation_model);
        let (enemies, units) = (at.sides[!side] - king, at.units() - king);
        let field = Field { units, enemies: at.sides[side] - king, blocked: units | at.holes };
        let (mut listed, mut unlisted) = (SquareSet::EMPTY, SquareSet::EMPTY);
        match model {
            ObservationModel::Route => {
                for from in enemies {
                    let routes = self.routes(at.kind(from), !side);
                    if at.kind(from).halves().is_some() || routes.roams() {
                        unlisted = squares;
                    } else {
                        listed |= routes.observed_among(from, squares - listed, field);
                    }
                }
            }
            ObservationModel::Sight => unlisted = self.seen_by((enemies, !side)) & squares,
            _ => unlisted = squares,
        }
        let is_certain = self.rules.fast_paths.open_routes_capture;
        Dangers {
            possible: listed | unlisted,
            certain: if is_certain { listed } else { SquareSet::EMPTY },
        }
    }

    /// The squares that any of these units has in sight.
    #[inline(always)]
    pub(crate) fn seen_by(self, (units, side): (SquareSet, Side)) -> SquareSet {
        let mut seen = SquareSet::EMPTY;
        for from in units {
            seen |= self.sight_of(from, side).from(from);
        }
        seen
    }

    /// Includes every square on which the unit observes another, under any rules.
    #[inline]
    pub(crate) fn possible_targets(self, from: Square, side: Side) -> SquareSet {
        match self.rules.fast_paths.observation_model {
            ObservationModel::Route | ObservationModel::Sight => {
                self.sight_of(from, side).from(from) | self.ep_pawn_for(side)
            }
            _ => SquareSet::ALL,
        }
    }

    /// This is false only if the side is not in check. It needs `FastPaths::has_plain_checks`.
    #[inline(always)]
    pub(crate) fn may_be_in_check(self, side: Side) -> bool {
        for king in self.at.royals_of(side) {
            if self.possible_observers((self.at.sides[!side] - king, !side), king).any() {
                return true;
            }
        }
        false
    }

    /// The squares from which another unit's step could make one of these units a possible observer
    /// of a king that is not in check. A rook on a1 has the screens a2 and a3 for a king on a4.
    #[inline(always)]
    pub(crate) fn screens(self, (units, side): (SquareSet, Side), king: Square) -> SquareSet {
        let mut screens = SquareSet::EMPTY;
        for from in units {
            let kind = self.at.kind(from);
            if self.sight_of(from, side).from(from).contains(king) {
                screens |= match self.checks_by_routes(kind) {
                    true => self.routes(kind, side).screens(from, king),
                    false => SquareSet::ALL,
                };
            }
        }
        screens
    }

    /// Includes the [`View::screens`] that a unit of this kind would have on any square.
    #[inline(always)]
    pub(crate) fn screens_as(self, kind: Kind, side: Side, king: Square) -> SquareSet {
        match self.checks_by_routes(kind) {
            true => self.routes(kind, side).screens_of(king),
            false => SquareSet::ALL,
        }
    }

    /// Whether an open route in the kind's table is a check. Otherwise a unit may have one to a king
    /// that is not in check, and any step could turn it into a check.
    #[inline(always)]
    fn checks_by_routes(self, kind: Kind) -> bool {
        self.rules.fast_paths.open_routes_capture && kind.halves().is_none()
    }

    #[inline(never)]
    fn with_sight(self, (units, side): (SquareSet, Side), target: Square) -> SquareSet {
        units.into_iter().filter(|&on| self.sight_of(on, side).from(on).contains(target)).collect()
    }
}
