//! Which units take part in a rehearsal, and what each has to do.

use super::super::distances::{Distances, Placement};
use super::super::route::End;
use super::super::strategy::Strategy;
use super::graph::{Errand, Graph};
use super::position::Position;
use crate::board::BySide;
use crate::plan::material::{MOST_UNITS, Material, UnitSet};

/// The units of a strategy whose moves can be rehearsed. The others are left off the board, which
/// can only help the rest, as long as any of them is taken to be able to shield a king.
pub(in super::super) struct Cast<'a> {
    material: &'a Material,
    strategy: &'a Strategy,
    /// How many captures each pawn may make that the strategy has not assigned yet.
    free_captures: [u8; MOST_UNITS],
    victims: [UnitSet; MOST_UNITS],
    units: UnitSet,
    /// The arguments and the result of the latest call of [`Cast::position`].
    latest: Option<(Scene, u32, Position)>,
    /// No unit has been left out.
    pub(super) is_whole: bool,
    pub(super) heeds_checks: bool,
}

/// The position from which a rehearsal starts.
#[derive(Clone, Copy)]
pub(in super::super) struct Scene {
    pub(in super::super) placements: [Placement; MOST_UNITS],
    pub(in super::super) alive: UnitSet,
    pub(in super::super) uncastled: UnitSet,
    /// How many more moves each side has than the routes of its units need.
    pub(in super::super) spare: BySide<u8>,
}

impl Scene {
    /// The position before the first move.
    pub(in super::super) fn opening(material: &Material, spare: BySide<u8>) -> Scene {
        let start = |unit: usize| material.units.get(unit).unwrap_or(&material.units[0]);
        Scene {
            placements: std::array::from_fn(|unit| (start(unit).piece, start(unit).home)),
            alive: material.everyone(),
            uncastled: material.castlers,
            spare,
        }
    }
}

impl<'a> Cast<'a> {
    pub(in super::super) fn new(
        material: &'a Material,
        strategy: &'a Strategy,
        free_captures: [u8; MOST_UNITS],
        distances: &Distances,
    ) -> Cast<'a> {
        let everyone = material.everyone();
        let (mut victims, mut left_out) = ([UnitSet::default(); MOST_UNITS], UnitSet::default());
        for unit in everyone {
            let captor = usize::from(strategy[unit].captor);
            match strategy[unit].end {
                End::Survives(..) => {}
                End::Undecided => left_out = left_out.with(UnitSet::of(unit)),
                _ => victims[captor] = victims[captor].with(UnitSet::of(unit)),
            }
        }
        if distances.mobility.kings_go_anywhere {
            left_out = left_out.with(material.kings);
        }
        // Both units of a capture or of a castling take part, or neither does.
        let partners = |unit: usize| {
            let pair = material.castlers.among(material.sides[material.units[unit].side]);
            let captor = everyone.filter(|&captor| victims[captor].has(unit)).collect();
            victims[unit].with(captor).with(if pair.has(unit) { pair } else { UnitSet::default() })
        };
        let mut units = everyone;
        while left_out.size() > 0 {
            units = units.less(left_out);
            left_out = left_out.map(partners).fold(UnitSet::default(), UnitSet::with).among(units);
        }
        let (is_whole, heeds_checks) = (units == everyone, distances.orthodoxy.keeps_mates);
        Cast {
            material,
            strategy,
            free_captures,
            victims,
            units,
            latest: None,
            is_whole,
            heeds_checks,
        }
    }

    pub(super) fn captor(&self, victim: usize) -> usize {
        self.strategy[victim].captor.into()
    }

    /// The position of a scene. It mostly differs from the one before by a unit or two, unless the
    /// graph has had another fresh start.
    pub(super) fn position(
        &mut self,
        scene: &Scene,
        fresh_starts: u32,
        graph: &mut Graph,
        distances: &mut Distances,
    ) -> Position {
        let (mut position, mut moved) = (
            Position::empty(scene.spare, distances.orthodoxy.holes),
            self.units.among(scene.alive),
        );
        if let Some((before, starts, known)) = &self.latest
            && (before.alive, before.uncastled, *starts)
                == (scene.alive, scene.uncastled, fresh_starts)
        {
            let has_moved =
                |unit: usize| u32::from(before.placements[unit] != scene.placements[unit]);
            moved = moved
                .among(UnitSet((0..MOST_UNITS).fold(0, |all, unit| all | has_moved(unit) << unit)));
            position = Position { spare: scene.spare, ..*known };
            moved.for_each(|unit| position.leave(unit));
        }
        for unit in moved {
            let node = graph.id(distances, unit, self.errand(scene, unit));
            position.enter(graph, unit, node);
        }
        self.latest = Some((*scene, fresh_starts, position));
        position
    }

    #[inline(always)]
    fn errand(&self, scene: &Scene, unit: usize) -> Errand {
        let initial = self.material.units[unit];
        let castling = scene.uncastled.has(unit).then(|| {
            let pair = scene.uncastled.among(self.material.sides[initial.side]);
            let partner = pair.less(UnitSet::of(unit)).next().unwrap_or(unit);
            [initial.origin, self.material.units[partner].origin]
        });
        let mut errand = Errand::new(initial.side, scene.placements[unit], self.strategy[unit].end);
        (errand.castling, errand.free_captures) = (castling, self.free_captures[unit]);
        for victim in self.victims[unit].among(scene.alive) {
            if let Some(capture) = self.strategy[victim].end.capture(!initial.side) {
                errand.add_victim(victim, capture);
            }
        }
        errand
    }
}
