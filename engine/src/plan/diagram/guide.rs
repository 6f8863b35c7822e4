//! Guides the search through the games of one strategy.
//!
//! It turns down a move that makes a capture which the strategy does not have, or after which the
//! side's units need more moves for their routes than the side has left.

use super::distances::Distances;
use super::rehearsal::{FixedEnemies, Rehearsal, SideTotals, UnitState, UnitStates};
use super::route::{Capture, End, Route};
use super::route_cache::{RouteCache, RouteId};
use super::strategy::{MOST_PAWN_CAPTURES, Strategy};
use crate::board::{BySide, Key, Piece, Side, Square, SquareSet, attacks};
use crate::limits::TableAccess;
use crate::plan::material::{Identities, MOST_UNITS, Material, UnitMove, UnitSet};
use crate::pruning::{Pruning, Prunings};
use crate::rules::MoveSummary;
use crate::search::Guide;

pub(super) struct StrategyGuide<'a> {
    material: &'a Material,
    strategy: &'a Strategy,
    distances: &'a mut Distances,
    routes: &'a mut RouteCache,
    rehearses: bool,
    /// How many unassigned captures each pawn may make. It is zero unless the strategy is decided
    /// only in part.
    free_captures: u8,
}

#[derive(Clone)]
pub(super) struct Progress {
    identities: Identities,
    states: UnitStates,
    totals: BySide<SideTotals>,
    alive: UnitSet,
}

impl<'a> StrategyGuide<'a> {
    /// A rehearsal cannot pause, so it gives up after this many nodes, which take a few
    /// milliseconds.
    const MOST_NODES: u32 = 20_000;

    pub(super) fn new(
        material: &'a Material,
        strategy: &'a Strategy,
        distances: &'a mut Distances,
        routes: &'a mut RouteCache,
        prunings: Prunings,
    ) -> StrategyGuide<'a> {
        routes.tidy();
        let is_whole = material.everyone().all(|unit| strategy[unit].end != End::Undecided);
        let rehearses = prunings.has(Pruning::Rehearsal) && is_whole;
        let free_captures = if is_whole { 0 } else { MOST_PAWN_CAPTURES };
        StrategyGuide { material, strategy, distances, routes, rehearses, free_captures }
    }

    /// Finds the opponent's units that will not move again.
    fn fixed_enemies(&self, now: &Progress, side: Side) -> FixedEnemies {
        let (obstacles, totals) = (self.distances.obstacles[side], now.totals[!side]);
        let mut enemies = FixedEnemies {
            walls: obstacles.walls,
            barred: obstacles.barred,
            ..FixedEnemies::default()
        };
        totals
            .busy
            .among(self.material.pawns)
            .for_each(|unit| enemies.file_barriers |= now.states[unit].file_barrier(self.routes));
        for unit in now
            .alive
            .among(self.material.sides[!side])
            .less(totals.busy)
            .less(now.identities.uncastled)
        {
            let ((piece, on), end) = (now.states[unit].placement, self.strategy[unit].end);
            // Going away and coming back takes two moves.
            if totals.spare >= 2 && end != End::Survives(Piece::Pawn, on) {
                continue;
            }
            if end.is_survival() {
                enemies.walls |= on;
                if self.distances.orthodoxy.keeps_mates {
                    enemies.barred |= attacks::of(!side, piece, on, SquareSet::ALL);
                }
            } else if end == End::Captured(on) {
                enemies.victims |= on;
            }
        }
        enemies
    }

    fn can_rehearse(&mut self, now: &Progress, side: Side, notes: &mut TableAccess) -> bool {
        let enemies = self.fixed_enemies(now, side);
        let StrategyGuide { material, distances, routes, .. } = self;
        let (units, states) = (now.alive.among(material.sides[side]), now.states);
        let nodes_left = StrategyGuide::MOST_NODES;
        let mut rehearsal = Rehearsal {
            material,
            distances,
            routes,
            notes,
            side,
            units,
            states,
            enemies,
            nodes_left,
        };
        rehearsal.succeeds(now.totals[side], now.identities.uncastled.among(units))
    }
}

