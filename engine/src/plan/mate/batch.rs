//! Guides one search towards a batch of pictures at once.
//!
//! Neighbouring pictures differ in little, so their searches would share most positions. Instead
//! each picture gets one lane in a vector of spare moves, and a move is played as long as some lane
//! can afford it. A picture drops out only when it is out of reach, so none of its solutions is
//! lost.

use std::array::from_fn;

use super::PictureTree;
use super::context::Context;
use super::distances::PictureDistances;
use super::picture::{Ending, Picture};
use crate::board::{BySide, Key, Piece, Side, Square};
use crate::plan::material::{Identities, Step, UnitMove};
use crate::plan::obstacles::{NEVER, PieceSquares};
use crate::plan::{Point, Span};
use crate::rules::MoveSummary;
use crate::search::Guide;

const LANES: usize = 64;

/// One count for each picture of the batch.
type Row = [u8; LANES];

pub(super) struct Batch<'a> {
    context: &'a Context,
    /// The points of the whole tree of pictures.
    whole: Span,
    /// The point of each picture in the batch.
    points: Vec<Point>,
    pictures: Vec<PictureDistances>,
    layers: Vec<PieceSquares>,
    /// For each unit, form and square, one more than the index of its distances in `rows`. Zero
    /// means that they have not been measured yet.
    row_indices: Vec<u16>,
    rows: Vec<(usize, Row)>,
}

/// The moves that are left to spare for each picture. Every count is stored plus one, so that zero
/// can mean that the picture is out of reach.
#[derive(Clone)]
pub(super) struct SpareMoves {
    spare: BySide<Row>,
    /// How many moves the mating side has beyond the captures that the picture demands of it.
    free_moves: Row,
    identities: Identities,
}

