//! Prints twins as magazines do, with figurines and arrows. A change that has no such form, or one
//! that would be ambiguous, keeps Popeye's words.

use galley_engine::{ProblemBuilder, Spelling};

use super::escape::escaped;
use super::symbols::Symbols;
use crate::fields::{is_stipulation, twin};
use crate::unit::Unit;

/// Cuts a twin's commands into its changes.
fn changes(commands: &str) -> Vec<&str> {
    let start = pattern!(concat!(
        r"(?:^| )(?:(?:Continued|PolishType|Condition|S?Stipulation|Substitute|Add)\b|",
        r"(?:Move|Exchange|Remove|shift|mirror) [a-h][1-8]|rotate \d)"
    ));
    let starts: Vec<_> =
        start.find_iter(commands).map(|it| it.start()).chain([commands.len()]).collect();
    starts.windows(2).map(|pair| commands[pair[0]..pair[1]].trim()).collect()
}

fn added(change: &str) -> Option<Unit> {
    Unit::of_words(change.strip_prefix("Add ")?)
}

/// The units that the twins' figurines stand for.
pub(super) fn pieces(spelling: &Spelling) -> Vec<Unit> {
    let all = spelling.twins.iter().flat_map(|it| changes(it));
    all.filter_map(added).chain(taken_up(spelling).into_iter().flatten()).collect()
}

/// For each twin, the units that it moves, exchanges or removes. A faulty twin has none.
fn taken_up(spelling: &Spelling) -> Vec<Vec<Unit>> {
    let mut builder = ProblemBuilder::default();
    // A fault in any of these shows in the lack of units, and leaves the twin in Popeye's words.
    _ = builder.stipulation(&spelling.stipulation);
    Unit::all(&spelling.pieces).iter().for_each(|unit| _ = builder.pieces(&unit.words()));
    let of_twin = |(index, commands): (usize, &String)| {
        let units = builder.units_changed_by(commands);
        _ = builder.twin(commands, index == 0 && spelling.zero_position, 0);
        units.iter().filter_map(|(colour, item)| Unit::parse(colour, item)).collect()
    };
    spelling.twins.iter().enumerate().map(of_twin).collect()
}

/// The items of `\twins`.
pub(super) fn rows(spelling: &Spelling, symbols: &Symbols) -> Vec<String> {
    let row = |((label, commands), units): ((String, &String), Vec<Unit>)| {
        let rest = commands.strip_prefix("Continued ");
        let mut units = units.into_iter();
        let print =
            |change| in_figurines(change, &mut units, symbols).unwrap_or_else(|| escaped(change));
        let printed: Vec<_> = changes(rest.unwrap_or(commands)).into_iter().map(print).collect();
        let printed = if printed.is_empty() { "?".into() } else { printed.join(", ") };
        format!("{}{label}) {printed}", if rest.is_some() { "+" } else { "" })
    };
    twin::labels(spelling.zero_position)
        .zip(&spelling.twins)
        .zip(taken_up(spelling))
        .map(row)
        .collect()
}

/// `units` are those that this change and the later ones of its twin take up.
fn in_figurines(
    change: &str,
    units: &mut impl Iterator<Item = Unit>,
    symbols: &Symbols,
) -> Option<String> {
    let figurine = |unit: Unit| {
        let symbol = symbols.of(&unit.code).filter(|_| unit.square.len() == 2)?;
        Some(format!("\\{}{symbol} {}", unit.letter(), unit.square))
    };
    Some(match change.split(' ').collect::<Vec<_>>()[..] {
        ["Move", _, to] => {
            format!("{}\\ra {to}", figurine(units.next()?).filter(|_| to.len() == 2)?)
        }
        ["Exchange", _, _] => {
            let (one, other) = (units.next()?, units.next()?);
            format!("{}\\lra{}", figurine(one)?, figurine(other)?)
        }
        ["Remove", _] => format!("--{}", figurine(units.next()?)?),
        ["Add", _, _] => format!("+{}", figurine(added(change)?)?),
        ["mirror", corners] => format!("mirror {}", corners.replace("<-->", "\\lra ")),
        ["shift", from, to] => format!("shift {from}$\\Rightarrow${to}"),
        // With a capital it is Popeye's command, which turns the board anticlockwise.
        ["rotate", angle] => format!("Rotate {angle}"),
        ["Stipulation", stipulation] if is_stipulation(stipulation) => escaped(stipulation),
        _ => return None,
    })
}
