//! Skips steps in the last half move but one of a helpmate or helpstalemate, if the opponent could
//! not take away all the king's flights afterwards.
//!
//! Say that Black moves now, and White then mates. Black's quiet step moves no white unit, so
//! White's last move brings one unit from its present square to one that its walk could reach on
//! some board. For each such move, call a square *covered* if it is occupied, or in the sight of a
//! white unit afterwards. Sight does not depend on the other units, so this includes all that White
//! could observe, whatever Black plays. The king can flee to a square that is not covered.
//!
//! So the black king must step to a square whose neighbours are all covered after some last move.
//! Another black unit can fill only one flight, so it must step to the only one that is not
//! covered, or may go anywhere if all are. For a mate, the king must also be in sight. With
//! `KEEPS_LOOKS_IN_CAPTURES` the same holds for a black capture, which only takes a white unit away.
//! All other steps, and those of neutral units, are always played.
//!
//! With `FastPaths::has_free_captures`, a white unit that is not royal covers no square by standing
//! on it, since the king could capture it. With `FastPaths::open_routes_capture`, the white king
//! cannot go next to the black one.
//!
//! White's capture may do more than its walk shows. Its victim is then a unit in its sight, either
//! now or after Black's step, and [`Captures`] says where it may end. A victim that returns may fill
//! one more flight. If a capture may do anything, White must have no open route to a victim now,
//! and every step that could offer one or open a route is played.
//!
//! An unobserved flight must be legal, which takes the same guarantees as in [`super::net`]. The
//! argument also needs `ADDS_ONLY_TO_CAPTURES` and `MOVES_QUIETLY_BY_OWN_WALK`, so that White has
//! no quiet steps beyond those that its units' walks give them where they stand. It needs
//! `NEVER_REVIVES_A_KING`, so that the king stays where it is, and `FLAT_BOARD`, so that its
//! flights are its neighbours. White must not be able to castle, and no effect may have a scope.
//!
//! Where a check may be forbidden, every step is played after which the black king may screen a
//! black unit from a square that the white king can reach.

use super::capture_impact::CaptureImpact;
use crate::board::{Kind, Side, Square, SquareSet, attacks};
use crate::pruning::Pruning;
use crate::rules::fairy::walks::Sight;
use crate::rules::fairy::{Guarantees, KingSteps, Limit, Motion, Step, View};

/// What the argument needs, besides a king whose flights are legal unless they are observed.
const NEEDS: Guarantees = Guarantees::ADDS_ONLY_TO_CAPTURES
    .union(Guarantees::MOVES_QUIETLY_BY_OWN_WALK)
    .union(Guarantees::NEVER_REVIVES_A_KING)
    .union(Guarantees::FLAT_BOARD);

/// The steps that are worth playing.
pub(super) struct PenultimateFilter {
    king: Square,
    /// The squares to which the king may usefully step.
    king_to: SquareSet,
    /// The squares to which any other unit may usefully step.
    others_to: SquareSet,
    /// A step that leaves or enters one of these squares may open the way for a white capture.
    opening_squares: SquareSet,
    /// Whether a pawn's double step is worth playing, since it may be captured en passant.
    plays_double_steps: bool,
}

/// Where a white unit's captures may end, as far as its walk does not show all that they do.
#[derive(Clone, Copy, Default)]
struct Captures {
    /// The arrival squares if the victim is one that it has in sight now.
    present: SquareSet,
    /// The squares that it has in sight, on which Black's step may offer it a victim.
    offered: SquareSet,
    /// Otherwise the capture of an offered victim may end anywhere.
    lands_on_victim: bool,
    victim_returns: bool,
}

/// The last moves of one white unit, after which it is of one kind.
struct LastMoves<'a> {
    sight: &'a Sight,
    arrivals: SquareSet,
    /// The squares on which it can be of that kind.
    places: SquareSet,
    captures: Captures,
    /// The squares that the other white units have in sight.
    seen: SquareSet,
    /// The squares that are covered whatever the unit does.
    covered: SquareSet,
    must_check: bool,
    /// Whether it covers a square by standing on it.
    fills: bool,
    may_touch_king: bool,
}

