//! The moves that a rehearsal has to try in one position. `search.rs` says why they suffice.

use smallvec::SmallVec;

use super::nogoods::NogoodId;
use crate::board::SquareSet;
use crate::plan::material::{MOST_UNITS, UnitSet};

#[derive(Default)]
pub(super) struct Agenda {
    /// All moves of these units are on it.
    pub(super) units: UnitSet,
    /// So are those moves of the shields after which they can still get to one of the lines.
    shields: UnitSet,
    pub(super) lines: SquareSet,
    /// The units of the nogoods that have refuted its moves so far.
    pub(super) involved: UnitSet,
    /// The units whose moves along a shortest route are still to be tried. They come first.
    pub(super) frugal: UnitSet,
    /// The units whose other moves are still to be tried.
    pub(super) wasteful: UnitSet,
    /// For each unit, a bit for each edge that has been tried.
    pub(super) tried: [u64; MOST_UNITS],
    /// For each unit, those that its moves have put on the agenda.
    needs: [UnitSet; MOST_UNITS],
    /// Nogoods that this position contains, but for its spare moves. They refute most wasteful moves.
    pub(super) near_misses: SmallVec<[NogoodId; 4]>,
}

impl Agenda {
    #[inline(always)]
    fn open(&mut self, units: UnitSet) {
        let new = units.less(self.units);
        (self.frugal, self.wasteful) = (self.frugal.with(new), self.wasteful.with(new));
    }

    /// Adds all moves of some units, because of what has become of a move of `cause`.
    #[inline(always)]
    pub(super) fn add(&mut self, cause: usize, units: UnitSet) {
        self.needs[cause] = self.needs[cause].with(units);
        self.open(units);
        self.units = self.units.with(units);
    }

    /// Adds the moves by which some units could get on the line of a check.
    pub(super) fn add_shields(&mut self, cause: usize, shields: UnitSet, line: SquareSet) {
        self.needs[cause] = self.needs[cause].with(shields);
        let is_new_line = (line - self.lines).any();
        self.open(if is_new_line {
            shields.with(self.shields)
        } else {
            shields.less(self.shields)
        });
        (self.shields, self.lines) = (self.shields.with(shields), self.lines | line);
    }

    /// The fewest units that would make a finished agenda by themselves, one of which must move.
    #[inline(always)]
    pub(super) fn deadlock(&self, busy: UnitSet) -> Option<UnitSet> {
        let (open, mut fewest) = (self.frugal.with(self.wasteful), None::<UnitSet>);
        for unit in self.units.among(busy).less(open) {
            let (mut all, mut new) = (UnitSet::default(), UnitSet::of(unit));
            while new.size() > 0 && new.among(open).size() == 0 {
                all = all.with(new);
                new = new.fold(all, |needs, it| needs.with(self.needs[it])).less(all);
            }
            if new.size() == 0 && fewest.is_none_or(|it| all.size() < it.size()) {
                fewest = Some(all);
            }
        }
        fewest
    }
}
