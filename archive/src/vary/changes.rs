//! The small changes that make the neighbours of a problem.

use galley_engine::{ProblemBuilder, Refusal, Spelling, piece_name, quoted};
use serde::{Deserialize, Serialize};

use crate::unit::Unit;

/// Which neighbours are wanted.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    /// Each unit but a king is taken off the board.
    pub remove: bool,
    /// The units on these squares, or all units if no square is named, go to each empty square.
    pub moves: Option<String>,
    /// These units, such as `wP,bS`, are added on each empty square. If none is named, pawns are.
    pub add: Option<String>,
    /// The usual changes that make a twin.
    pub twins: bool,
    /// The changes that would undo a copyist's slip.
    pub repair: bool,
}

/// Why a neighbour is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// To undo a slip.
    Repair,
    /// To find a superfluous unit.
    Remove,
    /// To find another square for a unit.
    Move,
    /// To find a unit that stops a cook.
    Add,
    /// To find a twin.
    Twin,
}

/// What a repair takes to have gone wrong. Where nothing else decides, the earlier ones rank first: a
/// missing unit or an unusual condition could be so many things that one of them is often sound by chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    #[default]
    Length,
    /// Old selfmates and reflexmates were so often maximummers that archives forget to say so.
    Maximummer,
    Colour,
    Square,
    Kind,
    Missing,
    Condition,
}

pub(super) struct Neighbour {
    pub(super) purpose: Purpose,
    pub(super) slip: Slip,
    /// As a twin is printed, such as `wKb1->c1`.
    pub(super) change: String,
    /// The same in Popeye's words, if it makes a twin.
    pub(super) commands: String,
    /// The square of the unit that stands elsewhere now.
    pub(super) departure: Option<String>,
    pub(super) spelling: Spelling,
}

const CONDITIONS: [&str; 9] = [
    "Maximummer",
    "Circe",
    "Madrasi",
    "Anticirce",
    "Andernach",
    "Minimummer",
    "Patrol",
    "Koeko",
    "Isardam",
];

fn squares() -> impl Iterator<Item = String> {
    ('1'..='8').flat_map(|rank| ('a'..='h').map(move |file| format!("{file}{rank}")))
}

/// How many moves of a king lead from one square to the other.
pub(super) fn distance(one: &str, other: &str) -> u8 {
    one.bytes().zip(other.bytes()).map(|(one, other)| one.abs_diff(other)).max().unwrap_or(0)
}

impl Unit {
    /// Such as `wP`.
    fn initials(&self) -> String {
        self.colour[..1].to_lowercase() + &self.code
    }

    fn name(&self) -> String {
        self.initials() + &self.square
    }

    fn can_stand(&self) -> bool {
        self.code != "P" || !self.square.ends_with(['1', '8'])
    }

    fn is_royal(&self) -> bool {
        self.code == "K" || self.attributes.iter().any(|it| it == "Royal")
    }
}

/// Makes the neighbours of one problem.
pub(super) struct Maker<'a> {
    original: &'a Spelling,
    units: Vec<Unit>,
    purpose: Purpose,
    slip: Slip,
    made: Vec<Neighbour>,
}

impl Changes {
    /// Whether any neighbour is wanted.
    pub fn any(&self) -> bool {
        self.remove || self.moves.is_some() || self.add.is_some() || self.twins || self.repair
    }

    pub(super) fn neighbours(&self, original: &Spelling) -> Result<Vec<Neighbour>, Refusal> {
        let units = Unit::all(&original.pieces);
        let mut maker = Maker {
            original,
            units,
            purpose: Purpose::Repair,
            slip: Slip::default(),
            made: vec![],
        };
        let all: Vec<_> = (0..maker.units.len()).collect();
        if self.repair {
            maker.repairs();
        }
        if self.remove {
            maker.purpose = Purpose::Remove;
            all.iter().for_each(|&index| maker.removal(index));
        }
        if let Some(squares) = &self.moves {
            maker.purpose = Purpose::Move;
            let chosen =
                if squares.trim().is_empty() { all.clone() } else { maker.units_on(squares)? };
            chosen.into_iter().for_each(|index| maker.placements(index, 7));
        }
        if let Some(units) = &self.add {
            maker.purpose = Purpose::Add;
            units_named(if units.trim().is_empty() { "wP,bP" } else { units })?
                .iter()
                .for_each(|it| maker.additions(it));
        }
        if self.twins {
            maker.purpose = Purpose::Twin;
            maker.twins();
        }
        Ok(maker.made)
    }
}

