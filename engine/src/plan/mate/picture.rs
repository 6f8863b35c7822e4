//! A final position, decided in part.

use super::scene::Scene;
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::cast::{MOST_UNITS, UnitSet};
use crate::plan::terrain::Spots;

/// One way to mend a flaw. Each names a unit of the cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// It ends there, in that form.
    Stands(u8, Piece, Square),
    /// The same, and nothing stands between it and the king.
    Checks(u8, Piece, Square),
    /// It does not end as it began: it moves, or is captured.
    Leaves(u8),
    /// It is captured.
    Falls(u8),
}

#[derive(Clone)]
pub(super) struct Picture {
    /// For a unit that is not fixed, as it begins.
    pub(super) spots: [(Piece, Square); MOST_UNITS],
    /// The moves that each unit needs at least.
    pub(super) spent: [u8; MOST_UNITS],
    pub(super) spare: BySide<u8>,
    /// The captures that each side's fixed pawns need at least.
    captures: BySide<u8>,
    pub(super) fixed: UnitSet,
    pub(super) fallen: UnitSet,
    /// Neither fixed nor fallen, but known not to end as they began.
    pub(super) evicted: UnitSet,
    pub(super) checker: Option<u8>,
    pub(super) king: Option<Square>,
    /// The squares of the fixed units.
    pub(super) taken: BySide<SquareSet>,
    /// The line of the check.
    pub(super) clear: SquareSet,
}

impl Picture {
    pub(super) fn blank(scene: &Scene) -> Picture {
        let mut spots = [(Piece::King, Square::new(0, 0)); MOST_UNITS];
        spots.iter_mut().zip(&scene.cast.actors).for_each(|(spot, it)| *spot = (it.piece, it.home));
        Picture {
            spots,
            spent: [0; MOST_UNITS],
            spare: scene.cast.moves,
            captures: BySide::default(),
            fixed: UnitSet::default(),
            fallen: UnitSet::default(),
            evicted: UnitSet::default(),
            checker: None,
            king: None,
            taken: BySide::default(),
            clear: SquareSet::EMPTY,
        }
    }

    /// The units of a side that may yet be fixed.
    #[inline(always)]
    pub(super) fn open(&self, scene: &Scene, side: Side) -> UnitSet {
        scene.cast.sides[side].less(self.fixed).less(self.fallen)
    }

    /// The units of which nothing is decided.
    #[inline(always)]
    pub(super) fn resting(&self, scene: &Scene) -> UnitSet {
        scene.cast.everyone().less(self.fixed).less(self.fallen).less(self.evicted)
    }

    /// What stands in the way for sure.
    #[inline(always)]
    pub(super) fn solid(&self, scene: &Scene) -> SquareSet {
        self.taken[Side::White] | self.taken[Side::Black] | scene.holes
    }

    pub(super) fn squares(&self, units: UnitSet) -> SquareSet {
        units.map(|unit| self.spots[unit].1).collect()
    }

    /// The most moves that a unit can make.
    #[inline(always)]
    pub(super) fn allowance(&self, scene: &Scene, unit: usize) -> u8 {
        self.spent[unit] + self.spare[scene.cast.actors[unit].side]
    }

    /// `None` if the moves do not suffice.
    #[inline(always)]
    pub(super) fn after(&self, scene: &Scene, choice: Choice) -> Option<Picture> {
        let mut next = self.clone();
        match choice {
            Choice::Stands(unit, piece, on) => next.fix(scene, unit.into(), piece, on)?,
            Choice::Checks(unit, piece, on) => {
                (next.checker, next.clear) = (Some(unit), attacks::between(on, self.king?));
                if !self.fixed.has(unit.into()) {
                    next.fix(scene, unit.into(), piece, on)?;
                }
            }
            Choice::Leaves(unit) => next.evicted = self.evicted.with(UnitSet::of(unit.into())),
            Choice::Falls(unit) => {
                next.fallen = self.fallen.with(UnitSet::of(unit.into()));
                next.evicted = self.evicted.less(next.fallen);
            }
        }
        let lost = next.solid(scene) | next.clear;
        let ousted = next.resting(scene).filter(|&unit| lost.contains(next.spots[unit].1));
        next.evicted = next.evicted.with(ousted.collect());
        Side::BOTH.into_iter().try_for_each(|side| next.charge_departures(scene, side))?;
        Some(next)
    }

