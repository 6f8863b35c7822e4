//! Numbers the units of the diagram, and follows which unit is which as moves are played.
//!
//! A position does not tell two white rooks apart, but a plan must: it may want the one from a1 on
//! d8.
//!
//! Whether and where each side castles is a planner's first decision. A side that castles pays one
//! move for it, and the moves of its king and rook are then counted from their castled squares.

use super::MoveCounts;
use crate::board::{BySide, Castling, Key, Kind, Piece, Side, Square, SquareSet, Unit};
use crate::rules::{Manner, MoveSummary, Setup};

pub(super) const MOST_UNITS: usize = 32;

/// A set of units, with one bit for each unit's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct UnitSet(pub(super) u32);

impl UnitSet {
    pub(super) fn of(unit: usize) -> UnitSet {
        UnitSet(1 << unit)
    }

    pub(super) fn has(self, unit: usize) -> bool {
        self.0 >> unit & 1 != 0
    }

    pub(super) fn size(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub(super) fn with(self, other: UnitSet) -> UnitSet {
        UnitSet(self.0 | other.0)
    }

    pub(super) fn among(self, other: UnitSet) -> UnitSet {
        UnitSet(self.0 & other.0)
    }

    pub(super) fn less(self, other: UnitSet) -> UnitSet {
        UnitSet(self.0 & !other.0)
    }
}

impl Iterator for UnitSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let unit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % MOST_UNITS)?;
        self.0 &= self.0 - 1;
        Some(unit)
    }
}

impl FromIterator<usize> for UnitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(units: I) -> UnitSet {
        units.into_iter().map(UnitSet::of).fold(UnitSet::default(), UnitSet::with)
    }
}

/// A unit as it is before the first move.
#[derive(Clone, Copy, Debug)]
pub(super) struct InitialUnit {
    pub(super) side: Side,
    pub(super) piece: Piece,
    /// The square on which it stands in the diagram.
    pub(super) origin: Square,
    /// The square from which its moves are counted. That is its origin, unless it castles.
    pub(super) home: Square,
}

impl InitialUnit {
    /// Returns `None` for a unit that the planners cannot handle, such as a pawn on the first or
    /// last rank. They accept a dummy only on its last rank, and treat it there as a pawn that has
    /// not promoted.
    fn of(origin: Square, unit: Unit) -> Option<InitialUnit> {
        let is_dummy = unit.kind == Kind::DUMMY;
        let kind = if is_dummy { Kind::PAWN } else { unit.kind };
        let (side, piece) = Unit { kind, ..unit }.orthodox()?;
        let ranks = if is_dummy { 7..8 } else { 1..7 };
        let is_known = piece != Piece::Pawn || ranks.contains(&side.rank(origin.rank()));
        is_known.then_some(InitialUnit { side, piece, origin, home: origin })
    }
}

/// The numbered units of the diagram, together with one decision about who castles where.
#[derive(Clone)]
pub(super) struct Material {
    pub(super) units: Vec<InitialUnit>,
    pub(super) sides: BySide<UnitSet>,
    pub(super) kings: UnitSet,
    pub(super) pawns: UnitSet,
    /// The kings and rooks that castle.
    pub(super) castlers: UnitSet,
    /// How many moves each side has, not counting its castling.
    pub(super) moves: BySide<u8>,
}

/// Says which unit stands on which square, after some moves have been played.
#[derive(Clone)]
pub(super) struct Identities {
    unit_on: [u8; 64],
    /// The kings and rooks that have yet to castle, and so still stand on their origins.
    pub(super) uncastled: UnitSet,
    /// This hash tells apart positions in which equal units have changed places.
    hash: u64,
}

/// A move, with the numbers of the units that take part in it.
#[derive(Clone, Copy)]
pub(super) enum UnitMove {
    Castling,
    Step(Step),
}

/// Any move but castling.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) unit: usize,
    pub(super) from: (Piece, Square),
    pub(super) to: (Piece, Square),
    /// The captured unit and its square, which differs from the arrival square en passant.
    pub(super) victim: Option<(usize, Square)>,
}

impl Material {
    /// Whether the planners can handle every unit of this position, and its last double step.
    pub(super) fn fits(setup: &Setup) -> bool {
        setup.diagram.units().count() <= MOST_UNITS
            && setup.diagram.units().all(|(on, unit)| InitialUnit::of(on, unit).is_some())
            && setup.double_step.is_none_or(|step| step.route().count() == 3)
    }

