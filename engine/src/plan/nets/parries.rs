//! Finds what is wrong with a net: a move that the defending side could still make.
//!
//! A parry is reported only if the rules make it certain. Where they do not, the net is taken to
//! have no such flaw, which lets more lines through and so loses none.

use super::escapes::Escape;
use super::net::{Ending, Net, Parry};
use super::weaver::Weaver;
use crate::board::{Colour, Side, Square, SquareSet};
use crate::plan::forms::Placement;
use crate::rules::fairy::walks::{Field, Route};

impl Weaver<'_> {
    /// Whether the net's own units leave the king observed after the parry.
    #[inline(always)]
    fn is_refuted(&self, net: &Net, parry: &Parry, king: Square) -> bool {
        for on in parry.attackers {
            if self.tables.observes(!net.side, self.placed(on), king, parry.scene()) {
                return true;
            }
        }
        let moved = self.moved_neutral(parry);
        moved.is_some_and(|it| self.tables.observes(!net.side, it, king, parry.scene()))
    }

    /// A neutral unit that parries is still an attacker.
    #[inline(always)]
    pub(super) fn moved_neutral(&self, parry: &Parry) -> Option<Placement> {
        let (_, moved) = parry.mover?;
        (self.tables.forms.get(moved.form).unit.colour == Colour::Neutral).then_some(moved)
    }

    /// A move of the king, or a check that it would give to the other king.
    #[inline(always)]
    pub(super) fn move_of_king(&self, net: &Net) -> Option<Parry> {
        if matches!(net.ending, Ending::Forced { king_moves: true, .. }) {
            return None;
        }
        let flights = self.tables.flights(net.side, self.placed(net.king()));
        for on in flights & net.attackers() {
            if let Some(parry) = self.capture_by_king(net, on) {
                return Some(parry);
            }
        }
        self.hardest_flight(net, flights - net.occupied)
    }

    /// What follows if the king captures this unit, where that is certain to be an escape.
    #[inline(always)]
    pub(super) fn escape(&self, net: &Net, victim: Placement) -> Option<Escape> {
        self.tables.escape(net.side, self.placed(net.king()), victim)
    }

    #[inline(always)]
    fn capture_by_king(&self, net: &Net, on: Square) -> Option<Parry> {
        let Escape { to, returns, spoilers } =
            self.escape(net, self.placed(on)).filter(|it| !it.spoilers.meets(net.occupied))?;
        if net.kings[!net.side] == Some(on) {
            return Some(Parry::check(spoilers));
        }
        let parry = Parry {
            king: Some(to),
            occupied: (net.occupied - net.king() - on) | returns | to,
            left: self.tables.left_on(net.king()),
            attackers: net.attackers() - on,
            ..Parry::check(spoilers)
        };
        (!self.is_refuted(net, &parry, to) && !self.may_give_check(net, &parry)).then_some(parry)
    }

    /// Of several flights it takes the one with the fewest remedies, to keep the tree narrow.
    #[inline(always)]
    fn hardest_flight(&self, net: &Net, mut flights: SquareSet) -> Option<Parry> {
        let step = |to: Square| Parry {
            king: Some(to),
            occupied: (net.occupied - net.king()) | to,
            left: self.tables.left_on(net.king()),
            attackers: net.attackers(),
            may_capture: true,
            ..Parry::check(to.into())
        };
        for on in net.attackers() {
            let attacker = self.placed(on);
            for to in self.tables.sight(!net.side, attacker.form).from(on) & flights {
                if self.tables.observes(!net.side, attacker, to, step(to).scene()) {
                    flights -= to;
                }
            }
        }
        if self.tables.certainty.may_forbid_checks {
            flights =
                flights.into_iter().filter(|&to| !self.may_give_check(net, &step(to))).collect();
        }
        match flights.has_several() {
            true => self.with_fewest_remedies(net, flights).map(step),
            false => flights.first().map(step),
        }
    }

    /// The board as a unit sees it whose route must be open for certain. Which units count as its
    /// enemies is not worked out, so a route that needs an enemy as its hurdle counts as closed.
    #[inline(always)]
    fn sure_field(&self, net: &Net) -> Field {
        let units = net.units[Side::White] | net.units[Side::Black];
        Field { units, enemies: SquareSet::EMPTY, blocked: net.occupied }
    }

    /// A check where the ending has none.
    #[inline(always)]
    pub(super) fn unwanted_check(&self, net: &Net) -> Option<Parry> {
        let (field, king) = (self.sure_field(net), net.king());
        for on in Some(net.attackers()).filter(|_| self.tables.certainty.has_sure_checks)? {
            let mut routes =
                self.tables.clear_routes(!net.side, self.placed(on), king, net.occupied);
            if let Some(route) = routes.find(|it| it.is_open(field)) {
                return Some(Parry::check((route.clear | route.to) - king));
            }
        }
        None
    }

    /// A move of a placed unit other than the king. In a mate, only the moves that could lift the
    /// check are tried.
    #[inline(always)]
    pub(super) fn defence(&self, net: &Net) -> Option<Parry> {
        let (tables, field) = (self.tables, self.sure_field(net));
        for from in Some(net.defenders()).filter(|_| tables.certainty.has_sure_steps)? {
            let routes = tables.routes(net.side, self.placed(from).form);
            let allowed = tables.allowed(net.side, from);
            let wanted = if net.ending.is_check() { net.checking } else { SquareSet::ALL };
            let mut victims = routes.victims(from) & net.attackers() & wanted & allowed;
            victims -= net.kings[!net.side].into_iter().collect::<SquareSet>();
            for victim in Some(victims).filter(|_| tables.has_plain_captures()).unwrap_or_default()
            {
                let mut captures = routes.against(from, victim).iter().filter(|it| it.to == victim);
                if let Some(parry) = captures.find_map(|it| self.defence_by(net, from, it)) {
                    return Some(parry);
                }
            }
            let wanted = if wanted.contains(from) { SquareSet::ALL } else { net.clear };
            let arrivals = routes.quiet_arrivals(from, field) & wanted & allowed;
            // The shortest steps are the hardest to stop, and so have the fewest remedies.
            let near = arrivals & SquareSet::of(from).neighbours();
            for to in near.into_iter().chain(arrivals - near) {
                let mut steps = routes.quietly_to(from, to);
                if let Some(parry) = steps.find_map(|it| self.defence_by(net, from, &it)) {
                    return Some(parry);
                }
            }
        }
        None
    }

    /// The parry that a defender has along a route, unless the net's own units stop it. A pawn has
    /// one if any of its promotions is.
    #[inline(always)]
    pub(super) fn defence_by(&self, net: &Net, from: Square, route: &Route) -> Option<Parry> {
        let (tables, defender, king) = (self.tables, self.placed(from), net.king());
        if !route.is_open(self.sure_field(net))
            || tables.seen_by_left(net.side, defender).contains(king)
        {
            return None;
        }
        for &form in tables.forms_on_arrival(net.side, &defender, route.to) {
            let parry = Parry {
                king: Some(king),
                occupied: (net.occupied - from) | route.to,
                left: tables.left_on(from),
                attackers: net.attackers() - from - route.to,
                mover: Some((from, Placement { form, on: route.to })),
                ..Parry::check((route.clear | route.to) - net.occupied)
            };
            if !self.is_refuted(net, &parry, king) && !self.may_give_check(net, &parry) {
                let may_capture = route.concerns().is_empty()
                    && self.captures_alike(net, defender, route.to.into());
                return Some(Parry { may_capture, ..parry });
            }
        }
        None
    }
}
