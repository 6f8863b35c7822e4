//! Keeps the nogoods, and finds one that a position contains.

use super::super::room::Room;
use super::graph::{GONE, Nodes};
use super::index::{Index, Pattern, bytes_of};
use crate::board::{BySide, Side, SquareSet};
use crate::plan::material::{MOST_UNITS, UnitSet};

pub(super) type NogoodId = u32;

/// Some units that cannot all complete their routes from where they stand.
#[derive(Clone, Copy)]
pub(super) struct Nogood {
    pub(super) units: UnitSet,
    /// The proof holds if neither side has more spare moves than this.
    pub(super) spare: BySide<u8>,
    /// The proof uses checks across these squares, so it holds only if no other unit can get there.
    pub(super) lines: SquareSet,
    /// The same squares, by how many moves each side has wasted when the proof uses them. A unit of
    /// that side has so many fewer to get there. The last set also stands for all greater numbers.
    pub(super) lines_by_waste: BySide<[SquareSet; Nogood::WASTES]>,
    /// The units whose moves those checks forbid.
    pub(super) checked: UnitSet,
    /// The proof uses that this side cannot lose a tempo. It then holds only for exactly so many
    /// spare moves, and only if no other unit can waste an odd number of them.
    pub(super) lacks_tempo: BySide<bool>,
    /// Where its part of [`Nogoods::obstructed`] begins.
    first: u32,
}

impl Nogood {
    const WASTES: usize = 8;

    pub(super) fn of(units: UnitSet) -> Nogood {
        Nogood {
            units,
            spare: BySide([u8::MAX; 2]),
            lines: SquareSet::EMPTY,
            lines_by_waste: BySide::default(),
            checked: UnitSet::default(),
            lacks_tempo: BySide([false; 2]),
            first: 0,
        }
    }

    /// Whether it holds whatever the other units could do.
    #[inline(always)]
    pub(super) fn is_unconditional(&self) -> bool {
        self.lines.is_empty() && self.lacks_tempo == BySide([false; 2])
    }

    /// Adds to the proof that a check across this line forbids a move.
    pub(super) fn use_check(&mut self, mover: UnitSet, line: SquareSet) {
        (self.lines, self.checked) = (self.lines | line, self.checked.with(mover));
        self.lines_by_waste.0.iter_mut().for_each(|lines| lines[0] |= line);
    }

    /// Adds to the proof that a move, which wastes so many of this side's, leads to another nogood.
    #[inline(always)]
    pub(super) fn use_nogood(&mut self, other: &Nogood, mover: Side, waste: u8) {
        self.units = self.units.with(other.units);
        (self.lines, self.checked) = (self.lines | other.lines, self.checked.with(other.checked));
        for side in Side::BOTH {
            let waste = if side == mover { waste } else { 0 };
            self.spare[side] = self.spare[side].min(other.spare[side].saturating_add(waste));
            self.lacks_tempo[side] |= other.lacks_tempo[side];
            if other.lines.any() {
                for (wasted, &lines) in (waste.into()..).zip(&other.lines_by_waste[side]) {
                    self.lines_by_waste[side][usize::min(wasted, Nogood::WASTES - 1)] |= lines;
                }
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Nogoods {
    list: Vec<Nogood>,
    /// For each unit of each nogood, the units whose moves it forbids in the proof before it has
    /// moved itself.
    obstructed: Vec<UnitSet>,
    index: Index,
    pub(super) room: Room,
}

impl Nogoods {
    /// More nogoods would make the search slower.
    const MOST: usize = 2_000_000;

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.room.is_full() || self.list.len() >= Nogoods::MOST
    }

    #[inline(always)]
    pub(super) fn get(&self, id: NogoodId) -> &Nogood {
        &self.list[id as usize]
    }

    /// Each unit of a nogood, with the units whose moves it forbids before it has moved itself.
    #[inline(always)]
    pub(super) fn obstructions(&self, nogood: &Nogood) -> impl Iterator<Item = (usize, UnitSet)> {
        nogood.units.zip(self.obstructed[nogood.first as usize..].iter().copied())
    }

    /// One of the [`Nogoods::obstructions`].
    #[inline(always)]
    pub(super) fn obstructed(&self, nogood: &Nogood, unit: usize) -> UnitSet {
        if !nogood.units.has(unit) {
            return UnitSet::default();
        }
        let earlier = nogood.units.among(UnitSet((1 << unit) - 1));
        self.obstructed[nogood.first as usize + usize::from(earlier.size())]
    }

    /// Adds a nogood without units, which [`Nogoods::find`] will not offer.
    pub(super) fn add_unsorted(&mut self, nogood: Nogood) -> NogoodId {
        self.list.push(nogood);
        self.room.grow_to(bytes_of(&self.list) + bytes_of(&self.obstructed) + self.index.bytes());
        self.list.len() as NogoodId - 1
    }

    pub(super) fn add(
        &mut self,
        mut nogood: Nogood,
        obstructed: &[UnitSet; MOST_UNITS],
        at: &Nodes,
    ) -> NogoodId {
        // A square need be tested only for the least waste at which it is used.
        for lines in &mut nogood.lines_by_waste.0 {
            let mut earlier = SquareSet::EMPTY;
            lines.iter_mut().for_each(|it| (*it, earlier) = (*it - earlier, earlier | *it));
        }
        nogood.first = self.obstructed.len() as u32;
        self.obstructed.extend(nogood.units.map(|unit| obstructed[unit]));
        let id = self.add_unsorted(nogood);
        self.index.add(self.pattern(id, at), nogood.is_unconditional(), at);
        id
    }

    /// The pattern of a nogood, given the nodes of a position that contains it.
    #[inline(always)]
    pub(super) fn pattern(&self, id: NogoodId, at: &Nodes) -> Pattern {
        let Nogood { units, spare, .. } = *self.get(id);
        let nodes = std::array::from_fn(|unit| if units.has(unit) { at[unit] } else { GONE });
        Pattern { nodes, spare, id }
    }

    /// Finds a nogood whose units are in place, that allows for these spare moves, and that `holds`
    /// accepts. Of several it takes one with few units, above all outside of `involved`.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        position: (&Nodes, BySide<u8>),
        involved: UnitSet,
        mut holds: impl FnMut(&Nogood) -> bool,
    ) -> Option<NogoodId> {
        self.index.find(
            position,
            involved,
            #[inline(always)]
            |id| holds(&self.list[id as usize]),
        )
    }
}