/// Reads a list such as `wP,bS`. A piece without a colour is tried in both.
fn units_named(list: &str) -> Result<Vec<Unit>, Refusal> {
    let mut units = vec![];
    for word in list.split([',', ' ']).filter(|it| !it.is_empty()) {
        let unknown = || Refusal::invalid(format!("{} is no unit such as wP or bS", quoted(word)));
        let parts = pattern!("^([wbn]?)([A-Z][A-Z0-9]?)$").captures(word).ok_or_else(unknown)?;
        let (_, [initial, code]) = parts.extract();
        piece_name(code).ok_or_else(unknown)?;
        let colours = [("w", "White"), ("b", "Black"), ("n", "Neutral")].into_iter();
        let wanted =
            colours.filter(|(own, _)| *own == initial || initial.is_empty() && *own != "n");
        units.extend(wanted.map(|(_, colour)| unit(colour, code)));
    }
    Ok(units)
}

fn unit(colour: &str, code: &str) -> Unit {
    Unit { colour: colour.into(), attributes: vec![], code: code.into(), square: String::new() }
}

impl Maker<'_> {
    fn add(
        &mut self,
        change: String,
        commands: String,
        edit: impl FnOnce(&mut Spelling),
    ) -> &mut Neighbour {
        let mut spelling = self.original.clone();
        edit(&mut spelling);
        if self.purpose == Purpose::Twin {
            (spelling.pieces, spelling.zero_position) = (self.original.pieces.clone(), true);
            spelling.twins = vec![commands.clone()];
        }
        let (purpose, slip) = (self.purpose, self.slip);
        self.made.push_mut(Neighbour { purpose, slip, change, commands, departure: None, spelling })
    }

    /// Takes one unit off the board, puts one on it, or does both.
    fn replace(&mut self, index: Option<usize>, new: Option<Unit>) {
        let mut units = self.units.clone();
        let old = index.map(|index| units.remove(index));
        let (change, commands) = match (&old, &new) {
            (_, Some(new)) if !new.can_stand() => return,
            (Some(old), Some(new)) if old.square != new.square => (
                format!("{}->{}", old.name(), new.square),
                format!("Move {} {}", old.square, new.square),
            ),
            (Some(old), Some(new)) => (
                format!("{}={}", old.name(), new.initials()),
                format!("Remove {} Add {}", old.square, new.words()),
            ),
            (Some(old), None) => (format!("-{}", old.name()), format!("Remove {}", old.square)),
            (None, Some(new)) => (format!("+{}", new.name()), format!("Add {}", new.words())),
            (None, None) => return,
        };
        units.extend(new);
        let edit =
            |spelling: &mut Spelling| spelling.pieces = units.iter().map(Unit::as_list).collect();
        self.add(change, commands, edit).departure = old.map(|it| it.square);
    }

    fn units_on(&self, list: &str) -> Result<Vec<usize>, Refusal> {
        let find = |square: &str| {
            let index = self.units.iter().position(|it| it.square == square);
            index.ok_or_else(|| Refusal::invalid(format!("there is no unit on {}", quoted(square))))
        };
        list.split([',', ' ']).filter(|it| !it.is_empty()).map(find).collect()
    }

    fn empty_squares(&self) -> Vec<String> {
        squares().filter(|square| self.units.iter().all(|it| it.square != *square)).collect()
    }

    fn removal(&mut self, index: usize) {
        if !self.units[index].is_royal() {
            self.replace(Some(index), None);
        }
    }

    fn placements(&mut self, index: usize, furthest: u8) {
        let old = self.units[index].clone();
        for square in
            self.empty_squares().into_iter().filter(|it| distance(it, &old.square) <= furthest)
        {
            self.replace(Some(index), Some(Unit { square, ..old.clone() }));
        }
    }

    fn additions(&mut self, new: &Unit) {
        for square in self.empty_squares() {
            self.replace(None, Some(Unit { square, ..new.clone() }));
        }
    }

    fn kings(&self, colour: &str) -> usize {
        self.units.iter().filter(|it| it.colour == colour && it.is_royal()).count()
    }

    /// The pieces that a side may have: the orthodox ones, the problem's fairy pieces, and a king if it lacks one.
    fn kinds(&self, colour: &str) -> Vec<String> {
        let mut kinds = Vec::from(["P", "S", "B", "R", "Q"].map(String::from));
        kinds.extend((self.kings(colour) == 0).then(|| "K".into()));
        for code in self.units.iter().map(|it| &it.code).filter(|it| *it != "K") {
            kinds.extend((!kinds.contains(code)).then(|| code.clone()));
        }
        kinds
    }

    /// The units that may be changed into others. A side's only king may not.
    fn changeable(&self) -> Vec<(usize, Unit)> {
        let is_needed = |unit: &Unit| unit.is_royal() && self.kings(&unit.colour) == 1;
        self.units.iter().cloned().enumerate().filter(|(_, unit)| !is_needed(unit)).collect()
    }

    fn other_kinds(&mut self) {
        for (index, old) in self.changeable() {
            for code in self.kinds(&old.colour).into_iter().filter(|it| *it != old.code) {
                self.replace(Some(index), Some(Unit { code, ..old.clone() }));
            }
        }
    }

    fn other_colours(&mut self) {
        for (index, old) in self.changeable() {
            for colour in ["White", "Black"].into_iter().filter(|it| *it != old.colour) {
                self.replace(Some(index), Some(Unit { colour: colour.into(), ..old.clone() }));
            }
        }
    }

    fn repairs(&mut self) {
        self.slip = Slip::Length;
        for stipulation in other_lengths(&self.original.stipulation) {
            self.add(stipulation.clone(), String::new(), |it| it.stipulation = stipulation);
        }
        let is_compelled = pattern!("^(semi-)?[sr][^e]").is_match(&self.original.stipulation);
        let stated = self.original.conditions.join(" ");
        for condition in CONDITIONS.into_iter().filter(|it| !stated.contains(it)) {
            self.slip = if condition == "Maximummer" && is_compelled {
                Slip::Maximummer
            } else {
                Slip::Condition
            };
            self.add(format!("with {condition}"), String::new(), |it| {
                it.conditions.push(condition.into())
            });
        }
        self.slip = Slip::Colour;
        self.other_colours();
        self.slip = Slip::Square;
        (0..self.units.len()).for_each(|index| self.placements(index, 1));
        self.slip = Slip::Kind;
        self.other_kinds();
        self.slip = Slip::Missing;
        for colour in ["Black", "White"] {
            self.kinds(colour).iter().for_each(|code| self.additions(&unit(colour, code)));
        }
        self.slip = Slip::default();
    }

    fn twins(&mut self) {
        for index in 0..self.units.len() {
            self.placements(index, 7);
            self.removal(index);
        }
        self.other_kinds();
        self.other_colours();
        let units = self.units.clone();
        for (index, one) in units.iter().enumerate() {
            for other in units[index + 1..].iter().filter(|it| it.initials() != one.initials()) {
                let stands_on = |unit: &Unit, square: &String| {
                    Unit { square: square.clone(), ..unit.clone() }.can_stand()
                };
                if stands_on(one, &other.square) && stands_on(other, &one.square) {
                    let commands = format!("Exchange {} {}", one.square, other.square);
                    self.add(format!("{}<->{}", one.name(), other.name()), commands, |_| {});
                }
            }
        }
        for angle in [90, 180, 270] {
            self.add(format!("Rotate {angle}"), format!("Rotate {angle}"), |_| {});
        }
        for square in squares().filter(|it| distance(it, "b2") == 1) {
            self.add(format!("Shift b2 {square}"), format!("Shift b2 {square}"), |_| {});
        }
    }
}

/// The stipulation with one or two moves more or less and, in help play, with half a move.
fn other_lengths(stipulation: &str) -> Vec<String> {
    let Some(parts) = pattern!(r"^(\S*?)(\d+)(\.5|)$").captures(stipulation) else { return vec![] };
    let (_, [kind, moves, half]) = parts.extract();
    let halves = 2 * moves.parse::<i32>().unwrap_or(0) + i32::from(!half.is_empty());
    let spell =
        |halves: i32| format!("{kind}{}{}", halves / 2, if halves % 2 == 1 { ".5" } else { "" });
    let lengths = [2, -2, 1, -1, 4, -4].into_iter().map(|step| halves + step).filter(|it| *it > 0);
    lengths.map(spell).filter(|it| ProblemBuilder::default().stipulation(it).is_ok()).collect()
}
