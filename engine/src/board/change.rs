//! The difference between two diagrams, place by place.

use smallvec::SmallVec;

use super::{Cell, Diagram, Square, Unit};

/// Somewhere that a diagram can have units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Cell(Cell),
    /// In hand, or out of sight.
    OffTheBoard,
}

/// Some rules let units share a cell. They are listed from the lowest up.
type Units = SmallVec<[Unit; 1]>;

/// What one place held before a move, and what it holds afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    place: Place,
    before: Units,
    after: Units,
}

impl Change {
    pub(crate) fn on(cell: Cell, before: Option<Unit>, after: Option<Unit>) -> Change {
        let [before, after] = [before, after].map(Units::from_iter);
        Change { place: Place::Cell(cell), before, after }
    }
}

impl Diagram {
    fn units_at(&self, place: Place) -> Units {
        match place {
            Place::Cell(cell) => self.stack_on(cell).collect(),
            Place::OffTheBoard => self.spare.iter().copied().collect(),
        }
    }

    pub(crate) fn changes_to(&self, other: &Diagram) -> Vec<Change> {
        let mut cells: Vec<Cell> =
            Square::all().filter(|&on| self[on] != other[on]).map(Cell::from).collect();
        for diagram in [self, other] {
            cells.extend(diagram.buried().iter().map(|&(on, _)| Cell::from(on)));
            cells.extend(diagram.aloft().iter().map(|&(cell, _)| cell));
        }
        cells.sort_unstable();
        cells.dedup();
        let places = cells.into_iter().map(Place::Cell).chain([Place::OffTheBoard]);
        let changes = places.map(|place| Change {
            place,
            before: self.units_at(place),
            after: other.units_at(place),
        });
        changes.filter(|it| it.before != it.after).collect()
    }

    pub(crate) fn apply(&mut self, Change { place, before, after }: &Change) {
        test_assert!(self.units_at(*place) == *before, "the change belongs to another diagram");
        match *place {
            Place::Cell(cell) => {
                self.clear(cell);
                after.iter().for_each(|&unit| self.stack(cell, unit));
            }
            Place::OffTheBoard => self.spare = after.to_vec(),
        }
    }
}
