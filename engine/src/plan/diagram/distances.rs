//! Counts the fewest moves in which a unit can complete a route.
//!
//! The only obstacles are holes and the units that cannot have moved in any solution, such as a
//! pawn that ends on its second rank. Moves keep to the geometry of the rules, such as a grid. So no
//! real game completes the route in fewer moves.

use rustc_hash::FxHashMap;

use super::Survivor;
use super::route::{Capture, End, Route};
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::limits::{self, Held};
use crate::plan::material::Material;
use crate::plan::obstacles::{NEVER, Obstacles};
use crate::problem::Task;
use crate::shortcuts::Orthodoxy;

/// A unit's form and square.
pub(super) type Placement = (Piece, Square);

/// What the rules do to the ways of units, beyond what [`Orthodoxy`] tells.
pub(super) struct Mobility {
    /// For each side and departure square, the squares on which a move may end.
    geometry: BySide<[SquareSet; 64]>,
    /// Kings may get the walks of fairy pieces, and are taken to get anywhere in one move. If they get
    /// only those of orthodox units, they are taken to move like both queens and knights.
    pub(super) kings_go_anywhere: bool,
}

impl Mobility {
    pub(super) fn of(task: &Task, orthodoxy: Orthodoxy) -> Mobility {
        let Some(game) = task.fairy() else {
            return Mobility {
                geometry: BySide([[SquareSet::ALL; 64]; 2]),
                kings_go_anywhere: false,
            };
        };
        let has_fairy_walks = game.rules.royal_walks.iter().any(|walk| walk.orthodox().is_none());
        let kings_go_anywhere = orthodoxy.kings_have_fairy_moves && has_fairy_walks;
        Mobility { geometry: game.rules.geometry, kings_go_anywhere }
    }
}

/// Answers questions about routes, and remembers the answers.
pub(super) struct Distances {
    obstacles: BySide<Obstacles>,
    pub(super) mobility: Mobility,
    pub(super) orthodoxy: Orthodoxy,
    /// For each side, officer and square, the distances to all squares, once they have been needed.
    rows: Vec<Option<[u8; 64]>>,
    known: Cache<u8>,
    known_squares: Cache<SquareSet>,
}

/// Remembers answers under the keys of their questions. It is cleared when it cannot grow.
#[derive(Default)]
struct Cache<T> {
    answers: FxHashMap<[u64; 3], T>,
    held: Held,
}

impl<T> Cache<T> {
    /// A larger cache would not be any faster.
    const MOST: usize = 100_000;

    fn insert(&mut self, cache_key: [u64; 3], answer: T) {
        limits::work(4);
        let (count, room) = (self.answers.len(), self.answers.capacity());
        // A full map doubles, and keeps an eighth of its places empty.
        let grown = || 2 * room * (size_of::<([u64; 3], T)>() + 1) * 8 / 7;
        if count >= Self::MOST || count == room && !self.held.try_set(grown()) {
            self.answers.clear();
        }
        self.answers.insert(cache_key, answer);
    }
}

#[inline(always)]
pub(super) fn index((piece, on): Placement) -> usize {
    piece as usize * 64 + on.index()
}

impl Distances {
    pub(super) fn new(
        material: &Material,
        survivors: &[Survivor],
        orthodoxy: Orthodoxy,
        mobility: Mobility,
    ) -> Distances {
        let mut obstacles = BySide(Side::BOTH.map(|side| Obstacles::open(side, orthodoxy.holes)));
        // A unit has never moved if it ends where it began, and neither it nor a replacement could
        // have got there. Each such unit may shut in another, as Pb2 and Pd2 do Bc1.
        let has_stayed = |it: &&Survivor, walls: SquareSet| {
            let was_there = material
                .units
                .iter()
                .any(|was| (was.side, was.piece, was.origin) == (it.side, it.piece, it.on));
            let is_stuck = match it.piece {
                Piece::Pawn => it.on.rank() == it.side.rank(1),
                Piece::King if orthodoxy.kings_have_fairy_moves => false,
                // A promoted pawn could have replaced it. That pawn would come from an adjacent
                // square, so being shut in as a knight is no protection.
                Piece::Knight if it.on.rank() == it.side.rank(7) => false,
                _ if it.on.rank() == it.side.rank(7) => (attacks::king(it.on) - walls).is_empty(),
                _ => (attacks::of(it.side, it.piece, it.on, SquareSet::ALL) - walls).is_empty(),
            };
            // The geometry may keep a knight from every square, as in Monochrome chess.
            let may_come_from =
                |from: Square| mobility.geometry[it.side][from.index()].contains(it.on);
            let is_cut_off = it.piece == Piece::Knight
                && it.on.rank() != it.side.rank(7)
                && !(attacks::knight(it.on) - walls).into_iter().any(may_come_from);
            was_there && (is_stuck || is_cut_off) && !walls.contains(it.on)
        };
        while let Some(it) =
            survivors.iter().find(|it| has_stayed(it, obstacles[Side::White].walls))
        {
            obstacles.0.iter_mut().for_each(|obstacles| obstacles.walls |= it.on);
            if orthodoxy.keeps_mates {
                obstacles[!it.side].barred |= attacks::of(it.side, it.piece, it.on, SquareSet::ALL);
            }
        }
        let (known, known_squares) = Default::default();
        Distances {
            obstacles,
            mobility,
            orthodoxy,
            rows: vec![None; 2 * 5 * 64],
            known,
            known_squares,
        }
    }

