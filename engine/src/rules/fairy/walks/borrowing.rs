//! Orphans and friends, which have no walk of their own.
//!
//! An orphan moves as every enemy unit that observes it, and a friend as every unit of its own side
//! that does. Each passes what it has borrowed on to the orphans or friends that it then observes.

use smallvec::{SmallVec, smallvec};

use crate::board::{Kind, Side, Square, SquareSet};
use crate::rules::fairy::{Layer, Power, Powers, Rules, Step, Steps, View};

impl Kind {
    pub(crate) const DUMMY: Kind = Kind::coded("DU");
    pub(crate) const ORPHAN: Kind = Kind::coded("O");
    const FRIEND: Kind = Kind::coded("F");

    pub(crate) fn borrows(self) -> bool {
        [Kind::ORPHAN, Kind::FRIEND].contains(&self)
    }
}

pub(crate) fn install(rules: &mut Rules) {
    if !rules.task.kinds().iter().chain(&rules.promotions.kinds).any(|it| it.borrows()) {
        return;
    }
    rules.adapt(|view, from, side, powers| {
        let direct = view.without_approach();
        if direct.exemptions == view.exemptions {
            return borrow(view, from, side, powers);
        }
        // A unit that approaches its victim captures by what it borrows once it has got there.
        let mut quiet: Powers = powers.iter().filter(|it| it.walk.borrows()).copied().collect();
        borrow(direct, from, side, &mut quiet);
        powers.extend(quiet.into_iter().map(|it| Power { captures: false, observes: false, ..it }));
    });
}

fn borrow(view: View, from: Square, side: Side, powers: &mut Powers) {
    for power in std::mem::take(powers) {
        if !power.walk.borrows() {
            powers.push(power);
            continue;
        }
        let mut walks: SmallVec<[Kind; 32]> =
            view.at.units().into_iter().map(|on| view.at.kind(on)).collect();
        walks.sort_unstable();
        walks.dedup();
        let loan = |walk| Loan { view, borrower: power.walk, walk };
        walks.retain(|walk| !walk.borrows() && loan(*walk).reaches(from, side, from.into()));
        powers.extend(walks.into_iter().map(|walk| power.borrowing(walk)));
    }
}

impl View<'_> {
    /// The walks that an orphan or a friend borrows where it stands.
    pub(crate) fn borrowed_powers(self, from: Square, side: Side) -> Powers {
        let mut powers = smallvec![self.own_power(from)];
        borrow(self, from, side, &mut powers);
        powers
    }

    /// The steps that the unit's kind allows, with no condition applied.
    pub(crate) fn bare_steps(self, from: Square, side: Side) -> Steps {
        let view = self.without_approach();
        let mut steps = Steps::new();
        if !view.at.kind(from).borrows() {
            view.push_steps(from, side, view.own_power(from), &mut steps);
            return steps;
        }
        for power in view.borrowed_powers(from, side) {
            view.push_steps(from, side, power, &mut steps);
        }
        steps
    }

    /// The squares on which those steps end.
    #[inline]
    pub(crate) fn bare_ends(self, from: Square, side: Side) -> SquareSet {
        let (power, kind) = (self.own_power(from), self.at.kind(from));
        let routes = self.routes(kind, side);
        if kind.borrows() || kind.halves().is_some() || !routes.captures_as_it_moves() {
            return self.bare_steps(from, side).iter().map(|step| step.to).collect();
        }
        routes.reach(from, self.field(power, side)) - (self.at.blocked() - self.capturable(side))
    }

    /// Where those that capture nothing lead.
    pub(crate) fn bare_arrivals(self, from: Square, side: Side) -> SquareSet {
        if !self.at.kind(from).borrows() {
            return self.quiet_arrivals(self.own_power(from), side);
        }
        let steps = self.bare_steps(from, side).into_iter();
        steps.filter(|step| !step.captures()).map(|step| step.to).collect()
    }
}

impl Power {
    /// As a pawn, an orphan is not stuck on its first rank.
    fn borrowing(self, walk: Kind) -> Power {
        let first_rank_advance = self.first_rank_advance.max((self.kind == Kind::ORPHAN).into());
        Power { walk, first_rank_advance, ..self }
    }
}

struct Loan<'a> {
    view: View<'a>,
    borrower: Kind,
    walk: Kind,
}

impl Loan<'_> {
    /// Whether the walk is handed to the unit on `target`, by a chain that avoids `visited`.
    fn reaches(&self, target: Square, side: Side, visited: SquareSet) -> bool {
        let Loan { view, borrower, walk } = *self;
        let lender = if borrower == Kind::ORPHAN { !side } else { side };
        let passes_on = |from: Square| {
            let power = view.own_power(from).borrowing(walk);
            let is_allowed = |to| view.rules.geometry[lender][from.index()].contains(to);
            let observes =
                |it: Step| is_allowed(it.to) && !view.is_barred(it, lender, Layer::Untied);
            view.any_capture_on((from, lender), power, target, observes)
                && self.reaches(from, lender, visited | from)
        };
        // With no other rule about powers, only units of that kind can lend the walk.
        let lenders = if view.rules.powers.len() == 1 {
            view.at.of_kind(lender, walk)
        } else {
            view.at.sides[lender]
        };
        view.any_observation((lenders, lender), target, Layer::Untied, |_, kind| kind == walk)
            || (view.at.of_kind(lender, borrower) - visited).into_iter().any(passes_on)
    }
}
