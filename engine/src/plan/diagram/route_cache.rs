//! Numbers the routes that the search meets, and keeps their distances in arrays for quick access.

use rustc_hash::FxHashMap;

use super::distances::{Distances, Placement, index};
use super::route::{Capture, Route};
use crate::board::{Key, Piece, Square, SquareSet};
use crate::limits::Held;
use crate::plan::obstacles::{Obstacles, PieceSquares, forms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RouteId(u32);

/// What is left of a unit's route after the captures that it has made so far.
pub(super) struct CachedRoute {
    pub(super) route: Route,
    pub(super) capture_squares: SquareSet,
    key: Key,
    /// The fewest moves from each form and square. An entry is filled in when it is first needed.
    moves: [u8; 6 * 64],
}

impl CachedRoute {
    /// A lower bound on the moves that the route takes among these obstacles. Returns `None` if it
    /// surely takes more than `most`.
    #[inline(always)]
    pub(super) fn moves_over(
        &self,
        obstacles: &Obstacles,
        (piece, from): Placement,
        most: u8,
    ) -> Option<u8> {
        let Some(end) = self.route.end.square() else { return Some(0) };
        if piece == Piece::Pawn {
            let mut placements = PieceSquares::of(piece, from);
            let is_met = |placements: &PieceSquares| {
                forms(piece)
                    .iter()
                    .any(|&form| self.route.end.allows(form) && placements[form].contains(end))
            };
            return (0..=most).find(|_| {
                is_met(&placements) || {
                    placements = obstacles.one_move_after(piece, &placements, false);
                    false
                }
            });
        }
        let way = |from: Square, to: Square, most: u8| {
            let mut seen = SquareSet::of(from);
            (0..=most).find(|_| {
                seen.contains(to) || {
                    seen |= obstacles.officer_moves(piece, seen);
                    false
                }
            })
        };
        if self.capture_squares.is_empty() {
            return way(from, end, most);
        }
        self.capture_squares.into_iter().try_fold(0, |longest: u8, capture| {
            let there = way(from, capture, most)?;
            Some(longest.max(there + way(capture, end, most - there)?))
        })
    }
}

const UNKNOWN: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct RouteCache {
    list: Vec<CachedRoute>,
    ids: FxHashMap<[u64; 3], RouteId>,
    held: Held,
}

impl RouteCache {
    const MOST: usize = 8192;

    /// Empties the cache if it has grown large. That makes every id invalid, so call it only
    /// between two strategies.
    pub(super) fn tidy(&mut self) {
        if self.list.len() > RouteCache::MOST {
            self.list.clear();
            self.ids.clear();
        }
    }

    pub(super) fn id(&mut self, route: Route) -> RouteId {
        let cache_key = route.cache_key(0);
        *self.ids.entry(cache_key).or_insert_with(|| {
            let (key, capture_squares) =
                (cache_key.into_iter().fold(Key::START, Key::with), route.captures.squares());
            self.held
                .set(self.list.len() * (size_of::<CachedRoute>() + 2 * size_of_val(&cache_key)));
            self.list.push(CachedRoute { route, capture_squares, key, moves: [UNKNOWN; 6 * 64] });
            RouteId(self.list.len() as u32 - 1)
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, id: RouteId) -> &CachedRoute {
        &self.list[id.0 as usize]
    }

    /// The rest of a route after one of its captures, or `None` if it has no such capture.
    pub(super) fn after(&mut self, id: RouteId, capture: Capture) -> Option<RouteId> {
        let route = self.get(id).route;
        Some(self.id(Route { captures: route.captures.without(capture)?, ..route }))
    }

    #[inline(always)]
    pub(super) fn moves(
        &mut self,
        distances: &mut Distances,
        id: RouteId,
        placement: Placement,
    ) -> u8 {
        let cached = &mut self.list[id.0 as usize];
        if cached.moves[index(placement)] == UNKNOWN {
            cached.moves[index(placement)] = distances.moves(cached.route, placement);
        }
        cached.moves[index(placement)]
    }

    /// A hash of a unit's placement together with what it has left to do.
    #[inline(always)]
    pub(super) fn hash(&self, id: RouteId, placement: Placement) -> Key {
        self.get(id).key.with(index(placement) as u64)
    }
}
