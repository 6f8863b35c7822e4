//! Tests a strategy by a rehearsal, in which one side plays its moves alone.
//!
//! The opponent's units are taken off the board, except those that will not move again, and a unit
//! that is to be captured counts as standing wherever the capture is planned. A unit that has
//! completed its route makes no more moves. If it is to be captured, it is in nobody's way from
//! then on. If it is to survive and another unit must pass, it vanishes at the price of two moves,
//! the fewest in which it could step aside and return.
//!
//! Take any real game, and drop the opponent's moves and those of units that have completed their
//! routes: what remains is a rehearsal. So if no rehearsal succeeds there is no game, and no
//! solution is lost. The test pays because one side alone has far fewer positions than both
//! together, and the same ones recur from strategy to strategy.

use smallvec::SmallVec;

use super::distances::{Distances, Placement, arriving};
use super::route::{Capture, End};
use super::route_cache::{RouteCache, RouteId};
use crate::board::{Key, Piece, Side, Square, SquareSet, attacks};
use crate::limits::{self, Bounds, TableAccess};
use crate::plan::material::{MOST_UNITS, Material, UnitSet};
use crate::plan::obstacles::Obstacles;

/// Where a unit stands, what is left of its route, and the fewest moves that this takes.
#[derive(Clone, Copy)]
pub(super) struct UnitState {
    pub(super) placement: Placement,
    pub(super) moves: u8,
    pub(super) remaining: RouteId,
}

impl UnitState {
    /// If this is a surviving pawn with just one step straight ahead to make, the lower of its two
    /// squares.
    #[inline(always)]
    pub(super) fn file_barrier(self, routes: &RouteCache) -> SquareSet {
        match routes.get(self.remaining).route.end {
            End::Survives(Piece::Pawn, end)
                if end.index().abs_diff(self.placement.1.index()) == 8 =>
            {
                end.min(self.placement.1).into()
            }
            _ => SquareSet::EMPTY,
        }
    }
}

pub(super) type UnitStates = [UnitState; MOST_UNITS];

/// A summary of the states of one side's units.
#[derive(Clone, Copy, Default)]
pub(super) struct SideTotals {
    /// How many more moves the side has than its routes need.
    pub(super) spare: u8,
    /// The units that still have moves to make.
    pub(super) busy: UnitSet,
    /// The sum of the hashes of the units' states.
    pub(super) hash_sum: [u64; 2],
}

impl SideTotals {
    #[inline(always)]
    pub(super) fn enter(&mut self, routes: &RouteCache, unit: usize, state: UnitState) {
        let Key(hash) = routes.hash(state.remaining, state.placement);
        self.hash_sum = [0, 1].map(|half| self.hash_sum[half].wrapping_add(hash[half]));
        self.busy = self.busy.with(UnitSet(u32::from(state.moves > 0) << unit));
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, routes: &RouteCache, unit: usize, state: UnitState) {
        let Key(hash) = routes.hash(state.remaining, state.placement);
        self.hash_sum = [0, 1].map(|half| self.hash_sum[half].wrapping_sub(hash[half]));
        self.busy = self.busy.less(UnitSet::of(unit));
    }
}

/// The obstacles that the opponent's units make, as far as they will not move again or have only
/// one pawn step left.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FixedEnemies {
    pub(super) walls: SquareSet,
    pub(super) barred: SquareSet,
    pub(super) file_barriers: SquareSet,
    /// The units on these squares stand in the way until they are captured.
    pub(super) victims: SquareSet,
}

pub(super) struct Rehearsal<'r, 'n> {
    pub(super) material: &'r Material,
    pub(super) distances: &'r mut Distances,
    pub(super) routes: &'r mut RouteCache,
    pub(super) notes: &'r mut TableAccess<'n>,
    pub(super) side: Side,
    pub(super) units: UnitSet,
    pub(super) states: UnitStates,
    pub(super) enemies: FixedEnemies,
    /// When no nodes are left, the rehearsal is taken to succeed, which is the safe answer.
    pub(super) nodes_left: u32,
}

/// A position in a rehearsal.
#[derive(Clone, Copy)]
struct Node {
    totals: SideTotals,
    uncastled: UnitSet,
    /// The squares of the units that have moves to make, or have yet to castle.
    unfinished: SquareSet,
    /// The squares of the surviving officers and kings that have arrived, but may still step aside.
    settled: SquareSet,
    /// The squares from which such a unit has stepped aside, so that it is in nobody's way any
    /// more.
    vacated: SquareSet,
    /// The walls that the opponent's units make, and the side's own pawns that have arrived.
    walls: SquareSet,
    victims: SquareSet,
}

