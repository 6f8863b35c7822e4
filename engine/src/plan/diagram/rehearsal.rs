//! Lets one side play its part of a strategy alone.
//!
//! The other side is gone, but for units that will not move again, and a victim is wherever it is
//! wanted. A unit that has done its part makes no more moves: if it is to fall it is in nobody's
//! way, and if it is to survive it vanishes for the price of two moves when another must pass.
//! Dropping such units' moves from a real game leaves a rehearsal, so if there is no rehearsal
//! there is no game. One side alone has far fewer positions than both, and they recur from
//! strategy to strategy.

use smallvec::SmallVec;

use super::atlas::{Atlas, Spot, arriving};
use super::legs::{LegId, Legs};
use super::route::{End, Errand};
use crate::board::{Key, Piece, Side, Square, SquareSet, attacks};
use crate::limits::{self, Bounds, Notes};
use crate::plan::cast::{Cast, MOST_UNITS, UnitSet};
use crate::plan::terrain::Terrain;

#[derive(Clone, Copy)]
pub(super) struct Role {
    pub(super) spot: Spot,
    pub(super) moves: u8,
    pub(super) leg: LegId,
}

impl Role {
    /// For a pawn that has one step straight ahead to make, and survives it: the lower square.
    #[inline(always)]
    pub(super) fn seam(self, legs: &Legs) -> SquareSet {
        match legs.get(self.leg).route.end {
            End::Survives(Piece::Pawn, end) if end.index().abs_diff(self.spot.1.index()) == 8 => {
                end.min(self.spot.1).into()
            }
            _ => SquareSet::EMPTY,
        }
    }
}

pub(super) type Roles = [Role; MOST_UNITS];

/// One side's progress, apart from its roles.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub(super) spare: u8,
    /// The units that have moves to make.
    pub(super) busy: UnitSet,
    /// The sum of the roles' tags.
    pub(super) tags: [u64; 2],
}

impl Part {
    #[inline(always)]
    pub(super) fn enter(&mut self, legs: &Legs, unit: usize, role: Role) {
        let Key(tag) = legs.tag(role.leg, role.spot);
        self.tags = [0, 1].map(|half| self.tags[half].wrapping_add(tag[half]));
        self.busy = self.busy.with(UnitSet(u32::from(role.moves > 0) << unit));
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, legs: &Legs, unit: usize, role: Role) {
        let Key(tag) = legs.tag(role.leg, role.spot);
        self.tags = [0, 1].map(|half| self.tags[half].wrapping_sub(tag[half]));
        self.busy = self.busy.less(UnitSet::of(unit));
    }
}

/// The other side's units that will not move again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Scenery {
    pub(super) walls: SquareSet,
    pub(super) barred: SquareSet,
    pub(super) seams: SquareSet,
    /// They stand in the way until they are captured.
    pub(super) victims: SquareSet,
}

pub(super) struct Rehearsal<'r, 'n> {
    pub(super) cast: &'r Cast,
    pub(super) atlas: &'r mut Atlas,
    pub(super) legs: &'r mut Legs,
    pub(super) notes: &'r mut Notes<'n>,
    pub(super) side: Side,
    pub(super) units: UnitSet,
    pub(super) roles: Roles,
    pub(super) scenery: Scenery,
    /// When this runs out, the rest is taken to be playable.
    pub(super) patience: u32,
}

#[derive(Clone, Copy)]
struct Moment {
    part: Part,
    uncastled: UnitSet,
    /// The squares of the units that have moves to make, or have yet to castle.
    restless: SquareSet,
    /// Those of survivors that have arrived. Officers among them may still step aside.
    settled: SquareSet,
    /// Those from which an officer has stepped aside, and is in nobody's way any more.
    vacated: SquareSet,
    /// The scenery's, and those of the side's own pawns that have arrived.
    walls: SquareSet,
    victims: SquareSet,
}

