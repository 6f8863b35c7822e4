//! Gives up a position if the moves left cannot bring the king and all its flights into sight.
//!
//! In a mate or a stalemate, each neighbour of the king is in the sight of an attacker or is filled,
//! since the king could flee there otherwise. In a mate the king is in sight too. A unit's sight, and
//! the squares that it could reach in so many moves, do not depend on the other units. So it is
//! enough to ask whether the sides could place their units in this way if nothing were in the way,
//! nothing were captured and they need not take turns.
//!
//! The search for such a placing tries each square that the king can reach. It takes a need that the
//! units do not meet where they stand, and tries every way to meet it by moving one of them. Any real
//! ending does meet it in one of those ways, so the search finds a placing if there is an ending. If
//! it takes too long, it gives up and reports one.
//!
//! An unobserved flight must be legal, which takes the same guarantees as in [`super::net`]. With
//! [`NEEDS`], a unit moves only by its own walk and changes only by promotion. No unit may be neutral,
//! no side may be able to castle, and the defender must have one king, which is an orthodox one.
//!
//! Where a check may be forbidden, so may a flight be. It checks by itself only next to the enemy
//! king, where it is in sight. So the argument holds if no defender can become the rear of a battery.

use smallvec::SmallVec;

use crate::board::{BySide, Kind, Side, Square, SquareSet, attacks};
use crate::limits;
use crate::pruning::Pruning;
use crate::rules::fairy::{Fairy, Guarantees, Journeys, KingSteps, Position, View};

const NEEDS: Guarantees = Guarantees::KEEPS_THE_BOARD
    .union(Guarantees::ADDS_NO_STEPS)
    .union(Guarantees::MOVES_QUIETLY_BY_OWN_WALK)
    .union(Guarantees::USUAL_PROMOTION)
    .union(Guarantees::USUAL_KINGS);

/// A side with more units than this can nearly always place them.
const MOST_UNITS: usize = 16;

/// A unit other than the defender's king.
#[derive(Clone, Copy)]
struct Mover<'a> {
    on: Square,
    journeys: &'a Journeys,
    /// Whether an attacker closes a flight by standing on it.
    fills: bool,
    /// Whether an attacker may stand next to the king. Its own king would be in check there.
    may_touch: bool,
    /// The most flights that an attacker could take away.
    most_flights: u32,
}

type Movers<'a> = SmallVec<[Mover<'a>; MOST_UNITS]>;

impl Mover<'_> {
    /// The squares that it could stand on or have in sight after so many moves.
    #[inline(always)]
    fn reach(&self, moves: usize) -> SquareSet {
        self.journeys.seen(self.on, moves) | self.journeys.within(self.on, moves)
    }
}

/// What is still to be placed, and with how many moves. Each side's units are bits of a mask.
#[derive(Clone, Copy)]
struct Means {
    attackers: u32,
    defenders: u32,
    attacks: usize,
    defences: usize,
}

struct Placing<'a> {
    attackers: &'a [Mover<'a>],
    defenders: &'a [Mover<'a>],
    /// The square on which the king is to be caught.
    king: Square,
    visits_left: usize,
}

