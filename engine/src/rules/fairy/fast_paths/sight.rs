//! Who might observe a square: a quick overestimate, from which every shortcut argues.
//!
//! Where no rule changes powers, a unit observes a square only by an open route of its own walk.
//! Where rules hide units or let them set out elsewhere, the square must still be in its
//! [`Sight`]. Restraints and filters can only take observations away.

use std::sync::OnceLock;

use crate::board::{Kind, Side, Square, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::walks::{Field, Sight};
use crate::rules::fairy::{Guarantees, Rules, View};

/// The squares from which a unit that stands on a square observes.
type Lookouts = dyn Fn(&Rules, Kind, Side, Square) -> SquareSet + Send + Sync;

/// What the shortcuts need to know of a rule that lets units set out from another square.
pub(crate) struct Relocation {
    pub(crate) includes_kings: bool,
    pub(crate) lookouts: Box<Lookouts>,
    /// By walk and side.
    sights: Box<[[OnceLock<Box<Sight>>; 2]; 256]>,
}

impl Relocation {
    pub(crate) fn new(includes_kings: bool, lookouts: Box<Lookouts>) -> Relocation {
        let sights = Box::new([const { [const { OnceLock::new() }; 2] }; 256]);
        Relocation { includes_kings, lookouts, sights }
    }

    fn sight<'a>(&'a self, view: View, kind: Kind, side: Side) -> &'a Sight {
        self.sights[kind.walk()][side as usize].get_or_init(|| {
            let own = &view.routes(kind, side).sight;
            Box::new(Sight::tabulate(|from| {
                let lookouts = (self.lookouts)(view.rules, kind, side, from).into_iter();
                lookouts.fold(SquareSet::EMPTY, |seen, lookout| seen | own.from(lookout))
            }))
        })
    }
}

/// What an observation is known to need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ObservationModel {
    Route,
    /// The same, except from a royal unit.
    RouteUnlessRoyal,
    Sight,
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
    /// Of the unit on a square, were it of this kind. The optics are `Route` or `Sight`.
    #[inline(always)]
    pub(crate) fn sight_as(self, kind: Kind, on: Square, side: Side) -> &'a Sight {
        match self.rules.relocation() {
            _ if kind.halves().is_some() => Sight::EVERYTHING,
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

    /// Includes those of the units that observe the target. Nearly every check test ends here.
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

    /// The same on another board, en passant aside.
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
        for from in units {
            let kind = self.at.kind(from);
            if kind.halves().is_some() || self.routes(kind, side).may_capture(from, target, field) {
                possible_observers |= from;
            }
        }
        possible_observers
    }

    #[inline(never)]
    fn with_sight(self, (units, side): (SquareSet, Side), target: Square) -> SquareSet {
        units.into_iter().filter(|&on| self.sight_of(on, side).from(on).contains(target)).collect()
    }
}
