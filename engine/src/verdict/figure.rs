//! The units of a diagram, in the words in which a page draws them.

use crate::board::{Change, Colour, Diagram, Language, Place, Traits, Unit};
use crate::catalogue::{Attribute, Sign};

/// The name that stands for a square, for a unit in hand or out of sight.
const HAND: &str = "hand";

/// A unit on the board, or an imitator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// Such as `e4` or `e4A`; `hand` for a unit in hand or out of sight. Several may share one.
    pub square: String,
    /// `w`, `b` or `n`. An imitator belongs to neither side, and has `n`.
    pub colour: char,
    /// Popeye's English code for its kind, such as `S` or `NH`; `I` for an imitator.
    pub code: String,
    /// Its kind in words.
    pub name: String,
    /// The initials of its attributes, and a `B` on Alice's second board.
    pub marks: String,
    /// The English keywords of its attributes. A king is not called royal.
    pub attributes: Vec<&'static str>,
}

impl Figure {
    fn of(unit: Unit, square: String) -> Figure {
        let marks = Language::English.marks(Unit { colour: Colour::White, ..unit });
        let board = Attribute::among(unit.traits).find_map(|it| match it.sign {
            Sign::Board(letter) => Some(letter),
            _ => None,
        });
        let implied = if unit.kind.is_king() { Traits::ROYAL } else { Traits::NONE };
        Figure {
            square,
            colour: ['w', 'b', 'n'][unit.colour as usize],
            code: unit.kind.code(Language::English),
            name: unit.kind.name(),
            marks: marks + board.unwrap_or_default(),
            attributes: Attribute::among(unit.traits - implied).map(|it| it.names[0]).collect(),
        }
    }

    fn imitator(square: String) -> Figure {
        let (code, name) = ("I".into(), "imitator".into());
        Figure { square, colour: 'n', code, name, marks: String::new(), attributes: vec![] }
    }
}

pub(super) fn figures(diagram: &Diagram) -> Vec<Figure> {
    figures_on(diagram, |_| true)
}

fn figures_on(diagram: &Diagram, is_wanted: impl Fn(Place) -> bool) -> Vec<Figure> {
    let placed = diagram.units_from_below().filter(|&(on, _)| is_wanted(Place::Cell(on)));
    let in_hand = diagram.spare.iter().filter(|_| is_wanted(Place::OffTheBoard));
    let imitators = diagram.imitators.into_iter().filter(|&on| is_wanted(Place::Cell(on.into())));
    (placed.map(|(on, unit)| Figure::of(unit, on.to_string())))
        .chain(in_hand.map(|&unit| Figure::of(unit, HAND.into())))
        .chain(imitators.map(|on| Figure::imitator(on.to_string())))
        .collect()
}

/// Each square on which two diagrams differ, with what stands there in the second.
pub(crate) fn changed_squares(before: &Diagram, after: &Diagram) -> Vec<(String, Vec<Figure>)> {
    let mut places = vec![];
    for change in before.changes_to(after) {
        match change {
            Change::Units { place, .. } => places.push(place),
            Change::Imitators(now) => {
                let moved = (now - before.imitators) | (before.imitators - now);
                let others = moved.into_iter().map(|on| Place::Cell(on.into()));
                places.extend(Vec::from_iter(others.filter(|it| !places.contains(it))));
            }
        }
    }
    let standing = |place| {
        let square = match place {
            Place::Cell(cell) => cell.to_string(),
            Place::OffTheBoard => HAND.into(),
        };
        (square, figures_on(after, |it| it == place))
    };
    places.into_iter().map(standing).collect()
}