impl Placing<'_> {
    /// The needs that an attacker meets on this square, with this sight.
    #[inline(always)]
    fn met_by(&self, attacker: &Mover, on: Square, seen: SquareSet) -> SquareSet {
        if on == self.king || !attacker.may_touch && attacks::king(self.king).contains(on) {
            SquareSet::EMPTY
        } else if attacker.fills {
            seen | on
        } else {
            seen
        }
    }

    /// This is false only if the units that are not placed yet cannot meet these needs.
    fn may_meet(&mut self, needs: SquareSet, means: Means) -> bool {
        let Some(visits_left) = self.visits_left.checked_sub(1) else { return true };
        self.visits_left = visits_left;
        let (mut open, mut within_reach, mut flights, mut most) = (needs, SquareSet::EMPTY, 0, 0);
        for attacker in members(means.attackers).map(|index| &self.attackers[index]) {
            let Mover { on, journeys, most_flights, .. } = *attacker;
            open -= self.met_by(attacker, on, journeys.seen(on, 0));
            within_reach |= attacker.reach(means.attacks);
            (flights, most) = (flights + most_flights, most.max(most_flights));
        }
        let (mut fillable, mut blocks) = (SquareSet::EMPTY, 0);
        for Mover { on, journeys, .. } in
            members(means.defenders).map(|index| &self.defenders[index])
        {
            let squares = journeys.within(*on, means.defences) - self.king;
            (fillable, blocks) = (fillable | squares, blocks + u32::from(squares.meets(open)));
        }
        let capacity = flights.min(most * means.attacks as u32) + blocks.min(means.defences as u32);
        // The needs that no defender can meet leave the fewest ways to go on.
        let hardest =
            [open & self.king, open - fillable, open].into_iter().find_map(SquareSet::first);
        let Some(need) = hardest else { return true };
        (open - within_reach - fillable).is_empty()
            && (open - self.king).len() <= capacity
            && (members(means.attackers)
                .any(|index| self.may_attack(index, (need, needs), fillable, means))
                || fillable.contains(need)
                    && members(means.defenders)
                        .any(|index| self.may_block(index, need, needs, means)))
    }

    /// Tries each move or series of moves by which this attacker meets the need. The defenders can
    /// fill no squares but `fillable`.
    #[inline(always)]
    fn may_attack(
        &mut self,
        index: usize,
        (need, needs): (Square, SquareSet),
        fillable: SquareSet,
        means: Means,
    ) -> bool {
        let attacker @ Mover { on, journeys, .. } = self.attackers[index];
        for moves in 1..=means.attacks {
            let attackers = means.attackers ^ 1 << index;
            let left = Means { attackers, attacks: means.attacks - moves, ..means };
            let others = members(attackers).map(|index| self.attackers[index].reach(left.attacks));
            let own_needs = others.fold(needs - fillable, |needs, reach| needs - reach) | need;
            for form in &journeys.forms {
                let mut squares = form.within(on, moves) - form.within(on, moves - 1);
                for need in own_needs {
                    squares &= form.sight.towards(need) | need;
                }
                for to in squares {
                    let met = self.met_by(&attacker, to, form.sight.from(to));
                    if (own_needs - met).is_empty() && self.may_meet(needs - met, left) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Has this defender fill the flight by its shortest way.
    #[inline(always)]
    fn may_block(&mut self, index: usize, flight: Square, needs: SquareSet, means: Means) -> bool {
        let Mover { on, journeys, .. } = self.defenders[index];
        (1..=means.defences).find(|&moves| journeys.within(on, moves).contains(flight)).is_some_and(
            |moves| {
                let (defenders, defences) = (means.defenders ^ 1 << index, means.defences - moves);
                self.may_meet(needs - flight, Means { defenders, defences, ..means })
            },
        )
    }
}

/// The places of a mask's bits.
#[inline(always)]
fn members(mask: u32) -> impl Iterator<Item = usize> {
    SquareSet(mask.into()).into_iter().map(Square::index)
}

impl Fairy {
    /// This is `Some(false)` only if no play of so many moves ends in a mate by `side` or, without
    /// `must_check`, in a stalemate. It is `None` where the argument does not hold.
    #[inline(never)]
    pub(super) fn may_end_within(
        &self,
        at: &Position,
        side: Side,
        must_check: bool,
        moves: BySide<usize>,
    ) -> Option<bool> {
        let (view, attacks, defences) = (self.view(at), moves[side], moves[!side]);
        let is_short = attacks.max(defences) <= Journeys::MOST_MOVES;
        let KingSteps { king, captures, .. } = view.king_steps(!side).filter(|it| {
            is_short && !self.has_ending_in_check && view.allows_reach(it.king, !side)
        })?;
        let (others, kings_journeys) = (at.sides[!side] - king, self.journeys(at, king, !side)?);
        let (mut attackers, mut defenders) = (Movers::new(), Movers::new());
        for on in at.sides[side] {
            let (journeys, is_royal) = (self.journeys(at, on, side)?, at.royals.contains(on));
            let may_touch = !is_royal || !self.rules.fast_paths.open_routes_capture;
            let forms = journeys.forms.iter().filter(|it| it.within(on, attacks).any());
            let most_flights = forms.map(|it| it.sight.most_flights(may_touch)).max()?;
            attackers.push(Mover {
                on,
                journeys,
                fills: is_royal || !captures,
                may_touch,
                most_flights,
            });
        }
        for on in others {
            let journeys = self.journeys(at, on, !side)?;
            defenders.push(Mover { on, journeys, fills: true, may_touch: true, most_flights: 1 });
        }
        let mut placing = Placing {
            attackers: &attackers,
            defenders: &defenders,
            king,
            // The search that the answer can save grows in the same way.
            visits_left: 4 << (2 * (attacks + defences).min(6)),
        };
        let may_form_battery = |it: &Mover| {
            let mut forms = it.journeys.forms.iter();
            forms.any(|form| form.may_form_battery && form.within(it.on, defences).any())
        };
        if self.rules.fast_paths.may_forbid_checks && placing.defenders.iter().any(may_form_battery)
        {
            return None;
        }
        let seen = placing.attackers.iter().map(|it| it.journeys.seen(it.on, attacks));
        let mut squares = if must_check {
            seen.fold(SquareSet::EMPTY, |all, it| all | it)
        } else {
            SquareSet::ALL
        };
        let (attackers, defenders) = ((1 << placing.attackers.len()) - 1, (1 << others.len()) - 1);
        let most_visits = placing.visits_left;
        let is_placed = (0..=defences).any(|steps| {
            let reached = (squares & kings_journeys.within(king, steps)) - at.holes;
            squares -= reached;
            reached.into_iter().any(|on| {
                let flights = attacks::king(on) & self.rules.geometry[!side][on.index()];
                let check = if must_check { on.into() } else { SquareSet::EMPTY };
                placing.king = on;
                let means = Means { attackers, defenders, attacks, defences: defences - steps };
                placing.may_meet((flights - others - at.holes) | check, means)
            })
        });
        limits::work(1 + (most_visits - placing.visits_left) / 4);
        Some(is_placed)
    }
}

impl View<'_> {
    /// Whether the argument holds for a defender with its king on this square.
    fn allows_reach(self, king: Square, side: Side) -> bool {
        let (rules, at) = (self.rules, self.at);
        let may_castle = |side| {
            let unmoved = at.unmoved & at.sides[side];
            (unmoved.has_several() || !rules.guarantee(Guarantees::USUAL_CASTLING))
                && unmoved.into_iter().any(|on| at.kind(on).is_king())
        };
        rules.prunings.has(Pruning::Reach)
            && rules.guarantee(NEEDS)
            && !rules.fast_paths.has_scopes
            && !self.has_pending_effect()
            && at.kind(king) == Kind::KING
            && !at.royals_of(side).has_several()
            && !at.sides[side].meets(at.sides[!side])
            && at.sides.0.iter().all(|units| units.len() as usize <= MOST_UNITS)
            && !Side::BOTH.into_iter().any(may_castle)
            && (!rules.fast_paths.may_forbid_checks || self.checks_only_by_batteries(side))
    }
}