impl LastMoves<'_> {
    /// The flights of a king on this square that the unit leaves if it arrives on `to`.
    #[inline(always)]
    fn flights_left(&self, king: Square, to: Square) -> SquareSet {
        let filled = if self.fills { to.into() } else { SquareSet::EMPTY };
        attacks::king(king) - self.covered - self.sight.from(to) - filled
    }

    /// The squares among `ends` on which the unit leaves a king on this square no flight, at most
    /// one, and at most two. The sets for more than `spare` flights are empty or too small.
    #[inline(always)]
    fn closing(&self, king: Square, mut ends: SquareSet, spare: u32) -> [SquareSet; 3] {
        let flights = attacks::king(king) - self.covered;
        if flights.len() > self.sight.most_flights(self.may_touch_king) + spare {
            return [SquareSet::EMPTY; 3];
        }
        ends &= self.places - king;
        if self.must_check && !self.seen.contains(king) {
            ends &= self.sight.towards(king);
        }
        if !self.may_touch_king {
            ends -= attacks::king(king);
        }
        let filling = if self.fills { SquareSet::ALL } else { SquareSet::EMPTY };
        flights.into_iter().fold([ends; 3], |[none, one, two], flight| {
            let covering = self.sight.towards(flight) | filling & flight;
            [none & covering, one & covering | none, two & covering | one]
        })
    }

    /// Whether some of these moves could catch the king once it has stepped to this square.
    #[inline(always)]
    fn catches_on(&self, king: Square) -> bool {
        let Captures { present, victim_returns, .. } = self.captures;
        let spare = u32::from(victim_returns && present.any());
        let closing = self.closing(king, self.arrivals | present, spare);
        (closing[0] | closing[spare as usize] & present).any()
    }

    /// The squares to which another unit must step, for one of these moves to catch the king where
    /// it stands.
    #[inline(always)]
    fn helpful_arrivals(&self, king: Square) -> SquareSet {
        let Captures { present, offered, lands_on_victim, victim_returns } = self.captures;
        let spare = usize::from(victim_returns);
        let closing = self.closing(king, SquareSet::ALL, 1 + spare as u32);
        if (closing[0] & self.arrivals | closing[spare] & present).any() {
            return SquareSet::ALL;
        }
        let mut helpful = match lands_on_victim {
            true => closing[spare] & offered,
            false if closing[spare].any() => offered,
            false => SquareSet::EMPTY,
        };
        for to in closing[1] & self.arrivals | closing[spare + 1] & present {
            helpful |= self.flights_left(king, to);
        }
        helpful
    }
}

