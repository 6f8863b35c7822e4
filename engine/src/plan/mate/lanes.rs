//! Guides one search towards a batch of pictures at once.
//!
//! Neighbouring pictures differ in little, and share most of their positions. So each has a lane
//! in a vector of spare moves, and a move is played as long as any lane can afford it.

use std::array::from_fn;

use super::Painter;
use super::itineraries::Itineraries;
use super::picture::{Ending, Picture};
use super::scene::Scene;
use crate::board::{BySide, Key, Piece, Side, Square};
use crate::plan::cast::{Deed, Roster, Step};
use crate::plan::terrain::{NEVER, Spots};
use crate::plan::{Point, Span};
use crate::rules::MoveRecord;
use crate::search::Guide;

const LANES: usize = 64;

type Row = [u8; LANES];

pub(super) struct Lanes<'a> {
    scene: &'a Scene,
    /// The points of the scene's whole tree, and those of each lane's picture.
    whole: Span,
    points: Vec<Point>,
    lanes: Vec<Itineraries>,
    rings: Vec<Spots>,
    /// By unit, form and square: the place in `rows` of its distances, plus one, once measured.
    places: Vec<u16>,
    rows: Vec<(usize, Row)>,
}

/// Each count is one more than what is left, so that zero can mean that the lane is out.
#[derive(Clone)]
pub(super) struct Prospects {
    spare: BySide<Row>,
    /// The victor's moves that need not capture a unit that has to fall.
    peaceful: Row,
    roster: Roster,
}

impl<'a> Lanes<'a> {
    pub(super) fn new(scene: &'a Scene, whole: Span) -> Lanes<'a> {
        let places = vec![0; scene.cast.actors.len() * 6 * 64];
        Lanes { scene, whole, points: vec![], lanes: vec![], rings: vec![], places, rows: vec![] }
    }

    pub(super) fn add(&mut self, picture: &Picture, point: Point) {
        let first = self.rings.len();
        match Itineraries::towards(self.scene, picture, &mut self.rings) {
            Some(lane) => {
                self.lanes.push(lane);
                self.points.push(point);
            }
            None => self.rings.truncate(first),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    pub(super) fn first_point(&self) -> Option<Point> {
        self.points.first().copied()
    }

    pub(super) fn is_full(&self) -> bool {
        self.lanes.len() == LANES
    }

    pub(super) fn clear(&mut self) {
        self.rows.drain(..).for_each(|(spot, _)| self.places[spot] = 0);
        self.points.clear();
        self.lanes.clear();
        self.rings.clear();
    }

    #[inline(always)]
    fn by_lane(&self, value: impl Fn(&Itineraries) -> u8) -> Row {
        let mut row = [0; LANES];
        row.iter_mut().zip(&self.lanes).for_each(|(cell, lane)| *cell = value(lane));
        row
    }

    /// Where in `rows` the distances from a spot are.
    #[inline(always)]
    fn place(&mut self, unit: usize, (piece, on): (Piece, Square)) -> usize {
        let spot = (unit * 6 + piece as usize) * 64 + on.index();
        if self.places[spot] == 0 {
            self.measure(spot, unit, piece, on);
        }
        usize::from(self.places[spot] - 1)
    }

    #[inline(never)]
    fn measure(&mut self, spot: usize, unit: usize, piece: Piece, on: Square) {
        let row = self.by_lane(|lane| lane.of(unit, &self.rings).distance(piece, on));
        self.rows.push((spot, row));
        self.places[spot] = self.rows.len() as u16;
    }

    /// What is spare in each lane after a step.
    #[inline(always)]
    fn afford(&mut self, spare: &Row, step: Step) -> Row {
        let (from, to) = (self.place(step.unit, step.from), self.place(step.unit, step.to));
        let (from, to) = (&self.rows[from].1, &self.rows[to].1);
        from_fn(|lane| spare[lane].saturating_sub((to[lane] + 1).saturating_sub(from[lane])))
    }

    fn ending(&self, line: &[(Side, MoveRecord)]) -> Option<Ending> {
        let (cast, mut roster) = (&self.scene.cast, self.scene.cast.roster());
        let mut ends: Vec<_> = cast.actors.iter().map(|it| Some((it.piece, it.home))).collect();
        for (side, played) in line {
            let deed = cast.read(&roster, played)?;
            roster = cast.after(&roster, *side, deed);
            if let Deed::Step(step) = deed {
                ends[step.unit] = Some(step.to);
                step.victim.into_iter().for_each(|(victim, _)| ends[victim] = None);
            }
        }
        (roster.uncastled.size() == 0).then_some(Ending(ends))
    }
}

#[inline(always)]
fn any(row: &Row) -> bool {
    row.iter().fold(0, |all, cell| all | cell) != 0
}

impl Guide for Lanes<'_> {
    type State = Prospects;

    const IS_PASSING: bool = true;

    fn start(&mut self) -> Option<Prospects> {
        let captures = self.scene.cast.moves[self.scene.victor];
        Some(Prospects {
            spare: BySide(Side::BOTH.map(|side| self.by_lane(|lane| lane.spare[side] + 1))),
            peaceful: self.by_lane(|lane| captures - lane.fallen.size() + 1),
            roster: self.scene.cast.roster(),
        })
    }

    #[inline(always)]
    fn after(&mut self, now: &Prospects, side: Side, played: &MoveRecord) -> Option<Prospects> {
        let cast = &self.scene.cast;
        let deed = cast.read(&now.roster, played)?;
        let Deed::Step(step) = deed else {
            return Some(Prospects { roster: cast.after(&now.roster, side, deed), ..*now });
        };
        let mut spare = self.afford(&now.spare[side], step);
        if !any(&spare) {
            return None;
        }
        let mut peaceful = now.peaceful;
        if let Some((victim, on)) = step.victim {
            let losses = self.by_lane(|lane| {
                let may_fall = !lane.survivors.has(victim) && lane.graves[!side].contains(on);
                if may_fall { u8::from(!lane.fallen.has(victim)) } else { NEVER }
            });
            let counts = u8::from(side == self.scene.victor);
            peaceful = from_fn(|lane| match losses[lane] {
                NEVER => 0,
                loss => peaceful[lane].saturating_sub(loss * counts),
            });
        } else if side == self.scene.victor {
            peaceful = peaceful.map(|count| count.saturating_sub(1));
        }
        // A lane that is out in one count is out in all.
        let open: Row = from_fn(|lane| if spare[lane].min(peaceful[lane]) > 0 { !0 } else { 0 });
        spare = from_fn(|lane| spare[lane] & open[lane]);
        if !any(&spare) {
            return None;
        }
        let other = from_fn(|lane| now.spare[!side][lane] & open[lane]);
        let spare = BySide(if side == Side::White { [spare, other] } else { [other, spare] });
        Some(Prospects { spare, peaceful, roster: cast.after(&now.roster, side, deed) })
    }

    #[inline(always)]
    fn qualify(&self, key: Key, now: &Prospects) -> Key {
        let open = now.spare[Side::White].map(|spare| spare.min(1));
        let words = open.as_chunks::<8>().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
        now.roster.qualify(key).with(words.fold(0, |all, word| all << 1 | word))
    }

    fn owns(&mut self, line: &[(Side, MoveRecord)]) -> bool {
        let owner =
            self.ending(line).and_then(|it| Painter::new(self.scene).owner(&it, self.whole));
        owner.is_some_and(|point| self.points.contains(&point))
    }
}
