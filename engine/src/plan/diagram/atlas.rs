//! The fewest moves in which a unit can complete a route, with only the units in its way that
//! never move in any game.

use rustc_hash::FxHashMap;

use super::Survivor;
use super::route::{End, Errand, Route};
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::limits::{self, Held};
use crate::plan::cast::Cast;
use crate::plan::terrain::{NEVER, Terrain};
use crate::shortcuts::Orthodoxy;

pub(super) type Spot = (Piece, Square);

pub(super) struct Atlas {
    pub(super) terrain: BySide<Terrain>,
    pub(super) orthodoxy: Orthodoxy,
    /// By side, officer and square, the distances from there.
    distances: Vec<Option<[u8; 64]>>,
    known: Cache<u8>,
    known_squares: Cache<SquareSet>,
}

/// Answers by the name of their question. It is cleared when it cannot grow.
#[derive(Default)]
struct Cache<T> {
    answers: FxHashMap<[u64; 3], T>,
    held: Held,
}

impl<T> Cache<T> {
    /// More would not be any faster.
    const MOST: usize = 100_000;

    fn insert(&mut self, name: [u64; 3], answer: T) {
        limits::work(4);
        let (count, room) = (self.answers.len(), self.answers.capacity());
        // A full map doubles, and keeps an eighth of its places empty.
        let grown = || 2 * room * (size_of::<([u64; 3], T)>() + 1) * 8 / 7;
        if count >= Self::MOST || count == room && !self.held.try_set(grown()) {
            self.answers.clear();
        }
        self.answers.insert(name, answer);
    }
}

#[inline(always)]
pub(super) fn index((piece, on): Spot) -> usize {
    piece as usize * 64 + on.index()
}

impl Atlas {
    pub(super) fn new(cast: &Cast, survivors: &[Survivor], orthodoxy: Orthodoxy) -> Atlas {
        let mut terrain = BySide(Side::BOTH.map(|side| Terrain::open(side, orthodoxy.holes)));
        // A unit that no other could have replaced, and that had nowhere to go, has never moved.
        let has_stayed = |it: &&Survivor, walls: SquareSet| {
            let was_there = cast
                .actors
                .iter()
                .any(|was| (was.side, was.piece, was.origin) == (it.side, it.piece, it.on));
            let is_stuck = match it.piece {
                Piece::Pawn => it.on.rank() == it.side.rank(1),
                Piece::King if orthodoxy.kings_roam => false,
                // A pawn that promotes there comes from a neighbour, but a knight's are others.
                Piece::Knight if it.on.rank() == it.side.rank(7) => false,
                _ if it.on.rank() == it.side.rank(7) => (attacks::king(it.on) - walls).is_empty(),
                _ => (attacks::of(it.side, it.piece, it.on, SquareSet::ALL) - walls).is_empty(),
            };
            was_there && is_stuck && !walls.contains(it.on)
        };
        while let Some(it) = survivors.iter().find(|it| has_stayed(it, terrain[Side::White].walls))
        {
            terrain.0.iter_mut().for_each(|terrain| terrain.walls |= it.on);
            if orthodoxy.keeps_mates {
                terrain[!it.side].barred |= attacks::of(it.side, it.piece, it.on, SquareSet::ALL);
            }
        }
        let (known, known_squares) = Default::default();
        Atlas { terrain, orthodoxy, distances: vec![None; 2 * 5 * 64], known, known_squares }
    }

    #[inline(always)]
    fn distance(&mut self, side: Side, spot: Spot, to: Square) -> u8 {
        let (terrain, roams) = (&self.terrain[side], self.orthodoxy.kings_roam);
        let row = &mut self.distances[side as usize * 5 * 64 + index(spot)];
        row.get_or_insert_with(|| distances_from(terrain, spot, roams))[to.index()]
    }

    /// [`NEVER`] if the route cannot be completed from this spot.
    #[inline]
    pub(super) fn moves(&mut self, route: Route, spot @ (piece, _): Spot) -> u8 {
        if piece != Piece::Pawn && route.errands.size() <= 2 {
            return self.officer_moves(route, spot);
        }
        let name = route.name(index(spot) as u32);
        if let Some(&moves) = self.known.answers.get(&name) {
            return moves;
        }
        let moves = match piece {
            Piece::Pawn => self.pawn_moves(route, spot.1),
            _ => self.officer_moves(route, spot),
        };
        self.known.insert(name, moves);
        moves
    }