impl Node {
    #[inline(always)]
    fn enter(
        &mut self,
        routes: &RouteCache,
        UnitState { placement: (piece, on), moves, remaining }: UnitState,
    ) {
        match routes.get(remaining).route.end.is_survival() {
            _ if moves > 0 => self.unfinished |= on,
            true if piece == Piece::Pawn => self.walls |= on,
            true => self.settled |= on,
            false => {}
        }
    }

    /// The squares that no move may enter or cross.
    #[inline(always)]
    fn obstacles(&self) -> SquareSet {
        let settled = if self.totals.spare < 2 { self.settled } else { SquareSet::EMPTY };
        self.unfinished | self.walls | settled
    }

    /// Makes the settled units on these squares step aside, at two moves each. Returns `None` if
    /// the side cannot spare those moves.
    #[inline(always)]
    fn clear(&mut self, squares: SquareSet) -> Option<()> {
        let aside = self.settled & squares;
        if aside.any() {
            self.totals.spare = self.totals.spare.checked_sub(2 * aside.len() as u8)?;
            (self.settled, self.vacated) = (self.settled - aside, self.vacated | aside);
        }
        Some(())
    }
}

impl Rehearsal<'_, '_> {
    pub(super) fn succeeds(&mut self, totals: SideTotals, uncastled: UnitSet) -> bool {
        let (FixedEnemies { walls, victims, .. }, none) = (self.enemies, SquareSet::EMPTY);
        let unfinished = uncastled.map(|unit| self.material.units[unit].origin).collect();
        let mut now =
            Node { totals, uncastled, unfinished, settled: none, vacated: none, walls, victims };
        self.units.less(uncastled).for_each(|unit| now.enter(self.routes, self.states[unit]));
        self.succeeds_from(&now)
    }

    fn succeeds_from(&mut self, now: &Node) -> bool {
        let Node { totals, uncastled, .. } = *now;
        if totals.busy.with(uncastled).size() == 0 {
            // A single spare move is too little for a unit to leave and return.
            return totals.spare != 1 || now.vacated.any();
        }
        let counts = u64::from(uncastled.0) << 8 | u64::from(totals.spare);
        let words = [
            counts,
            now.walls.0,
            self.enemies.barred.0,
            now.victims.0,
            now.vacated.0,
            self.enemies.file_barriers.0,
        ];
        // The sum of hashes does not say which unit has which state. That matters for a unit that
        // has yet to castle, because another may be standing on the square that it will castle to.
        let castlers = uncastled
            .map(|unit| self.routes.hash(self.states[unit].remaining, self.states[unit].placement));
        let key = words
            .into_iter()
            .chain(castlers.flat_map(|hash| hash.0))
            .fold(Key(totals.hash_sum), Key::with);
        let known = self.notes.get(key);
        if known != Bounds::default() || self.nodes_left == 0 {
            return known.fails_within == 0;
        }
        self.nodes_left -= 1;
        limits::work(4);
        let succeeds = self.has_time(now)
            && (self.succeeds_by_castling(now)
                || totals.busy.less(uncastled).any(|unit| self.succeeds_by_moving(now, unit)));
        self.notes
            .put(key, Bounds { fails_within: (!succeeds).into(), wins_within: succeeds.into() });
        succeeds
    }

    /// Returns `false` if the detours round the present obstacles take more than the spare moves.
    fn has_time(&self, now: &Node) -> bool {
        let mut obstacles = Obstacles {
            barred: self.enemies.barred,
            walls: now.walls,
            ..self.distances.obstacles[self.side]
        };
        let pawns = now
            .totals
            .busy
            .among(self.material.pawns)
            .map(|unit| self.states[unit].file_barrier(self.routes));
        obstacles.file_barriers = pawns.fold(self.enemies.file_barriers, |all, one| all | one);
        let mut spare = now.totals.spare;
        if spare < 2 {
            obstacles.walls |= now.settled;
        }
        let roams = if self.distances.orthodoxy.kings_have_fairy_moves {
            self.material.kings
        } else {
            UnitSet::default()
        };
        for UnitState { placement, moves, remaining } in
            now.totals.busy.less(roams).map(|unit| self.states[unit])
        {
            let remaining = self.routes.get(remaining);
            obstacles.pawn_targets = remaining.capture_squares;
            let Some(needed) = remaining.moves_over(&obstacles, placement, moves + spare) else {
                return false;
            };
            spare -= needed.saturating_sub(moves);
        }
        true
    }

