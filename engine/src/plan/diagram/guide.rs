//! Guides the search through the games of one strategy.
//!
//! It turns down a move that makes a capture which the strategy does not have, or after which the
//! side's units need more moves for their routes than the side has left.

use super::Caches;
use super::distances::Distances;
use super::rehearsal::{Cast, Scene, Schedule, Serial};
use super::route::{Capture, End, Route};
use super::route_cache::{RouteCache, RouteId};
use super::strategy::{MOST_PAWN_CAPTURES, Strategy};
use crate::board::{Key, Piece, Side, SquareSet};
use crate::limits::TableAccess;
use crate::plan::Point;
use crate::plan::material::{Identities, MOST_UNITS, Material, UnitMove, UnitSet};
use crate::rules::MoveSummary;
use crate::search::{Arrivals, Guide};

pub(super) struct StrategyGuide<'a> {
    material: &'a Material,
    strategy: &'a Strategy,
    distances: &'a mut Distances,
    routes: &'a mut RouteCache,
    schedule: Option<Schedule<'a>>,
    /// How many moves it has been asked about.
    count: u64,
    arrivals: Option<Box<Arrivals>>,
    /// How many unassigned captures each pawn may make. It is zero unless the strategy is decided
    /// only in part.
    free_captures: u8,
}

#[derive(Clone)]
pub(super) struct Progress {
    identities: Identities,
    scene: Scene,
    /// What is left of each unit's route, and the fewest moves that this takes.
    routes: [RouteId; MOST_UNITS],
    moves: [u8; MOST_UNITS],
    serial: Serial,
}

impl<'a> StrategyGuide<'a> {
    pub(super) fn new(
        material: &'a Material,
        (strategy, point): (&'a Strategy, Point),
        Caches { distances, routes, rehearsals, has_slow_moves }: &'a mut Caches,
    ) -> StrategyGuide<'a> {
        routes.tidy();
        let is_whole = material.everyone().all(|unit| strategy[unit].end != End::Undecided);
        let cast = || Cast::new(material, strategy, [0; MOST_UNITS], distances);
        let schedule =
            rehearsals.as_mut().filter(|_| is_whole).map(|it| Schedule::new(it, cast(), point));
        let free_captures = if is_whole { 0 } else { MOST_PAWN_CAPTURES };
        let arrivals = has_slow_moves.then(|| Box::new([SquareSet::ALL; 64]));
        StrategyGuide {
            material,
            strategy,
            distances,
            routes,
            schedule,
            count: 0,
            arrivals,
            free_captures,
        }
    }

    /// Confines each unit to the squares from which it can complete its route in time.
    fn list_arrivals(&mut self, now: &Progress) {
        let Some(arrivals) = &mut self.arrivals else { return };
        arrivals.fill(SquareSet::EMPTY);
        for unit in now.scene.alive.less(now.scene.uncastled) {
            let ((piece, from), side) =
                (now.scene.placements[unit], self.material.units[unit].side);
            let Some(left) = (now.moves[unit] + now.scene.spare[side]).checked_sub(1) else {
                continue;
            };
            let promotions =
                if piece == Piece::Pawn { SquareSet::END_RANKS } else { SquareSet::EMPTY };
            arrivals[from.index()] =
                self.routes.within(self.distances, now.routes[unit], piece, left) | promotions;
        }
    }
}

impl Guide for StrategyGuide<'_> {
    type State = Progress;

    const IS_SHORT_LIVED: bool = true;

    fn start(&mut self) -> Option<Progress> {
        let mut start = Progress {
            identities: self.material.identities(),
            scene: Scene::opening(self.material, self.material.moves),
            routes: [RouteId::default(); MOST_UNITS],
            moves: [0; MOST_UNITS],
            serial: Serial::default(),
        };
        for (unit, (initial, fate)) in self.material.units.iter().zip(self.strategy).enumerate() {
            let (side, free_captures) = (initial.side, self.free_captures);
            let route = self.routes.id(Route {
                side,
                end: fate.end,
                captures: fate.captures,
                free_captures,
            });
            let moves = self.routes.moves(self.distances, route, start.scene.placements[unit]);
            (start.routes[unit], start.moves[unit]) = (route, moves);
            start.scene.spare[side] = start.scene.spare[side].checked_sub(moves)?;
        }
        Some(start)
    }

    #[inline(always)]
    fn after(&mut self, now: &Progress, side: Side, played: &MoveSummary) -> Option<Progress> {
        let unit_move = self.material.read(&now.identities, played)?;
        self.count += 1;
        let serial = Serial { own: self.count, previous: now.serial.own, ply: now.serial.ply + 1 };
        let advanced = || {
            let identities = self.material.after(&now.identities, side, unit_move);
            let scene = Scene { uncastled: identities.uncastled, ..now.scene };
            Progress { identities, scene, serial, ..*now }
        };
        let UnitMove::Step(step) = unit_move else { return Some(advanced()) };
        let mut route = now.routes[step.unit];
        if let Some((victim, on)) = step.victim {
            let (fate, en_passant) = (&self.strategy[victim], on != played.to);
            let end = if en_passant { End::CapturedEnPassant(on) } else { End::Captured(on) };
            if now.moves[victim] > 0 {
                return None;
            } else if (usize::from(fate.captor), fate.end) == (step.unit, end) {
                route = self.routes.after(route, Capture { on: played.to, en_passant })?;
            } else if fate.end != End::Undecided {
                return None;
            }
        }
        let moves = self.routes.moves(self.distances, route, step.to);
        let mut spare = now.scene.spare;
        spare[side] = (spare[side] + now.moves[step.unit]).checked_sub(moves + 1)?;
        if self.schedule.as_ref().is_some_and(|it| it.is_refuted(now.serial, step, spare)) {
            return None;
        }
        let mut next = advanced();
        (next.routes[step.unit], next.moves[step.unit]) = (route, moves);
        (next.scene.placements[step.unit], next.scene.spare) = (step.to, spare);
        if let Some((victim, _)) = step.victim {
            next.scene.alive = now.scene.alive.less(UnitSet::of(victim));
        }
        Some(next)
    }

    fn foresees_failure(&mut self, now: &Progress, _: &mut TableAccess) -> bool {
        let fails = |it: &mut Schedule| it.fails(self.distances, now.serial, &now.scene);
        self.schedule.as_mut().is_some_and(fails) || {
            self.list_arrivals(now);
            false
        }
    }

    fn arrivals(&self) -> Option<&Arrivals> {
        self.arrivals.as_deref()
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
