//! Random fairy rules: any conditions of the catalogue with any options, and any pieces.

use fastrand::Rng;

use super::allow_questions;
use super::positions::{Stock, is_king, one_of, random_square};
use crate::board::{Colour, Diagram, Kind, Language, Piece, Side, SquareSet, Traits, Unit};
use crate::catalogue::{ATTRIBUTES, CATALOGUE, Entry, Takes};
use crate::problem::Task;
use crate::rules::fairy::QUESTIONS_LEFT;

/// One piece for each way of moving or capturing that a shortcut has to allow for. Among all the
/// pieces, hoppers would crowd these out.
const TYPICAL_PIECES: [&str; 14] =
    ["G", "N", "L", "SI", "PA", "MA", "RO", "EQ", "BP", "PP", "MP", "O", "DU", "UU"];

/// A condition that takes words of its own form gets one of these that it accepts.
const SAMPLE_WORDS: [&str; 9] =
    ["7.5", "a1a4", "d4d5", "bdf246", "ce35", "hb33", "Ka8a7", "~x~+", "~~P~"];

/// Conditions and options under which one move can take as long as a whole search does elsewhere.
/// At most one of them is drawn at a time.
pub(crate) const SLOW_RULES: [&str; 12] = [
    "Super",
    "Cage",
    "Republican",
    "Checkless",
    "ExclusiveChess",
    "Anticipation",
    "Dynamo",
    "Pocket",
    "Crazyhouse",
    "Surplus",
    "Zigzag",
    "Wandel",
];

pub(super) struct FairyRules {
    pub(super) conditions: Vec<&'static Entry>,
    pub(super) stock: Stock,
}

/// The task as a worker would read it, unless it is illegal or its rules clash.
pub(super) fn checked(task: &Task) -> Option<Task> {
    under(task, "")
}

fn under(task: &Task, conditions: &str) -> Option<Task> {
    let ending = format!("{conditions} EndProblem");
    allow_questions();
    let task = task.to_string().replace(" EndProblem", &ending).parse().ok();
    task.filter(|_| QUESTIONS_LEFT.get() > 0)
}

impl FairyRules {
    pub(super) fn draw(dice: &mut Rng) -> FairyRules {
        let conditions = [0, 1, 1, 2, 2, 2, 2, 2, 2, 3][dice.usize(..10)];
        let units =
            if conditions == 0 { dice.usize(1..=3) } else { dice.usize(..5).saturating_sub(2) };
        let mut stock = Stock::orthodox();
        stock.fairy_units = (0..units).map(|_| fairy_unit(dice)).collect();
        let side = dice.usize(..2);
        match dice.u8(..32) {
            0 | 1 => stock.kings[side] = royal(random_kind(dice), stock.kings[side]),
            2 => stock.kings[side].traits = attribute(dice),
            3 => stock.kings = vec![Unit::new(Colour::Neutral, Piece::King)],
            4 => _ = stock.kings.remove(side),
            _ => {}
        }
        let conditions: Vec<_> = (0..conditions).map(|_| condition(dice)).collect();
        // A side that has a royal square must have no king.
        if conditions.iter().any(|it| it.names[0] == "RoyalSquare") {
            let owner = Side::BOTH[side];
            stock.kings.retain(|it| !it.colour.serves(owner));
        }
        FairyRules { conditions, stock }
    }

    /// Puts a problem under the conditions, each with random options, if they allow it.
    pub(super) fn impose(&self, dice: &mut Rng, task: &Task) -> Option<Task> {
        let spell = |entry: &&Entry| spelt(dice, entry, &task.setup.diagram);
        let text: String = self.conditions.iter().map(spell).collect();
        if SLOW_RULES.iter().map(|name| text.matches(name).count()).sum::<usize>() > 1 {
            return None;
        }
        under(task, &text)
    }
}

fn condition(dice: &mut Rng) -> &'static Entry {
    // Circe has about as many variants as there are other conditions.
    let circe = CATALOGUE.iter().find(|it| it.names[0] == "Circe").filter(|_| dice.u8(..10) == 0);
    circe.unwrap_or(&CATALOGUE[dice.usize(..CATALOGUE.len())])
}

fn random_kind(dice: &mut Rng) -> Kind {
    let any = |dice: &mut Rng| Kind::of_walk(dice.u8(..Kind::all().count() as u8));
    let typical = TYPICAL_PIECES[dice.usize(..TYPICAL_PIECES.len())];
    match dice.u8(..16) {
        0..5 => Piece::ALL[dice.usize(1..6)].into(),
        5..10 => Kind::parse(typical, Language::English).expect("a code of the table of walks"),
        10 => Kind::hunter(any(dice), Piece::ALL[dice.usize(1..6)].into()),
        _ => any(dice),
    }
}

