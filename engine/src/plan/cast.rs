//! The units of the diagram as individuals, and who is who after some moves.
//!
//! Whether and where each side castles is a planner's first decision. A side that does pays one
//! move, and its king and rook then simply start from their castled squares.

use super::Clock;
use crate::board::{BySide, Castling, Key, Kind, Piece, Side, Square, SquareSet, Unit};
use crate::rules::{Manner, MoveRecord, Setup};

pub(super) const MOST_UNITS: usize = 32;

/// Some units of the cast, one bit each.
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Actor {
    pub(super) side: Side,
    pub(super) piece: Piece,
    /// Where it stands in the diagram.
    pub(super) origin: Square,
    /// From where its moves are counted: its origin, unless it castles.
    pub(super) home: Square,
}

impl Actor {
    /// Planners know no pawns on the outer ranks. A dummy on its last rank is to them a pawn that
    /// has stayed what it is, and they know no other dummies.
    fn of(origin: Square, unit: Unit) -> Option<Actor> {
        let is_dummy = unit.kind == Kind::DUMMY;
        let kind = if is_dummy { Kind::PAWN } else { unit.kind };
        let (side, piece) = Unit { kind, ..unit }.orthodox()?;
        let ranks = if is_dummy { 7..8 } else { 1..7 };
        let is_known = piece != Piece::Pawn || ranks.contains(&side.rank(origin.rank()));
        is_known.then_some(Actor { side, piece, origin, home: origin })
    }
}

#[derive(Clone)]
pub(super) struct Cast {
    pub(super) actors: Vec<Actor>,
    pub(super) sides: BySide<UnitSet>,
    pub(super) kings: UnitSet,
    pub(super) pawns: UnitSet,
    /// The kings and rooks that castle.
    pub(super) castlers: UnitSet,
    /// The moves of each side, castling aside.
    pub(super) moves: BySide<u8>,
}

/// Who stands where, in the course of play.
#[derive(Clone)]
pub(super) struct Roster {
    who: [u8; 64],
    /// Those that have yet to castle, and so stand on their origins.
    pub(super) uncastled: UnitSet,
    /// Tells apart positions in which equal units have changed places.
    identity: u64,
}

/// A move, told in terms of the cast.
#[derive(Clone, Copy)]
pub(super) enum Deed {
    Castling,
    Step(Step),
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) unit: usize,
    pub(super) from: (Piece, Square),
    pub(super) to: (Piece, Square),
    pub(super) victim: Option<(usize, Square)>,
}

impl Cast {
    pub(super) fn fits(setup: &Setup) -> bool {
        setup.diagram.units().count() <= MOST_UNITS
            && setup.diagram.units().all(|(on, unit)| Actor::of(on, unit).is_some())
            && setup.double_step.is_none_or(|step| step.route().count() == 3)
    }

    /// One cast for each way in which the two sides could castle or not.
    pub(super) fn all(setup: &Setup, clock: Clock) -> Vec<Cast> {
        let actors: Vec<_> =
            setup.diagram.units().filter_map(|(on, it)| Actor::of(on, it)).collect();
        let those = |test: &dyn Fn(Actor) -> bool| {
            (0..actors.len()).filter(|&unit| test(actors[unit])).collect::<UnitSet>()
        };
        let mut casts = vec![Cast {
            sides: BySide(Side::BOTH.map(|side| those(&|it| it.side == side))),
            kings: those(&|it| it.piece == Piece::King),
            pawns: those(&|it| it.piece == Piece::Pawn),
            castlers: UnitSet::default(),
            moves: clock.moves,
            actors,
        }];
        for side in Side::BOTH.into_iter().filter(|&side| clock.moves[side] > 0) {
            let corners = setup.castling() & SquareSet::rank(side.rank(0));
            let castled = |cast: &Cast| -> Vec<_> {
                corners.into_iter().map(|corner| cast.castling(side, corner)).collect()
            };
            casts.extend(casts.iter().flat_map(castled).collect::<Vec<_>>());
        }
        casts
    }

    fn castling(&self, side: Side, corner: Square) -> Cast {
        let mut cast = self.clone();
        let Castling { crossed, to, .. } = Castling::towards(corner);
        for unit in self.sides[side] {
            let actor = &mut cast.actors[unit];
            if actor.piece == Piece::King || actor.origin == corner {
                actor.home = if actor.piece == Piece::King { to } else { crossed };
                cast.castlers = cast.castlers.with(UnitSet::of(unit));
            }
        }
        cast.moves[side] -= 1;
        cast
    }

    pub(super) fn everyone(&self) -> UnitSet {
        self.sides[Side::White].with(self.sides[Side::Black])
    }

    pub(super) fn roster(&self) -> Roster {
        let mut who = [0; 64];
        (0..).zip(&self.actors).for_each(|(unit, actor)| who[actor.origin.index()] = unit);
        Roster { who, uncastled: self.castlers, identity: 0 }
    }

    /// `None` if the move goes against this cast's castlings.
    #[inline(always)]
    pub(super) fn read(&self, roster: &Roster, played: &MoveRecord) -> Option<Deed> {
        let (from, to) = (played.from, played.to);
        let unit = roster.on(from);
        let victim = match played.manner {
            Manner::Castling => {
                let is_planned = roster.uncastled.has(unit) && self.actors[unit].home == to;
                return is_planned.then_some(Deed::Castling);
            }
            Manner::Quiet => None,
            Manner::Capture => Some(to),
            Manner::EnPassant => Some(Square::new(to.file(), from.rank())),
        };
        let victim = victim.map(|on| (roster.on(on), on));
        if roster.uncastled.has(unit) || victim.is_some_and(|(it, _)| roster.uncastled.has(it)) {
            return None;
        }
        let piece = played.piece.orthodox()?;
        let arriving =
            played.promotion.filter(|&it| it != Kind::DUMMY).map_or(Some(piece), Kind::orthodox)?;
        Some(Deed::Step(Step { unit, from: (piece, from), to: (arriving, to), victim }))
    }

    #[inline(always)]
    pub(super) fn after(&self, roster: &Roster, side: Side, deed: Deed) -> Roster {
        let mut next = roster.clone();
        match deed {
            Deed::Castling => {
                for unit in roster.uncastled.among(self.sides[side]) {
                    next.who[self.actors[unit].home.index()] = unit as u8;
                }
                next.uncastled = roster.uncastled.less(self.sides[side]);
            }
            Deed::Step(Step { unit, from: (_, from), to: (_, to), victim }) => {
                let tag =
                    |unit: usize, on: Square| Key::START.with((unit << 6 | on.index()) as u64);
                next.who[to.index()] = unit as u8;
                next.identity ^= tag(unit, from).0[0] ^ tag(unit, to).0[0];
                next.identity ^= victim.map_or(0, |(unit, on)| tag(unit, on).0[0]);
            }
        }
        next
    }
}

impl Roster {
    /// Meaningful for occupied squares only.
    #[inline(always)]
    pub(super) fn on(&self, square: Square) -> usize {
        usize::from(self.who[square.index()]) % MOST_UNITS
    }

    #[inline(always)]
    pub(super) fn qualify(&self, key: Key) -> Key {
        key.with(self.identity ^ u64::from(self.uncastled.0))
    }
}