impl Guide for StrategyGuide<'_> {
    type State = Progress;

    const IS_SHORT_LIVED: bool = true;

    fn start(&mut self) -> Option<Progress> {
        let idle = UnitState {
            placement: (Piece::King, Square::new(0, 0)),
            moves: 0,
            remaining: RouteId::default(),
        };
        let mut states = [idle; MOST_UNITS];
        let mut totals = BySide(
            self.material.moves.0.map(|spare| SideTotals { spare, ..SideTotals::default() }),
        );
        for (unit, (initial, fate)) in self.material.units.iter().zip(self.strategy).enumerate() {
            let (side, placement) = (initial.side, (initial.piece, initial.home));
            let remaining = self.routes.id(Route {
                side,
                end: fate.end,
                captures: fate.captures,
                free_captures: self.free_captures,
            });
            states[unit] = UnitState {
                placement,
                moves: self.routes.moves(self.distances, remaining, placement),
                remaining,
            };
            totals[side].spare = totals[side].spare.checked_sub(states[unit].moves)?;
            totals[side].enter(self.routes, unit, states[unit]);
        }
        Some(Progress {
            identities: self.material.identities(),
            states,
            totals,
            alive: self.material.everyone(),
        })
    }

    #[inline(always)]
    fn after(&mut self, now: &Progress, side: Side, played: &MoveSummary) -> Option<Progress> {
        let unit_move = self.material.read(&now.identities, played)?;
        let UnitMove::Step(step) = unit_move else {
            return Some(Progress {
                identities: self.material.after(&now.identities, side, unit_move),
                ..*now
            });
        };
        let before = now.states[step.unit];
        let mut remaining = before.remaining;
        if let Some((victim, on)) = step.victim {
            let (fate, en_passant) = (&self.strategy[victim], on != played.to);
            let end = if en_passant { End::CapturedEnPassant(on) } else { End::Captured(on) };
            if now.states[victim].moves > 0 {
                return None;
            } else if (usize::from(fate.captor), fate.end) == (step.unit, end) {
                remaining = self.routes.after(remaining, Capture { on: played.to, en_passant })?;
            } else if fate.end != End::Undecided {
                return None;
            }
        }
        let state = UnitState {
            placement: step.to,
            moves: self.routes.moves(self.distances, remaining, step.to),
            remaining,
        };
        let spare = (now.totals[side].spare + before.moves).checked_sub(state.moves + 1)?;
        let mut next =
            Progress { identities: self.material.after(&now.identities, side, unit_move), ..*now };
        (next.states[step.unit], next.totals[side].spare) = (state, spare);
        next.totals[side].leave(self.routes, step.unit, before);
        next.totals[side].enter(self.routes, step.unit, state);
        if let Some((victim, _)) = step.victim {
            next.totals[!side].leave(self.routes, victim, now.states[victim]);
            next.alive = now.alive.less(UnitSet::of(victim));
        }
        Some(next)
    }

    fn foresees_failure(&mut self, now: &Progress, notes: &mut TableAccess) -> bool {
        let mut sides = Side::BOTH;
        sides.sort_by_key(|&side| now.totals[side].spare);
        self.rehearses && !sides.into_iter().all(|side| self.can_rehearse(now, side, notes))
    }

    #[inline(always)]
    fn qualify(&self, key: Key, now: &Progress) -> Key {
        now.identities.qualify(key)
    }

    fn owns(&mut self, line: &[(Side, MoveSummary)]) -> bool {
        let opening = self.start();
        let count =
            |now: Progress, (side, played): &(Side, MoveSummary)| self.after(&now, *side, played);
        opening
            .and_then(|it| line.iter().try_fold(it, count))
            .is_some_and(|end| end.identities.uncastled.size() == 0)
    }
}
