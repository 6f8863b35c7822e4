//! Guides the search through the games of one strategy.

use super::atlas::Atlas;
use super::legs::{LegId, Legs};
use super::rehearsal::{Part, Rehearsal, Role, Roles, Scenery};
use super::route::{End, Errand, Route};
use super::strategy::{LONGEST_LICENCE, Strategy};
use crate::board::{BySide, Key, Piece, Side, Square, SquareSet, attacks};
use crate::limits::Notes;
use crate::plan::cast::{Cast, Deed, MOST_UNITS, Roster, UnitSet};
use crate::pruning::{Pruning, Prunings};
use crate::rules::MoveRecord;
use crate::search::Guide;

pub(super) struct Play<'a> {
    cast: &'a Cast,
    strategy: &'a Strategy,
    atlas: &'a mut Atlas,
    legs: &'a mut Legs,
    rehearses: bool,
    /// For the pawns of a strategy that is decided only in part.
    licence: u8,
}

#[derive(Clone)]
pub(super) struct Progress {
    roster: Roster,
    roles: Roles,
    parts: BySide<Part>,
    alive: UnitSet,
}

impl<'a> Play<'a> {
    /// A rehearsal cannot pause, so it gives up after a few milliseconds.
    const PATIENCE: u32 = 20_000;

    pub(super) fn new(
        cast: &'a Cast,
        strategy: &'a Strategy,
        atlas: &'a mut Atlas,
        legs: &'a mut Legs,
        prunings: Prunings,
    ) -> Play<'a> {
        legs.tidy();
        let is_whole = cast.everyone().all(|unit| strategy[unit].end != End::Undecided);
        let rehearses = prunings.has(Pruning::Rehearsal) && is_whole;
        let licence = if is_whole { 0 } else { LONGEST_LICENCE };
        Play { cast, strategy, atlas, legs, rehearses, licence }
    }

    /// The other side's units that have come to rest for good.
    fn scenery_for(&self, now: &Progress, side: Side) -> Scenery {
        let (terrain, part) = (self.atlas.terrain[side], now.parts[!side]);
        let mut scenery =
            Scenery { walls: terrain.walls, barred: terrain.barred, ..Scenery::default() };
        part.busy
            .among(self.cast.pawns)
            .for_each(|unit| scenery.seams |= now.roles[unit].seam(self.legs));
        for unit in
            now.alive.among(self.cast.sides[!side]).less(part.busy).less(now.roster.uncastled)
        {
            let ((piece, on), end) = (now.roles[unit].spot, self.strategy[unit].end);
            // Going away and coming back takes two moves.
            if part.spare >= 2 && end != End::Survives(Piece::Pawn, on) {
                continue;
            }
            if end.is_survival() {
                scenery.walls |= on;
                if self.atlas.orthodoxy.keeps_mates {
                    scenery.barred |= attacks::of(!side, piece, on, SquareSet::ALL);
                }
            } else if end == End::Falls(on) {
                scenery.victims |= on;
            }
        }
        scenery
    }

    fn can_rehearse(&mut self, now: &Progress, side: Side, notes: &mut Notes) -> bool {
        let scenery = self.scenery_for(now, side);
        let Play { cast, atlas, legs, .. } = self;
        let (units, roles) = (now.alive.among(cast.sides[side]), now.roles);
        let patience = Play::PATIENCE;
        let mut rehearsal =
            Rehearsal { cast, atlas, legs, notes, side, units, roles, scenery, patience };
        rehearsal.succeeds(now.parts[side], now.roster.uncastled.among(units))
    }
}

impl Guide for Play<'_> {
    type State = Progress;

    const IS_PASSING: bool = true;

    fn start(&mut self) -> Option<Progress> {
        let idle = Role { spot: (Piece::King, Square::new(0, 0)), moves: 0, leg: LegId::default() };
        let mut roles = [idle; MOST_UNITS];
        let mut parts = BySide(self.cast.moves.0.map(|spare| Part { spare, ..Part::default() }));
        for (unit, (actor, fate)) in self.cast.actors.iter().zip(self.strategy).enumerate() {
            let (side, spot) = (actor.side, (actor.piece, actor.home));
            let leg = self.legs.id(Route {
                side,
                end: fate.end,
                errands: fate.errands,
                licence: self.licence,
            });
            roles[unit] = Role { spot, moves: self.legs.moves(self.atlas, leg, spot), leg };
            parts[side].spare = parts[side].spare.checked_sub(roles[unit].moves)?;
            parts[side].enter(self.legs, unit, roles[unit]);
        }
        Some(Progress { roster: self.cast.roster(), roles, parts, alive: self.cast.everyone() })
    }

    #[inline(always)]
    fn after(&mut self, now: &Progress, side: Side, played: &MoveRecord) -> Option<Progress> {
        let deed = self.cast.read(&now.roster, played)?;
        let Deed::Step(step) = deed else {
            return Some(Progress { roster: self.cast.after(&now.roster, side, deed), ..*now });
        };
        let before = now.roles[step.unit];
        let mut leg = before.leg;
        if let Some((victim, on)) = step.victim {
            let (fate, in_passing) = (&self.strategy[victim], on != played.to);
            let end = if in_passing { End::FallsInPassing(on) } else { End::Falls(on) };
            if now.roles[victim].moves > 0 {
                return None;
            } else if (usize::from(fate.captor), fate.end) == (step.unit, end) {
                leg = self.legs.after(leg, Errand { on: played.to, in_passing })?;
            } else if fate.end != End::Undecided {
                return None;
            }
        }
        let role = Role { spot: step.to, moves: self.legs.moves(self.atlas, leg, step.to), leg };
        let spare = (now.parts[side].spare + before.moves).checked_sub(role.moves + 1)?;
        let mut next = Progress { roster: self.cast.after(&now.roster, side, deed), ..*now };
        (next.roles[step.unit], next.parts[side].spare) = (role, spare);
        next.parts[side].leave(self.legs, step.unit, before);
        next.parts[side].enter(self.legs, step.unit, role);
        if let Some((victim, _)) = step.victim {
            next.parts[!side].leave(self.legs, victim, now.roles[victim]);
            next.alive = now.alive.less(UnitSet::of(victim));
        }
        Some(next)
    }

    fn foresees_failure(&mut self, now: &Progress, notes: &mut Notes) -> bool {
        let mut sides = Side::BOTH;
        sides.sort_by_key(|&side| now.parts[side].spare);
        self.rehearses && !sides.into_iter().all(|side| self.can_rehearse(now, side, notes))
    }

    #[inline(always)]
    fn qualify(&self, key: Key, now: &Progress) -> Key {
        now.roster.qualify(key)
    }

    fn owns(&mut self, line: &[(Side, MoveRecord)]) -> bool {
        let opening = self.start();
        let count =
            |now: Progress, (side, played): &(Side, MoveRecord)| self.after(&now, *side, played);
        opening
            .and_then(|it| line.iter().try_fold(it, count))
            .is_some_and(|end| end.roster.uncastled.size() == 0)
    }
}