impl<'a> Batch<'a> {
    pub(super) fn new(context: &'a Context, whole: Span) -> Batch<'a> {
        let row_indices = vec![0; context.material.units.len() * 6 * 64];
        Batch {
            context,
            whole,
            points: vec![],
            pictures: vec![],
            layers: vec![],
            row_indices,
            rows: vec![],
        }
    }

    pub(super) fn add(&mut self, picture: &Picture, point: Point) {
        let first = self.layers.len();
        match PictureDistances::towards(self.context, picture, &mut self.layers) {
            Some(lane) => {
                self.pictures.push(lane);
                self.points.push(point);
            }
            None => self.layers.truncate(first),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    pub(super) fn first_point(&self) -> Option<Point> {
        self.points.first().copied()
    }

    pub(super) fn is_full(&self) -> bool {
        self.pictures.len() == LANES
    }

    pub(super) fn clear(&mut self) {
        self.rows.drain(..).for_each(|(slot, _)| self.row_indices[slot] = 0);
        self.points.clear();
        self.pictures.clear();
        self.layers.clear();
    }

    #[inline(always)]
    fn by_lane(&self, value: impl Fn(&PictureDistances) -> u8) -> Row {
        let mut row = [0; LANES];
        row.iter_mut().zip(&self.pictures).for_each(|(cell, lane)| *cell = value(lane));
        row
    }

    /// The index in `rows` of a unit's distances from a placement.
    #[inline(always)]
    fn row_index(&mut self, unit: usize, (piece, on): (Piece, Square)) -> usize {
        let slot = (unit * 6 + piece as usize) * 64 + on.index();
        if self.row_indices[slot] == 0 {
            self.measure(slot, unit, piece, on);
        }
        usize::from(self.row_indices[slot] - 1)
    }

    #[inline(never)]
    fn measure(&mut self, slot: usize, unit: usize, piece: Piece, on: Square) {
        let row = self.by_lane(|lane| lane.of(unit, &self.layers).distance(piece, on));
        self.rows.push((slot, row));
        self.row_indices[slot] = self.rows.len() as u16;
    }

    /// The spare moves in each lane after a step. A step towards the picture costs none.
    #[inline(always)]
    fn afford(&mut self, spare: &Row, step: Step) -> Row {
        let (from, to) = (self.row_index(step.unit, step.from), self.row_index(step.unit, step.to));
        let (from, to) = (&self.rows[from].1, &self.rows[to].1);
        from_fn(|lane| spare[lane].saturating_sub((to[lane] + 1).saturating_sub(from[lane])))
    }

    fn ending(&self, line: &[(Side, MoveSummary)]) -> Option<Ending> {
        let (material, mut identities) =
            (&self.context.material, self.context.material.identities());
        let mut ends: Vec<_> = material.units.iter().map(|it| Some((it.piece, it.home))).collect();
        for (side, played) in line {
            let unit_move = material.read(&identities, played)?;
            identities = material.after(&identities, *side, unit_move);
            if let UnitMove::Step(step) = unit_move {
                ends[step.unit] = Some(step.to);
                step.victim.into_iter().for_each(|(victim, _)| ends[victim] = None);
            }
        }
        (identities.uncastled.size() == 0).then_some(Ending(ends))
    }
}

#[inline(always)]
fn any(row: &Row) -> bool {
    row.iter().fold(0, |all, cell| all | cell) != 0
}

impl Guide for Batch<'_> {
    type State = SpareMoves;

    const IS_SHORT_LIVED: bool = true;
    const IS_STATELESS: bool = true;

    fn start(&mut self) -> Option<SpareMoves> {
        let captures = self.context.material.moves[self.context.mating_side];
        Some(SpareMoves {
            spare: BySide(Side::BOTH.map(|side| self.by_lane(|lane| lane.spare[side] + 1))),
            free_moves: self.by_lane(|lane| captures - lane.captured.size() + 1),
            identities: self.context.material.identities(),
        })
    }

    #[inline(always)]
    fn after(&mut self, now: &SpareMoves, side: Side, played: &MoveSummary) -> Option<SpareMoves> {
        let material = &self.context.material;
        let unit_move = material.read(&now.identities, played)?;
        let UnitMove::Step(step) = unit_move else {
            return Some(SpareMoves {
                identities: material.after(&now.identities, side, unit_move),
                ..*now
            });
        };
        let mut spare = self.afford(&now.spare[side], step);
        if !any(&spare) {
            return None;
        }
        let mut free_moves = now.free_moves;
        if let Some((victim, on)) = step.victim {
            let losses = self.by_lane(|lane| {
                let may_be_captured =
                    !lane.survivors.has(victim) && lane.victim_squares[!side].contains(on);
                if may_be_captured { u8::from(!lane.captured.has(victim)) } else { NEVER }
            });
            let counts = u8::from(side == self.context.mating_side);
            free_moves = from_fn(|lane| match losses[lane] {
                NEVER => 0,
                loss => free_moves[lane].saturating_sub(loss * counts),
            });
        } else if side == self.context.mating_side {
            free_moves = free_moves.map(|count| count.saturating_sub(1));
        }
        // A picture for which one count has run out is out of reach, so its other counts are zeroed
        // too.
        let open: Row = from_fn(|lane| if spare[lane].min(free_moves[lane]) > 0 { !0 } else { 0 });
        spare = from_fn(|lane| spare[lane] & open[lane]);
        if !any(&spare) {
            return None;
        }
        let other = from_fn(|lane| now.spare[!side][lane] & open[lane]);
        let spare = BySide(if side == Side::White { [spare, other] } else { [other, spare] });
        Some(SpareMoves {
            spare,
            free_moves,
            identities: material.after(&now.identities, side, unit_move),
        })
    }

    #[inline(always)]
    fn qualify(&self, key: Key, now: &SpareMoves) -> Key {
        let open = now.spare[Side::White].map(|spare| spare.min(1));
        let words = open.as_chunks::<8>().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
        now.identities.qualify(key).with(words.fold(0, |all, word| all << 1 | word))
    }

    fn owns(&mut self, line: &[(Side, MoveSummary)]) -> bool {
        let owner =
            self.ending(line).and_then(|it| PictureTree::new(self.context).owner(&it, self.whole));
        owner.is_some_and(|point| self.points.contains(&point))
    }
}