    fn succeeds_by_castling(&mut self, now: &Node) -> bool {
        let mut pair = now.uncastled.map(|unit| self.material.units[unit]);
        let (Some(one), Some(other)) = (pair.next(), pair.next()) else { return false };
        let (way, unfinished) = (
            attacks::between(one.origin, other.origin),
            now.unfinished - one.origin - other.origin,
        );
        let mut next = Node { uncastled: UnitSet::default(), unfinished, ..*now };
        !way.meets(now.obstacles() | now.victims)
            && !self.enemies.barred.meets(SquareSet::of(one.home) | other.home)
            && next.clear(way).is_some()
            && {
                now.uncastled.for_each(|unit| next.enter(self.routes, self.states[unit]));
                self.succeeds_from(&next)
            }
    }

    /// Whether the rehearsal succeeds with a move of this unit. Moves that waste no time come
    /// first.
    #[inline(always)]
    fn succeeds_by_moving(&mut self, now: &Node, unit: usize) -> bool {
        let before = self.states[unit];
        let mut wasteful = SmallVec::<[UnitState; 32]>::new();
        let mut tries = |rehearsal: &mut Self, placement: Placement, remaining: RouteId| {
            let state = UnitState {
                placement,
                moves: rehearsal.routes.moves(rehearsal.distances, remaining, placement),
                remaining,
            };
            if (before.moves..before.moves + now.totals.spare).contains(&state.moves) {
                wasteful.push(state);
            }
            state.moves < before.moves && rehearsal.succeeds_after(now, unit, state)
        };
        self.any_move(now, before, &mut tries)
            || wasteful.iter().any(|&state| self.succeeds_after(now, unit, state))
    }

    #[inline(always)]
    fn any_move(
        &mut self,
        now: &Node,
        UnitState { placement: (piece, from), remaining, .. }: UnitState,
        tries: &mut impl FnMut(&mut Self, Placement, RouteId) -> bool,
    ) -> bool {
        let (side, capture_squares, occupied) =
            (self.side, self.routes.get(remaining).capture_squares, now.obstacles() | now.victims);
        let open = !(now.obstacles() | (now.victims - capture_squares));
        let range = match piece {
            Piece::King if self.distances.orthodoxy.kings_have_fairy_moves => SquareSet::ALL,
            Piece::King => attacks::king(from) - self.enemies.barred,
            _ => attacks::of(side, piece, from, occupied),
        };
        // An officer that arrives where it has to capture is taken to capture at once. That is
        // never the worse choice, because it only leaves less to do.
        let quiet = match piece {
            Piece::Pawn => SquareSet::of(from).pushed(side, occupied),
            _ => (range & open) - capture_squares,
        };
        let mut arrives = |rehearsal: &mut Self, to: Square, remaining: RouteId| match piece {
            Piece::Pawn => {
                arriving(side, to).iter().any(|&form| tries(rehearsal, (form, to), remaining))
            }
            _ => tries(rehearsal, (piece, to), remaining),
        };
        for on in range & open & capture_squares {
            for en_passant in [false, true] {
                if self
                    .routes
                    .after(remaining, Capture { on, en_passant })
                    .is_some_and(|remaining| arrives(self, on, remaining))
                {
                    return true;
                }
            }
        }
        quiet.into_iter().any(|to| arrives(self, to, remaining))
    }

    fn succeeds_after(&mut self, now: &Node, unit: usize, state: UnitState) -> bool {
        let (before, placement) = (self.states[unit], state.placement);
        let spare = now.totals.spare + before.moves - state.moves - 1;
        let mut next = *now;
        next.totals.spare = spare;
        let crossed = if placement.0 == Piece::King {
            SquareSet::EMPTY
        } else {
            attacks::between(before.placement.1, placement.1)
        };
        if next.clear(crossed | placement.1).is_none() {
            return false;
        }
        next.totals.leave(self.routes, unit, before);
        next.totals.enter(self.routes, unit, state);
        next.unfinished -= before.placement.1;
        next.victims -= placement.1;
        next.enter(self.routes, state);
        self.states[unit] = state;
        let succeeds = self.succeeds_from(&next);
        self.states[unit] = before;
        succeeds
    }
}