    #[inline(always)]
    fn fix(&mut self, scene: &Scene, unit: usize, piece: Piece, on: Square) -> Option<()> {
        let (cast, actor) = (&scene.cast, scene.cast.actors[unit]);
        self.charge(actor.side, unit, scene.distance(unit, piece, on))?;
        self.spots[unit] = (piece, on);
        self.fixed = self.fixed.with(UnitSet::of(unit));
        self.evicted = self.evicted.less(self.fixed);
        self.taken[actor.side] |= on;
        if piece == Piece::Pawn {
            self.captures[actor.side] += actor.home.file().abs_diff(on.file());
        } else if piece == Piece::King && actor.side == scene.victim {
            self.king = Some(on);
        }
        let prey = |side: Side| cast.sides[!side].less(self.fixed).less(cast.kings).size();
        Side::BOTH.into_iter().all(|side| self.captures[side] <= prey(side)).then_some(())
    }

    /// Notes that a unit needs at least so many moves.
    #[inline(always)]
    pub(super) fn charge(&mut self, side: Side, unit: usize, moves: u8) -> Option<()> {
        let more = moves.saturating_sub(self.spent[unit]);
        self.spare[side] = self.spare[side].checked_sub(more)?;
        self.spent[unit] += more;
        Some(())
    }

    /// A unit that must go needs a move, unless it is captured at home. One that must fall has
    /// to get to where it can be captured.
    #[inline(always)]
    fn charge_departures(&mut self, scene: &Scene, side: Side) -> Option<()> {
        let own = scene.cast.sides[side];
        let idle: UnitSet = self.evicted.among(own).filter(|&unit| self.spent[unit] == 0).collect();
        let fallen = self.fallen.among(own);
        if idle.with(fallen).size() == 0 {
            return Some(());
        } else if fallen.size() > scene.cast.moves[!side] {
            return None;
        }
        let graves = self.graves(scene, side);
        for unit in idle {
            if scene.cast.kings.has(unit) || !graves.contains(self.spots[unit].1) {
                self.charge(side, unit, 1)?;
            }
        }
        for unit in fallen {
            let arrives = |&moves: &u8| scene.within(unit, moves).squares().meets(graves);
            let moves = (self.spent[unit]..=self.allowance(scene, unit)).find(arrives)?;
            self.charge(side, unit, moves)?;
        }
        Some(())
    }

    /// The squares on which units of `side` could be captured.
    pub(super) fn graves(&self, scene: &Scene, side: Side) -> SquareSet {
        let mut landings = Spots::default();
        for unit in scene.cast.sides[!side] {
            let moves = self.allowance(scene, unit);
            if !self.fixed.has(unit) {
                landings = landings.with(scene.strikes(unit, moves));
                continue;
            }
            let (piece, on) = self.spots[unit];
            let mut on_the_way = Spots::of(piece, on);
            for moves in (1..=moves).rev() {
                landings = landings.with(&scene.strikes(unit, moves).shared(&on_the_way));
                if moves > 1 {
                    let before =
                        scene.terrain[!side].behind(scene.cast.actors[unit].piece, &on_the_way);
                    on_the_way = on_the_way.with(&before);
                }
            }
        }
        let has_runner = scene.cast.pawns.among(scene.cast.sides[side]).less(self.fixed).size() > 0;
        let passed = if has_runner { SquareSet::rank(side.rank(2)) } else { SquareSet::EMPTY };
        landings.squares() | (landings[Piece::Pawn] & passed).advanced(side)
    }
}

/// How every unit has really ended; `None` if it was captured.
pub(super) struct Ending(pub(super) Vec<Option<(Piece, Square)>>);

impl Ending {
    pub(super) fn fits(&self, scene: &Scene, picture: &Picture, choice: Choice) -> bool {
        let end = |unit: u8| self.0[usize::from(unit)];
        match choice {
            Choice::Stands(unit, piece, on) => end(unit) == Some((piece, on)),
            Choice::Checks(unit, piece, on) => {
                let line = picture.king.map_or(SquareSet::ALL, |king| attacks::between(on, king));
                end(unit) == Some((piece, on))
                    && !self.0.iter().flatten().any(|&(_, on)| line.contains(on))
            }
            Choice::Leaves(unit) => {
                let actor = scene.cast.actors[usize::from(unit)];
                end(unit) != Some((actor.piece, actor.home))
            }
            Choice::Falls(unit) => end(unit).is_none(),
        }
    }
}
