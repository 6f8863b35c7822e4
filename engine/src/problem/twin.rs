//! Twinning: the changes that turn one position into the next.

use crate::board::{Cell, Diagram, Kind, Square, Unit};
use crate::catalogue::{Conditions, Stated};
use crate::refusal::Refusal;
use crate::stipulation::Stipulation;

/// The changes that make one twin, such as `Move a1 b2`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Twinning {
    /// The changes apply to the twin before, and not to the diagram.
    pub(crate) continued: bool,
    pub(crate) changes: Vec<Change>,
    pub(crate) line: u64,
    /// Why the twin's words could not be read.
    pub(crate) fault: Option<Refusal>,
    /// The changes before the fault, if that is an unknown word, at which Popeye ends the twin.
    pub(crate) before_unknown_word: Option<Box<Twinning>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Move(Cell, Cell),
    Exchange(Cell, Cell),
    Remove(Cell),
    Add(Unit, Cell),
    Substitute(Kind, Kind),
    Rotate(Rotation),
    Mirror(Mirror),
    Shift(Square, Square),
    /// Every unit changes colour.
    Polish,
    Stipulation(Stipulation),
    Conditions(Conditions),
    /// A condition that an added unit calls for.
    Imply(Stated),
}

/// Quarter turns of the board, anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rotation(pub(crate) u8);

/// A reflection, named by two corners that change places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mirror {
    A1H1,
    A1A8,
    A1H8,
    A8H1,
}

/// One position of a problem, with its stipulation.
#[derive(Clone, Debug)]
pub(crate) struct Twin {
    pub(crate) label: String,
    pub(crate) diagram: Diagram,
    pub(crate) stipulation: Stipulation,
    pub(crate) conditions: Conditions,
    pub(crate) continued: bool,
    /// Each change that led here, with the position that it was applied to.
    pub(crate) history: Vec<(Change, Diagram)>,
    pub(crate) line: Option<u64>,
}

impl Twin {
    pub(crate) fn is_fairy(&self) -> bool {
        !self.conditions.is_empty() || !self.diagram.is_orthodox()
    }

    pub(crate) fn of_diagram(
        diagram: Diagram,
        stipulation: Stipulation,
        conditions: Conditions,
    ) -> Twin {
        Twin {
            label: label(0),
            diagram,
            stipulation,
            conditions,
            continued: false,
            history: vec![],
            line: None,
        }
    }
}

/// The label of a twin: `a` to `z`, and then `z1`, `z2` and so on.
pub(crate) fn label(index: usize) -> String {
    ('a'..='z').nth(index).map_or_else(|| format!("z{}", index - 25), String::from)
}

impl Twinning {
    pub(crate) fn apply(&self, base: &Twin, index: usize) -> Result<Twin, Refusal> {
        if let Some(fault) = &self.fault {
            let cause = format!("twin {}: {}", label(index), fault.cause);
            return Err(Refusal { cause, ..fault.clone() }.on_line(self.line));
        }
        let mut twin = Twin {
            label: label(index),
            continued: self.continued,
            line: Some(self.line),
            ..Twin::of_diagram(base.diagram.clone(), base.stipulation, base.conditions.clone())
        };
        for change in &self.changes {
            twin.history.push((change.clone(), twin.diagram.clone()));
            change.apply(&mut twin).map_err(|cause| {
                Refusal::invalid(format!("twin {}: {cause}", twin.label)).on_line(self.line)
            })?;
        }
        Ok(twin)
    }

    /// Why this twin cannot be made, when the one that it continues has this fault.
    pub(super) fn inherit(&self, fault: &Refusal, index: usize) -> Refusal {
        let (own, before) = (label(index), label(index - 1));
        let cause = format!("twin {own}: it continues twin {before}, which cannot be used");
        Refusal { cause, line: Some(self.line), ..fault.clone() }
    }
}

impl Change {
    fn apply(&self, twin: &mut Twin) -> Result<(), String> {
        let diagram = &mut twin.diagram;
        match *self {
            Change::Move(from, to) => {
                let unit = take_unit(diagram, from)?;
                diagram.replace(to, Some(unit));
            }
            Change::Exchange(one, other) => {
                let (first, second) = (take_unit(diagram, one)?, take_unit(diagram, other)?);
                diagram.replace(one, Some(second));
                diagram.replace(other, Some(first));
            }
            Change::Remove(square) => drop(take_unit(diagram, square)?),
            Change::Add(unit, square) => drop(diagram.replace(square, Some(unit))),
            Change::Substitute(old, new) => {
                diagram
                    .units_mut()
                    .filter(|unit| unit.kind == old)
                    .for_each(|unit| unit.kind = new);
            }
            Change::Rotate(Rotation(turns)) => {
                for _ in 0..turns {
                    map_squares(twin, |at| Some(Square::new(7 - at.rank(), at.file())))?;
                }
            }
            Change::Mirror(mirror) => map_squares(twin, |at| Some(mirror.image(at)))?,
            Change::Shift(from, to) => {
                let files = to.file().cast_signed() - from.file().cast_signed();
                let ranks = to.rank().cast_signed() - from.rank().cast_signed();
                map_squares(twin, |at| at.offset(files, ranks))?;
            }
            Change::Polish => diagram.units_mut().for_each(|unit| unit.colour = !unit.colour),
            Change::Stipulation(stipulation) => twin.stipulation = stipulation,
            Change::Conditions(ref others) => twin.conditions.replace(others),
            Change::Imply(ref stated) => twin.conditions.imply(stated.clone()),
        }
        Ok(())
    }
}

impl Mirror {
    pub(crate) const ALL: [Mirror; 4] = [Mirror::A1H1, Mirror::A1A8, Mirror::A1H8, Mirror::A8H1];

    pub(crate) fn corners(self) -> &'static str {
        match self {
            Mirror::A1H1 => "a1<-->h1",
            Mirror::A1A8 => "a1<-->a8",
            Mirror::A1H8 => "a1<-->h8",
            Mirror::A8H1 => "a8<-->h1",
        }
    }

    fn image(self, at: Square) -> Square {
        match self {
            Mirror::A1H1 => Square::new(7 - at.file(), at.rank()),
            Mirror::A1A8 => Square::new(at.file(), 7 - at.rank()),
            Mirror::A1H8 => Square::new(7 - at.rank(), 7 - at.file()),
            Mirror::A8H1 => Square::new(at.rank(), at.file()),
        }
    }
}

fn take_unit(diagram: &mut Diagram, on: Cell) -> Result<Unit, String> {
    diagram.replace(on, None).ok_or_else(|| format!("there is no unit on {on}"))
}

/// Moves every unit, and every square that a condition names, to its image.
fn map_squares(twin: &mut Twin, image: impl Fn(Square) -> Option<Square>) -> Result<(), String> {
    twin.conditions.carry(&image)?;
    let diagram = &mut twin.diagram;
    let mut carried = Diagram::EMPTY;
    for (on, unit) in diagram.units_from_below() {
        let lost = || format!("the unit on {on} would leave the board");
        carried.stack(Cell { square: image(on.square).ok_or_else(lost)?, ..on }, unit);
    }
    *diagram = carried;
    Ok(())
}