impl PenultimateFilter {
    #[inline(always)]
    pub(super) fn of(view: View, must_check: bool) -> Option<PenultimateFilter> {
        let (rules, at, side) = (view.rules, view.at, view.at.to_move);
        let KingSteps { king, captures: king_captures, .. } =
            view.king_steps(side).filter(|it| view.allows_penultimate_filter(it.king))?;
        let none = SquareSet::EMPTY;
        let mut found = PenultimateFilter {
            king,
            king_to: none,
            others_to: none,
            opening_squares: none,
            plays_double_steps: false,
        };
        let (mut seen, mut seen_twice) = (none, none);
        for from in at.sides[!side] {
            let sight = view.sight_of(from, !side).from(from);
            (seen, seen_twice) = (seen | sight, seen_twice | seen & sight);
        }
        if rules.fast_paths.may_forbid_checks {
            found.add_batteries(view);
        }
        let prey = if king_captures { at.sides[!side] - at.sides[side] - at.royals } else { none };
        let filled = at.blocked() - king - prey;
        for from in at.sides[!side] {
            let (kind, sight) = (at.kind(from), view.sight_of(from, !side));
            let seen = seen_twice | (seen - sight.from(from));
            let mut moves = LastMoves {
                sight,
                arrivals: match kind.halves() {
                    Some(_) => SquareSet::ALL,
                    None => view.routes(kind, !side).possible_arrivals(from),
                },
                places: SquareSet::ALL,
                captures: found.unusual_captures(view, from)?,
                seen,
                covered: seen | filled,
                must_check,
                fills: !prey.contains(from),
                may_touch_king: !(rules.fast_paths.open_routes_capture
                    && (at.royals - at.sides[side]).contains(from)),
            };
            let Captures { present, offered, lands_on_victim, .. } = moves.captures;
            let ends = if lands_on_victim || offered.is_empty() {
                moves.arrivals | present | offered
            } else {
                SquareSet::ALL
            };
            let may_promote = kind.is_pawn() && ends.meets(rules.promotions.all_squares());
            let mut promotions =
                if may_promote { rules.promotions.open_to(kind) } else { &[] }.iter();
            loop {
                found.add(&moves, at.sides[side] | at.holes);
                let Some(&kind) = promotions.next() else { break };
                (moves.sight, moves.places) =
                    (view.sight_as(kind, from, !side), rules.promotions.all_squares());
            }
        }
        Some(found)
    }

    /// Tells where the captures of the white unit on `from` may end, or `None` if it may have one
    /// that the argument does not cover. The steps that could offer it such a capture are let through.
    #[inline(always)]
    fn unusual_captures(&mut self, view: View, from: Square) -> Option<Captures> {
        let (rules, at, side) = (view.rules, view.at, !view.at.to_move);
        let (impact, adds_steps) =
            (CaptureImpact::under(rules), !rules.guarantee(Guarantees::ADDS_NO_STEPS));
        if impact == CaptureImpact::Nothing && !adds_steps && !rules.fast_paths.has_relocation {
            return Some(Captures::default());
        }
        self.plays_double_steps = true;
        let (kind, offered) = (at.kind(from), view.sight_of(from, side).from(from));
        let victims = (offered & view.capturable(side)) - self.king;
        let victim_returns = impact == CaptureImpact::VictimReturns;
        if impact == CaptureImpact::Anything {
            self.others_to |= offered;
            let field = view.field(view.own_power(from), side);
            for victim in victims {
                self.opening_squares |=
                    view.closed_routes(from, side, victim, field)?.opening_squares;
            }
            return Some(Captures::default());
        }
        // A victim that White may move could return as one more attacker.
        if victim_returns && victims.meets(at.sides[side])
            || !rules.fast_paths.lists_captures_by_victim
        {
            self.others_to |= offered;
            return victims.is_empty().then(Captures::default);
        }
        let lands_on_victim =
            !adds_steps && kind.halves().is_none() && view.routes(kind, side).lands_on_victims();
        let present = if lands_on_victim || victims.is_empty() { victims } else { SquareSet::ALL };
        Some(Captures { present, offered, lands_on_victim, victim_returns })
    }

    /// Lets through the steps after which the king may screen a unit of its own from the enemy king.
    #[inline(always)]
    fn add_batteries(&mut self, view: View) {
        let (side, others) = (view.at.to_move, view.at.sides[view.at.to_move] - self.king);
        for target in view.king_range(!side) & view.seen_by((others, side)) {
            self.king_to |= view.screens((others, side), target);
        }
        if self.king_to.contains(self.king) {
            self.others_to = SquareSet::ALL;
        }
    }

    /// Lets through the steps that suit these last moves. The king does not step to `barred`.
    #[inline(always)]
    fn add(&mut self, moves: &LastMoves, barred: SquareSet) {
        for to in attacks::king(self.king) - barred - self.king_to {
            if moves.catches_on(to) {
                self.king_to |= to;
            }
        }
        if self.others_to != SquareSet::ALL {
            self.others_to |= moves.helpful_arrivals(self.king);
        }
    }