    /// Lists the units once for each way in which the two sides could castle or not.
    pub(super) fn all(setup: &Setup, move_counts: MoveCounts) -> Vec<Material> {
        let units: Vec<_> =
            setup.diagram.units().filter_map(|(on, it)| InitialUnit::of(on, it)).collect();
        let those = |test: &dyn Fn(InitialUnit) -> bool| {
            (0..units.len()).filter(|&unit| test(units[unit])).collect::<UnitSet>()
        };
        let mut casts = vec![Material {
            sides: BySide(Side::BOTH.map(|side| those(&|it| it.side == side))),
            kings: those(&|it| it.piece == Piece::King),
            pawns: those(&|it| it.piece == Piece::Pawn),
            castlers: UnitSet::default(),
            moves: move_counts.moves,
            units,
        }];
        for side in Side::BOTH.into_iter().filter(|&side| move_counts.moves[side] > 0) {
            let corners = setup.castling() & SquareSet::rank(side.rank(0));
            let castled = |material: &Material| -> Vec<_> {
                corners.into_iter().map(|corner| material.castling(side, corner)).collect()
            };
            casts.extend(casts.iter().flat_map(castled).collect::<Vec<_>>());
        }
        casts
    }

    fn castling(&self, side: Side, corner: Square) -> Material {
        let mut material = self.clone();
        let Castling { crossed, to, .. } = Castling::towards(corner);
        for unit in self.sides[side] {
            let initial = &mut material.units[unit];
            if initial.piece == Piece::King || initial.origin == corner {
                initial.home = if initial.piece == Piece::King { to } else { crossed };
                material.castlers = material.castlers.with(UnitSet::of(unit));
            }
        }
        material.moves[side] -= 1;
        material
    }

    pub(super) fn everyone(&self) -> UnitSet {
        self.sides[Side::White].with(self.sides[Side::Black])
    }

    pub(super) fn identities(&self) -> Identities {
        let mut unit_on = [0; 64];
        (0..).zip(&self.units).for_each(|(unit, initial)| unit_on[initial.origin.index()] = unit);
        Identities { unit_on, uncastled: self.castlers, hash: 0 }
    }

    /// Finds the units that take part in a move. Returns `None` if the move contradicts the
    /// decision about castling, as when a rook moves that is meant to castle later.
    #[inline(always)]
    pub(super) fn read(&self, identities: &Identities, played: &MoveSummary) -> Option<UnitMove> {
        let (from, to) = (played.from, played.to);
        let unit = identities.on(from);
        if played.manner == Manner::Castling {
            let is_planned = identities.uncastled.has(unit) && self.units[unit].home == to;
            return is_planned.then_some(UnitMove::Castling);
        }
        let victim = played.victim.map(|on| (identities.on(on), on));
        if identities.uncastled.has(unit)
            || victim.is_some_and(|(it, _)| identities.uncastled.has(it))
        {
            return None;
        }
        let piece = played.piece.orthodox()?;
        let arriving =
            played.promotion.filter(|&it| it != Kind::DUMMY).map_or(Some(piece), Kind::orthodox)?;
        Some(UnitMove::Step(Step { unit, from: (piece, from), to: (arriving, to), victim }))
    }

    #[inline(always)]
    pub(super) fn after(
        &self,
        identities: &Identities,
        side: Side,
        unit_move: UnitMove,
    ) -> Identities {
        let mut next = identities.clone();
        match unit_move {
            UnitMove::Castling => {
                for unit in identities.uncastled.among(self.sides[side]) {
                    next.unit_on[self.units[unit].home.index()] = unit as u8;
                }
                next.uncastled = identities.uncastled.less(self.sides[side]);
            }
            UnitMove::Step(Step { unit, from: (_, from), to: (_, to), victim }) => {
                let tag =
                    |unit: usize, on: Square| Key::START.with((unit << 6 | on.index()) as u64);
                next.unit_on[to.index()] = unit as u8;
                next.hash ^= tag(unit, from).0[0] ^ tag(unit, to).0[0];
                next.hash ^= victim.map_or(0, |(unit, on)| tag(unit, on).0[0]);
            }
        }
        next
    }
}

impl Identities {
    /// The number of the unit on a square. The answer means nothing if the square is empty.
    #[inline(always)]
    pub(super) fn on(&self, square: Square) -> usize {
        usize::from(self.unit_on[square.index()]) % MOST_UNITS
    }

    /// Adds to a position's key which unit is which, and who has yet to castle.
    #[inline(always)]
    pub(super) fn qualify(&self, key: Key) -> Key {
        key.with(self.hash ^ u64::from(self.uncastled.0))
    }
}