fn attribute(dice: &mut Rng) -> Traits {
    ATTRIBUTES[dice.usize(..ATTRIBUTES.len())].mark() - Traits::ROYAL
}

fn royal(kind: Kind, king: Unit) -> Unit {
    Unit { kind, traits: Traits::ROYAL, ..king }
}

/// It has a fairy walk, is neutral, has an attribute, or several of these.
fn fairy_unit(dice: &mut Rng) -> Unit {
    loop {
        let traits = if dice.u8(..4) == 0 { attribute(dice) } else { Traits::NONE };
        let colour = [0, 0, 1, 1, 2].map(|index| Colour::ALL[index])[dice.usize(..5)];
        let unit = Unit { colour, kind: random_kind(dice), traits };
        if unit.orthodox().is_none() {
            return unit;
        }
    }
}

/// As a command of Popeye's language, with a space before it.
fn spelt(dice: &mut Rng, entry: &Entry, diagram: &Diagram) -> String {
    let name = entry.names[0];
    if let Some(words) = fitting_words(dice, name, diagram) {
        return format!(" Condition {name} {words}");
    }
    let mut text = format!(" Condition {name}{}", arguments(dice, entry.takes, diagram));
    for group in entry.options {
        let word = &group.words[dice.usize(..group.words.len())];
        if dice.usize(..entry.options.len().max(5)) < 2 {
            text += &format!(" {}{}", word.names[0], arguments(dice, word.takes, diagram));
        }
    }
    text
}

/// The arguments and options of those conditions that would hardly ever accept random ones.
fn fitting_words(dice: &mut Rng, name: &str, diagram: &Diagram) -> Option<String> {
    match name {
        "CastlingMutuallyExclusive" => {
            dice.choice(["a1a8", "a1h8", "h1a8", "h1h8", "a1h8 h1a8"]).map(String::from)
        }
        "RoyalSquare" => {
            let mut kings = diagram.units().filter(|(_, unit)| is_king(*unit));
            let has_white_king = kings.any(|(_, unit)| unit.colour.serves(Side::White));
            let owner = if has_white_king { Side::Black } else { Side::White };
            Some(format!("{owner} {}", random_square(dice)))
        }
        _ => None,
    }
}

fn arguments(dice: &mut Rng, takes: Takes, diagram: &Diagram) -> String {
    let words: Vec<String> = match takes {
        Takes::Nothing => vec![],
        Takes::Numbers(1) => vec![dice.u8(..2).to_string()],
        Takes::Numbers(most) => {
            vec![[1, 5, 6, 8][dice.usize(..4)].to_string(); most * dice.usize(..2)]
        }
        Takes::Kinds => {
            (0..dice.usize(..=2)).map(|_| random_kind(dice).code(Language::English)).collect()
        }
        Takes::Unit => vec![format!("B{}", random_square(dice))],
        Takes::Squares => {
            vec![squares(dice, diagram).into_iter().map(|it| it.to_string()).collect()]
        }
        Takes::Words(_, accepts) | Takes::Text(_, accepts) => {
            let samples: Vec<_> = SAMPLE_WORDS.into_iter().filter(|word| accepts(word)).collect();
            dice.choice(samples).map(String::from).into_iter().collect()
        }
    };
    words.iter().map(|word| format!(" {word}")).collect()
}

/// Any few squares, or those of all the units of one sort, which some conditions ask for.
fn squares(dice: &mut Rng, diagram: &Diagram) -> SquareSet {
    let sort = one_of(dice, diagram.units().map(|(on, _)| on).collect()).and_then(|on| diagram[on]);
    match dice.u8(..3) {
        0 => diagram.units().filter(|(_, unit)| Some(*unit) == sort).map(|(on, _)| on).collect(),
        _ => (0..dice.usize(1..6)).map(|_| random_square(dice)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::differential::round::with_stipulation;

    #[test]
    fn conditions_that_need_fitting_arguments_are_imposed_too() {
        let mut dice = Rng::with_seed(0);
        for name in ["RoyalSquare", "CastlingMutuallyExclusive"] {
            let drawn = |_| {
                let rules = FairyRules::draw(&mut dice);
                rules.conditions.iter().find(|it| it.names[0] == name)?;
                let setup = rules.stock.crowded(&mut dice, 4, Side::White);
                rules.impose(&mut dice, &Task { setup, ..with_stipulation("#1") })
            };
            assert!((0..3000).filter_map(drawn).count() > 5, "{name}");
        }
    }
}