    /// The squares to which an officer or king can move from any of these, whatever the geometry.
    #[inline(always)]
    fn officer_steps(&self, side: Side, piece: Piece, from: SquareSet) -> SquareSet {
        let moves = |piece| self.obstacles[side].officer_moves(piece, from);
        match piece {
            Piece::King if self.orthodoxy.kings_have_fairy_moves => {
                moves(Piece::Queen) | moves(Piece::Knight)
            }
            _ => moves(piece),
        }
    }

    /// Whether a unit of this form could capture en passant.
    pub(super) fn may_be_pawn(&self, piece: Piece) -> bool {
        piece == Piece::Pawn || piece == Piece::King && self.orthodoxy.kings_have_fairy_moves
    }

    /// Where a unit can go without capturing.
    #[inline(always)]
    pub(super) fn quiet_moves(&self, side: Side, (piece, from): Placement) -> SquareSet {
        let obstacles = &self.obstacles[side];
        let arrivals = match piece {
            _ if obstacles.walls.contains(from) => SquareSet::EMPTY,
            Piece::Pawn => obstacles.pawn_pushes(from.into()),
            _ => self.officer_steps(side, piece, from.into()),
        };
        arrivals & self.mobility.geometry[side][from.index()]
    }

    /// Where a unit can land by a capture.
    #[inline(always)]
    pub(super) fn captures(&self, side: Side, placement @ (piece, from): Placement) -> SquareSet {
        let obstacles = &self.obstacles[side];
        match piece {
            Piece::Pawn if !obstacles.walls.contains(from) => {
                obstacles.pawn_captures(from.into()) & self.mobility.geometry[side][from.index()]
            }
            _ => self.quiet_moves(side, placement),
        }
    }

    #[inline(always)]
    fn distance(&mut self, side: Side, placement: Placement, to: Square) -> u8 {
        let place = side as usize * 5 * 64 + index(placement);
        if let Some(row) = &self.rows[place] {
            return row[to.index()];
        }
        let row = self.distances_from(side, placement);
        self.rows[place].insert(row)[to.index()]
    }

    #[cold]
    fn distances_from(&self, side: Side, (piece, from): Placement) -> [u8; 64] {
        let roams = piece == Piece::King && self.mobility.kings_go_anywhere;
        let mut row = [if roams { 1 } else { NEVER }; 64];
        let (mut seen, mut layer) = (SquareSet::EMPTY, SquareSet::of(from));
        let is_open = self.mobility.geometry[side] == [SquareSet::ALL; 64];
        for moves in 0.. {
            layer.into_iter().for_each(|on| row[on.index()] = row[on.index()].min(moves));
            seen |= layer;
            let one_by_one = |all, on| all | self.quiet_moves(side, (piece, on));
            layer = match is_open {
                true => self.officer_steps(side, piece, layer),
                false => layer.into_iter().fold(SquareSet::EMPTY, one_by_one),
            } - seen;
            if layer.is_empty() {
                break;
            }
        }
        row
    }

    /// The fewest moves that complete a route from this placement, or at least [`NEVER`] if none
    /// do.
    #[inline]
    pub(super) fn moves(&mut self, route: Route, placement @ (piece, _): Placement) -> u8 {
        if piece != Piece::Pawn && route.captures.size() <= 2 {
            return self.officer_moves(route, placement);
        }
        let cache_key = route.cache_key(index(placement) as u32);
        if let Some(&moves) = self.known.answers.get(&cache_key) {
            return moves;
        }
        let moves = match piece {
            Piece::Pawn => self.pawn_moves(route, placement.1),
            _ => self.officer_moves(route, placement),
        };
        self.known.insert(cache_key, moves);
        moves
    }

