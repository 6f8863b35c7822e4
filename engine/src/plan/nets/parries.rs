//! Finds what is wrong with a net: a move that the defending side could still make.
//!
//! A parry is reported only if the rules make it certain. Where they do not, the net is taken to
//! have no such flaw, which lets more lines through and so loses none.

use super::escapes::Escape;
use super::net::{Ending, Net, Parry};
use super::weaver::Weaver;
use crate::board::{Colour, Square, SquareSet};
use crate::plan::forms::Placement;
use crate::rules::fairy::walks::{Field, Route};

impl Weaver<'_> {
    /// Whether the net's own units leave the king observed after the parry.
    #[inline(always)]
    fn is_refuted(&self, net: &Net, parry: &Parry, king: Square) -> bool {
        let observes = |attacker| self.tables.observes(!net.side, attacker, king, parry.occupied);
        parry.attackers.into_iter().any(|on| observes(self.placed(on)))
            || self.moved_neutral(parry).is_some_and(observes)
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
        let flights = self.tables.flights(net.side, self.placed(net.king()));
        if matches!(net.ending, Ending::Forced { king_moves: true, .. }) {
            return None;
        }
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
            attackers: net.attackers() - on,
            ..Parry::check(spoilers)
        };
        (!self.is_refuted(net, &parry, to)).then_some(parry)
    }

    /// Of several flights it takes the one with the fewest remedies, to keep the tree narrow.
    #[inline(always)]
    fn hardest_flight(&self, net: &Net, mut flights: SquareSet) -> Option<Parry> {
        let (by, vacated) = (!net.side, net.occupied - net.king());
        for on in net.attackers() {
            let attacker = self.placed(on);
            for to in self.tables.routes(by, attacker.form).victims(on) & flights {
                if self.tables.observes(by, attacker, to, vacated | to) {
                    flights -= to;
                }
            }
        }
        let to = match flights.has_several() {
            true => self.with_fewest_remedies(net, flights)?,
            false => flights.first()?,
        };
        Some(Parry {
            king: Some(to),
            occupied: vacated | to,
            attackers: net.attackers(),
            may_capture: true,
            ..Parry::check(to.into())
        })
    }

    /// The board as a unit sees it whose route must be open for certain. Which units count as its
    /// enemies is not worked out, so a route that needs an enemy as its hurdle counts as closed.
    #[inline(always)]
    fn sure_field(&self, net: &Net) -> Field {
        let units = net.occupied - self.tables.holes;
        Field { units, enemies: SquareSet::EMPTY, blocked: net.occupied }
    }

    /// A check where the ending has none.
    #[inline(always)]
    pub(super) fn unwanted_check(&self, net: &Net) -> Option<Parry> {
        let (field, king) = (self.sure_field(net), net.king());
        for on in Some(net.attackers()).filter(|_| self.tables.has_sure_checks)? {
            let mut routes =
                self.tables.clear_routes(!net.side, self.placed(on), king, net.occupied);
            if let Some(route) = routes.find(|it| it.is_open(field)) {
                return Some(Parry::check((route.clear | route.to) - king));
            }
        }
        None
    }

    /// The squares on which a defender's move may end, less those on which it would promote to a
    /// unit whose lines matter. What that unit would observe is not worked out.
    #[inline(always)]
    pub(super) fn judged_arrivals(&self, net: &Net, defender: Placement) -> SquareSet {
        let (unit, allowed) =
            (self.tables.forms.get(defender.form).unit, self.tables.allowed(net.side, defender.on));
        let lines_matter = unit.colour == Colour::Neutral || net.ending.is_zugzwang();
        if lines_matter && unit.kind.is_pawn() {
            allowed - self.tables.promotion_squares
        } else {
            allowed
        }
    }

    /// A move of a placed unit other than the king. In a mate, only the moves that could lift the
    /// check are tried.
    #[inline(always)]
    pub(super) fn defence(&self, net: &Net) -> Option<Parry> {
        let (tables, field) = (self.tables, self.sure_field(net));
        for from in Some(net.defenders()).filter(|_| tables.has_sure_steps)? {
            let routes = tables.routes(net.side, self.placed(from).form);
            let allowed = self.judged_arrivals(net, self.placed(from));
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

    /// The parry that a defender has along a route, unless the net's own units stop it.
    #[inline(always)]
    pub(super) fn defence_by(&self, net: &Net, from: Square, route: &Route) -> Option<Parry> {
        let parry = Parry {
            king: Some(net.king()),
            occupied: (net.occupied - from) | route.to,
            attackers: net.attackers() - from - route.to,
            mover: Some((from, Placement { on: route.to, ..self.placed(from) })),
            ..Parry::check((route.clear | route.to) - net.occupied)
        };
        let is_flaw = route.is_open(self.sure_field(net))
            && !self.is_refuted(net, &parry, net.king())
            && !(net.ending.is_zugzwang() && self.may_give_check(net, &parry));
        let may_capture = || {
            route.concerns().is_empty()
                && self.captures_alike(net, self.placed(from), route.to.into())
        };
        is_flaw.then(|| Parry { may_capture: may_capture(), ..parry })
    }
}
