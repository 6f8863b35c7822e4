//! Routes as play needs them: numbered, and with their distances at hand.

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Spot, index};
use super::route::{Errand, Route};
use crate::board::{Key, Piece, Square, SquareSet};
use crate::limits::Held;
use crate::plan::terrain::{Spots, Terrain, forms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LegId(u32);

/// What is left of a route.
pub(super) struct Leg {
    pub(super) route: Route,
    pub(super) errands: SquareSet,
    key: Key,
    /// By form and square, once asked for.
    moves: [u8; 6 * 64],
}

impl Leg {
    /// At most the moves that it takes on this terrain, unless that is surely more than `most`.
    #[inline(always)]
    pub(super) fn moves_over(
        &self,
        terrain: &Terrain,
        (piece, from): Spot,
        most: u8,
    ) -> Option<u8> {
        let Some(end) = self.route.end.square() else { return Some(0) };
        if piece == Piece::Pawn {
            let mut spots = Spots::of(piece, from);
            let is_met = |spots: &Spots| {
                forms(piece)
                    .iter()
                    .any(|&form| self.route.end.allows(form) && spots[form].contains(end))
            };
            return (0..=most).find(|_| {
                is_met(&spots) || {
                    spots = terrain.ahead(piece, &spots, false);
                    false
                }
            });
        }
        let way = |from: Square, to: Square, most: u8| {
            let mut seen = SquareSet::of(from);
            (0..=most).find(|_| {
                seen.contains(to) || {
                    seen |= terrain.officer_moves(piece, seen);
                    false
                }
            })
        };
        if self.errands.is_empty() {
            return way(from, end, most);
        }
        self.errands.into_iter().try_fold(0, |longest: u8, errand| {
            let there = way(from, errand, most)?;
            Some(longest.max(there + way(errand, end, most - there)?))
        })
    }
}

const UNKNOWN: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Legs {
    list: Vec<Leg>,
    ids: FxHashMap<[u64; 3], LegId>,
    held: Held,
}

impl Legs {
    const MOST: usize = 8192;

    /// Keeps memory small. It voids all ids, and so is for the time between two strategies.
    pub(super) fn tidy(&mut self) {
        if self.list.len() > Legs::MOST {
            self.list.clear();
            self.ids.clear();
        }
    }

    pub(super) fn id(&mut self, route: Route) -> LegId {
        let name = route.name(0);
        *self.ids.entry(name).or_insert_with(|| {
            let (key, errands) =
                (name.into_iter().fold(Key::START, Key::with), route.errands.squares());
            self.held.set(self.list.len() * (size_of::<Leg>() + 2 * size_of_val(&name)));
            self.list.push(Leg { route, errands, key, moves: [UNKNOWN; 6 * 64] });
            LegId(self.list.len() as u32 - 1)
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, id: LegId) -> &Leg {
        &self.list[id.0 as usize]
    }

    pub(super) fn after(&mut self, id: LegId, errand: Errand) -> Option<LegId> {
        let route = self.get(id).route;
        Some(self.id(Route { errands: route.errands.without(errand)?, ..route }))
    }

    #[inline(always)]
    pub(super) fn moves(&mut self, atlas: &mut Atlas, id: LegId, spot: Spot) -> u8 {
        let leg = &mut self.list[id.0 as usize];
        if leg.moves[index(spot)] == UNKNOWN {
            leg.moves[index(spot)] = atlas.moves(leg.route, spot);
        }
        leg.moves[index(spot)]
    }

    /// Stands for a unit on this spot with this left to do.
    #[inline(always)]
    pub(super) fn tag(&self, id: LegId, spot: Spot) -> Key {
        self.get(id).key.with(index(spot) as u64)
    }
}