impl Moment {
    #[inline(always)]
    fn enter(&mut self, legs: &Legs, Role { spot: (piece, on), moves, leg }: Role) {
        match legs.get(leg).route.end.is_survival() {
            _ if moves > 0 => self.restless |= on,
            true if piece == Piece::Pawn => self.walls |= on,
            true => self.settled |= on,
            false => {}
        }
    }

    /// What no move may enter or cross.
    #[inline(always)]
    fn obstacles(&self) -> SquareSet {
        let settled = if self.part.spare < 2 { self.settled } else { SquareSet::EMPTY };
        self.restless | self.walls | settled
    }

    /// Has the settled units on these squares step aside, which costs each two moves.
    #[inline(always)]
    fn clear(&mut self, squares: SquareSet) -> Option<()> {
        let aside = self.settled & squares;
        if aside.any() {
            self.part.spare = self.part.spare.checked_sub(2 * aside.len() as u8)?;
            (self.settled, self.vacated) = (self.settled - aside, self.vacated | aside);
        }
        Some(())
    }
}

impl Rehearsal<'_, '_> {
    pub(super) fn succeeds(&mut self, part: Part, uncastled: UnitSet) -> bool {
        let (Scenery { walls, victims, .. }, none) = (self.scenery, SquareSet::EMPTY);
        let restless = uncastled.map(|unit| self.cast.actors[unit].origin).collect();
        let mut now =
            Moment { part, uncastled, restless, settled: none, vacated: none, walls, victims };
        self.units.less(uncastled).for_each(|unit| now.enter(self.legs, self.roles[unit]));
        self.goes_on(&now)
    }

    fn goes_on(&mut self, now: &Moment) -> bool {
        let Moment { part, uncastled, .. } = *now;
        if part.busy.with(uncastled).size() == 0 {
            // A single spare move is too little for a unit to leave and return.
            return part.spare != 1 || now.vacated.any();
        }
        let counts = u64::from(uncastled.0) << 8 | u64::from(part.spare);
        let words = [
            counts,
            now.walls.0,
            self.scenery.barred.0,
            now.victims.0,
            now.vacated.0,
            self.scenery.seams.0,
        ];
        // The sum does not say who has which role, and a castler's spot may be another unit's too.
        let castlers =
            uncastled.map(|unit| self.legs.tag(self.roles[unit].leg, self.roles[unit].spot));
        let key =
            words.into_iter().chain(castlers.flat_map(|tag| tag.0)).fold(Key(part.tags), Key::with);
        let known = self.notes.get(key);
        if known != Bounds::default() || self.patience == 0 {
            return known.fails_within == 0;
        }
        self.patience -= 1;
        limits::work(4);
        let succeeds = self.has_time(now)
            && (self.castles(now)
                || part.busy.less(uncastled).any(|unit| self.moves_on(now, unit)));
        self.notes
            .put(key, Bounds { fails_within: (!succeeds).into(), wins_within: succeeds.into() });
        succeeds
    }

    /// False if the ways round the walls take more than the spare moves.
    fn has_time(&self, now: &Moment) -> bool {
        let mut terrain = Terrain {
            barred: self.scenery.barred,
            walls: now.walls,
            ..self.atlas.terrain[self.side]
        };
        let pawns =
            now.part.busy.among(self.cast.pawns).map(|unit| self.roles[unit].seam(self.legs));
        terrain.seams = pawns.fold(self.scenery.seams, |all, seam| all | seam);
        let mut spare = now.part.spare;
        if spare < 2 {
            terrain.walls |= now.settled;
        }
        let roams =
            if self.atlas.orthodoxy.kings_roam { self.cast.kings } else { UnitSet::default() };
        for Role { spot, moves, leg } in now.part.busy.less(roams).map(|unit| self.roles[unit]) {
            let leg = self.legs.get(leg);
            terrain.prey = leg.errands;
            let Some(needed) = leg.moves_over(&terrain, spot, moves + spare) else { return false };
            spare -= needed.saturating_sub(moves);
        }
        true
    }