    fn officer_moves(&mut self, route: Route, spot @ (piece, from): Spot) -> u8 {
        if !route.end.allows(piece) {
            return NEVER;
        } else if route.errands.is_empty() {
            return route.end.square().map_or(0, |to| self.distance(route.side, spot, to));
        }
        let mut fewest = NEVER;
        let may_be_pawn = piece == Piece::King && self.orthodoxy.kings_roam;
        for errand in route.errands.each().filter(|errand| !errand.in_passing || may_be_pawn) {
            let there =
                if errand.on == from { 2 } else { self.distance(route.side, spot, errand.on) };
            if let Some(errands) = route.errands.without(errand).filter(|_| there < fewest) {
                let rest = self.moves(Route { errands, licence: 0, ..route }, (piece, errand.on));
                fewest = fewest.min(there.saturating_add(rest));
            }
        }
        fewest
    }

    fn pawn_moves(&mut self, route: Route, from: Square) -> u8 {
        if route.errands.is_empty() && route.end.is_met(Piece::Pawn, from) {
            return 0;
        }
        let terrain = self.terrain[route.side];
        let mut fewest = NEVER;
        let mut go = |route: Route, to: Square| {
            for &piece in arriving(route.side, to) {
                fewest = fewest.min(self.moves(route, (piece, to)) + 1);
            }
        };
        if !terrain.walls.contains(from) {
            terrain.pawn_pushes(from.into()).into_iter().for_each(|to| go(route, to));
            for on in terrain.pawn_captures(from.into()) {
                let errands = [false, true]
                    .map(|in_passing| route.errands.without(Errand { on, in_passing }));
                errands
                    .into_iter()
                    .flatten()
                    .for_each(|errands| go(Route { errands, ..route }, on));
                route
                    .licence
                    .checked_sub(1)
                    .into_iter()
                    .for_each(|licence| go(Route { licence, ..route }, on));
            }
        }
        fewest
    }

    /// The squares on which a unit could make one more capture, and keep within its allowance.
    pub(super) fn detours(&mut self, route: Route, spot: Spot, allowance: u8) -> SquareSet {
        self.squares(route.name(u32::from(allowance) << 16 | index(spot) as u32), |atlas, on| {
            let errands = route.errands.with(Errand { on, in_passing: false });
            atlas.may_reach(route.side, spot, on, allowance)
                && atlas.moves(Route { errands, ..route }, spot) <= allowance
        })
    }

    /// The squares on which it could be captured.
    pub(super) fn graves(&mut self, route: Route, spot: Spot, allowance: u8) -> SquareSet {
        let name = route.name(1 << 31 | u32::from(allowance) << 16 | index(spot) as u32);
        self.squares(name, |atlas, on| {
            atlas.may_reach(route.side, spot, on, allowance)
                && atlas.moves(Route { end: End::Falls(on), ..route }, spot) <= allowance
        })
    }

    /// A quick test that spares most of the exact ones.
    fn may_reach(&mut self, side: Side, spot @ (piece, from): Spot, to: Square, moves: u8) -> bool {
        let (files, ranks) = from.vector_to(to);
        let advance = ranks * side.forward();
        match piece {
            Piece::Pawn => {
                moves + 1 > from.rank().abs_diff(side.rank(7))
                    || advance >= files.abs() && advance as u8 <= moves + 1
            }
            _ => self.distance(side, spot, to) <= moves,
        }
    }

    fn squares(&mut self, name: [u64; 3], test: impl Fn(&mut Atlas, Square) -> bool) -> SquareSet {
        if let Some(&squares) = self.known_squares.answers.get(&name) {
            return squares;
        }
        let open = !self.terrain[Side::White].walls;
        let squares = open.into_iter().filter(|&on| test(self, on)).collect();
        self.known_squares.insert(name, squares);
        squares
    }
}

/// What a pawn can be on arrival.
#[inline(always)]
pub(super) fn arriving(side: Side, to: Square) -> &'static [Piece] {
    if to.rank() == side.rank(7) { &Piece::PROMOTIONS } else { &[Piece::Pawn] }
}

#[cold]
fn distances_from(terrain: &Terrain, (piece, from): Spot, kings_roam: bool) -> [u8; 64] {
    let mut row = [if piece == Piece::King && kings_roam { 1 } else { NEVER }; 64];
    let (mut seen, mut ring) = (SquareSet::EMPTY, SquareSet::of(from));
    for moves in 0.. {
        ring.into_iter().for_each(|on| row[on.index()] = row[on.index()].min(moves));
        seen |= ring;
        ring = terrain.officer_moves(piece, ring) - seen;
        if ring.is_empty() {
            break;
        }
    }
    row
}
