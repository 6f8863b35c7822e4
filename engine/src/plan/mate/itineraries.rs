//! Measures each unit's way to a finished picture again, now that more is known: which units
//! never move, and where captures can happen.

use super::picture::Picture;
use super::scene::Scene;
use crate::board::{BySide, Piece, Side, SquareSet};
use crate::plan::cast::{MOST_UNITS, UnitSet};
use crate::plan::terrain::{Rings, Spots, Terrain};

/// For each unit, rings around the spots on which it may end, alive or not.
pub(super) struct Itineraries {
    /// Where each unit's rings start and end in the list that they were appended to.
    rings: [(u32, u32); MOST_UNITS],
    pub(super) spare: BySide<u8>,
    pub(super) graves: BySide<SquareSet>,
    pub(super) survivors: UnitSet,
    pub(super) fallen: UnitSet,
}

impl Itineraries {
    /// `None` if the picture proves to be out of reach.
    pub(super) fn towards(scene: &Scene, picture: &Picture, list: &mut Vec<Spots>) -> Option<Self> {
        let mut picture = picture.clone();
        let (mut rings, mut graves) = ([(0, 0); MOST_UNITS], BySide::default());
        graves[scene.victor] = picture.graves(scene, scene.victor);
        graves[scene.victim] = picture.graves(scene, scene.victim);
        for side in [scene.victor, scene.victim] {
            let terrain = terrain(scene, &picture, &graves, side);
            for unit in scene.cast.sides[side] {
                let first = list.len();
                measure(scene, &mut picture, (unit, terrain, graves[side]), list)?;
                rings[unit] = (first as u32, list.len() as u32);
            }
        }
        let mut spare = scene.cast.moves;
        let survivors = picture.fixed.with(scene.cast.kings);
        for (actor, &(first, end)) in scene.cast.actors.iter().zip(&rings) {
            let moves =
                Rings(&list[first as usize..end as usize]).distance(actor.piece, actor.home);
            spare[actor.side] = spare[actor.side].checked_sub(moves)?;
        }
        Some(Itineraries { rings, spare, graves, survivors, fallen: picture.fallen })
    }

    #[inline(always)]
    pub(super) fn of<'a>(&self, unit: usize, list: &'a [Spots]) -> Rings<'a> {
        let (first, end) = self.rings[unit];
        Rings(&list[first as usize..end as usize])
    }
}

fn terrain(scene: &Scene, picture: &Picture, graves: &BySide<SquareSet>, side: Side) -> Terrain {
    let (cast, mut terrain) = (&scene.cast, scene.terrain[side]);
    let never_moves = |unit: usize| {
        let (actor, moves) = (cast.actors[unit], picture.allowance(scene, unit));
        let is_back = picture.fixed.has(unit) && picture.spots[unit] == (actor.piece, actor.home);
        actor.side != side && scene.clock.early_moves(actor.side) == 0
            || !cast.castlers.has(unit)
                && (moves == 0 || is_back && (moves == 1 || actor.piece == Piece::Pawn))
    };
    let survives = |unit: usize| {
        let actor = cast.actors[unit];
        picture.fixed.with(cast.kings).has(unit) || !graves[actor.side].contains(actor.origin)
    };
    let standing = cast.everyone().filter(|&unit| never_moves(unit) && survives(unit));
    scene.obstruct(&mut terrain, standing.collect());
    let prey = cast.sides[!side].less(picture.fixed).less(cast.kings);
    let range = |unit| scene.as_prey(unit, scene.within(unit, picture.allowance(scene, unit)));
    terrain.prey &= prey.fold(SquareSet::EMPTY, |all, unit| all | range(unit));
    terrain
}

/// Appends a unit's rings, as far out as it can get, and charges the picture for its way.
fn measure(
    scene: &Scene,
    picture: &mut Picture,
    (unit, terrain, graves): (usize, Terrain, SquareSet),
    list: &mut Vec<Spots>,
) -> Option<()> {
    let (actor, (piece, on)) = (scene.cast.actors[unit], picture.spots[unit]);
    let graves = if actor.piece == Piece::King { SquareSet::EMPTY } else { graves };
    let dead = Spots::in_any_form(actor.piece, graves);
    let mut ring = match (picture.fixed.has(unit), picture.fallen.has(unit)) {
        (true, _) => Spots::of(piece, on),
        (_, true) => dead,
        _ => {
            let left = if picture.evicted.has(unit) { on.into() } else { SquareSet::EMPTY };
            let lost = picture.solid(scene) | picture.clear;
            list.extend([Spots::ALL.less(&Spots::of(piece, left), lost).with(&dead), Spots::ALL]);
            return Some(());
        }
    };
    let first = list.len();
    list.push(ring);
    for _ in 0..picture.allowance(scene, unit) {
        let wider = ring.with(&terrain.behind(actor.piece, &ring));
        if std::mem::replace(&mut ring, wider) == wider {
            break;
        }
        list.push(ring);
    }
    picture.charge(actor.side, unit, Rings(&list[first..]).distance(actor.piece, actor.home))
}