    fn officer_moves(&mut self, route: Route, placement @ (piece, from): Placement) -> u8 {
        if !route.end.allows(piece) {
            return NEVER;
        } else if route.captures.is_empty() {
            return route.end.square().map_or(0, |to| self.distance(route.side, placement, to));
        }
        let mut fewest = NEVER;
        let may_be_pawn = self.may_be_pawn(piece);
        for capture in route.captures.each().filter(|capture| !capture.en_passant || may_be_pawn) {
            let there = if capture.on == from {
                2
            } else {
                self.distance(route.side, placement, capture.on)
            };
            if let Some(captures) = route.captures.without(capture).filter(|_| there < fewest) {
                let rest =
                    self.moves(Route { captures, free_captures: 0, ..route }, (piece, capture.on));
                fewest = fewest.min(there.saturating_add(rest));
            }
        }
        fewest
    }

    fn pawn_moves(&mut self, route: Route, from: Square) -> u8 {
        if route.captures.is_empty() && route.end.is_met(Piece::Pawn, from) {
            return 0;
        }
        let (pushes, captures) = (
            self.quiet_moves(route.side, (Piece::Pawn, from)),
            self.captures(route.side, (Piece::Pawn, from)),
        );
        let mut fewest = NEVER;
        let mut go = |route: Route, to: Square| {
            for &piece in arriving(route.side, to) {
                fewest = fewest.min(self.moves(route, (piece, to)) + 1);
            }
        };
        pushes.into_iter().for_each(|to| go(route, to));
        for on in captures {
            for en_passant in [false, true] {
                if let Some(captures) = route.captures.without(Capture { on, en_passant }) {
                    go(Route { captures, ..route }, on);
                }
            }
            if let Some(free_captures) = route.free_captures.checked_sub(1) {
                go(Route { free_captures, ..route }, on);
            }
        }
        fewest
    }

    /// The squares on which a unit could make one more capture, and still complete its route within
    /// its limit of moves.
    pub(super) fn captor_squares(
        &mut self,
        route: Route,
        placement: Placement,
        move_limit: u8,
    ) -> SquareSet {
        self.squares(
            route.cache_key(u32::from(move_limit) << 16 | index(placement) as u32),
            |distances, on| {
                let captures = route.captures.with(Capture { on, en_passant: false });
                distances.may_reach(route.side, placement, on, move_limit)
                    && distances.moves(Route { captures, ..route }, placement) <= move_limit
            },
        )
    }

    /// The squares on which a unit could be captured, after making its own captures within its
    /// limit of moves.
    pub(super) fn victim_squares(
        &mut self,
        route: Route,
        placement: Placement,
        move_limit: u8,
    ) -> SquareSet {
        let cache_key =
            route.cache_key(1 << 31 | u32::from(move_limit) << 16 | index(placement) as u32);
        self.squares(cache_key, |distances, on| {
            distances.may_reach(route.side, placement, on, move_limit)
                && distances.moves(Route { end: End::Captured(on), ..route }, placement)
                    <= move_limit
        })
    }

    /// A quick test that errs towards `true`, and saves most of the exact ones.
    fn may_reach(
        &mut self,
        side: Side,
        placement @ (piece, from): Placement,
        to: Square,
        moves: u8,
    ) -> bool {
        let (files, ranks) = from.vector_to(to);
        let advance = ranks * side.forward();
        match piece {
            Piece::Pawn => {
                moves + 1 > from.rank().abs_diff(side.rank(7))
                    || advance >= files.abs() && advance as u8 <= moves + 1
            }
            _ => self.distance(side, placement, to) <= moves,
        }
    }

    fn squares(
        &mut self,
        cache_key: [u64; 3],
        test: impl Fn(&mut Distances, Square) -> bool,
    ) -> SquareSet {
        if let Some(&squares) = self.known_squares.answers.get(&cache_key) {
            return squares;
        }
        let open = !self.obstacles[Side::White].walls;
        let squares = open.into_iter().filter(|&on| test(self, on)).collect();
        self.known_squares.insert(cache_key, squares);
        squares
    }
}

/// The pieces that a pawn can be after arriving on a square.
#[inline(always)]
pub(super) fn arriving(side: Side, to: Square) -> &'static [Piece] {
    if to.rank() == side.rank(7) { &Piece::PROMOTIONS } else { &[Piece::Pawn] }
}