    fn castles(&mut self, now: &Moment) -> bool {
        let mut pair = now.uncastled.map(|unit| self.cast.actors[unit]);
        let (Some(one), Some(other)) = (pair.next(), pair.next()) else { return false };
        let (way, restless) =
            (attacks::between(one.origin, other.origin), now.restless - one.origin - other.origin);
        let mut next = Moment { uncastled: UnitSet::default(), restless, ..*now };
        !way.meets(now.obstacles() | now.victims)
            && !self.scenery.barred.meets(SquareSet::of(one.home) | other.home)
            && next.clear(way).is_some()
            && {
                now.uncastled.for_each(|unit| next.enter(self.legs, self.roles[unit]));
                self.goes_on(&next)
            }
    }

    /// Tries the moves that waste no time first.
    #[inline(always)]
    fn moves_on(&mut self, now: &Moment, unit: usize) -> bool {
        let before = self.roles[unit];
        let mut wasteful = SmallVec::<[Role; 32]>::new();
        let mut tries = |rehearsal: &mut Self, spot: Spot, leg: LegId| {
            let role = Role { spot, moves: rehearsal.legs.moves(rehearsal.atlas, leg, spot), leg };
            if (before.moves..before.moves + now.part.spare).contains(&role.moves) {
                wasteful.push(role);
            }
            role.moves < before.moves && rehearsal.takes(now, unit, role)
        };
        self.any_move(now, before, &mut tries)
            || wasteful.iter().any(|&role| self.takes(now, unit, role))
    }

    #[inline(always)]
    fn any_move(
        &mut self,
        now: &Moment,
        Role { spot: (piece, from), leg, .. }: Role,
        tries: &mut impl FnMut(&mut Self, Spot, LegId) -> bool,
    ) -> bool {
        let (side, errands, occupied) =
            (self.side, self.legs.get(leg).errands, now.obstacles() | now.victims);
        let open = !(now.obstacles() | (now.victims - errands));
        let range = match piece {
            Piece::King if self.atlas.orthodoxy.kings_roam => SquareSet::ALL,
            Piece::King => attacks::king(from) - self.scenery.barred,
            _ => attacks::of(side, piece, from, occupied),
        };
        // For an officer a capture is never the worse choice: what is left to do only shrinks.
        let quiet = match piece {
            Piece::Pawn => SquareSet::of(from).pushed(side, occupied),
            _ => (range & open) - errands,
        };
        let mut arrives = |rehearsal: &mut Self, to: Square, leg: LegId| match piece {
            Piece::Pawn => arriving(side, to).iter().any(|&form| tries(rehearsal, (form, to), leg)),
            _ => tries(rehearsal, (piece, to), leg),
        };
        for on in range & open & errands {
            for in_passing in [false, true] {
                if self
                    .legs
                    .after(leg, Errand { on, in_passing })
                    .is_some_and(|leg| arrives(self, on, leg))
                {
                    return true;
                }
            }
        }
        quiet.into_iter().any(|to| arrives(self, to, leg))
    }

    fn takes(&mut self, now: &Moment, unit: usize, role: Role) -> bool {
        let (before, spot) = (self.roles[unit], role.spot);
        let spare = now.part.spare + before.moves - role.moves - 1;
        let mut next = *now;
        next.part.spare = spare;
        let crossed = if spot.0 == Piece::King {
            SquareSet::EMPTY
        } else {
            attacks::between(before.spot.1, spot.1)
        };
        if next.clear(crossed | spot.1).is_none() {
            return false;
        }
        next.part.leave(self.legs, unit, before);
        next.part.enter(self.legs, unit, role);
        next.restless -= before.spot.1;
        next.victims -= spot.1;
        next.enter(self.legs, role);
        self.roles[unit] = role;
        let succeeds = self.goes_on(&next);
        self.roles[unit] = before;
        succeeds
    }
}
