//! Measures how far each unit is from its place in a finished picture.
//!
//! These distances are tighter than those used while the picture grew, because it is now known
//! which units never move, and where captures can happen.

use super::context::Context;
use super::picture::Picture;
use crate::board::{BySide, Piece, Side, SquareSet};
use crate::plan::material::{MOST_UNITS, UnitSet};
use crate::plan::obstacles::{DistanceLayers, Obstacles, PieceSquares};

/// For each unit, the distances to the placements in which it may end or be captured.
pub(super) struct PictureDistances {
    /// Where each unit's layers start and end in the list that they were appended to.
    layers: [(u32, u32); MOST_UNITS],
    pub(super) spare: BySide<u8>,
    pub(super) victim_squares: BySide<SquareSet>,
    pub(super) survivors: UnitSet,
    pub(super) captured: UnitSet,
}

impl PictureDistances {
    /// Appends the layers of every unit to `list`. Returns `None` if the picture proves to be out
    /// of reach.
    pub(super) fn towards(
        context: &Context,
        picture: &Picture,
        list: &mut Vec<PieceSquares>,
    ) -> Option<Self> {
        let mut picture = picture.clone();
        let (mut layers, mut victim_squares) = ([(0, 0); MOST_UNITS], BySide::default());
        victim_squares[context.mating_side] = picture.victim_squares(context, context.mating_side);
        victim_squares[context.mated_side] = picture.victim_squares(context, context.mated_side);
        for side in [context.mating_side, context.mated_side] {
            let obstacles = obstacles(context, &picture, &victim_squares, side);
            for unit in context.material.sides[side] {
                let first = list.len();
                measure(context, &mut picture, (unit, obstacles, victim_squares[side]), list)?;
                layers[unit] = (first as u32, list.len() as u32);
            }
        }
        let mut spare = context.material.moves;
        let survivors = picture.fixed.with(context.material.kings);
        for (initial, &(first, end)) in context.material.units.iter().zip(&layers) {
            let moves = DistanceLayers(&list[first as usize..end as usize])
                .distance(initial.piece, initial.home);
            spare[initial.side] = spare[initial.side].checked_sub(moves)?;
        }
        Some(PictureDistances {
            layers,
            spare,
            victim_squares,
            survivors,
            captured: picture.captured,
        })
    }

    #[inline(always)]
    pub(super) fn of<'a>(&self, unit: usize, list: &'a [PieceSquares]) -> DistanceLayers<'a> {
        let (first, end) = self.layers[unit];
        DistanceLayers(&list[first as usize..end as usize])
    }
}

fn obstacles(
    context: &Context,
    picture: &Picture,
    victim_squares: &BySide<SquareSet>,
    side: Side,
) -> Obstacles {
    let (material, mut obstacles) = (&context.material, context.obstacles[side]);
    let never_moves = |unit: usize| {
        let (initial, moves) = (material.units[unit], picture.move_limit(context, unit));
        let is_back =
            picture.fixed.has(unit) && picture.placements[unit] == (initial.piece, initial.home);
        initial.side != side && context.move_counts.early_moves(initial.side) == 0
            || !material.castlers.has(unit)
                && (moves == 0 || is_back && (moves == 1 || initial.piece == Piece::Pawn))
    };
    let survives = |unit: usize| {
        let initial = material.units[unit];
        picture.fixed.with(material.kings).has(unit)
            || !victim_squares[initial.side].contains(initial.origin)
    };
    let standing = material.everyone().filter(|&unit| never_moves(unit) && survives(unit));
    context.obstruct(&mut obstacles, standing.collect());
    let capturable = material.sides[!side].less(picture.fixed).less(material.kings);
    let range = |unit| {
        context.pawn_targets_for(unit, context.within(unit, picture.move_limit(context, unit)))
    };
    obstacles.pawn_targets &= capturable.fold(SquareSet::EMPTY, |all, unit| all | range(unit));
    obstacles
}

/// Appends a unit's layers, as many as it has moves, and counts the moves that it needs against the
/// picture's spare ones.
fn measure(
    context: &Context,
    picture: &mut Picture,
    (unit, obstacles, victim_squares): (usize, Obstacles, SquareSet),
    list: &mut Vec<PieceSquares>,
) -> Option<()> {
    let (initial, (piece, on)) = (context.material.units[unit], picture.placements[unit]);
    let victim_squares =
        if initial.piece == Piece::King { SquareSet::EMPTY } else { victim_squares };
    let dead = PieceSquares::in_any_form(initial.piece, victim_squares);
    let mut layer = match (picture.fixed.has(unit), picture.captured.has(unit)) {
        (true, _) => PieceSquares::of(piece, on),
        (_, true) => dead,
        _ => {
            let left = if picture.displaced.has(unit) { on.into() } else { SquareSet::EMPTY };
            let lost = picture.surely_occupied(context) | picture.clear;
            list.extend([
                PieceSquares::ALL.less(&PieceSquares::of(piece, left), lost).with(&dead),
                PieceSquares::ALL,
            ]);
            return Some(());
        }
    };
    let first = list.len();
    list.push(layer);
    for _ in 0..picture.move_limit(context, unit) {
        let wider = layer.with(&obstacles.one_move_before(initial.piece, &layer));
        if std::mem::replace(&mut layer, wider) == wider {
            break;
        }
        list.push(layer);
    }
    picture.charge(
        initial.side,
        unit,
        DistanceLayers(&list[first..]).distance(initial.piece, initial.home),
    )
}
