//! Who might observe a square: a quick overestimate, from which every shortcut argues.
//!
//! Where no rule changes powers, a unit observes a square only by an open route of its own walk.
//! Where rules hide units or let them set out elsewhere, the square must still be in its
//! [`Sight`]. Restraints and filters can only take observations away.

use std::sync::OnceLock;

use crate::board::{Kind, Side, Square, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::walks::{Field, Sight};
use crate::rules::fairy::{Rules, Scope, View};

/// The squares from which a unit that stands on a square observes.
type Lookouts = dyn Fn(&Rules, Kind, Side, Square) -> SquareSet + Send + Sync;

/// What the shortcuts need to know of a rule that lets units set out from another square.
pub(crate) struct Sortie {
    includes_kings: bool,
    /// Whether every king keeps its own quiet moves.
    pub(crate) keeps_flights: bool,
    lookouts: Box<Lookouts>,
    /// By walk and side.
    sights: Box<[[OnceLock<Box<Sight>>; 2]; 256]>,
}

impl Sortie {
    pub(crate) fn new(
        includes_kings: bool,
        keeps_quiet_moves: bool,
        lookouts: Box<Lookouts>,
    ) -> Sortie {
        let sights = Box::new([const { [const { OnceLock::new() }; 2] }; 256]);
        Sortie {
            includes_kings,
            keeps_flights: keeps_quiet_moves || !includes_kings,
            lookouts,
            sights,
        }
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
    CommonersRoute,
    Sight,
    #[default]
    Unknown,
}

impl ObservationModel {
    pub(crate) fn of(rules: &Rules) -> ObservationModel {
        let count = |is: fn(&Scope) -> bool| rules.powers.iter().filter(|it| is(&it.scope)).count();
        let royal = count(|it| matches!(it, Scope::Royals));
        let sorties = count(|it| matches!(it, Scope::Sortie(_)));
        let hiding = count(|it| matches!(it, Scope::Hides));
        match rules.powers.len() {
            _ if !rules.prunings.has(Pruning::CheckShortcuts) => ObservationModel::Unknown,
            0 => ObservationModel::Route,
            all if all == royal => ObservationModel::CommonersRoute,
            all if all == sorties + hiding && sorties <= 1 => ObservationModel::Sight,
            _ => ObservationModel::Unknown,
        }
    }
}

impl Rules {
    #[inline(always)]
    pub(crate) fn sortie(&self) -> Option<&Sortie> {
        self.powers.iter().find_map(|it| match &it.scope {
            Scope::Sortie(sortie) => Some(sortie),
            _ => None,
        })
    }
}

impl<'a> View<'a> {
    /// Of the unit on a square, were it of this kind. The optics are `Route` or `Sight`.
    #[inline(always)]
    pub(crate) fn sight_as(self, kind: Kind, on: Square, side: Side) -> &'a Sight {
        match self.rules.sortie() {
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
            ObservationModel::CommonersRoute => units & self.at.royals,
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