    /// A step of this unit is worth playing only if it arrives on one of these squares.
    #[inline(always)]
    fn arrivals(&self, view: View, from: Square) -> SquareSet {
        let (rules, at, side, kind) = (view.rules, view.at, view.at.to_move, view.at.kind(from));
        if (at.sides[!side] | self.opening_squares).contains(from) {
            return SquareSet::ALL;
        } else if from == self.king {
            // Only a capture takes the king to these further squares, which have not been looked at.
            return self.king_to | self.opening_squares | !attacks::king(from) | at.sides[side];
        }
        let mut arrivals = self.others_to | self.opening_squares;
        if self.plays_double_steps && kind.has_double_step() {
            arrivals |= !attacks::king(from);
        }
        if kind.is_pawn() && !rules.fast_paths.has_plain_promotions {
            arrivals |= rules.promotions.all_squares();
        }
        if rules.fast_paths.may_forbid_checks {
            for target in view.king_range(!side) {
                if view.screens_as(kind, side, target).contains(self.king) {
                    arrivals |= view.sight_of(from, side).towards(target);
                }
            }
        }
        arrivals
    }

    /// Includes every step of the unit that is worth playing.
    #[inline(always)]
    pub(super) fn limit(&self, view: View, from: Square) -> Limit {
        let (arrivals, kind) = (self.arrivals(view, from), view.at.kind(from));
        let judges_victims =
            view.rules.guarantee(Guarantees::KEEPS_LOOKS_IN_CAPTURES | Guarantees::ADDS_NO_STEPS)
                && kind.halves().is_none()
                && view.routes(kind, view.at.to_move).lands_on_victims();
        Limit { arrivals, victims: if judges_victims { arrivals } else { SquareSet::ALL } }
    }

    /// Whether a step within its unit's [`PenultimateFilter::limit`] is worth playing.
    #[inline(always)]
    pub(super) fn admits(&self, view: View, step: Step) -> bool {
        step.motion != Motion::Capture
            || !view.rules.guarantee(Guarantees::KEEPS_LOOKS_IN_CAPTURES)
            || self.arrivals(view, step.from).contains(step.to)
    }
}

impl View<'_> {
    /// Whether the king on this square flees as an orthodox one does, and the opponent's last move
    /// is a step of some unit's walk that leaves the king where it is.
    #[inline(always)]
    fn allows_penultimate_filter(self, king: Square) -> bool {
        let (rules, at, side) = (self.rules, self.at, self.at.to_move);
        rules.prunings.has(Pruning::FlightsInTwo)
            // A side with a preference has so few moves that the filter costs more than it saves.
            && rules.preferences[side].is_empty()
            && rules.fast_paths.has_open_board[side]
            && !rules.fast_paths.has_scopes
            && rules.guarantee(NEEDS)
            && !self.has_pending_effect()
            && at.kind(king) == Kind::KING
            && at.royals_of(side) - at.sides[!side] == SquareSet::of(king)
            && !at.royals_of(side).has_several()
            && !at.unmoved.meets(at.sides[!side] & (SquareSet::file(4) | at.royals))
            && (!rules.fast_paths.may_forbid_checks || self.checks_only_by_batteries(side))
    }

    /// Whether a flight of the side's king can give check only if the king screens another unit, or
    /// if the flight is next to the enemy king and so is in its sight.
    pub(super) fn checks_only_by_batteries(self, side: Side) -> bool {
        let at = self.at;
        !self.rules.fast_paths.has_relocation
            && !at.sides[side].meets(at.sides[!side])
            && at.royals_of(!side).into_iter().all(|on| at.kind(on) == Kind::KING)
    }

    /// Where the side's kings are, or could be after a step.
    #[inline(always)]
    fn king_range(self, side: Side) -> SquareSet {
        self.at.royals_of(side) | self.at.royals_of(side).neighbours()
    }
}
