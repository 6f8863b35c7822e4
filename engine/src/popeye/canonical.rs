//! A task as one line of Popeye's language, with every default spelt out. Equal tasks have equal
//! text, so the text both travels to workers and names the stored solutions.

use std::fmt;
use std::str::FromStr;

use super::{Language, Reader};
use crate::board::{Diagram, Side, Square};
use crate::problem::{Goal, Halves, Task};
use crate::refusal::Refusal;

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setup = &self.setup;
        f.write_str("BeginProblem")?;
        if self.stipulation.goal != Goal::ProofGame {
            write_forsyth(f, &setup.diagram)?;
        }
        write!(f, " Stipulation {}", self.stipulation)?;
        if let Some(destination) = &self.destination {
            write_forsyth(f, destination)?;
        }
        f.write_str(" Option NoWk NoBk")?;
        if setup.to_move != self.stipulation.starter() {
            f.write_str(" HalfDuplex")?;
        }
        if self.quodlibet {
            f.write_str(" Quodlibet")?;
        }
        let corners = Square::all().filter(|on| on.file() % 7 == 0 && on.rank() % 7 == 0);
        write_squares(f, "NoCastling", corners.filter(|&on| !setup.castling.contains(on)))?;
        write_squares(f, "EnPassant", setup.double_step.iter().flat_map(|step| step.route()))?;
        f.write_str(" EndProblem")
    }
}

fn write_squares(
    f: &mut fmt::Formatter<'_>,
    option: &str,
    squares: impl Iterator<Item = Square>,
) -> fmt::Result {
    let list: String = squares.map(|square| square.to_string()).collect();
    if list.is_empty() { Ok(()) } else { write!(f, " {option} {list}") }
}

fn write_forsyth(f: &mut fmt::Formatter<'_>, diagram: &Diagram) -> fmt::Result {
    let mut text = String::new();
    for rank in (0..8).rev() {
        for file in 0..8 {
            let letter = |piece| Language::English.letter(piece);
            match diagram[Square::new(file, rank)] {
                Some(unit) if unit.side == Side::White => text.push(letter(unit.piece)),
                Some(unit) => text.push(letter(unit.piece).to_ascii_lowercase()),
                None => match text.pop() {
                    Some(gap @ '1'..='7') => text.push(char::from(gap as u8 + 1)),
                    before => text.extend(before.into_iter().chain(['1'])),
                },
            }
        }
        text.extend((rank > 0).then_some('/'));
    }
    write!(f, " Forsyth {text}")
}

impl FromStr for Task {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Task, Refusal> {
        let reading = Reader::new(text.lines().map(String::from)).next();
        let problem = reading.ok_or(Refusal::invalid("the task is empty"))?.problem?;
        problem.task(&problem.twins().remove(0)?, problem.options.halves == Halves::HalfDuplex)
    }
}
