//! Numbers the routes that the search meets, and keeps their distances in arrays for quick access.

use rustc_hash::FxHashMap;

use super::distances::{Distances, Placement, index};
use super::route::{Capture, Route};
use crate::board::{Piece, Square, SquareSet};
use crate::limits::Held;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RouteId(u32);

/// What is left of a unit's route after the captures that it has made so far.
struct CachedRoute {
    route: Route,
    /// The fewest moves from each form and square. An entry is filled in when it is first needed.
    moves: [u8; 6 * 64],
}

const UNKNOWN: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct RouteCache {
    list: Vec<CachedRoute>,
    ids: FxHashMap<[u64; 3], RouteId>,
    /// The answers of [`RouteCache::within`] for the present strategy.
    squares: FxHashMap<(RouteId, Piece, u8), SquareSet>,
    held: Held,
}

impl RouteCache {
    const MOST: usize = 8192;

    /// Empties the cache if it has grown large. That makes every id invalid, so call it only
    /// between two strategies.
    pub(super) fn tidy(&mut self) {
        self.squares.clear();
        if self.list.len() > RouteCache::MOST {
            self.list.clear();
            self.ids.clear();
        }
    }

    pub(super) fn id(&mut self, route: Route) -> RouteId {
        let cache_key = route.cache_key(0);
        *self.ids.entry(cache_key).or_insert_with(|| {
            self.held
                .set(self.list.len() * (size_of::<CachedRoute>() + 2 * size_of_val(&cache_key)));
            self.list.push(CachedRoute { route, moves: [UNKNOWN; 6 * 64] });
            RouteId(self.list.len() as u32 - 1)
        })
    }

    /// The rest of a route after one of its captures, or `None` if it has no such capture.
    pub(super) fn after(&mut self, id: RouteId, capture: Capture) -> Option<RouteId> {
        let route = self.list[id.0 as usize].route;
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

    /// The squares from which a unit of this form can complete a route in so many moves.
    #[inline(always)]
    pub(super) fn within(
        &mut self,
        distances: &mut Distances,
        id: RouteId,
        piece: Piece,
        moves: u8,
    ) -> SquareSet {
        if let Some(&squares) = self.squares.get(&(id, piece, moves)) {
            return squares;
        }
        let squares =
            Square::all().filter(|&on| self.moves(distances, id, (piece, on)) <= moves).collect();
        self.squares.insert((id, piece, moves), squares);
        squares
    }
}
