//! Popeye's diagram, and the headings of twins.

use super::language::ZERO_POSITION;
use super::options::{DUPLEX, HALF_DUPLEX, QUODLIBET};
use super::twins::{MIRROR, POLISH, ROTATE, SHIFT};
use crate::board::{Cell, Colour, Diagram, Language, Side, Square, SquareSet, Unit};
use crate::catalogue::{Attribute, Conditions, Stated, Word};
use crate::problem::{Change, Halves, Problem, Rotation, Twin};

const EDGE: &str = "+---a---b---c---d---e---f---g---h---+\n";
const GAP: &str = "|                                   |\n";

/// Everything that stands above a problem's solutions. `starter` is shown for `a=>b`.
pub(crate) fn draw(problem: &Problem, starter: Side, language: Language) -> String {
    let mut text = String::new();
    let options = &problem.options;
    if !options.no_board {
        text.push('\n');
        text.extend(problem.heading.iter().map(|line| centred(line)));
        if let Some(origin) = &problem.origin {
            let arrow = centred(&format!("=> ({} ->)", language.colour(starter.into())));
            let imitators = problem.conditions.imitators_in_position_a();
            text += &format!("{}\n{arrow}\n", board(origin, imitators, "", language));
        }
        let imitators = problem.conditions.imitators();
        text += &board(&problem.diagram, imitators, &problem.stipulation(), language);
        let buried = problem.diagram.buried().iter().map(|&(on, unit)| (on.into(), unit));
        let unshown = buried.chain(problem.diagram.aloft().iter().copied());
        let unshown: Vec<_> = unshown.map(|(on, unit)| language.standing(unit, on)).collect();
        text.extend(unshown.chunks(5).map(|row| centred(&format!("+ {}", row.join(" ")))));
        for (attribute, mark) in Attribute::all() {
            let marked = problem.diagram.units().filter(|(_, unit)| unit.traits.has(mark));
            let squares: String = marked.map(|(on, _)| format!(" {on}")).collect();
            text.extend(
                (!squares.is_empty())
                    .then(|| centred(&format!("{}{squares}", language.say(attribute.names)))),
            );
        }
        text.extend(problem.conditions.captions.iter().map(|caption| centred(caption)));
        let captions = [
            (options.halves == Halves::Duplex, DUPLEX),
            (options.halves == Halves::HalfDuplex, HALF_DUPLEX),
            (options.quodlibet, QUODLIBET),
        ];
        for (_, caption) in captions.into_iter().filter(|(shown, _)| *shown) {
            text += &centred(language.say(caption));
        }
    }
    if problem.zero_position {
        text += &format!("\n{}\n\n", language.say(ZERO_POSITION));
    }
    text
}

impl Conditions {
    /// Where the problem's diagram has imitators.
    pub(crate) fn imitators(&self) -> SquareSet {
        self.imitator_squares(|stated| Some(&stated.arguments))
    }

    pub(crate) fn imitators_in_position_a(&self) -> SquareSet {
        self.imitator_squares(|stated| stated.option(Word::IN_POSITION_A.names[0]))
    }

    fn imitator_squares(&self, list: fn(&Stated) -> Option<&[String]>) -> SquareSet {
        let stated = self.as_list().iter().filter(|it| it.entry.names[0] == "Imitator");
        stated
            .filter_map(list)
            .flatten()
            .filter_map(|it| Square::parse_list(it))
            .flatten()
            .collect()
    }
}

fn centred(line: &str) -> String {
    let margin = EDGE.len().saturating_sub(line.chars().count() + 1) / 2;
    format!("{:margin$}{line}\n", "")
}

fn board(diagram: &Diagram, imitators: SquareSet, stipulation: &str, language: Language) -> String {
    let mut text = format!("\n{EDGE}{GAP}");
    for rank in (0..8).rev() {
        text += &format!("{}", rank + 1);
        for file in 0..8 {
            let name = |unit: Unit| {
                format!("{}{}", ["", "-", "="][unit.colour as usize], unit.kind.code(language))
            };
            let on = Square::new(file, rank);
            let sign = if imitators.contains(on) { "I" } else { "." };
            text += &format!("{:>4}", diagram[on].map_or(sign.into(), name));
        }
        text += &format!("   {}\n{GAP}", rank + 1);
    }
    let [white, black, neutral] =
        Colour::ALL.map(|colour| diagram.units().filter(|(_, unit)| unit.colour == colour).count());
    let neutral = if neutral > 0 { format!(" + {neutral}n") } else { String::new() };
    let counts = format!("{white} + {black}{neutral}");
    let width = 33_usize.saturating_sub(stipulation.len());
    text + &format!("{EDGE}  {stipulation}{counts:>width$}\n")
}

/// Writes the heading of a twin, such as `+c) wKb7-->b5  -bPa2  `.
pub(crate) fn twin_heading(twin: &Twin, language: Language) -> String {
    let mut text = format!("{}{}) ", if twin.continued { "+" } else { "" }, twin.label);
    for (change, before) in twin.history.iter().filter(|(it, _)| !matches!(it, Change::Imply(_))) {
        text += &describe(change, before, language);
        text += "  ";
    }
    text
}

fn describe(change: &Change, before: &Diagram, language: Language) -> String {
    let name = |unit: Unit, square: Cell| language.standing(unit, square);
    let standing = |square| before.get(square).map(|unit| name(unit, square)).unwrap_or_default();
    match *change {
        Change::Move(from, to) if before.get(to).is_some() => {
            format!("-{}  {}-->{to}", standing(to), standing(from))
        }
        Change::Move(from, to) => format!("{}-->{to}", standing(from)),
        Change::Exchange(one, other) => format!("{}<-->{}", standing(one), standing(other)),
        Change::Remove(square) => format!("-{}", standing(square)),
        Change::Add(unit, square) if before.get(square).is_some() => name(unit, square),
        Change::Add(unit, square) => format!("+{}", name(unit, square)),
        Change::Substitute(old, new) => {
            format!("{} ==> {}", old.code(language), new.code(language))
        }
        Change::Rotate(Rotation(turns)) => {
            format!("{} {}", language.say(ROTATE), 90 * u16::from(turns))
        }
        Change::Mirror(mirror) => format!("{} {}", language.say(MIRROR), mirror.corners()),
        Change::Shift(from, to) => format!("{} {from} ==> {to}", language.say(SHIFT)),
        Change::Polish => language.say(POLISH).into(),
        Change::Stipulation(stipulation) => stipulation.to_string(),
        Change::Conditions(ref conditions) => conditions.captions.join(" "),
        Change::Imply(ref stated) => stated.to_string(),
    }
}
